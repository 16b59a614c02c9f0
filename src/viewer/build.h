/* From a recipe to a scene that is ready to draw, in steps that any one thread may run. */
#pragma once

#include "base/os/file.h"
#include "io/edit_lines.h"
#include "io/load.h"
#include "scene/scene.h"
#include "terrain/generate.h"
#include "terrain/smoothing.h"

/* All that it points to is borrowed. */
typedef struct recipe {
    islet_terrain_desc terrain;
    const char *path; /* a file to open in place of the terrain */
    islet_load_desc loading;
    bool resumed; /* that file is an autosave, and no place to save by hand */
    edit_list edits;
    islet_surface surface; /* if it is smooth, so is the world before any edit */
    bool floating;         /* there is no gravity */
    const char *autosave;  /* the world as it was left, in place of the path, terrain and edits */
    const char *home;      /* where it is saved by hand */
} recipe;

/* The same settings, with no file and no edits. */
static inline recipe recipe_plain(const recipe *what) {
    return (recipe){.terrain = what->terrain,
                    .loading = islet_load_defaults(),
                    .surface = what->surface,
                    .floating = what->floating};
}

/* The file's own name, or the world code. */
path_buffer recipe_name(const recipe *what);

typedef struct build {
    islet_engine *engine;
    recipe recipe;
    unsigned needs; /* of the scene */
    generator *generating;
    loading *loading;
    load_report loaded;
    islet_world *world;
    smoother *smoothing;
    size_t edits_done;
    collapse *collapse; /* while there are edits to make */
    islet_scene *scene;

    double generate_ms, mesh_ms;
    _Atomic float progress; /* from 0 to 1; any thread may read it */
    bool failed;
    islet_error error;
} build;

void build_init(build *job, islet_engine *engine, const recipe *what, unsigned needs);

/* Works for a few milliseconds. Returns whether there is more to do; if not, look at `failed`. */
bool build_step(build *job);

/* Whether the world and the scene are all that the recipe's surface and `needs` ask for. Either may
 * be changed in a finished build, and then more steps catch up. */
bool build_is_done(const build *job);

/* Frees the world and the scene too. A zeroed build may be freed. */
void build_free(build *job);
