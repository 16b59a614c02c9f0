/* Deferred shading of a row of packed hits, a segment at a time. Each step is a short loop over the
 * segment, so that the processor can overlap one vector's slow operations with the next's. */
#include "render/cpu/sea.inl"
#include "render/voxelspace/pcf.inl"
#include "render/voxelspace/resolve.h"
#include "render/voxelspace/unpack_hits.inl"

#include <assert.h>

/* Open water changes slowly along a row, so it is worked out at every SPACING'th pixel. Where those
 * find foam, a glint or the edge of a shadow, it is worked out at every one. */
enum { SPACING = 4, SAMPLES = 64, PER_VECTOR = LANES / SPACING };
enum { SEGMENT_PIXELS = SPACING * SAMPLES - MAX_LANES, VECTORS = SEGMENT_PIXELS / LANES };

static const float NOTICEABLE = 0.004f, FADE_START = 0.25f * TILED_REACH;

typedef struct coarse_samples {
    float haze[3][SAMPLES + LANES], length[SAMPLES + LANES];
    float sea[4][SAMPLES + LANES], sun[SAMPLES + LANES], detail[SAMPLES + LANES];
} coarse_samples;

typedef struct row_segment {
    const frame_data *current;
    light lighting; /* copies, which no store can alias */
    raster_camera camera;
    shadow_lookup shadows;
    const wrap_area *area;
    vec3s first_ray;
    int count, vectors;
    float sea_depth; /* the same all along a row, as the camera never rolls */
    uint32_t *low, *high;
    int land_count, land[VECTORS]; /* the vectors with terrain in them */
    coarse_samples coarse;
    floats depths[VECTORS], heights[VECTORS], sun[VECTORS], ao[VECTORS];
    floats proximity[VECTORS];
    wide_vec3 normals[VECTORS];
    wide_vec3 colours[VECTORS]; /* linear until fog is applied, and then encoded */
    pcf_sample pcf[VECTORS];
    sea_patch patches[VECTORS];
    sea_layer layers[VECTORS];
    words baked[VECTORS];
} row_segment;

/* The nudge keeps every component of a ray off exactly 0. */
static vec3s first_ray(const raster_camera *camera, int x, int y) {
    return vec3_muladd(vec3_muladd(camera->corner, camera->down, (float)y + 0x1p-9f),
                       camera->across, (float)x + 0x1p-9f);
}

ALWAYS_INLINE wide_vec3 rays_at(vec3s first, const raster_camera *camera, ints x) {
    floats along = to_floats(x);
    return WIDE_VEC3(first.x + camera->across.x * along, splat(first.y),
                     first.z + camera->across.z * along);
}

ALWAYS_INLINE wide_vec3 rays_of(const row_segment *row, int n) {
    return rays_at(row->first_ray, &row->camera, lane_numbers() + n * LANES);
}

/* ---- Haze and sea ---- */

/* For the vectors in `list`, from row->pcf to row->sun. */
static void fetch_shadows(row_segment *row, const int *list, int count) {
    for (int i = 0; row->shadows.depths && i < count; i++)
        pcf_fetch(&row->pcf[list[i]], &row->shadows);
    for (int i = 0; i < count; i++)
        row->sun[list[i]] = row->shadows.depths ? pcf_filter(&row->pcf[list[i]]) : splat(1);
}

/* Fills in row->layers for the vectors in `list`, whose lanes are `spacing` pixels apart. */
static void shade_sea(row_segment *row, const int *list, int count, int spacing) {
    for (int i = 0; i < count; i++) {
        int n = list[i];
        view_rays view = view_rays_along(
            rays_at(row->first_ray, &row->camera, (lane_numbers() + n * LANES) * spacing));
        row->patches[n] = sea_patch_at(&row->lighting, &row->camera, &view, splat(row->sea_depth));
        pcf_project_wrapped(&row->pcf[n], &row->shadows, row->patches[n].position);
    }
    for (int i = 0; i < count; i++)
        row->proximity[list[i]] = shore_proximity(row->current, &row->patches[list[i]]);
    fetch_shadows(row, list, count);
    for (int i = 0; i < count; i++) {
        int n = list[i];
        row->layers[n] = sea_layer_at(row->current, &row->patches[n], row->proximity[n],
                                      row->sun[n], splat_int(0), (wide_vec3){0});
    }
}

/* Whether the terrain hides the sea from every pixel that a vector of samples serves. */
static bool hides_sea(const row_segment *row, int first_sample) {
    ints seen = {0};
    for (int n = max_int(first_sample / PER_VECTOR - 1, 0);
         n < min_int((first_sample + LANES) / PER_VECTOR, row->vectors); n++)
        seen |= row->depths[n] > row->sea_depth;
    return !any_lane(seen);
}

static void sample_haze(row_segment *row) {
    for (int i = 0; i <= row->vectors * PER_VECTOR; i += LANES) {
        view_rays view =
            view_rays_along(rays_at(row->first_ray, &row->camera, (lane_numbers() + i) * SPACING));
        wide_vec3 air = haze(&row->lighting, view.direction);
        store_floats(row->coarse.length + i, view.length);
        for (int channel = 0; channel < 3; channel++)
            store_floats(row->coarse.haze[channel] + i, air.axis[channel]);
    }
}

