#include "viewer/flight.h"

static const float ORBIT_SHARE = 2.0f / 3;

static orbit_pose circling(const islet_world *world, float part) {
    vec3s size = cell_to_vec3(world->size);
    return (orbit_pose){VEC3(size.x / 2, 0.12f * size.y, size.z / 2), 2 * PI * part, glm_rad(42),
                        0.8f * max_float(max_float(size.x, size.z), 1.6f * size.y)};
}

/* Comes in from the south at the height of the peaks, and crosses the middle. */
static orbit_pose passing(const islet_world *world, float part) {
    vec3s size = cell_to_vec3(world->size);
    float pitch = glm_rad(mix(24, 40, part)), height = 1.05f * size.y;
    vec3s target =
        VEC3(size.x * mix(0.55f, 0.45f, part), 0.15f * size.y, size.z * mix(0.55f, 0.35f, part));
    return (orbit_pose){target, mix(0.25f, -0.25f, part), pitch, (height - target.y) / sinf(pitch)};
}

void flight_frame(const islet_world *world, int number, int count, float start_hour,
                  islet_frame *frame) {
    float part = (float)number / (float)count;
    orbit_pose pose = part < ORBIT_SHARE ? circling(world, part / ORBIT_SHARE)
                                         : passing(world, (part - ORBIT_SHARE) / (1 - ORBIT_SHARE));
    frame->camera = camera_at(pose, frame->camera.fov);
    frame->seconds = number / 60.0;
    frame->hour = start_hour + (float)frame->seconds / SECONDS_PER_HOUR;
}
