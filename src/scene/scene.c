/* Makes a scene's layers on first use, and rebuilds their dirty parts a batch at a time. */
#include "scene/scene.h"

#include "base/error.h"
#include "scene/climate.h"
#include "scene/mesh_cache.h"

/* A few milliseconds' worth for one worker. */
enum { CHUNKS_PER_STEP = 128, COLUMNS_PER_STEP = 8 };

/* These layers have the lowest bits. */
enum { PLAIN_LAYERS = 4 };

islet_scene *islet_scene_create(const islet_world *world, islet_error *error) {
    islet_scene *scene = NEW(&world->engine->memory, islet_scene);
    if (!scene) {
        fail_memory(error, "the scene");
        return NULL;
    }
    scene->world = world;
    scene->id = engine_new_id(world->engine);
    return scene;
}

static islet_surface surface_of(unsigned needs) {
    if (needs & NEEDS_DUAL_CONTOURING)
        return ISLET_SURFACE_DUAL_CONTOURING;
    return needs & NEEDS_MARCHING_CUBES ? ISLET_SURFACE_MARCHING_CUBES : ISLET_SURFACE_BLOCKS;
}

static bool is_kind_needed(const mesh_cache *meshes, unsigned needs) {
    return needs & NEEDS_ANY_MESH && meshes && meshes->surface == surface_of(needs) &&
           meshes->with_levels == ((needs & NEEDS_LEVELS) != 0);
}

/* Makes `meshes` the kind needed, or NULL if there is none yet. */
static void choose_meshes(islet_scene *scene, unsigned needs) {
    if (is_kind_needed(scene->meshes, needs))
        return;
    mesh_cache *chosen = scene->other_meshes;
    scene->other_meshes = scene->meshes;
    if (!is_kind_needed(chosen, needs)) {
        mesh_cache_destroy(chosen);
        chosen = NULL;
    }
    scene->meshes = chosen;
}

void scene_keep_only(islet_scene *scene, unsigned needs) {
    if (!(needs & NEEDS_SHORE)) {
        shore_destroy(scene->shore);
        survey_destroy(scene->survey);
        scene->shore = NULL;
        scene->survey = NULL;
    }
    if (!(needs & NEEDS_TREE)) {
        tree_destroy(scene->tree);
        tree_destroy(scene->opaque_tree);
        scene->tree = scene->opaque_tree = NULL;
    }
    if (!(needs & NEEDS_LAMPS)) {
        lamps_destroy(scene->lamps);
        scene->lamps = NULL;
    }
    if (!(needs & NEEDS_COLUMNS)) {
        columns_destroy(scene->columns);
        scene->columns = NULL;
    }
    choose_meshes(scene, needs);
    mesh_cache_destroy(scene->other_meshes);
    scene->other_meshes = NULL;
}

void islet_scene_destroy(islet_scene *scene) {
    if (!scene)
        return;
    scene_keep_only(scene, 0);
    glass_destroy(scene->glass);
    memory_free(scene);
}

/* That of the layer with the NEEDS bit numbered `layer`; NULL if it has not been made. Every layer
 * starts with its dirty list. */
static const dirty_list *dirty_list_of(const islet_scene *scene, int layer) {
    const void *layers[PLAIN_LAYERS] = {scene->shore, scene->tree, scene->columns, scene->lamps};
    return layers[layer];
}

static unsigned heeded(const islet_scene *scene, unsigned needs) {
    bool has_lamps =
        scene->lamps || (scene->world->palette.strongest.glow > 0 && !scene->is_retiring);
    return has_lamps ? needs : needs & ~(unsigned)NEEDS_LAMPS;
}

static bool is_glass_current(const islet_scene *scene) {
    return scene->glass ? glass_is_current(scene->glass)
                        : scene->world->palette.strongest.glass == 0 || scene->is_retiring;
}

bool scene_lacks_materials(const islet_scene *scene) {
    voxel_finish most = scene->world->palette.strongest;
    return (most.glow > 0 && !scene->lamps) || (most.glass > 0 && !scene->glass);
}

static bool is_current(const islet_scene *scene, unsigned needs) {
    needs = heeded(scene, needs);
    if (!is_glass_current(scene))
        return false;
    for (int layer = 0; layer < PLAIN_LAYERS; layer++) {
        const dirty_list *dirty = dirty_list_of(scene, layer);
        if (needs >> layer & 1 && !(dirty && dirty_list_is_empty(dirty)))
            return false;
    }
    if (needs & NEEDS_SHORE && scene->survey && !dirty_list_is_empty(&scene->survey->changes))
        return false;
    if (needs & NEEDS_LAMPS && !lamps_are_current(scene->lamps))
        return false;
    if (needs & NEEDS_TREE &&
        !(scene_opaque_tree(scene) && dirty_list_is_empty(&scene_opaque_tree(scene)->changes)))
        return false;
    return !(needs & NEEDS_ANY_MESH) ||
           (is_kind_needed(scene->meshes, needs) && mesh_cache_is_current(scene->meshes));
}

