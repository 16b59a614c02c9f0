/* The far march, which is the classic Voxel Space loop on one level of the pyramid: each line takes
 * one cell from each row, projects its height, and fills the rays above its y-buffer.
 *
 * Lines rise at different rates here, so filling ray by ray would leave most lanes idle. A cell
 * only leaves a mark at its first ray, and one sweep then carries each mark up to the next. */
#pragma once

#include "render/voxelspace/march_state.inl"

/* How a stretch is marched. */
typedef struct far_detail {
    int level;
    bool takes_both_cells; /* of the two in a row that a line may cross; else only one */
    bool opens_crowns;
} far_detail;

/* One cell for each line. */
typedef struct cell_samples {
    floats near, far;
    _Alignas(floats) int32_t index[LANES]; /* in the level */
    ints is_inside;
    words cells[2]; /* as a height_cell */
} cell_samples;

/* Where a row of cells leaves its marks, and what they are. */
typedef struct mark_row {
    ints place;
    hit_row hit;
} mark_row;

ALWAYS_INLINE ints key_of(floats near, ints plane) {
    return ((ints)near & ~KEY_PLANE) | plane;
}

ALWAYS_INLINE void paint_slab(march_state *m, const cell_samples *at, ints lanes, slab part) {
    float eye_height = m->packet->eye_height;
    if (part.top <= m->packet->lowest)
        return;
    part.bottom = (uint16_t)max_int(part.bottom, m->packet->lowest);
    bool shows_underside = (float)part.bottom > eye_height;
    int plane = (float)part.top < eye_height ? part.top : shows_underside ? part.bottom : NO_PLANE;
    hit_row hit = {splat_int((int32_t)part.average), key_of(at->near, splat_int(plane))};
    ints from =
        ray_above(&m->view, splat((float)part.bottom), shows_underside ? at->far : at->near);
    paint_rays(m, lanes, from, from, ray_above_top(m, part.top, at->near, at->far), hit, hit);
}

/* `slabs` are from the top down, and are painted from the eye's level outward. */
ALWAYS_INLINE void paint_stack(march_state *m, const cell_samples *at, ints lanes,
                               const slab *slabs, int count) {
    if (!any_lane(lanes & (ray_above_top(m, slabs[0].top, at->near, at->far) > m->filled)))
        return;
    int above = 0;
    while (above < count && (float)slabs[above].top >= m->packet->eye_height)
        above++;
    for (int i = 0; i < count; i++)
        paint_slab(m, at, lanes, slabs[i < above ? above - 1 - i : i]);
}

/* Paints the cells of some lanes at once, as boxes. */
static __attribute__((noinline)) void paint_cells(march_state *m, const cell_samples *at, int level,
                                                  uint32_t pending) {
    const height_pyramid *pyramid = &m->map->pyramid;
    while (pending != 0) {
        int lane = lowest_bit(pending), index = at->index[lane],
            stride = pyramid->levels[level].stride;
        ints lanes = at->is_inside & (load_ints(at->index) == index);
        pending &= ~lane_bits(lanes);
        uint32_t word = at->cells[0][lane], height = at->cells[1][lane];
        slab whole = {0, height & CELL_HEIGHT_MASK, word};
        if (height >> CELL_CROWN & MAX_CROWN)
            whole.average = (word & ~AREAS_MASK) | CROWN_AREAS;
        const slab *slabs = &whole;
        int count = whole.top > 0;
        if (height & CELL_HAS_SLABS) {
            cell position =
                chunk_holding(CELL(index % stride << level, 0, index / stride << level));
            slabs = pyramid->slabs[world_chunk_index(m->map->changes.world, position)] +
                    (word & bit_run(0, SLAB_COUNT_SHIFT));
            count = (int)(word >> SLAB_COUNT_SHIFT);
        }
        if (count > 0)
            paint_stack(m, at, lanes, slabs, count);
    }
}

