/* All that people have built on an island. It is planned as the last stage of the land's shape,
 * which it grades, and with no world: a plan is boxes of voxels, listed by column of chunks.
 *
 *   settlement.c  the task, and what each village gets
 *   harbours.c    where the villages and their piers are
 *   routes.c      least-cost paths, with their cuttings, bridges and boardwalks
 *   plots.c       the best place for a building among those that a path can reach
 *   houses.c      what dwellings look like, and landmarks.c the rest, both drawn by mason.c
 *   voxels.c      from the boxes to a world's voxels and crossings
 */
#pragma once

#include "terrain/biome/land.h"
#include "terrain/settlement/style.h"

typedef struct building {
    building_kind kind;
    cell doorstep; /* the air on the path just outside its plot. The ground floor is this high */
    cell inward;   /* from there into the plot, along X or Z */
    int half;      /* the plot reaches this far to each side of the door, */
    int depth;     /* and this far back */
    int pier;      /* the index of the building from which a path leads to it; or -1 */
} building;

/* A box of one fabric, within one column of chunks. Later ones overwrite earlier. */
typedef struct course {
    region box;
    fabric fabric;
} course;

typedef LIST(course) course_list;

typedef struct settlement {
    const building_style *style;
    LIST(building) buildings;
    course_list *columns; /* in rows of `side` */
    int side;
    uint64_t fabrics;            /* a bit for each that is used */
    voxel entries[FABRIC_COUNT]; /* in the world's palette, once there is one */
} settlement;

/* Sets `*result`, which is then the caller's whether or not the task succeeds. */
task *settlement_task(islet_engine *engine, const land *island, settlement **result);
void settlement_destroy(settlement *self);

/* Sets `entries`. */
bool settlement_choose_entries(settlement *self, islet_world *world, islet_error *error);

/* Builds on the ground of one column of chunks, and touches no other. False when out of memory. */
bool settlement_fill(const settlement *self, islet_world *world, int chunk_x, int chunk_z);

/* Adds crossings on the faces of a chunk's buildings, so that a smooth surface keeps their edges.
 * The world may have grown since, and moved them by `shift`. `scratch` has room for MAX_CROSSINGS.
 * False when out of memory. */
bool settlement_add_crossings(const settlement *self, cell shift, islet_world *world, cell position,
                              crossing_list *scratch);

/* The place that is `local` to a building: X to the side of its door, Y up from its ground floor,
 * and Z back from the front of its plot. */
static inline cell building_cell(const building *self, cell local) {
    cell across = CELL(self->inward.z, 0, -self->inward.x);
    cell flat = cell_add(cell_scaled(across, local.x), cell_scaled(self->inward, local.z + 1));
    return cell_step(cell_add(self->doorstep, flat), 1, local.y);
}

static inline region building_region(const building *self, region local) {
    cell last = cell_add(local.max, CELL(-1, -1, -1));
    return region_union(region_of_cell(building_cell(self, local.min)),
                        region_of_cell(building_cell(self, last)));
}

/* Its columns and those within `margin`, as the layer of cells at its ground floor. */
static inline region building_plot(const building *self, int margin) {
    return building_region(self, (region){CELL(-self->half - margin, 0, -margin),
                                          CELL(self->half + margin + 1, 1, self->depth + margin)});
}
