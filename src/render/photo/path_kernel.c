/* The wavefront path tracer. It sends a tile's rays from the camera, and then intersects and shades
 * the whole queue, bounce after bounce, until no path is left. */
#include "render/cpu/sea.inl"
#include "render/photo/air.inl"
#include "render/photo/clear.inl"
#include "render/photo/opaque.inl"
#include "render/raytrace/packet.h"

/* A path may meet this many mirrors and sides of glass, besides one with each bounce. */
enum { MAX_SHARP_TURNS = 24 };

/* ---- The camera ---- */

/* A thin lens. An orthographic view is as large as the perspective one is at its target. */
ALWAYS_INLINE void aim(const wavefront *wave, floats x, floats y, wide_vec3 lens, paths *path) {
    const frame_data *current = &wave->seen->current;
    float focus = wave->seen->focus;
    wide_vec3 eye = splat3(wave->camera.eye);
    wide_vec3 to_focus = scale3(raster_rays(&wave->camera, x, y), splat(focus));
    if (current->frame.projection == ISLET_ORTHOGRAPHIC) {
        wide_vec3 ahead = splat3(glms_vec3_scale(wave->camera.forward, focus));
        eye = add3(eye, sub3(to_focus, ahead));
        to_focus = ahead;
    }
    wide_vec3 shift = muladd3(scale3(splat3(current->pinhole.right), lens.x),
                              splat3(current->pinhole.up), lens.y);
    path->origin = add3(eye, shift);
    path->direction = normalise3(sub3(to_focus, shift));
}

/* A tile is a row of packets, and its pixels are numbered in their order. */
_Static_assert((int)TILE_HEIGHT == PACKET_SIDE, "a tile is one packet high");

ALWAYS_INLINE ints column_in_tile(ints pixel) {
    return PACKET_COLUMN(pixel) + (pixel & -PACKET_RAYS) / PACKET_SIDE;
}

ALWAYS_INLINE int pixel_in_tile(int x, int y) {
    return packet_ray_at(x % PACKET_SIDE, y) + x / PACKET_SIDE * PACKET_RAYS;
}

static void leave_camera(wavefront *wave, int left, int top, int number, int first_place) {
    const subject *seen = wave->seen;
    uint32_t inverse = radical_inverse(number);
    for (int first = 0; first < TILE_PIXELS; first += LANES) {
        ints x = left + column_in_tile(first + lane_numbers());
        ints y = top + PACKET_ROW(first + lane_numbers());
        paths path;
        path.medium = splat_int(seen->medium_at_eye);
        path.throughput = path.last_normal = grey3(splat(1));
        path.density = splat(UNRIVALLED);
        path.sky_share = splat(1);
        path.seed = scramble((words)(x + y * ISLET_MAX_RESOLUTION));
        path.sample = inverse | (words)(first_place + first + lane_numbers());
        random_point within = path_random(&path, FOR_CAMERA);
        wide_vec3 lens = {0};
        if (seen->current.frame.aperture > 0)
            lens = scale3(in_disc(path_random(&path, FOR_LENS)),
                          splat(seen->current.frame.aperture / 2));
        aim(wave, to_floats(x) + within.u - 0.5f, to_floats(y) + within.v - 0.5f, lens, &path);
        path.flags = (path.origin.y < seen->current.light.sea_height) &
                     (seen->is_outdoors ? PATH_DIVING : 0);
        ints is_inside = (x < wave->camera.width) & (y < wave->camera.height);
        queue_paths(wave, &path, is_inside, is_inside);
    }
}

/* ---- A bounce ---- */

/* What the paths see of emitters, less the share that shadow rays have had. None of those
 * looks for an instance's. */
