/* Meshing works on rows of 32 occupancy bits, a vector of rows at a time. For each direction, one
 * pass finds the exposed faces and those whose occlusion lets them merge; a second covers them with
 * rectangles, greedily. Everything is inlined once per direction, so offsets become constants. */
#include "mesh/blocks.h"

#include "base/simd.h"

enum { PADDED = CHUNK_SIDE + 2 };

/* A chunk's occupancy with a rim from its 26 neighbours. Bit x of rows[dx + 1][y + 1][z + 1] is the
 * voxel at (x + dx, y, z), so a neighbour in any direction is a plain load. */
typedef struct neighbourhood {
    uint32_t rows[3][PADDED][PADDED];
    uint32_t layers; /* bit y: the layer may have exposed faces */
} neighbourhood;

/* One direction's faces, as [y][z] with bit x. */
typedef struct face_masks {
    uint32_t open[CHUNK_SIDE][CHUNK_SIDE];   /* exposed, and in no quad yet */
    uint32_t even_u[CHUNK_SIDE][CHUNK_SIDE]; /* occlusion does not change along U */
    uint32_t even_v[CHUNK_SIDE][CHUNK_SIDE];
    uint32_t used_rows[CHUNK_SIDE]; /* [y], bit z */
} face_masks;

typedef struct mesher {
    neighbourhood near;
    face_masks faces;
    const chunk *part;
    block_vertex origin;
} mesher;

typedef struct extent {
    int u, v;
} extent;

/* ---- Gathering the neighbourhood ---- */

ALWAYS_INLINE words load_rows(const chunk *part, int y, int z) {
    if (part->cells)
        return load_words(&part->cells->solid[y][z]);
    return (words)splat_int(part->fill == AIR ? 0 : -1);
}

/* `line` is three chunks from west to east. */
ALWAYS_INLINE void gather_rim_row(neighbourhood *near, const chunk *const line[3], int y, int z) {
    int local_y = y & CHUNK_MASK, local_z = z & CHUNK_MASK;
    uint32_t row = chunk_row(line[1], local_y, local_z);
    near->rows[0][y + 1][z + 1] = row << 1 | chunk_row(line[0], local_y, local_z) >> CHUNK_MASK;
    near->rows[1][y + 1][z + 1] = row;
    near->rows[2][y + 1][z + 1] = row >> 1 | chunk_row(line[2], local_y, local_z) << CHUNK_MASK;
}

/* Returns whether the chunk itself has a voxel in this layer. */
ALWAYS_INLINE bool gather_layer(neighbourhood *near, const chunk *around[3][3], int y) {
    words any = {0};
    for (int z = 0; z < CHUNK_SIDE; z += LANES) {
        words row = load_rows(around[1][1], y & CHUNK_MASK, z);
        words west = load_rows(around[1][0], y & CHUNK_MASK, z);
        words east = load_rows(around[1][2], y & CHUNK_MASK, z);
        store_words(&near->rows[0][y + 1][z + 1], row << 1 | west >> CHUNK_MASK);
        store_words(&near->rows[1][y + 1][z + 1], row);
        store_words(&near->rows[2][y + 1][z + 1], row >> 1 | east << CHUNK_MASK);
        any |= row;
    }
    gather_rim_row(near, around[0], y, -1);
    gather_rim_row(near, around[2], y, CHUNK_SIDE);
    return any_lane(any != 0);
}

static void gather(neighbourhood *near, const islet_world *world, cell position) {
    const chunk *around[3][3][3];
    region offsets = region_grow(region_of_cell(CELL(0, 0, 0)), 1);
    FOR_EACH_CELL (d, offsets)
        around[d.y + 1][d.z + 1][d.x + 1] = world_chunk(world, cell_add(position, d));
    gather_layer(near, around[0], -1);
    near->layers = 0;
    for (int y = 0; y < CHUNK_SIDE; y++)
        near->layers |= (uint32_t)gather_layer(near, around[1], y) << y;
    gather_layer(near, around[2], CHUNK_SIDE);
}

/* The row of the voxels that lie one step out from a face, then du along U and dv along V. */
ALWAYS_INLINE const uint32_t *row_beside(const neighbourhood *near, int face, int y, int z, int du,
                                         int dv) {
    cell d = face_normal(face);
    d.axis[face_u_axis(face)] += du;
    d.axis[face_v_axis(face)] += dv;
    return &near->rows[d.x + 1][y + d.y + 1][z + d.z + 1];
}

/* ---- Finding faces ---- */

/* How many of a corner's three voxels are solid, as the two bits of each count. */
typedef struct counts {
    words ones, twos;
} counts;

