/* Flocks of gulls, which wheel over the water as they drift round the coast. They keep outside the
 * land's hull, so none flies through a cliff. */
#include "scene/life/life.h"

#include "base/hash.h"
#include "scene/life/route.h"

enum { FLOCKS = 4, WING_PARTS = (BOXES_PER_GULL - 1) / 2, FEATHERS = 0xffffff, TIPS = 0x485058 };

static const float WIDEST_CIRCLE = 7, WING_STEP = 0.34f; /* before life_scale() */

/* `beat` is from -1, with the wings down, to 1. A wing arches, so its tip lags. */
static void add_gull(life_frame *life, waypoint at, float size, float beat) {
    life_add_box(life, at.position, glms_vec3_scale(VEC3(0.26f, 0.17f, 0.26f), size), FEATHERS, 0);
    for (int i = 0; i < 2 * WING_PARTS; i++) {
        int part = i / 2 + 1;
        float out = (float)part * WING_STEP;
        vec3s own = VEC3(0.25f * out * (1 - out), out * (0.6f + 0.55f * beat - 0.35f * out),
                         i % 2 ? out : -out);
        life_add_box(life, waypoint_place(at, glms_vec3_scale(own, size)),
                     glms_vec3_scale(VEC3(0.2f, 0.1f, 0.2f), size),
                     part == WING_PARTS ? TIPS : FEATHERS, 0.5f);
    }
}

/* They dwindle away as night falls. */
void life_add_gulls(life_frame *life) {
    float scale = life_scale(life->world);
    float size = scale * smoothstep(0.7f, 0.3f, life->lighting->darkness);
    for (int i = 0; size > 0 && route_exists(life->survey) && i < GULL_COUNT; i++) {
        random_key chance = {life->world->seed, SALT_GULL, i};
        double laps = 0.13 + (double)(i % FLOCKS) / FLOCKS + random_range(chance, 0, 0, 0.04f) -
                      life->seconds * scale / (3.0 * world_span(life->world));
        vec3s centre = route_at(life->survey, (WIDEST_CIRCLE + 2) * scale, laps).position;
        centre.y += scale * (random_range(chance, 1, 13, 26) + sway(life->seconds, 0.5f, (float)i));

        float angle =
            2 * PI * life_age(life, random_range(chance, 2, 7, 11), random_range(chance, 3, 0, 1));
        vec3s outward = VEC3(cosf(angle), 0, sinf(angle));
        float radius = scale * random_range(chance, 4, 4, WIDEST_CIRCLE);
        waypoint at = {vec3_muladd(centre, outward, radius), VEC3(-outward.z, 0, outward.x)};
        float effort = smoothstep(-0.3f, 0.3f, sway(life->seconds, 0.9f, 2.4f * (float)i));
        add_gull(life, at, size, mix(0.3f, sway(life->seconds, 9, (float)i), effort));
    }
}
