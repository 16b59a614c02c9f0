/* Arches are built, not found in noise. The seed picks a layout of headlands and thin fins, jitters
 * it, and drives tunnels through the fins. Fins run across the view from the south, so that the
 * first sight of the island is through them. */
#include "terrain/arches/arches.h"

#include "terrain/noise.inl"
#include "terrain/salts.h"

#include <assert.h>

typedef enum landform_kind { END, HEADLAND, FIN, CAVE, BEACH } landform_kind;

/* Places and radii are in hundredths of half the world, from its middle. Landforms that share an
 * end are jittered together. */
typedef struct landform {
    landform_kind kind;
    int from[2], to[2], radius;
    float from_height, to_height; /* in cliffs */
} landform;

enum { MAX_LANDFORMS = 14, MAX_ARCHES_A_FIN = 3, MAX_STACKS = 8, SMALL_SIZE = 44 };

static const landform layouts[][MAX_LANDFORMS] = {
    /* a headland with two arms */
    {{HEADLAND, {-12, -52}, {16, -46}, 26, 1, 1.12f},
     {HEADLAND, {6, -40}, {4, -8}, 25, 1.05f, 0.82f},
     {FIN, {-16, -6}, {-50, 12}, 6, 0.9f, 0.98f},
     {FIN, {-50, 12}, {-78, 30}, 5, 0.98f, 0.74f},
     {FIN, {26, -10}, {70, 4}, 7, 0.98f, 1.05f},
     {FIN, {14, 66}, {44, 58}, 4, 0.48f, 0.58f},
     {CAVE, {-2, 22}, {2, -22}, 9, 0.52f, 0.3f},
     {CAVE, {50, -48}, {16, -44}, 9, 0.5f, 0.3f},
     {BEACH, {20, 12}, {18, 22}, 15, 0, 0},
     {BEACH, {-40, -52}, {-10, -74}, 18, 0, 0}},
    /* a long arcade */
    {{HEADLAND, {30, -50}, {52, -24}, 27, 1.12f, 1},
     {HEADLAND, {52, -24}, {54, 16}, 23, 1, 0.8f},
     {FIN, {32, 4}, {-8, 16}, 7, 0.92f, 1.05f},
     {FIN, {-8, 16}, {-46, 14}, 6, 1.05f, 0.92f},
     {FIN, {-46, 14}, {-78, 24}, 5, 0.92f, 0.7f},
     {FIN, {-8, 72}, {20, 68}, 4, 0.44f, 0.54f},
     {CAVE, {48, 46}, {54, 2}, 9, 0.52f, 0.3f},
     {CAVE, {-4, -44}, {32, -46}, 9, 0.5f, 0.3f},
     {BEACH, {70, 30}, {62, 44}, 14, 0, 0},
     {BEACH, {30, -74}, {62, -52}, 14, 0, 0}},
    /* two headlands and a bridge */
    {{HEADLAND, {-42, -48}, {-46, -12}, 24, 1.1f, 0.88f},
     {HEADLAND, {38, -52}, {40, -24}, 22, 0.9f, 1.02f},
     {FIN, {-28, -6}, {22, -14}, 7, 1, 1.08f},
     {FIN, {-76, 40}, {-46, 52}, 5, 0.54f, 0.64f},
     {HEADLAND, {40, -24}, {42, 22}, 10, 0.95f, 0.84f},
     {FIN, {42, 22}, {78, 34}, 6, 0.84f, 0.8f},
     {CAVE, {-34, 22}, {-48, -26}, 9, 0.54f, 0.3f},
     {CAVE, {70, -44}, {38, -42}, 8, 0.5f, 0.3f},
     {BEACH, {34, 34}, {28, 48}, 14, 0, 0},
     {BEACH, {-68, -20}, {-60, -52}, 16, 0, 0}},
    /* a prow with a wing to each side */
    {{HEADLAND, {-24, -52}, {-16, -20}, 27, 1.12f, 1},
     {HEADLAND, {-16, -20}, {-18, 26}, 19, 1, 0.78f},
     {FIN, {-34, 0}, {-78, 12}, 7, 0.98f, 0.92f},
     {FIN, {0, 10}, {42, 20}, 7, 0.9f, 1.04f},
     {FIN, {42, 20}, {76, 34}, 5, 1.04f, 0.76f},
     {CAVE, {-16, 52}, {-18, 8}, 8, 0.5f, 0.3f},
     {CAVE, {14, -46}, {-22, -44}, 9, 0.5f, 0.3f},
     {BEACH, {-36, 42}, {-34, 56}, 14, 0, 0},
     {BEACH, {-46, -58}, {-14, -76}, 16, 0, 0}},
};

