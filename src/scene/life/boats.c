/* Boats under sail. A box cannot turn, so a boat is a bundle of overlapping upright posts, and it
 * is their places that turn. */
#include "scene/life/life.h"

#include "base/hash.h"
#include "scene/life/route.h"

/* In a boat's own units, which are about a voxel. No part is as far as BERTH from its mast. */
static const float BERTH = 5.5f, SPEED = 2.8f, POST_SPACING = 0.7f, MAST_HEIGHT = 10.5f;
static const float DRAUGHT = 0.3f; /* in voxels: less than the one layer that the survey reads */

enum { HULL_PAINT = 0x6c4028, RAIL = 0xf4ecdc, DECK = 0xc89c64, SPAR = 0x50341e, JIB = 0xfffaf0 };

typedef struct boat {
    life_frame *life;
    waypoint at;
    float scale, heel, pitch; /* the last two are slopes */
} boat;

static vec3s place_on(const boat *self, vec3s own) {
    own = VEC3(own.x, own.y + self->pitch * own.x, own.z + self->heel * own.y);
    return waypoint_place(self->at, glms_vec3_scale(own, self->scale));
}

/* `foot` is the middle of its base. One that starts at the waterline goes down to the keel. */
static void add_post(const boat *self, vec3s foot, float top, float half_width, uint32_t rgb,
                     float softness) {
    vec3s centre = place_on(self, VEC3(foot.x, (foot.y + top) / 2, foot.z));
    vec3s half = glms_vec3_scale(VEC3(half_width, (top - foot.y) / 2, half_width), self->scale);
    if (foot.y == 0) {
        float deck = centre.y + half.y, keel = self->at.position.y - DRAUGHT;
        centre.y = (deck + keel) / 2;
        half.y = (deck - keel) / 2;
    }
    life_add_box(self->life, centre, half, rgb, softness);
}

/* Each station, from stern to bow, is a post on either side, with a rail on top. */
static void add_hull(const boat *self) {
    static const float half_beams[] = {0.5f, 0.85f, 1.05f, 1.15f, 1.15f, 1.1f,
                                       1,    0.8f,  0.55f, 0.25f, 0};
    for (int i = 0; i < COUNT_OF(half_beams); i++) {
        float x = (float)(i - 5) * POST_SPACING, sheer = 0.85f + 0.035f * x * (x + 1);
        for (int side = -1; side <= (half_beams[i] > 0 ? 1 : -1); side += 2) {
            float z = (float)side * half_beams[i];
            add_post(self, VEC3(x, 0, z), sheer, 0.48f, HULL_PAINT, 0);
            add_post(self, VEC3(x, sheer, z), sheer + 0.25f, 0.42f, RAIL, 0);
        }
        if (half_beams[i] > 0.8f)
            add_post(self, VEC3(x, 0, 0), sheer + 0.1f, 0.6f, DECK, 0);
    }
}

/* A triangle that runs from the mast to `end`, and bellies to leeward. Light shines through it. */
static void add_sail(const boat *self, float end, float peak, uint32_t rgb) {
    enum { CLOTHS = 9 };
    const float foot = 2.3f;
    for (int i = 0; i < CLOTHS; i++) {
        float out = ((float)i + 1.3f) / (CLOTHS + 0.3f), belly = out * (2.2f - 1.3f * out);
        add_post(self, VEC3(0.4f + end * out, foot, belly),
                 mix(peak, foot + 0.5f, out * (0.6f + 0.4f * out)), 0.28f, rgb, 0.35f);
    }
}

/* Two lines of foam, which spread from where the boat has been. */
static void add_wake(const boat *self, float margin, double laps, double laps_per_unit) {
    life_frame *life = self->life;
    uint32_t foam = life_lit_colour(life, 0xffffff);
    for (int i = 0; i < WAKE_POINTS / 2; i++) {
        float age = life_age(life, 5, 2 * (float)i / WAKE_POINTS);
        waypoint was = route_at(life->survey, margin, laps - (2 + 12 * age) * laps_per_unit);
        for (int side = -1; side <= 1; side += 2) {
            vec3s own = VEC3(0, 0.35f, (float)side * (0.9f + 1.8f * age));
            life_add_point(life, waypoint_place(was, glms_vec3_scale(own, self->scale)),
                           (0.55f + 0.3f * age) * self->scale, foam, 0.5f * (1 - age) * (1 - age),
                           POINT_DISC);
        }
    }
}

static void add_lantern(const boat *self) {
    float level = self->life->lighting->lamp_level;
    vec3s place = place_on(self, VEC3(-3.9f, 2.1f, 0));
    life_add_point(self->life, place, 0.4f * self->scale, 0xffe0a0, level, POINT_DISC);
    life_add_point(self->life, place, 3 * self->scale, 0xffb050, 0.7f * level, POINT_HALO);
}

/* A lap's time goes by the world's size and not by the route's length, so that an edit to the coast
 * moves a boat only a little. */
void life_add_boats(life_frame *life) {
    /* In laps from the east. The default view mostly shows these places. */
    static const float starts[BOAT_COUNT] = {0.36f, 0.6f, 0.92f};
    if (!route_exists(life->survey))
        return;
    float scale = 0.82f * life_scale(life->world), margin = BERTH * scale;
    double laps_per_unit = scale / (3.0 * world_span(life->world));
    for (int i = 0; i < BOAT_COUNT; i++) {
        random_key chance = {life->world->seed, SALT_BOAT, i};
        double laps = starts[i] + random_range(chance, 0, -0.02f, 0.02f) +
                      life->seconds * SPEED * laps_per_unit;
        boat self = {life, route_at(life->survey, margin, laps), scale,
                     0.07f + 0.04f * sway(life->seconds, 1.1f, (float)i),
                     0.04f * sway(life->seconds, 1.7f, 2 * (float)i)};
        int first = life->box_count;
        add_hull(&self);
        add_post(&self, VEC3(0.4f, 1, 0), MAST_HEIGHT, 0.18f, SPAR, 0);
        add_sail(&self, -4.2f, MAST_HEIGHT, life->weather->sails);
        add_sail(&self, 3.6f, 0.82f * MAST_HEIGHT, JIB);
        assert(life->box_count - first <= BOXES_PER_BOAT);
        (void)first;
        add_wake(&self, margin, laps, laps_per_unit);
        add_lantern(&self);
    }
}
