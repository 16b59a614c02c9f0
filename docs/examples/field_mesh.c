/* From your own field to a mesh, in memory and in a file: field_mesh OUT.obj */
#include <islet/islet.h>

#include <math.h>
#include <stdio.h>

/* A ball of gyroid: a wavy sheet, given a thickness, and cut round. */
static float gyroid_ball(const void *context, const float point[3]) {
    (void)context;
    float x = (point[0] - 32) / 4, y = (point[1] - 32) / 4, z = (point[2] - 32) / 4;
    float sheet = sinf(x) * cosf(y) + sinf(y) * cosf(z) + sinf(z) * cosf(x);
    return fminf(0.45f - fabsf(sheet), 7.3f - sqrtf(x * x + y * y + z * z));
}

static bool shape_and_mesh(islet_world *world, const char *path, islet_error *error) {
    islet_shape shape = {gyroid_ball, NULL, {0, 0, 0}, {64, 64, 64}};
    if (!islet_world_smooth(world, error) ||
        !islet_world_edit(world, ISLET_ADD, &shape, 0xffe0a040, error))
        return false;
    islet_export_desc desc = islet_export_defaults();
    desc.surface = ISLET_SURFACE_DUAL_CONTOURING;
    islet_mesh *mesh = islet_mesh_create(world, &desc, error);
    if (!mesh)
        return false;
    printf("%zu vertices, %zu triangles\n", mesh->vertex_count, mesh->index_count / 3);
    islet_mesh_destroy(mesh);
    return islet_world_export(world, path, &desc, error);
}

int main(int count, char **arguments) {
    const int size[3] = {64, 64, 64};
    islet_error error;
    islet_engine *engine = islet_engine_create(0, &error);
    islet_world *world = engine ? islet_world_create(engine, size, &error) : NULL;
    bool done = world && shape_and_mesh(world, count > 1 ? arguments[1] : "gyroid.obj", &error);
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    islet_world_destroy(world);
    islet_engine_destroy(engine);
    return !done;
}
