/* Compares a frame with the one on show. */
#include "viewer/redraw.h"

#include "scene/camera.h"

static const float UNSEEN_PIXELS = 0.1f;

/* A pixel is measured at the target's distance. */
static bool cameras_look_alike(const islet_camera *a, const islet_camera *b, int height) {
    vec3s eye = vec3_from(a->eye), target = vec3_from(a->target);
    float pixel = glms_vec3_distance(eye, target) * 2 * tanf(glm_rad(a->fov) / 2) / (float)height;
    float moved = glms_vec3_distance(eye, vec3_from(b->eye)) +
                  glms_vec3_distance(target, vec3_from(b->target));
    return a->fov == b->fov && moved < UNSEEN_PIXELS * pixel;
}

/* Boxes, points, lights and instances are shells, blasts and bodies, which are always on the move.
 */
static bool frames_look_alike(const islet_frame *a, const islet_frame *b) {
    if (a->box_count + a->point_count + b->box_count + b->point_count > 0 ||
        a->light_count + b->light_count + a->instance_count + b->instance_count > 0)
        return false;
    return a->width == b->width && a->height == b->height && a->hour == b->hour &&
           a->seconds == b->seconds && a->clouds == b->clouds && a->surface == b->surface &&
           a->fog == b->fog && a->exposure == b->exposure && a->aperture == b->aperture &&
           a->bounces == b->bounces && a->projection == b->projection &&
           a->backdrop == b->backdrop && a->sun_is_placed == b->sun_is_placed &&
           cameras_look_alike(&a->camera, &b->camera, a->height);
}

bool pictures_look_alike(const picture_state *a, const picture_state *b) {
    return a->scene_id == b->scene_id && a->world_revision == b->world_revision &&
           a->renderer == b->renderer && a->quality == b->quality &&
           frames_look_alike(&a->frame, &b->frame);
}
