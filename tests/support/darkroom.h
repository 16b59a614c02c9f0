/* A group fixture for photographs: an engine, the ray tracer, and one world at a time. */
#pragma once

#include "render/photo/photograph.h"
#include "support.h"

#include <stdio.h>
#include <string.h>

typedef struct darkroom {
    islet_engine *engine;
    islet_renderer *raytracer;
    photograph *shot;
    islet_world *world;
    islet_scene *scene;
} darkroom;

int darkroom_open(void **state);
int darkroom_close(void **state);

/* Makes a world from edit lines, in place of the last. Returns a frame of it with 64 samples, in
 * clear air with no clouds or grain. */
islet_frame darkroom_build(darkroom *room, cell size, const char *lines, int width, int height);

/* The same for a world that it takes over. */
islet_frame darkroom_show(darkroom *room, islet_world *world, int width, int height);

/* The light of the hour, as darkroom_expose()'s `sky`. */
#define NATURAL_LIGHT (-1.0f)

/* Takes a photograph under an even sky of that radiance and no sun, for darkroom_mean() to read.
 * Its pixels are freed with memory_free(). */
uint32_t *darkroom_expose(darkroom *room, const islet_frame *frame, float sky);

/* The mean linear light of a rectangle of the last one's pixels. */
vec3s darkroom_mean(const darkroom *room, int left, int top, int width, int height);

/* Both of those, for the whole picture. */
vec3s darkroom_measure(darkroom *room, const islet_frame *frame, float sky);

/* An orthographic view of a spot that is `width` across, from `distance` away along `back`. */
void look_at_spot(islet_frame *frame, vec3s spot, vec3s back, float distance, float width);

#define assert_near(value, wanted, share) \
    assert_between((value) / (double)(wanted), 1 - (share), 1 + (share))
