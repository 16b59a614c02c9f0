/* What the near and the far march share: projecting a point to a ray's number, and painting rays
 * that have met nothing nearer. Each lane is one line. */
#pragma once

#include "render/cpu/wide_vec3.inl"
#include "render/voxelspace/march.h"

#include <assert.h>

/* One ray's hits. */
typedef struct hit_row {
    ints surface, key;
} hit_row;

/* As in line_packet. */
typedef struct line_projection {
    floats climb, climb_step;
    float height, rise, run, run_step, ray_count;
} line_projection;

/* The lines go over the ground along one axis more than the other, and cross the rows of columns on
 * that major axis together. Arrays are [MAJOR] and [MINOR]. */
enum { MAJOR, MINOR };

typedef struct march_state {
    floats origin[2], direction[2], inverse[2];
    line_projection view;
    ints filled;     /* the y-buffer: rays below this have met the ground */
    ints covered[2]; /* in a mirror: from the first up to the second, all rays have hits */
    const line_packet *packet;
    column_map *map;
    int worker;
    bool is_along_x, is_tiled;
    int sides[2]; /* of the world */
    int forward;  /* 1 or -1, on the major axis */
    hit_row *hits, *marks;
    ray_range found;
} march_state;

/* Rows of columns in one row of chunks, in the order of the march. */
typedef struct stretch {
    int tile;       /* where the world's first row lies on the major axis: 0 unless it is tiled */
    int first, end; /* within the world; `end` is one row past the last */
} stretch;

/* Where the lines enter a row. It depends on the plane alone, so no cracks open between rows. */
ALWAYS_INLINE floats distance_to_row(const march_state *m, int row) {
    return vmax(((float)(row + (m->forward < 0)) - m->origin[MAJOR]) * m->inverse[MAJOR],
                splat(1e-6f));
}

/* The first ray that passes above a point. Behind the eye, the sign of `over` alone decides. */
ALWAYS_INLINE ints ray_above(const line_projection *view, floats height, floats distance) {
    floats up = height - view->height, over = view->run * up - view->climb * distance;
    floats under = view->climb_step * distance + view->rise - view->run_step * up;
    return to_ints(vclamp(over / vmax(under, splat(1e-12f)) + 0.999f, 0, view->ray_count));
}

/* The same for a level surface that the lines cross between two distances. */
ALWAYS_INLINE ints ray_above_top(const march_state *m, int top, floats near, floats far) {
    return ray_above(&m->view, splat((float)top), (float)top < m->packet->eye_height ? far : near);
}

/* The rays from the least `from` to the greatest `to`, made ready to be written. Hits are cleared
 * only as they are needed, since most rays of most lines meet nothing. */
ALWAYS_INLINE ray_range open_rays(march_state *m, ints wanted, ints from, ints to) {
    ray_range rays = {(int)least_lane(vselect(wanted, to_floats(from), splat(m->view.ray_count))),
                      (int)-least_lane(to_floats(-(to & wanted)))};
    if (m->found.end == 0)
        m->found.first = m->found.end = rays.first;
    while (m->found.first > rays.first)
        m->hits[--m->found.first] = (hit_row){0};
    if (m->found.end < rays.end) {
        int end = min_int(rays.end + 32, m->packet->ray_count);
        memset(m->hits + m->found.end, 0, (size_t)(end - m->found.end) * sizeof(hit_row));
        m->found.end = end;
    }
    return rays;
}

ALWAYS_INLINE void take_hit(hit_row *row, ints wanted, ints surface, ints key) {
    wanted &= row->surface == 0;
    row->surface |= surface & wanted;
    row->key = vselect_ints(wanted, key, row->key);
}

/* A mirror has no y-buffer, as its land hangs in the air. But each farther column mostly overlaps
 * the run of rays that was painted last, so that is cut from a new one, and then joined to it. */
ALWAYS_INLINE void leave_out_covered(march_state *m, ints mask, ints *from, ints *to) {
    ints first = m->covered[0], end = m->covered[1];
    mask &= *from < *to;
    ints touches = (*from <= end) & (*to >= first);
    m->covered[0] =
        vselect_ints(mask, vselect_ints(touches, vmin_ints(first, *from), *from), first);
    m->covered[1] = vselect_ints(mask, vselect_ints(touches, vmax_ints(end, *to), *to), end);
    ints new_from = vselect_ints(touches & (*from >= first), end, *from);
    *to = vselect_ints(touches & (*to <= end), first, *to);
    *from = new_from;
}

/* In the lanes of `mask`, paints the rays from `from` up to `middle` with one hit, and from there
 * up to `to` with another. */
ALWAYS_INLINE void paint_rays(march_state *m, ints mask, ints from, ints middle, ints to,
                              hit_row lower, hit_row upper) {
    from = vmax_ints(from, m->filled);
    if (m->packet->lowest > 0)
        leave_out_covered(m, mask, &from, &to);
    mask &= from < to;
    if (!any_lane(mask))
        return;
    ray_range rays = open_rays(m, mask, from, to);
    ints ray = splat_int(rays.first);
    to &= mask;
    hit_row *end = m->hits + rays.end;
    for (hit_row *row = m->hits + rays.first; row < end; row++, ray += 1) {
        ints is_lower = middle > ray;
        take_hit(row, ~(from > ray) & (to > ray),
                 vselect_ints(is_lower, lower.surface, upper.surface),
                 vselect_ints(is_lower, lower.key, upper.key));
    }
}

/* The columns, on the minor axis, that the lines cross between two distances. The first line and
 * the last are the outermost. */
ALWAYS_INLINE void columns_crossed(const march_state *m, floats near, floats far, int *first,
                                   int *last) {
    floats one = m->origin[MINOR] + m->direction[MINOR] * near,
           other = m->origin[MINOR] + m->direction[MINOR] * far;
    ints low = vfloor_to_ints(vmin(one, other) - 0.01f),
         high = vfloor_to_ints(vmax(one, other) + 0.01f);
    *first = min_int(low[0], low[LANES - 1]);
    *last = max_int(high[0], high[LANES - 1]);
}
