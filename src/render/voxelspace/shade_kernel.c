/* Shading a row, a stretch at a time. Each stage is a short loop over the stretch, so that the
 * processor can overlap one vector's slow steps with the next's. */
#include "render/cpu/sea.inl"
#include "render/voxelspace/pcf.inl"
#include "render/voxelspace/resolve.h"
#include "render/voxelspace/unpack_hits.inl"

#include <assert.h>

/* Open water changes slowly along a row, so it is worked out at every SPACING'th pixel. Where those
 * find foam, a glint or the edge of a shadow, it is worked out at every one. */
enum { SPACING = 4, SAMPLES = 64, PER_VECTOR = LANES / SPACING };
enum { STRETCH = SPACING * SAMPLES - MAX_LANES, VECTORS = STRETCH / LANES };

static const float NOTICEABLE = 0.004f, FADE_START = 0.25f * TILED_REACH;

typedef struct samples {
    float haze[3][SAMPLES + LANES], length[SAMPLES + LANES];
    float sea[4][SAMPLES + LANES], sun[SAMPLES + LANES], detail[SAMPLES + LANES];
} samples;

typedef struct stretch {
    const frame_data *view;
    light sky; /* copies, which no store can alias */
    screen camera;
    shadow_lookup shadows;
    const tile_window *window;
    vec3s first_ray;
    int count, vectors;
    float sea_depth; /* the same all along a row, as the camera never rolls */
    uint32_t *low, *high;
    int land_count, land[VECTORS]; /* the vectors with terrain in them */
    samples coarse;
    floats depths[VECTORS], heights[VECTORS], sun[VECTORS], openness[VECTORS];
    floats nearness[VECTORS];
    triples normals[VECTORS], shown[VECTORS];
    probe probes[VECTORS];
    sea_patch patches[VECTORS];
    sea_layer layers[VECTORS];
    words looks[VECTORS];
} stretch;

/* The nudge keeps every component of a ray off exactly 0. */
static vec3s first_ray(const screen *camera, int x, int y) {
    return vec3_muladd(vec3_muladd(camera->corner, camera->down, (float)y + 0x1p-9f),
                       camera->across, (float)x + 0x1p-9f);
}

ALWAYS_INLINE triples rays_at(vec3s first, const screen *camera, ints x) {
    floats along = to_floats(x);
    return TRIPLES(first.x + camera->across.x * along, splat(first.y),
                   first.z + camera->across.z * along);
}

ALWAYS_INLINE triples rays_of(const stretch *row, int n) {
    return rays_at(row->first_ray, &row->camera, lane_numbers() + n * LANES);
}

/* ---- Air and sea ---- */

/* For the vectors in `list`, from row->probes to row->sun. */
static void fetch_shadows(stretch *row, const int *list, int count) {
    for (int i = 0; row->shadows.depths && i < count; i++)
        probe_fetch(&row->probes[list[i]], &row->shadows);
    for (int i = 0; i < count; i++)
        row->sun[list[i]] = row->shadows.depths ? probe_filter(&row->probes[list[i]]) : splat(1);
}

/* Fills in row->layers for the vectors in `list`, whose lanes are `spacing` pixels apart. */
static void shade_sea(stretch *row, const int *list, int count, int spacing) {
    for (int i = 0; i < count; i++) {
        int n = list[i];
        sight look = sight_along(
            rays_at(row->first_ray, &row->camera, (lane_numbers() + n * LANES) * spacing));
        row->patches[n] = sea_patch_at(&row->sky, &row->camera, &look, splat(row->sea_depth));
        probe_aim_anywhere(&row->probes[n], &row->shadows, row->patches[n].position);
    }
    for (int i = 0; i < count; i++)
        row->nearness[list[i]] = shore_nearness(row->view, &row->patches[list[i]]);
    fetch_shadows(row, list, count);
    for (int i = 0; i < count; i++) {
        int n = list[i];
        row->layers[n] = sea_layer_at(row->view, &row->patches[n], row->nearness[n], row->sun[n],
                                      splat_int(0), (triples){0});
    }
}

/* Whether the terrain hides the sea from every pixel that a vector of samples serves. */
static bool hides_sea(const stretch *row, int first_sample) {
    ints seen = {0};
    for (int n = max_int(first_sample / PER_VECTOR - 1, 0);
         n < min_int((first_sample + LANES) / PER_VECTOR, row->vectors); n++)
        seen |= row->depths[n] > row->sea_depth;
    return !any_lane(seen);
}

