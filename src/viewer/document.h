/* A document is an open world: where it came from, its voxels, and its scene. */
#pragma once

#include "base/os/file.h"
#include "base/path.h"
#include "scene/scene.h"

/* All that is needed to open a world again. A path is empty where there is none. */
typedef struct world_source {
    islet_terrain_desc terrain;
    bool keeps_kind;  /* the user chose it, so a new island is of the same */
    path_buffer file; /* to open in place of the terrain */
    islet_load_desc loading;
    bool resumed;                 /* that file is an autosave, and no place to save by hand */
    const islet_edit_list *edits; /* borrowed, or NULL */
    bool has_gravity;             /* one was asked for, for edit lines and for play alike: */
    islet_gravity gravity;
    path_buffer latest;    /* the world as it was left, in place of the file, terrain and edits */
    path_buffer home;      /* where it is saved by hand */
    file_stamp home_stamp; /* of that, when this world was read from it or written to it */
} world_source;

/* The same kind of terrain and gravity, with no file and no edits. */
world_source source_like(const world_source *source);

/* Whether a new seed chooses the biome too. It does unless the kind is kept, or is no island. */
bool source_rolls_kind(const world_source *source);

/* Takes this seed, or a random one. */
void source_sow(world_source *source, uint64_t seed);
void source_roll(world_source *source);

static inline islet_gravity source_gravity(const world_source *source, islet_gravity usual) {
    return source->has_gravity ? source->gravity : usual;
}

static inline bool source_is_file(const world_source *source) {
    return source->file.path[0] != '\0';
}

/* The file's own name, or the world code. */
path_buffer source_name(const world_source *source);

typedef struct document {
    world_source source;
    islet_world *world;
    islet_scene *scene;
    islet_scene *successor;   /* being made, while that one is retiring */
    islet_load_report report; /* of its file, if it has one. The note tells of its edits too */
    file_stamp stamp;         /* of that file, from before it was read */
    double generate_ms, mesh_ms;
} document;

/* Each of these gives it a world. `desc` may be NULL. */
task *document_load_task(islet_engine *engine, document *doc, const char *path,
                         const islet_load_desc *desc);

/* From its source's `latest`. The desktop has it in save_files.c, and a page has its own. */
task *reopen_task(islet_engine *engine, document *doc);

/* Makes whatever the document lacks: its world, with the source's edits; the crossings for a smooth
 * `surface`, which come before any edit; and the layers of its scene in `needs`. */
task *document_task(islet_engine *engine, document *doc, islet_surface surface, unsigned needs);

/* It may be zeroed, or half made. */
void document_free(document *doc);
