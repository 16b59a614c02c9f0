#include "scene/scene.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/os/system.h"

/* A few milliseconds' worth for one worker. */
enum { CHUNKS_PER_STEP = 128, COLUMNS_PER_STEP = 8, SMOOTH_CHUNKS_PER_STEP = 32 };

islet_scene *islet_scene_create(const islet_world *world, islet_error *error) {
    islet_scene *scene = NEW(&world->engine->memory, islet_scene);
    if (!scene) {
        fail_memory(error, "the scene");
        return NULL;
    }
    scene->world = world;
    scene->id = hash_add(system_entropy(), world->engine->memory.count);
    return scene;
}

void islet_scene_destroy(islet_scene *scene) {
    if (!scene)
        return;
    shore_destroy(scene->shore);
    block_mesh_destroy(scene->mesh);
    tree_destroy(scene->tree);
    columns_destroy(scene->columns);
    smooth_mesh_destroy(scene->smooth);
    memory_free(scene);
}

static islet_surface smooth_surface(unsigned needs) {
    return needs & NEEDS_DUAL_CONTOURING ? ISLET_SURFACE_DUAL_CONTOURING
                                         : ISLET_SURFACE_MARCHING_CUBES;
}

/* NULL unless the scene's smooth mesh is the one asked for. */
static const smooth_mesh *smooth_layer(const islet_scene *scene, unsigned needs) {
    return scene->smooth && scene->smooth->surface == smooth_surface(needs) ? scene->smooth : NULL;
}

static bool replace_smooth_layer(islet_scene *scene, unsigned needs) {
    smooth_mesh_destroy(scene->smooth);
    scene->smooth = smooth_mesh_create(scene->world, smooth_surface(needs));
    return scene->smooth != NULL;
}

static bool add_layers(islet_scene *scene, unsigned needs) {
    const islet_world *world = scene->world;
    if (needs & NEEDS_SHORE && !scene->shore && !(scene->shore = shore_create(world)))
        return false;
    if (needs & NEEDS_MESH && !scene->mesh && !(scene->mesh = block_mesh_create(world)))
        return false;
    if (needs & NEEDS_TREE && !scene->tree && !(scene->tree = tree_create(world)))
        return false;
    if (needs & NEEDS_SMOOTH && !smooth_layer(scene, needs) && !replace_smooth_layer(scene, needs))
        return false;
    return !(needs & NEEDS_COLUMNS) || scene->columns || (scene->columns = columns_create(world));
}

static bool step_layers(islet_scene *scene, unsigned needs, int workers) {
    if (needs & NEEDS_SHORE)
        shore_step(scene->shore, CHUNKS_PER_STEP * workers);
    return (!(needs & NEEDS_MESH) || block_mesh_step(scene->mesh, CHUNKS_PER_STEP * workers)) &&
           (!(needs & NEEDS_SMOOTH) ||
            smooth_mesh_step(scene->smooth, SMOOTH_CHUNKS_PER_STEP * workers)) &&
           (!(needs & NEEDS_TREE) || tree_step(scene->tree, CHUNKS_PER_STEP * workers)) &&
           (!(needs & NEEDS_COLUMNS) || columns_step(scene->columns, COLUMNS_PER_STEP * workers));
}

bool scene_step(islet_scene *scene, unsigned needs, islet_error *error) {
    return (add_layers(scene, needs) &&
            step_layers(scene, needs, jobs_thread_count(scene->world->engine->jobs))) ||
           fail_memory(error, "drawing this world: try a smaller one");
}

float scene_progress(const islet_scene *scene, unsigned needs) {
    const smooth_mesh *smooth = needs & NEEDS_SMOOTH ? smooth_layer(scene, needs) : NULL;
    /* In the order of the NEEDS bits. Every layer starts with its follower. */
    const void *layers[] = {scene->shore, scene->mesh, scene->tree, scene->columns, smooth, smooth};
    float least = 1;
    for (int i = 0; i < COUNT_OF(layers); i++)
        if (needs >> i & 1)
            least = min_float(least, layers[i] ? dirty_list_progress(layers[i]) : 0);
    return least;
}

bool scene_update(islet_scene *scene, unsigned needs, islet_error *error) {
    while (scene_progress(scene, needs) < 1)
        if (!scene_step(scene, needs, error))
            return false;
    return true;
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
