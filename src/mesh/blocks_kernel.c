/* Meshing works on rows of 32 occupancy bits, a vector of rows at a time. For each direction it
 * finds the exposed faces, and sorts out those that could merge with a neighbour. Most cannot, and
 * go through a loop with no branch to mispredict; the rest are covered with rectangles, greedily.
 * Everything is inlined once per direction, so that offsets become constants. */
#include "mesh/blocks.h"
#include "mesh/neighbourhood.h"

/* A set of faces, as [y + 1][z + 1] with bit x, in a rim of zeros. A row's number is its place in
 * this array, and in each plane of the neighbourhood. */
typedef uint32_t face_set[PADDED * PADDED];

/* A voxel's index in its chunk: y, z and x in five bits each. */
typedef size_t place;

enum { BATCH = 4 }; /* lists are written this many at a time, so that their loops are predictable */

/* The first place of each row. */
typedef struct row_list {
    uint16_t *end;
    uint16_t items[CHUNK_SIDE * CHUNK_SIDE + BATCH];
} row_list;

typedef struct mesher {
    neighbourhood near;
    face_set open;           /* exposed, and in no quad yet */
    face_set even_u, even_v; /* exposed, with occlusion that does not change along the axis */
    uint32_t lone[CHUNK_SIDE * CHUNK_SIDE]; /* by place, with no rim */
    row_list lone_rows, open_rows;
    uint16_t lone_faces[CHUNK_SIDE * CHUNK_SIDE * CHUNK_SIDE / 2 + BATCH];
} mesher;

/* What stays the same for a whole chunk. Passed by value, it stays in registers. */
typedef struct source {
    const byte_cube *low, *high; /* NULL for none */
    const quad_patterns *patterns;
    block_vertex origin; /* with the colour of a uniform chunk */
} source;

typedef struct extent {
    int u, v;
} extent;

ALWAYS_INLINE cell cell_of(place at) {
    return CELL(at & CHUNK_MASK, (int)(at >> 2 * CHUNK_SHIFT), at >> CHUNK_SHIFT & CHUNK_MASK);
}

ALWAYS_INLINE ptrdiff_t row_of(place at) {
    return (ptrdiff_t)((at >> CHUNK_SHIFT) + 2 * (at >> 2 * CHUNK_SHIFT)) + row_number(0, 0);
}

/* From one to the next along Y or Z. */
ALWAYS_INLINE ptrdiff_t row_step(int axis) {
    return axis == 1 ? PADDED : 1;
}

ALWAYS_INLINE place place_step(int axis) {
    return axis == 1 ? CHUNK_SIDE * CHUNK_SIDE : CHUNK_SIDE;
}

/* Appends first + bit * stride for each set bit. */
ALWAYS_INLINE uint16_t *append_bits(uint16_t *end, uint32_t bits, place first, place stride) {
    uint16_t *last = end + count_bits(bits);
    do {
#pragma GCC unroll 4
        for (int i = 0; i < BATCH; i++, bits &= bits - 1)
            *end++ = (uint16_t)(first + (place)lowest_bit_or_32(bits) * stride);
    } while (bits);
    return last;
}

/* The row of the voxels that lie one step out from a face, then du along U and dv along V. */
ALWAYS_INLINE const uint32_t *row_beside(const mesher *m, int face, ptrdiff_t row, int du, int dv) {
    cell d = face_normal(face);
    d.axis[face_u_axis(face)] += du;
    d.axis[face_v_axis(face)] += dv;
    return m->near.rows[d.x + 1] + row + d.y * row_step(1) + d.z;
}

/* ---- Finding faces ---- */

ALWAYS_INLINE words exposed(const mesher *m, int face, ptrdiff_t row) {
    return load_words(&m->near.rows[1][row]) & ~load_words(row_beside(m, face, row, 0, 0));
}

/* Occlusion is even along an axis where the voxels before a face mirror those after it. */
ALWAYS_INLINE void find_faces(mesher *m, int face, ptrdiff_t row) {
    words uneven_u = {0}, uneven_v = {0};
#pragma GCC unroll 3
    for (int d = -1; d <= 1; d++) {
        uneven_u |= load_words(row_beside(m, face, row, -1, d)) ^
                    load_words(row_beside(m, face, row, 1, d));
        uneven_v |= load_words(row_beside(m, face, row, d, -1)) ^
                    load_words(row_beside(m, face, row, d, 1));
    }
    store_words(&m->even_u[row], exposed(m, face, row) & ~uneven_u);
    store_words(&m->even_v[row], exposed(m, face, row) & ~uneven_v);
}

/* One bit for each layer with an exposed face. */
ALWAYS_INLINE uint32_t layers_with_faces(const mesher *m, int face) {
    uint32_t layers = 0;
    FOR_EACH_BIT (y, m->near.layers) {
        words any = {0};
        for (int z = 0; z < CHUNK_SIDE; z += LANES)
            any |= exposed(m, face, row_number(y, z));
        layers |= (uint32_t)!all_lanes(any == 0) << y;
    }
    return layers;
}