/* Paints the crowns among some cells, and leaves in their place the ground under them. */
ALWAYS_INLINE void open_crowns(march_state *m, const cell_samples *at, ints thickness, ints *top,
                               ints *average) {
    ints is_crown = thickness > 0, word = (ints)at->cells[0], bottom = *top - thickness;
    ints shows_top = to_floats(*top) < m->packet->eye_height;
    ints shows_underside = to_floats(bottom) > m->packet->eye_height;
    ints plane = vselect_ints(shows_top, *top, bottom | (~shows_underside & NO_PLANE));
    hit_row hit = {*average, key_of(at->near, plane)};
    ints from = ray_above(&m->view, to_floats(bottom), vselect(shows_underside, at->far, at->near));
    ints to = ray_above(&m->view, to_floats(*top), vselect(shows_top, at->far, at->near));
    paint_rays(m, is_crown, from, from, to, hit, hit);
    ints ground = (ints)look_up(m->map->pyramid.grounds, word >> CROWN_GROUND & 31);
    *average = vselect_ints(is_crown, ground, *average);
    *top = bottom - (is_crown & word >> CROWN_GAP & 15);
}

/* A mirror's eye is below the sea, and its columns stand on the sea's plane. */
ALWAYS_INLINE void paint_mirrored(march_state *m, const cell_samples *at, ints top, ints average) {
    int lowest = m->packet->lowest;
    if (!any_lane(top > lowest))
        return;
    hit_row hit = {average, key_of(at->near, splat_int(lowest))};
    ints from = ray_above(&m->view, splat((float)lowest), at->far);
    paint_rays(m, top > lowest, from, from, ray_above(&m->view, to_floats(top), at->near), hit,
               hit);
}

/* Where the lines are on the minor axis, at a distance. */
ALWAYS_INLINE floats place_at(const march_state *m, floats distance) {
    floats place = m->origin[MINOR] + m->direction[MINOR] * distance;
    if (m->is_tiled)
        place = vmin(within_tile(place, m->sides[MINOR]), splat((float)m->sides[MINOR] - 0.5f));
    return place;
}

/* Takes the cell that each line is in halfway between two distances. */
ALWAYS_INLINE void place_sample(const march_state *m, int level, int row_number, floats near,
                                floats far, cell_samples *at) {
    int stride = m->map->pyramid.levels[level].stride;
    int row_step = m->is_along_x ? 1 : stride, column_step = m->is_along_x ? stride : 1;
    floats place = place_at(m, 0.5f * (near + far));
    at->near = near;
    at->far = far;
    at->is_inside = (place >= 0) & (place < (float)m->sides[MINOR]);
    ints column = (to_ints(place) & at->is_inside) >> level;
    store_words(at->index, (words)(column * column_step + row_number * row_step));
}

/* Where the lines pass from one cell of a row into the next, if they do. */
ALWAYS_INLINE floats distance_to_next_cell(const march_state *m, int level, floats near,
                                           floats far) {
    floats place = place_at(m, near);
    ints next = (vfloor_to_ints(place) >> level) - (m->direction[MINOR] > 0);
    floats ahead = (to_floats(next) * (float)(1 << level) - place) * m->inverse[MINOR];
    return vmin(near + ahead, far);
}

/* Returns the count of samples. */
ALWAYS_INLINE int place_samples(const march_state *m, const stretch *rows, int level,
                                bool takes_both, cell_samples *samples) {
    int count = 0;
    floats near = distance_to_row(m, rows->tile + rows->first);
    for (int row = rows->first; row != rows->end;) {
        int number = row >> level;
        row = m->forward > 0 ? min_int((number + 1) << level, rows->end)
                             : max_int((number << level) - 1, rows->end);
        floats far = distance_to_row(m, rows->tile + row);
        if (takes_both) {
            floats between = distance_to_next_cell(m, level, near, far);
            place_sample(m, level, number, near, between, &samples[count++]);
            near = between;
        }
        if (!takes_both || any_lane(near < far))
            place_sample(m, level, number, near, far, &samples[count++]);
        near = far;
    }
    return count;
}