static void sample_sea(row_segment *row) {
    coarse_samples *out = &row->coarse;
    int list[VECTORS], count = 0;
    for (int i = 0; i <= row->vectors * PER_VECTOR; i += LANES) {
        list[count] = i / LANES;
        count += !hides_sea(row, i);
    }
    shade_sea(row, list, count, SPACING);
    for (const int *n = list; n < list + count; n++) {
        for (int channel = 0; channel < 3; channel++)
            store_floats(out->sea[channel] + *n * LANES, row->layers[*n].colour.axis[channel]);
        store_floats(out->sea[3] + *n * LANES, row->layers[*n].transmittance);
        store_floats(out->sun + *n * LANES, row->sun[*n]);
        store_floats(out->detail + *n * LANES, row->layers[*n].detail);
    }
}

ALWAYS_INLINE floats between_samples(const float *values) {
    floats from, to;
#if defined(X86) && LANES == 8
    from = _mm256_blend_ps(splat(values[0]), splat(values[1]), 0xf0);
    to = _mm256_blend_ps(splat(values[1]), splat(values[2]), 0xf0);
#else
    for (int lane = 0; lane < LANES; lane++) {
        from[lane] = values[lane / SPACING];
        to[lane] = values[lane / SPACING + 1];
    }
#endif
    return vmix(from, to, to_floats(lane_numbers() % SPACING) / (float)SPACING);
}

ALWAYS_INLINE bool is_smooth(const coarse_samples *coarse, int first) {
    float detail = coarse->detail[first];
    for (int i = first + 1; i <= first + PER_VECTOR; i++)
        detail += coarse->detail[i] + fabsf(coarse->sun[i] - coarse->sun[first]);
    return detail < NOTICEABLE * (PER_VECTOR + 1);
}

ALWAYS_INLINE void blend_sea(row_segment *row, int n, wide_vec3 colour, floats transmittance) {
    row->colours[n] = select3(row->sea_depth < row->depths[n],
                              muladd3(colour, row->colours[n], transmittance), row->colours[n]);
}

static void add_sea(row_segment *row) {
    const coarse_samples *coarse = &row->coarse;
    int detailed[VECTORS], count = 0;
    sample_sea(row);
    for (int n = 0; n < row->vectors; n++) {
        int i = n * PER_VECTOR;
        if (!any_lane(row->sea_depth < row->depths[n]))
            continue;
        if (is_smooth(coarse, i))
            blend_sea(row, n,
                      WIDE_VEC3(between_samples(coarse->sea[0] + i),
                                between_samples(coarse->sea[1] + i),
                                between_samples(coarse->sea[2] + i)),
                      between_samples(coarse->sea[3] + i));
        else
            detailed[count++] = n;
    }
    shade_sea(row, detailed, count, 1);
    for (const int *n = detailed; n < detailed + count; n++)
        blend_sea(row, *n, row->layers[*n].colour, row->layers[*n].transmittance);
}

/* ---- Terrain ---- */

/* The eye, in the coordinates of the packed hits. */
static vec3s eye_in(const wrap_area *area, const raster_camera *camera) {
    return area ? glms_vec3_sub(camera->eye, area->corner) : camera->eye;
}

/* Compiled twice, so that a plain world pays nothing for tiles. */
ALWAYS_INLINE void unpack_land(row_segment *row, bool tiled) {
    vec3s eye = eye_in(row->area, &row->camera);
    row->land_count = 0;
    for (int n = 0; n < row->vectors; n++) {
        row->baked[n] = load_partial(row->low + n * LANES, row->count - n * LANES);
        row->depths[n] = splat(FAR_AWAY);
        row->land[row->land_count] = n;
        row->land_count += any_lane((ints)(row->baked[n] & 3) > 0);
    }
    for (const int *each = row->land; each < row->land + row->land_count; each++) {
        int n = *each;
        wide_vec3 ray = rays_of(row, n);
        hit_words found = {row->baked[n],
                           load_partial(row->high + n * LANES, row->count - n * LANES)};
        surface_hits face = unpack_hits(found, splat3(tiled ? eye : row->camera.eye), ray, tiled);
        row->depths[n] = vselect(face.hit, face.depth, splat(FAR_AWAY));
        row->heights[n] = face.position.y;
        row->ao[n] = interpolate_ao(&face);
        row->normals[n] = normal_of(face.along_x, face.along_y, ray);
        wide_vec3 offset =
            muladd3(face.position, row->normals[n], splat(row->shadows.normal_offset));
        if (tiled)
            pcf_project_wrapped(&row->pcf[n], &row->shadows,
                                add3(offset, splat3(row->area->corner)));
        else
            pcf_project(&row->pcf[n], &row->shadows, offset);
    }
}

