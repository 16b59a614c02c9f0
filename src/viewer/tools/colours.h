/* What the tools build with: the palette, colours by hue, and the kinds of stuff. */
#pragma once

#include <islet/world.h>

/* The hue is in degrees, and the other two are from 0 to 1. */
typedef struct hsv_colour {
    float hue, saturation, value;
} hsv_colour;

/* Opaque. */
uint32_t rgb_of_hsv(hsv_colour colour);

/* Where the colour has no hue, or no saturation, it gets that of `before`. */
hsv_colour hsv_of_rgb(uint32_t rgb, hsv_colour before);

/* Three or six hexadecimal digits, perhaps after a #. */
bool rgb_from_text(const char *text, uint32_t *rgb);

/* The first few are in the bar. */
enum { BAR_SWATCHES = 11, SWATCH_COUNT = 24 };

const char *swatch_name(int number);
islet_voxel swatch_voxel(int number);

/* -1 if it is none of them. */
int swatch_number(islet_voxel what);

/* The first four keep the colour in hand, and the rest bring their own. */
typedef enum stuff {
    STUFF_MATT,
    STUFF_GLOW,
    STUFF_GLASS,
    STUFF_METAL,
    STUFF_WINDOW,
    STUFF_SAND,
    STUFF_WATER,
    STUFF_LAVA,
    STUFF_COUNT,
} stuff;

stuff stuff_of(islet_voxel what);
islet_voxel voxel_of_stuff(stuff kind, uint32_t colour);