/* Carries each mark up to the next, between the y-buffer as it was and as it is. */
ALWAYS_INLINE void sweep_marks(march_state *m, ints from) {
    ints to = m->filled;
    ray_range rays = open_rays(m, from < to, from, to);
    ints ray = splat_int(rays.first);
    hit_row current = {0}, *mark = m->marks + rays.first, *end = m->hits + rays.end;
    for (hit_row *row = m->hits + rays.first; row < end; row++, mark++, ray += 1) {
        ints is_blank = mark->key == 0;
        current.surface = (current.surface & is_blank) | mark->surface;
        current.key = (current.key & is_blank) | mark->key;
        *mark = (hit_row){0};
        take_hit(row, to > ray, current.surface, current.key);
    }
}

/* A mark that raises nothing goes to a spare row, so that no lane needs a branch. */
ALWAYS_INLINE void leave_marks(const march_state *m, const mark_row *rows, int count) {
    int32_t *first = (int32_t *)m->marks;
    for (const mark_row *row = rows; row < rows + count; row++)
#pragma GCC unroll 16
        for (int lane = 0; lane < LANES; lane++) {
            int32_t *mark = first + (uint32_t)row->place[lane];
            mark[0] = row->hit.surface[lane];
            mark[LANES] = row->hit.key[lane];
        }
    m->marks[m->packet->ray_count] = (hit_row){0};
}

static void march_far(march_state *m, const stretch *rows, far_detail detail) {
    const int level = detail.level;
    cell_samples samples[2 * CHUNK_SIDE];
    mark_row marks[2 * CHUNK_SIDE + 1];
    int count = place_samples(m, rows, level, detail.takes_both_cells, samples), mark_count = 0;
    const height_cell *cells = m->map->pyramid.levels[level].cells;
    for (int i = 0; i < count; i++)
        gather_pairs(cells, samples[i].index, sizeof *cells, samples[i].cells);

    const line_packet *packet = m->packet;
    const line_projection view = m->view;
    const ints before = m->filled, spare = splat_int(packet->ray_count);
    for (const cell_samples *at = samples; at < samples + count; at++) {
        ints code = (ints)at->cells[1] & at->is_inside, has_slabs = (code << 16) >> 31;
        ints top = code & CELL_HEIGHT_MASK, thickness = code >> CELL_CROWN & MAX_CROWN;
        if (packet->is_buried && packet->lowest == 0) {
            paint_cells(m, at, level, lane_bits((top > 0) | has_slabs));
            continue;
        }
        if (any_lane(has_slabs))
            paint_cells(m, at, level, lane_bits(has_slabs));
        ints average = (ints)at->cells[0] & ~has_slabs;
        average = vselect_ints(thickness > 0,
                               (average & ~(int32_t)AREAS_MASK) | (int32_t)CROWN_AREAS, average);
        if (detail.opens_crowns && any_lane(thickness > 0))
            open_crowns(m, at, thickness, &top, &average);
        if (packet->lowest > 0) {
            paint_mirrored(m, at, top & ~has_slabs, average);
            continue;
        }
        floats height = vmax(to_floats(top), splat(packet->floor));
        ints shows_top = height < packet->eye_height;
        ints to = ray_above(&view, height, vselect(shows_top, at->far, at->near));
        ints rises = to > m->filled;
        marks[mark_count] = (mark_row){
            vselect_ints(rises, m->filled, spare) * (2 * LANES) + lane_numbers(),
            {average & (height > packet->floor), key_of(at->near, top | (~shows_top & NO_PLANE))}};
        mark_count += any_lane(rises);
        m->filled = vmax_ints(m->filled, to);
    }
    if (mark_count > 0) {
        leave_marks(m, marks, mark_count);
        sweep_marks(m, before);
    }
}
