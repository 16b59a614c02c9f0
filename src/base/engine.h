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
};
