/* Snow, ash, petals and blown sand. One cube of flakes repeats through all space, and each flake is
 * drawn at its copy just ahead of the eye. So they are as thick in a world of any size, and keep
 * their places as the camera moves. */
#include "scene/life/life.h"

#include "base/hash.h"

static const float CUBE_SIDE = 96;

/* That includes under a roof or a tree. */
static bool is_sheltered(const islet_world *world, vec3s place) {
    cell at = cell_holding(place);
    return at.y < world->sea_level ||
           (region_holds(world_region(world), at) && at.y < world_column_top(world, at.x, at.z));
}

void life_add_flakes(life_frame *life) {
    const flake_fall *fall = &life->weather->flakes;
    const pinhole *camera = life->camera;
    vec3s middle = vec3_muladd(camera->eye, camera->forward, 0.42f * CUBE_SIDE);
    uint32_t colour = life_lit_colour(life, fall->colour);
    for (int i = 0; i < fall->count; i++) {
        random_key chance = {life->world->seed, SALT_FLAKE, i};
        float pace = random_range(chance, 3, 0.7f, 1.3f);
        float flutter = 0.7f * sway(life->seconds, 1.2f * pace, (float)i);
        double travelled[3] = {life->seconds * fall->wind * pace + flutter,
                               -life->seconds * fall->sinking * pace, i % 2 ? flutter : -flutter};
        vec3s offset;
        for (int axis = 0; axis < 3; axis++) {
            double along = random_range(chance, axis, 0, CUBE_SIDE) + travelled[axis];
            offset.raw[axis] = phase_of(along - middle.raw[axis], CUBE_SIDE) - 0.5f;
        }
        vec3s place = vec3_muladd(middle, offset, CUBE_SIDE);
        float depth = glms_vec3_dot(glms_vec3_sub(place, camera->eye), camera->forward);
        /* It fades before another copy takes over, and before it is near enough to be a blot. */
        float opacity = (float)(fall->colour >> 24) / 255 * smoothstep(4, 12, depth) *
                        smoothstep(0.5f, 0.42f, glms_vec3_max(glms_vec3_abs(offset)));
        if (opacity > 0 && !is_sheltered(life->world, place))
            life_add_point(life, place, fall->radius * pace, colour, opacity, POINT_DISC);
    }
}
