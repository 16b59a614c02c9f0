/* Opens a headless OpenGL context and the three renderers once for a whole group of tests. */
#include "stage.h"

#include "render/gl/gl_renderer.h"

int stage_open(void **state) {
    static stage set;
    set = (stage){0};
    islet_error error;
    set.engine = new_engine(2);
    set.context = headless_open(&set.engine->memory, &error);
    assert_ok(set.context, error);
    set.gl = islet_renderer_create_gl(set.engine, headless_loader(set.context), &error);
    assert_ok(set.gl, error);
    set.voxelspace = islet_renderer_create_voxelspace(set.engine, &error);
    set.raytracer = islet_renderer_create_raytrace(set.engine, &error);
    assert_ok(set.voxelspace && set.raytracer, error);
    *state = &set;
    return 0;
}

int stage_close(void **state) {
    stage *set = *state;
    if (!set) /* it could not be opened */
        return 0;
    islet_renderer_destroy(set->gl);
    islet_renderer_destroy(set->voxelspace);
    islet_renderer_destroy(set->raytracer);
    headless_close(set->context);
    islet_scene_destroy(set->scene);
    islet_world_destroy(set->world);
    end_engine(set->engine);
    return 0;
}

islet_frame stage_show(stage *set, islet_world *world, int width, int height) {
    islet_error error;
    islet_scene_destroy(set->scene);
    islet_world_destroy(set->world);
    set->world = world;
    set->scene = islet_scene_create(world, &error);
    assert_ok(set->scene, error);
    islet_frame frame = islet_frame_defaults(world, width, height);
    frame.antialias = false;
    return frame;
}

unsigned stage_count_gl(const stage *set, const islet_frame *frame, unsigned query) {
    gl_api gl = &as_gl(set->gl)->gl;
    GLuint name = 0, count = 0;
    gl->GenQueries(1, &name);
    gl->BeginQuery(query, name);
    memory_free(shoot_depth(set->gl, set->scene, frame));
    gl->EndQuery(query);
    gl->GetQueryObjectuiv(name, GL_QUERY_RESULT, &count);
    gl->DeleteQueries(1, &name);
    return count;
}

islet_frame stage_show_cubes(stage *set) {
    islet_world *world = new_world(set->engine, CELL(3 * CHUNK_SIDE, CHUNK_SIDE, 3 * CHUNK_SIDE));
    FOR_EACH_CELL (position, world_chunk_grid(world))
        fill_region(world, region_grow(chunk_region(position), -12), MATERIAL_STONE);
    islet_frame frame = stage_show(set, world, 64, 64);
    frame.camera = (islet_camera){{48, 200, 48}, {48, 0, 48}, 60};
    return frame;
}
