/* A closed way round the island that keeps to open water. */
#pragma once

#include "scene/life/survey.h"

typedef struct waypoint {
    vec3s position; /* on the sea's surface */
    vec3s heading;  /* level, and of unit length */
} waypoint;

/* There is none without both land and sea. */
bool route_exists(const land_survey *survey);

/* The place that is `laps` of the way round, never nearer than `margin` to any land. */
waypoint route_at(const land_survey *survey, float margin, double laps);

/* A point in the frame of a waypoint: x is ahead, y is up and z is abeam. */
static inline vec3s waypoint_place(waypoint from, vec3s own) {
    vec3s ahead = from.heading;
    return glms_vec3_add(from.position, VEC3(ahead.x * own.x - ahead.z * own.z, own.y,
                                             ahead.z * own.x + ahead.x * own.z));
}
