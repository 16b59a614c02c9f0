/* Running a simulation in a test. Each call fails the test if it fails. */
#pragma once

#include "support.h"

#include "sim/simulation.h"

/* With events and a history. */
islet_sim *new_sim(islet_world *world, islet_gravity gravity);

/* Destroys its history and its world too. */
void end_sim(islet_sim *sim);

void advance(islet_sim *sim, double seconds);
void blast_at(islet_sim *sim, float x, float y, float z, float radius);
void dig_at(islet_sim *sim, float x, float y, float z, float radius);
void fire(islet_sim *sim, islet_shell fired);

/* What a run of ticks reported. */
typedef struct tally {
    int ticks, most_bodies;
    int events[ISLET_EVENT_REST + 1];
    uint64_t removed;
} tally;

void tick_and_count(islet_sim *sim, tally *so_far);

/* Ticks until no voxel, shell or body moves. None may have had to be stopped. */
tally run_to_rest(islet_sim *sim);
