/* The route is the outline of a Minkowski sum: the polygon round the land, grown by a disc. So it
 * is the polygon's sides, moved outward, joined by arcs about its corners. */
#include "scene/life/route.h"

static const float TURN = 2 * PI / BEARINGS;

bool route_exists(const land_survey *survey) {
    return survey->changes.world->sea_level > 0 && survey->extent.reach[0] > -INFINITY;
}

/* Where a side meets the next. */
static vec3s corner_after(const land_survey *survey, int side) {
    int next = (side + 1) % BEARINGS;
    vec3s a = survey->bearings[side], b = survey->bearings[next];
    float reach_a = survey->extent.reach[side], reach_b = survey->extent.reach[next];
    vec3s scaled = VEC3(reach_a * b.z - reach_b * a.z, 0, reach_b * a.x - reach_a * b.x);
    return glms_vec3_divs(scaled, a.x * b.z - a.z * b.x);
}

waypoint route_at(const land_survey *survey, float margin, double laps) {
    vec3s corners[BEARINGS];
    float sides[BEARINGS], arc = margin * TURN, length = 0;
    for (int i = 0; i < BEARINGS; i++)
        corners[i] = corner_after(survey, i);
    for (int i = 0; i < BEARINGS; i++) {
        sides[i] = glms_vec3_distance(corners[(i + BEARINGS - 1) % BEARINGS], corners[i]);
        length += sides[i] + arc;
    }
    float left = length * (float)(laps - floor(laps));
    int side = 0;
    for (; side < BEARINGS - 1 && left > sides[side] + arc; side++)
        left -= sides[side] + arc;

    float past_corner = left - sides[side];
    float angle = TURN * (float)side + max_float(past_corner, 0) / margin;
    vec3s outward = VEC3(cosf(angle), 0, sinf(angle)), ahead = VEC3(-outward.z, 0, outward.x);
    vec3s corner = VEC3(corners[side].x, sea_surface(survey->changes.world), corners[side].z);
    return (waypoint){
        vec3_muladd(vec3_muladd(corner, outward, margin), ahead, min_float(past_corner, 0)), ahead};
}
