/* Copies hits to the pixels of a band, and then unpacks them where they lie. The lines of one
 * vector cross a row within one vector of pixels, so the copy is a permutation. */
#include "render/voxelspace/resolve.h"

#include "render/cpu/shading.inl"

enum { PARTS = PACKET_LINES / LANES, ROW_WORDS = 2 * LANES };

/* One vector's worth of a wedge. */
typedef struct wedge_part {
    const wedge *slice;
    const uint32_t *hits;
    ray_range found;
    double from, to;
    float lines_per_slope;
} wedge_part;

/* ---- Copying ---- */

/* The first pixel at or right of an offset from the middle. Neighbours work their common edge out
 * from the same numbers, so they agree. */
ALWAYS_INLINE int pixel_at(const wedge_layout *layout, double offset) {
    float x = clamp((float)(layout->middle + offset), 0, (float)layout->camera.width);
    return (int)x + ((float)(int)x < x);
}

ALWAYS_INLINE ints line_for(const wedge_part *part, floats slope) {
    return to_ints(vclamp((slope - (float)part->from) * part->lines_per_slope, 0, LANES - 1));
}

/* Until they are unpacked, a band's paints hold surfaces, and its depths hold keys. */
ALWAYS_INLINE void put_hits(const visibility_band *band, int x, int y, ints wanted, words surface,
                            words key) {
    uint32_t *surfaces = band->paints + (y - band->top) * band->stride + x;
    float *keys = band->depths + (y - band->top) * band->stride + x;
    store_where(surfaces, wanted, surface);
    store_where(keys, wanted, key);
}

/* The rows or columns of the rays that were found. */
ALWAYS_INLINE ray_range places_found(const wedge_part *part) {
    int first = part->slice->first;
    return part->slice->step > 0
               ? (ray_range){first + part->found.first, first + part->found.end}
               : (ray_range){first - part->found.end + 1, first - part->found.first + 1};
}

/* The rows of a band, as the lines cross them. */
typedef struct band_rows {
    _Alignas(floats) float reach[BAND_ROWS];   /* the part of their rays that goes ahead */
    _Alignas(floats) float inverse[BAND_ROWS]; /* one over that */
} band_rows;

/* Where a line crosses each row, as pixel_at() would have it. */
ALWAYS_INLINE void find_edge(const wedge_layout *layout, const band_rows *rows, float slope,
                             int32_t edge[BAND_ROWS]) {
    for (int i = 0; i < BAND_ROWS; i += LANES) {
        floats x = (float)layout->middle + slope * load_floats(rows->reach + i);
        store_words(edge + i, (words)-vfloor_to_ints(-vclamp(x, 0, (float)layout->camera.width)));
    }
}

ALWAYS_INLINE void copy_by_rows(const wedge_layout *layout, const wedge_part *part,
                                const band_rows *rows, const visibility_band band) {
    const wedge *slice = part->slice;
    ray_range found = places_found(part);
    int top = max_int(found.first, band.top), bottom = min_int(found.end, band.bottom);
    if (top >= bottom)
        return;
    int32_t left[BAND_ROWS], right[BAND_ROWS];
    find_edge(layout, rows, (float)(slice->side > 0 ? part->from : -part->to), left);
    find_edge(layout, rows, (float)(slice->side > 0 ? part->to : -part->from), right);
    const floats from_middle = to_floats(lane_numbers()) - (float)layout->middle;
    const ptrdiff_t step = slice->step * ROW_WORDS;
    const uint32_t *hits = part->hits + (top - slice->first) * step;
    for (int i = top - band.top; i < bottom - band.top; i++, hits += step) {
        ints x = splat_int(left[i]);
        ints line = line_for(part, vabs(to_floats(x) + from_middle) * rows->inverse[i]);
        put_hits(&band, left[i], band.top + i, x + lane_numbers() < right[i],
                 pick_words(hits, line), pick_words(hits + LANES, line));
    }
}

