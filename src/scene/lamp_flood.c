/* A breadth-first flood from each lamp through the air, a row of bits at a time, so that walls stop
 * its light. Brightness falls by the inverse square of the true distance, which keeps pools of
 * light round. Each step that the flood took beyond the shortest way counts as more distance, so
 * that light fades quickly round a corner. */
#include "scene/lamp_flood.h"

#include <stdlib.h>
#include <string.h>

enum {
    FLOOD_SIDE = 2 * LAMP_REACH + 1,
    MAX_STEPS = 26,            /* to the edge of the reach, along a diagonal */
    SUM_SIDE = CHUNK_SIDE + 2, /* a chunk, and the voxels that touch its corners */
};

/* A voxel of radiance 1 lights a face at distance 1 to 1.2 / pi. That is taken for every face,
 * since bounced light makes up for those that are turned away. */
static const float LIGHT_BY_POWER = 0.4f;
static const float SOFTENING = 4;     /* added to the squared distance: a lamp is not a point */
static const float DETOUR_COST = 1;   /* in voxels, for each step out of the way */
static const float FAINTEST = 0.004f; /* light that is worth carrying */

/* The cube round a lamp, as [1 + y][1 + z] and bit x. Its rim is always empty. */
typedef struct bit_cube {
    uint32_t rows[FLOOD_SIDE + 2][FLOOD_SIDE + 3];
} bit_cube;

struct flood_space {
    const islet_world *world;
    region wanted; /* the voxels whose light is summed */
    bit_cube open, fronts[2];
    vec3s sums[SUM_SIDE][SUM_SIDE][SUM_SIDE]; /* [y][z][x], from wanted.min */
};

flood_space *flood_space_create(allocator *memory) {
    return NEW(memory, flood_space);
}

static vec3s *sum_at(flood_space *space, cell at) {
    cell low = space->wanted.min;
    return &space->sums[at.y - low.y][at.z - low.z][at.x - low.x];
}

/* ---- One lamp ---- */

static void start_flood(flood_space *space, const voxel_lamp *source) {
    cell low = lamp_region(source).min;
    for (int y = 0; y < FLOOD_SIDE; y++)
        for (int z = 0; z < FLOOD_SIDE; z++)
            space->open.rows[1 + y][1 + z] =
                ~world_bits(space->world, cell_add(low, CELL(0, y, z))) & bit_run(0, FLOOD_SIDE);
    memset(space->fronts, 0, sizeof space->fronts);
    cell from = cell_sub(source->corner, low);
    for (int row = 0; row < LAMP_SIDE * LAMP_SIDE; row++)
        space->fronts[0].rows[1 + from.y + row / LAMP_SIDE][1 + from.z + row % LAMP_SIDE] =
            (uint32_t)(source->voxels >> LAMP_SIDE * row & 15) << from.x;
}

/* Moves the front on by a voxel. False if it has nowhere left to go. */
static bool advance(bit_cube *restrict open, const bit_cube *restrict front,
                    bit_cube *restrict next, int step) {
    int spread = min_int(step + LAMP_SIDE, LAMP_REACH);
    uint32_t any = 0;
    for (int y = 1 + LAMP_REACH - spread; y <= 1 + LAMP_REACH + spread; y++)
        for (int z = 1; z <= FLOOD_SIDE + 1; z++) {
            uint32_t row = front->rows[y][z];
            uint32_t reached =
                (row << 1 | row >> 1 | front->rows[y][z - 1] | front->rows[y][z + 1] |
                 front->rows[y - 1][z] | front->rows[y + 1][z]) &
                open->rows[y][z];
            next->rows[y][z] = reached;
            open->rows[y][z] &= ~reached;
            any |= reached;
        }
    return any != 0;
}

static float falloff(const voxel_lamp *source, cell at, int step, float reach_squared) {
    cell middle = lamp_middle(source);
    float squared = glms_vec3_distance2(centre_of_cell(at), source->centre);
    int detour = step - abs(at.x - middle.x) - abs(at.y - middle.y) - abs(at.z - middle.z);
    if (detour > 0) {
        float distance = sqrtf(squared) + DETOUR_COST * (float)detour;
        squared = distance * distance;
    }
    float share = squared / reach_squared, window = max_float(1 - share * share, 0);
    return LIGHT_BY_POWER * window * window / (squared + SOFTENING);
}

