/* The public calls about a simulation's bodies and debris, and how a frame shows them. */
#include "sim/simulation.h"

#include "base/error.h"

#include <string.h>

islet_body_desc islet_body_defaults(islet_instance instance) {
    return (islet_body_desc){.instance = instance};
}

uint32_t islet_sim_add_body(islet_sim *sim, const islet_body_desc *desc, islet_error *error) {
    body *made = body_of_desc(sim->world->engine, desc, error);
    if (!made)
        return 0;
    if (!bodies_have_room(&sim->bodies, (size_t)made->voxel_count)) {
        body_destroy(made);
        error_set(error, ISLET_ERROR_LIMIT, "there may be %d bodies at once, of %d voxels in all",
                  ISLET_MAX_BODIES, ISLET_MAX_VOXELS_IN_BODIES);
        return 0;
    }
    if (!desc->is_permanent) {
        sim_forget_withdrawn(sim);
        sim_begin_step(sim);
    }
    if (bodies_add(&sim->bodies, made))
        return made->id;
    fail_memory(error, "the body");
    return 0;
}

static body *find(const islet_sim *sim, uint32_t id) {
    size_t index = bodies_find(&sim->bodies, id);
    return index < sim->bodies.list.count ? sim->bodies.list.items[index] : NULL;
}

bool islet_sim_remove_body(islet_sim *sim, uint32_t id) {
    if (!find(sim, id))
        return false;
    bodies_remove(&sim->bodies, bodies_find(&sim->bodies, id));
    return true;
}

bool islet_sim_push_body(islet_sim *sim, uint32_t id, const float impulse[3], const float at[3],
                         islet_error *error) {
    body *one = find(sim, id);
    if (!one)
        return fail(error, ISLET_ERROR_ARGUMENT, "there is no body %u", (unsigned)id);
    vec3s push = vec3_from(impulse), change = glms_vec3_divs(push, one->state.mass);
    if (!is_in_range(change.raw) || !is_in_range(at))
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "a push's place, and the change of velocity, must be within +/-%d",
                    LARGEST_PART);
    body_push(one, push,
              glms_vec3_cross(glms_vec3_sub(vec3_from(at), one->state.pose.position), push));
    body_wake(one);
    return true;
}

bool islet_sim_body(const islet_sim *sim, uint32_t id, islet_body *out) {
    const body *one = find(sim, id);
    if (!one)
        return false;
    *out = (islet_body){.instance = body_instance(one),
                        .mass = one->state.mass,
                        .voxel_count = one->voxel_count,
                        .is_permanent = one->is_permanent,
                        .is_resting = body_is_asleep(one, sim->world)};
    memcpy(out->centre, one->state.pose.position.raw, sizeof out->centre);
    memcpy(out->velocity, one->state.velocity.raw, sizeof out->velocity);
    memcpy(out->spin, one->state.spin.raw, sizeof out->spin);
    return true;
}

int islet_sim_bodies(const islet_sim *sim, uint32_t *ids, int capacity) {
    int count = (int)sim->bodies.list.count;
    for (int i = 0; i < min_int(count, capacity); i++)
        ids[i] = sim->bodies.list.items[i]->id;
    return count;
}

bool islet_sim_add_debris(islet_sim *sim, const float position[3], const float velocity[3],
                          float size, uint32_t colour, islet_error *error) {
    if (!is_in_range(position) || !is_in_range(velocity) || !(size > 0 && size <= LARGEST_PART))
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "a chip's size must be above 0, and it, its position and velocity within +/-%d",
                    LARGEST_PART);
    particles_emit_chip(&sim->effects.particles, vec3_from(position), vec3_from(velocity), size,
                        colour);
    return true;
}

/* ---- Showing ---- */

/* Copies one of a frame's arrays into one of ours, and returns ours. */
static const void *adopt(void *own, const void *given, int count, size_t size) {
    return count > 0 ? memmove(own, given, (size_t)count * size) : own;
}

static bool check_fit(const void *given, int count, int extra, int most, const char *name,
                      islet_error *error) {
    if (count < 0 || (count > 0 && !given))
        return fail(error, ISLET_ERROR_ARGUMENT, "the frame's %s are NULL, or their count negative",
                    name);
    return count <= most - extra ||
           fail(error, ISLET_ERROR_LIMIT, "a frame holds at most %d %s, and the simulation has %d",
                most, name, extra);
}

bool sim_show(islet_sim *self, vec3s ambient, islet_frame *frame, islet_error *error) {
    particle_picture *own = &self->picture;
    int bodies = (int)self->bodies.list.count;
    if (!check_fit(frame->boxes, frame->box_count, self->shell_count, ISLET_MAX_BOXES, "boxes",
                   error) ||
        !check_fit(frame->points, frame->point_count, 0, ISLET_MAX_POINTS, "points", error) ||
        !check_fit(frame->lights, frame->light_count, 0, ISLET_MAX_LIGHTS, "lights", error) ||
        !check_fit(frame->instances, frame->instance_count, bodies, ISLET_MAX_INSTANCES,
                   "instances", error))
        return false;
    frame->boxes = adopt(own->boxes, frame->boxes, frame->box_count, sizeof(islet_box));
    frame->points = adopt(own->points, frame->points, frame->point_count, sizeof(islet_point));
    frame->lights = adopt(own->lights, frame->lights, frame->light_count, sizeof(islet_light));
    frame->instances =
        adopt(self->instances, frame->instances, frame->instance_count, sizeof(islet_instance));
    for (int i = 0; i < bodies; i++)
        self->instances[frame->instance_count++] = body_instance(self->bodies.list.items[i]);
    for (const islet_shell *fired = self->shells; fired < self->shells + self->shell_count;
         fired++) {
        const float *at = fired->position, half = shell_size(fired);
        own->boxes[frame->box_count++] =
            (islet_box){{at[0], at[1], at[2]}, {half, half, half}, 0xff30343c};
    }
    particles_show(&self->effects.particles, ambient, own, frame);
    return true;
}
