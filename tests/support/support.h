/* What the test programs share. */
#pragma once

#include "base/error.h"
#include "base/hash.h"
#include "base/task.h"
#include "render/renderer.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#undef fail /* cmocka has its own */
#include <cmocka.h>

/* Fails the test with the error's message. */
#define assert_ok(succeeded, error)               \
    do {                                          \
        if (!(succeeded))                         \
            give_up(#succeeded, (error).message); \
    } while (0)

#define assert_between(value, low, high) check_between(#value, (double)(value), low, high, __LINE__)

/* That a call failed with this status, and that its message has these words. */
#define assert_fails(succeeded, error, wanted, words)     \
    do {                                                  \
        assert_false(succeeded);                          \
        assert_ok(strstr((error).message, words), error); \
        assert_int_equal((error).status, wanted);         \
    } while (0)

_Noreturn void give_up(const char *what, const char *why);
void check_between(const char *what, double value, double low, double high, int line);

/* Under a sanitizer or Wine, where a test tries fewer cases. */
bool is_slowed(void);

/* Seeded chance, so that a failure repeats. */
int random_int(uint64_t *state, int low, int high);
float random_float(uint64_t *state, float low, float high);
region random_region(uint64_t *state, cell size, int longest_side);

/* Somewhere in or round the world, looking at a point of it from any angle. */
islet_camera random_camera(uint64_t *state, const islet_world *world);

/* Steps a task to a successful end, checks that its progress only rises, and destroys it. Returns
 * the number of steps. */
int run_task(task *work);

/* Makes a new folder the current one and the home of autosaves, until the program ends. */
void enter_scratch_folder(void);

/* Each counts the files whose names match, hidden ones too. Only the name may have a star. */
int count_matching(const char *pattern);
int remove_matching(const char *pattern);

islet_engine *new_engine(int threads);

/* Fails if any of its memory is still held. */
void end_engine(islet_engine *engine);

/* A group fixture whose state is an engine. */
int engine_open(void **state);
int engine_close(void **state);

islet_world *new_island(islet_engine *engine, uint64_t seed, int size, int height);
islet_world *new_world(islet_engine *engine, cell size);
uint64_t hash_of_file(islet_engine *engine, const char *path);
void apply(islet_world *world, const char *lines);
void fill_region(islet_world *world, region box, voxel value);

/* Boxes, hollows and specks, in a few of `colours` colours. */
islet_world *new_rubble(islet_engine *engine, uint64_t seed, cell size, int colours);

/* Over a box of chunks, of a scene that has meshed them all: quads or, if smooth, triangles. */
size_t count_faces(const islet_scene *scene, region chunks);
size_t count_mesh_bytes(const islet_scene *scene, region chunks);

/* Pictures are freed with memory_free(). */
uint32_t *shoot(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame);
float *shoot_depth(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame);

/* The index of the pixel that shows a point, which must be in the picture. */
int pixel_of(const islet_frame *frame, vec3s point);

/* From 0 to 255. */
int brightness(uint32_t colour);

/* The largest difference in any channel. */
int colour_distance(uint32_t a, uint32_t b);
