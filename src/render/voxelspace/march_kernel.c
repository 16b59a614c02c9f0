/* Marches a packet from front to back, a stretch of up to 32 rows of columns at a time. A stretch
 * that the ground before it hides is skipped. The others are drawn from their voxels if they are
 * near, and else from the level of the pyramid that suits their distance. */
#include "render/voxelspace/far_field.inl"
#include "render/voxelspace/near_field.inl"

ALWAYS_INLINE floats each_line(by_line value, int first_line) {
    return value.first + value.step * to_floats(lane_numbers() + first_line);
}

static float middle_line(by_line value) {
    return value.first + value.step * ((PACKET_LINES - 1) / 2.0f);
}

static void aim(march_state *m, int first_line) {
    const line_packet *packet = m->packet;
    cell size = m->map->changes.world->size;
    m->is_along_x =
        fabsf(middle_line(packet->direction[0])) >= fabsf(middle_line(packet->direction[1]));
    m->is_tiled = m->map->seams.joined;
    for (int i = MAJOR; i <= MINOR; i++) {
        int axis = m->is_along_x ? i : !i;
        floats direction = each_line(packet->direction[axis], first_line);
        /* A line that lies in a plane of the grid belongs to the columns on its upper side. */
        m->direction[i] = vselect(vabs(direction) < 1e-9f, splat(1e-9f), direction);
        m->inverse[i] = 1 / m->direction[i];
        m->origin[i] = each_line(packet->origin[axis], first_line);
        m->sides[i] = axis == 0 ? size.x : size.z;
    }
    m->forward = m->direction[MAJOR][0] > 0 ? 1 : -1;
    assert(all_lanes(m->direction[MAJOR] * (float)m->forward > 0));
    m->view = (line_projection){each_line(packet->climb, first_line),
                                each_line(packet->climb_step, first_line),
                                packet->height,
                                packet->rise,
                                packet->run,
                                packet->run_step,
                                (float)packet->ray_count};
}

/* What decides the detail. It never falls along a line: coarse cells could let rays past the walls
 * that fine ones have. */
static float distance_at(const march_state *m, float over_ground) {
    float above = max_float(m->packet->eye_height - (float)m->map->highest, 0);
    return m->packet->cells.by_distance > 0 ? sqrtf(over_ground * over_ground + above * above) : 0;
}

/* One cell from each row is enough for open ground. Among slabs, a line could pass by the corner of
 * a tower; and lines much closer than the cells would show that their corners are cut. */
static far_detail detail_at(const cell_limit *limit, float distance, height_range range) {
    float width = limit->least + limit->by_distance * distance;
    int level = highest_bit((uint32_t)clamp(width, 1, CHUNK_SIDE));
    return (far_detail){level, (range.slab_levels >> level & 1) || width < 0.5f,
                        level == 0 && distance < limit->crowns_within};
}

static stretch stretch_from(const march_state *m, int row) {
    int first = m->is_tiled ? wrap_int(row, m->sides[MAJOR]) : row;
    int end = m->forward > 0 ? min_int((first | CHUNK_MASK) + 1, m->sides[MAJOR])
                             : (first & ~CHUNK_MASK) - 1;
    return (stretch){row - first, first, end};
}

static height_range range_in(const march_state *m, const stretch *rows, floats near, floats far) {
    int first, last;
    columns_crossed(m, near, far, &first, &last);
    cell low = m->is_along_x ? CELL(rows->first, 0, first) : CELL(first, 0, rows->first),
         high = m->is_along_x ? CELL(rows->first, 0, last) : CELL(last, 0, rows->first);
    return columns_range(m->map, low, high);
}

static void march_lines(march_state *m) {
    const line_packet *packet = m->packet;
    int major = !m->is_along_x, side = m->sides[MAJOR];
    float start = middle_line(packet->origin[major]);
    float slant = hypotf(middle_line(packet->direction[0]), middle_line(packet->direction[1])) /
                  fabsf(middle_line(packet->direction[major]));
    int row = floor_to_int(start);
    if (!m->is_tiled)
        row = m->forward > 0 ? max_int(row, 0) : min_int(row, side - 1);
    while (m->is_tiled || (row >= 0 && row < side)) {
        float over_ground = max_float(fabsf((float)row + 0.5f - start) - 0.5f, 0) * slant;
        stretch rows = stretch_from(m, row);
        floats near = distance_to_row(m, row), far = distance_to_row(m, rows.tile + rows.end);
        row = rows.tile + rows.end;
        if (!packet->is_buried)
            m->filled = vmax_ints(m->filled, ray_above(&m->view, splat(packet->floor), near));
        if (over_ground > packet->reach || all_lanes(m->filled == packet->ray_count))
            return;
        height_range range = range_in(m, &rows, near, far);
        if ((float)range.top <= packet->floor ||
            !any_lane(ray_above_top(m, range.top, near, far) > m->filled))
            continue;
        float distance = distance_at(m, over_ground);
        if (distance < packet->cells.exact_within)
            march_near(m, &rows);
        else
            march_far(m, &rows, detail_at(&packet->cells, distance, range));
    }
}

void KERNEL(march_packet)(column_map *map, const line_packet *packet, packet_hits *hits,
                          uint32_t *marks, int worker) {
    assert((uintptr_t)hits->words % sizeof(ints) == 0 && (uintptr_t)marks % sizeof(ints) == 0);
    for (int part = 0; part < PACKET_LINES / LANES; part++) {
        march_state m = {.packet = packet,
                         .map = map,
                         .worker = worker,
                         .hits = (hit_row *)hits->words + part * packet->ray_count,
                         .marks = (hit_row *)marks};
        aim(&m, part * LANES);
        march_lines(&m);
        hits->found[part] = m.found;
    }
}
