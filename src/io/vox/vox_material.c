/* Between MagicaVoxel's materials and Islet's finishes. Each way undoes the other. */
#include "io/vox/vox_format.h"

#include <math.h>

/* The radiance of `_emit` 1 at `_flux` 0, and what each step of flux multiplies it by. MagicaVoxel
 * does not publish them: they are matched by eye to its own renders. */
static const double FULL_EMISSION = 2, FLUX_STEP = 4;

/* The first of them that the file gives. */
static double amount_of(double own, double weight) {
    return fmin(fmax(isnan(own) ? weight : own, 0), 1); /* fmax() makes 0 of a NaN */
}

static uint8_t glow_of(const vox_material *from) {
    double flux = fmin(fmax(from->values[KEY_FLUX], 0), 8);
    return glow_for_radiance(FULL_EMISSION *
                             amount_of(from->values[KEY_EMIT], from->values[KEY_WEIGHT]) *
                             pow(FLUX_STEP, flux));
}

static uint8_t glass_of(const vox_material *from, double otherwise) {
    return finish_byte(amount_of(isnan(from->values[KEY_TRANS]) ? from->values[KEY_ALPHA]
                                                                : from->values[KEY_TRANS],
                                 otherwise));
}

/* `_ior` is the index of refraction less 1. */
static uint8_t clear_kind(const vox_material *from) {
    double water = refractive_index((voxel_finish){.kind = MATERIAL_WATER});
    return fabs(from->values[KEY_IOR] + 1 - water) < 0.005 ? MATERIAL_WATER : MATERIAL_NONE;
}

/* A mirror must be both metallic and smooth, so whichever it lacks more sets the polish. */
static uint8_t metal_of(const vox_material *from, double otherwise) {
    double smoothness = fmax(1 - amount_of(from->values[KEY_ROUGH], 0), 1.0 / 255);
    return finish_byte(fmin(amount_of(from->values[KEY_METAL], otherwise), smoothness));
}

voxel_finish vox_material_finish(const vox_material *from) {
    switch (from->type) {
    case VOX_EMIT:
        return (voxel_finish){.glow = glow_of(from),
                              .glass = finish_byte(from->values[KEY_GLOWING_GLASS]),
                              .metal = finish_byte(from->values[KEY_GLOWING_METAL])};
    case VOX_GLASS:
        return (voxel_finish){.glass = glass_of(from, from->values[KEY_WEIGHT]),
                              .kind = clear_kind(from)};
    case VOX_MEDIA:
        return (voxel_finish){.glass = glass_of(from, 0.5)};
    case VOX_METAL:
        return (voxel_finish){.metal = metal_of(from, from->values[KEY_WEIGHT])};
    case VOX_BLEND:
        return (voxel_finish){
            .glass = glass_of(from, 0), .metal = metal_of(from, 0), .kind = clear_kind(from)};
    default:
        return (voxel_finish){0};
    }
}

/* With the least flux that will do. */
static void set_emission(vox_material *out, voxel_finish finish) {
    double full = FULL_EMISSION;
    out->type = VOX_EMIT;
    out->values[KEY_FLUX] = 0;
    while (glow_for_radiance(full) < finish.glow) {
        full *= FLUX_STEP;
        out->values[KEY_FLUX]++;
    }
    out->values[KEY_EMIT] = fmin(glow_radiance(finish.glow) / full, 1);
    out->values[KEY_GLOWING_GLASS] = finish.glass ? finish.glass / 255.0 : NAN;
    out->values[KEY_GLOWING_METAL] = finish.metal ? finish.metal / 255.0 : NAN;
}

vox_material vox_material_of(voxel_finish finish) {
    vox_material out = vox_material_blank();
    if (finish.glow) {
        set_emission(&out, finish);
        return out;
    }
    if (finish.glass) {
        out.type = VOX_GLASS;
        out.values[KEY_TRANS] = out.values[KEY_ALPHA] = finish.glass / 255.0;
        out.values[KEY_IOR] = refractive_index(finish) - 1;
    }
    if (finish.metal) {
        out.type = finish.glass ? VOX_BLEND : VOX_METAL;
        out.values[KEY_METAL] = finish.metal / 255.0;
    }
    out.values[KEY_ROUGH] = finish_roughness(finish);
    return out;
}

vox_material vox_material_blank(void) {
    vox_material blank = {.type = VOX_DIFFUSE};
    for (int key = 0; key < VOX_KEY_COUNT; key++)
        blank.values[key] = NAN;
    return blank;
}

const char *vox_type_name(vox_type type) {
    static const char *const names[VOX_TYPE_COUNT] = {"_diffuse", "_metal", "_glass",
                                                      "_emit",    "_blend", "_media"};
    return names[type];
}

const char *vox_key_name(vox_key key) {
    static const char *const names[VOX_KEY_COUNT] = {
        "_weight", "_emit",  "_flux", "_trans",       "_alpha",
        "_metal",  "_rough", "_ior",  "_islet_glass", "_islet_metal"};
    return names[key];
}