/* A band has only a short run of each wedge's hits, too short for the processor to see coming. */
ALWAYS_INLINE void prefetch_hits(const wedge *slice, const visibility_band *band) {
    int first = slice->step > 0 ? band->top - slice->first : slice->first - band->bottom + 1;
    for (int i = 0; i < PARTS; i++) {
        int end = min_int(first + BAND_ROWS, slice->hits.found[i].end);
        for (int ray = max_int(first, slice->hits.found[i].first); ray < end; ray++)
            for (int word = 0; word < ROW_WORDS; word += 16)
                __builtin_prefetch(slice->hits.words + (i * slice->ray_count + ray) * ROW_WORDS +
                                   word);
    }
}

static void copy_sideways(const wedge_layout *layout, const wedge_part *part,
                          const visibility_band *band) {
    const wedge *slice = part->slice;
    ray_range columns = places_found(part);
    for (int y = band->top; y < band->bottom; y++) {
        double ahead = slice->ahead * wedge_ahead(layout, y);
        if (ahead <= 0)
            continue;
        int one = pixel_at(layout, slice->side * ahead / part->to),
            other = pixel_at(layout, slice->side * ahead / fmax(part->from, 1e-20));
        int right = min_int(max_int(one, other), columns.end);
        for (int x = max_int(min_int(one, other), columns.first); x < right; x += LANES) {
            ints column = lane_numbers() + x, wanted = column < right;
            column = vselect_ints(wanted, column, splat_int(x));
            ints index =
                (column - slice->first) * (slice->step * ROW_WORDS) +
                line_for(part, (float)ahead / vabs(to_floats(column) - (float)layout->middle));
            put_hits(band, x, y, wanted, gather(part->hits, index, sizeof(uint32_t)),
                     gather(part->hits + LANES, index, sizeof(uint32_t)));
        }
    }
}

ALWAYS_INLINE double edge_of_part(const wedge *slice, int number) {
    return number == PARTS ? slice->to : slice->from + (slice->to - slice->from) * number / PARTS;
}

static void copy_wedge(const wedge_layout *layout, const wedge *slice, const band_rows *rows,
                       const visibility_band *band) {
    double from = slice->from;
    for (int i = 0; i < PARTS; i++) {
        double to = edge_of_part(slice, i + 1);
        wedge_part part = {slice,
                           slice->hits.words + i * slice->ray_count * ROW_WORDS,
                           slice->hits.found[i],
                           from,
                           to,
                           LANES / (float)(to - from)};
        from = to;
        if (part.found.end == 0)
            continue;
        if (slice->is_sideways)
            copy_sideways(layout, &part, band);
        else
            copy_by_rows(layout, &part, rows, *band);
    }
}

/* ---- Unpacking ---- */

/* A vector of pixels' rays, and what turns a key into a depth along them. */
typedef struct pixel_rays {
    vec3s eye;
    wide_vec3 ray;
    floats by_distance;
    float by_height;
    float pixel_angle;
} pixel_rays;

typedef struct visible {
    floats depth;
    ints paint, shape;
} visible;

/* How far a point is across its voxel. It may lie a little outside, as its ray is not the line's.
 */
ALWAYS_INLINE floats across_voxel(floats place, ints parity) {
    return vclamp(2 * vfract((place - to_floats(parity)) * 0.5f + 0.25f) - 0.5f, 0, 1);
}

ALWAYS_INLINE visible unpack_faces(const pixel_rays *at, ints surface, ints key) {
    ints along_y = surface << (31 - HIT_AXIS) >> 31, along_z = surface << (30 - HIT_AXIS) >> 31;
    ints along_x = ~(along_y | along_z);
    floats value = (floats)(key & ~KEY_PARITIES);
    floats depth =
        vselect(along_y, vabs((value - at->eye.y) * at->by_height), value * at->by_distance);
    wide_vec3 point = muladd3(splat3(at->eye), at->ray, depth);
    floats ao = interpolate_ao((words)surface >> HIT_CORNERS,
                               across_voxel(vselect(along_x, point.z, point.x), key & 1),
                               across_voxel(vselect(along_y, point.z, point.y), key >> 1 & 1));
    /* A face is turned toward its ray. As a byte, -127 is 127 with these bits flipped. */
    const int flip = NORMAL_SCALE ^ (uint8_t)-NORMAL_SCALE;
    ints normal = (along_x & (NORMAL_SCALE ^ (flip & (at->ray.x > 0)))) |
                  (along_y & (NORMAL_SCALE ^ (at->by_height > 0 ? flip : 0)) << 8) |
                  (along_z & (NORMAL_SCALE << 16 ^ (flip << 16 & (at->ray.z > 0))));
    return (visible){depth, surface & (0xffff | (int)bit_run(PAINT_GRAIN, GRAIN_BITS)),
                     normal | (ints)((words)to_ints(ao * 255 + 0.5f) << SHAPE_OCCLUSION)};
}

