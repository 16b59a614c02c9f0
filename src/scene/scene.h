/* A world with what renderers derive from it. Each layer is built when first needed. */
#pragma once

#include "base/task.h"
#include "mesh/blocks.h"
#include "scene/columns.h"
#include "scene/glass.h"
#include "scene/lamps.h"
#include "scene/life/survey.h"
#include "scene/occupancy_tree.h"
#include "scene/shore.h"

enum {
    NEEDS_SHORE = 1, /* and with it, in a biome, the survey */
    NEEDS_TREE = 2,
    NEEDS_COLUMNS = 4,
    NEEDS_LAMPS = 8, /* there is no such layer unless something glows */
    /* Asking for several of these means the last. */
    NEEDS_MESH = 16, /* of blocks */
    NEEDS_MARCHING_CUBES = 32,
    NEEDS_DUAL_CONTOURING = 64,
    NEEDS_ANY_MESH = NEEDS_MESH | NEEDS_MARCHING_CUBES | NEEDS_DUAL_CONTOURING,
    NEEDS_LEVELS = 128, /* with one of those, for levels of detail */
};

/* The layer that holds a surface's mesh. */
static inline unsigned surface_needs(islet_surface kind) {
    if (kind == ISLET_SURFACE_BLOCKS)
        return NEEDS_MESH;
    return kind == ISLET_SURFACE_MARCHING_CUBES ? NEEDS_MARCHING_CUBES : NEEDS_DUAL_CONTOURING;
}

typedef struct mesh_cache mesh_cache;

struct islet_scene {
    const islet_world *world;
    uint64_t id; /* tells a renderer that this is not the scene it saw last, even at one address */
    /* It starts no layer for glow or glass, and goes on drawing as it did. That is for while
     * another scene is made to take its place. */
    bool is_retiring;
    land_survey *survey;         /* NULL unless the world is a biome */
    glass_layer *glass;          /* NULL unless the world has had glass or water */
    occupancy_tree *tree;        /* of every voxel. All that follows is of scene_opaque_world() */
    occupancy_tree *opaque_tree; /* NULL with no `glass` */
    shore_map *shore;
    lamp_volume *lamps;
    column_map *columns;
    mesh_cache *meshes;       /* the kind that was asked for last */
    mesh_cache *other_meshes; /* and the one before, so that one can show while another is made */
};

static inline const islet_world *scene_opaque_world(const islet_scene *scene) {
    return scene->glass ? scene->glass->opaque : scene->world;
}

static inline const occupancy_tree *scene_opaque_tree(const islet_scene *scene) {
    return scene->glass ? scene->opaque_tree : scene->tree;
}

/* Brings the layers in `needs` up to date. With none to build, it allocates nothing. */
bool scene_update(islet_scene *scene, unsigned needs, islet_error *error);

/* Whether the world has gained its first glow or glass, so that an update would read all of it. */
bool scene_lacks_materials(const islet_scene *scene);

/* The same as scene_update(), as a task. */
task *scene_update_task(islet_scene *scene, unsigned needs);

/* Frees the layers that are not in `needs`. */
void scene_keep_only(islet_scene *scene, unsigned needs);

/* As scene_update(), and then the shore and the columns are those of a tiled world, or are not. */
bool scene_update_tiled(islet_scene *scene, unsigned needs, bool tiled, islet_error *error);