static void sample_air(stretch *row) {
    for (int i = 0; i <= row->vectors * PER_VECTOR; i += LANES) {
        sight look =
            sight_along(rays_at(row->first_ray, &row->camera, (lane_numbers() + i) * SPACING));
        triples air = haze(&row->sky, look.direction);
        store_floats(row->coarse.length + i, look.length);
        for (int channel = 0; channel < 3; channel++)
            store_floats(row->coarse.haze[channel] + i, air.axis[channel]);
    }
}

static void sample_sea(stretch *row) {
    samples *out = &row->coarse;
    int list[VECTORS], count = 0;
    for (int i = 0; i <= row->vectors * PER_VECTOR; i += LANES) {
        list[count] = i / LANES;
        count += !hides_sea(row, i);
    }
    shade_sea(row, list, count, SPACING);
    for (const int *n = list; n < list + count; n++) {
        for (int channel = 0; channel < 3; channel++)
            store_floats(out->sea[channel] + *n * LANES, row->layers[*n].colour.axis[channel]);
        store_floats(out->sea[3] + *n * LANES, row->layers[*n].clarity);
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

ALWAYS_INLINE bool is_smooth(const samples *coarse, int first) {
    float detail = coarse->detail[first];
    for (int i = first + 1; i <= first + PER_VECTOR; i++)
        detail += coarse->detail[i] + fabsf(coarse->sun[i] - coarse->sun[first]);
    return detail < NOTICEABLE * (PER_VECTOR + 1);
}

ALWAYS_INLINE void lay_over(stretch *row, int n, triples colour, floats clarity) {
    row->shown[n] = pick3(row->sea_depth < row->depths[n], step3(colour, row->shown[n], clarity),
                          row->shown[n]);
}

static void add_sea(stretch *row) {
    const samples *coarse = &row->coarse;
    int detailed[VECTORS], count = 0;
    sample_sea(row);
    for (int n = 0; n < row->vectors; n++) {
        int i = n * PER_VECTOR;
        if (!any_lane(row->sea_depth < row->depths[n]))
            continue;
        if (is_smooth(coarse, i))
            lay_over(row, n,
                     TRIPLES(between_samples(coarse->sea[0] + i),
                             between_samples(coarse->sea[1] + i),
                             between_samples(coarse->sea[2] + i)),
                     between_samples(coarse->sea[3] + i));
        else
            detailed[count++] = n;
    }
    shade_sea(row, detailed, count, 1);
    for (const int *n = detailed; n < detailed + count; n++)
        lay_over(row, *n, row->layers[*n].colour, row->layers[*n].clarity);
}

/* ---- Terrain ---- */

/* The eye, in the coordinates of the entries. */
static vec3s eye_in(const tile_window *window, const screen *camera) {
    return window ? glms_vec3_sub(camera->eye, window->corner) : camera->eye;
}

/* Compiled twice, so that a plain world pays nothing for tiles. */
ALWAYS_INLINE void locate_land(stretch *row, bool tiled) {
    vec3s eye = eye_in(row->window, &row->camera);
    row->land_count = 0;
    for (int n = 0; n < row->vectors; n++) {
        row->looks[n] = load_some(row->low + n * LANES, row->count - n * LANES);
        row->depths[n] = splat(FAR_AWAY);
        row->land[row->land_count] = n;
        row->land_count += any_lane((ints)(row->looks[n] & 3) > 0);
    }
    for (const int *each = row->land; each < row->land + row->land_count; each++) {
        int n = *each;
        triples ray = rays_of(row, n);
        entry_words found = {row->looks[n],
                             load_some(row->high + n * LANES, row->count - n * LANES)};
        surface face = locate(found, splat3(tiled ? eye : row->camera.eye), ray, tiled);
        row->depths[n] = vselect(face.hit, face.depth, splat(FAR_AWAY));
        row->heights[n] = face.position.y;
        row->openness[n] = openness_of(&face);
        row->normals[n] = normal_of(face.along_x, face.along_y, ray);
        triples lifted = step3(face.position, row->normals[n], splat(row->shadows.lift));
        if (tiled)
            probe_aim_anywhere(&row->probes[n], &row->shadows,
                               add3(lifted, splat3(row->window->corner)));
        else
            probe_aim(&row->probes[n], &row->shadows, lifted);
    }
}

static void shade_land(stretch *row) {
    const light *sky = &row->sky;
    const int *end = row->land + row->land_count;
    fetch_shadows(row, row->land, row->land_count);
    for (const int *n = row->land; n < end; n++)
        row->shown[*n] = terrain_colour(sky, row->looks[*n], row->openness[*n], row->normals[*n],
                                        facing_key(sky, row->normals[*n]) * row->sun[*n]);
    for (const int *n = row->land; n < end; n++) {
        const samples *coarse = &row->coarse;
        int middle = *n * PER_VECTOR + PER_VECTOR / 2;
        vec3s air = VEC3(coarse->haze[0][middle], coarse->haze[1][middle], coarse->haze[2][middle]);
        row->shown[*n] =
            as_seen_through(sky, splat3(air), row->shown[*n],
                            row->depths[*n] * coarse->length[middle], row->heights[*n]);
    }
}

/* ---- Putting it together ---- */

static void add_background(stretch *row, bool seaward) {
    triples deep = splat3(row->view->shown_deep_water);
    for (int n = 0; n < row->vectors; n++) {
        ints hit = row->depths[n] < FAR_AWAY;
        triples behind =
            seaward || all_lanes(hit)
                ? deep
                : encode(sky_colour(&row->sky, sight_along(rays_of(row, n)).direction));
        row->shown[n] = pick3(hit, row->shown[n], behind);
    }
}

/* Tiled land and sea turn into the sky behind them on the way to TILED_REACH, so that they have no
 * end to see. Below the horizon, that sky is all haze. */
static __attribute__((noinline)) void fade_distance(stretch *row) {
    bool downward = row->first_ray.y < 0;
    for (int n = 0; n < row->vectors; n++) {
        triples ray = rays_of(row, n);
        floats depth = vmin(row->depths[n], splat(min_float(row->sea_depth, 1e9f)));
        floats square = (ray.x * ray.x + ray.z * ray.z) * depth * depth;
        if (!any_lane((square > FADE_START * FADE_START) &
                      (downward ? splat_int(-1) : depth < 1e9f)))
            continue;
        triples direction = sight_along(ray).direction;
        triples behind = downward ? haze(&row->sky, direction) : sky_colour(&row->sky, direction);
        floats faded = vsmoothstep(FADE_START, TILED_REACH, vsqrt(square));
        row->shown[n] = mix3(row->shown[n], encode(behind), faded);
    }
}

static void write_pixels(const stretch *row, bool see_through) {
    for (int n = 0; n < row->vectors; n++) {
        words pixels = pack_opaque(row->shown[n]);
        __builtin_prefetch(row->low + STRETCH + n * LANES);
        __builtin_prefetch(row->high + STRETCH + n * LANES);
        store_some(row->low + n * LANES,
                   see_through ? pixels & (words)(row->depths[n] < FAR_AWAY) : pixels,
                   row->count - n * LANES);
        store_some(row->high + n * LANES, (words)row->depths[n], row->count - n * LANES);
    }
}

static void shade_stretch(stretch *row) {
    assert(row->vectors <= VECTORS);
    bool seaward = is_seaward(row->view, splat3(row->first_ray))[0];
    row->sea_depth = sea_depth(row->view, row->camera.eye.y, splat3(row->first_ray))[0];
    if (row->window)
        locate_land(row, true);
    else
        locate_land(row, false);
    if (row->land_count > 0) {
        sample_air(row);
        shade_land(row);
    }
    add_background(row, seaward);
    if (row->sea_depth < FAR_AWAY)
        add_sea(row);
    if (row->window)
        fade_distance(row);
    write_pixels(row, !seaward && row->view->frame.transparent);
}

void KERNEL(shade_row)(const resolve_job *job, int y) {
    stretch row;
    row.view = job->view;
    row.sky = job->view->light;
    row.camera = job->layout->camera;
    row.window = job->window;
    row.shadows = shadow_lookup_for(job->shadows);
    for (int x = 0; x < row.camera.width; x += STRETCH) {
        size_t start = (size_t)y * (size_t)row.camera.width + (size_t)x;
        row.low = job->low + start;
        row.high = job->high + start;
        row.count = min_int(row.camera.width - x, STRETCH);
        row.vectors = divide_up(row.count, LANES);
        row.first_ray = first_ray(&row.camera, x, y);
        shade_stretch(&row);
    }
}

void KERNEL(measure_row)(const resolve_job *job, int y) {
    const screen *camera = &job->layout->camera;
    size_t start = (size_t)y * (size_t)camera->width;
    uint32_t *low = job->low + start, *high = job->high + start;
    vec3s eye = eye_in(job->window, camera);
    for (int x = 0; x < camera->width; x += LANES) {
        int count = camera->width - x;
        triples ray = rays_at(first_ray(camera, 0, y), camera, lane_numbers() + x);
        surface face = locate((entry_words){load_some(low + x, count), load_some(high + x, count)},
                              splat3(eye), ray, job->window != NULL);
        store_some(low + x, (words)(face.depth * sight_along(ray).length), count);
    }
}
