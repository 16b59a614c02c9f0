/* Projects each box, pane and point to a rectangle of pixels once a frame, so that a band of rows
 * draws only those that it meets. All are depth-tested against the terrain. */
#include "render/cpu/sprites.h"

#include <assert.h>

/* The pixels whose middles lie between two corners. */
static pixel_rectangle covered(const raster_camera *camera, vec3s low, vec3s high) {
    float width = (float)camera->width, height = (float)camera->height;
    return (pixel_rectangle){
        (int)ceilf(clamp(low.x, 0, width)), (int)ceilf(clamp(low.y, 0, height)),
        (int)ceilf(clamp(high.x, 0, width)), (int)ceilf(clamp(high.y, 0, height))};
}

/* An outcode: one bit for each plane of the frustum that a projected point lies beyond. */
static unsigned beyond_edges(const raster_camera *camera, vec3s point) {
    return (unsigned)((point.x < -point.z) | (point.x > (float)camera->width * point.z) << 1 |
                      (point.y < -point.z) << 2 | (point.y > (float)camera->height * point.z) << 3 |
                      (point.z <= 0) << 4);
}

pixel_rectangle corners_on_screen(const raster_camera *camera, const vec3s corners[8]) {
    vec3s low = VEC3(INFINITY, INFINITY, INFINITY), high = glms_vec3_negate(low);
    unsigned all_beyond = ~0u;
    bool passes_eye = false;
    for (int i = 0; i < 8; i++) {
        vec3s point = raster_project(camera, glms_vec3_sub(corners[i], camera->eye));
        all_beyond &= beyond_edges(camera, point);
        passes_eye |= point.z <= 0;
        low = glms_vec3_minv(low, glms_vec3_divs(point, point.z));
        high = glms_vec3_maxv(high, glms_vec3_divs(point, point.z));
    }
    if (all_beyond)
        return (pixel_rectangle){0};
    return passes_eye ? (pixel_rectangle){0, 0, camera->width, camera->height}
                      : covered(camera, low, high);
}

pixel_rectangle box_on_screen(const raster_camera *camera, vec3s centre, vec3s half_size) {
    vec3s corners[8];
    for (int i = 0; i < 8; i++) {
        vec3s side = VEC3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1);
        corners[i] = glms_vec3_add(centre, glms_vec3_mul(half_size, side));
    }
    return corners_on_screen(camera, corners);
}

/* As shaders/point.vert. */
static point_sprite place_point(const raster_camera *camera, const scene_point *point) {
    vec3s at = raster_project(camera, vec3_muladd(point->position, camera->eye, -point->w));
    if (!(at.z > 0.05f))
        return (point_sprite){0};
    float radius = point->radius / (camera->pixel_angle * at.z);
    float widest = point->kind == POINT_DISC ? widest_disc(point->radius) : 1e5f;
    point_sprite sprite = {.x = at.x / at.z,
                           .y = at.y / at.z,
                           .radius = clamp(radius, 1, widest),
                           .depth = point->w > 0 ? at.z : FAR_AWAY / 2,
                           .opacity = (float)(point->colour >> 24) / 255 * min_float(radius, 1),
                           .colour = point->colour,
                           .kind = point->kind};
    if (point->kind == POINT_HALO)
        sprite.depth = max_float(at.z - HALO_LEAD * point->radius, at.z / 2);
    vec3s middle = VEC3(sprite.x, sprite.y, 0);
    vec3s half =
        VEC3(sprite.radius, sprite.radius * (point->kind == POINT_STREAK ? STREAK_LENGTH : 1), 0);
    sprite.bounds = covered(camera, glms_vec3_sub(middle, half), glms_vec3_add(middle, half));
    return sprite;
}

static bool place_panes(sprite_list *list, const frame_data *current, const raster_camera *camera) {
    const glass_layer *glass = current->scene->glass;
    list->panes.count = 0;
    if (glass &&
        !LIST_RESERVE(&current->scene->world->engine->memory, list->panes, glass->pane_count))
        return false;
    for (size_t i = 0; glass && i < glass->in_view.count; i++) {
        const pane *face = &glass->in_view.items[i];
        pane_sprite sprite = {box_on_screen(camera, face->centre, face->half_size), face};
        if (!rectangle_is_empty(sprite.bounds))
            list->panes.items[list->panes.count++] = sprite;
    }
    return true;
}

void sprites_free(sprite_list *list) {
    memory_free(list->panes.items);
}

bool sprites_place(sprite_list *list, const frame_data *current, const raster_camera *camera) {
    list->box_count = list->point_count = 0;
    for (int i = 0; i < current->box_count; i++) {
        const scene_box *box = &current->boxes[i];
        list->boxes[list->box_count] =
            (box_sprite){box_on_screen(camera, box->centre, box->half_size), box};
        list->box_count += !rectangle_is_empty(list->boxes[list->box_count].bounds);
    }
    for (int i = 0; i < current->point_count; i++) {
        list->points[list->point_count] = place_point(camera, &current->points[i]);
        list->point_count += !rectangle_is_empty(list->points[list->point_count].bounds);
    }
    return place_panes(list, current, camera);
}

void sprites_draw(const sprite_list *list, const frame_data *current, const raster_camera *camera,
                  pixel_band rows) {
    assert(0 <= rows.top && rows.bottom <= camera->height);
    box_painter *paint = KERNEL_FOR(current->scene->world->engine->cpu, paint_box);
    for (const box_sprite *box = list->boxes; box < list->boxes + list->box_count; box++)
        if (box->bounds.top < rows.bottom && box->bounds.bottom > rows.top)
            paint(list, box, current, camera, rows);
    KERNEL_FOR(current->scene->world->engine->cpu, paint_translucent)(list, current, camera, rows);
}
