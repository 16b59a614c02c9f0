/* What a voxel is made of: a colour, a finish, a behaviour, and perhaps a named material. */
#pragma once

#include <islet/islet.h>

/* Saves hold these numbers, so a new one goes at the end. */
typedef enum material {
    MATERIAL_NONE, /* a plain colour */
    MATERIAL_SAND,
    MATERIAL_WET_SAND,
    MATERIAL_REEF,
    MATERIAL_GRASS,
    MATERIAL_MEADOW,
    MATERIAL_MOSS,
    MATERIAL_SOIL,
    MATERIAL_STONE,
    MATERIAL_SLATE,
    MATERIAL_CHALK,
    MATERIAL_SNOW,
    MATERIAL_WOOD,
    MATERIAL_BIRCH,
    MATERIAL_LEAVES,
    MATERIAL_LIME,
    MATERIAL_PINE,
    MATERIAL_PALM,
    MATERIAL_BLOSSOM,
    MATERIAL_AMBER,
    MATERIAL_MAPLE,
    MATERIAL_WATER, /* from here on, a material is not a palette entry: see FIXED_ENTRIES */
    MATERIAL_LAVA,
    MATERIAL_ICE,
    MATERIAL_WINDOW,
    MATERIAL_CHIMNEY,
    MATERIAL_BEACON,
    MATERIAL_COUNT,
} material;

enum {
    VOXEL_LOOSE = 1,    /* sand and rubble, which slide */
    VOXEL_SCORCHED = 2, /* darkened by a blast, and no darker for another */
    VOXEL_ALL_FLAGS = 3,
};

/* How an entry takes the light, and what it is made of. Kernels read it as one word. */
typedef struct voxel_finish {
    uint8_t glow, glass, metal; /* of 255: how bright, how clear and how polished */
    uint8_t kind;               /* a material */
} voxel_finish;

/* All that a palette entry holds. */
typedef struct substance {
    uint32_t colour; /* its alpha means nothing */
    uint8_t flags;
    voxel_finish finish;
} substance;

const char *material_name(material kind);
uint32_t material_colour(material kind);
substance material_substance(material kind);

/* It has no name, finish or behaviour, even if a material has the same colour. */
static inline substance plain_colour(uint32_t colour) {
    return (substance){.colour = colour};
}

/* Darker, and otherwise the same. */
substance substance_scorched(substance clean);

/* Glow, glass and metal as one number, which is 0 for a matt, opaque finish. */
static inline uint32_t finish_optics(voxel_finish finish) {
    return (uint32_t)finish.glow << 16 | (uint32_t)finish.glass << 8 | finish.metal;
}

/* Blue, green, red, metal, glass and glow, from the lowest byte up: for averaging and comparing. */
static inline uint64_t substance_levels(substance what) {
    return (uint64_t)finish_optics(what.finish) << 24 | (what.colour & 0xffffff);
}

static inline substance substance_of_levels(uint64_t levels, material kind) {
    voxel_finish finish = {(uint8_t)(levels >> 40), (uint8_t)(levels >> 32),
                           (uint8_t)(levels >> 24), (uint8_t)kind};
    return (substance){(uint32_t)(levels & 0xffffff), 0, finish};
}

/* Of a clear finish. */
static inline float refractive_index(voxel_finish finish) {
    return finish.kind == MATERIAL_WATER ? 1.333f : 1.5f;
}

/* For file formats that hold it apart from metal: 0 is a mirror or a window, and 1 is matt. */
static inline float finish_roughness(voxel_finish finish) {
    return finish.metal == 0 && finish.glass > 0 ? 0 : 1 - (float)finish.metal / 255;
}

/* An amount from 0 to 1 as a byte of a finish. Only 0 gives 0. */
uint8_t finish_byte(double amount);

/* What a glowing face gives off, as a multiple of its own colour; the sun lights a face to about 1.
 * A field of lava wants a little, and a lamp of one voxel a great deal. */
static inline float glow_radiance(uint8_t glow) {
    float amount = (float)glow / 255;
    return amount * (2 + 38 * amount * amount * amount);
}

/* The glow that comes nearest to giving off that much. Only 0 gives 0. */
uint8_t glow_for_radiance(double radiance);

/* ---- As the public API has it ---- */

static inline islet_voxel substance_to_public(substance what) {
    voxel_finish finish = what.finish;
    return (islet_voxel){what.colour,  finish.kind,  finish.glow,
                         finish.glass, finish.metal, what.flags};
}

static inline substance substance_from_public(islet_voxel given) {
    return (substance){
        given.colour, given.flags, {given.glow, given.glass, given.metal, given.material}};
}

/* Fails if its material or its flags are not ones that there are. */
bool voxel_check(islet_voxel given, islet_error *error);
