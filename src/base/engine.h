/* What every part of the library shares. */
#pragma once

#include "base/cpu.h"
#include "base/jobs.h"
#include "base/memory.h"

#include <islet/islet.h>

struct islet_engine {
    allocator memory;
    job_queue *jobs;
    cpu_path cpu;
    uint64_t entropy; /* with this count, makes each id */
    atomic_uint_least64_t ids_made;
};

/* Tells a world, scene or layer from any other, even one that had its address. It is never 0. */
uint64_t engine_new_id(islet_engine *engine);
