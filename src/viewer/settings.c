/* The settings' names and defaults, and the frame that follows from them. */
#include "viewer/settings.h"

#include "scene/camera.h"
#include "scene/light.h"

const char *const renderer_names[] = {"auto", "gl", "voxelspace", "raytrace", NULL};
const char *const surface_names[] = {"blocks", "marching-cubes", "dual-contouring", NULL};

settings settings_defaults(int width, int height) {
    return (settings){.width = width,
                      .height = height,
                      .camera.fov = DEFAULT_FOV,
                      .hour = DEFAULT_HOUR,
                      .fog = 1,
                      .bounces = -1,
                      .clouds = true,
                      .lod = ISLET_LOD_ON,
                      .quality = QUALITY_AUTO,
                      .target_fps = 60,
                      .day = DAY_SLOW};
}

bool settings_take_saved_camera(const settings *wanted, const islet_world *world) {
    return world->view.is_kept && !wanted->has_camera && !wanted->frames_afresh && !wanted->wrap &&
           camera_check(&world->view.camera, NULL);
}

static islet_camera camera_for(const settings *wanted, const islet_world *world) {
    float aspect = (float)wanted->width / (float)wanted->height;
    if (wanted->has_camera)
        return wanted->camera;
    if (wanted->projection == ISLET_ORTHOGRAPHIC)
        return camera_isometric(world, aspect);
    if (settings_take_saved_camera(wanted, world)) {
        islet_camera saved = world->view.camera;
        saved.fov = wanted->camera.fov != DEFAULT_FOV ? wanted->camera.fov : saved.fov;
        return saved;
    }
    return wanted->wrap ? camera_over_tiles(world, wanted->camera.fov)
                        : camera_framing(world, aspect, wanted->camera.fov);
}

static void apply_toggle(toggle wanted, bool *field) {
    if (wanted != TOGGLE_DEFAULT)
        *field = wanted == TOGGLE_ON;
}

islet_frame settings_frame(const settings *wanted, const islet_world *world) {
    islet_frame frame = islet_frame_defaults(world, wanted->width, wanted->height);
    frame.camera = camera_for(wanted, world);
    frame.hour = world->view.is_kept && !wanted->has_hour ? world->view.hour : wanted->hour;
    frame.fog = wanted->fog;
    frame.clouds = wanted->clouds;
    frame.wrap = wanted->wrap;
    frame.surface = wanted->surface;
    frame.lod = wanted->lod;
    frame.exposure = wanted->exposure;
    frame.sun_is_placed = wanted->has_sun;
    frame.sun_azimuth = wanted->sun[0];
    frame.sun_elevation = wanted->sun[1];
    apply_toggle(wanted->grain, &frame.grain);
    apply_toggle(wanted->reflections, &frame.reflections);
    apply_toggle(wanted->cloud_shadows, &frame.cloud_shadows);
    apply_toggle(wanted->denoise, &frame.denoise);
    if (wanted->bounces >= 0)
        frame.bounces = wanted->bounces;
    frame.projection = wanted->projection;
    frame.backdrop = wanted->backdrop;
    frame.backdrop_colour = wanted->backdrop_colour;
    return frame;
}