/* The members of a set that have a neighbour in it along an axis. */
ALWAYS_INLINE words paired(const uint32_t *set, int axis) {
    words here = load_words(set);
    if (axis == 0)
        return here & (here << 1 | here >> 1);
    return here & (load_words(set - row_step(axis)) | load_words(set + row_step(axis)));
}

/* Puts each face of a layer in `open` if it might merge, else in `lone`. What other directions left
 * in the even sets can only keep a lone face in `open`, where it is still meshed right. */
ALWAYS_INLINE void sort_faces(mesher *m, int face, int y) {
    uint32_t no_lone = 0, no_open = 0;
    for (int z = 0; z < CHUNK_SIDE; z += LANES) {
        ptrdiff_t row = row_number(y, z);
        words open =
            paired(&m->even_u[row], face_u_axis(face)) | paired(&m->even_v[row], face_v_axis(face));
        words lone = exposed(m, face, row) & ~open;
        store_words(&m->lone[y * CHUNK_SIDE + z], lone);
        store_words(&m->open[row], open);
        no_lone |= lane_bits(lone == 0) << z;
        no_open |= lane_bits(open == 0) << z;
    }
    m->lone_rows.end =
        append_bits(m->lone_rows.end, ~no_lone, (place)y * place_step(1), CHUNK_SIDE);
    m->open_rows.end =
        append_bits(m->open_rows.end, ~no_open, (place)y * place_step(1), CHUNK_SIDE);
}

/* ---- Writing quads ---- */

typedef uint64_t corners __attribute__((vector_size(sizeof(block_quad))));

ALWAYS_INLINE const uint8_t *byte_at(const byte_cube *bytes, place at) {
    return (const uint8_t *)bytes + at;
}

ALWAYS_INLINE voxel colour_at(source from, place at) {
    return (voxel)((from.low ? *byte_at(from.low, at) : 0) |
                   (from.high ? *byte_at(from.high, at) << 8 : 0));
}

ALWAYS_INLINE unsigned ring_round(const mesher *m, int face, place at) {
    ptrdiff_t row = row_of(at);
    int x = cell_of(at).x;
    ptrdiff_t ahead = row + face_normal(face).y * row_step(1) + face_normal(face).z;
    unsigned ring = 0;
#pragma GCC unroll 3
    for (int dv = 1; dv >= -1; dv--) {
        uint64_t three = face / 2 == 0
                             ? four_bits_at(row_beside(m, face, row, -1, dv), x)
                             : m->near.wide[ahead + dv * row_step(face_v_axis(face))] >> x;
        ring = 8 * ring + (three & 7);
    }
    return ring;
}

ALWAYS_INLINE void write_quad(const mesher *m, source from, int face, place at, extent size,
                              block_quad *quad) {
    corners all;
    memcpy(&all, &from.patterns->quads[face][from.patterns->light[ring_round(m, face, at)]],
           sizeof all);
    all += (-(all >> VERTEX_CORNER & 1) & vertex_step(face_u_axis(face), size.u - 1)) +
           (-(all >> (VERTEX_CORNER + 1) & 1) & vertex_step(face_v_axis(face), size.v - 1));
    all +=
        from.origin + vertex_at(cell_of(at)) + ((block_vertex)colour_at(from, at) << VERTEX_COLOUR);
    memcpy(quad, &all, sizeof all);
}

ALWAYS_INLINE block_quad *write_lone_faces(mesher *m, source from, int face, block_quad *out) {
    uint16_t *end = m->lone_faces;
    for (const uint16_t *row = m->lone_rows.items; row < m->lone_rows.end; row++) {
        if (from.low)
            __builtin_prefetch(byte_at(from.low, *row));
        end = append_bits(end, m->lone[*row / CHUNK_SIDE], *row, 1);
    }
    /* From the top down: seen from above, what is drawn first then hides what comes later. */
    while (end > m->lone_faces) {
        __builtin_prefetch(out + 16, 1);
        write_quad(m, from, face, *--end, (extent){1, 1}, out++);
    }
    return out;
}

/* ---- Merging ----
 * Faces that touch share corners, so two that are both even along an axis have the same occlusion,
 * and one quad over both shades exactly as they would apart. */

/* The voxels of this colour in the row that holds `at`. */
ALWAYS_INLINE uint32_t row_of_colour(source from, place at, voxel colour) {
    at -= at % CHUNK_SIDE;
    uint32_t same = from.low ? bytes_equal_to(byte_at(from.low, at), (uint8_t)colour) : UINT32_MAX;
    return from.high ? same & bytes_equal_to(byte_at(from.high, at), (uint8_t)(colour >> 8)) : same;
}

/* Claims the largest quad from `at` for a face whose U axis is X, along the bits. */
ALWAYS_INLINE extent claim_along_bits(mesher *m, source from, int face, place at) {
    ptrdiff_t row = row_of(at);
    int x = cell_of(at).x, axis = face_v_axis(face);
    voxel colour = colour_at(from, at);
    uint32_t run = (m->open[row] & m->even_u[row] & row_of_colour(from, at, colour)) >> x;
    extent size = {max_int(1, lowest_bit_or_32(~run)), 1};
    uint32_t span = bit_run(x, size.u), even = m->even_v[row];
    for (;; size.v++) {
        m->open[row] &= ~span;
        row += row_step(axis);
        at += place_step(axis);
        if (span & ~(even & m->open[row] & m->even_v[row]) ||
            span & ~row_of_colour(from, at, colour))
            return size;
    }
}

