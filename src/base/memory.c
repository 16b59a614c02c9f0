/* malloc(), or the host's allocator, with a header before each block, which makes the blocks
 * aligned and counted. */
#include "base/memory.h"

#include "base/os/system.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64, LARGE_BLOCK = 4 << 20 };

/* Sits just below each block. */
typedef struct block_header {
    allocator *owner;
    void *start;
    size_t bytes;
} block_header;

enum { OVERHEAD = sizeof(block_header) + ALIGNMENT };

static block_header *header_of(void *block) {
    return (block_header *)block - 1;
}

static void *system_allocate(void *context, size_t bytes) {
    (void)context;
    return malloc(bytes);
}

static void system_release(void *context, void *block, size_t bytes) {
    (void)context, (void)bytes;
    free(block);
}

void allocator_init(allocator *memory, size_t byte_limit) {
    memory->allocate = system_allocate;
    memory->release = system_release;
    memory->context = NULL;
    atomic_init(&memory->bytes, 0);
    atomic_init(&memory->count, 0);
    memory->byte_limit = byte_limit;
    memory->count_limit = UINT64_MAX;
}

void *memory_alloc_sparse(allocator *memory, size_t count, size_t size) {
    size_t bytes;
    if (memory->count++ >= memory->count_limit || __builtin_mul_overflow(count, size, &bytes) ||
        bytes > SIZE_MAX / 4 || memory->bytes + bytes > memory->byte_limit)
        return NULL;
    char *start = memory->allocate(memory->context, bytes + OVERHEAD);
    if (!start)
        return NULL;
    char *block = start + sizeof(block_header);
    block += -(uintptr_t)block % ALIGNMENT;
    *header_of(block) = (block_header){memory, start, bytes};
    memory->bytes += bytes;
    return block;
}

void *memory_alloc(allocator *memory, size_t count, size_t size) {
    void *block = memory_alloc_sparse(memory, count, size);
    if (block && count * size >= LARGE_BLOCK && memory->allocate == system_allocate)
        system_prefer_large_pages(block, count * size);
    return block;
}

void *memory_alloc_zeroed(allocator *memory, size_t count, size_t size) {
    void *block = memory_alloc(memory, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *memory_copy(allocator *memory, const void *from, size_t bytes) {
    void *block = memory_alloc(memory, 1, bytes);
    return block ? memcpy(block, from, bytes) : NULL;
}

void *memory_grow(allocator *memory, void *block, size_t count, size_t size) {
    if (block && count <= header_of(block)->bytes / size)
        return block;
    void *larger = memory_alloc(memory, count, size);
    if (larger && block) {
        memcpy(larger, block, header_of(block)->bytes);
        memory_free(block);
    }
    return larger;
}

void memory_free(void *block) {
    if (!block)
        return;
    block_header *head = header_of(block);
    assert(head->owner->bytes >= head->bytes);
    head->owner->bytes -= head->bytes;
    head->owner->release(head->owner->context, head->start, head->bytes + OVERHEAD);
}

bool memory_reserve(allocator *memory, void *where, size_t count, size_t size) {
    void *block;
    memcpy(&block, where, sizeof block);
    block = memory_grow(memory, block, count, size);
    if (block)
        memcpy(where, &block, sizeof block);
    return block != NULL;
}
