/* The block mesher: binary greedy meshing, on rows of 32 occupancy bits and a vector of rows at
 * a time. For each direction it finds the exposed faces, and picks out those that could merge
 * with a neighbour. Most cannot, and go through a loop with no branch to mispredict; the rest
 * are covered greedily with rectangles. Everything is inlined once per direction, so that
 * offsets become constants. */
#include "mesh/blocks.h"

#include "base/simd.h"

#include <assert.h>

/* ---- The chunk and its surroundings, laid out for vector loads ---- */

enum { PADDED = CHUNK_SIDE + 2 };

/* A chunk's occupancy with a rim from its 26 neighbours. Bit x of rows[dx + 1][row_number(y, z)] is
 * the voxel at (x + dx, y, z), so a neighbour in any direction is a plain load. */
typedef struct block_neighbourhood {
    uint32_t rows[3][PADDED * PADDED];
    uint64_t wide[PADDED * PADDED]; /* the same rows, with bit x + 1 for x from -1 to 32 */
    uint32_t layers;                /* bit y: the layer has a voxel */
} block_neighbourhood;

ALWAYS_INLINE int row_number(int y, int z) {
    return (y + 1) * PADDED + z + 1;
}

/* A chunk's `solid`. All the layers of a uniform chunk are one, so reading it needs no branch. */
typedef struct solid_rows {
    const uint32_t *first;
    size_t layer_stride;
} solid_rows;

typedef struct uniform_layers {
    uint32_t air[CHUNK_SIDE], filled[CHUNK_SIDE];
} uniform_layers;

ALWAYS_INLINE solid_rows solid_rows_of(const chunk *part, const uniform_layers *uniform) {
    if (part->cells)
        return (solid_rows){(const uint32_t *)part->cells->solid, CHUNK_SIDE};
    return (solid_rows){part->fill == AIR ? uniform->air : uniform->filled, 0};
}

ALWAYS_INLINE const uint32_t *row_in(solid_rows solid, int y, int z) {
    return solid.first + (size_t)(y & CHUNK_MASK) * solid.layer_stride + (z & CHUNK_MASK);
}

/* `line` is three chunks from west to east. */
ALWAYS_INLINE void gather_rim_row(block_neighbourhood *near, const solid_rows line[3], int y,
                                  int z) {
    uint32_t row = *row_in(line[1], y, z);
    near->rows[0][row_number(y, z)] = row << 1 | *row_in(line[0], y, z) >> CHUNK_MASK;
    near->rows[1][row_number(y, z)] = row;
    near->rows[2][row_number(y, z)] = row >> 1 | *row_in(line[2], y, z) << CHUNK_MASK;
}

/* From `first` up to, but without, `end`: layers that lie in one level of chunks. */
static void gather_layers(block_neighbourhood *restrict near, const chunk *around[3][3],
                          const uniform_layers *uniform, int first, int end) {
    solid_rows solid[3][3];
    for (int i = 0; i < 9; i++)
        solid[i / 3][i % 3] = solid_rows_of(around[i / 3][i % 3], uniform);
    for (int y = first; y < end; y++) {
#pragma GCC unroll 2
        for (int z = 0; z < CHUNK_SIDE; z += LANES) {
            words row = load_words(row_in(solid[1][1], y, z));
            words west = load_words(row_in(solid[1][0], y, z));
            words east = load_words(row_in(solid[1][2], y, z));
            store_words(&near->rows[0][row_number(y, z)], row << 1 | west >> CHUNK_MASK);
            store_words(&near->rows[1][row_number(y, z)], row);
            store_words(&near->rows[2][row_number(y, z)], row >> 1 | east << CHUNK_MASK);
        }
        gather_rim_row(near, solid[0], y, -1);
        gather_rim_row(near, solid[2], y, CHUNK_SIDE);
    }
}

static uint32_t occupied_layers(solid_rows solid) {
    uint32_t layers = 0;
    for (int y = 0; y < CHUNK_SIDE; y++) {
        words any = {0};
#pragma GCC unroll 8
        for (int z = 0; z < CHUNK_SIDE; z += LANES)
            any |= load_words(row_in(solid, y, z));
        layers |= (uint32_t)any_lane(any != 0) << y;
    }
    return layers;
}

