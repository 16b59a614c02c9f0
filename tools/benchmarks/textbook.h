/* Textbook Voxel Space: a height map, a colour map, one thread, flat colour. It cannot look down,
 * so it moves the horizon instead. */
#pragma once

#include "world/world.h"

typedef struct textbook {
    uint16_t *heights;
    uint32_t *colours, *pixels; /* the pixels column by column */
    cell size;
} textbook;

textbook textbook_create(const islet_world *world);
void textbook_free(textbook *peer);
void textbook_draw(const textbook *peer, const islet_camera *camera);