static void shade_land(row_segment *row) {
    const light *lighting = &row->lighting;
    const int *end = row->land + row->land_count;
    fetch_shadows(row, row->land, row->land_count);
    for (const int *n = row->land; n < end; n++)
        row->colours[*n] = terrain_colour(lighting, row->baked[*n], row->ao[*n], row->normals[*n],
                                          facing_key(lighting, row->normals[*n]) * row->sun[*n]);
    for (const int *n = row->land; n < end; n++) {
        const coarse_samples *coarse = &row->coarse;
        int middle = *n * PER_VECTOR + PER_VECTOR / 2;
        vec3s air = VEC3(coarse->haze[0][middle], coarse->haze[1][middle], coarse->haze[2][middle]);
        row->colours[*n] =
            apply_fog_with(lighting, splat3(air), row->colours[*n],
                           row->depths[*n] * coarse->length[middle], row->heights[*n]);
    }
}

/* ---- Putting it together ---- */

static void add_background(row_segment *row, bool seaward) {
    wide_vec3 deep = splat3(row->current->encoded_deep_water);
    for (int n = 0; n < row->vectors; n++) {
        ints hit = row->depths[n] < FAR_AWAY;
        wide_vec3 behind =
            seaward || all_lanes(hit)
                ? deep
                : encode(sky_colour(&row->lighting, view_rays_along(rays_of(row, n)).direction));
        row->colours[n] = select3(hit, row->colours[n], behind);
    }
}

/* Tiled land and sea turn into the sky behind them on the way to TILED_REACH, so that they have no
 * end to see. Below the horizon, that sky is all haze. */
static __attribute__((noinline)) void fade_distance(row_segment *row) {
    bool downward = row->first_ray.y < 0;
    for (int n = 0; n < row->vectors; n++) {
        wide_vec3 ray = rays_of(row, n);
        floats depth = vmin(row->depths[n], splat(min_float(row->sea_depth, 1e9f)));
        floats square = (ray.x * ray.x + ray.z * ray.z) * depth * depth;
        if (!any_lane((square > FADE_START * FADE_START) &
                      (downward ? splat_int(-1) : depth < 1e9f)))
            continue;
        wide_vec3 direction = view_rays_along(ray).direction;
        wide_vec3 behind =
            downward ? haze(&row->lighting, direction) : sky_colour(&row->lighting, direction);
        floats faded = vsmoothstep(FADE_START, TILED_REACH, vsqrt(square));
        row->colours[n] = mix3(row->colours[n], encode(behind), faded);
    }
}

static void write_pixels(const row_segment *row, bool transparent) {
    for (int n = 0; n < row->vectors; n++) {
        words pixels = pack_opaque(row->colours[n]);
        __builtin_prefetch(row->low + SEGMENT_PIXELS + n * LANES);
        __builtin_prefetch(row->high + SEGMENT_PIXELS + n * LANES);
        store_partial(row->low + n * LANES,
                      transparent ? pixels & (words)(row->depths[n] < FAR_AWAY) : pixels,
                      row->count - n * LANES);
        store_partial(row->high + n * LANES, (words)row->depths[n], row->count - n * LANES);
    }
}

static void shade_segment(row_segment *row) {
    assert(row->vectors <= VECTORS);
    bool seaward = is_seaward(row->current, splat3(row->first_ray))[0];
    row->sea_depth = sea_depth(row->current, row->camera.eye.y, splat3(row->first_ray))[0];
    if (row->area)
        unpack_land(row, true);
    else
        unpack_land(row, false);
    if (row->land_count > 0) {
        sample_haze(row);
        shade_land(row);
    }
    add_background(row, seaward);
    if (row->sea_depth < FAR_AWAY)
        add_sea(row);
    if (row->area)
        fade_distance(row);
    write_pixels(row, !seaward && row->current->frame.transparent);
}

void KERNEL(shade_row)(const resolve_pass *pass, int y) {
    row_segment row;
    row.current = pass->current;
    row.lighting = pass->current->light;
    row.camera = pass->layout->camera;
    row.area = pass->area;
    row.shadows = shadow_lookup_for(pass->shadows);
    for (int x = 0; x < row.camera.width; x += SEGMENT_PIXELS) {
        size_t start = (size_t)y * (size_t)row.camera.width + (size_t)x;
        row.low = pass->low + start;
        row.high = pass->high + start;
        row.count = min_int(row.camera.width - x, SEGMENT_PIXELS);
        row.vectors = divide_up(row.count, LANES);
        row.first_ray = first_ray(&row.camera, x, y);
        shade_segment(&row);
    }
}

void KERNEL(distance_row)(const resolve_pass *pass, int y) {
    const raster_camera *camera = &pass->layout->camera;
    size_t start = (size_t)y * (size_t)camera->width;
    uint32_t *low = pass->low + start, *high = pass->high + start;
    vec3s eye = eye_in(pass->area, camera);
    for (int x = 0; x < camera->width; x += LANES) {
        int count = camera->width - x;
        wide_vec3 ray = rays_at(first_ray(camera, 0, y), camera, lane_numbers() + x);
        surface_hits face =
            unpack_hits((hit_words){load_partial(low + x, count), load_partial(high + x, count)},
                        splat3(eye), ray, pass->area != NULL);
        store_partial(low + x, (words)(face.depth * view_rays_along(ray).length), count);
    }
}
