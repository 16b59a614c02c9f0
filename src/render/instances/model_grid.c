/* Makes a model's bricks from its voxels. The leaps are a chessboard distance transform for each
 * octant: a cell's empty cube is no longer than the empty run along its row, nor than one more than
 * the cubes of the six cells ahead of it in the next rows. */
#include "render/instances/model_grid.h"

#include "render/instances/model_mesh.h"

#include <string.h>

enum { PADDED_BRICK_SIDE = MODEL_BRICK_SIDE + 2, WIDEST_GRID = ISLET_MAX_SIZE / MODEL_BRICK_SIDE };

/* ---- Leaps ---- */

/* Starts every leap as the length of the run. Even octants run up X, and odd ones down. */
static void find_runs_in_row(uint32_t *row, int width) {
    const uint32_t in_even_octants = 0x01010101;
    int run = LONGEST_LEAP;
    for (int x = width - 1; x >= 0; x--) {
        run = row[x] != 0 ? min_int(run + 1, LONGEST_LEAP) : 0;
        row[x] = (uint32_t)run * in_even_octants;
    }
    run = LONGEST_LEAP;
    for (int x = 0; x < width; x++) {
        run = row[x] != 0 ? min_int(run + 1, LONGEST_LEAP) : 0;
        row[x] |= (uint32_t)run * in_even_octants << LEAP_BITS;
    }
}

/* It is in 16 bits, whose least any processor can find for a vector at once. */
static int16_t lesser(int16_t a, int16_t b) {
    return (int16_t)(a < b ? a : b);
}

static int16_t leap_in(uint32_t word, int octant) {
    return (int16_t)(word >> LEAP_BITS * octant & LONGEST_LEAP);
}

/* `ahead` are the rows next along Y, along Z and along both, which are done already. */
static void shorten_row(uint32_t *row, const uint32_t *const ahead[3], int width, int octant) {
    int16_t least[WIDEST_GRID + 2];
    least[0] = least[width + 1] = LONGEST_LEAP;
    for (int x = 0; x < width; x++)
        least[x + 1] = lesser(lesser(leap_in(ahead[0][x], octant), leap_in(ahead[1][x], octant)),
                              leap_in(ahead[2][x], octant));
    const int16_t *beyond = least + (octant & 1 ? 0 : 2);
    for (int x = 0; x < width; x++) {
        int16_t run = leap_in(row[x], octant),
                most = (int16_t)(1 + lesser(least[x + 1], beyond[x]));
        row[x] -= (uint32_t)(run - lesser(run, most)) << LEAP_BITS * octant;
    }
}

void model_grid_find_leaps(uint32_t *cells, cell size) {
    uint32_t outside[WIDEST_GRID];
    memset(outside, 255, sizeof outside);
    for (int row = 0; row < size.y * size.z; row++)
        find_runs_in_row(cells + (ptrdiff_t)row * size.x, size.x);
    for (int octant = 0; octant < 8; octant++) {
        ptrdiff_t along_y = (ptrdiff_t)size.x * size.z * (octant & 2 ? -1 : 1),
                  along_z = octant & 4 ? -size.x : size.x;
        uint32_t *farthest =
            cells + (along_y > 0) * along_y * (size.y - 1) + (along_z > 0) * along_z * (size.z - 1);
        for (int y = 0; y < size.y; y++)
            for (int z = 0; z < size.z; z++) {
                uint32_t *row = farthest - y * along_y - z * along_z;
                const uint32_t *ahead[3] = {y > 0 ? row + along_y : outside,
                                            z > 0 ? row + along_z : outside,
                                            y > 0 && z > 0 ? row + along_y + along_z : outside};
                shorten_row(row, ahead, size.x, octant);
            }
    }
}

/* ---- Bricks ---- */

/* Which voxels are solid, with a margin of one all round: [y][z], bit x. */
typedef struct padded_brick {
    uint32_t rows[PADDED_BRICK_SIDE][PADDED_BRICK_SIDE];
} padded_brick;

static void gather_rows(padded_brick *solid, const islet_world *world, cell origin) {
    for (int y = 0; y < PADDED_BRICK_SIDE; y++)
        for (int z = 0; z < PADDED_BRICK_SIDE; z++)
            solid->rows[y][z] = world_bits(world, cell_add(origin, CELL(-1, y - 1, z - 1)));
}

static uint32_t touching_air(const padded_brick *solid, int y, int z) {
    uint32_t all = UINT32_MAX;
    for (int i = 0; i < 9; i++)
        all &= solid->rows[y + i / 3][z + i % 3];
    return solid->rows[y + 1][z + 1] >> 1 & ~(all & all >> 1 & all >> 2) &
           bit_run(0, MODEL_BRICK_SIDE);
}

size_t model_brick_words(const islet_world *world, cell position) {
    cell origin = cell_scaled(position, MODEL_BRICK_SIDE);
    if (chunk_is_air(world_chunk(world, chunk_holding(origin))))
        return 0;
    padded_brick solid;
    gather_rows(&solid, world, origin);
    size_t count = 0;
    for (int y = 0; y < MODEL_BRICK_SIDE; y++)
        for (int z = 0; z < MODEL_BRICK_SIDE; z++)
            count += (size_t)count_bits(touching_air(&solid, y, z));
    return count > 0 ? MODEL_BRICK_WORDS + LOOK_WORDS * count : 0;
}

/* The voxels in front of a face, as ring_ao() takes them. */
ALWAYS_INLINE int ring_of(const padded_brick *solid, cell at, int face) {
    cell first = cell_step(at, face / 2, face % 2 * 2);
    int ring = 0;
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) {
        cell near = cell_step(cell_step(first, face_u_axis(face), i % 3), face_v_axis(face), i / 3);
        ring |= (int)(solid->rows[near.y][near.z] >> near.x & 1) << i;
    }
    return ring;
}

static void write_look(uint32_t look[LOOK_WORDS], substance what, const padded_brick *solid,
                       cell at, const quad_patterns *patterns) {
    look[1] = (what.colour & 0xffffff) | (uint32_t)what.finish.glow << 24;
    look[0] = look[2] = (uint32_t)finish_in_model(what.finish).metal << 24;
#pragma GCC unroll 6
    for (int face = 0; face < FACE_COUNT; face++)
        look[face % 2 * 2] |= (uint32_t)patterns->ao[ring_of(solid, at, face)] << face / 2 * 8;
}

void model_brick_fill(const islet_world *world, cell position, const quad_patterns *patterns,
                      uint32_t *pool, uint32_t start) {
    const int side = MODEL_BRICK_SIDE;
    cell origin = cell_scaled(position, side);
    padded_brick solid;
    gather_rows(&solid, world, origin);
    uint32_t *cells = pool + start, next_look = start + MODEL_BRICK_WORDS;
    memset(cells, 255, MODEL_BRICK_WORDS * sizeof *cells);
    for (int row = 0; row < side * side; row++)
        FOR_EACH_BIT (x, touching_air(&solid, row / side, row % side))
            cells[row * side + x] = 0;
    model_grid_find_leaps(cells, CELL(side, side, side));
    for (int i = 0; i < MODEL_BRICK_WORDS; i++) {
        if (cells[i] != 0)
            continue;
        cell at = CELL(i % side, i / (side * side), i / side % side);
        voxel entry = world_get(world, cell_add(origin, at));
        write_look(pool + next_look, palette_substance(&world->palette, entry), &solid, at,
                   patterns);
        cells[i] = next_look << LEAP_BITS;
        next_look += LOOK_WORDS;
    }
}
