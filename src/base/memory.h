/* The one counted allocator. Every function is safe from any thread. */
#pragma once

#include "base/maths.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct allocator {
    /* Where its blocks come from, as in islet_engine_desc. */
    void *(*allocate)(void *context, size_t bytes);
    void (*release)(void *context, void *block, size_t bytes);
    void *context;
    atomic_size_t bytes;         /* held now */
    atomic_uint_least64_t count; /* allocations ever asked for */
    size_t byte_limit;           /* requests past it fail, as the system would kill us instead */
    uint64_t count_limit;        /* lets tests refuse every request from the nth on */
} allocator;

/* Its blocks come from malloc(). */
void allocator_init(allocator *memory, size_t byte_limit);

/* Blocks are aligned to a cache line. NULL means out of memory, or that the product overflows. */
void *memory_alloc(allocator *memory, size_t count, size_t size);
void *memory_alloc_zeroed(allocator *memory, size_t count, size_t size);

/* For a block that frames come to use a little at a time. It gets no large pages, as first touching
 * one of those can take milliseconds. */
void *memory_alloc_sparse(allocator *memory, size_t count, size_t size);

void *memory_copy(allocator *memory, const void *from, size_t bytes);

/* Returns a block of at least the size asked for: `block` itself if it is large enough, else a new
 * one with its contents. On failure `block` is kept. */
void *memory_grow(allocator *memory, void *block, size_t count, size_t size);

void memory_free(void *block);

/* memory_grow() for the pointer at `where`. False when out of memory. */
bool memory_reserve(allocator *memory, void *where, size_t count, size_t size);

#define RESERVE(memory, array, count) memory_reserve(memory, &(array), count, sizeof *(array))
#define NEW(memory, type) ((type *)memory_alloc_zeroed(memory, 1, sizeof(type)))
#define NEW_ARRAY(memory, type, count) \
    ((type *)memory_alloc_zeroed(memory, (size_t)(count), sizeof(type)))

/* ---- Arrays that grow. A zeroed one is empty; free it with memory_free(list.items). ---- */

#define LIST(type)    \
    struct {          \
        type *items;  \
        size_t count; \
    }

/* Makes room for `extra` more. Room doubles, so appending takes constant time on average. */
#define LIST_RESERVE(memory, list, extra) \
    RESERVE(memory, (list).items, (size_t)2 << highest_bit((list).count + (extra) + 7))

/* False, with nothing changed, when out of memory. */
#define APPEND(memory, list, ...) \
    (LIST_RESERVE(memory, list, 1) && ((list).items[(list).count++] = (__VA_ARGS__), true))
