#include "darkroom.h"

#include "render/photo/even_light.h"

int darkroom_open(void **state) {
    static darkroom room;
    room = (darkroom){.engine = new_engine(2)};
    room.raytracer = islet_renderer_create_raytrace(room.engine, NULL);
    room.shot = photograph_create(room.engine);
    *state = &room;
    return room.raytracer && room.shot ? 0 : -1;
}

int darkroom_close(void **state) {
    darkroom *room = *state;
    islet_scene_destroy(room->scene);
    islet_world_destroy(room->world);
    photograph_destroy(room->shot);
    islet_renderer_destroy(room->raytracer);
    end_engine(room->engine);
    return 0;
}

islet_frame darkroom_show(darkroom *room, islet_world *world, int width, int height) {
    islet_scene_destroy(room->scene);
    islet_world_destroy(room->world);
    room->world = world;
    room->scene = islet_scene_create(world, NULL);
    islet_frame frame = islet_frame_defaults(world, width, height);
    frame.samples = 64;
    frame.fog = 0;
    frame.clouds = frame.grain = false;
    return frame;
}

islet_frame darkroom_build(darkroom *room, cell size, const char *lines, int width, int height) {
    islet_world *world = new_world(room->engine, size);
    apply(world, lines);
    return darkroom_show(room, world, width, height);
}

uint32_t *darkroom_expose(darkroom *room, const islet_frame *frame, float sky) {
    islet_error error;
    uint32_t *pixels = NEW_ARRAY(&room->engine->memory, uint32_t, frame->width * frame->height);
    assert_ok(renderer_begin(room->raytracer, room->scene, frame, &error), error);
    if (sky != NATURAL_LIGHT)
        light_make_even(&room->raytracer->current.light, glms_vec3_broadcast(sky), VEC3(0, 0, 0));
    assert_ok(photograph_begin(room->shot, &room->raytracer->current, PHOTOGRAPH_REFINING, pixels,
                               &error),
              error);
    while (!photograph_state_of(room->shot).is_finished)
        assert_ok(photograph_advance(room->shot, 1, &error), error);
    return pixels;
}

vec3s darkroom_mean(const darkroom *room, int left, int top, int width, int height) {
    vec3s sum = {0};
    for (int i = 0; i < width * height; i++)
        sum =
            glms_vec3_add(sum, photograph_light_at(room->shot, left + i % width, top + i / width));
    return glms_vec3_divs(sum, (float)(width * height));
}

vec3s darkroom_measure(darkroom *room, const islet_frame *frame, float sky) {
    memory_free(darkroom_expose(room, frame, sky));
    return darkroom_mean(room, 0, 0, frame->width, frame->height);
}

void look_at_spot(islet_frame *frame, vec3s spot, vec3s back, float distance, float width) {
    vec3s eye = vec3_muladd(spot, glms_vec3_normalize(back), distance);
    float half_height = width / 2 * (float)frame->height / (float)frame->width;
    frame->projection = ISLET_ORTHOGRAPHIC;
    frame->camera = (islet_camera){{eye.x, eye.y, eye.z},
                                   {spot.x, spot.y, spot.z},
                                   2 * glm_deg(atanf(half_height / distance))};
}
