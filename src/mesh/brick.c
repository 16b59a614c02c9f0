/* Halves the resolution of a chunk, or of eight bricks: a box filter over exposed faces. Colours
 * are averaged as they are displayed, which is what shrinking a picture does. */
#include "mesh/brick.h"

#include "mesh/padded_chunk.h"

#include <string.h>

/* A surface cell in the making. */
typedef struct cell_sum {
    uint32_t weight, colour[3], openness;
    uint16_t areas[FACE_COUNT]; /* in the finer level's units */
} cell_sum;

static void add_part(cell_sum *sum, const uint8_t colour[3], uint32_t openness,
                     const uint8_t areas[FACE_COUNT]) {
    uint32_t weight = seen_area(areas) * (1 + openness / 32); /* a dark corner shows less */
    sum->weight += weight;
    sum->openness += weight * openness;
    for (int i = 0; i < 3; i++)
        sum->colour[i] += weight * colour[i];
    for (int face = 0; face < FACE_COUNT; face++)
        sum->areas[face] = (uint16_t)(sum->areas[face] + areas[face]);
}

/* Areas round up, so that the thinnest thing keeps some. */
static void take_mean(const cell_sum *sum, surface_cell *out) {
    assert(sum->weight > 0);
    float share = 1 / (float)sum->weight;
    for (int i = 0; i < 3; i++)
        out->colour[i] = (uint8_t)((float)sum->colour[i] * share + 0.5f);
    out->openness = (uint8_t)((float)sum->openness * share + 0.5f);
    for (int face = 0; face < FACE_COUNT; face++)
        out->areas[face] = (uint8_t)min_int(divide_up(sum->areas[face], 4), UINT8_MAX);
}

/* Sets the box from a bit for each solid octant, each `half` voxels wide. */
static void bound_octants(surface_cell *out, unsigned octants, int half) {
    for (int i = 0; i < 3; i++) {
        out->low[i] = (uint8_t)(octants & LOW_OCTANTS[i] ? 0 : half);
        out->high[i] = (uint8_t)(octants & ~LOW_OCTANTS[i] ? 2 * half : half);
    }
}

/* Bit n of the result is set if bit 2n or 2n + 1 is. */
static uint32_t halve_row(uint32_t bits) {
    bits = (bits | bits >> 1) & 0x55555555;
    bits = (bits | bits >> 1) & 0x33333333;
    bits = (bits | bits >> 2) & 0x0f0f0f0f;
    bits = (bits | bits >> 4) & 0x00ff00ff;
    return (bits | bits >> 8) & 0xffff;
}

/* ---- From voxels ---- */

/* A row of voxels, with the nine rows round it. */
typedef struct voxel_row {
    uint64_t around[3][3]; /* [y + 1][z + 1], bit x + 1 */
    uint32_t solid, exposed[FACE_COUNT], any_exposed;
} voxel_row;

static void read_row(voxel_row *row, const padded_chunk *near, int y, int z, bool on_floor) {
    for (int i = 0; i < 9; i++)
        row->around[i / 3][i % 3] = padded_row(near, CELL(-1, y + i / 3 - 1, z + i % 3 - 1));
    row->solid = (uint32_t)(row->around[1][1] >> 1);
    row->any_exposed = 0;
#pragma GCC unroll 6
    for (int face = 0; face < FACE_COUNT; face++) {
        cell out = face_normal(face);
        uint32_t covered = (uint32_t)(row->around[out.y + 1][out.z + 1] >> (out.x + 1));
        row->exposed[face] = face == FACE_DOWN && on_floor ? 0 : row->solid & ~covered;
        row->any_exposed |= row->exposed[face];
    }
}

/* The 27 voxels round one, as bit 9(y + 1) + 3(z + 1) + x + 1. */
static uint32_t voxels_around(const voxel_row *row, int x) {
    uint32_t bits = 0;
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++)
        bits |= (uint32_t)(row->around[i / 3][i % 3] >> x & 7) << 3 * i;
    return bits;
}

