/* A binary min-heap in an array: the children of item i are items 2i + 1 and 2i + 2. */
#include "base/min_heap.h"

#include <assert.h>

static void sift_up(uint64_t *items, size_t hole, uint64_t value) {
    for (; hole > 0 && items[(hole - 1) / 2] > value; hole = (hole - 1) / 2)
        items[hole] = items[(hole - 1) / 2];
    items[hole] = value;
}

bool min_heap_push(min_heap *heap, allocator *memory, uint64_t value) {
    if (!LIST_RESERVE(memory, *heap, 1))
        return false;
    sift_up(heap->items, heap->count++, value);
    return true;
}

/* The hole sinks to a leaf before the last item fills it, which seldom has far to rise. That takes
 * one comparison a level, and no branch on it. */
uint64_t min_heap_pop(min_heap *heap) {
    assert(heap->count > 0);
    uint64_t *items = heap->items, least = items[0];
    size_t last = --heap->count, hole = 0;
    for (size_t child = 1; child < last; child = 2 * hole + 1) {
        child += items[child + 1] < items[child];
        items[hole] = items[child];
        hole = child;
    }
    sift_up(items, hole, items[last]);
    return least;
}
