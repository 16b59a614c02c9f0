/* Planning an island: the seed picks a layout and a character, then a coarse survey sets the
 * waterline and the mountains' scale, so that no seed is a sandbank or a wall. */
#include "terrain/island/island.h"

#include "terrain/noise.inl"
#include "terrain/salts.h"

#include <assert.h>

enum { SURVEY_SIDE = 32, SURVEY_AREA = SURVEY_SIDE * SURVEY_SIDE };

/* A lobe before the seed moves it. `peak` is the weight of a mountain on it. */
typedef struct lobe_template {
    float x, z, radius, weight, peak;
} lobe_template;

enum { LAYOUT_LOBES = 7 };

static const lobe_template layouts[][LAYOUT_LOBES] = {
    /* a long ridge */
    {{-0.52f, 0.14f, 0.5f, 0.9f, 0.5f},
     {-0.1f, -0.06f, 0.62f, 1.1f, 1},
     {0.3f, 0.04f, 0.55f, 1, 0.75f},
     {0.6f, -0.2f, 0.4f, 0.8f, 0},
     {-0.05f, 0.42f, 0.42f, 0.7f, 0}},
    /* a crescent round a lagoon */
    {{0, -0.38f, 0.62f, 1.3f, 1},
     {-0.45f, -0.1f, 0.5f, 1, 0.5f},
     {0.46f, -0.08f, 0.5f, 1, 0},
     {-0.45f, 0.36f, 0.38f, 0.9f, 0},
     {0.4f, 0.42f, 0.36f, 0.9f, 0},
     {0, 0.24f, 0.4f, -0.35f, 0}},
    /* twin peaks with a neck between */
    {{-0.38f, -0.1f, 0.62f, 1.4f, 1},
     {0.42f, 0.12f, 0.56f, 1.3f, 0.9f},
     {-0.3f, 0.36f, 0.36f, 0.6f, 0},
     {0.36f, -0.36f, 0.36f, 0.6f, 0}},
    /* a massif with three arms */
    {{0, 0, 0.62f, 1.3f, 1},
     {-0.5f, -0.3f, 0.44f, 0.9f, 0.35f},
     {0.52f, -0.26f, 0.44f, 0.9f, 0},
     {0.04f, 0.56f, 0.42f, 0.9f, 0}},
    /* a main island and two companions */
    {{-0.24f, -0.16f, 0.68f, 1.5f, 1},
     {0.52f, 0.34f, 0.38f, 1.3f, 0.6f},
     {-0.2f, 0.6f, 0.3f, 1, 0},
     {0.3f, -0.48f, 0.38f, 0.8f, 0}},
    /* a broad island cut by a fjord */
    {{-0.3f, -0.24f, 0.6f, 1.2f, 1},
     {0.3f, -0.26f, 0.56f, 1.1f, 0.7f},
     {-0.36f, 0.3f, 0.5f, 1, 0},
     {0.38f, 0.32f, 0.48f, 1, 0.45f},
     {0, 0.14f, 0.26f, -0.8f, 0},
     {0.02f, 0.44f, 0.28f, -0.6f, 0}},
    /* a headland over a long low tail */
    {{-0.34f, -0.24f, 0.66f, 1.5f, 1},
     {0.16f, -0.06f, 0.5f, 0.8f, 0.3f},
     {0.48f, 0.2f, 0.42f, 0.8f, 0},
     {0.3f, 0.55f, 0.34f, 0.8f, 0},
     {-0.42f, 0.3f, 0.36f, 0.6f, 0}},
};

typedef struct bearing {
    float x, z;
} bearing;

static bearing random_bearing(random_key key) {
    float x = random_range(key, 0, -1, 1), z = random_range(key, 1, -1, 1);
    float length = __builtin_sqrtf(x * x + z * z);
    return length > 0 ? (bearing){x / length, z / length} : (bearing){1, 0};
}

static void add_lobe(island_plan *plan, lobe_template shape, bearing turn, random_key key) {
    float x = shape.x + random_range(key, 0, -0.07f, 0.07f);
    float z = shape.z + random_range(key, 1, -0.07f, 0.07f);
    land_lobe bump = {turn.x * x - turn.z * z, turn.z * x + turn.x * z,
                      1 / (shape.radius * random_range(key, 2, 0.88f, 1.12f)), shape.weight};
    assert(plan->lobe_count < MAX_LOBES);
    plan->lobes[plan->lobe_count++] = bump;
    if (shape.peak > 0 && plan->peak_count < MAX_PEAKS)
        plan->peaks[plan->peak_count++] =
            (land_lobe){bump.x, bump.z, bump.inverse_radius * 1.05f,
                        shape.peak * random_range(key, 3, 0.8f, 1.2f)};
}

static void add_layout(island_plan *plan, uint64_t seed) {
    const lobe_template *layout = layouts[hash_at(seed, SALT_LAYOUT, -1, 0) % COUNT_OF(layouts)];
    bearing turn = random_bearing((random_key){seed, SALT_LAYOUT, 0});
    for (int i = 0; i < LAYOUT_LOBES && layout[i].radius > 0; i++)
        add_lobe(plan, layout[i], turn, (random_key){seed, SALT_LOBE, i});
}

/* From 0 in open water, upward as a place nears any lobe. */
static float crowding(const island_plan *plan, float x, float z) {
    float worst = 0;
    for (const land_lobe *bump = plan->lobes; bump < plan->lobes + plan->lobe_count; bump++) {
        float apart =
            __builtin_sqrtf((x - bump->x) * (x - bump->x) + (z - bump->z) * (z - bump->z));
        worst = max_float(worst, 0.75f / bump->inverse_radius + 0.08f - apart);
    }
    return worst;
}

