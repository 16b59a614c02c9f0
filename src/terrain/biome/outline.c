/* The island's plan, on the coarse grid: soft lobes of land under warped noise, a range of
 * mountains toward the back, and a lowland that faces the default camera. */
#include "terrain/biome/land.h"

#include <string.h>

enum {
    KEY_WARP_X = 10,
    KEY_WARP_Z,
    KEY_COAST,
    KEY_UPLIFT,
    KEY_PLAINS,
    KEY_CLIFFS,
    KEY_PASSES,
    KEY_RIBS
};
enum { MAX_BLOBS = 128 };

/* A soft round bump, in voxels. A negative weight digs a bay. */
typedef struct blob {
    point centre;
    float radius, weight;
} blob;

typedef struct blob_list {
    blob items[MAX_BLOBS];
    int count;
} blob_list;

static void add_blob(blob_list *list, point centre, float radius, float weight) {
    if (list->count < MAX_BLOBS)
        list->items[list->count++] = (blob){centre, radius, weight};
}

static float sum_of_blobs(const blob_list *list, point at) {
    float sum = 0;
    for (const blob *one = list->items; one < list->items + list->count; one++) {
        point off = point_scaled(point_muladd(at, one->centre, -1), 1 / one->radius);
        float inside = max_float(1 - off.x * off.x - off.z * off.z, 0);
        sum += one->weight * inside * inside;
    }
    return sum;
}

static float half_of(const land *self) {
    return (float)self->size / 2;
}

/* In halves of the world's side from its middle. */
static point from_middle(const land *self, point way, float distance) {
    return point_muladd((point){half_of(self), half_of(self)}, way, distance * half_of(self));
}

/* ---- The coast ---- */

/* Arms that wander out from near the middle, each thinner than the last. */
static void add_arms(const land *self, blob_list *lobes) {
    int count = (int)(random_range(land_chance(self, SALT_ARM, -1), 0, 4, 6.5f) * self->crowd);
    for (int arm = 0; arm < count; arm++) {
        random_key key = land_chance(self, SALT_ARM, arm);
        point way = arm % 2
                        ? point_muladd(point_scaled(random_direction(key), 0.7f),
                                       random_direction(land_chance(self, SALT_ARM, arm - 1)), -1)
                        : random_direction(key);
        way = point_scaled(way, 1 / point_length(way));
        point at = from_middle(self, way, random_range(key, 2, 0.12f, 0.36f * sqrtf(self->crowd)));
        float radius = half_of(self) * random_range(key, 3, 0.42f, 0.6f) / sqrtf(self->crowd),
              bend = random_range(key, 4, -0.8f, 0.8f);
        for (int link = 0; link < 3; link++) {
            add_blob(lobes, at, radius, 0.7f);
            way = point_muladd(way, (point){-way.z, way.x}, bend);
            way = point_scaled(way, 1 / point_length(way));
            at = point_muladd(at, way, 0.62f * radius);
            radius *= 0.8f;
        }
    }
}

static void add_islets(const land *self, blob_list *lobes) {
    int wanted = lobes->count +
                 (int)(random_range(land_chance(self, SALT_SKERRY, -1), 0, 1.5f, 5) * self->scale);
    blob_list mainland = *lobes;
    for (int attempt = 0; attempt < 200 && lobes->count < wanted; attempt++) {
        random_key key = land_chance(self, SALT_SKERRY, attempt);
        point at = from_middle(self, random_direction(key), random_range(key, 2, 0.4f, 0.92f));
        if (sum_of_blobs(&mainland, at) < 0.05f)
            add_blob(lobes, at, 64 * self->scale * random_range(key, 3, 0.1f, 0.24f), 0.9f);
    }
}

static blob_list plan_lobes(land *self, point front) {
    blob_list lobes = {.count = 0};
    random_key key = land_chance(self, SALT_PLAN, 1);
    if (self->biome->outline == OUTLINE_RING) {
        self->peak = from_middle(self, random_direction(key), 0.04f);
        self->ring_radius = half_of(self) * random_range(key, 2, 0.66f, 0.72f);
        add_blob(&lobes, point_muladd(self->peak, front, -self->ring_radius), 0.5f * half_of(self),
                 0.7f);
        /* The last of the volcano that the reef grew round. */
        if (random_range(key, 3, 0, 1) < 0.45f)
            add_blob(&lobes, from_middle(self, front, -0.08f),
                     half_of(self) * random_range(key, 4, 0.2f, 0.34f), 2);
        return lobes;
    }
    if (self->biome->outline == OUTLINE_CONE) {
        self->peak = point_muladd(from_middle(self, front, -random_range(key, 2, 0.14f, 0.28f)),
                                  random_direction(key), 0.08f * half_of(self));
        self->crater_radius =
            half_of(self) * random_range(key, 3, 0.16f, 0.29f) / sqrtf(sqrtf(self->scale));
        add_blob(&lobes, self->peak, 0.8f * half_of(self), 2.2f);
    }
    add_arms(self, &lobes);
    add_islets(self, &lobes);
    add_blob(&lobes, from_middle(self, front, 0.45f), 0.45f * half_of(self), 0.5f);
    add_blob(&lobes, from_middle(self, front, 0.72f),
             half_of(self) * random_range(key, 5, 0.2f, 0.36f), -0.9f);
    return lobes;
}