/* Whether the face `steps` along an axis from `at` can join it. Never so in the rim. */
ALWAYS_INLINE bool joins(const mesher *m, source from, const uint32_t *even, place at, int axis,
                         int steps) {
    ptrdiff_t row = row_of(at), other = row + steps * row_step(axis);
    return (even[row] & even[other] & m->open[other]) >> cell_of(at).x & 1 &&
           colour_at(from, at + (place)steps * place_step(axis)) == colour_at(from, at);
}

ALWAYS_INLINE bool strip_joins(const mesher *m, source from, place at, extent size) {
    for (int u = 0; u < size.u; u++)
        if (!joins(m, from, m->even_v, at + (place)u * CHUNK_SIDE, 1, size.v))
            return false;
    return true;
}

/* The same for east and west faces, which take one bit from each row. */
ALWAYS_INLINE extent claim_across_rows(mesher *m, source from, place at) {
    uint32_t *open = &m->open[row_of(at)], others = ~(1u << cell_of(at).x);
    extent size = {1, 1};
    for (*open &= others; joins(m, from, m->even_u, at, 2, size.u); size.u++)
        open[size.u] &= others;
    for (; strip_joins(m, from, at, size); size.v++)
        for (int u = 0; u < size.u; u++)
            open[size.v * PADDED + u] &= others;
    return size;
}

/* Leaves `open` empty. */
ALWAYS_INLINE block_quad *write_merged_faces(mesher *m, source from, int face, block_quad *out) {
    for (const uint16_t *row = m->open_rows.items; row < m->open_rows.end; row++)
        for (const uint32_t *open = &m->open[row_of(*row)]; *open;) {
            place at = *row + (place)lowest_bit(*open);
            extent size = face / 2 == 0 ? claim_across_rows(m, from, at)
                                        : claim_along_bits(m, from, face, at);
            write_quad(m, from, face, at, size, out++);
        }
    return out;
}

ALWAYS_INLINE uint32_t mesh_direction(mesher *m, source from, int face, block_quad *quads) {
    uint32_t layers = layers_with_faces(m, face);
    m->lone_rows.end = m->lone_rows.items;
    m->open_rows.end = m->open_rows.items;
    FOR_EACH_BIT (y, layers)
        for (int z = 0; z < CHUNK_SIDE; z += LANES)
            find_faces(m, face, row_number(y, z));
    FOR_EACH_BIT (y, layers)
        sort_faces(m, face, y);
    return (uint32_t)(write_merged_faces(m, from, face, write_lone_faces(m, from, face, quads)) -
                      quads);
}

typedef uint32_t direction_mesher(mesher *m, source from, block_quad *quads);

/* A function to each direction, for chunks with one byte a voxel, which are nearly all. */
#define FOR_BYTES(name, face)                                                                   \
    __attribute__((noinline)) static uint32_t name(mesher *m, source from, block_quad *quads) { \
        if (!from.low)                                                                          \
            __builtin_unreachable();                                                            \
        from.high = NULL;                                                                       \
        return mesh_direction(m, from, face, quads);                                            \
    }
FOR_BYTES(mesh_west, FACE_WEST)
FOR_BYTES(mesh_east, FACE_EAST)
FOR_BYTES(mesh_down, FACE_DOWN)
FOR_BYTES(mesh_up, FACE_UP)
FOR_BYTES(mesh_north, FACE_NORTH)
FOR_BYTES(mesh_south, FACE_SOUTH)

static source source_for(const chunk *part, cell position, const quad_patterns *patterns) {
    block_vertex origin = vertex_at(chunk_region(position).min);
    if (part->cells)
        return (source){&part->cells->low, part->cells->high, patterns, origin};
    return (source){NULL, NULL, patterns, origin + ((block_vertex)part->fill << VERTEX_COLOUR)};
}

void KERNEL(mesh_blocks)(const islet_world *world, cell position, const quad_patterns *patterns,
                         block_quad *quads, uint32_t first[FACE_COUNT + 1]) {
    static direction_mesher *const for_bytes[FACE_COUNT] = {mesh_west, mesh_east,  mesh_down,
                                                            mesh_up,   mesh_north, mesh_south};
    mesher m;
    neighbourhood_gather(&m.near, world, position);
    memset(m.open, 0, sizeof m.open);
    memset(m.even_u, 0, sizeof m.even_u);
    memset(m.even_v, 0, sizeof m.even_v);
    source from = source_for(world_chunk(world, position), position, patterns);
    first[0] = 0;
#pragma GCC unroll 6
    for (int face = 0; face < FACE_COUNT; face++) {
        block_quad *out = quads + first[face];
        first[face + 1] =
            first[face] + (from.low && !from.high ? for_bytes[face](&m, from, out)
                                                  : mesh_direction(&m, from, face, out));
    }
}