static wide_vec3 light_of_emitters(const subject *seen, const paths *path, const surface *hit,
                                   ints mask) {
    floats weight = splat(1);
    ints is_instance = hit->kind == HIT_INSTANCE;
    ints is_rivalled = mask & ~is_instance & (path->density < UNRIVALLED);
    if (any_lane(is_rivalled) && emitters_exist(&seen->emitters))
        weight = mis_weight(
            path->density, density_of_hit(seen, is_rivalled, path->origin, path->last_normal, hit));
    wide_vec3 emitted = emitted_by(seen, hit->entry);
    if (any_lane(is_instance)) {
        floats glow =
            (floats)gather(seen->glow_levels, FINISH_OF(hit->finish, glow), sizeof(float));
        emitted = select3(is_instance, scale3(linear_colour((words)hit->at[1]), glow), emitted);
        weight = vselect(is_instance, splat(1), weight);
    }
    wide_vec3 radiance = scale3(mul3(path->throughput, emitted), weight);
    return keep3(mask, without_fireflies(seen, path, radiance));
}

static void note_depths(wavefront *wave, const paths *path, const surface *hit) {
    floats depth = hit->time * dot3(path->direction, splat3(wave->camera.forward));
    ints pixels = pixel_of_path(path);
    float *least = wave->sums.planes[FILM_DEPTH];
    FOR_EACH_BIT (lane, lane_bits(hit->kind != HIT_NOTHING))
        least[pixels[lane]] = min_float(least[pixels[lane]], depth[lane]);
}

/* Close up, as in real time, a face has cells finer than its voxel. On a smooth surface they lie
 * askew. */
ALWAYS_INLINE void add_fine_grain(const wavefront *wave, surface *hit) {
    bool is_flat = wave->seen->current.frame.projection == ISLET_ORTHOGRAPHIC;
    floats pixel = wave->camera.pixel_angle / 2 * (is_flat ? splat(wave->seen->focus) : hit->time);
    wide_vec3 point = hit->position, normal = hit->facing;
    if (wave->seen->triangles) {
        wide_basis askew = basis_round(splat3(VEC3(0.48f, 0.6f, 0.64f)));
        point = scale3(to_basis(&askew, point), splat(0.75f));
        normal = grey3(splat(0));
        pixel *= 0.2f; /* it has no other grain, so this shows from farther off */
    }
    ints is_near = (is_voxel(hit->kind) | (hit->kind == HIT_TRIANGLE)) & (pixel < FINE_GRAIN_PIXEL);
    if (any_lane(is_near))
        hit->albedo =
            select3(is_near, scale3(hit->albedo, fine_grain(point, normal, pixel)), hit->albedo);
}

/* Adds all that the paths have found on their way and at its end, but for what that reflects. */
ALWAYS_INLINE void gather_light(wavefront *wave, paths *path, const surface *hit, ints live) {
    const subject *seen = wave->seen;
    const light *lighting = &seen->current.light;
    ints is_hit = hit->kind != HIT_NOTHING, is_diving = live & has_flag(path, PATH_DIVING);
    ints is_hazy = is_hit & ~has_flag(path, PATH_DIFFUSED | PATH_DIVING);
    ints glows = (FINISH_OF(hit->finish, glow) > 0) & (path->density > 0);
    wide_vec3 found = {0};
    if (any_lane(is_hit & (path->medium != AIR)))
        absorb_in_glass(&seen->world->palette, path, hit, is_hit & (path->medium != AIR));
    if (lighting->fog_density > 0 && any_lane(is_hazy))
        found = pass_through_haze(lighting, path, hit, is_hazy);
    if (any_lane(is_diving))
        found = add3(found, absorb_in_sea(wave, path, hit, is_diving));
    if (any_lane(live & ~is_hit))
        found = add3(found, light_from_beyond(wave, path, live & ~is_hit));
    if (any_lane(hit->kind == HIT_CLOUD))
        found = add3(found, light_of_cloud(wave, path, hit, hit->kind == HIT_CLOUD));
    if (any_lane(glows))
        found = add3(found, light_of_emitters(seen, path, hit, glows));
    add_light(wave, live, light_slot(path), found);
    path->flags &= ~PATH_OFF_SEA;
}

