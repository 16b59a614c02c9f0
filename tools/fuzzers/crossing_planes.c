/* A .islet chunk's surface data after zlib. What decodes must encode to the same bytes. */
#include "fuzzer.h"

#include "io/save/save_format.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static uint8_t again[MAX_CROSSINGS_BYTES];
    allocator memory;
    allocator_init(&memory, SIZE_MAX);
    chunk part = {0};
    if (crossings_decode(reader_of(bytes, size), &memory, &part, NULL)) {
        require_sound_surface(part.surface);
        require(crossings_encode(part.surface, again) == size && memcmp(again, bytes, size) == 0);
    }
    chunk_clear(&part);
    require(memory.bytes == 0);
    return 0;
}
