/* The OpenGL renderer's life cycle, and its choice of framebuffer: the window's own where a frame
 * needs neither multisampling nor scaling, and otherwise an offscreen one. */
#include "render/gl/gl_renderer.h"

#include "base/error.h"
#include "base/os/text.h"

#include <stdio.h>
#include <string.h>

/* Past this many pixels, four samples of each would take gigabytes, and edges are fine anyway. */
enum { SAMPLES = 4, MAX_MULTISAMPLED_AREA = 4096 * 4096 };

static gl_target_shape shape_of(const islet_frame *frame, int samples, GLenum format) {
    return (gl_target_shape){frame->width, frame->height, samples, format};
}

static bool wants_samples(const islet_frame *frame) {
    return frame->antialias && frame->width * frame->height <= MAX_MULTISAMPLED_AREA;
}

static bool prepare(gl_renderer *self, gl_purpose purpose, islet_error *error) {
    return gl_passes_prepare(&self->gl, &self->passes, &self->base.current, purpose,
                             &self->base.stats, error);
}

/* Leaves the picture in self->plain. */
static bool draw_offscreen(gl_renderer *self, gl_purpose purpose, islet_error *error) {
    gl_api gl = &self->gl;
    const islet_frame *frame = &self->base.current.frame;
    bool sampled = wants_samples(frame);
    if (!prepare(self, purpose, error) ||
        !gl_target_bind(gl, &self->plain, shape_of(frame, 0, GL_RGBA8), error))
        return false;
    if (sampled &&
        !gl_target_bind(gl, &self->multisampled, shape_of(frame, SAMPLES, GL_RGBA8), error))
        return false;
    gl_passes_draw(gl, &self->passes, &self->base.current, &self->base.stats);
    if (sampled)
        gl_target_copy(gl, &self->multisampled, self->plain.framebuffer, frame->width,
                       frame->height);
    return true;
}

static bool render(islet_renderer *renderer, uint32_t *pixels, islet_error *error) {
    gl_renderer *self = (gl_renderer *)renderer;
    if (!draw_offscreen(self, FOR_PICTURE, error))
        return false;
    if (pixels)
        gl_target_read(&self->gl, &self->plain, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
    else
        self->gl.Finish();
    return gl_check(&self->gl, "the frame", error);
}

static bool render_depth(islet_renderer *renderer, float *distances, islet_error *error) {
    gl_renderer *self = (gl_renderer *)renderer;
    gl_api gl = &self->gl;
    renderer->current.frame.shadows = false;
    if (!prepare(self, FOR_DEPTH, error) ||
        !gl_target_bind(gl, &self->plain, shape_of(&renderer->current.frame, 0, GL_R32F), error))
        return false;
    gl_passes_draw_depth(gl, &self->passes, &renderer->current, &renderer->stats);
    gl_target_read(gl, &self->plain, GL_RED, GL_FLOAT, distances);
    return gl_check(gl, "the depth pass", error);
}

bool gl_draw_to_window(gl_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                       int width, int height, islet_error *error) {
    gl_api gl = &renderer->gl;
    if (!renderer_begin(&renderer->base, scene, frame, error))
        return false;
    if (wants_samples(frame) || frame->width != width || frame->height != height) {
        if (!draw_offscreen(renderer, FOR_WINDOW, error))
            return false;
        gl_target_copy(gl, &renderer->plain, 0, width, height);
        return true;
    }
    if (!prepare(renderer, FOR_WINDOW, error))
        return false;
    gl->BindFramebuffer(GL_FRAMEBUFFER, 0);
    gl_passes_draw(gl, &renderer->passes, &renderer->base.current, &renderer->base.stats);
    return true;
}

bool gl_draw_timed(gl_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                   islet_error *error) {
    gl_api gl = &renderer->gl;
    if (!renderer_begin(&renderer->base, scene, frame, error))
        return false;
    gl_timer_begin(gl, &renderer->timer);
    bool drawn = draw_offscreen(renderer, FOR_PICTURE, error);
    gl_timer_end(gl, &renderer->timer);
    gl_wait(gl);
    gl_timer_collect(gl, &renderer->timer);
    return drawn && gl_check(gl, "the frame", error);
}

static void destroy(islet_renderer *renderer) {
    gl_renderer *self = (gl_renderer *)renderer;
    gl_passes_free(&self->gl, &self->passes);
    gl_timer_free(&self->gl, &self->timer);
    gl_target_free(&self->gl, &self->plain);
    gl_target_free(&self->gl, &self->multisampled);
    memory_free(self);
}

const renderer_ops gl_renderer_ops = {"gl",
                                      NEEDS_SHORE | NEEDS_LAMPS | NEEDS_MESH,
                                      render,
                                      render_depth,
                                      destroy,
                                      .draws_smooth = true,
                                      .draws_on_device = true};

const char *gl_device_name(islet_gl_loader loader) {
    const GLubyte *name = ((PFNGLGETSTRINGPROC)loader("glGetString"))(GL_RENDERER);
    return name ? (const char *)name : "OpenGL";
}

bool gl_device_is_software(const char *name) {
    static const char *const marks[] = {"llvmpipe", "softpipe",     "swiftshader", "swrast",
                                        "software", "basic render", "gdi generic"};
    for (int i = 0; i < COUNT_OF(marks); i++)
        for (const char *at = name; *at; at++)
            if (strncasecmp(at, marks[i], strlen(marks[i])) == 0)
                return true;
    return false;
}

static bool has_extension(gl_api gl, const char *name) {
    GLint count = 0;
    gl->GetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++)
        if (strcmp((const char *)gl->GetStringi(GL_EXTENSIONS, (GLuint)i), name) == 0)
            return true;
    return false;
}

static bool load_functions(gl_renderer *self, islet_gl_loader loader, islet_error *error) {
    int version = gladLoadGLContext(&self->gl, loader);
    if (version == 0)
        return fail(error, ISLET_ERROR_GRAPHICS, "no OpenGL context is current");
    if (!self->gl.VERSION_3_3)
        return fail(error, ISLET_ERROR_GRAPHICS, "OpenGL 3.3 is needed, and this is %s",
                    (const char *)self->gl.GetString(GL_VERSION));
    /* A loader may give an address for a function that the context does not have. */
    if (version >= GLAD_MAKE_VERSION(4, 5) || has_extension(&self->gl, "GL_ARB_clip_control"))
        self->clip_control = (gl_clip_control)loader("glClipControl");

    snprintf(self->base.device, sizeof self->base.device, "%s", gl_device_name(loader));
    self->base.on_gpu = !gl_device_is_software(self->base.device);
    return true;
}

islet_renderer *islet_renderer_create_gl(islet_engine *engine, islet_gl_loader loader,
                                         islet_error *error) {
    gl_renderer *self = NEW(&engine->memory, gl_renderer);
    if (!self) {
        fail_memory(error, "the renderer");
        return NULL;
    }
    self->base.ops = &gl_renderer_ops;
    self->base.engine = engine;
    self->base.current.instances.cache.keeps_meshes = true;
    if (!load_functions(self, loader, error)) {
        memory_free(self);
        return NULL;
    }
    self->passes.terrain.on_gpu = self->base.on_gpu;
    self->passes.terrain.can_borrow =
        !self->base.on_gpu && has_extension(&self->gl, "GL_AMD_pinned_memory");
    gl_timer_init(&self->gl, &self->timer);
    if (gl_passes_init(&self->gl, &self->passes, error) && gl_check(&self->gl, "set-up", error))
        return &self->base;
    destroy(&self->base);
    return NULL;
}