/* Of the faces on one axis that are turned toward a ray: their area as it sees it, with the sign of
 * their normal. `first` is where the codes of that axis start. */
ALWAYS_INLINE floats area_shown(ints average, int first, floats ray) {
    ints codes = vselect_ints(ray > 0, average >> first, average >> (first + AREA_CODE_BITS));
    floats code = to_floats(codes & ((1 << AREA_CODE_BITS) - 1));
    return -ray * (code * code * code * AREA_UNIT + 1e-3f);
}

/* Its top bits are repeated at the bottom, so that white stays white. */
ALWAYS_INLINE ints widen_channel(ints average, int first, int bits) {
    ints channel = average >> first & splat_int((1 << bits) - 1);
    return channel << (8 - bits) | channel >> (2 * bits - 8);
}

ALWAYS_INLINE visible unpack_cells(const pixel_rays *at, ints average, ints key) {
    ints plane = key & KEY_PLANE;
    floats wall = (floats)(key & ~KEY_PLANE) * at->by_distance;
    floats cap = zero_unless(plane != NO_PLANE, (to_floats(plane) - at->eye.y) * at->by_height);
    wide_vec3 shown = WIDE_VEC3(area_shown(average, AVERAGE_AREAS, at->ray.x), -at->ray.y,
                                area_shown(average, AVERAGE_AREAS + 2 * AREA_CODE_BITS, at->ray.z));
    /* While a voxel is a few pixels wide, its top and its walls still show apart, as they do in the
     * near field. They merge as it shrinks, before they can sparkle. */
    floats depth = vmax(wall, cap);
    floats merged =
        at->by_height > 0 ? splat(0) : vclamp(depth * (3.5f * at->pixel_angle) - 1.1f, 0, 1);
    merged *= merged;
    ints is_cap = cap > wall;
    floats of_walls = vselect(is_cap, merged, splat(1));
    shown = WIDE_VEC3(shown.x * of_walls, shown.y * vselect(is_cap, splat(1), merged),
                      shown.z * of_walls);
    floats scale =
        NORMAL_SCALE * approx_reciprocal(vabs(shown.x) + vabs(shown.y) + vabs(shown.z) + 1e-9f);
    ints shape = splat_int((int32_t)(255u << SHAPE_OCCLUSION));
    for (int i = 0; i < 3; i++)
        shape |= (to_ints(shown.axis[i] * scale + 256.5f) & 255) << 8 * i;
    ints colour = widen_channel(average, AVERAGE_RED, 6) << 16 |
                  widen_channel(average, AVERAGE_GREEN, 7) << 8 |
                  widen_channel(average, AVERAGE_BLUE, 6);
    return (visible){depth, colour | (int32_t)(PAINT_IS_COLOUR | PLAIN_GRAIN << PAINT_GRAIN),
                     shape};
}

ALWAYS_INLINE visible unpack(const pixel_rays *at, ints surface, ints key) {
    ints is_cell = surface < 0;
    if (!any_lane(is_cell))
        return unpack_faces(at, surface, key);
    visible cells = unpack_cells(at, surface, key);
    if (!any_lane(surface > 0))
        return cells;
    visible faces = unpack_faces(at, surface, key);
    return (visible){vselect(is_cell, cells.depth, faces.depth),
                     vselect_ints(is_cell, cells.paint, faces.paint),
                     vselect_ints(is_cell, cells.shape, faces.shape)};
}

