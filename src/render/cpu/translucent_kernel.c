/* Blends panes of glass, and then points, over finished rows: the twins of shaders/pane.frag and
 * shaders/point.frag. */
#include "render/cpu/sea.inl"
#include "render/cpu/sprites.h"

/* Where a sprite is being drawn. */
typedef struct pixel_run {
    uint32_t *pixels;
    floats behind; /* the depth of what is there, the sea included */
    floats sea_depth;
    floats x;
    float y;
    int count; /* of pixels left in the row */
} pixel_run;

ALWAYS_INLINE pixel_run run_at(const frame_data *current, const raster_camera *camera,
                               pixel_band rows, int x, int y) {
    int count = camera->width - x;
    floats terrain =
        (floats)load_partial(rows.depths + (y - rows.top) * rows.depth_stride + x, count);
    floats sea = sea_depth(current, camera->eye.y,
                           (wide_vec3){.y = splat(camera->corner.y + camera->down.y * (float)y)});
    return (pixel_run){rows.pixels + (y - rows.top) * camera->width + x,
                       vmin(terrain, sea),
                       sea,
                       to_floats(lane_numbers() + x),
                       (float)y,
                       count};
}

/* pixel = pixel * tint * (1 - opacity) + added, in encoded colour. */
ALWAYS_INLINE void blend(const pixel_run *run, ints wanted, wide_vec3 tint, floats opacity,
                         wide_vec3 added) {
    words before = load_partial(run->pixels, run->count);
    floats alpha = vmix(to_floats((ints)(before >> 24)) * (1.0f / 255), splat(1), opacity);
    words after = to_byte(alpha) << 24 |
                  pack_colour(muladd3(added, mul3(unpack_colour(before), tint), 1 - opacity));
    store_partial(run->pixels, (words)vselect_ints(wanted, (ints)after, (ints)before), run->count);
}

/* ---- Panes ---- */

ALWAYS_INLINE void paint_pane(const frame_data *current, const raster_camera *camera,
                              const pane *face, const pixel_run *run) {
    const light *lighting = &current->light;
    int axis = (int)face->face / 2;
    wide_vec3 ray = raster_rays(camera, run->x, splat(run->y));
    floats depth = (face->centre.raw[axis] - camera->eye.raw[axis]) / ray.axis[axis];
    wide_vec3 position = muladd3(splat3(camera->eye), ray, depth);
    ints wanted = (depth > 0) & (depth < run->behind);
    for (int i = 0; i < 3; i++)
        if (i != axis)
            wanted &= (position.axis[i] >= face->centre.raw[i] - face->half_size.raw[i]) &
                      (position.axis[i] < face->centre.raw[i] + face->half_size.raw[i]);
    if (!any_lane(wanted))
        return;
    view_rays view = view_rays_along(ray);
    wide_vec3 normal = splat3(cell_to_vec3(face_normal((int)face->face)));
    surface_point at = {position,
                        normal,
                        splat3(colour_to_linear(face->colour)),
                        splat(1),
                        0.5f * faces_facing(lighting, normal),
                        (words){0}};
    wide_vec3 body = with_local_light(
        current, camera->eye, &at,
        shade(lighting, at.albedo, sky_light_on(lighting, normal, at.ao), at.ao, at.facing, 0));
    floats cosine = vabs(view.direction.axis[axis]), grazing = (1 - cosine) * (1 - cosine);
    floats fresnel = 0.07f + 0.6f * grazing * grazing;
    floats murk = (1 - (float)(face->colour >> 24) / 255) * (1 - fresnel), opacity = murk + fresnel;
    wide_vec3 shine = mirrored_light(lighting, muladd3(view.direction, normal, 2 * cosine),
                                     splat(1), at.ao, at.facing);
    wide_vec3 colour = mix3(shine, body, murk / opacity);
    floats clear = clearness(lighting, depth * view.length);
    wide_vec3 tint = mix3(splat3(VEC3(1, 1, 1)),
                          unpack_colour((words)splat_int((int32_t)face->colour)), 0.8f * clear);
    blend(run, wanted, tint, opacity,
          scale3(encode(mix3(haze(lighting, view.direction), colour, clear)), opacity));
}

/* ---- Points ---- */

/* Each byte stops at 255. */
ALWAYS_INLINE words add_pixels(words a, words b) {
    typedef uint8_t bytes __attribute__((vector_size(4 * LANES)));
    bytes sum = (bytes)a + (bytes)b;
    return (words)(sum | (bytes)(sum < (bytes)a));
}

ALWAYS_INLINE void paint_point(const frame_data *current, const point_sprite *sprite,
                               const pixel_run *run) {
    bool is_streak = sprite->kind == POINT_STREAK;
    float scale = 1 / sprite->radius;
    floats across = (run->x - sprite->x) * scale,
           down = splat((run->y - sprite->y) * scale * (is_streak ? 1 / STREAK_LENGTH : 1));
    ints wanted = sprite->depth < run->behind;
    floats ripples = splat(1);
    if (is_streak) {
        floats wave = fast_sine(4.3f * down + current->light.wave_phases[3]);
        across +=
            0.2f * fast_sine(2.7f * down - current->light.wave_phases[2]) * (1 - vabs(across));
        ripples = 0.6f + 0.4f * wave;
        wanted = (run->behind == run->sea_depth) & (run->sea_depth < FAR_AWAY);
    }
    floats squared = across * across + down * down, inside = vmax(1 - squared, splat(0));
    wanted &= squared < 1;
    if (!any_lane(wanted))
        return;
    floats strength = sprite->kind == POINT_DISC
                          ? vmin(1.6f * inside * inside, splat(1))
                          : ripples * inside * inside * approx_reciprocal(1 + 5 * squared);
    strength = zero_unless(wanted, strength * sprite->opacity);
    words before = load_partial(run->pixels, run->count),
          colour = (words)splat_int((int32_t)sprite->colour);
    store_partial(run->pixels,
                  sprite->kind == POINT_DISC
                      ? mix_pixels(before, colour | 0xff000000u, strength)
                      : add_pixels(before, mix_pixels((words){0}, colour & 0xffffff, strength)),
                  run->count);
}

#define FOR_EACH_RUN(x, y, bounds, rows)                                                         \
    for (int y = max_int((bounds).top, (rows).top); y < min_int((bounds).bottom, (rows).bottom); \
         y++)                                                                                    \
        for (int x = (bounds).left; x < (bounds).right; x += LANES)

void KERNEL(paint_translucent)(const sprite_list *list, const frame_data *current,
                               const raster_camera *camera, pixel_band rows) {
    for (size_t i = 0; i < list->panes.count; i++)
        FOR_EACH_RUN (x, y, list->panes.items[i].bounds, rows) {
            pixel_run run = run_at(current, camera, rows, x, y);
            paint_pane(current, camera, list->panes.items[i].face, &run);
        }
    for (int i = 0; i < list->point_count; i++)
        FOR_EACH_RUN (x, y, list->points[i].bounds, rows) {
            pixel_run run = run_at(current, camera, rows, x, y);
            paint_point(current, &list->points[i], &run);
        }
}
