/* Estimates a smooth surface from bare voxels, for worlds and edits that store no crossings. A
 * 3x3x3 binomial blur turns occupancy into a density: the surface is where that passes one half,
 * and its normal is against the gradient. */
#include "mesh/padded_chunk.h"

#include <math.h>

void padded_gather_rows(padded_chunk *near, const islet_world *world, cell position, region box) {
    world_chunks_around(world, position, near->around);
    for (int y = box.min.y; y < box.max.y; y++)
        for (int z = box.min.z; z < box.max.z; z++) {
            const chunk **line = near->around[(y >> CHUNK_SHIFT) + 1][(z >> CHUNK_SHIFT) + 1];
            uint64_t rows[3];
            for (int i = 0; i < 3; i++)
                rows[i] = chunk_row(line[i], y & CHUNK_MASK, z & CHUNK_MASK);
            near->rows[y + PADDING][z + PADDING] = rows[0] >> (CHUNK_SIDE - PADDING) |
                                                   rows[1] << PADDING |
                                                   rows[2] << (CHUNK_SIDE + PADDING);
        }
}

void padded_gather(padded_chunk *near, const islet_world *world, cell position) {
    padded_gather_rows(near, world, position, region_grow(chunk_region(CELL(0, 0, 0)), PADDING));
}

/* ---- Estimating a crossing ---- */

/* Of the 27 voxels round one, weighted 1, 2, 1 along each axis: 1 when all are solid. */
typedef struct blurred_density {
    float density, slope[3];
} blurred_density;

static blurred_density blur_at(const padded_chunk *near, cell at) {
    int density = 0, slope[3] = {0};
    for (int dy = -1; dy <= 1; dy++)
        for (int dz = -1; dz <= 1; dz++) {
            int three = (int)(padded_row(near, cell_add(at, CELL(-1, dy, dz))) & 7);
            int weight = (2 - dy * dy) * (2 - dz * dz);
            int sum = weight * ((three & 3) + (three >> 2));
            density += sum;
            slope[0] += weight * ((three >> 2) - (three & 1));
            slope[1] += dy * sum;
            slope[2] += dz * sum;
        }
    return (blurred_density){(float)density / 64,
                             {(float)slope[0] / 32, (float)slope[1] / 32, (float)slope[2] / 32}};
}

/* How far a crossing may move from the voxel's face. A blur wears thin things away and fills
 * narrow gaps, so a voxel with few like it round it keeps its full size. */
static float room_to_move(float share_alike) {
    return 0.22f * smoothstep(0.25f, 0.45f, share_alike);
}

/* One voxel thick from this side, and going on up and down, as a trunk does. */
static bool is_thin_column(const padded_chunk *near, cell solid, int way) {
    return way / 2 != 1 && !(padded_row(near, cell_add(solid, face_normal(way ^ 1))) & 1) &&
           padded_row(near, cell_above(solid)) & padded_row(near, cell_beneath(solid)) & 1;
}

crossing estimate_crossing(const padded_chunk *near, cell at, int way) {
    int axis = way / 2;
    bool starts_solid = way % 2;
    cell next = cell_step(at, axis, 1);
    if (is_thin_column(near, starts_solid ? at : next, way))
        return crossing_at_face(way);
    blurred_density solid = blur_at(near, starts_solid ? at : next),
                    air = blur_at(near, starts_solid ? next : at);
    float fall = max_float(solid.density - air.density, 0.1f), outward[3];
    float from_solid = clamp((solid.density - 0.5f) / fall, 0.5f - room_to_move(solid.density),
                             0.5f + room_to_move(1 - air.density));
    for (int i = 0; i < 3; i++)
        outward[i] = -(solid.slope[i] + air.slope[i]) / 2;
    outward[axis] = starts_solid ? fall : -fall;
    uint8_t along = (uint8_t)(EDGE_PARTS * (starts_solid ? from_solid : 1 - from_solid) + 0.5f);
    crossing estimate = {crossing_place(at), (uint8_t)way, along, along, {0}};
    pack_normal(outward, estimate.normal);
    return estimate;
}

/* ---- Ambient occlusion ---- */

static struct hemisphere hemisphere_toward(cell normal) {
    struct hemisphere made = {0};
    float length = sqrtf((float)(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z));
    int count = 0, number = 0;
    FOR_EACH_CELL (d, ((region){CELL(-2, -2, -2), CELL(3, 3, 3)})) {
        float ahead = (float)(d.x * normal.x + d.y * normal.y + d.z * normal.z);
        int half = number >= 5 * ROWS_IN_FIRST_MASK;
        int bit = number - half * 5 * ROWS_IN_FIRST_MASK;
        number++;
        if (ahead > 0.45f * length && d.x * d.x + d.y * d.y + d.z * d.z <= 9) {
            made.masks[half] |= 1ull << bit;
            count++;
        }
    }
    made.darkening = 256 * 380 / max_int(count, 1);
    return made;
}

void hemisphere_table_init(hemisphere_table *table) {
    enum { MIDDLE = NORMAL_STEPS / 2 };
    FOR_EACH_CELL (at, ((region){.max = CELL(NORMAL_STEPS, NORMAL_STEPS, NORMAL_STEPS)}))
        table->toward[at.x][at.y][at.z] =
            hemisphere_toward(cell_add(at, CELL(-MIDDLE, -MIDDLE, -MIDDLE)));
}
