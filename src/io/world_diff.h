/* The difference between a world and the one that it began as, in few enough bytes for a link. It
 * holds voxels, and no crossings. docs/web.md describes its bytes. */
#pragma once

#include "base/task.h"
#include "io/reader.h"

/* These bound the time and the memory that a stranger's diff can take. */
enum { MAX_DIFF_CHUNKS = 256, MAX_DIFF_INFLATED_BYTES = 1 << 19 };

typedef enum diff_outcome { DIFF_NONE, DIFF_MADE, DIFF_TOO_LARGE } diff_outcome;

typedef struct world_diff {
    uint8_t *bytes; /* the caller's */
    size_t room;
    size_t size; /* 0 unless it was made */
    diff_outcome outcome;
} world_diff;

/* Neither world may change until the task has ended. `edited` may have grown. */
task *world_diff_task(const islet_world *base, const islet_world *edited, world_diff *result);

/* Makes the base into the edited world, of at most `largest_side` along X and Z. If that had grown,
 * it takes the base's place. The bytes must outlive the task. A failure changes no voxel, unless it
 * is for want of memory. */
task *world_patch_task(islet_world **base, reader diff, int largest_side);
