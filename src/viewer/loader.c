#include "viewer/loader.h"

#include <string.h>

/* Long enough for a default island, which is then on show in the very next frame. */
static const double FIRST_WAIT = 0.012;

/* What each frame gives to a build that has no thread of its own. */
static const double SECONDS_A_FRAME = 0.025;

static bool step(void *job) {
    return build_step(job);
}

static void cancel(loader *self) {
    if (self->loading)
        background_stop(&self->work);
    build_free(&self->next);
    self->loading = self->going_back = false;
}

void loader_open(loader *self, const recipe *what, unsigned needs) {
    cancel(self);
    self->next_name = recipe_name(what);
    build_init(&self->next, self->shown.engine, what, needs);
    background_start(&self->work, step, &self->next);
    self->loading = true;
    background_wait(&self->work, FIRST_WAIT);
}

bool loader_go_back(loader *self, islet_surface kind, unsigned needs) {
    if (self->trail_count == 0)
        return false;
    recipe last = self->trail[self->trail_count - 1];
    last.surface = kind;
    loader_open(self, &last, needs);
    self->going_back = true;
    return true;
}

bool loader_init(loader *self, islet_engine *engine, const recipe *first, unsigned needs,
                 islet_error *error) {
    cell size = CELL(first->terrain.size, terrain_height(&first->terrain), first->terrain.size);
    self->shown = (build){.engine = engine, .recipe = *first};
    self->shown.world = world_create(engine, size, error);
    if (!self->shown.world)
        return false;
    self->shown.world->sea_level = terrain_sea_level(&first->terrain);
    self->shown.world->seed = first->terrain.seed;
    self->shown.scene = islet_scene_create(self->shown.world, error);
    if (self->shown.scene)
        loader_open(self, first, needs);
    return self->shown.scene != NULL;
}

void loader_free(loader *self) {
    cancel(self);
    build_free(&self->shown);
    for (size_t i = 0; i < self->names.count; i++)
        memory_free(self->names.items[i]);
    memory_free(self->names.items);
}

const char *loader_keep_name(loader *self, const char *path) {
    allocator *memory = &self->shown.engine->memory;
    char *copy = memory_copy(memory, path, strlen(path) + 1);
    if (copy && APPEND(memory, self->names, copy))
        return copy;
    memory_free(copy);
    return NULL;
}

bool loader_has_world(const loader *self) {
    return self->shown.progress > 0;
}

static void remember_shown(loader *self) {
    if (self->trail_count == TRAIL_LENGTH)
        memmove(self->trail, self->trail + 1, (size_t)--self->trail_count * sizeof(recipe));
    self->trail[self->trail_count++] = self->shown.recipe;
}

void loader_show_next(loader *self) {
    if (self->going_back)
        self->trail_count--;
    else if (loader_has_world(self))
        remember_shown(self);
    build_free(&self->shown);
    self->shown = self->next;
    self->next = (build){0};
    cancel(self);
}

loader_news loader_poll(loader *self, islet_error *error) {
    if (!self->loading || !background_wait(&self->work, self->work.threaded ? 0 : SECONDS_A_FRAME))
        return LOADER_NOTHING;
    if (!self->next.failed)
        return LOADER_READY;
    *error = self->next.error;
    self->trail_count -= self->going_back; /* or a lost file would bar the way for good */
    cancel(self);
    return LOADER_FAILED;
}
