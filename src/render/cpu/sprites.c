/* Projects each box and point to a rectangle of pixels once a frame, so that a band of rows draws
 * only those that it meets. Both are depth-tested against the terrain. */
#include "render/cpu/sprites.h"

#include "base/image.h"

#include <assert.h>

/* The pixels whose middles lie between two corners. */
static pixel_rectangle covered(const raster_camera *camera, vec3s low, vec3s high) {
    float width = (float)camera->width, height = (float)camera->height;
    return (pixel_rectangle){
        (int)ceilf(clamp(low.x, 0, width)), (int)ceilf(clamp(low.y, 0, height)),
        (int)ceilf(clamp(high.x, 0, width)), (int)ceilf(clamp(high.y, 0, height))};
}

static bool is_empty(pixel_rectangle bounds) {
    return bounds.left >= bounds.right || bounds.top >= bounds.bottom;
}

/* An outcode: one bit for each plane of the frustum that a projected point lies beyond. */
static unsigned beyond_edges(const raster_camera *camera, vec3s point) {
    return (unsigned)((point.x < -point.z) | (point.x > (float)camera->width * point.z) << 1 |
                      (point.y < -point.z) << 2 | (point.y > (float)camera->height * point.z) << 3 |
                      (point.z <= 0) << 4);
}

static pixel_rectangle box_bounds(const raster_camera *camera, const scene_box *box) {
    vec3s low = VEC3(INFINITY, INFINITY, INFINITY), high = glms_vec3_negate(low);
    unsigned all_beyond = ~0u;
    bool passes_eye = false;
    for (int i = 0; i < 8; i++) {
        vec3s side = VEC3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1);
        vec3s corner = glms_vec3_add(box->centre, glms_vec3_mul(box->half_size, side));
        vec3s point = raster_project(camera, glms_vec3_sub(corner, camera->eye));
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

/* As shaders/point.vert. */
static point_sprite place_point(const raster_camera *camera, const scene_point *point) {
    vec3s at = raster_project(camera, vec3_muladd(point->position, camera->eye, -point->w));
    if (!(at.z > 0.05f))
        return (point_sprite){0};
    float radius = point->radius / (camera->pixel_angle * at.z);
    point_sprite sprite = {.x = at.x / at.z,
                           .y = at.y / at.z,
                           .radius = clamp(radius, 1, 24),
                           .depth = point->w > 0 ? at.z : FAR_AWAY / 2,
                           .opacity = (float)(point->colour >> 24) / 255 * min_float(radius, 1),
                           .colour = point->colour};
    vec3s middle = VEC3(sprite.x, sprite.y, 0);
    sprite.bounds = covered(camera, glms_vec3_subs(middle, sprite.radius),
                            glms_vec3_adds(middle, sprite.radius));
    return sprite;
}

void sprites_place(sprite_list *list, const frame_data *current, const raster_camera *camera) {
    list->box_count = list->point_count = 0;
    for (int i = 0; i < current->box_count; i++) {
        list->boxes[list->box_count] =
            (box_sprite){box_bounds(camera, &current->boxes[i]), &current->boxes[i]};
        list->box_count += !is_empty(list->boxes[list->box_count].bounds);
    }
    for (int i = 0; i < current->point_count; i++) {
        list->points[list->point_count] = place_point(camera, &current->points[i]);
        list->point_count += !is_empty(list->points[list->point_count].bounds);
    }
}

/* A whole row meets the sea at one depth, as the camera never rolls. */
static bool sea_hides(const frame_data *current, const raster_camera *camera, int y, float depth) {
    float above = camera->eye.y - current->light.sea_height;
    float descent = -(camera->corner.y + camera->down.y * (float)y);
    return current->scene->world->sea_level > 0 && above > 0 && descent * depth >= above;
}

/* As shaders/point.frag. */
static void paint_point_row(const point_sprite *sprite, int y, int width, pixel_band rows) {
    for (int x = sprite->bounds.left; x < sprite->bounds.right; x++) {
        uint32_t *pixel = &rows.pixels[(y - rows.top) * width + x];
        float across = ((float)x - sprite->x) / sprite->radius,
              down = ((float)y - sprite->y) / sprite->radius;
        float inside = max_float(1 - across * across - down * down, 0);
        float opacity = sprite->opacity * min_float(1.6f * inside * inside, 1);
        if (sprite->depth < rows.depths[(y - rows.top) * rows.depth_stride + x])
            *pixel = pixel_mix(*pixel, sprite->colour | 0xff000000, (uint32_t)(256 * opacity));
    }
}

static void paint_point(const point_sprite *sprite, const frame_data *current,
                        const raster_camera *camera, pixel_band rows) {
    for (int y = max_int(sprite->bounds.top, rows.top);
         y < min_int(sprite->bounds.bottom, rows.bottom); y++)
        if (!sea_hides(current, camera, y, sprite->depth))
            paint_point_row(sprite, y, camera->width, rows);
}

void sprites_draw(const sprite_list *list, const frame_data *current, const raster_camera *camera,
                  pixel_band rows) {
    assert(0 <= rows.top && rows.bottom <= camera->height);
    box_painter *paint = KERNEL_FOR(current->scene->world->engine->cpu, paint_box);
    for (const box_sprite *box = list->boxes; box < list->boxes + list->box_count; box++)
        if (box->bounds.top < rows.bottom && box->bounds.bottom > rows.top)
            paint(list, box, current, camera, rows);
    for (int i = 0; i < list->point_count; i++)
        paint_point(&list->points[i], current, camera, rows);
}