ALWAYS_INLINE counts count_at_corner(const neighbourhood *near, int face, int y, int z, int du,
                                     int dv) {
    words side_u = load_words(row_beside(near, face, y, z, du, 0));
    words side_v = load_words(row_beside(near, face, y, z, 0, dv));
    words both = side_u & side_v, one = side_u ^ side_v;
    words corner = load_words(row_beside(near, face, y, z, du, dv)) | both;
    return (counts){one ^ corner, both | (one & corner)};
}

ALWAYS_INLINE words counts_differ(counts a, counts b) {
    return (a.ones ^ b.ones) | (a.twos ^ b.twos);
}

ALWAYS_INLINE void find_even_faces(mesher *m, int face, int y, int z) {
    counts start = count_at_corner(&m->near, face, y, z, -1, -1);
    counts end_u = count_at_corner(&m->near, face, y, z, 1, -1);
    counts end_v = count_at_corner(&m->near, face, y, z, -1, 1);
    counts end = count_at_corner(&m->near, face, y, z, 1, 1);
    store_words(&m->faces.even_u[y][z], ~(counts_differ(start, end_u) | counts_differ(end_v, end)));
    store_words(&m->faces.even_v[y][z], ~(counts_differ(start, end_v) | counts_differ(end_u, end)));
}

ALWAYS_INLINE void find_faces(mesher *m, int face, int y) {
    uint32_t used = 0;
    for (int z = 0; z < CHUNK_SIDE; z += LANES) {
        words solid = load_words(&m->near.rows[1][y + 1][z + 1]);
        words open = solid & ~load_words(row_beside(&m->near, face, y, z, 0, 0));
        store_words(&m->faces.open[y][z], open);
        used |= lane_bits(open != 0) << z;
    }
    m->faces.used_rows[y] = used;
    for (int z = 0; used && z < CHUNK_SIDE; z += LANES)
        find_even_faces(m, face, y, z);
}

/* ---- Merging ----
 * Faces that touch share corners, so two that are both even along an axis have the same occlusion,
 * and one quad over both shades exactly as they would apart. */

ALWAYS_INLINE uint32_t row_of_colour(const chunk *part, int y, int z, voxel colour) {
    const chunk_cells *cells = part->cells;
    if (!cells)
        return UINT32_MAX;
    uint32_t same = bytes_equal_to(cells->low.at[y][z], (uint8_t)colour);
    return cells->high ? same & bytes_equal_to(cells->high->at[y][z], (uint8_t)(colour >> 8))
                       : same;
}

/* Which faces of a row could join a quad of this colour that grows along U, or along V. */
ALWAYS_INLINE uint32_t joins_u(const mesher *m, int y, int z, voxel colour) {
    return m->faces.open[y][z] & m->faces.even_u[y][z] & row_of_colour(m->part, y, z, colour);
}

ALWAYS_INLINE uint32_t joins_v(const mesher *m, int y, int z, voxel colour) {
    return m->faces.open[y][z] & m->faces.even_v[y][z] & row_of_colour(m->part, y, z, colour);
}

/* Claims the largest quad from `at` for a face whose U axis is X, along the bits. */
ALWAYS_INLINE extent claim_along_bits(mesher *m, int face, cell at, voxel colour) {
    uint64_t run = joins_u(m, at.y, at.z, colour) >> at.x;
    extent size = {max_int(1, lowest_bit(~run)), 1};
    uint32_t span = bit_run(at.x, size.u);
    m->faces.open[at.y][at.z] &= ~span;
    bool even = m->faces.even_v[at.y][at.z] >> at.x & 1;
    for (int *v = &at.axis[face_v_axis(face)]; even && ++*v < CHUNK_SIDE; size.v++) {
        if (span & ~joins_v(m, at.y, at.z, colour))
            break;
        m->faces.open[at.y][at.z] &= ~span;
    }
    return size;
}

ALWAYS_INLINE bool strip_joins_v(const mesher *m, cell at, int length, voxel colour) {
    for (int z = at.z; z < at.z + length; z++)
        if (!(joins_v(m, at.y, z, colour) >> at.x & 1))
            return false;
    return true;
}

/* The same for east and west faces, which take one bit from each row. */
ALWAYS_INLINE extent claim_across_rows(mesher *m, cell at, voxel colour) {
    uint32_t bit = 1u << at.x;
    extent size = {1, 1};
    m->faces.open[at.y][at.z] &= ~bit;
    if (m->faces.even_u[at.y][at.z] & bit)
        while (at.z + size.u < CHUNK_SIDE && joins_u(m, at.y, at.z + size.u, colour) & bit)
            m->faces.open[at.y][at.z + size.u++] &= ~bit;
    if (m->faces.even_v[at.y][at.z] & bit)
        for (; ++at.y < CHUNK_SIDE && strip_joins_v(m, at, size.u, colour); size.v++)
            for (int z = at.z; z < at.z + size.u; z++)
                m->faces.open[at.y][z] &= ~bit;
    return size;
}

