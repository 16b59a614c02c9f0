/* Each pixel takes the entry of the nearest line, and is then shaded along its own ray. So only the
 * edges of faces are resampled: light, shadows, sea and sky are exact for every pixel. */
#include "render/voxelspace/resolve.h"

#include "render/cpu/sea.h"
#include "render/voxelspace/locate.h"

static const float DEPTH_SCALE = 65535;

void KERNEL(write_shadow_line)(const entry *line_entries, int count, vec3s origin, vec3s step,
                               vec3s ray, uint16_t *depths) {
    typedef uint16_t shorts __attribute__((vector_size(2 * LANES)));
    for (int i = 0; i < count; i += LANES) {
        ints numbers = lane_numbers() + i;
        entries found = gather_entries(line_entries, numbers);
        floats depth = splat(1);
        if (any_lane(found.low != 0)) {
            surface face = locate(found, step3(splat3(origin), splat3(step), to_floats(numbers)),
                                  splat3(glms_vec3_adds(ray, 1e-9f)));
            depth = pick(face.hit, vmin(face.depth, depth), depth);
        }
        shorts packed = __builtin_convertvector(to_ints(depth * DEPTH_SCALE), shorts);
        memcpy(depths + i, &packed, sizeof packed);
    }
}

/* The share of two neighbouring texels that a depth is not behind. */
ALWAYS_INLINE floats lit_between(words pair, ints depth, floats amount) {
    return only((ints)(pair & 0xffff) >= depth, 1 - amount) +
           only((ints)(pair >> 16) >= depth, amount);
}

ALWAYS_INLINE floats sunlit(const shadow_map *map, triples point) {
    if (!map)
        return splat(1);
    float side = (float)map->side;
    const sun_view *view = &map->view;
    floats across =
        vclamp((dot3(point, splat3(view->axes[0])) + view->offset.x) * side - 0.5f, 0, side - 2);
    floats up =
        vclamp((dot3(point, splat3(view->axes[1])) + view->offset.y) * side - 0.5f, 0, side - 2);
    ints depth =
        to_ints(vclamp(dot3(point, splat3(view->axes[2])) + view->offset.z, 0, 1) * DEPTH_SCALE);
    ints line_number = to_ints(across), ray_number = to_ints(up),
         texel = line_number * map->side + ray_number;
    floats amount = up - to_floats(ray_number);
    return vmix(lit_between(gather(map->depths, texel, 2), depth, amount),
                lit_between(gather(map->depths + map->side, texel, 2), depth, amount),
                across - to_floats(line_number));
}

ALWAYS_INLINE triples shade_terrain(const resolve_job *job, const sight *look,
                                    const surface *face) {
    const light *sky = &job->view->light;
    triples normal = normal_of(face->along_x, face->along_y, look->ray);
    floats sun = facing_key(sky, normal);
    if (job->shadows && any_lane(sun > 0))
        sun *= sunlit(job->shadows,
                      step3(face->position, normal, splat(SHADOW_LIFT * job->shadows->view.texel)));
    return as_seen(sky, look, terrain_colour(sky, face, normal, sun), face->depth,
                   face->position.y);
}

ALWAYS_INLINE void shade(const resolve_job *job, entries found, triples ray, size_t index,
                         int count) {
    const shot *view = job->view;
    const screen *camera = &job->layout->camera;
    sight look = sight_along(ray);
    ints hit = (ints)(found.low & 3) > 0;
    floats depth = splat(FAR_AWAY), sea_at = sea_depth(view, camera->eye.y, ray);
    triples shown = all_lanes(hit) ? (triples){0} : background(view, &look);
    if (any_lane(hit)) {
        surface face = locate(found, splat3(camera->eye), ray);
        shown = pick3(hit, shade_terrain(job, &look, &face), shown);
        depth = pick(hit, face.depth, depth);
    }
    ints on_sea = sea_at < depth;
    if (any_lane(on_sea)) {
        sea_patch sea = sea_patch_at(&view->light, camera, &look, only(on_sea, sea_at));
        shown = pick3(
            on_sea,
            over_sea(view, &sea, shown, sunlit(job->shadows, sea.position), splat_int(0), shown),
            shown);
    }
    store_some(job->rows.pixels + index, finished_pixels(view, &look, hit, shown), count);
    store_some(job->rows.depths + index, (words)vmin(depth, sea_at), count);
}

ALWAYS_INLINE void measure(const resolve_job *job, entries found, triples ray, size_t index,
                           int count) {
    surface face = locate(found, splat3(job->layout->camera.eye), ray);
    store_some(job->rows.depths + index, (words)(face.depth * sight_along(ray).length), count);
}

static void resolve_row(const resolve_job *job, const wedge *part, const entry *lines, int y,
                        int left, int right) {
    const fan_layout *layout = job->layout;
    float down = (float)(y - layout->centre[1]),
          lines_per_slope = (float)(part->line_count / (part->to - part->from));
    int last_ray = layout->size[part->major] - 1;
    for (int x = left; x < right; x += LANES) {
        floats column = vmin(to_floats(lane_numbers() + x), splat((float)right - 1));
        floats across = column - (float)layout->centre[0];
        floats slope = part->major ? across * (1 / fabsf(down)) : down / vabs(across);
        ints number = to_ints(
            vclamp((slope - (float)part->from) * lines_per_slope, 0, (float)part->line_count - 1));
        ints ray_number = part->major ? splat_int(y) : to_ints(column);
        entries found = gather_entries(
            lines, number * job->stride + (part->reversed ? last_ray - ray_number : ray_number));
        /* The nudge keeps every component of the ray off exactly 0. */
        triples ray = screen_rays(&layout->camera, column + 0x1p-9f, splat((float)y + 0x1p-9f));
        size_t index = (size_t)y * (size_t)layout->size[0] + (size_t)x;
        if (job->rows.pixels)
            shade(job, found, ray, index, right - x);
        else
            measure(job, found, ray, index, right - x);
    }
}

void KERNEL(resolve_wedge)(const resolve_job *job, const wedge *part, const entry *lines) {
    for (int y = 0; y < job->layout->size[1]; y++) {
        int left, right;
        wedge_row(job->layout, part, y, &left, &right);
        if (left < right)
            resolve_row(job, part, lines, y, left, right);
    }
}
