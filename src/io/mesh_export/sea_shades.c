/* The renderers tint the sea bed by its depth: first toward the colour of the shallows, and then
 * toward that of deep water. Another engine knows nothing of that, so this folds the two blends
 * into one translucent colour, which gives the same when it is laid over the bed. */
#include "io/mesh_export/sea_shades.h"

#include "io/mesh_export/submesh.h"

/* Water takes half the red from its bed, which a blend cannot do. Hiding some more of the bed comes
 * close. */
#define BED_KEPT 0.7f

/* As the renderers decode a colour. */
static float linear_channel(uint32_t colour, int channel) {
    float shown = (float)colour_channel(colour, channel) / 255;
    return shown * shown;
}

/* `depth` is 1 where the bed vanishes. */
static uint32_t shade_at(const sea_colours *sea, float depth) {
    float deep = smoothstep(0.15f, 1, depth);
    float clear = BED_KEPT * (1 - min_float(0.2f + 1.3f * depth, 0.78f) * sea->murk);
    float opacity = 1 - clear * (1 - deep);
    uint32_t colour = (uint32_t)floor_to_int(opacity * 255);
    for (int channel = 0; channel < 3; channel++)
        colour =
            colour << 8 | srgb_level(mix(linear_channel(sea->shallows, channel),
                                         linear_channel(sea->deep_water, channel), deep / opacity));
    return colour;
}

sea_shades sea_shades_of(const islet_world *world) {
    const sea_colours *sea = sea_colours_of(world);
    sea_shades shades = {0};
    for (int depth = 1; depth <= deepest_shade(world); depth++) {
        float bed = (float)(world->sea_level - depth);
        shades.at_depth[depth] = shade_at(sea, (sea_surface(world) - bed) / sea_visibility(world));
    }
    return shades;
}

int deepest_shade(const islet_world *world) {
    return min_int(world->sea_level, SEA_DEPTHS - 1);
}
