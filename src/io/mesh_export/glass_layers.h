/* The meshers find only faces that touch air, but what lies behind glass shows too. So a world is
 * exported in layers: first its opaque voxels alone, then with each clearer glass added in turn,
 * keeping only that glass's faces. */
#pragma once

#include "world/world.h"

/* With more amounts of glass than this allows, the clearest share the last layer. */
enum { MAX_GLASS_LAYERS = 8 };

typedef struct glass_layers {
    const islet_world *world;
    region chunks;                    /* the positions of those that the layers are of */
    int count;                        /* 1 for a world with no glass */
    uint8_t limits[MAX_GLASS_LAYERS]; /* the most glass that each has; the first has none */
    uint8_t *clearest;                /* the most glass in each chunk */
    uint64_t *surveyed;               /* each chunk's revision when that was found */
    islet_world view;                 /* borrows all from the world but its array of chunks */
} glass_layers;

/* Finds the layers of some chunks, and views show the rest as air. `self` is zeroed, or was used
 * for this world before. False when out of memory. Free it either way. */
bool glass_layers_find(glass_layers *self, const islet_world *world, region chunks);

/* Lets go of the last view, which must be done before the world is edited. */
void glass_layers_drop_view(glass_layers *self);
void glass_layers_free(glass_layers *self);

/* The world to mesh for a layer, until the next call. NULL when out of memory. */
const islet_world *glass_layers_view(glass_layers *self, int layer);

/* Whether a layer keeps the faces of an entry that its view has. */
static inline bool glass_layer_keeps(const glass_layers *self, int layer, voxel entry) {
    return layer == 0 || self->world->palette.finishes[entry].glass > self->limits[layer - 1];
}
