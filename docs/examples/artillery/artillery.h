/* Artillery: two tanks on an island take turns to shell each other. docs/library.md walks through
 * it. match.c has the rules, view.c the picture, and main.c the window. */
#pragma once

#include <islet/islet.h>

#include <math.h>

#define RADIANS(degrees) ((degrees)*0.017453292f)

static const float TICK = 1.0f / ISLET_TICKS_PER_SECOND;

/* The first two are in degrees: anticlockwise from east, and up. The power is a shell's speed. */
typedef struct aim {
    float bearing, elevation, power;
} aim;

enum { MIN_POWER = 30, MAX_POWER = 140, FULL_HEALTH = 100 };

typedef struct tank {
    const char *name;
    uint32_t colour;
    islet_world *hull, *turret, *barrel; /* a model is a small world */
    uint32_t body;
    float health;
    aim aim;
    bool is_computer;
    aim wanted; /* by the computer */
    int shots;
} tank;

typedef enum phase { AIMING, FLYING, WATCHING, OVER } phase;

typedef struct match {
    islet_world *world;
    islet_sim *sim;
    tank tanks[2];
    int turn; /* whose it is; at the end, the winner's */
    phase phase;
    float seconds, seconds_in_phase;
    float wind[3];
    islet_shell shell; /* our own copy of the last one, for the camera to follow */
    uint64_t chance;
} match;

/* Each axis is from -1 to 1. */
typedef struct controls {
    aim change;
    bool fire;
} controls;

/* `people` is how many of the two tanks are not the computer's. End it even if it fails. */
bool match_start(match *game, islet_engine *engine, uint64_t seed, int people, islet_error *error);
bool match_tick(match *game, controls pressed, islet_error *error);
void match_end(match *game);

islet_body tank_body(const match *game, const tank *one);

/* The shell that a tank would fire. It starts where the barrel joins the turret. */
islet_shell tank_shell(const match *game, const tank *one, aim toward);

enum { AIM_DOTS = 14, WIND_SPECKS = 160 };

typedef struct view {
    islet_frame frame; /* without what changes in every frame */
    islet_instance parts[4];
    islet_point points[AIM_DOTS + WIND_SPECKS + 2 * 10];
} view;

void view_start(view *screen, const match *game);

/* Moves the camera by a tick. */
void view_follow(view *screen, const match *game);

/* Everything that there is to draw. It is valid until the next call or tick. */
bool view_frame(view *screen, match *game, islet_frame *frame, islet_error *error);
