/* The shadow map on the CPU. The light's rays lie in parallel vertical planes, so the same march
 * draws it, a line at a time. While the front map is in use, the back one is drawn a little each
 * frame. After an edit, only the lines that cross changed columns are drawn again. */
#pragma once

#include "render/voxelspace/march.h"
#include "scene/scene.h"
#include "scene/sun_view.h"

typedef struct shadow_map {
    uint16_t *depths; /* [line][ray] */
    int side, stride;
    sun_view view;
    cell tile; /* the size of the world if it is tiled; else zeros */
} shadow_map;

typedef struct cpu_shadows {
    shadow_map front, back;
    int lines_done; /* of `back`; 0 when it is not under way */
    uint64_t scene_id;
    uint64_t changes_seen; /* in the columns' log */
} cpu_shadows;

/* What one worker marches into. */
typedef struct march_buffers {
    packed_hit *hits;
    floating_span *floating;
} march_buffers;

enum { MAX_SHADOW_SIDE = 2304 };

#define SHADOW_DEPTH_SCALE 65535.0f

/* Each worker's buffers must hold a line of MAX_SHADOW_SIDE. False when out of memory. */
bool shadows_update(cpu_shadows *self, islet_engine *engine, const islet_scene *scene,
                    vec3s direction, const march_buffers *buffers);
void shadows_free(cpu_shadows *self);

/* Turns one marched line into depths. `origin` is ray 0's at depth 0, and `step` the next one's. */
typedef void write_shadow_function(const packed_hit *hits, int count, vec3s origin, vec3s step,
                                   vec3s ray, uint16_t *depths);
DECLARE_KERNEL(write_shadow_function, write_shadow_line);

/* A shadow_query for a shadow_map. */
typedef float read_shadow_function(const void *map, vec3s point);
DECLARE_KERNEL(read_shadow_function, read_shadow);