static void shade_paths(wavefront *wave, const path_queue *queue, int first) {
    const subject *seen = wave->seen;
    wave->unshaded = queue->rays.stream.count - first;
    ints live = lane_numbers() < wave->unshaded;
    paths path;
    surface hit;
    load_paths(queue, first, &path);
    load_hits(&queue->rays, first, &hit);
    hit.kind = vselect_ints(live & (hit.kind == HIT_NOTHING), path.backstop, hit.kind);
    meet_clouds(seen, &path, live, &hit);
    read_surface(seen, path.origin, path.direction, path.medium, &hit);
    if (wave->is_first_hit && seen->current.point_count > 0)
        note_depths(wave, &path, &hit);
    if (wave->is_first_hit && seen->current.frame.grain)
        add_fine_grain(wave, &hit);
    gather_light(wave, &path, &hit, live);

    ints goes_on = (hit.kind != HIT_NOTHING) & (greatest3(path.throughput) > 0);
    ints is_sea = goes_on & (hit.kind == HIT_SEA), is_clear = goes_on & hit.is_clear;
    ints is_opaque = goes_on & ~is_sea & (hit.kind != HIT_CLOUD) & (hit.kind != AXIS_INSIDE) &
                     (bounces_of(&path) <= seen->current.frame.bounces);
    if (any_lane(is_sea))
        scatter_at_sea(wave, &path, &hit, is_sea);
    if (any_lane(is_clear)) {
        floats rest = vselect(is_clear, scatter_at_glass(wave, &path, &hit, is_clear), splat(1));
        path.throughput = scale3(path.throughput, rest);
        is_opaque &= rest > 1e-4f;
    }
    if (any_lane(is_opaque))
        scatter_off_opaque(wave, &path, &hit, is_opaque);
}

/* ---- A wave ---- */

static void begin_wave(wavefront *wave, const subject *seen) {
    const islet_frame *frame = &seen->current.frame;
    wave->seen = seen;
    wave->camera = raster_camera_for(&seen->current.pinhole, frame->width, frame->height);
    wave->key_shadows.is_to_key = true;
    wave->next = &wave->queues[0];
    wave->next->rays.stream.count = 0;
    memset(&wave->sums, 0, sizeof wave->sums);
    for (int i = 0; i < TILE_PIXELS; i++)
        wave->sums.planes[FILM_DEPTH][i] = FAR_AWAY;
}

static void follow_paths(wavefront *wave) {
    int most = 2 * wave->seen->current.frame.bounces + MAX_SHARP_TURNS;
    for (int turn = 0; turn < most && wave->next->rays.stream.count > 0; turn++) {
        path_queue *queue = wave->next;
        wave->next = &wave->queues[queue == wave->queues];
        wave->next->rays.stream.count = 0;
        wave->is_first_hit = turn == 0;
        queue->rays.is_coherent = turn == 0 && wave->seen->current.frame.aperture == 0;
        KERNEL(intersect)(wave->seen, &queue->rays);
        KERNEL(find_entries)(wave->seen, &queue->rays);
        for (int first = 0; first < queue->rays.stream.count; first += LANES)
            shade_paths(wave, queue, first);
    }
    trace_shadows(wave, &wave->key_shadows);
    trace_shadows(wave, &wave->lamp_shadows);
}

/* Pixels that lie side by side, from the blocks that they are in. */
ALWAYS_INLINE floats load_row(const float *first) {
    floats row;
#pragma GCC unroll 16
    for (int x = 0; x < LANES; x++)
        row[x] = first[pixel_in_tile(x, 0)];
    return row;
}

ALWAYS_INLINE wide_vec3 light_in_row(const wave_sums *sums, int slot) {
    return WIDE_VEC3(load_row(&sums->light[0][slot]), load_row(&sums->light[1][slot]),
                     load_row(&sums->light[2][slot]));
}

