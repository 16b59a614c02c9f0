/* A `place` line, from its file's name to its model. */
#pragma once

#include "base/error.h"
#include "io/words.h"
#include "world/world.h"

typedef struct placement {
    float base[3];
    islet_world *model; /* NULL until loaded */
    bool owns_model;    /* the first line to name a file does, and the rest share it */
    region bounds;      /* of the model's voxels */
    int line;
    const char *source; /* what that is a line of; stored after `path` */
    char path[];
} placement;

/* A relative `name` is put after `folder`. Opens nothing. NULL when out of memory. */
placement *placement_create(allocator *memory, span folder, span name, const char *source,
                            int line);
void placement_destroy(placement *self);

/* Gives each its model, reading a path only once. Messages of both start "SOURCE:LINE: PATH: ". */
bool placements_load(placement *const *all, size_t count, islet_engine *engine, note *remarks,
                     islet_error *error);
bool placement_apply(const placement *self, islet_world *world, islet_error *error);
