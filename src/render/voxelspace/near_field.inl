/* The near march, which is exact. A voxel is several lines wide here, so each column is read once
 * for all the lines that cross it. Its surface voxels are painted from the eye's level outward,
 * which is from front to back. */
#pragma once

#include "render/voxelspace/march_state.inl"

/* One column, as the lines cross it. */
typedef struct column_visit {
    ints lanes;    /* those that cross it */
    ints by_major; /* those that enter through the wall across the major axis */
    floats near, far;
    int walls[2];    /* the faces that may be entered, for each axis */
    int parities[2]; /* of its coordinates */
} column_visit;

ALWAYS_INLINE int32_t surface_of(const surface_voxel *each, int face) {
    return each->entry | each->corners[face] << HIT_CORNERS | each->grain << HIT_GRAIN |
           face / 2 << HIT_AXIS;
}

/* A wall's u is the other axis over the ground, and its v is the height. */
ALWAYS_INLINE hit_row wall_hit(const column_visit *at, const surface_voxel *each) {
    ints u =
        vselect_ints(at->by_major, splat_int(at->parities[MINOR]), splat_int(at->parities[MAJOR]));
    return (hit_row){vselect_ints(at->by_major, splat_int(surface_of(each, at->walls[MAJOR])),
                                  splat_int(surface_of(each, at->walls[MINOR]))),
                     ((ints)at->near & ~KEY_PARITIES) | u | (each->y & 1) << 1};
}

ALWAYS_INLINE hit_row cap_hit(const march_state *m, const column_visit *at,
                              const surface_voxel *each, int face) {
    int parities = at->parities[!m->is_along_x] | at->parities[m->is_along_x] << 1;
    return (hit_row){splat_int(surface_of(each, face)),
                     (ints)splat((float)(each->y + (face == FACE_UP))) | parities};
}

ALWAYS_INLINE bool shows_a_face(const column_visit *at, const surface_voxel *each, int cap) {
    return each->exposed & (1 << at->walls[MAJOR] | 1 << at->walls[MINOR] | 1 << cap);
}

/* For a voxel whose top is below the eye. False if the ground hides it, and so all below it. */
ALWAYS_INLINE bool paint_from_above(march_state *m, const column_visit *at,
                                    const surface_voxel *each) {
    floats top = splat((float)(each->y + 1));
    ints to = ray_above(&m->view, top, each->exposed & 1 << FACE_UP ? at->far : at->near);
    if (!any_lane(at->lanes & (to > m->filled)))
        return false;
    if (shows_a_face(at, each, FACE_UP))
        paint_rays(m, at->lanes, ray_above(&m->view, top - 1, at->near),
                   ray_above(&m->view, top, at->near), to, wall_hit(at, each),
                   cap_hit(m, at, each, FACE_UP));
    return true;
}

/* For any other voxel. */
ALWAYS_INLINE void paint_from_below(march_state *m, const column_visit *at,
                                    const surface_voxel *each) {
    if (!shows_a_face(at, each, FACE_DOWN))
        return;
    floats bottom = splat((float)each->y);
    bool shows_underside = each->exposed & 1 << FACE_DOWN && (float)each->y > m->packet->eye_height;
    paint_rays(m, at->lanes, ray_above(&m->view, bottom, shows_underside ? at->far : at->near),
               ray_above(&m->view, bottom, at->near), ray_above(&m->view, bottom + 1, at->near),
               cap_hit(m, at, each, FACE_DOWN), wall_hit(at, each));
}

/* `place` is the column's lowest cell. */
static __attribute__((noinline)) void paint_underside(march_state *m, const column_visit *at,
                                                      cell place, voxel entry) {
    surface_voxel lowest = {entry, (uint8_t)grain_at(place), .exposed = 1 << FACE_DOWN};
    lowest.corners[FACE_DOWN] = UINT8_MAX;
    hit_row hit = cap_hit(m, at, &lowest, FACE_DOWN);
    ints to = ray_above(&m->view, splat(0), at->near);
    paint_rays(m, at->lanes, ray_above(&m->view, splat(0), at->far), to, to, hit, hit);
}

