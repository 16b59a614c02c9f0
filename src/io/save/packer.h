/* zlib through our allocator, for many small blocks. A packer serves one thread. */
#pragma once

#include "base/memory.h"
#include "io/reader.h"

#include <islet/islet.h>

typedef struct packer packer;

typedef enum packer_job { PACKING, UNPACKING } packer_job;

/* For blocks of at most `limit` bytes before packing. NULL when out of memory. */
packer *packer_create(allocator *memory, packer_job job, size_t limit);
void packer_destroy(packer *self);

/* Creates one where `slot` holds NULL. False when out of memory. */
static inline bool packer_ensure(packer **slot, allocator *memory, packer_job job, size_t limit) {
    if (!*slot)
        *slot = packer_create(memory, job, limit);
    return *slot != NULL;
}

/* Room for one block before packing. */
uint8_t *packer_block(packer *self);

/* Packs the first `size` bytes of packer_block(). Each result lasts until the next call. */
reader packer_pack(packer *self, size_t size);
bool packer_unpack(packer *self, reader packed, reader *block, islet_error *error);
