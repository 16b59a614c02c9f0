/* The shape: a river and its lakes are drawn first, and the land between them rises and erodes. */
#include "valley.h"

#include <string.h>

enum { SALT_WARP_X, SALT_WARP_Z, SALT_WIDTH, SALT_RANGE, SALT_ROUGH, SALT_PLAIN, COARSEST = 128 };

static float lattice_noise(uint32_t salt, float x, float z, int waves) {
    x *= (float)waves / SIDE, z *= (float)waves / SIDE;
    int west = floor_to_int(x), north = floor_to_int(z);
    float corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] =
            hash_between(hash_at(SEED + (uint64_t)waves, salt, (west + i % 2 + waves) % waves,
                                 (north + i / 2 + waves) % waves),
                         -1, 1);
    float across = smoothstep(0, 1, x - (float)west);
    return mix(mix(corners[0], corners[1], across), mix(corners[2], corners[3], across),
               smoothstep(0, 1, z - (float)north));
}

float noise(uint32_t salt, float x, float z, int waves, int octaves) {
    float sum = 0, weight = 0.7f;
    for (int i = 0; i < octaves; i++) {
        sum += weight * lattice_noise(salt, x, z, waves << i);
        weight *= 0.5f;
    }
    return sum;
}

static float distance_on_torus(float x, float z) {
    return hypotf(remainderf(x, SIDE), remainderf(z, SIDE));
}

/* The river runs north and south, so that a flight northward follows it. */
static float distance_to_water(float x, float z) {
    static const float lakes[][3] = {{600, 330, 62}, {90, 760, 58}, {140, 670, 36}, {960, 190, 30}};
    float warped_x = x + 42 * noise(SALT_WARP_X, x, z, 7, 5),
          warped_z = z + 42 * noise(SALT_WARP_Z, x, z, 7, 5);
    float turn = 2 * PI * warped_z / SIDE;
    float course = 512 + 85 * sinf(turn) + 42 * sinf(3 * turn + 1);
    float nearest =
        0.8f * fabsf(remainderf(warped_x - course, SIDE)) - 14 - 7 * noise(SALT_WIDTH, x, z, 5, 2);
    for (int i = 0; i < COUNT_OF(lakes); i++)
        nearest =
            min_float(nearest, distance_on_torus(warped_x - lakes[i][0], warped_z - lakes[i][1]) -
                                   lakes[i][2]);
    return nearest;
}

/* Plains of varying width lie by the water, and ranges of varying height behind them. */
static float uplift_at(float x, float z, float inland) {
    float plain = 32 + 60 * noise(SALT_PLAIN, x, z, 5, 2);
    return 0.35f +
           smoothstep(plain - 15, plain + 230, inland) * (19 + 17 * noise(SALT_RANGE, x, z, 4, 2));
}

/* Each new cell is the mean of the old ones that it touches. */
static void double_side(valley *land) {
    static float old[AREA];
    memcpy(old, land->height, sizeof old);
    int half = land->side;
    land->side *= 2;
    for (int cell = 0; cell < land->side * land->side; cell++) {
        land->height[cell] = 0;
        for (int i = 0; i < 4; i++)
            land->height[cell] += old[cell_at(half, (cell % land->side + i % 2) / 2,
                                              (cell / land->side + i / 2) / 2)] /
                                  4;
    }
}

static void carve(valley *land, int rounds) {
    static float uplift[AREA];
    int side = land->side, spacing = SIDE / side;
    for (int cell = 0; cell < side * side; cell++) {
        int x = cell % side * spacing, z = cell / side * spacing;
        land->inland[cell] = distance_to_water((float)x, (float)z);
        uplift[cell] = uplift_at((float)x, (float)z, land->inland[cell]);
        land->height[cell] +=
            0.8f * (float)spacing * noise(SALT_ROUGH, (float)x, (float)z, side / 8, 3);
    }
    for (int round = 0; round < rounds; round++)
        erode(land, uplift, round);
}

/* Fits the summit to HIGHEST, and lays the water and its banks. */
static void settle(valley *land) {
    float summit = 0;
    for (int cell = 0; cell < AREA; cell++)
        summit = max_float(summit, land->height[cell]);
    for (int cell = 0; cell < AREA; cell++) {
        float inland = land->inland[cell];
        land->height[cell] = inland < 0
                                 ? 0
                                 : min_float(0.4f + 0.3f * inland, 1.6f) +
                                       max_float(land->height[cell], 0) * (HIGHEST - 1.6f) / summit;
    }
}

void raise_land(valley *land) {
    land->side = COARSEST;
    carve(land, 40);
    for (int rounds = 20; land->side < SIDE; rounds /= 2) {
        double_side(land);
        carve(land, rounds);
    }
    settle(land);
}
