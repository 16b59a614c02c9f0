/* A frame's light, as the public API has it. */
#include "scene/light.h"

bool islet_world_sky(const islet_world *world, const islet_frame *frame, islet_sky *sky,
                     islet_error *error) {
    if (!light_check(frame, error))
        return false;
    light now = light_for(world, frame);
    *sky = (islet_sky){.sea_height = now.sea_height,
                       .turbidity = now.turbidity,
                       .fog_density = now.fog_density,
                       .darkness = now.darkness,
                       .exposure = now.exposure};
    glm_vec3_copy(now.key_direction.raw, sky->key_direction);
    glm_vec3_copy(now.key_colour.raw, sky->key_colour);
    glm_vec3_copy(now.sky_light.raw, sky->sky_light);
    glm_vec3_copy(now.ground_light.raw, sky->ground_light);
    glm_vec3_copy(now.sun_direction.raw, sky->sun_direction);
    glm_vec3_copy(now.moon_direction.raw, sky->moon_direction);
    glm_vec3_copy(now.zenith.raw, sky->zenith);
    glm_vec3_copy(now.horizon.raw, sky->horizon);
    glm_vec3_copy(now.glow.raw, sky->glow);
    glm_vec3_copy(now.deep_water.raw, sky->deep_water);
    return true;
}
