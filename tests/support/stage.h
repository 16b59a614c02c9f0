/* A group fixture: an engine, the three renderers, and one world at a time. */
#pragma once

#include "platform/headless.h"
#include "support.h"

typedef struct stage {
    islet_engine *engine;
    headless *context;
    islet_renderer *gl, *voxelspace, *raytracer;
    islet_world *world;
    islet_scene *scene;
} stage;

#define FOR_EACH_RENDERER(each, set)                                                       \
    for (islet_renderer * trio[] = {(set)->gl, (set)->voxelspace, (set)->raytracer, NULL}, \
                          **turn = trio, *each;                                            \
         (each = *turn); turn++)

int stage_open(void **state);
int stage_close(void **state);

/* Takes the world, in place of the last. Returns its default frame, with no antialiasing. */
islet_frame stage_show(stage *set, islet_world *world, int width, int height);

/* What OpenGL itself counts in a depth pass: `query` is GL_PRIMITIVES_GENERATED or the like. */
unsigned stage_count_gl(const stage *set, const islet_frame *frame, unsigned query);

/* Shows 3 x 3 chunks with the same small cube in the middle of each. The camera is straight above
 * the middle one, and sees all nine. */
islet_frame stage_show_cubes(stage *set);
