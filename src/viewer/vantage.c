/* Tries places along a spiral, which thins out as it widens, and eight ways to face at each. */
#include "viewer/vantage.h"

#include "scene/camera.h"
#include "sim/liquids.h"

enum { PLACES = 400, WAYS = 8 };

static const float GOLDEN_ANGLE = 2.39996f;
static const float EYE_HEIGHT = 1.6f, FAR_VIEW = 30; /* in voxels */

/* It is dry, level, and under the open sky, and is no treetop or roof. */
static bool is_open_ground(const islet_world *world, cell feet) {
    if (feet.y < max_int(world->sea_level, 1))
        return false;
    for (int y = max_int(feet.y - 10, 0); y < feet.y; y++)
        if (!is_ground_at(world, CELL(feet.x, y, feet.z)))
            return false;
    for (int way = 0; way < WAY_COUNT; way++) {
        cell beside = cell_along(feet, way, 1);
        int rise = islet_world_ground(world, beside.x, beside.z) - feet.y;
        if (rise < -1 || rise > 1)
            return false;
    }
    return true;
}

/* Land that is some way off is worth most, and empty sea half that. The worst ray counts again. */
static float worth_of_view(const islet_world *world, vantage from) {
    vec3s eye = glms_vec3_add(from.feet, VEC3(0, EYE_HEIGHT, 0));
    float sum = 0, least = FAR_VIEW;
    for (int i = -2; i <= 2; i++) {
        float yaw = from.yaw + 0.25f * (float)i;
        islet_hit hit;
        bool hits =
            islet_world_cast(world, eye.raw, VEC3(-sinf(yaw), 0, -cosf(yaw)).raw, INFINITY, &hit);
        float worth = hits ? min_float(hit.distance, FAR_VIEW) : FAR_VIEW / 2;
        sum += worth;
        least = min_float(least, worth);
    }
    return sum + 5 * least;
}

vantage vantage_near(const islet_world *world, vantage wanted) {
    vantage best = wanted;
    float most = -INFINITY, widest = 0.5f * (float)max_int(world->size.x, world->size.z);
    for (int i = 0; i < PLACES; i++) {
        float share = (float)i / PLACES, angle = GOLDEN_ANGLE * (float)i;
        vec3s at = vec3_muladd(wanted.feet, VEC3(cosf(angle), 0, sinf(angle)),
                               widest * share * sqrtf(share));
        cell feet = CELL(floor_to_int(at.x), 0, floor_to_int(at.z));
        feet.y = islet_world_ground(world, feet.x, feet.z);
        for (int way = 0; way < WAYS && is_open_ground(world, feet); way++) {
            vantage here = {glms_vec3_add(cell_to_vec3(feet), VEC3(0.5f, 0, 0.5f)),
                            wanted.yaw + 2 * PI * (float)way / WAYS};
            float worth =
                worth_of_view(world, here) - 80 * share + 10 * cosf(here.yaw - wanted.yaw);
            best = worth > most ? here : best;
            most = max_float(worth, most);
        }
    }
    return best;
}
