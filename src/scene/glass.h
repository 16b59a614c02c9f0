/* Glass and water, which renderers draw apart from the rest. This layer parts a world into a copy
 * that has only its opaque voxels, from which the other layers are built, and the panes where clear
 * voxels meet the air, which are blended over the picture. */
#pragma once

#include "scene/camera.h"
#include "world/dirty_list.h"

/* A rectangle of faces that are alike. shaders/pane.vert reads it. */
typedef struct pane {
    vec3s centre, half_size;
    uint32_t colour; /* its alpha is how clear it is */
    float face;
} pane;

typedef LIST(pane) pane_list;

typedef struct chunk_panes {
    pane_list panes;
    size_t counted; /* in the layer's `pane_count` */
    bool is_listed;
} chunk_panes;

typedef struct glass_layer {
    dirty_list changes;
    islet_world *opaque; /* it borrows the world's palette */
    chunk_panes *chunks;
    LIST(int) listed; /* the chunks that have had panes */
    uint64_t *order;  /* scratch space for sorting those */
    size_t pane_count;
    pane_list in_view;
    bool has_room; /* in that, for every pane */
} glass_layer;

/* What glows is drawn as opaque, however clear it is. */
static inline bool finish_is_clear(voxel_finish look) {
    return look.glass > 0 && look.glow == 0;
}

/* Starts empty: glass_step() fills it. Both fail only for want of memory. */
glass_layer *glass_create(const islet_world *world);
bool glass_step(glass_layer *glass, int limit);
void glass_destroy(glass_layer *glass);

bool glass_is_current(const glass_layer *glass);

/* Fills `in_view` with the panes that are turned toward a camera, in the chunks that it sees. The
 * farthest chunks come first. */
void glass_list_in_view(glass_layer *glass, const pinhole *camera);