/* Unpacked cells have been written lately, so they need none of this. */
static inline void prefetch_colours(const chunk_cells *cells) {
    size_t end = cells && cells->is_packed ? cells_size(cells) : 0;
    for (size_t offset = offsetof(chunk_cells, numbers); offset < end; offset += 64)
        __builtin_prefetch((const char *)cells + offset);
}

/* Leaves out the layers that are more than one above the chunk's highest voxel. */
static inline void neighbourhood_gather(block_neighbourhood *near, const islet_world *world,
                                        cell position) {
    const chunk *around[3][3][3];
    world_chunks_around(world, position, around);
    uniform_layers uniform;
    memset(uniform.air, 0, sizeof uniform.air);
    memset(uniform.filled, 0xff, sizeof uniform.filled);
    near->layers = occupied_layers(solid_rows_of(around[1][1][1], &uniform));
    if (near->layers == 0)
        return;
    prefetch_colours(around[1][1][1]->cells);
    int end = highest_bit(near->layers) + 2;
    gather_layers(near, around[0], &uniform, -1, 0);
    gather_layers(near, around[1], &uniform, 0, min_int(end, CHUNK_SIDE));
    if (end > CHUNK_SIDE)
        gather_layers(near, around[2], &uniform, CHUNK_SIDE, end);
}

/* ---- The mesher's state ---- */

/* A set of faces, as [y + 1][z + 1] with bit x, in a rim of zeros. row_number() indexes it, as
 * it does the neighbourhood. */
typedef uint32_t face_set[PADDED * PADDED];

/* A voxel's index in its chunk: y, z and x in five bits each. */
typedef size_t voxel_index;

enum { UNROLL = 4 }; /* list entries written at a time, so that the loop is predictable */

/* Rows that have faces, each by the index of its voxel at x = 0. */
typedef struct face_row_list {
    uint16_t *end;
    uint16_t items[CHUNK_SIDE * CHUNK_SIDE + UNROLL];
} face_row_list;

typedef struct greedy_mesher {
    block_neighbourhood near;
    uint32_t layers_facing[FACE_COUNT]; /* bit y: the layer has an exposed face */
    face_set mergeable;                 /* might merge, and is in no quad yet */
    face_set even_u, even_v; /* exposed, with occlusion that does not change along the axis */
    uint32_t single[CHUNK_SIDE * CHUNK_SIDE]; /* cannot merge; as [y][z], with no rim */
    face_row_list single_rows, mergeable_rows;
    uint16_t columns[CHUNK_SIDE * CHUNK_SIDE]; /* [z][x]: where each starts in the cells' bytes */
    uint32_t column_changes[CHUNK_SIDE];       /* [z], bit x: it is not the one to its west */
    uint16_t single_faces[CHUNK_SIDE * CHUNK_SIDE * CHUNK_SIDE / 2 + UNROLL];
} greedy_mesher;

/* What stays the same for a whole chunk. Passed by value, it stays in registers. */
typedef struct quad_inputs {
    const chunk_cells *cells; /* NULL for a uniform chunk */
    bool is_wide;             /* as the cells say, but here it can be a constant */
    const quad_patterns *patterns;
    block_vertex origin; /* with the colour of a uniform chunk */
} quad_inputs;

typedef struct quad_size {
    int u, v;
} quad_size;

ALWAYS_INLINE cell cell_of(voxel_index at) {
    return CELL(at & CHUNK_MASK, (int)(at >> 2 * CHUNK_SHIFT), at >> CHUNK_SHIFT & CHUNK_MASK);
}

ALWAYS_INLINE ptrdiff_t row_of(voxel_index at) {
    return (ptrdiff_t)((at >> CHUNK_SHIFT) + 2 * (at >> 2 * CHUNK_SHIFT)) + row_number(0, 0);
}

/* From one row, or one voxel's index, to the next along Y or Z. */
ALWAYS_INLINE ptrdiff_t row_step(int axis) {
    return axis == 1 ? PADDED : 1;
}

ALWAYS_INLINE voxel_index index_step(int axis) {
    return axis == 1 ? CHUNK_SIDE * CHUNK_SIDE : CHUNK_SIDE;
}

