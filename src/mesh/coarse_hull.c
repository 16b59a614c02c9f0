/* Shrink-wraps coarse cells, as a surface net does. Whole cells would make a tower as thick as a
 * cell and raise a lagoon out of the sea, so each corner moves in until it meets the box round the
 * voxels of one of its cells. The hull therefore still holds every voxel, and a slab or a wall is
 * exact. A corner depends only on the cells round it, so nodes of one level meet with no crack. */
#include "mesh/coarse_hull.h"

#include <string.h>

/* ---- The window ---- */

void hull_begin(coarse_hull *hull, int level, cell position) {
    assert(level >= 1 && level <= MAX_LEVEL);
    hull->level = level;
    hull->origin = cell_scaled(position, CHUNK_SIDE << level);
    hull->surface_count = 0;
    memset(hull->solid, 0, sizeof hull->solid);
    memset(hull->numbers, 0, sizeof hull->numbers);
}

void hull_add_solid(coarse_hull *hull, region cells) {
    cells = region_overlap(cells, hull_window());
    uint64_t bits = (uint64_t)bit_run(0, cells.max.x - cells.min.x) << (cells.min.x + 1);
    for (int y = cells.min.y; y < cells.max.y; y++)
        for (int z = cells.min.z; z < cells.max.z; z++)
            hull->solid[y + 1][z + 1] |= bits;
}

void hull_add_brick(coarse_hull *hull, const coarse_brick *cells, cell corner) {
    region whole = {corner, cell_add(corner, CELL(BRICK_SIDE, BRICK_SIDE, BRICK_SIDE))};
    region within = region_overlap(whole, hull_window());
    for (int y = within.min.y; y < within.max.y; y++)
        for (int z = within.min.z; z < within.max.z; z++) {
            uint64_t row = cells->solid[y - corner.y][z - corner.z];
            hull->solid[y + 1][z + 1] |= row << (corner.x + BRICK_SIDE) >> (BRICK_SIDE - 1);
        }
    for (uint32_t i = 0; i < cells->count; i++) {
        cell at = cell_add(corner, brick_cell(cells->surface[i].place));
        if (!region_holds(within, at))
            continue;
        hull->surface[++hull->surface_count] = cells->surface[i];
        hull->numbers[at.y + 1][at.z + 1][at.x + 1] = (uint16_t)hull->surface_count;
    }
}

/* ---- Corners ---- */

static int lattice_point(cell at) {
    return (at.y * LATTICE_SIDE + at.z) * LATTICE_SIDE + at.x;
}

/* Along an axis with solid cells on only one side, it moves toward them as far as all allow. */
static void place_point(coarse_hull *hull, cell point, unsigned solid) {
    int side = 1 << hull->level, lowest[3] = {side, side, side}, highest[3] = {0};
    FOR_EACH_BIT (octant, solid) {
        cell at = cell_add(cell_add(point, CELL(-1, -1, -1)), octant_offset(octant));
        const surface_cell *part = hull_surface(hull, at);
        for (int i = 0; i < 3; i++) {
            lowest[i] = min_int(lowest[i], part ? part->low[i] : 0);
            highest[i] = max_int(highest[i], part ? part->high[i] : side);
        }
    }
    for (int i = 0; i < 3; i++) {
        int shift = 0;
        if (!(solid & LOW_OCTANTS[i]))
            shift = lowest[i];
        else if (!(solid & ~LOW_OCTANTS[i]))
            shift = highest[i] - side;
        hull->positions[lattice_point(point)][i] =
            (int16_t)(hull->origin.axis[i] + point.axis[i] * side + shift);
    }
}

/* The foot of a step that is one cell high is joined to its top. A terrace then becomes the slope
 * that it stands for, with half the faces, and the hull only grows. On a node's sides
 * there is no join: the slope would belong to the next node, which may be drawn at another level.
 */
