#include "io/save.h"

#include "base/error.h"
#include "base/os/file.h"
#include "io/save/chunk_runs.h"
#include "io/save/crossing_planes.h"
#include "io/save/packer.h"
#include "io/save/save_sections.h"
#include "world/dirty_list.h"

#include <limits.h>
#include <string.h>

typedef struct kept_record {
    uint8_t *packed; /* NULL when every voxel is `fill`, or there are no crossings */
    uint32_t size;
    voxel fill;
} kept_record;

/* The records of one section. */
typedef struct shelf {
    kept_record *records;               /* one for each chunk */
    packer *packers[ISLET_MAX_THREADS]; /* a worker's is made when it first needs one */
} shelf;

struct saver {
    const islet_world *world;
    dirty_list changes;
    shelf voxels, surface; /* the second has records only while the world is smooth */
};

/* ---- Keeping up ---- */

static bool shelf_open(shelf *kept, const islet_world *world) {
    kept->records = NEW_ARRAY(&world->engine->memory, kept_record, world_chunk_count(world));
    return kept->records != NULL;
}

static void shelf_clear(shelf *kept, int count) {
    for (int i = 0; i < ISLET_MAX_THREADS; i++)
        packer_destroy(kept->packers[i]);
    for (int i = 0; kept->records && i < count; i++)
        memory_free(kept->records[i].packed);
    memory_free(kept->records);
    *kept = (shelf){0};
}

saver *saver_create(const islet_world *world) {
    saver *self = NEW(&world->engine->memory, saver);
    if (!self)
        return NULL;
    self->world = world;
    if (shelf_open(&self->voxels, world) && dirty_list_init(&self->changes, world, DIRTY_CHUNKS))
        return self;
    saver_destroy(self);
    return NULL;
}

void saver_destroy(saver *self) {
    if (!self)
        return;
    shelf_clear(&self->voxels, self->changes.count);
    shelf_clear(&self->surface, self->changes.count);
    dirty_list_free(&self->changes);
    memory_free(self);
}

static kept_record *renew(shelf *kept, int index, voxel fill) {
    memory_free(kept->records[index].packed);
    kept->records[index] = (kept_record){.fill = fill};
    return &kept->records[index];
}

/* Packs the first `size` bytes of the packer's block. */
static bool keep_block(packer *zlib, size_t size, allocator *memory, kept_record *record) {
    reader packed = packer_pack(zlib, size);
    record->size = (uint32_t)reader_remaining(&packed);
    record->packed = memory_copy(memory, reader_rest(&packed), record->size);
    return record->packed != NULL;
}

static bool keep_voxels(saver *self, int index, int worker) {
    allocator *memory = &self->world->engine->memory;
    const chunk *part = &self->world->chunks[index];
    kept_record *record = renew(&self->voxels, index, chunk_get(part, 0, 0, 0));
    packer **zlib = &self->voxels.packers[worker];
    if (!part->cells)
        return true;
    if (!packer_ensure(zlib, memory, PACKING, MAX_RUNS_BYTES))
        return false;
    size_t size = runs_encode(part->cells, packer_block(*zlib));
    return size == 0 || keep_block(*zlib, size, memory, record);
}

static bool keep_surface(saver *self, int index, int worker) {
    allocator *memory = &self->world->engine->memory;
    const crossing_list *surface = self->world->chunks[index].surface;
    kept_record *record = renew(&self->surface, index, AIR);
    packer **zlib = &self->surface.packers[worker];
    if (!surface || surface->count == 0)
        return true;
    return packer_ensure(zlib, memory, PACKING, MAX_PLANES_BYTES) &&
           keep_block(*zlib, planes_encode(surface, packer_block(*zlib)), memory, record);
}

static bool keep_chunk(void *context, cell position, int worker) {
    saver *self = context;
    int index = world_chunk_index(self->world, position);
    return keep_voxels(self, index, worker) &&
           (!self->surface.records || keep_surface(self, index, worker));
}

static bool knows_smoothness(const saver *self) {
    return self->world->is_smooth == (self->surface.records != NULL);
}

/* A world may gain its surface data with no change of revision, so every chunk is done again. */
static bool follow_smoothness(saver *self) {
    shelf_clear(&self->surface, self->changes.count);
    if (!self->world->is_smooth)
        return true;
    dirty_list afresh;
    if (!dirty_list_init(&afresh, self->world, DIRTY_CHUNKS))
        return false;
    dirty_list_free(&self->changes);
    self->changes = afresh;
    return shelf_open(&self->surface, self->world);
}

bool saver_step(saver *self, int chunk_limit) {
    return (knows_smoothness(self) || follow_smoothness(self)) &&
           dirty_list_rebuild(&self->changes, chunk_limit, keep_chunk, self);
}

bool saver_is_current(const saver *self) {
    return knows_smoothness(self) && dirty_list_is_empty(&self->changes);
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

static void put_record(const kept_record *kept, section_sink *out) {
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

static void put_shelf(const saver *self, const shelf *kept, section_sink *out) {
    for (int i = 0; i < world_chunk_count(self->world); i++)
        put_record(&kept->records[i], out);
}

static void put_voxels(const void *context, section_sink *out) {
    const saver *self = context;
    put_shelf(self, &self->voxels, out);
}

static void put_surface(const void *context, section_sink *out) {
    const saver *self = context;
    put_shelf(self, &self->surface, out);
}

/* ---- Writing ---- */

static bool fail_saving(islet_error *error, const char *path) {
    return fail(error, ISLET_ERROR_MEMORY, "%s: not enough memory to save the world", path);
}

bool saver_write(saver *self, const char *path, islet_error *error) {
    section_source *const sources[SECTION_COUNT] = {
        [SECTION_WORLD] = put_world,
        [SECTION_PALETTE] = put_palette,
        [SECTION_VOXELS] = put_voxels,
        [SECTION_SURFACE] = self->world->is_smooth ? put_surface : NULL,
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
