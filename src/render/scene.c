#include "render/scene.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/system.h"

enum { UNITS_PER_WORKER_STEP = 128 };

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
    mesh_destroy(scene->mesh);
    memory_free(scene);
}

static bool step_shore(islet_scene *scene, int limit) {
    if (!scene->shore)
        scene->shore = shore_create(scene->world);
    if (scene->shore)
        shore_step(scene->shore, limit);
    return scene->shore != NULL;
}

static bool step_mesh(islet_scene *scene, int limit) {
    if (!scene->mesh)
        scene->mesh = mesh_create(scene->world);
    return scene->mesh && mesh_step(scene->mesh, limit);
}

bool scene_step(islet_scene *scene, unsigned needs, islet_error *error) {
    int limit = UNITS_PER_WORKER_STEP * pool_size(scene->world->engine->pool);
    if (needs & NEEDS_SHORE && !step_shore(scene, limit))
        return fail_memory(error, "the shore: try a smaller world");
    if (needs & NEEDS_MESH && !step_mesh(scene, limit))
        return fail_memory(error, "the mesh: try a smaller world");
    return true;
}

/* Every layer starts with its follower. */
static float layer_progress(const void *layer) {
    return layer ? follower_progress(layer) : 0;
}

float scene_progress(const islet_scene *scene, unsigned needs) {
    float least = 1;
    if (needs & NEEDS_SHORE)
        least = min_float(least, layer_progress(scene->shore));
    if (needs & NEEDS_MESH)
        least = min_float(least, layer_progress(scene->mesh));
    return least;
}

bool scene_update(islet_scene *scene, unsigned needs, islet_error *error) {
    while (scene_progress(scene, needs) < 1)
        if (!scene_step(scene, needs, error))
            return false;
    return true;
}
