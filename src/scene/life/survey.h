/* What moving things need to know of the land: where its chimneys, crater and beacons are, and how
 * far its coast reaches. It is a layer of the scene, which only a biome has. */
#pragma once

#include "base/vec.h"
#include "world/dirty_list.h"

enum {
    BEARINGS = 24, /* evenly spaced directions, from east through south */
    MARKS_PER_COLUMN = 8,
    MAX_CHIMNEYS = 256,
    MAX_BEACONS = 16,
};

/* Of a column of chunks, or of the world. */
typedef struct land_extent {
    /* How far anything that a keel could touch lies along each bearing; -INFINITY with no land.
     * That is the support function of the land's convex hull. */
    float reach[BEARINGS];
    vec3s vent_sum; /* of the tops of the vents: chimney voxels beside lava */
    int vent_count;
} land_extent;

typedef struct column_survey {
    land_extent extent;
    int mark_count;
    struct {
        cell at;
        material kind; /* a chimney or a beacon */
    } marks[MARKS_PER_COLUMN];
} column_survey;

typedef struct land_survey {
    dirty_list changes;
    column_survey *columns;
    vec3s bearings[BEARINGS];
    land_extent extent;
    int chimney_count, beacon_count;
    cell chimneys[MAX_CHIMNEYS], beacons[MAX_BEACONS];
} land_survey;

/* Starts empty: survey_step() fills it. NULL when out of memory. */
land_survey *survey_create(const islet_world *world);
void survey_step(land_survey *survey, int limit);
void survey_destroy(land_survey *survey);
