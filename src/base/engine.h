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
    uint64_t entropy; /* with this count, makes each world's id */
    atomic_uint_least64_t worlds_made;
};
