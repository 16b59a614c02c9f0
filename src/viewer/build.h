/* From a recipe to a scene that is ready to draw, in steps that any one thread may run. */
#pragma once

#include "io/edit_lines.h"
#include "render/scene.h"
#include "terrain/generator.h"

typedef struct recipe {
    islet_terrain_desc terrain;
    edit_list edits; /* borrowed */
} recipe;

typedef struct build {
    islet_engine *engine;
    recipe recipe;
    unsigned needs; /* of the scene */
    generator *generating;
    islet_world *world;
    int edits_done;
    islet_scene *scene;
    uint64_t solid_voxels;
    double generate_ms, mesh_ms;
    _Atomic float progress; /* from 0 to 1; any thread may read it */
    bool failed;
    islet_error error;
} build;

void build_init(build *job, islet_engine *engine, const recipe *what, unsigned needs);

/* Works for a few milliseconds. Returns whether there is more to do; if not, look at `failed`. */
bool build_step(build *job);

/* Frees the world and the scene too. A zeroed build may be freed. */
void build_free(build *job);