/* A vector of pixels' sums, for each of the film's planes. */
ALWAYS_INLINE void read_sums(const wave_sums *sums, int pixel, floats planes[FILM_FILTERED]) {
    for (int plane = FILM_ALBEDO; plane < FILM_NOISY; plane++)
        planes[plane] = load_row(&sums->planes[plane][pixel]);
    wide_vec3 sharp = light_in_row(sums, pixel), noisy = {0};
    planes[FILM_SQUARES] = splat(0);
    for (int slot = TILE_PIXELS + pixel; slot < LIGHT_SLOTS; slot += TILE_PIXELS) {
        wide_vec3 sample = light_in_row(sums, slot);
        noisy = add3(noisy, sample);
        planes[FILM_SQUARES] += sum3(sample) * sum3(sample);
    }
    for (int i = 0; i < 3; i++) {
        planes[FILM_SHARP + i] = sharp.axis[i];
        planes[FILM_NOISY + i] = noisy.axis[i];
    }
}

/* The film keeps means and not sums, which would run out of precision. It had `before` samples. */
static void expose_film(const wave_sums *sums, int pixel, float *means, size_t stride, int before,
                        int count) {
    floats added[FILM_FILTERED], old[FILM_FILTERED];
    read_sums(sums, pixel, added);
    for (size_t plane = 0; plane < FILM_FILTERED; plane++)
        old[plane] = before > 0 ? load_floats(means + plane * stride) : splat(0);
    floats weight = added[FILM_ALBEDO] + added[FILM_ALBEDO + 1] + added[FILM_ALBEDO + 2];
    floats weight_before =
        (old[FILM_ALBEDO] + old[FILM_ALBEDO + 1] + old[FILM_ALBEDO + 2]) * (float)before;
    floats per_weight = 1 / (weight_before + weight + 1e-20f);
    float per_sample = 1 / (float)(before + count);
#pragma GCC unroll 32
    for (size_t plane = 0; plane < FILM_FILTERED; plane++) {
        floats mean = old[plane];
        if (plane == FILM_DEPTH)
            mean = before > 0 ? vmin(mean, added[plane]) : added[plane];
        else if (plane >= FILM_NORMAL && plane < FILM_DEPTH)
            mean += (added[plane] - weight * mean) * per_weight;
        else
            mean += (added[plane] - (float)count * mean) * per_sample;
        store_floats(means + plane * stride, mean);
    }
}

void KERNEL(trace_tile)(wavefront *wave, const subject *seen, const film *negative,
                        tile_samples wanted) {
    for (int first = wanted.first; first < wanted.end; first += WAVE_SAMPLES) {
        int count = min_int(wanted.end - first, WAVE_SAMPLES);
        begin_wave(wave, seen);
        for (int i = 0; i < count; i++)
            leave_camera(wave, wanted.left, wanted.top, first + i, i * TILE_PIXELS);
        follow_paths(wave);
        for (int y = 0; y < min_int(TILE_HEIGHT, negative->height - wanted.top); y++)
            for (int x = 0; x < TILE_WIDTH; x += LANES)
                expose_film(&wave->sums, pixel_in_tile(x, y),
                            film_row(negative, 0, wanted.top + y) + wanted.left + x,
                            (size_t)negative->stride, first, count);
    }
}

void KERNEL(measure_tile)(wavefront *wave, const subject *seen, int left, int top,
                          float *distances) {
    begin_wave(wave, seen);
    subject_rays *rays = &wave->next->rays;
    rays->is_coherent = false;
    for (int first = 0; first < TILE_PIXELS; first += LANES) {
        int y = top + first / TILE_WIDTH;
        paths path;
        aim(wave, to_floats(left + first % TILE_WIDTH + lane_numbers()), splat((float)y),
            (wide_vec3){0}, &path);
        append_rays(rays, compaction_for(splat_int(-1)), path.origin, path.direction,
                    splat(FAR_AWAY), splat_int(AIR));
    }
    KERNEL(intersect)(seen, rays);
    for (int i = 0; i < TILE_PIXELS; i++) {
        int x = left + i % TILE_WIDTH, y = top + i / TILE_WIDTH;
        if (x < wave->camera.width && y < wave->camera.height)
            distances[y * wave->camera.width + x] =
                rays->stream.axis[i] == HIT_NOTHING ? 0 : rays->stream.time[i];
    }
}
