/* A .islet chunk after zlib, whose own checksum hides it from the other targets. What decodes must
 * also come back the same when encoded again. */
#include "fuzzer.h"

#include "io/save/save_format.h"

enum { COLOURS = 600 };

static bool decode(const uint8_t *bytes, size_t size, allocator *memory, chunk *part) {
    voxel entries[COLOURS];
    for (int i = 0; i < COLOURS; i++)
        entries[i] = (voxel)i;
    return runs_decode(reader_of(bytes, size), &(palette_map){entries, COLOURS}, memory, part,
                       NULL);
}

static void require_round_trip(const chunk *part, allocator *memory) {
    static uint8_t runs[MAX_RUNS_BYTES];
    chunk again = {0};
    require(decode(runs, runs_encode(part->cells, runs), memory, &again) && again.cells);
    region whole = chunk_region(CELL(0, 0, 0));
    FOR_EACH_CELL (at, whole)
        require(chunk_get(&again, at.x, at.y, at.z) == chunk_get(part, at.x, at.y, at.z));
    chunk_fill(&again, AIR);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    allocator memory;
    allocator_init(&memory, SIZE_MAX);
    chunk part = {0};
    if (size <= MAX_RUNS_BYTES && decode(bytes, size, &memory, &part) && part.cells) {
        require_sound_chunk(&part, COLOURS);
        require_round_trip(&part, &memory);
    }
    chunk_fill(&part, AIR);
    require(memory.bytes == 0);
    return 0;
}
