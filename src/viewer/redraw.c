/* Compares a frame and its overlay with those on show. */
#include "viewer/redraw.h"

#include "base/hash.h"
#include "scene/camera.h"

#include <string.h>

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
           cameras_look_alike(&a->camera, &b->camera, a->height);
}

bool pictures_look_alike(const picture_state *a, const picture_state *b) {
    return a->scene_id == b->scene_id && a->world_revision == b->world_revision &&
           a->renderer == b->renderer && a->quality == b->quality &&
           frames_look_alike(&a->frame, &b->frame);
}

static uint64_t hash_tile(uint64_t hash, const overlay_tile *tile) {
    int numbers[] = {tile->x, tile->y, tile->width, tile->height, tile->glyph};
    for (int i = 0; i < COUNT_OF(numbers); i++)
        hash = hash_add(hash, (uint32_t)numbers[i]);
    for (int i = 0; tile->is_line && i < COUNT_OF(tile->corners); i++) {
        uint64_t bits;
        memcpy(&bits, &tile->corners[i], sizeof bits);
        hash = hash_add(hash, bits);
    }
    return hash_add(hash, tile->colour);
}

uint64_t overlay_hash(const overlay *list) {
    uint64_t hash = 0;
    for (int i = 0; i < list->count; i++)
        hash = hash_tile(hash, &list->tiles[i]);
    return hash;
}
