/* What blasts and splashes throw. Lengths follow the radius, and speeds under gravity its root, so
 * that each looks alike at any size. */
#include "sim/particles.h"

#include "base/hash.h"

enum { SALT_DEBRIS = 600 };
enum { FLAMES = 30, EMBERS = 80, PUFFS = 30, DROPLETS = 170, FOAM_PATCHES = 56, MISTS = 7 };
enum { DUST_PUFFS = 5 };

static const uint32_t WHITE_WATER = 0xf2f9ff, DUST = 0x80c8bca4;

static random_key next_key(particle_system *self) {
    return (random_key){0, SALT_DEBRIS, (int)(self->emitted++ & 0xffffff)};
}

/* The smoke that is nearest its end, if there is room for no more; else NULL. */
static particle *smoke_to_replace(particle_system *self) {
    particle *faintest = NULL;
    int count = 0;
    for (particle *one = self->particles; one < self->particles + self->count; one++)
        if (one->kind == PARTICLE_SMOKE) {
            count++;
            if (!faintest || one->lifetime - one->age < faintest->lifetime - faintest->age)
                faintest = one;
        }
    return count >= MAX_SMOKE ? faintest : NULL;
}

/* When there is no room, it takes another's place. */
static void add(particle_system *self, particle made) {
    particle *slot = made.kind == PARTICLE_SMOKE ? smoke_to_replace(self) : NULL;
    if (!slot)
        slot = &self->particles[self->count < MAX_PARTICLES ? self->count++
                                                            : (int)(self->emitted % MAX_PARTICLES)];
    *slot = made;
}

/* Evenly, in a sphere of radius 1. */
static vec3s scatter(random_key key) {
    float height = random_range(key, 0, -1, 1), bearing = random_range(key, 1, 0, 2 * PI);
    float level = sqrtf(1 - height * height);
    return glms_vec3_scale(VEC3(level * cosf(bearing), height, level * sinf(bearing)),
                           cbrtf(random_range(key, 2, 0, 1)));
}

/* Level, and a unit long. */
static vec3s outward(random_key key) {
    float bearing = random_range(key, 1, 0, 2 * PI);
    return VEC3(cosf(bearing), 0, sinf(bearing));
}

void particles_emit_chips(particle_system *self, const islet_world *world, sphere where,
                          float speed) {
    float scale = sqrtf(where.radius);
    for (int i = 0, tries = (int)min_float(10 * where.radius * where.radius, 900); i < tries; i++) {
        random_key key = next_key(self);
        vec3s out = scatter(key),
              position = vec3_muladd(vec3_from(where.centre), out, where.radius);
        voxel removed = voxel_holding(world, position);
        vec3s heading = VEC3(out.x * 0.75f, random_range(key, 3, 0.45f, 1.35f), out.z * 0.75f);
        if (removed != AIR)
            add(self, (particle){PARTICLE_CHIP, position, glms_vec3_scale(heading, speed * scale),
                                 random_range(key, 4, 0.07f, 0.2f) * scale, 0,
                                 random_range(key, 5, 1.4f, 3), world->palette.colours[removed]});
    }
}

void particles_emit_trail(particle_system *self, vec3s position, float size) {
    add(self,
        (particle){PARTICLE_EMBER, position, scatter(next_key(self)), size, 0, 0.3f, 0xff000000});
}

void particles_emit_chip(particle_system *self, vec3s position, vec3s velocity, float size,
                         uint32_t colour) {
    add(self, (particle){PARTICLE_CHIP, position, velocity, size / 2, 0,
                         random_range(next_key(self), 5, 1.4f, 3), colour});
}

void particles_emit_dust(particle_system *self, sphere where, uint32_t colour) {
    float scale = sqrtf(where.radius);
    for (int i = 0; i < DUST_PUFFS; i++) {
        random_key key = next_key(self);
        vec3s out = outward(key), at = vec3_muladd(vec3_from(where.centre), out, where.radius / 2);
        add(self, (particle){PARTICLE_SMOKE, at, glms_vec3_scale(out, 2 * where.radius),
                             where.radius * random_range(key, 3, 0.5f, 0.9f), 0,
                             random_range(key, 4, 1.2f, 2.2f), DUST});
        out.y = random_range(key, 2, 0.8f, 1.8f);
        particles_emit_chip(self, at, glms_vec3_scale(out, 5 * scale), 0.3f * scale, colour);
    }
}

/* ---- In the air ---- */

/* From the outside in. The last are drawn on top and cool slowest, which gives the ball a core. */
static void emit_flames(particle_system *self, vec3s centre, float radius) {
    for (int i = 0; i < FLAMES; i++) {
        random_key key = next_key(self);
        float inward = (float)i / FLAMES;
        vec3s out =
            glms_vec3_scale(glms_vec3_normalize(scatter(key)), 1.1f - 0.7f * inward * inward);
        out.y = 0.8f * fabsf(out.y) + 0.45f;
        add(self,
            (particle){PARTICLE_FIRE, vec3_muladd(centre, out, 0.35f * radius),
                       glms_vec3_scale(out, 6 * radius), radius * random_range(key, 3, 0.45f, 0.8f),
                       0, mix(0.35f, 0.85f, inward) * random_range(key, 4, 0.85f, 1.15f),
                       0xf0000000});
    }
}

