/* How each kind of particle looks through its life, as a frame's boxes, points and lights. */
#include "sim/particles.h"

#include "base/image.h"

static const float FLASH_SECONDS = 0.14f;

/* From 0 when it is emitted to 1 when it is gone. */
static float spent(const particle *one) {
    return one->age / one->lifetime;
}

/* A black body's colours as it cools, from 0 to 1. */
static uint32_t heat_colour(float cooled) {
    static const uint32_t ramp[] = {0xfffbe0, 0xffd850, 0xff9020, 0xe84410, 0x8c1c0c, 0x301814};
    int along = (int)(clamp(cooled, 0, 1) * (256 * (COUNT_OF(ramp) - 1) - 1));
    return pixel_mix(ramp[along / 256], ramp[along / 256 + 1], (uint32_t)along % 256);
}

/* ---- Boxes. One cannot be seen through, so it fades by shrinking. ---- */

static islet_box box_of(const particle *one) {
    bool is_flat = one->kind == PARTICLE_FOAM;
    float half = one->size * smoothstep(1, is_flat ? 0.3f : 0.65f, spent(one));
    vec3s at = one->position;
    return (islet_box){
        {at.x, at.y, at.z}, {half, is_flat ? 0.05f : half, half}, one->colour | 0xff000000};
}

/* ---- Lights ---- */

/* White and fierce for a moment, and then the orange of the fire. */
static islet_light light_of(const particle *flash) {
    float burst = smoothstep(2 * FLASH_SECONDS, 0, flash->age), left = 1 - spent(flash);
    vec3s at = flash->position;
    return (islet_light){{at.x, at.y, at.z},
                         8 + 6 * flash->size,
                         5 * burst + 2.5f * left * left,
                         0xff000000 | heat_colour(0.42f - 0.3f * burst)};
}

/* With too many, those before `first` are kept, and then the strongest. */
static void add_light(islet_light *lights, int first, int *count, islet_light made) {
    if (*count < ISLET_MAX_LIGHTS) {
        lights[(*count)++] = made;
        return;
    }
    islet_light *weakest = &made;
    for (int i = first; i < *count; i++)
        weakest = lights[i].strength < weakest->strength ? &lights[i] : weakest;
    *weakest = made;
}

/* ---- Points ---- */

/* In linear light, for the display curve of 2. */
static vec3s light_at(const islet_frame *frame, vec3s ambient, vec3s at) {
    static const vec3s firelight = {{0.5f, 0.16f, 0.03f}};
    for (const islet_light *lamp = frame->lights; lamp < frame->lights + frame->light_count;
         lamp++) {
        float near =
            max_float(1 - 2 * glms_vec3_distance(at, vec3_from(lamp->position)) / lamp->reach, 0);
        ambient = vec3_muladd(ambient, firelight, lamp->strength * near * near);
    }
    return ambient;
}

static uint32_t lit_colour(uint32_t colour, vec3s light) {
    uint32_t lit = 0;
    for (int i = 0; i < 3; i++)
        lit = lit << 8 |
              (uint32_t)min_float((float)(colour >> (16 - 8 * i) & 255) * sqrtf(light.raw[i]), 255);
    return lit;
}

typedef struct point_look {
    float scale, opacity; /* shares of the particle's own */
    uint32_t rgb;
} point_look;

static point_look look_of(const particle *one, const islet_frame *frame, vec3s ambient) {
    float t = spent(one);
    switch (one->kind) {
    case PARTICLE_SMOKE:
        return (point_look){0.4f + 0.9f * sqrtf(t),
                            smoothstep(0.05f, 0.45f, one->age) * smoothstep(1, 0.1f, t),
                            lit_colour(one->colour, light_at(frame, ambient, one->position))};
    case PARTICLE_SPRAY:
        return (point_look){0.8f + 0.6f * t, 1 - t * t * t,
                            lit_colour(one->colour, light_at(frame, ambient, one->position))};
    case PARTICLE_FIRE:
        return (point_look){0.6f + 0.6f * sqrtf(t), smoothstep(1, 0.3f, t), heat_colour(0.75f * t)};
    case PARTICLE_EMBER:
        return (point_look){1 - 0.4f * t, smoothstep(1, 0.8f, t), heat_colour(0.05f + 0.85f * t)};
    default:
        return (point_look){2 + 8 * one->age, smoothstep(FLASH_SECONDS, 0, one->age),
                            heat_colour(one->age)};
    }
}

/* A large one fades as the eye enters it, so that it never blots out the view. */
static islet_point point_of(const particle *one, const islet_frame *frame, vec3s ambient) {
    point_look look = look_of(one, frame, ambient);
    vec3s at = one->position;
    float radius = one->size * look.scale;
    float clearance =
        smoothstep(radius, 3 * radius, glms_vec3_distance(at, vec3_from(frame->camera.eye)));
    uint32_t alpha = (uint32_t)((float)(one->colour >> 24) * look.opacity * clearance);
    return (islet_point){{at.x, at.y, at.z}, radius, alpha << 24 | (look.rgb & 0xffffff)};
}

void particles_show(const particle_system *self, vec3s ambient, particle_picture *out,
                    islet_frame *frame) {
    const particle *end = self->particles + self->count;
    int first_light = frame->light_count;
    assert(frame->boxes == out->boxes && frame->points == out->points &&
           frame->lights == out->lights);
    for (const particle *one = self->particles; one < end; one++)
        if (one->kind == PARTICLE_FLASH)
            add_light(out->lights, first_light, &frame->light_count, light_of(one));
        else if (one->kind <= PARTICLE_FOAM && frame->box_count < ISLET_MAX_BOXES)
            out->boxes[frame->box_count++] = box_of(one);
    for (particle_kind kind = PARTICLE_SMOKE; kind < PARTICLE_KINDS; kind++)
        for (const particle *one = self->particles; one < end; one++) {
            if (one->kind != kind || frame->point_count == ISLET_MAX_POINTS)
                continue;
            out->points[frame->point_count] = point_of(one, frame, ambient);
            frame->point_count += out->points[frame->point_count].colour >> 24 != 0;
        }
}