/* A ring of reef, which passes cut into islets. */
static float ring_at(const land *self, float off, point at) {
    return max_float(1 - off * off, 0) *
           (0.8f + 0.75f * fractal(self->key + KEY_PASSES, at, 22 * self->scale,
                                   11 * self->scale / self->crowd));
}

static point warped(const land *self, point at) {
    float half = half_of(self);
    point push = {fractal(self->key + KEY_WARP_X, at, 0.7f * half, 0.3f * half),
                  fractal(self->key + KEY_WARP_Z, at, 0.7f * half, 0.3f * half)};
    return point_muladd(at, push, 0.17f * half);
}

static void draw_coast(land *self, const blob_list *lobes) {
    grid *masses = &self->coast;
    float half = half_of(self), finest = 2 * masses->spacing;
    for (int i = 0; i < grid_area(masses); i++) {
        point at = grid_point(masses, i), bent = warped(self, at);
        float mass = sum_of_blobs(lobes, bent);
        if (self->ring_radius > 0) {
            self->reef.values[i] = point_distance(bent, self->peak) / self->ring_radius - 1;
            mass += ring_at(self, self->reef.values[i] / 0.3f, at);
        }
        mass = max_float(mass, 0) / (max_float(mass, 0) + 0.6f) *
               smoothstep(0.98f, 0.76f, land_outwardness(self, at));
        if (mass > 0)
            masses->values[i] = mass * (1 + 0.62f * fractal(self->key + KEY_COAST, at,
                                                            0.36f * half / self->crowd, finest));
    }
    float share = random_within(land_chance(self, SALT_PLAN, 2), 0, self->biome->land_share) *
                  (self->ring_radius > 0 ? 1 / sqrtf(self->crowd) : 1.07f - 0.07f * self->crowd);
    float shore = max_float(grid_threshold(masses, share), 0.07f);
    for (int i = 0; i < grid_area(masses); i++)
        masses->values[i] -= shore;
    grid_make_distance(masses);
}

/* ---- The mountains ---- */

static void draw_uplift(land *self, point front) {
    blob_list peaks = {.count = 0};
    for (int i = 0; i < 3 + (int)self->scale; i++) {
        random_key key = land_chance(self, SALT_MASSIF, i);
        point at = from_middle(self, random_direction(key), random_range(key, 2, 0.2f, 0.6f));
        add_blob(&peaks, point_muladd(at, front, -0.2f * half_of(self)),
                 half_of(self) * random_range(key, 3, 0.3f, 0.55f),
                 random_range(key, 4, 0.3f, 0.9f));
    }
    for (int i = 0; i < grid_area(&self->uplift); i++) {
        point at = grid_point(&self->uplift, i);
        if (self->coast.values[i] > -8 * self->coast.spacing)
            self->uplift.values[i] =
                max_float(0.45f + min_float(sum_of_blobs(&peaks, at), 0.9f) +
                              0.3f * fractal(self->key + KEY_UPLIFT, at, 0.4f * half_of(self),
                                             0.1f * half_of(self)),
                          0.1f);
    }
}

/* South, give or take sixty degrees. */
static point front_of(const land *self) {
    point way = {random_range(land_chance(self, SALT_PLAN, 0), 0, -1.2f, 1.2f), 1};
    return point_scaled(way, 1 / point_length(way));
}

void outline_draw(land *self) {
    point front = front_of(self);
    blob_list lobes = plan_lobes(self, front);
    draw_coast(self, &lobes);
    draw_uplift(self, front);
}

/* ---- After erosion ---- */

/* The place near the coast, with most land behind it, that is nearest to the front. */
static point find_harbour(const land *self) {
    point wanted = from_middle(self, front_of(self), 0.55f), best = wanted;
    float least = INFINITY, inland = min_float(7 * self->scale, 0.7f * grid_highest(&self->coast));
    for (int i = 0; i < grid_area(&self->coast); i++) {
        point at = grid_point(&self->coast, i);
        float cost = point_distance(at, wanted) + 5 * fabsf(self->coast.values[i] - inland);
        best = cost < least ? at : best;
        least = min_float(cost, least);
    }
    return best;
}

