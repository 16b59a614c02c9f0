/* A binary min-heap. It puts numbers in order a little at a time, where a sort would stall a tick.
 */
#pragma once

#include "base/memory.h"

typedef LIST(uint64_t) min_heap;

/* False when out of memory. */
bool min_heap_push(min_heap *heap, allocator *memory, uint64_t value);

/* Takes out the least. */
uint64_t min_heap_pop(min_heap *heap);
