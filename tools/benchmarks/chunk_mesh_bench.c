/* Each round sets off a blast on the ground, and then times two ways to catch up with it. It uses
 * the public API alone. */
#include "chunk_mesh_bench.h"

#include "bench.h"

enum { SIZE = 1024, RADIUS = 8, ROUNDS = 15, MAX_CHANGED = 256 };

typedef struct game {
    islet_world *world;
    islet_mesher *mesher;
    uint64_t seen; /* the revision that its meshes show */
    int blasts, chunks_meshed;
} game;

static void set_off_blast(void *context, int round) {
    (void)round;
    game *self = context;
    int x = SIZE / 2 - 150 + 19 * self->blasts, z = SIZE / 2 - 100 + 13 * self->blasts;
    char line[64];
    snprintf(line, sizeof line, "blast %d %d %d %d", x, islet_world_ground(self->world, x, z), z,
             RADIUS);
    islet_error error;
    require(islet_world_apply(self->world, line, &error), &error);
    self->blasts++;
}

static void mesh_changes(void *context, int round) {
    (void)round;
    game *self = context;
    islet_chunk changed[MAX_CHANGED];
    int count = islet_world_changes(self->world, self->seen, 0, changed, MAX_CHANGED);
    if (count == 0 || count > MAX_CHANGED)
        give_up("a blast changed %d chunks", count);
    self->seen = islet_world_revision(self->world);
    self->chunks_meshed += count;
    for (int i = 0; i < count; i++) {
        islet_error error;
        islet_mesh *mesh = islet_mesher_run(self->mesher, changed[i], 0, &error);
        require(mesh, &error);
        islet_mesh_destroy(mesh);
    }
}

static void mesh_whole(void *context, int round) {
    (void)round;
    islet_error error;
    islet_mesh *mesh = islet_mesh_create(((game *)context)->world, NULL, &error);
    require(mesh, &error);
    islet_mesh_destroy(mesh);
}

void bench_chunk_meshes(void) {
    islet_engine *engine = bench_engine(0);
    islet_error error;
    game self = {.world = bench_world(engine, SIZE)};
    self.mesher = islet_mesher_create(self.world, NULL, &error);
    require(self.mesher, &error);
    self.seen = islet_world_revision(self.world);

    contender steps[] = {{.run = set_off_blast, .context = &self},
                         {.run = mesh_changes, .context = &self},
                         {.run = mesh_whole, .context = &self}};
    race(steps, COUNT_OF(steps), ROUNDS);
    result("chunks_changed_by_blast", 0, (double)self.chunks_meshed / self.blasts);
    result("changed_mesh_ms", 0, steps[1].median_ms);
    result("whole_mesh_ms", 0, steps[2].median_ms);
    result("whole_over_changed_mesh", 0, steps[2].median_ms / steps[1].median_ms);
    islet_mesher_destroy(self.mesher);
    islet_world_destroy(self.world);
    islet_engine_destroy(engine);
}