static void add_islets(island_plan *plan, uint64_t seed) {
    int wanted = plan->lobe_count + 1 + (int)(hash_at(seed, SALT_ISLET, -1, 0) % 4);
    for (int attempt = 0; attempt < 24 && plan->lobe_count < wanted; attempt++) {
        random_key key = {seed, SALT_ISLET, attempt};
        bearing toward = random_bearing(key);
        float distance = random_range(key, 2, 0.62f, 0.84f);
        land_lobe islet = {toward.x * distance, toward.z * distance,
                           1 / random_range(key, 3, 0.13f, 0.22f),
                           random_range(key, 4, 0.6f, 1.2f)};
        if (crowding(plan, islet.x, islet.z) <= 0)
            plan->lobes[plan->lobe_count++] = islet;
    }
}

/* The value that `rank` of the samples exceed, by bisection. */
static float value_at_rank(const float *values, int rank) {
    float low = 0, high = 2;
    for (int step = 0; step < 14; step++) {
        float middle = (low + high) / 2;
        int above = 0;
        for (int i = 0; i < SURVEY_AREA; i++)
            above += values[i] > middle;
        if (above > rank)
            low = middle;
        else
            high = middle;
    }
    return high;
}

void island_set_waterline(island_plan *plan, float land_share) {
    float land[SURVEY_AREA];
    float *row = land;
    for (int z = 0; z < SURVEY_SIDE; z++, row += SURVEY_SIDE)
        plan->sample_row(plan, LAYER_LAND, SURVEY_SIDE, z, row);
    plan->shore = max_float(value_at_rank(land, (int)(land_share * SURVEY_AREA)), 0.16f);
    plan->inland = 1 / max_float(value_at_rank(land, 4) - plan->shore, 0.1f);
}

/* The largest scale at which no sample passes the summit. */
void island_set_summit(island_plan *plan, float share, int side) {
    assert(side <= MAX_SURVEY_SIDE);
    float summit = plan->sea_level + (plan->ceiling - plan->sea_level) * share, scale = 8 * summit;
    for (int z = 0; z < side; z++) {
        float low[MAX_SURVEY_SIDE], high[MAX_SURVEY_SIDE];
        plan->sample_row(plan, LAYER_LOWLANDS, side, z, low);
        plan->sample_row(plan, LAYER_MOUNTAINS, side, z, high);
        for (int x = 0; x < side; x++)
            if (high[x] > 0)
                scale = min_float(scale, (summit - low[x]) / high[x]);
    }
    plan->mountain_height = max_float(scale, 0);
}

island_plan island_outline_for(const islet_terrain_desc *desc, uint64_t seed) {
    int height = terrain_height(desc), sea_level = terrain_sea_level(desc);
    random_key character = {seed, SALT_CHARACTER, 0};
    float relief = (float)(height - sea_level);
    island_plan plan = {
        .keys = {noise_key(seed, SALT_WARP_X), noise_key(seed, SALT_WARP_Z),
                 noise_key(seed, SALT_BASE), noise_key(seed, SALT_MOUNTAIN_MASK),
                 noise_key(seed, SALT_RIDGE), noise_key(seed, SALT_CLIFF)},
        .octaves = 5 + highest_bit((uint64_t)max_int(desc->size / 128, 1)),
        .warp = random_range(character, 0, 0.13f, 0.22f),
        .cliffiness = random_range(character, 1, -0.4f, 0.2f),
        .sea_level = (float)sea_level,
        .hill_height = relief * random_range(character, 2, 0.12f, 0.2f),
        .cliff_height = relief * random_range(character, 3, 0.1f, 0.17f),
        .ceiling = (float)height,
    };
    add_layout(&plan, seed);
    add_islets(&plan, seed);
    return plan;
}

static island_plan island_plan_for(const islet_terrain_desc *desc, cpu_path cpu) {
    random_key character = {desc->seed, SALT_CHARACTER, 0};
    island_plan plan = island_outline_for(desc, desc->seed);
    plan.sample_row = KERNEL_FOR(cpu, island_sample_row);
    island_set_waterline(&plan, random_range(character, 4, 0.35f, 0.41f));
    island_set_summit(&plan, random_range(character, 5, 0.74f, 0.92f), SURVEY_SIDE);
    return plan;
}

/* ---- Tasks ---- */

typedef struct island_sampling {
    const island_plan *plan;
    heightfield *ground;
} island_sampling;

static bool sample_row(void *context, int z, int worker) {
    (void)worker;
    const island_sampling *self = context;
    self->plan->sample_row(self->plan, LAYER_HEIGHT, self->ground->width, z,
                           heightfield_row(self->ground, z));
    return true;
}

static bool sample_rows(task *work) {
    const heightfield *ground = ((island_sampling *)work->context)->ground;
    return task_parallel_batch(work, ground->depth, HEIGHTS_PER_STEP / ground->width, sample_row);
}

task *island_sample_task(islet_engine *engine, const island_plan *plan, heightfield *ground) {
    static const task_stage stages[] = {{sample_rows, 1}, {0}};
    island_sampling start = {plan, ground};
    return task_create(engine, stages, &start, sizeof start, NULL);
}

typedef struct island_heights {
    terrain_shape *shape;
    island_plan plan;
} island_heights;

static bool plan_and_sample(task *work) {
    island_heights *self = work->context;
    self->plan = island_plan_for(&self->shape->desc, work->engine->cpu);
    return task_delegate(work, island_sample_task(work->engine, &self->plan, &self->shape->ground));
}

task *island_heights_task(islet_engine *engine, terrain_shape *shape) {
    static const task_stage stages[] = {{plan_and_sample, 1}, {0}};
    island_heights start = {.shape = shape};
    return task_create(engine, stages, &start, sizeof start, NULL);
}
