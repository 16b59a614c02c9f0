/* What a roll costs in each biome, against the classic island of the same size. */
#include "bench.h"

#include "terrain/terrain.h"
#include "viewer/document.h"

enum { BIOMES = ISLET_TERRAIN_ARCTIC - ISLET_TERRAIN_HIGHLAND + 1 };

typedef struct roller {
    islet_engine *engine;
    islet_terrain_desc terrain;
} roller;

/* All that pressing N costs before the upload. Each round has a seed of its own. */
static void roll(void *context, int round) {
    const roller *self = context;
    document doc = {.source.terrain = self->terrain};
    doc.source.terrain.seed = (uint64_t)round;
    islet_error error;
    require(islet_task_finish(
                document_task(self->engine, &doc, ISLET_SURFACE_BLOCKS, NEEDS_SHORE | NEEDS_MESH),
                &error),
            &error);
    document_free(&doc);
}

/* Returns the slowest biome's time over the island's. */
static double compare_kinds(islet_engine *engine, int size, int rounds) {
    roller rollers[1 + BIOMES];
    contender field[1 + BIOMES];
    for (int i = 0; i <= BIOMES; i++) {
        rollers[i] = (roller){engine, bench_terrain(size)};
        if (i > 0)
            rollers[i].terrain.kind = (islet_terrain_kind)(ISLET_TERRAIN_HIGHLAND + i - 1);
        field[i] = (contender){.run = roll, &rollers[i]};
    }
    race(field, COUNT_OF(field), rounds);
    double slowest = 0;
    for (int i = 0; i <= BIOMES; i++) {
        char name[32];
        snprintf(name, sizeof name, "%s_ms", terrain_name(rollers[i].terrain.kind));
        result(name, size, field[i].median_ms);
        slowest = fmax(slowest, field[i].median_ms / field[0].median_ms);
    }
    result("slowest_kind_over_island", size, slowest);
    return slowest;
}

void suite_generate(void) {
    islet_engine *engine = bench_engine(0);
    double small = compare_kinds(engine, 128, 101), middling = compare_kinds(engine, 512, 15);
    result("slowest_kind_over_island", 0,
           fmax(fmax(small, middling), compare_kinds(engine, 2048, 3)));
    islet_engine_destroy(engine);
}