/* With the first glass, every layer starts again from the opaque world. */
static bool follow_glass(islet_scene *scene, int limit) {
    if (!scene->glass) {
        scene_keep_only(scene, 0);
        scene->id = engine_new_id(scene->world->engine);
        scene->glass = glass_create(scene->world);
    }
    return scene->glass && glass_step(scene->glass, limit);
}

static bool add_layers(islet_scene *scene, unsigned needs) {
    const islet_world *world = scene_opaque_world(scene);
    if (needs & NEEDS_SHORE && !scene->survey && climate_of(scene->world)) {
        scene->survey = survey_create(scene->world);
        if (!scene->survey)
            return false;
    }
    if (needs & NEEDS_SHORE && !scene->shore)
        scene->shore = shore_create(world);
    if (needs & NEEDS_TREE && !scene->tree)
        scene->tree = tree_create(scene->world);
    if (needs & NEEDS_TREE && scene->glass && !scene->opaque_tree)
        scene->opaque_tree = tree_create(world);
    if (needs & NEEDS_LAMPS && !scene->lamps)
        scene->lamps = lamps_create(world);
    if (needs & NEEDS_COLUMNS && !scene->columns)
        scene->columns = columns_create(world);
    if (needs & NEEDS_ANY_MESH)
        choose_meshes(scene, needs);
    if (needs & NEEDS_ANY_MESH && !scene->meshes) {
        scene->meshes =
            mesh_cache_create(world, surface_of(needs), needs & NEEDS_LEVELS, MESH_BUDGET);
    }
    for (int layer = 0; layer < PLAIN_LAYERS; layer++)
        if (needs >> layer & 1 && !dirty_list_of(scene, layer))
            return false;
    return (!(needs & NEEDS_TREE) || scene_opaque_tree(scene)) &&
           (!(needs & NEEDS_ANY_MESH) || scene->meshes);
}

/* Works for a few milliseconds. */
static bool rebuild_batch(islet_scene *scene, unsigned needs) {
    int threads = jobs_thread_count(scene->world->engine->jobs);
    if (!is_glass_current(scene))
        return follow_glass(scene, CHUNKS_PER_STEP / 4 * threads);
    needs = heeded(scene, needs);
    if (!add_layers(scene, needs))
        return false;
    if (needs & NEEDS_SHORE)
        shore_step(scene->shore, CHUNKS_PER_STEP * threads);
    if (needs & NEEDS_SHORE && scene->survey)
        survey_step(scene->survey, CHUNKS_PER_STEP / 4 * threads);
    if (needs & NEEDS_ANY_MESH && !mesh_cache_step(scene->meshes))
        return false;
    if (needs & NEEDS_TREE && !tree_step(scene->tree, CHUNKS_PER_STEP * threads))
        return false;
    if (needs & NEEDS_TREE && scene->glass &&
        !tree_step(scene->opaque_tree, CHUNKS_PER_STEP * threads))
        return false;
    if (needs & NEEDS_LAMPS && !lamps_step(scene->lamps, CHUNKS_PER_STEP / 4 * threads))
        return false;
    return !(needs & NEEDS_COLUMNS) || columns_step(scene->columns, COLUMNS_PER_STEP * threads);
}

static bool fail_scene_memory(islet_error *error) {
    return fail_memory(error, "drawing this world: try a smaller one");
}

bool scene_update(islet_scene *scene, unsigned needs, islet_error *error) {
    while (!is_current(scene, needs))
        if (!rebuild_batch(scene, needs))
            return fail_scene_memory(error);
    return true;
}

typedef struct scene_updating {
    islet_scene *scene;
    unsigned needs;
} scene_updating;

/* That of the layer with farthest to go. */
static float progress_of(const islet_scene *scene, unsigned needs) {
    float least = 1;
    if (needs & NEEDS_ANY_MESH)
        least = scene->meshes ? mesh_cache_progress(scene->meshes) : 0;
    for (int layer = 0; layer < PLAIN_LAYERS; layer++) {
        const dirty_list *dirty = dirty_list_of(scene, layer);
        if (needs >> layer & 1)
            least = min_float(least, dirty ? dirty_list_progress(dirty) : 0);
    }
    return least;
}

static bool update_layers(task *work) {
    const scene_updating *self = work->context;
    if (!rebuild_batch(self->scene, self->needs))
        return fail_scene_memory(&work->error);
    if (!is_current(self->scene, self->needs))
        task_continue(work, progress_of(self->scene, heeded(self->scene, self->needs)));
    return true;
}

task *scene_update_task(islet_scene *scene, unsigned needs) {
    static const task_stage stages[] = {{update_layers, 1}, {0}};
    scene_updating start = {scene, needs};
    return task_create(scene->world->engine, stages, &start, sizeof start, NULL);
}

bool scene_update_tiled(islet_scene *scene, unsigned needs, bool tiled, islet_error *error) {
    if (!scene_update(scene, needs, error))
        return false;
    if (needs & NEEDS_SHORE)
        seams_queue(&scene->shore->seams, &scene->shore->changes, tiled);
    if (needs & NEEDS_COLUMNS)
        seams_queue(&scene->columns->seams, &scene->columns->changes, tiled);
    return scene_update(scene, needs, error);
}