/* A small world has voxels enough for two arches, and no more. */
static const landform small_layout[MAX_LANDFORMS] = {{HEADLAND, {0, -40}, {0, 0}, 16, 1.05f, 1},
                                                     {FIN, {0, 0}, {-72, 10}, 11, 1, 0.85f},
                                                     {FIN, {0, 0}, {72, 6}, 11, 1, 1}};

static void add(capsule_list *list, capsule shape) {
    assert(list->count < MAX_CAPSULES);
    list->items[list->count++] = shape;
}

static float distance_between(map_point a, map_point b) {
    return __builtin_sqrtf((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

static map_point between(map_point a, map_point b, float share) {
    return (map_point){mix(a.x, b.x, share), mix(a.z, b.z, share)};
}

static random_key key_at(uint64_t seed, const int place[2]) {
    return (random_key){seed, SALT_LANDFORM, place[0] * 256 + place[1]};
}

/* The whole layout is mirrored and sheared, and each place moves a little by itself. */
static map_point jittered(const arches_plan *plan, uint64_t seed, const int place[2]) {
    random_key whole = {seed, SALT_ARCHES, 0}, own = key_at(seed, place);
    float x = (float)place[0] + random_range(own, 0, -3, 3),
          z = (float)place[1] + random_range(own, 1, -5, 5);
    z += x * random_range(whole, 0, -0.12f, 0.12f);
    x *= random_range(whole, 1, -1, 1) < 0 ? -1.0f : 1.0f;
    return (map_point){(x + 100) * plan->size / 200, (z + 100) * plan->size / 200};
}

static capsule capsule_of(const arches_plan *plan, uint64_t seed, const landform *line) {
    random_key from = key_at(seed, line->from), to = key_at(seed, line->to);
    return (capsule){jittered(plan, seed, line->from), jittered(plan, seed, line->to),
                     (float)line->radius * random_range(to, 2, 0.92f, 1.1f) * plan->size / 200,
                     line->from_height * random_range(from, 3, 0.92f, 1.06f) * plan->cliff,
                     line->to_height * random_range(to, 3, 0.92f, 1.06f) * plan->cliff};
}

/* It points at where the first camera stands, more or less. */
static void pierce(arches_plan *plan, capsule fin, float share, float span, random_key key) {
    map_point middle = between(fin.from, fin.to, share),
              eye = {0.42f * plan->size, 1.9f * plan->size};
    float reach = 1.5f * fin.radius / distance_between(middle, eye);
    float room = mix(fin.from_height, fin.to_height, share);
    float height = min_float(room * random_range(key, 0, 0.68f, 0.76f), room - 2.4f);
    float radius = min_float(span * random_range(key, 1, 0.29f, 0.33f), 0.8f * room);
    add(&plan->tunnels, (capsule){between(middle, eye, -reach), between(middle, eye, reach), radius,
                                  height, height});
}

static void add_pier(arches_plan *plan, map_point at, float radius, float height) {
    add(&plan->rocks, (capsule){at, at, radius, height, height});
}

static void add_fin(arches_plan *plan, capsule fin, uint64_t seed) {
    fin.radius = max_float(min_float(fin.radius, 0.22f * plan->cliff), 1.3f);
    add(&plan->rocks, fin);
    add_pier(plan, fin.to, max_float(1.45f * fin.radius - 0.6f, 1.3f), fin.to_height);
    add_pier(plan, fin.from, max_float(1.3f * fin.radius - 0.6f, 1.3f), fin.from_height);
    float length = distance_between(fin.from, fin.to);
    int count = clamp_int((int)(length / (1.25f * plan->cliff)), 1, MAX_ARCHES_A_FIN);
    for (int i = 0; i < count; i++)
        pierce(plan, fin, ((float)i + 0.5f) / (float)count, length / (float)count,
               (random_key){seed, SALT_TUNNEL, plan->tunnels.count});
}

static void add_landform(arches_plan *plan, uint64_t seed, const landform *line) {
    capsule shape = capsule_of(plan, seed, line);
    if (line->kind == CAVE)
        shape.radius = min_float(shape.radius, 0.6f * plan->cliff);
    if (line->kind == FIN)
        add_fin(plan, shape, seed);
    else if (line->kind == HEADLAND)
        add(&plan->rocks, shape);
    else
        add(line->kind == CAVE ? &plan->tunnels : &plan->beaches, shape);
}

/* From a place to the nearest rock, roughly. */
static float distance_to_rock(const arches_plan *plan, map_point at) {
    float least = plan->size;
    for (const capsule *rock = plan->rocks.items; rock < plan->rocks.items + plan->rocks.count;
         rock++)
        for (int i = 0; i <= 4; i++)
            least =
                min_float(least, distance_between(at, between(rock->from, rock->to, (float)i / 4)) -
                                     rock->radius);
    return least;
}

static bool blocks_a_tunnel(const arches_plan *plan, map_point at, float radius) {
    for (int i = 0; i < plan->tunnels.count; i++) {
        const capsule *way = &plan->tunnels.items[i];
        float length = distance_between(way->from, way->to);
        float along = ((at.x - way->from.x) * (way->to.x - way->from.x) +
                       (at.z - way->from.z) * (way->to.z - way->from.z)) /
                      length;
        if (__builtin_fabsf(along) < 2.3f * plan->cliff &&
            distance_between(at, between(way->from, way->to, along / length)) <
                0.85f * way->radius + radius)
            return true;
    }
    return false;
}

/* Stacks stand near the cliffs that they were cut from, and the farther out the lower. */
static void add_stacks(arches_plan *plan, uint64_t seed) {
    int most = plan->rocks.count + min_int((int)plan->size / 24, MAX_STACKS);
    map_point middle = {plan->size / 2, plan->size / 2};
    for (int attempt = 0; attempt < 240 && plan->rocks.count < most; attempt++) {
        random_key key = {seed, SALT_STACK, attempt};
        map_point at = {random_range(key, 0, 0, plan->size),
                        random_range(key, 1, 0.15f * plan->size, 0.84f * plan->size)};
        float bulk = random_range(key, 2, 0, 1), room = distance_to_rock(plan, at) / plan->size;
        float radius = max_float(mix(0.09f, 0.17f, bulk) * plan->cliff, 1.4f);
        if (distance_between(at, middle) + radius < 0.47f * plan->size && room < 0.19f &&
            room > 0.02f + radius / plan->size && !blocks_a_tunnel(plan, at, radius))
            add_pier(plan, at, radius, mix(0.25f, 0.95f, bulk) * (1 - 2 * room) * plan->cliff);
    }
}

void arches_plan_for(arches_plan *plan, const islet_terrain_desc *desc) {
    uint64_t seed = desc->seed;
    float size = (float)desc->size, height = (float)terrain_height(desc);
    float sea = (float)terrain_sea_level(desc), relief = height - sea;
    float cliff = min_float(max_float(0.72f * relief, 0.9f * relief - 9), 3 + 0.22f * size);
    *plan = (arches_plan){
        .outline_key = noise_key(seed, SALT_CLIFF),
        .hill_key = noise_key(seed, SALT_RIDGE),
        .bed_key = noise_key(seed, SALT_BASE),
        .crag_key = noise_key(seed, SALT_CRAG),
        .size = size,
        .sea_level = sea,
        .ceiling = height,
        .cliff = cliff,
        .crag = 0.095f * max_float(cliff - 6, 0),
        .rounding = 0.09f * cliff,
        .octaves = clamp_int(highest_bit((uint64_t)cliff) - 2, 2, MAX_CRAG_OCTAVES),
    };
    const landform *line = layouts[hash_at(seed, SALT_ARCHES, -1, 0) % COUNT_OF(layouts)];
    for (line = desc->size < SMALL_SIZE ? small_layout : line; line->kind != END; line++)
        add_landform(plan, seed, line);
    if (desc->size >= SMALL_SIZE)
        add_stacks(plan, seed);
}
