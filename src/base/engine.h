/* What every part of the library shares. */
#pragma once

#include "base/cpu.h"
#include "base/memory.h"
#include "base/pool.h"

#include <islet/islet.h>

struct islet_engine {
    allocator memory;
    thread_pool *pool;
    cpu_path cpu;
};
