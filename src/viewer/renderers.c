#include "viewer/renderers.h"

#include "render/gl/gl_renderer.h"

#include <stdio.h>

const char *const renderer_names[] = {"auto", "gl", "voxelspace", "raytrace", NULL};
const char *const surface_names[] = {"blocks", "marching-cubes", "dual-contouring", NULL};

islet_renderer *renderer_create(islet_engine *engine, renderer_kind kind, islet_gl_loader loader,
                                islet_error *error) {
    if (kind == RENDERER_GL)
        return islet_renderer_create_gl(engine, loader, error);
    if (kind == RENDERER_RAYTRACE)
        return islet_renderer_create_raytrace(engine, error);
    return islet_renderer_create_voxelspace(engine, error);
}

renderer_kind renderer_choose(islet_gl_loader loader, const islet_error *why_not) {
    if (!loader) {
        fprintf(stderr, "islet: drawing with Voxel Space, because %s\n", why_not->message);
        return RENDERER_VOXELSPACE;
    }
    const char *device = gl_device_name(loader);
    if (!gl_device_is_software(device))
        return RENDERER_GL;
    fprintf(stderr, "islet: drawing with Voxel Space, because OpenGL here runs in software: %s\n",
            device);
    return RENDERER_VOXELSPACE;
}
