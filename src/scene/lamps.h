/* The light of glowing voxels. They are gathered into lamps, and each lamp's light is flooded
 * through the air round it, into a sparse volume that renderers sample. */
#pragma once

#include "scene/change_log.h"
#include "world/cell_points.h"
#include "world/dirty_list.h"

enum {
    LAMP_SIDE = 4,   /* a lamp is the exposed glowing voxels in an aligned cube of this side */
    LAMP_REACH = 15, /* in voxels, at most */
};

typedef struct voxel_lamp {
    cell corner;
    uint64_t voxels; /* bit x + 4 * z + 16 * y */
    vec3s centre;
    vec3s power; /* the sum of their linear colours, each times its glow_radiance() */
} voxel_lamp;

/* The volume has a sample at each corner of each voxel, in bricks that share their sides. A sample
 * is 0xRRGGBB, where a channel is the root of its light over BRIGHTEST_LAMPLIGHT. */
enum { LIGHT_SHIFT = 4, LIGHT_BRICK_SIDE = 1 << LIGHT_SHIFT, LIGHT_SAMPLES = LIGHT_BRICK_SIDE + 1 };
enum { MAX_LIGHT_BRICKS = 120 * 256 }; /* what fits in a 3D texture 2048 deep */

#define BRIGHTEST_LAMPLIGHT 3.0f

typedef struct light_brick {
    uint32_t samples[LIGHT_SAMPLES][LIGHT_SAMPLES][LIGHT_SAMPLES]; /* [y][z][x] */
} light_brick;

/* A chunk is eight bricks, its octants: bit 0 of the number is X, bit 1 is Y and bit 2 is Z. */
typedef struct chunk_lamps {
    voxel_lamp *lamps;
    int count;
    region reach;       /* all that they may light */
    uint32_t hashes[8]; /* of what in each octant makes or stops light */
    uint8_t changed;    /* the octants whose hashes are new */
    uint8_t stale;      /* those that must be flooded again */
    uint8_t lit;        /* of those, the ones that the flood left some light in */
    bool is_listed;
    bool has_beacon;
} chunk_lamps;

typedef struct lamp_volume {
    dirty_list changes;
    uint64_t id; /* tells a renderer that this is not the volume it saw last */
    chunk_lamps *chunks;
    LIST(int) stale; /* chunk indices */
    cell grid;       /* in bricks */
    uint16_t *slots; /* for each brick, as [y][z][x]: where it is in `bricks`. Slot 0 is dark */
    light_brick *bricks;
    int slot_count;
    uint16_t free_slots[MAX_LIGHT_BRICKS];
    int free_count;
    change_log log;              /* of bricks that have changed */
    LIST(int) listed;            /* the chunks that have had lamps */
    struct flood_space **spaces; /* one for each worker */
} lamp_volume;

/* Starts dark: lamps_step() fills it. Both fail only for want of memory. */
lamp_volume *lamps_create(const islet_world *world);
bool lamps_step(lamp_volume *volume, int limit);
void lamps_destroy(lamp_volume *volume);

static inline bool lamps_are_current(const lamp_volume *volume) {
    return dirty_list_is_empty(&volume->changes) && volume->stale.count == 0;
}

static inline uint16_t *lamps_slot(const lamp_volume *volume, cell brick) {
    return &volume->slots[(brick.y * volume->grid.z + brick.z) * volume->grid.x + brick.x];
}

static inline cell octant_brick(cell chunk_position, int octant) {
    return cell_add(cell_scaled(chunk_position, 2), octant_offset(octant));
}

static inline region light_brick_region(cell brick) {
    return (region){cell_scaled(brick, LIGHT_BRICK_SIDE),
                    cell_scaled(cell_add(brick, CELL(1, 1, 1)), LIGHT_BRICK_SIDE)};
}

static inline cell lamp_middle(const voxel_lamp *self) {
    return CELL((int)self->centre.x, (int)self->centre.y, (int)self->centre.z);
}

/* Whether it is bright enough for a halo. Lava is not. */
static inline bool lamp_is_beacon(const voxel_lamp *self) {
    return glms_vec3_max(self->power) > 3 * (float)count_bits(self->voxels);
}

/* All the voxels that its light may pass through. */
static inline region lamp_region(const voxel_lamp *self) {
    return region_grow(region_of_cell(lamp_middle(self)), LAMP_REACH);
}

/* Calls `visit` for each lamp whose light may pass through some of these voxels. */
typedef void lamp_visitor(void *context, const voxel_lamp *each);
void lamps_near(const lamp_volume *volume, region voxels, lamp_visitor *visit, void *context);