static void flood_lamp(void *context, const voxel_lamp *source) {
    flood_space *space = context;
    float reach = clamp(sqrtf(LIGHT_BY_POWER * glms_vec3_max(source->power) / FAINTEST), LAMP_SIDE,
                        LAMP_REACH);
    cell low = lamp_region(source).min;
    region box = region_overlap(lamp_region(source), space->wanted);
    uint32_t columns = bit_run(box.min.x - low.x, box.max.x - box.min.x);
    start_flood(space, source);
    for (int step = 1; step <= MAX_STEPS; step++) {
        bit_cube *front = &space->fronts[step % 2];
        if (!advance(&space->open, &space->fronts[1 - step % 2], front, step))
            return;
        for (int y = box.min.y; y < box.max.y; y++)
            for (int z = box.min.z; z < box.max.z; z++)
                FOR_EACH_BIT (x, front->rows[1 + y - low.y][1 + z - low.z] & columns) {
                    cell at = CELL(low.x + x, y, z);
                    vec3s *sum = sum_at(space, at);
                    *sum =
                        vec3_muladd(*sum, source->power, falloff(source, at, step, reach * reach));
                }
    }
}

/* ---- From voxels to their corners ---- */

static uint32_t encode_sample(vec3s light) {
    uint32_t sample = 0;
    for (int i = 0; i < 3; i++)
        sample = sample << 8 |
                 (uint32_t)(255 * sqrtf(min_float(light.raw[i] / BRIGHTEST_LAMPLIGHT, 1)) + 0.5f);
    return sample;
}

/* A corner takes the mean of the air round it, so that solids neither darken it nor pass light.
 * Returns whether any has light. */
static bool fill_row(flood_space *space, cell first, uint32_t samples[LIGHT_SAMPLES]) {
    vec3s columns[LIGHT_SAMPLES + 1] = {0};
    int air[LIGHT_SAMPLES + 1] = {0};
    for (int i = 0; i < 4; i++) {
        cell start = cell_add(first, CELL(-1, i / 2 - 1, i % 2 - 1));
        uint32_t open = ~world_bits(space->world, start);
        const vec3s *sums = sum_at(space, start);
        for (int x = 0; x <= LIGHT_SAMPLES; x++) {
            columns[x] = glms_vec3_add(columns[x], sums[x]);
            air[x] += (int)(open >> x & 1);
        }
    }
    uint32_t any = 0;
    for (int x = 0; x < LIGHT_SAMPLES; x++) {
        vec3s sum = glms_vec3_add(columns[x], columns[x + 1]);
        samples[x] = glms_vec3_max(sum) > 0
                         ? encode_sample(glms_vec3_divs(sum, (float)(air[x] + air[x + 1])))
                         : 0;
        any |= samples[x];
    }
    return any != 0;
}

uint8_t flood_octants(flood_space *space, const lamp_volume *volume, cell position,
                      uint8_t octants) {
    region voxels = {0};
    FOR_EACH_BIT (octant, octants)
        voxels = region_union(voxels, light_brick_region(octant_brick(position, octant)));
    space->world = volume->changes.world;
    space->wanted = region_grow(voxels, 1);
    memset(space->sums, 0, (size_t)region_sides(space->wanted).y * sizeof space->sums[0]);
    lamps_near(volume, space->wanted, flood_lamp, space);
    uint8_t lit = 0;
    FOR_EACH_BIT (octant, octants) {
        cell brick = octant_brick(position, octant), low = light_brick_region(brick).min;
        uint16_t slot = *lamps_slot(volume, brick);
        for (int y = 0; slot != 0 && y < LIGHT_SAMPLES; y++)
            for (int z = 0; z < LIGHT_SAMPLES; z++)
                if (fill_row(space, cell_add(low, CELL(0, y, z)),
                             volume->bricks[slot].samples[y][z]))
                    lit |= (uint8_t)(1 << octant);
    }
    return lit;
}