/* From 0 in the hills to 1 on a plain. */
static float lowness(const land *self, point at, float plains) {
    float near = smoothstep(34 * self->scale, 12 * self->scale, point_distance(at, self->harbour));
    float wavelength = 44 * self->scale;
    float noise = fractal(self->key + KEY_PLAINS, at, wavelength, wavelength / 2) + 2 * plains - 1;
    return max_float(near, 0.85f * smoothstep(-0.3f, 0.35f, noise));
}

/* A volcano's cone, which the valleys only score. It is lower in front, where one sees into it. */
static float with_cone(const land *self, point at, float eroded) {
    point off = point_muladd(at, self->peak, -1);
    float distance = point_length(off) + 1e-3f;
    float ribs =
        fractal(self->key + KEY_RIBS, point_scaled(off, 1 / sqrtf(distance * half_of(self))), 0.4f,
                0.2f / self->scale);
    float out = (distance - self->crater_radius) / (0.72f * half_of(self) - self->crater_radius);
    float cone = clamp(1 - out, 0, 1), tilt = 1 - 0.13f * clamp(off.z / self->crater_radius, -1, 1);
    return 0.6f * eroded * (1 - cone) +
           cone * cone * tilt * (1 + ribs * (0.06f + 0.5f * (1 - cone)));
}

static void scale_to(grid *values, float highest) {
    float factor = highest / max_float(grid_highest(values), 1e-6f);
    for (int i = 0; i < grid_area(values); i++)
        values->values[i] *= factor;
}

/* High country sinks most, and islets hardly at all. It borrows the grid of the cliffs. */
static void find_sinking(land *self, float sunk) {
    grid *sinking = &self->cliffs;
    float cells = 9 * self->scale / sinking->spacing;
    memcpy(sinking->values, self->rise.values, (size_t)grid_area(sinking) * sizeof(float));
    grid_blur(sinking, min_int((int)(2 * cells * cells), 160));
    for (int i = 0; i < grid_area(sinking); i++)
        sinking->values[i] = sunk * smoothstep(0, 0.22f / self->crowd, sinking->values[i]);
}

/* Makes land of any water that the open sea does not reach, but for a lagoon. It borrows `order`,
 * as a stack, and the sign of `catchment`. */
static void fill_ponds(land *self) {
    int side = self->coast.side, *stack = self->flow.order, count = 0;
    float *coast = self->coast.values, *marks = self->flow.catchment;
    stack[count++] = 0;
    marks[0] = -1;
    while (count > 0) {
        int index = stack[--count];
        /* A step may wrap to the next row, which does no harm, as the rim is all sea. */
        const int near[] = {index - side, index + side, index - 1, index + 1};
        for (int i = 0; i < COUNT_OF(near); i++)
            if (near[i] >= 0 && near[i] < side * side && coast[near[i]] <= 0 &&
                marks[near[i]] >= 0) {
                marks[near[i]] = -1;
                stack[count++] = near[i];
            }
    }
    for (int i = 0; self->ring_radius == 0 && i < side * side; i++)
        coast[i] = marks[i] < 0 ? coast[i] : max_float(coast[i], 0.3f);
}

void outline_drown(land *self) {
    const biome *kind = self->biome;
    random_key key = land_chance(self, SALT_PLAN, 3);
    float *rise = self->rise.values, *coast = self->coast.values;
    float sunk = random_within(key, 0, kind->drowning),
          plains = random_within(key, 1, kind->plains);
    float cliffs = random_within(key, 2, kind->cliffs);
    scale_to(&self->rise, 1);
    find_sinking(self, sunk);
    const float *sinking = self->cliffs.values;
    for (int i = 0; i < grid_area(&self->rise); i++)
        coast[i] = min_float(coast[i] / self->coast.spacing, 30 * (rise[i] - sinking[i]));
    grid_blur(&self->coast, 1);
    fill_ponds(self);
    grid_make_distance(&self->coast);
    self->harbour = find_harbour(self);
    for (int i = 0; i < grid_area(&self->rise); i++) {
        point at = grid_point(&self->rise, i);
        float height = max_float(rise[i] - sinking[i], 0) / (1 - sunk),
              low = lowness(self, at, plains);
        height = mix(height, height * 2.2f / (1 + 1.2f * height), kind->plumpness);
        rise[i] = self->crater_radius > 0 ? with_cone(self, at, height * (1 - 0.85f * low))
                                          : height * (1 - 0.85f * low);
        float sheer = gradient_noise(self->key + KEY_CLIFFS, at, 36 * self->scale) + 2 * cliffs - 1;
        self->cliffs.values[i] = smoothstep(-0.25f, 0.3f, sheer) * (cliffs > 0 ? 1 - low : 0);
    }
    scale_to(&self->rise, self->summit - self->cliff_height / 2);
}
