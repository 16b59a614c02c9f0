/* A beacon's two beams. Each is a row of overlapping halos that widen and fade with distance, and
 * that ends where its middle meets the land. */
#include "scene/life/life.h"

#include "base/hash.h"

static const float SECONDS_PER_TURN = 14;
/* A halo's radius is FIRST_RADIUS at the lamp and grows by SPREAD for each voxel. The next is STEP
 * radii farther on, so that they overlap equally all along. */
static const float FIRST_RADIUS = 1.1f, SPREAD = 0.085f, STEP = 0.42f;

static float clear_length(const islet_world *world, vec3s lamp, vec3s along) {
    const float clear_of_lamp = 1.5f;
    vec3s from = vec3_muladd(lamp, along, clear_of_lamp);
    islet_hit land;
    return islet_world_cast(world, from.raw, along.raw, INFINITY, &land)
               ? clear_of_lamp + land.distance
               : INFINITY;
}

static void add_beam(life_frame *life, vec3s lamp, vec3s along) {
    float length = clear_length(life->world, lamp, along), out = 0.5f;
    float first_radius = FIRST_RADIUS * life_scale(life->world);
    for (int i = 0; i < POINTS_PER_BEAM && out < length; i++) {
        vec3s place = vec3_muladd(lamp, along, out);
        float radius = first_radius + SPREAD * out, left = 1 - (float)i / POINTS_PER_BEAM;
        float distance = glms_vec3_distance(place, life->camera->eye);
        float strength = 0.3f * left * (0.4f + 0.6f * left) * life->lighting->darkness *
                         sqrtf(life->lighting->exposure) *
                         expf(-life->lighting->fog_density * distance) *
                         smoothstep(2 * radius, 6 * radius, distance);
        life_add_point(life, place, radius, 0xffe8b0, strength, POINT_HALO);
        out += STEP * radius;
    }
}

void life_add_beams(life_frame *life) {
    for (int i = 0; life->lighting->darkness > 0 && i < life->survey->beacon_count; i++) {
        cell at = life->survey->beacons[i];
        float start = hash_between(hash_at(life->world->seed, 0, at.x, at.z), -0.08f, 0.08f);
        float angle = 2 * PI * life_age(life, SECONDS_PER_TURN, start);
        vec3s lamp = centre_of_cell(at);
        add_beam(life, lamp, VEC3(cosf(angle), 0, sinf(angle)));
        add_beam(life, lamp, VEC3(-cosf(angle), 0, -sinf(angle)));
    }
}
