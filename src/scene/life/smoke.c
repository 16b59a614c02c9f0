/* Smoke from chimneys, and a volcano's plume and embers. A puff is a cube, lit as a cloud is, that
 * swells as it rises, leans east with the wind, and shrinks away before it starts again. */
#include "scene/life/life.h"

#include "base/hash.h"
#include "base/image.h"

static const float SMOKE_SEEN_WITHIN = 900; /* voxels; there a puff is about a pixel wide */

typedef struct smoke_column {
    vec3s foot;
    int puffs;
    float seconds;       /* that a puff lasts */
    float height, drift; /* how far it goes up, and east */
    float first_size, last_size;
    uint32_t first_colour, last_colour;
} smoke_column;

static void add_puffs(life_frame *life, const smoke_column *column, random_key chance) {
    float start = random_range(chance, 0, 0, 1);
    for (int i = 0; i < column->puffs; i++) {
        float age = life_age(life, column->seconds, start + (float)i / (float)column->puffs);
        float size = mix(column->first_size, column->last_size, age);
        vec3s stray = VEC3(random_range(chance, 5 * i + 1, -1, 1),
                           random_range(chance, 5 * i + 2, -0.5f, 0.5f),
                           random_range(chance, 5 * i + 3, -1, 1));
        vec3s path = VEC3(column->drift * age * age, column->height * age * (1.6f - 0.6f * age), 0);
        vec3s centre = vec3_muladd(glms_vec3_add(column->foot, path), stray, size * (0.4f + age));
        size *= random_range(chance, 5 * i + 4, 0.6f, 1) * smoothstep(0, 0.05f, age) *
                smoothstep(1, 0.6f, age);
        float paleness = clamp(age + random_range(chance, 5 * i + 5, -0.15f, 0.15f), 0, 1);
        life_add_box(
            life, centre, glms_vec3_broadcast(size),
            pixel_mix(column->first_colour, column->last_colour, (uint32_t)(256 * paleness)), 1);
    }
}

void life_add_chimney_smoke(life_frame *life) {
    for (int i = 0; i < life->survey->chimney_count; i++) {
        cell at = life->survey->chimneys[i];
        vec3s top = glms_vec3_add(cell_to_vec3(at), VEC3(0.5f, 1, 0.5f));
        float size =
            smoothstep(1, 0.8f, glms_vec3_distance(top, life->camera->eye) / SMOKE_SEEN_WITHIN);
        smoke_column column = {.foot = top,
                               .puffs = size > 0 ? PUFFS_PER_CHIMNEY : 0,
                               .seconds = 7,
                               .height = 9,
                               .drift = 4,
                               .first_size = 0.3f * size,
                               .last_size = 0.85f * size,
                               .first_colour = 0xc8c8cc,
                               .last_colour = 0xffffff};
        /* Chance goes by its place, so that losing one chimney changes no other's smoke. */
        add_puffs(life, &column, (random_key){life->world->seed, SALT_SMOKE, at.x << 16 | at.z});
    }
}

/* Each is thrown up and falls back, along a parabola. */
static void add_embers(life_frame *life, vec3s vent, float unit) {
    for (int i = 0; i < EMBER_COUNT; i++) {
        random_key chance = {life->world->seed, SALT_EMBER, i};
        float age = life_age(life, random_range(chance, 0, 3, 6), random_range(chance, 1, 0, 1));
        vec3s flight = VEC3(random_range(chance, 2, -12, 18) * age,
                            random_range(chance, 3, 25, 55) * age * (1 - 0.75f * age),
                            random_range(chance, 4, -14, 14) * age);
        life_add_point(life, vec3_muladd(vent, flight, unit), 0.3f * unit,
                       pixel_mix(0xffd860, 0xff4810, (uint32_t)(256 * age)),
                       smoothstep(1, 0.7f, age), POINT_DISC);
    }
    life_add_point(life, vec3_muladd(vent, VEC3(0, 7, 0), unit), 22 * unit, 0xff5418,
                   life->lighting->darkness * (0.5f + 0.06f * sway(life->seconds, 2.3f, 0)),
                   POINT_HALO);
}

void life_add_plume(life_frame *life) {
    const land_extent *land = &life->survey->extent;
    if (land->vent_count == 0)
        return;
    float unit = powf(world_span(life->world) / 128, 0.85f);
    smoke_column column = {.foot = glms_vec3_divs(land->vent_sum, (float)land->vent_count),
                           .puffs = PLUME_PUFFS,
                           .seconds = 26,
                           .height = 21 * unit,
                           .drift = 52 * unit,
                           .first_size = 1.5f * unit,
                           .last_size = 4.6f * unit,
                           .first_colour = 0x686c7c,
                           .last_colour = 0xd0e0f8};
    add_puffs(life, &column, (random_key){life->world->seed, SALT_PLUME, 0});
    add_embers(life, column.foot, unit);
}
