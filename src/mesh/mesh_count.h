/* Counting a world's triangles, with only a chunk's worth in memory for each thread. */
#pragma once

#include "base/task.h"

/* A quad is two. For a smooth surface, smooth the world first. */
task *mesh_count_task(const islet_world *world, islet_surface surface, uint64_t *triangles);