static void unpack_row(const wedge_layout *layout, const visibility_band *band, int y) {
    const raster_camera camera = layout->camera;
    const vec3s first_ray = raster_ray(&camera, 0, (float)y);
    float *depths = band->depths + (y - band->top) * band->stride;
    uint32_t *paints = band->paints + (y - band->top) * band->stride,
             *shapes = band->shapes + (y - band->top) * band->stride;
    float ahead = (float)fabs(wedge_ahead(layout, y)) * camera.pixel_angle,
          middle = (float)layout->middle,
          by_side = (float)layout->sideways_slope * camera.pixel_angle;
    pixel_rays at = {camera.eye, .pixel_angle = camera.pixel_angle, .by_distance = splat(1 / ahead),
                     .by_height = 1 / copysignf(max_float(fabsf(first_ray.y), 1e-7f), first_ray.y)};
    for (int x = 0; x < camera.width; x += LANES) {
        ints surface = load_ints(paints + x), is_miss = surface == 0;
        if (all_lanes(is_miss)) {
            store_floats(depths + x, splat(FAR_AWAY));
            continue;
        }
        floats column = to_floats(lane_numbers() + x);
        at.ray = WIDE_VEC3(first_ray.x + camera.across.x * column, splat(first_ray.y),
                           first_ray.z + camera.across.z * column);
        if (by_side * middle > ahead)
            at.by_distance = 1 / vmax(splat(ahead), by_side * vabs(column - middle));
        visible seen = unpack(&at, surface, load_ints(depths + x) & ~is_miss);
        store_floats(depths + x, vselect(is_miss, splat(FAR_AWAY), seen.depth));
        store_words(paints + x, (words)seen.paint);
        store_words(shapes + x, (words)seen.shape);
    }
}

void KERNEL(resolve_band)(const wedge_layout *layout, const visibility_band *band) {
    memset(band->paints, 0, (size_t)((band->bottom - band->top) * band->stride) * sizeof(uint32_t));
    band_rows rows;
    for (int i = 0; i < BAND_ROWS; i++) {
        rows.reach[i] = (float)fabs(wedge_ahead(layout, band->top + i));
        rows.inverse[i] = 1 / rows.reach[i];
    }
    const wedge *end = layout->wedges.items + layout->wedges.count;
    for (const wedge *slice = layout->wedges.items; slice < end; slice++) {
        if (end - slice > 3 && !slice[3].is_sideways)
            prefetch_hits(slice + 3, band);
        copy_wedge(layout, slice, &rows, band);
    }
    for (int y = band->top; y < band->bottom; y++)
        unpack_row(layout, band, y);
}

/* ---- Shadows ---- */

/* Where a ray of light lands, which is at `start` and then falls by `climb` for each unit. */
ALWAYS_INLINE floats height_of(ints surface, ints key, float start, float climb) {
    floats of_cell = vmin(start + climb * (floats)(key & ~KEY_PLANE), to_floats(key & KEY_PLANE));
    floats value = (floats)(key & ~KEY_PARITIES);
    floats of_face = vselect(surface << (31 - HIT_AXIS) >> 31, value, start + climb * value);
    return zero_unless(surface != 0, vselect(surface < 0, of_cell, of_face));
}

void KERNEL(resolve_page)(const line_packet *packet, const packet_hits *hits,
                          const shadow_page *page) {
    typedef uint16_t texels __attribute__((vector_size(2 * LANES)));
    _Static_assert((int)PAGE_LINES == (int)PACKET_LINES, "a page is one packet");
    memset(page->heights, 0, PAGE_TEXELS * sizeof *page->heights);
    for (int part = 0; part < PARTS; part++)
        for (int ray = hits->found[part].first; ray < hits->found[part].end; ray++) {
            const uint32_t *row = hits->words + (part * PAGE_RAYS + ray) * ROW_WORDS;
            floats height =
                height_of(load_ints(row), load_ints(row + LANES),
                          packet->height + (float)ray * packet->rise, packet->climb.first);
            texels scaled = __builtin_convertvector(
                to_ints(vclamp(height * page->map->height_scale, 0, UINT16_MAX)), texels);
            memcpy(page->heights + ray * PAGE_LINES + part * LANES, &scaled, sizeof scaled);
        }
}
