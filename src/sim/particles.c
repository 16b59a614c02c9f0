/* Emitting, moving and showing particles. Chips bounce off the voxels, and smoke drifts up. */
#include "sim/particles.h"

#include "base/hash.h"
#include "base/image.h"

static const float GRAVITY = 60, TICK = 1.0f / TICKS_PER_SECOND;
static const float BOUNCE = 0.42f, GRIP = 0.72f, WATER_DRAG = 0.8f;

enum { SALT_DEBRIS = 600, EMBER = 0xff4a14, SPARKS = 70, PUFFS = 36 };

static random_key next_key(particle_system *self) {
    return (random_key){0, SALT_DEBRIS, self->emitted++ & 0xffffff};
}

/* When there is no room, it takes another's place. */
static void add(particle_system *self, particle made) {
    int slot = self->count < MAX_PARTICLES ? self->count++ : self->emitted % MAX_PARTICLES;
    self->particles[slot] = made;
}

/* Evenly, in a sphere of radius 1. */
static vec3s scatter(random_key key) {
    float height = random_range(key, 0, -1, 1), bearing = random_range(key, 1, 0, 2 * PI);
    float level = sqrtf(1 - height * height);
    return glms_vec3_scale(VEC3(level * cosf(bearing), height, level * sinf(bearing)),
                           cbrtf(random_range(key, 2, 0, 1)));
}

static voxel voxel_at(const islet_world *world, vec3s point) {
    return world_get(world,
                     CELL(floor_to_int(point.x), floor_to_int(point.y), floor_to_int(point.z)));
}

void particles_emit_chips(particle_system *self, const islet_world *world, sphere where,
                          float speed) {
    float scale = sqrtf(where.radius);
    for (int i = 0, tries = (int)min_float(10 * where.radius * where.radius, 900); i < tries; i++) {
        random_key key = next_key(self);
        vec3s out = scatter(key),
              position = vec3_muladd(vec3_from(where.centre), out, where.radius);
        voxel removed = voxel_at(world, position);
        vec3s heading = VEC3(out.x * 0.75f, random_range(key, 3, 0.45f, 1.35f), out.z * 0.75f);
        if (removed != AIR)
            add(self, (particle){PARTICLE_CHIP, position, glms_vec3_scale(heading, speed * scale),
                                 random_range(key, 4, 0.07f, 0.2f) * scale, 0,
                                 random_range(key, 5, 1.4f, 3), world->palette.colours[removed]});
    }
}

void particles_emit_flash(particle_system *self, sphere where) {
    vec3s centre = vec3_from(where.centre);
    float scale = sqrtf(where.radius);
    for (int i = 0; i < PUFFS; i++) {
        random_key key = next_key(self);
        vec3s out = scatter(key);
        add(self, (particle){PARTICLE_SMOKE, vec3_muladd(centre, out, 0.6f * where.radius),
                             glms_vec3_scale(VEC3(out.x, out.y + 1.2f, out.z), 1.1f * where.radius),
                             where.radius * random_range(key, 3, 0.06f, 0.15f), 0,
                             random_range(key, 4, 0.5f, 1.2f), 0xffffd860});
    }
    for (int i = 0; i < SPARKS; i++) {
        random_key key = next_key(self);
        vec3s out = scatter(key);
        out.y = fabsf(out.y) + 0.2f;
        add(self, (particle){PARTICLE_SPARK, centre, glms_vec3_scale(out, 20 * scale),
                             scale * random_range(key, 3, 0.12f, 0.3f), 0,
                             random_range(key, 4, 0.3f, 0.9f), 0xfffff2b0});
    }
}

void particles_emit_trail(particle_system *self, vec3s position, float size) {
    add(self,
        (particle){PARTICLE_SPARK, position, scatter(next_key(self)), size, 0, 0.25f, 0xffffe08a});
}

/* One axis at a time, so that it slides along what it hits. One that is inside the ground, as some
 * are at the rim, flies on until it is out. */
static void bounce_along(particle *one, const islet_world *world) {
    bool buried = voxel_at(world, one->position) != AIR;
    for (int i = 0; i < 3; i++) {
        vec3s ahead = one->position;
        float speed = one->velocity.raw[i];
        ahead.raw[i] += speed * TICK + copysignf(min_float(one->size, 0.45f), speed);
        if (buried || voxel_at(world, ahead) == AIR) {
            one->position.raw[i] += speed * TICK;
        } else {
            one->velocity = glms_vec3_scale(one->velocity, GRIP);
            one->velocity.raw[i] = -BOUNCE * speed;
        }
    }
}

static void move(particle *one, const islet_world *world) {
    if (one->kind == PARTICLE_SMOKE) {
        one->position = vec3_muladd(one->position, one->velocity, TICK);
        one->velocity = glms_vec3_mul(one->velocity, VEC3(0.95f, 0.985f, 0.95f));
        return;
    }
    one->velocity.y -= GRAVITY * TICK;
    if (world->sea_level > 0 && one->position.y < (float)world->sea_level)
        one->velocity = glms_vec3_scale(one->velocity, WATER_DRAG);
    bounce_along(one, world);
}

void particles_tick(particle_system *self, const islet_world *world) {
    for (int i = self->count - 1; i >= 0; i--) {
        particle *one = &self->particles[i];
        move(one, world);
        one->age += TICK;
        if (one->age >= one->lifetime)
            *one = self->particles[--self->count];
    }
}

/* A box cannot be seen through, so it fades by shrinking. Fire swells, and cools to smoke. */
static islet_box box_of(const particle *one) {
    float spent = one->age / one->lifetime, half = one->size * smoothstep(1, 0.65f, spent);
    uint32_t colour = one->colour;
    if (one->kind == PARTICLE_SMOKE) {
        half *= 0.6f + 0.6f * smoothstep(0, 0.15f, spent);
        colour = pixel_mix(colour, EMBER, (uint32_t)(256 * smoothstep(0.1f, 0.35f, spent)));
        colour = pixel_mix(colour, 0xd8d2cc, (uint32_t)(256 * smoothstep(0.3f, 0.55f, spent)));
    }
    vec3s at = one->position;
    return (islet_box){{at.x, at.y, at.z}, {half, half, half}, colour | 0xff000000};
}

static islet_point point_of(const particle *one) {
    float spent = one->age / one->lifetime;
    uint32_t rgb = pixel_mix(one->colour, EMBER, (uint32_t)(256 * spent)) & 0xffffff;
    vec3s at = one->position;
    return (islet_point){
        {at.x, at.y, at.z}, one->size, (uint32_t)(255 * (1 - spent * spent)) << 24 | rgb};
}

void particles_show(const particle_system *self, islet_frame *frame, islet_box *boxes,
                    islet_point *points) {
    for (const particle *one = self->particles; one < self->particles + self->count; one++)
        if (one->kind == PARTICLE_SPARK)
            points[frame->point_count++] = point_of(one);
        else
            boxes[frame->box_count++] = box_of(one);
}