/* Appends first + bit * stride for each set bit. */
ALWAYS_INLINE uint16_t *append_bits(uint16_t *end, uint32_t bits, voxel_index first,
                                    voxel_index stride) {
    uint16_t *last = end + count_bits(bits);
    do {
#pragma GCC unroll 4
        for (int i = 0; i < UNROLL; i++, bits &= bits - 1)
            *end++ = (uint16_t)(first + (voxel_index)lowest_bit_or_32(bits) * stride);
    } while (bits);
    return last;
}

/* The row of the voxels that lie one step out from a face, then du along U and dv along V. */
ALWAYS_INLINE const uint32_t *row_beside(const greedy_mesher *m, int face, ptrdiff_t row, int du,
                                         int dv) {
    cell d = face_normal(face);
    d.axis[face_u_axis(face)] += du;
    d.axis[face_v_axis(face)] += dv;
    return m->near.rows[d.x + 1] + row + d.y * row_step(1) + d.z;
}

/* ---- Finding faces ---- */

ALWAYS_INLINE words exposed(const greedy_mesher *m, int face, ptrdiff_t row) {
    return load_words(&m->near.rows[1][row]) & ~load_words(row_beside(m, face, row, 0, 0));
}

/* Occlusion is even along an axis where the voxels before a face mirror those after it. */
ALWAYS_INLINE void find_faces(greedy_mesher *m, int face, ptrdiff_t row) {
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

/* Returns those with a face in any direction. */
static uint32_t find_layers_with_faces(greedy_mesher *m) {
    uint32_t layers[FACE_COUNT] = {0}, all = 0;
    FOR_EACH_BIT (y, m->near.layers)
#pragma GCC unroll 6
        for (int face = 0; face < FACE_COUNT; face++) {
            words any = {0};
#pragma GCC unroll 8
            for (int z = 0; z < CHUNK_SIDE; z += LANES)
                any |= exposed(m, face, row_number(y, z));
            layers[face] |= (uint32_t)!all_lanes(any == 0) << y;
        }
    for (int face = 0; face < FACE_COUNT; face++) {
        m->layers_facing[face] = layers[face];
        all |= layers[face];
    }
    return all;
}

/* The members of a set that have a neighbour in it along an axis. */
ALWAYS_INLINE words with_neighbour(const uint32_t *set, int axis) {
    words here = load_words(set);
    if (axis == 0)
        return here & (here << 1 | here >> 1);
    return here & (load_words(set - row_step(axis)) | load_words(set + row_step(axis)));
}

/* Puts each face of a layer in `mergeable` or in `single`. Bits that earlier directions left in
 * the even sets can at worst make a single face mergeable, and it is then still meshed right. */
ALWAYS_INLINE void classify_faces(greedy_mesher *m, int face, int y) {
    uint32_t no_single = 0, no_mergeable = 0;
#pragma GCC unroll 2
    for (int z = 0; z < CHUNK_SIDE; z += LANES) {
        ptrdiff_t row = row_number(y, z);
        words mergeable = with_neighbour(&m->even_u[row], face_u_axis(face)) |
                          with_neighbour(&m->even_v[row], face_v_axis(face));
        words single = exposed(m, face, row) & ~mergeable;
        store_words(&m->single[y * CHUNK_SIDE + z], single);
        store_words(&m->mergeable[row], mergeable);
        no_single |= lane_bits(single == 0) << z;
        no_mergeable |= lane_bits(mergeable == 0) << z;
    }
    m->single_rows.end =
        append_bits(m->single_rows.end, ~no_single, (voxel_index)y * index_step(1), CHUNK_SIDE);
    m->mergeable_rows.end = append_bits(m->mergeable_rows.end, ~no_mergeable,
                                        (voxel_index)y * index_step(1), CHUNK_SIDE);
}

/* ---- Writing quads ---- */

typedef uint64_t quad_vector __attribute__((vector_size(sizeof(block_quad))));

/* `column` is an offset in the cells' bytes. */
ALWAYS_INLINE voxel colour_in(quad_inputs in, size_t column, int y) {
    const uint8_t *low = in.cells->bytes + in.cells->layers[y];
    const uint8_t *high = in.cells->bytes + (in.is_wide ? in.cells->layers[CHUNK_SIDE + y] : 0);
    return (voxel)(low[column] | (in.is_wide ? high[column] << 8 : 0));
}

ALWAYS_INLINE voxel colour_at(const greedy_mesher *m, quad_inputs in, voxel_index at) {
    return in.cells ? colour_in(in, m->columns[at % index_step(1)], cell_of(at).y) : 0;
}

/* vertex_at(cell_of(at)), with one mask for all three fields. */
ALWAYS_INLINE block_vertex vertex_in_chunk(voxel_index at) {
    _Static_assert(VERTEX_X == 0 && VERTEX_Y == 16 && VERTEX_Z == 32,
                   "no other bits reach a field");
    block_vertex bits = at;
    return (bits | bits << (VERTEX_Y - 2 * CHUNK_SHIFT) | bits << (VERTEX_Z - CHUNK_SHIFT)) &
           vertex_at(CELL(CHUNK_MASK, CHUNK_MASK, CHUNK_MASK));
}

/* The nine voxels that decide a face's occlusion, as quad_patterns indexes them. */
ALWAYS_INLINE unsigned ring_in_front(const greedy_mesher *m, int face, voxel_index at) {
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

/* Takes the unit quad with this occlusion, stretches its far corners, and moves it into place. */
ALWAYS_INLINE void write_quad(const greedy_mesher *m, quad_inputs in, int face, voxel_index at,
                              quad_size size, block_quad *quad) {
    quad_vector all;
    memcpy(&all, &in.patterns->quads[face][in.patterns->ao[ring_in_front(m, face, at)]],
           sizeof all);
    all += (-(all >> VERTEX_CORNER & 1) & vertex_step(face_u_axis(face), size.u - 1)) +
           (-(all >> (VERTEX_CORNER + 1) & 1) & vertex_step(face_v_axis(face), size.v - 1));
    all += in.origin + vertex_in_chunk(at) + ((block_vertex)colour_at(m, in, at) << VERTEX_COLOUR);
    memcpy(quad, &all, sizeof all);
}

ALWAYS_INLINE block_quad *write_single_faces(greedy_mesher *m, quad_inputs in, int face,
                                             block_quad *out) {
    uint16_t *end = m->single_faces;
    for (const uint16_t *row = m->single_rows.items; row < m->single_rows.end; row++)
        end = append_bits(end, m->single[*row / CHUNK_SIDE], *row, 1);
    /* From the top down: seen from above, what is drawn first then hides what comes later. */
    while (end > m->single_faces) {
        __builtin_prefetch(out + 16, 1);
        write_quad(m, in, face, *--end, (quad_size){1, 1}, out++);
    }
    return out;
}

/* ---- Merging ----
 * Faces that touch share corners, so two that are both even along an axis have the same occlusion,
 * and one quad over both shades exactly as they would apart. */

/* Of a run of voxels along X from `at`, a mask whose lowest is the first not of this
 * colour; 0 if all are. In packed cells the colour can change only where the column does. */
ALWAYS_INLINE uint32_t end_of_colour(const greedy_mesher *m, quad_inputs in, voxel_index at,
                                     voxel colour, uint32_t run) {
    if (!in.cells)
        return 0;
    voxel_index row = at - at % CHUNK_SIDE;
    if (!in.cells->is_packed) {
        uint32_t same = bytes_equal_to(in.cells->bytes + row, (uint8_t)colour);
        if (in.is_wide)
            same &=
                bytes_equal_to(in.cells->bytes + sizeof(byte_cube) + row, (uint8_t)(colour >> 8));
        return run & ~same;
    }
    if (colour_at(m, in, at) != colour)
        return run;
    const uint16_t *columns = &m->columns[row % index_step(1)];
    uint32_t doubtful = run & (run - 1) & m->column_changes[cell_of(at).z];
    while (doubtful != 0 &&
           colour_in(in, columns[lowest_bit_or_32(doubtful)], cell_of(at).y) == colour)
        doubtful &= doubtful - 1;
    return doubtful;
}

/* Grows the largest quad from `at`, and takes its faces out of `mergeable`. This is for faces
 * whose U axis is X, which runs along the bits of a row. */
ALWAYS_INLINE quad_size grow_along_bits(greedy_mesher *m, quad_inputs in, int face,
                                        voxel_index at) {
    ptrdiff_t row = row_of(at);
    int x = cell_of(at).x, axis = face_v_axis(face);
    voxel colour = colour_at(m, in, at);
    uint32_t even_run = (m->mergeable[row] & m->even_u[row]) >> x;
    uint32_t run = bit_run(x, max_int(1, lowest_bit_or_32(~even_run)));
    quad_size size = {lowest_bit_or_32(~(run >> x) | end_of_colour(m, in, at, colour, run) >> x),
                      1};
    uint32_t span = bit_run(x, size.u), even = m->even_v[row];
    for (;; size.v++) {
        m->mergeable[row] &= ~span;
        row += row_step(axis);
        at += index_step(axis);
        if (span & ~(even & m->mergeable[row] & m->even_v[row]) ||
            end_of_colour(m, in, at, colour, span))
            return size;
    }
}

/* Whether the face `steps` along an axis from `at` can join it. Never so in the rim. */
ALWAYS_INLINE bool joins(const greedy_mesher *m, quad_inputs in, const uint32_t *even,
                         voxel_index at, int axis, int steps) {
    ptrdiff_t row = row_of(at), other = row + steps * row_step(axis);
    return (even[row] & even[other] & m->mergeable[other]) >> cell_of(at).x & 1 &&
           colour_at(m, in, at + (voxel_index)steps * index_step(axis)) == colour_at(m, in, at);
}

ALWAYS_INLINE bool strip_joins(const greedy_mesher *m, quad_inputs in, voxel_index at,
                               quad_size size) {
    for (int u = 0; u < size.u; u++)
        if (!joins(m, in, m->even_v, at + (voxel_index)u * CHUNK_SIDE, 1, size.v))
            return false;
    return true;
}

/* The same for east and west faces, which take one bit from each row. */
ALWAYS_INLINE quad_size grow_across_rows(greedy_mesher *m, quad_inputs in, voxel_index at) {
    uint32_t *mergeable = &m->mergeable[row_of(at)], others = ~(1u << cell_of(at).x);
    quad_size size = {1, 1};
    *mergeable &= others;
    for (; joins(m, in, m->even_u, at, 2, size.u); size.u++)
        mergeable[size.u] &= others;
    for (; strip_joins(m, in, at, size); size.v++)
        for (int u = 0; u < size.u; u++)
            mergeable[size.v * PADDED + u] &= others;
    return size;
}

/* Leaves `mergeable` empty, for the next direction. */
ALWAYS_INLINE block_quad *write_merged_faces(greedy_mesher *m, quad_inputs in, int face,
                                             block_quad *out) {
    for (const uint16_t *row = m->mergeable_rows.items; row < m->mergeable_rows.end; row++)
        for (const uint32_t *mergeable = &m->mergeable[row_of(*row)]; *mergeable;) {
            voxel_index at = *row + (voxel_index)lowest_bit(*mergeable);
            quad_size size =
                face / 2 == 0 ? grow_across_rows(m, in, at) : grow_along_bits(m, in, face, at);
            write_quad(m, in, face, at, size, out++);
        }
    return out;
}

ALWAYS_INLINE uint32_t mesh_direction(greedy_mesher *m, quad_inputs in, int face,
                                      block_quad *quads) {
    uint32_t layers = m->layers_facing[face];
    m->single_rows.end = m->single_rows.items;
    m->mergeable_rows.end = m->mergeable_rows.items;
    FOR_EACH_BIT (y, layers)
#pragma GCC unroll 2
        for (int z = 0; z < CHUNK_SIDE; z += LANES)
            find_faces(m, face, row_number(y, z));
    FOR_EACH_BIT (y, layers)
        classify_faces(m, face, y);
    block_quad *end = write_single_faces(m, in, face, quads);
    end = write_merged_faces(m, in, face, end);
    return (uint32_t)(end - quads);
}

typedef uint32_t direction_mesher(greedy_mesher *m, quad_inputs in, block_quad *quads);

/* A specialised function for each direction, for chunks with one byte a voxel, which are nearly
 * all. */
#define FOR_BYTES(name, face)                                                        \
    __attribute__((noinline)) static uint32_t name(greedy_mesher *m, quad_inputs in, \
                                                   block_quad *quads) {              \
        if (!in.cells)                                                               \
            __builtin_unreachable();                                                 \
        in.is_wide = false;                                                          \
        return mesh_direction(m, in, face, quads);                                   \
    }
FOR_BYTES(mesh_west, FACE_WEST)
FOR_BYTES(mesh_east, FACE_EAST)
FOR_BYTES(mesh_down, FACE_DOWN)
FOR_BYTES(mesh_up, FACE_UP)
FOR_BYTES(mesh_north, FACE_NORTH)
FOR_BYTES(mesh_south, FACE_SOUTH)

static quad_inputs quad_inputs_for(const chunk *part, cell position,
                                   const quad_patterns *patterns) {
    block_vertex origin = vertex_at(chunk_region(position).min);
    if (part->cells)
        return (quad_inputs){part->cells, part->cells->is_wide, patterns, origin};
    return (quad_inputs){NULL, false, patterns,
                         origin + ((block_vertex)part->fill << VERTEX_COLOUR)};
}

/* Those of a row's columns that may differ from the one to their west. */
ALWAYS_INLINE uint32_t column_changes(const chunk_cells *cells, int z) {
    const uint8_t *row = cells->numbers[z];
    /* The first column's bit is never used, so any byte will do for its neighbour. */
    const uint8_t *west =
        (const uint8_t *)cells + offsetof(chunk_cells, numbers) + z * CHUNK_SIDE - 1;
    uint8_t differences[CHUNK_SIDE];
    for (int x = 0; x < CHUNK_SIDE; x++)
        differences[x] = row[x] ^ west[x];
    return ~bytes_equal_to(differences, 0);
}

/* cells_column() for them all at once, in vectors. */
static void find_columns(greedy_mesher *restrict m, const chunk_cells *restrict cells) {
    uint16_t stride = (uint16_t)cells->column_stride;
    for (int z = 0; z < CHUNK_SIDE; z++) {
        const uint8_t *numbers = cells->numbers[z];
        for (int x = 0; x < CHUNK_SIDE; x++)
            m->columns[z * CHUNK_SIDE + x] = (uint16_t)(cells->pages[z] + numbers[x] * stride);
        m->column_changes[z] = column_changes(cells, z);
    }
}

/* Nothing reads farther than one layer from a face. */
static void prepare_layers(greedy_mesher *m, int lowest, int highest) {
    int start = row_number(lowest, -1), end = row_number(highest + 1, -1);
    for (int row = start; row < end; row++)
        m->near.wide[row] = m->near.rows[0][row] | (uint64_t)m->near.rows[2][row] << 2;
    size_t bytes = (size_t)(end - start) * sizeof(uint32_t);
    memset(m->mergeable + start, 0, bytes);
    memset(m->even_u + start, 0, bytes);
    memset(m->even_v + start, 0, bytes);
}

void KERNEL(mesh_blocks)(const islet_world *world, cell position, const quad_patterns *patterns,
                         block_quad *quads, uint32_t first[FACE_COUNT + 1]) {
    static direction_mesher *const for_bytes[FACE_COUNT] = {mesh_west, mesh_east,  mesh_down,
                                                            mesh_up,   mesh_north, mesh_south};
    greedy_mesher m;
    neighbourhood_gather(&m.near, world, position);
    uint32_t layers = find_layers_with_faces(&m);
    memset(first, 0, (FACE_COUNT + 1) * sizeof *first);
    if (layers == 0)
        return;
    prepare_layers(&m, lowest_bit(layers) - 1, highest_bit(layers) + 1);
    quad_inputs in = quad_inputs_for(world_chunk(world, position), position, patterns);
    if (in.cells)
        find_columns(&m, in.cells);
#pragma GCC unroll 6
    for (int face = 0; face < FACE_COUNT; face++) {
        block_quad *out = quads + first[face];
        first[face + 1] =
            first[face] + (in.cells && !in.is_wide ? for_bytes[face](&m, in, out)
                                                   : mesh_direction(&m, in, face, out));
    }
    assert(first[FACE_COUNT] <= MAX_CHUNK_QUADS);
}