/* Those in front of each face, as voxels_around() numbers them. */
static const uint32_t in_front[FACE_COUNT] = {0111111111, 0444444444, 0000000777,
                                              0777000000, 0007007007, 0700700700};
enum { EDGE_NEIGHBOURS = 0252505252 };

/* In twelfths, as the mean of a face's four corners: a voxel beside it darkens two of them. */
static int occlusion_of(uint32_t around, int face) {
    uint32_t ring = around & in_front[face];
    return count_bits(ring | (uint64_t)(ring & EDGE_NEIGHBOURS) << 32);
}

typedef struct chunk_reader {
    padded_chunk near;
    const uint32_t *colours;
    bool hidden_by_turf;
} chunk_reader;

static void add_voxel(cell_sum *sum, const chunk_reader *reader, const voxel_row *row, cell at) {
    uint32_t around = voxels_around(row, at.x);
    uint8_t areas[FACE_COUNT] = {0};
    int occlusion = 0, faces = 0;
    for (int face = 0; face < FACE_COUNT; face++)
        if (row->exposed[face] >> at.x & 1) {
            int weight = face == FACE_UP ? 4 : 1;
            areas[face] = WHOLE_FACE;
            occlusion += weight * occlusion_of(around, face);
            faces += weight;
        }
    voxel entry = chunk_get(reader->near.around[1][1][1], at.x, at.y, at.z);
    if (reader->hidden_by_turf && entry == MATERIAL_SOIL)
        entry = turf_over(&reader->near, at);
    uint32_t rgb = reader->colours[entry];
    const uint8_t colour[3] = {(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb};
    add_part(sum, colour, (uint32_t)(255 - 255 * occlusion / (12 * faces)), areas);
}

/* `rows` are the cell's four, by y + 2z. */
static surface_cell reduce_voxels(const chunk_reader *reader, const voxel_row rows[4], cell at) {
    surface_cell made = {.place = brick_place(at)};
    cell_sum sum = {0};
    unsigned solid = 0, exposed = 0;
    for (int i = 0; i < 4; i++) {
        solid |= (rows[i].solid >> 2 * at.x & 3) << 2 * i;
        exposed |= (rows[i].any_exposed >> 2 * at.x & 3) << 2 * i;
    }
    FOR_EACH_BIT (octant, exposed)
        add_voxel(&sum, reader, &rows[octant / 2],
                  cell_add(cell_scaled(at, 2), octant_offset(octant)));
    take_mean(&sum, &made);
    bound_octants(&made, solid, 1);
    return made;
}

static void reduce_row(coarse_brick *out, const chunk_reader *reader, cell first, uint32_t wanted,
                       bool on_floor) {
    uint32_t solid = 0, exposed = 0;
    for (int i = 0; i < 4; i++)
        solid |=
            (uint32_t)padded_row(&reader->near, CELL(0, 2 * first.y + i % 2, 2 * first.z + i / 2));
    if (solid == 0)
        return;
    voxel_row rows[4];
    for (int i = 0; i < 4; i++) {
        read_row(&rows[i], &reader->near, 2 * first.y + i % 2, 2 * first.z + i / 2,
                 on_floor && i % 2 == 0);
        exposed |= rows[i].any_exposed;
    }
    out->solid[first.y][first.z] = (uint16_t)(halve_row(solid) & wanted);
    FOR_EACH_BIT (x, halve_row(exposed) & wanted)
        out->surface[out->count++] = reduce_voxels(reader, rows, CELL(x, first.y, first.z));
}

void brick_from_chunk(coarse_brick *out, const islet_world *world, cell position, region wanted,
                      bool hidden_by_turf) {
    chunk_reader reader;
    reader.colours = world->palette.colours;
    reader.hidden_by_turf = hidden_by_turf;
    region voxels = {cell_scaled(wanted.min, 2), cell_scaled(wanted.max, 2)};
    padded_gather_rows(&reader.near, world, position, region_grow(voxels, 1));
    memset(out, 0, sizeof *out);
    uint32_t along_x = bit_run(wanted.min.x, wanted.max.x - wanted.min.x);
    for (int y = wanted.min.y; y < wanted.max.y; y++)
        for (int z = wanted.min.z; z < wanted.max.z; z++)
            reduce_row(out, &reader, CELL(0, y, z), along_x, position.y == 0 && y == 0);
}

/* ---- From finer bricks ---- */

enum { OCTANT_SIDE = BRICK_SIDE / 2 };

static void add_row(coarse_brick *out, int octant, int y, int z, uint32_t bits) {
    cell corner = cell_scaled(octant_offset(octant), OCTANT_SIDE);
    out->solid[corner.y + y][corner.z + z] |= (uint16_t)(bits << corner.x);
}

void brick_fill_octant(coarse_brick *out, int octant) {
    for (int i = 0; i < OCTANT_SIDE * OCTANT_SIDE; i++)
        add_row(out, octant, i / OCTANT_SIDE, i % OCTANT_SIDE, bit_run(0, OCTANT_SIDE));
}

static void extend_box(surface_cell *box, const uint8_t low[3], const uint8_t high[3],
                       cell corner) {
    for (int i = 0; i < 3; i++) {
        box->low[i] = (uint8_t)min_int(box->low[i], corner.axis[i] + low[i]);
        box->high[i] = (uint8_t)max_int(box->high[i], corner.axis[i] + high[i]);
    }
}

/* `parts` holds, for each finer cell, its number in the surface from 1 up. One that is solid and
 * has no number is full. */
static surface_cell reduce_cells(const coarse_brick *finer, const uint16_t *parts, cell at,
                                 int half) {
    const uint8_t none[3] = {0}, whole[3] = {(uint8_t)half, (uint8_t)half, (uint8_t)half};
    surface_cell made = {.low = {UINT8_MAX, UINT8_MAX, UINT8_MAX}};
    cell_sum sum = {0};
    for (int octant = 0; octant < 8; octant++) {
        cell inner = cell_add(cell_scaled(at, 2), octant_offset(octant));
        cell corner = cell_scaled(octant_offset(octant), half);
        if (parts[brick_place(inner)] > 0) {
            const surface_cell *part = &finer->surface[parts[brick_place(inner)] - 1];
            add_part(&sum, part->colour, part->openness, part->areas);
            extend_box(&made, part->low, part->high, corner);
        } else if (finer->solid[inner.y][inner.z] >> inner.x & 1) {
            extend_box(&made, none, whole, corner);
        }
    }
    take_mean(&sum, &made);
    return made;
}

void brick_add_octant(coarse_brick *out, int octant, const coarse_brick *finer, int finer_level) {
    assert(finer_level < MAX_LEVEL);
    uint16_t parts[BRICK_CELLS] = {0};
    uint8_t on_surface[OCTANT_SIDE][OCTANT_SIDE] = {0};
    for (uint32_t i = 0; i < finer->count; i++) {
        cell at = brick_cell(finer->surface[i].place);
        parts[finer->surface[i].place] = (uint16_t)(i + 1);
        on_surface[at.y / 2][at.z / 2] |= (uint8_t)(1 << at.x / 2);
    }
    for (int y = 0; y < BRICK_SIDE; y++)
        for (int z = 0; z < BRICK_SIDE; z++)
            add_row(out, octant, y / 2, z / 2, halve_row(finer->solid[y][z]));
    cell corner = cell_scaled(octant_offset(octant), OCTANT_SIDE);
    for (int y = 0; y < OCTANT_SIDE; y++)
        for (int z = 0; z < OCTANT_SIDE; z++)
            FOR_EACH_BIT (x, on_surface[y][z]) {
                surface_cell *made = &out->surface[out->count++];
                *made = reduce_cells(finer, parts, CELL(x, y, z), 1 << finer_level);
                made->place = brick_place(cell_add(corner, CELL(x, y, z)));
            }
}
