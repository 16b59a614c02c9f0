/* Each point is a soft spot, as in real time, which the lens widens and dims. */
#include "render/photo/points.h"

#include "base/image.h"
#include "render/cpu/raster.h"

static const float WIDEST_BLUR = 60; /* in pixels */

static bool place(const subject *seen, const raster_camera *camera, const scene_point *point,
                  point_spot *spot) {
    const islet_frame *frame = &seen->current.frame;
    bool is_star = point->w == 0, is_flat = frame->projection == ISLET_ORTHOGRAPHIC;
    vec3s offset = vec3_muladd(point->position, camera->eye, -point->w);
    float depth = glms_vec3_dot(offset, camera->forward);
    if (!(depth > 0.05f) || (is_star && (is_flat || !seen->is_outdoors)))
        return false;
    if (is_flat) /* it shows where it would if it were level with the target */
        offset = vec3_muladd(offset, camera->forward, seen->focus - depth);
    vec3s at = raster_project(camera, offset);
    float pixel = camera->pixel_angle * at.z, size = point->radius / pixel;
    float blur = frame->aperture / 2 * fabsf(depth / seen->focus - point->w) / pixel;
    float sharp = clamp(size, 1, point->kind == POINT_HALO ? 1e5f : widest_disc(point->radius)),
          radius = hypotf(sharp, min_float(blur, WIDEST_BLUR));
    float opacity = (float)(point->colour >> 24) / 255 * min_float(size, 1);
    *spot = (point_spot){at.x / at.z,
                         at.y / at.z,
                         radius,
                         is_star ? FAR_AWAY / 2 : depth,
                         opacity * (sharp * sharp) / (radius * radius),
                         point->colour | 0xff000000,
                         point->kind == POINT_HALO};
    return opacity > 0 && spot->x > -radius && spot->x < (float)camera->width + radius &&
           spot->y > -radius && spot->y < (float)camera->height + radius;
}

void spots_place(spot_list *list, const subject *seen) {
    const frame_data *current = &seen->current;
    raster_camera camera =
        raster_camera_for(&current->pinhole, current->frame.width, current->frame.height);
    list->count = 0;
    for (int i = 0; i < current->point_count; i++)
        list->count += place(seen, &camera, &current->points[i], &list->spots[list->count]);
}

/* Each channel stops at 255. */
static uint32_t with_light_added(uint32_t pixel, uint32_t colour, float strength) {
    uint32_t sum = pixel & 0xff000000;
    for (int shift = 0; shift < 24; shift += 8) {
        float added = strength * (float)(colour >> shift & 255) + 0.5f;
        sum |= (uint32_t)min_int((int)(pixel >> shift & 255) + (int)added, 255) << shift;
    }
    return sum;
}

static void paint_row(const point_spot *spot, const film *negative, int y, uint32_t *row) {
    const float *depths = film_row(negative, FILM_DEPTH, y);
    int end = min_int((int)ceilf(spot->x + spot->radius), negative->width);
    for (int x = max_int((int)ceilf(spot->x - spot->radius), 0); x < end; x++) {
        float out = hypotf((float)x - spot->x, (float)y - spot->y) / spot->radius;
        float inside = max_float(1 - out * out, 0);
        float opacity = spot->opacity * min_float(1.6f * inside * inside, 1);
        if (!(spot->depth < depths[x]))
            continue;
        row[x] = spot->is_halo
                     ? with_light_added(row[x], spot->colour,
                                        spot->opacity * inside * inside / (1 + 5 * out * out))
                     : pixel_mix(row[x], spot->colour, (uint32_t)(256 * opacity));
    }
}

void spots_paint(const spot_list *list, const film *negative, int top, int bottom,
                 uint32_t *pixels) {
    for (const point_spot *spot = list->spots; spot < list->spots + list->count; spot++) {
        int end = min_int((int)ceilf(spot->y + spot->radius), bottom);
        for (int y = max_int((int)ceilf(spot->y - spot->radius), top); y < end; y++)
            paint_row(spot, negative, y, pixels + (size_t)y * (size_t)negative->width);
    }
}
