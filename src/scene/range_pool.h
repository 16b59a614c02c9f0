/* One block of memory that is handed out in ranges, so that meshes can come and go with no
 * allocation. A range keeps its offset when the block grows, and so a device can mirror it. */
#pragma once

#include "base/memory.h"

/* In bytes. Every size of vertex divides it, so a range starts on a whole vertex. */
enum { POOL_UNIT = 480 };

/* In units. */
typedef struct pool_range {
    uint32_t start, count;
} pool_range;

typedef struct range_pool {
    allocator *memory;
    uint8_t *bytes;
    uint32_t capacity;
    uint32_t reach;    /* no range has ever ended past this */
    pool_range *holes; /* in order, and none touches the next */
    int hole_count;
} range_pool;

/* For at most `most_ranges` at once. It starts with no room. False when out of memory; free it
 * either way. */
bool pool_init(range_pool *pool, allocator *memory, int most_ranges);
void pool_free(range_pool *pool);

/* `bytes` may move. False, with nothing changed, when out of memory. */
bool pool_grow(range_pool *pool, size_t capacity);

/* False if no hole is large enough. */
bool pool_take(range_pool *pool, uint32_t count, pool_range *taken);
void pool_give_back(range_pool *pool, pool_range range);

static inline size_t pool_units(size_t bytes) {
    return (bytes + POOL_UNIT - 1) / POOL_UNIT;
}