static uint16_t resolve_point(coarse_hull *hull, cell point) {
    uint16_t *stand_in = &hull->stand_ins[lattice_point(point)];
    if (*stand_in == 0) {
        unsigned solid = hull_octants(hull, point);
        bool is_foot =
            (solid & LOW_OCTANTS[1]) == LOW_OCTANTS[1] && solid != LOW_OCTANTS[1] && solid != 0xff;
        bool is_inside = point.x % CHUNK_SIDE && point.y % CHUNK_SIDE && point.z % CHUNK_SIDE;
        if (is_foot && is_inside) {
            unsigned above = hull_octants(hull, cell_above(point));
            if (!(above & ~LOW_OCTANTS[1])) {
                point.y++;
                solid = above;
            }
        }
        place_point(hull, point, solid);
        *stand_in = (uint16_t)(lattice_point(point) + 1);
    }
    return (uint16_t)(*stand_in - 1);
}

/* ---- Faces ---- */

static cell face_point(cell at, int face, int nth) {
    int corner = wound_corner(face, nth);
    at = cell_step(at, face / 2, face % 2);
    return cell_step(cell_step(at, face_u_axis(face), corner & 1), face_v_axis(face), corner >> 1);
}

/* Joining corners can fold one of a face's two triangles over. */
static bool is_folded(const coarse_hull *hull, const hull_face *made) {
    int u = (made->face / 2 + 1) % 3, v = (made->face / 2 + 2) % 3;
    const int16_t *a = hull->positions[made->points[0]];
    for (int i = 1; i < 3; i++) {
        const int16_t *b = hull->positions[made->points[i]];
        const int16_t *c = hull->positions[made->points[i + 1]];
        int turn = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
        if (made->face % 2 ? turn < 0 : turn > 0)
            return true;
    }
    return false;
}

static int group_of(const coarse_hull *hull, const hull_face *made) {
    int axis = made->face / 2, plane = hull->positions[made->points[0]][axis];
    for (int i = 1; i < 4; i++)
        if (hull->positions[made->points[i]][axis] != plane)
            return GROUP_TILTED;
    if (is_folded(hull, made))
        return GROUP_TILTED;
    return made->face == FACE_DOWN && plane == 0 ? GROUP_FLOOR : made->face;
}

static void add_face(coarse_hull *hull, cell at, int face, bool is_skirt) {
    hull_face made = {.at = {(int8_t)at.x, (int8_t)at.y, (int8_t)at.z}, .face = (uint8_t)face};
    int joined = 0;
    for (int i = 0; i < 4; i++)
        made.points[i] = resolve_point(hull, face_point(at, face, i));
    for (int i = 0; i < 4; i++)
        joined += made.points[i] == made.points[(i + 1) % 4];
    if (joined >= 2)
        return;
    made.group = (uint8_t)(is_skirt ? GROUP_SKIRTS + face : group_of(hull, &made));
    assert(hull->face_count < MAX_NODE_QUADS);
    hull->faces[hull->face_count++] = made;
}

/* Whether a face that a solid cell of the next node covers may be in the open at another level. */
static bool needs_skirt(const coarse_hull *hull, cell at, int face) {
    if (hull_surface(hull, cell_add(at, face_normal(face))))
        return true;
    for (int i = 0; i < 4; i++)
        if (hull_octants(hull, face_point(at, face, i)) != 0xff)
            return true;
    return false;
}

static void add_row_of_faces(coarse_hull *hull, int face, int y, int z) {
    cell out = face_normal(face);
    uint32_t solid = (uint32_t)(hull->solid[y + 1][z + 1] >> 1);
    uint32_t covered = (uint32_t)(hull->solid[y + 1 + out.y][z + 1 + out.z] >> (1 + out.x));
    FOR_EACH_BIT (x, solid & ~covered)
        add_face(hull, CELL(x, y, z), face, false);
    int last = face % 2 * CHUNK_MASK;
    uint32_t on_side = face / 2 == 0 ? 1u << last : (face / 2 == 1 ? y : z) == last ? ~0u : 0;
    FOR_EACH_BIT (x, solid & covered & on_side)
        if (needs_skirt(hull, CELL(x, y, z), face))
            add_face(hull, CELL(x, y, z), face, true);
}

void hull_wrap(coarse_hull *hull) {
    memset(hull->stand_ins, 0, sizeof hull->stand_ins);
    hull->face_count = 0;
    for (int face = 0; face < FACE_COUNT; face++)
        for (int y = CHUNK_MASK; y >= 0; y--) /* seen from above, the first hide the rest */
            for (int z = 0; z < CHUNK_SIDE; z++)
                if (hull->solid[y + 1][z + 1] != 0)
                    add_row_of_faces(hull, face, y, z);
}
