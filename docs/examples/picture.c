/* From a seed to a PNG, with no window and no GPU: picture OUT.png */
#include <islet/islet.h>

#include <stdio.h>

static bool photograph(islet_engine *engine, const islet_world *world, const char *path,
                       islet_error *error) {
    islet_frame frame = islet_frame_defaults(world, 960, 540);
    frame.hour = 17;
    islet_scene *scene = islet_scene_create(world, error);
    islet_renderer *tracer = scene ? islet_renderer_create_raytrace(engine, error) : NULL;
    bool written = tracer && islet_render_png(tracer, scene, &frame, path, error);
    islet_renderer_destroy(tracer);
    islet_scene_destroy(scene);
    return written;
}

int main(int count, char **arguments) {
    islet_terrain_desc desc = islet_terrain_defaults();
    desc.seed = 8;
    islet_error error;
    islet_engine *engine = islet_engine_create(0, &error);
    islet_world *world = engine ? islet_terrain_generate(engine, &desc, &error) : NULL;
    bool done = world && photograph(engine, world, count > 1 ? arguments[1] : "island.png", &error);
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    islet_world_destroy(world);
    islet_engine_destroy(engine);
    return !done;
}
