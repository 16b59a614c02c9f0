#include "mesh/patch.h"

#include <math.h>

void patch_gather(patch *near, const islet_world *world, cell position) {
    world_chunks_around(world, position, near->around);
    for (int y = -PATCH_RIM; y < CHUNK_SIDE + PATCH_RIM; y++)
        for (int z = -PATCH_RIM; z < CHUNK_SIDE + PATCH_RIM; z++) {
            const chunk **line = near->around[(y >> CHUNK_SHIFT) + 1][(z >> CHUNK_SHIFT) + 1];
            uint64_t rows[3];
            for (int i = 0; i < 3; i++)
                rows[i] = chunk_row(line[i], y & CHUNK_MASK, z & CHUNK_MASK);
            near->rows[y + PATCH_RIM][z + PATCH_RIM] = rows[0] >> (CHUNK_SIDE - PATCH_RIM) |
                                                       rows[1] << PATCH_RIM |
                                                       rows[2] << (CHUNK_SIDE + PATCH_RIM);
        }
}

/* ---- Guessing the surface ---- */

/* Of the 27 voxels round one, weighted 1, 2, 1 along each axis: 1 when all are solid. */
typedef struct blur {
    float density, slope[3];
} blur;

static blur blur_at(const patch *near, cell at) {
    int density = 0, slope[3] = {0};
    for (int dy = -1; dy <= 1; dy++)
        for (int dz = -1; dz <= 1; dz++) {
            int three = (int)(patch_row(near, cell_add(at, CELL(-1, dy, dz))) & 7);
            int weight = (2 - dy * dy) * (2 - dz * dz);
            int sum = weight * ((three & 3) + (three >> 2));
            density += sum;
            slope[0] += weight * ((three >> 2) - (three & 1));
            slope[1] += dy * sum;
            slope[2] += dz * sum;
        }
    return (blur){(float)density / 64,
                  {(float)slope[0] / 32, (float)slope[1] / 32, (float)slope[2] / 32}};
}

/* A blur wears thin things away and fills narrow gaps, so those keep their full size. */
static float room_to_move(float share_of_its_kind) {
    return 0.22f * smoothstep(0.25f, 0.45f, share_of_its_kind);
}

/* One voxel thick from this side, and going on up and down, as a trunk does. */
static bool is_post(const patch *near, cell solid, int way) {
    return way / 2 != 1 && !(patch_row(near, cell_add(solid, face_normal(way ^ 1))) & 1) &&
           patch_row(near, cell_step(solid, 1, 1)) & patch_row(near, cell_step(solid, 1, -1)) & 1;
}

crossing patch_guess(const patch *near, cell at, int way) {
    int axis = way / 2;
    bool starts_solid = way % 2;
    cell next = cell_step(at, axis, 1);
    if (is_post(near, starts_solid ? at : next, way))
        return crossing_at_face(way);
    blur solid = blur_at(near, starts_solid ? at : next),
         air = blur_at(near, starts_solid ? next : at);
    float fall = max_float(solid.density - air.density, 0.1f), outward[3];
    float from_solid = clamp((solid.density - 0.5f) / fall, 0.5f - room_to_move(solid.density),
                             0.5f + room_to_move(1 - air.density));
    for (int i = 0; i < 3; i++)
        outward[i] = -(solid.slope[i] + air.slope[i]) / 2;
    outward[axis] = starts_solid ? fall : -fall;
    uint8_t along = (uint8_t)(EDGE_PARTS * (starts_solid ? from_solid : 1 - from_solid) + 0.5f);
    crossing cut = {crossing_place(at), (uint8_t)way, along, along, {0}};
    pack_normal(outward, cut.normal);
    return cut;
}

/* ---- Ambient occlusion ---- */

static struct horizon horizon_toward(cell normal) {
    struct horizon made = {0};
    float length = sqrtf((float)(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z));
    int count = 0, number = 0;
    FOR_EACH_CELL (d, ((region){CELL(-2, -2, -2), CELL(3, 3, 3)})) {
        float ahead = (float)(d.x * normal.x + d.y * normal.y + d.z * normal.z);
        int word = number >= 5 * ROWS_IN_FIRST_WORD, bit = number++ - word * 5 * ROWS_IN_FIRST_WORD;
        if (ahead > 0.45f * length && d.x * d.x + d.y * d.y + d.z * d.z <= 9) {
            made.masks[word] |= 1ull << bit;
            count++;
        }
    }
    made.darkening = 256 * 380 / max_int(count, 1);
    return made;
}

void horizons_init(horizons *table) {
    enum { MIDDLE = NORMAL_STEPS / 2 };
    FOR_EACH_CELL (at, ((region){.max = CELL(NORMAL_STEPS, NORMAL_STEPS, NORMAL_STEPS)}))
        table->toward[at.x][at.y][at.z] =
            horizon_toward(cell_add(at, CELL(-MIDDLE, -MIDDLE, -MIDDLE)));
}
