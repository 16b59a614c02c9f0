/* The palette's table, and the conversions of the colour picker. */
#include "viewer/tools.h"

#include <stdlib.h>
#include <string.h>

/* ---- Hue, saturation and value ---- */

/* Each channel is a trapezium round the circle of hues. */
uint32_t rgb_of_hsv(hsv_colour colour) {
    uint32_t rgb = 0xff;
    for (int offset = 5; offset > 0; offset -= 2) {
        float sixths = fmodf((float)offset + colour.hue / 60, 6);
        float dimming = colour.saturation * clamp(min_float(sixths, 4 - sixths), 0, 1);
        rgb = rgb << 8 | (uint32_t)lroundf(255 * colour.value * (1 - dimming));
    }
    return rgb;
}

hsv_colour hsv_of_rgb(uint32_t rgb, hsv_colour before) {
    float red = (float)(rgb >> 16 & 255), green = (float)(rgb >> 8 & 255),
          blue = (float)(rgb & 255);
    float most = max_float(red, max_float(green, blue));
    float range = most - min_float(red, min_float(green, blue));
    hsv_colour colour = {before.hue, most > 0 ? range / most : before.saturation, most / 255};
    if (range == 0)
        return colour;
    float sixths = most == red     ? (green - blue) / range
                   : most == green ? (blue - red) / range + 2
                                   : (red - green) / range + 4;
    colour.hue = 60 * (sixths < 0 ? sixths + 6 : sixths);
    return colour;
}

bool rgb_from_text(const char *text, uint32_t *rgb) {
    text += strspn(text, " \t");
    text += *text == '#';
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if ((digits != 3 && digits != 6) || text[digits + strspn(text + digits, " \t")] != '\0')
        return false;
    uint32_t value = (uint32_t)strtoul(text, NULL, 16);
    if (digits == 3)
        value = 0x11 * ((value & 0xf00) << 8 | (value & 0xf0) << 4 | (value & 0xf));
    *rgb = 0xff000000 | value;
    return true;
}

/* ---- The palette ---- */

/* Each is a material, or else a plain colour. */
static const struct {
    const char *name;
    islet_material kind;
    uint32_t rgb;
} SWATCHES[SWATCH_COUNT] = {
    {"Red", .rgb = 0xe8503a},
    {"Orange", .rgb = 0xf59a32},
    {"Yellow", .rgb = 0xf7d548},
    {"Grass", .kind = ISLET_MATERIAL_GRASS},
    {"Blue", .rgb = 0x3f6fd8},
    {"Whitewash", .rgb = 0xf8f4ea},
    {"Stone", .kind = ISLET_MATERIAL_STONE},
    {"Charcoal", .rgb = 0x3a3f4a},
    {"Wood", .kind = ISLET_MATERIAL_WOOD},
    {"Lit window", .kind = ISLET_MATERIAL_WINDOW},
    {"Water", .kind = ISLET_MATERIAL_WATER},
    {"Lava", .kind = ISLET_MATERIAL_LAVA},
    {"Sand", .kind = ISLET_MATERIAL_SAND},
    {"Thatch", .rgb = 0xd8ac58},
    {"Terracotta", .rgb = 0xc05840},
    {"Soil", .kind = ISLET_MATERIAL_SOIL},
    {"Pine", .kind = ISLET_MATERIAL_PINE},
    {"Mint", .rgb = 0x9fdcb8},
    {"Teal", .rgb = 0x38b6c8},
    {"Slate", .rgb = 0x56627c},
    {"Violet", .rgb = 0x9a5fd0},
    {"Blossom", .kind = ISLET_MATERIAL_BLOSSOM},
    {"Snow", .kind = ISLET_MATERIAL_SNOW},
    {"Chimney pot", .kind = ISLET_MATERIAL_CHIMNEY},
};

const char *swatch_name(int number) {
    return SWATCHES[number].name;
}

islet_voxel swatch_voxel(int number) {
    return SWATCHES[number].kind != ISLET_MATERIAL_NONE
               ? islet_voxel_of(SWATCHES[number].kind)
               : (islet_voxel){.colour = 0xff000000 | SWATCHES[number].rgb};
}

int swatch_number(islet_voxel what) {
    int number = SWATCH_COUNT - 1;
    while (number >= 0 && swatch_voxel(number).colour != what.colour)
        number--;
    return number;
}

/* ---- Stuff ---- */

static const islet_voxel STUFFS[STUFF_COUNT] = {
    [STUFF_GLOW] = {.glow = 150},
    [STUFF_GLASS] = {.glass = 180},
    [STUFF_METAL] = {.metal = 215},
    [STUFF_WINDOW] = {.material = ISLET_MATERIAL_WINDOW},
    [STUFF_SAND] = {.material = ISLET_MATERIAL_SAND},
    [STUFF_WATER] = {.material = ISLET_MATERIAL_WATER},
    [STUFF_LAVA] = {.material = ISLET_MATERIAL_LAVA},
};

stuff stuff_of(islet_voxel what) {
    for (stuff kind = STUFF_WINDOW; kind < STUFF_COUNT; kind++)
        if (what.material == STUFFS[kind].material)
            return kind;
    return what.glow    ? STUFF_GLOW
           : what.glass ? STUFF_GLASS
           : what.metal ? STUFF_METAL
                        : STUFF_MATT;
}

islet_voxel voxel_of_stuff(stuff kind, uint32_t colour) {
    islet_voxel what = STUFFS[kind];
    what.colour = colour;
    return kind >= STUFF_WINDOW ? islet_voxel_of(what.material) : what;
}

/* ---- What is in hand ---- */

void toolbox_take_voxel(toolbox *self, islet_voxel what) {
    self->what = what;
    self->hsv = hsv_of_rgb(what.colour, self->hsv);
}

/* Grass or wood in another colour is only that colour. */
void toolbox_take_hsv(toolbox *self, hsv_colour colour) {
    self->hsv = colour;
    self->what.colour = rgb_of_hsv(colour);
    if (stuff_of(self->what) < STUFF_WINDOW)
        self->what.material = self->what.flags = 0;
}

void toolbox_next_colour(toolbox *self, int step) {
    int at = max_int(swatch_number(self->what), 0);
    toolbox_take_voxel(self, swatch_voxel((at + step + SWATCH_COUNT) % SWATCH_COUNT));
}

void toolbox_pick(toolbox *self, const islet_world *world, const islet_hit *hit) {
    islet_voxel what = islet_world_get(world, hit->voxel[0], hit->voxel[1], hit->voxel[2]);
    what.flags = islet_voxel_of(what.material).flags;
    toolbox_take_voxel(self, what);
}