/* ---- Writing quads ---- */

ALWAYS_INLINE block_vertex pack_step(int axis, int length) {
    return (block_vertex)length << (axis == 0 ? VERTEX_X : axis == 1 ? VERTEX_Y : VERTEX_Z);
}

ALWAYS_INLINE block_vertex pack_position(cell at) {
    return pack_step(0, at.x) + pack_step(1, at.y) + pack_step(2, at.z);
}

/* Two solid sides hide the corner voxel, and are darkest whatever it holds. */
ALWAYS_INLINE uint64_t corner_light(const neighbourhood *near, int face, cell at, int du, int dv) {
    uint32_t side_u = *row_beside(near, face, at.y, at.z, du, 0) >> at.x & 1;
    uint32_t side_v = *row_beside(near, face, at.y, at.z, 0, dv) >> at.x & 1;
    uint32_t corner = *row_beside(near, face, at.y, at.z, du, dv) >> at.x & 1;
    return 3 - (side_u + side_v + (corner | (side_u & side_v)));
}

ALWAYS_INLINE void write_quad(const mesher *m, int face, cell at, extent size, voxel colour,
                              block_quad *quad) {
    block_vertex start = m->origin + pack_position(at) + pack_step(face / 2, face % 2) +
                         ((block_vertex)face << VERTEX_FACE) +
                         ((block_vertex)colour << VERTEX_COLOUR);
    block_vertex u = pack_step(face_u_axis(face), size.u) + (1ull << VERTEX_CORNER);
    block_vertex v = pack_step(face_v_axis(face), size.v) + (2ull << VERTEX_CORNER);
    uint64_t light_start = corner_light(&m->near, face, at, -1, -1);
    uint64_t light_u = corner_light(&m->near, face, at, 1, -1);
    uint64_t light_v = corner_light(&m->near, face, at, -1, 1);
    uint64_t light_end = corner_light(&m->near, face, at, 1, 1);

    /* The diagonal joins the brighter pair of corners, so a dark corner stays in its triangle.
     * Starting one corner later moves it. */
    unsigned first = light_u + light_v > light_start + light_end;
    bool u_first = face == FACE_WEST || face == FACE_DOWN || face == FACE_SOUTH;
    quad->corners[first] = start + (light_start << VERTEX_AO);
    quad->corners[(first + (u_first ? 1 : 3)) % 4] = start + u + (light_u << VERTEX_AO);
    quad->corners[first + 2] = start + u + v + (light_end << VERTEX_AO);
    quad->corners[(first + (u_first ? 3 : 1)) % 4] = start + v + (light_v << VERTEX_AO);
}

ALWAYS_INLINE block_quad *cover_row(mesher *m, int face, int y, int z, block_quad *out) {
    while (m->faces.open[y][z]) {
        cell at = CELL(lowest_bit(m->faces.open[y][z]), y, z);
        voxel colour = chunk_get(m->part, at.x, y, z);
        extent size = face / 2 == 0 ? claim_across_rows(m, at, colour)
                                    : claim_along_bits(m, face, at, colour);
        write_quad(m, face, at, size, colour, out++);
    }
    return out;
}

ALWAYS_INLINE uint32_t mesh_direction(mesher *m, int face, block_quad *quads) {
    block_quad *out = quads;
    FOR_EACH_BIT (y, m->near.layers)
        find_faces(m, face, y);
    FOR_EACH_BIT (y, m->near.layers)
        FOR_EACH_BIT (z, m->faces.used_rows[y])
            out = cover_row(m, face, y, z, out);
    return (uint32_t)(out - quads);
}

void KERNEL(mesh_blocks)(const islet_world *world, cell position, block_quad *quads,
                         uint32_t first[FACE_COUNT + 1]) {
    mesher m;
    m.part = world_chunk(world, position);
    m.origin = pack_position(chunk_region(position).min);
    gather(&m.near, world, position);
    memset(&m.faces, 0, sizeof m.faces);
    first[0] = 0;
    first[1] = first[0] + mesh_direction(&m, FACE_WEST, quads + first[0]);
    first[2] = first[1] + mesh_direction(&m, FACE_EAST, quads + first[1]);
    first[3] = first[2] + mesh_direction(&m, FACE_DOWN, quads + first[2]);
    first[4] = first[3] + mesh_direction(&m, FACE_UP, quads + first[3]);
    first[5] = first[4] + mesh_direction(&m, FACE_NORTH, quads + first[4]);
    first[6] = first[5] + mesh_direction(&m, FACE_SOUTH, quads + first[5]);
}
