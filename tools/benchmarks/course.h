/* A course is one island, with the runners that draw the benchmark's path over it. */
#pragma once

#include "merged_gl.h"
#include "textbook.h"

#include "render/renderer.h"

/* The first OWN_RUNNERS are Islet's real-time renderers, and the rest what they are held to. */
typedef enum runner_kind {
    RUNNER_GL,
    RUNNER_VOXELSPACE,
    RUNNER_RAYTRACE,
    RUNNER_BARE_GL,
    RUNNER_MERGED_GL,
    RUNNER_TEXTBOOK,
    RUNNER_KINDS,
    OWN_RUNNERS = RUNNER_RAYTRACE
} runner_kind;

extern const char *const runner_names[RUNNER_KINDS];

typedef struct course {
    int size;
    unsigned runners; /* a bit for each that takes part */
    bool is_lit;      /* it has a hundred lamps, reflections and cloud shadows; or else none */
    islet_world *world;
    islet_scene *scene;
    size_t world_bytes;
    islet_renderer *renderers[RUNNER_RAYTRACE + 1]; /* the tracer's is there even if it sits out */
    uint32_t *pixels;
    bare_gl bare;
    merged_gl merged;
    textbook classic;
} course;

course course_create(islet_engine *engine, islet_gl_loader loader, int size, unsigned runners,
                     bool is_lit);
void course_free(course *self);

static inline bool course_has(const course *self, runner_kind kind) {
    return self->runners >> kind & 1;
}

/* Frame `number` of a path of `count`, as the viewer draws it with no GPU at full quality. */
islet_frame course_frame(const course *self, int number, int count);

/* Returns, once the picture is finished, the triangles that it took. */
uint64_t course_draw(course *self, runner_kind kind, const islet_frame *frame);

/* Gives up unless each runner puts terrain on the same pixels as the tracer, and returns the share
 * of the picture that those are. The textbook, whose camera cannot pitch, is let off. */
double course_check_coverage(course *self, const islet_frame *frame);
