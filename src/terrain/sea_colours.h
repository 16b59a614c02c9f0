/* The look of each biome's sea, which the renderers and the exported meshes share. */
#pragma once

#include "world/world.h"

typedef struct sea_colours {
    uint32_t deep_water, shallows; /* encoded for display, in white light */
    float murk;                    /* how much the shallows hide the sea bed; 1 is usual */
} sea_colours;

const sea_colours *sea_colours_of(const islet_world *world);

/* The depth at which the sea bed vanishes, in voxels. */
enum { CLEAREST_SEA = 15 };
float sea_visibility(const islet_world *world);
