/* Shows a simulation in a frame's light, which the simulation itself knows nothing of. */
#include "scene/light.h"
#include "sim/simulation.h"

/* Smoke is lit from all round, and by the sun on one side. */
bool islet_sim_show(islet_sim *sim, islet_frame *frame, islet_error *error) {
    light now = light_for(sim->world, frame);
    return sim_show(sim, vec3_muladd(now.sky_light, now.key_colour, 0.55f), frame, error);
}