ALWAYS_INLINE void paint_column(march_state *m, const column_visit *at,
                                const chunk_surface *surface, cell place) {
    int number = (place.z & CHUNK_MASK) * CHUNK_SIDE + (place.x & CHUNK_MASK);
    int step = m->forward * (m->is_along_x ? 1 : CHUNK_SIDE); /* to the next row */
    const surface_column *column = &surface->columns[number];
    __builtin_prefetch(&surface->columns[(number + 3 * step) & (CHUNK_COLUMNS - 1)]);
    __builtin_prefetch(surface->voxels +
                       surface->columns[(number + step) & (CHUNK_COLUMNS - 1)].first);
    const surface_voxel *highest = surface->voxels + column[0].first,
                        *end = surface->voxels + column[1].first, *below_eye = highest;
    float eye_height = m->packet->eye_height;
    if (m->packet->lowest > 0) {
        while (end > highest && end[-1].y < m->packet->lowest)
            end--;
    } else if (eye_height < 0 && column->on_floor) {
        paint_underside(m, at, place, column->on_floor);
    }
    if (highest == end ||
        !any_lane(at->lanes & (ray_above_top(m, highest->y + 1, at->near, at->far) > m->filled)))
        return;
    while (below_eye < end && (float)(below_eye->y + 1) >= eye_height)
        below_eye++;
    for (const surface_voxel *each = below_eye; each > highest;)
        paint_from_below(m, at, --each);
    for (const surface_voxel *each = below_eye; each < end && paint_from_above(m, at, each);)
        each++;
    if (!m->packet->is_buried)
        m->filled =
            vmax_ints(m->filled, at->lanes & ray_above_top(m, column->ground, at->near, at->far));
}

/* `side` is 1 for a column that lines enter by going up the minor axis, and else -1. */
ALWAYS_INLINE void cross_column(march_state *m, const stretch *rows, int row, int column, int side,
                                floats row_near, floats row_far) {
    floats one = ((float)column - m->origin[MINOR]) * m->inverse[MINOR],
           other = ((float)(column + 1) - m->origin[MINOR]) * m->inverse[MINOR];
    floats enters = vmin(one, other);
    int major_axis = m->is_along_x ? 0 : 2;
    column_visit at = {
        .by_major = row_near >= enters,
        .near = vmax(enters, row_near),
        .far = vmin(vmax(one, other), row_far),
        .walls = {2 * major_axis + (m->forward < 0), 2 * (2 - major_axis) + (side < 0)},
        .parities = {(rows->tile + row) & 1, column & 1}};
    at.lanes = at.near <= at.far;
    if (!any_lane(at.lanes))
        return;
    if (m->is_tiled)
        column = wrap_int(column, m->sides[MINOR]);
    cell place = m->is_along_x ? CELL(row, 0, column) : CELL(column, 0, row);
    const chunk_surface *surface = columns_surface(m->map, chunk_holding(place), m->worker);
    if (surface)
        paint_column(m, &at, surface, place);
}

/* Each line meets a row's columns in order outward from the one that it started in. */
static void march_near(march_state *m, const stretch *rows) {
    int start = floor_to_int(m->origin[MINOR][0]);
    if (m->packet->rise > 0)
        start = m->direction[MINOR][0] > 0 ? INT32_MIN / 2 : INT32_MAX / 2;
    floats near = distance_to_row(m, rows->tile + rows->first);
    for (int row = rows->first; row != rows->end; row += m->forward) {
        floats far = distance_to_row(m, rows->tile + row + m->forward);
        int first, last;
        columns_crossed(m, near, far, &first, &last);
        if (!m->is_tiled) {
            first = max_int(first, 0);
            last = min_int(last, m->sides[MINOR] - 1);
        }
        int turn = clamp_int(start, first, last + 1);
        for (int i = first; i <= last; i++) {
            int side = i + turn - first <= last ? 1 : -1;
            cross_column(m, rows, row, side > 0 ? i + turn - first : first + last - i, side, near,
                         far);
        }
        near = far;
    }
}