static void emit_embers(particle_system *self, vec3s centre, float radius) {
    float scale = sqrtf(radius);
    for (int i = 0; i < EMBERS; i++) {
        random_key key = next_key(self);
        vec3s out = scatter(key);
        out.y = fabsf(out.y) + 0.3f;
        add(self, (particle){PARTICLE_EMBER, centre, glms_vec3_scale(out, 18 * scale),
                             scale * random_range(key, 3, 0.1f, 0.24f), 0,
                             random_range(key, 4, 0.9f, 3.2f), 0xff000000});
    }
}

/* A column, whose highest puffs are the largest and the palest, as they catch the most light. */
static void emit_smoke(particle_system *self, vec3s centre, float radius) {
    for (int i = 0; i < PUFFS; i++) {
        random_key key = next_key(self);
        float height = (float)i / PUFFS;
        vec3s out = glms_vec3_scale(scatter(key), 0.8f + 1.5f * height);
        out.y = 0.3f * out.y + 0.5f + 2.4f * height;
        uint32_t grey = (uint32_t)(75 + 85 * height + random_range(key, 5, -35, 35));
        add(self, (particle){PARTICLE_SMOKE, vec3_muladd(centre, out, 0.25f * radius),
                             glms_vec3_scale(out, 1.2f * radius),
                             radius * random_range(key, 3, 0.5f, 0.95f) * (0.8f + 0.5f * height), 0,
                             random_range(key, 4, 3.5f, 6), 0xd0060200 + grey * 0x010101});
    }
}

/* ---- At sea ---- */

/* A jet in the middle, inside a lower crown that leans outward. */
static void emit_spray(particle_system *self, vec3s centre, float radius, float strength) {
    float scale = sqrtf(radius);
    for (int i = 0; i < DROPLETS; i++) {
        random_key key = next_key(self);
        bool in_jet = i % 2;
        float spread = in_jet ? random_range(key, 0, 0, 0.3f) : random_range(key, 0, 0.5f, 0.8f);
        vec3s velocity = glms_vec3_scale(outward(key), 7 * spread * scale);
        velocity.y =
            scale * strength * (in_jet ? random_range(key, 2, 7, 26) : random_range(key, 2, 5, 11));
        float size = random_range(key, 3, 0, 1);
        add(self,
            (particle){PARTICLE_SPRAY, vec3_muladd(centre, outward(key), 0.7f * spread * radius),
                       velocity, radius * (0.04f + 0.2f * size * size * size), 0,
                       2 * velocity.y / PARTICLE_GRAVITY + 0.1f, 0xe6000000 | WHITE_WATER});
    }
}

static void emit_foam(particle_system *self, vec3s centre, float radius) {
    for (int i = 0; i < FOAM_PATCHES; i++) {
        random_key key = next_key(self);
        float speed =
            radius * (i % 4 ? random_range(key, 2, 1.3f, 1.6f) : random_range(key, 2, 0.1f, 0.9f));
        add(self, (particle){PARTICLE_FOAM, vec3_muladd(centre, outward(key), 0.3f * speed),
                             glms_vec3_scale(outward(key), speed),
                             radius * random_range(key, 3, 0.04f, 0.11f), 0,
                             random_range(key, 4, 1.5f, 3), WHITE_WATER});
    }
}

static void emit_mist(particle_system *self, vec3s centre, float radius) {
    for (int i = 0; i < MISTS; i++) {
        random_key key = next_key(self);
        vec3s out = glms_vec3_scale(scatter(key), 0.5f);
        out.y = 0.5f + 2.2f * (float)i / MISTS;
        add(self, (particle){PARTICLE_SMOKE, vec3_muladd(centre, out, 0.3f * radius),
                             glms_vec3_scale(out, 1.1f * radius),
                             radius * random_range(key, 3, 0.8f, 1.2f), 0,
                             random_range(key, 4, 1.6f, 2.8f), 0x70000000 | WHITE_WATER});
    }
}

void particles_emit_splash(particle_system *self, sphere where) {
    emit_spray(self, vec3_from(where.centre), 0.6f * where.radius, 0.8f);
    emit_foam(self, vec3_from(where.centre), 0.6f * where.radius);
}

/* Shallow water gives both fire and a plume, and deep water neither. */
void particles_emit_blast(particle_system *self, const islet_world *world, sphere where) {
    vec3s centre = vec3_from(where.centre);
    float radius = where.radius;
    float depth = is_under_sea(world, centre) ? (sea_surface(world) - centre.y) / radius : 0;
    vec3s above = VEC3(centre.x, centre.y + depth * radius, centre.z);
    if (depth > 3)
        return;
    if (depth > 0) {
        emit_spray(self, above, radius, 1.15f - 0.15f * depth);
        emit_foam(self, above, radius);
        emit_mist(self, above, radius);
    }
    bool in_air = depth < 0.2f;
    if (in_air) {
        emit_smoke(self, above, radius);
        emit_flames(self, above, radius);
        emit_embers(self, above, radius);
    }
    above.y += 0.5f * radius / (1 + depth); /* clear of the crater's rim */
    add(self, (particle){PARTICLE_FLASH,
                         above,
                         {{0}},
                         radius / (1 + depth),
                         0,
                         in_air ? 1.4f : 0.3f,
                         in_air ? 0xff000000 : 0x70000000});
}
