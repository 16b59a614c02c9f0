#include "play.h"

islet_sim *new_sim(islet_world *world, islet_gravity gravity) {
    islet_error error;
    islet_sim_desc desc = islet_sim_defaults();
    desc.gravity = gravity;
    desc.history = islet_history_create(world, 0, &error);
    assert_ok(desc.history, error);
    islet_sim *sim = islet_sim_create(world, &desc, &error);
    assert_ok(sim, error);
    return sim;
}

void end_sim(islet_sim *sim) {
    islet_world *world = sim->world;
    islet_history *steps = sim->history;
    islet_sim_destroy(sim);
    islet_history_destroy(steps);
    islet_world_destroy(world);
}

void advance(islet_sim *sim, double seconds) {
    islet_error error;
    assert_ok(islet_sim_step(sim, seconds, &error), error);
}

void blast_at(islet_sim *sim, float x, float y, float z, float radius) {
    islet_error error;
    assert_ok(islet_sim_blast(sim, (float[]){x, y, z}, radius, &error), error);
}

void dig_at(islet_sim *sim, float x, float y, float z, float radius) {
    islet_error error;
    assert_ok(
        islet_sim_brush(sim, ISLET_CARVE, (float[]){x, y, z}, radius, (islet_voxel){0}, &error),
        error);
}

void fire(islet_sim *sim, islet_shell fired) {
    islet_error error;
    assert_ok(islet_sim_fire(sim, &fired, &error), error);
}

void tick_and_count(islet_sim *sim, tally *so_far) {
    advance(sim, 1.0 / ISLET_TICKS_PER_SECOND);
    size_t count;
    const islet_event *events = islet_sim_events(sim, &count);
    for (size_t i = 0; i < count; i++) {
        so_far->events[events[i].kind]++;
        so_far->removed += events[i].removed_count;
    }
    so_far->most_bodies = max_int(so_far->most_bodies, islet_sim_bodies(sim, NULL, 0));
    so_far->ticks++;
}

tally run_to_rest(islet_sim *sim) {
    tally all = {0};
    while (islet_sim_activity(sim) > ISLET_SIM_STIRRING || bodies_are_moving(&sim->bodies)) {
        tick_and_count(sim, &all);
        assert_true(all.ticks < 60 * ISLET_TICKS_PER_SECOND);
    }
    assert_int_equal(sim->bodies.overdue, 0);
    return all;
}
