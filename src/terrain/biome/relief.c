/* A height for each column, from the coarse grids. What must be crisp is added here, after they
 * have been interpolated: the shore, cliffs, terraces and dunes. */
#include "terrain/biome/land.h"
#include "terrain/biome/noise_rows.h"

enum {
    NOISE_SHORE,
    NOISE_BED,
    NOISE_CRAG,
    NOISE_SCARP,
    NOISE_DUNE,
    NOISE_SLIP_X,
    NOISE_SLIP_Z,
    NOISE_COUNT
};
enum { FIRST_KEY = 20 };

typedef struct column_noise {
    point at;
    float noise[NOISE_COUNT];
} column_noise;

static const float BEACH_HEIGHT = 1.8f;

/* An atoll's reef is awash, and its lagoon shallow. As a share of the open sea's depth. */
static float lagoon_depth(const land *self, point at, float unevenness) {
    float off = grid_sample(&self->reef, at);
    float inside = 0.2f + smoothstep(-0.12f, -0.5f, off) * (0.22f + 0.2f * unevenness);
    return mix(inside, 1, smoothstep(0.16f, 0.46f, off + 0.06f * unevenness));
}

/* It reaches the world's floor before its sides, so that they do not show. */
static float sea_bed(const land *self, const column_noise *here, float offshore) {
    point at = here->at;
    float width =
        self->biome->shelf_width * self->scale * (1 - 0.5f * grid_sample(&self->cliffs, at));
    float open = smoothstep(0.86f, 0.995f, land_outwardness(self, at));
    if (open == 1 || (offshore > 2 * width && self->ring_radius == 0))
        return 0;
    float unevenness = here->noise[NOISE_BED];
    float out = clamp(offshore / width * (1 + 0.4f * unevenness), 0, 1);
    float depth = 0.45f * sqrtf(out) + 0.55f * out * out * (3 - 2 * out);
    if (self->ring_radius > 0)
        depth = min_float(depth, lagoon_depth(self, at, unevenness));
    return (float)self->sea_level * (1 - mix(depth, 1, open));
}

/* Treads and risers. Their edges wander, and in some places they fade into the slope. */
static float terraced(const land *self, const column_noise *here, float height) {
    float wander = here->noise[NOISE_SCARP];
    float steps =
        max_float(height / self->terrace_height + 0.22f * wander * min_float(height / 3, 1), 0);
    float whole = (float)(int)steps, part = steps - whole;
    float stepped = whole + 0.12f * part + 0.28f * smoothstep(0.25f, 0.62f, part) +
                    0.6f * smoothstep(0.6f, 0.68f, part);
    return mix(height, stepped * self->terrace_height, self->biome->terracing);
}

/* Crests that wind across the wind, with a long back and a short slip face. */
static float dunes(const land *self, const column_noise *here) {
    point at = here->at;
    float length = 13 * sqrtf(self->scale);
    float phase = (0.8f * at.x + 0.6f * at.z) / length + 0.9f * here->noise[NOISE_DUNE];
    float part = phase - (float)floor_to_int(phase);
    return self->biome->dune_height * sqrtf(self->scale) *
           min_float(part / 0.7f, (1 - part) / 0.3f);
}

/* The grid is read a little off the place, so that no crest runs straight. */
static float hills(const land *self, const column_noise *here) {
    point at = here->at;
    float spacing = self->rise.spacing;
    point slip = {here->noise[NOISE_SLIP_X], here->noise[NOISE_SLIP_Z]};
    float height =
        max_float(grid_sample_smoothly(&self->rise, point_muladd(at, slip, 0.45f * spacing)), 0);
    float crags = self->biome->roughness * smoothstep(0.1f, 0.7f, height / self->summit);
    height += crags * sqrtf(self->scale) * here->noise[NOISE_CRAG];
    return height;
}

static float dry_land(const land *self, const column_noise *here, float inland) {
    point at = here->at;
    const biome *kind = self->biome;
    float sheer = grid_sample(&self->cliffs, at),
          beach = kind->beach_width * sqrtf(self->scale) * (1 - sheer) + 0.5f;
    float height = hills(self, here) * smoothstep(0.4f * beach, 1.8f * beach, inland);
    height += self->cliff_height * sheer * smoothstep(0, 1.2f + 0.1f * self->cliff_height, inland) *
              (1 - 0.5f * height / self->summit);
    if (self->terrace_height > 0)
        height = terraced(self, here, height);
    if (kind->dune_height > 0)
        height += dunes(self, here) *
                  smoothstep(0.3f * self->terrace_height, 0.08f * self->terrace_height, height) *
                  smoothstep(beach, 2.5f * beach, inland) *
                  smoothstep(10 * self->scale, 22 * self->scale, point_distance(at, self->harbour));
    return (float)self->sea_level + BEACH_HEIGHT * min_float(inland / beach, 1) + height;
}

static float height_of(const land *self, const column_noise *here) {
    float inland = grid_sample(&self->coast, here->at);
    inland += 1.1f * smoothstep(12, 4, fabsf(inland)) * min_float(self->scale, 1.6f) *
              here->noise[NOISE_SHORE];
    return inland > 0 ? min_float(dry_land(self, here, inland), (float)self->height - 1)
                      : sea_bed(self, here, -inland);
}

void relief_sample_row(const land *self, int z) {
    float root = sqrtf(self->scale), slip = 2.7f * self->rise.spacing;
    noise_layer layers[NOISE_COUNT] = {[NOISE_SHORE] = {0, 8, 4},
                                       [NOISE_BED] = {0, 14 * self->scale, 5},
                                       [NOISE_CRAG] = {0, 7 * root, 3.4f},
                                       [NOISE_SCARP] = {0, 20 * self->scale, 5},
                                       [NOISE_DUNE] = {0, 22 * root, 12 * root},
                                       [NOISE_SLIP_X] = {0, slip, slip},
                                       [NOISE_SLIP_Z] = {0, slip, slip}};
    for (int i = 0; i < NOISE_COUNT; i++)
        layers[i].key = lattice_hash(self->key, FIRST_KEY, i);
    noise_sampler *sample = KERNEL_FOR(self->cpu, sample_noise);
    float values[NOISE_COUNT][ROW_RUN];
    for (int x = 0; x < self->size; x++) {
        if (x % ROW_RUN == 0)
            sample(layers, NOISE_COUNT, CELL(x, 0, z), ROW_RUN, values);
        column_noise here = {.at = point_of_column(x, z)};
        for (int i = 0; i < NOISE_COUNT; i++)
            here.noise[i] = values[i][x % ROW_RUN];
        *land_height(self, x, z) = height_of(self, &here);
    }
}
