#include "io/save.h"

#include "base/error.h"
#include "base/output.h"
#include "io/chunk_runs.h"
#include "io/packer.h"
#include "io/save_sections.h"
#include "world/follower.h"

#include <limits.h>
#include <string.h>

typedef struct kept_chunk {
    uint8_t *packed; /* NULL when every voxel is `fill` */
    uint32_t size;
    voxel fill;
} kept_chunk;

struct saver {
    const islet_world *world;
    follower changes;
    kept_chunk *chunks;
    packer *packers[ISLET_MAX_THREADS]; /* a worker's is made when it first needs one */
};

/* ---- Keeping up ---- */

saver *saver_create(const islet_world *world) {
    allocator *memory = &world->engine->memory;
    saver *self = NEW(memory, saver);
    if (!self)
        return NULL;
    self->world = world;
    self->chunks = NEW_ARRAY(memory, kept_chunk, world_chunk_count(world));
    if (self->chunks && follower_init(&self->changes, world, FOLLOW_CHUNKS))
        return self;
    saver_destroy(self);
    return NULL;
}

void saver_destroy(saver *self) {
    if (!self)
        return;
    for (int i = 0; i < ISLET_MAX_THREADS; i++)
        packer_destroy(self->packers[i]);
    for (int i = 0; self->chunks && i < self->changes.count; i++)
        memory_free(self->chunks[i].packed);
    memory_free(self->chunks);
    follower_free(&self->changes);
    memory_free(self);
}

static bool pack_cells(const chunk_cells *cells, packer *zlib, allocator *memory,
                       kept_chunk *kept) {
    size_t size = runs_encode(cells, packer_block(zlib));
    if (size == 0)
        return true;
    reader packed = packer_pack(zlib, size);
    kept->size = (uint32_t)reader_remaining(&packed);
    kept->packed = memory_take(memory, kept->size, 1);
    if (kept->packed)
        memcpy(kept->packed, reader_rest(&packed), kept->size);
    return kept->packed != NULL;
}

static bool keep_chunk(void *context, cell position, int worker) {
    saver *self = context;
    allocator *memory = &self->world->engine->memory;
    const chunk *part = world_chunk(self->world, position);
    kept_chunk *kept = &self->chunks[world_chunk_index(self->world, position)];
    memory_free(kept->packed);
    *kept = (kept_chunk){.fill = chunk_get(part, 0, 0, 0)};
    if (!part->cells)
        return true;
    if (!self->packers[worker])
        self->packers[worker] = packer_create(memory, PACKING, MAX_RUNS_BYTES);
    return self->packers[worker] && pack_cells(part->cells, self->packers[worker], memory, kept);
}

bool saver_step(saver *self, int chunk_limit) {
    return follower_step(&self->changes, chunk_limit, keep_chunk, self);
}

bool saver_is_current(const saver *self) {
    return follower_is_current(&self->changes);
}

/* ---- The sections ---- */

static void put_world(const void *context, section_sink *out) {
    const islet_world *world = ((const saver *)context)->world;
    for (int i = 0; i < 3; i++)
        sink_little_endian(out, (uint64_t)world->size.axis[i], 2);
    sink_little_endian(out, (uint64_t)world->sea_level, 2);
    sink_little_endian(out, world->seed, 8);
    sink_bytes(out, world->code, strlen(world->code));
}

static void put_palette(const void *context, section_sink *out) {
    const palette *colours = &((const saver *)context)->world->palette;
    for (int entry = 1; entry < colours->count; entry++) {
        sink_little_endian(out, colours->colours[entry], 3);
        sink_little_endian(out, colours->flags[entry], 1);
    }
}

static void put_record(const kept_chunk *kept, section_sink *out) {
    if (kept->packed) {
        sink_little_endian(out, RECORD_PACKED, 1);
        sink_little_endian(out, kept->size, 3);
        sink_bytes(out, kept->packed, kept->size);
    } else if (kept->fill != AIR) {
        sink_little_endian(out, RECORD_FILLED, 1);
        sink_little_endian(out, kept->fill, 2);
    } else {
        sink_little_endian(out, RECORD_AIR, 1);
    }
}

static void put_voxels(const void *context, section_sink *out) {
    const saver *self = context;
    for (int i = 0; i < world_chunk_count(self->world); i++)
        put_record(&self->chunks[i], out);
}

/* ---- Writing ---- */

static bool fail_saving(islet_error *error, const char *path) {
    return fail(error, ISLET_ERROR_MEMORY, "%s: not enough memory to save the world", path);
}

bool saver_write(saver *self, const char *path, islet_error *error) {
    static section_source *const sources[SECTION_COUNT] = {
        [SECTION_WORLD] = put_world,
        [SECTION_PALETTE] = put_palette,
        [SECTION_VOXELS] = put_voxels,
    };
    while (!saver_is_current(self))
        if (!saver_step(self, INT_MAX))
            return fail_saving(error, path);
    output_file file;
    if (!output_open(&file, path, error))
        return false;
    sections_write(file.stream, sources, self);
    return output_commit(&file, error);
}

bool save_write(const islet_world *world, const char *path, islet_error *error) {
    saver *once = saver_create(world);
    bool written = once ? saver_write(once, path, error) : fail_saving(error, path);
    saver_destroy(once);
    return written;
}
