/* A first-fit allocator over a sorted list of holes. First fit keeps the ranges low, so that the
 * pages at the far end are never touched. */
#include "scene/range_pool.h"

#include <assert.h>
#include <string.h>

bool pool_init(range_pool *pool, allocator *memory, int most_ranges) {
    *pool = (range_pool){.memory = memory};
    pool->holes = memory_alloc(memory, (size_t)most_ranges + 2, sizeof *pool->holes);
    return pool->holes != NULL;
}

void pool_free(range_pool *pool) {
    memory_free(pool->bytes);
    memory_free(pool->holes);
}

bool pool_grow(range_pool *pool, size_t capacity) {
    assert(capacity > pool->capacity);
    uint8_t *larger =
        capacity <= UINT32_MAX ? memory_alloc(pool->memory, capacity, POOL_UNIT) : NULL;
    if (!larger)
        return false;
    if (pool->reach > 0)
        memcpy(larger, pool->bytes, (size_t)pool->reach * POOL_UNIT);
    memory_free(pool->bytes);
    pool->bytes = larger;
    pool_range added = {pool->capacity, (uint32_t)capacity - pool->capacity};
    pool->capacity = (uint32_t)capacity;
    pool_give_back(pool, added);
    return true;
}

static void remove_hole(range_pool *pool, int nth) {
    pool->hole_count--;
    memmove(&pool->holes[nth], &pool->holes[nth + 1],
            (size_t)(pool->hole_count - nth) * sizeof *pool->holes);
}

bool pool_take(range_pool *pool, uint32_t count, pool_range *taken) {
    assert(count > 0);
    for (int i = 0; i < pool->hole_count; i++) {
        pool_range *hole = &pool->holes[i];
        if (hole->count < count)
            continue;
        *taken = (pool_range){hole->start, count};
        *hole = (pool_range){hole->start + count, hole->count - count};
        if (hole->start > pool->reach)
            pool->reach = hole->start;
        if (hole->count == 0)
            remove_hole(pool, i);
        return true;
    }
    return false;
}

static void join_to_next(range_pool *pool, int nth) {
    pool_range *hole = &pool->holes[nth];
    if (nth + 1 < pool->hole_count && hole->start + hole->count == hole[1].start) {
        hole->count += hole[1].count;
        remove_hole(pool, nth + 1);
    }
}

void pool_give_back(range_pool *pool, pool_range range) {
    assert(range.count > 0 && range.start + range.count <= pool->capacity);
    int nth = pool->hole_count++;
    for (; nth > 0 && pool->holes[nth - 1].start > range.start; nth--)
        pool->holes[nth] = pool->holes[nth - 1];
    pool->holes[nth] = range;
    join_to_next(pool, nth);
    if (nth > 0)
        join_to_next(pool, nth - 1);
}
