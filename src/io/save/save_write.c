/* Writes a .islet file from a cache of compressed chunks. A dirty list keeps the cache up to
 * date a few chunks at a time, so that an autosave has only to copy it out. */
#include "io/save.h"

#include "base/error.h"
#include "base/os/file.h"
#include "io/save/save_format.h"
#include "io/save/zlib_codec.h"
#include "terrain/heightfield.h"
#include "world/dirty_list.h"

#include <assert.h>
#include <limits.h>
#include <string.h>

typedef struct cached_record {
    uint8_t *deflated; /* NULL when every voxel is `fill`, or there are no crossings */
    uint32_t size;
    voxel fill;
    bool is_from_heights; /* of crossings, which no edit then changes */
} cached_record;

/* The records of one section. */
typedef struct section_cache {
    cached_record *records;                /* one for each chunk */
    zlib_codec *codecs[ISLET_MAX_THREADS]; /* a worker's is made when it first needs one */
} section_cache;

struct islet_saver {
    const islet_world *world;
    dirty_list changes;
    section_cache voxels, surface;             /* the second has records only if has_surface() */
    crossing_list *scratch[ISLET_MAX_THREADS]; /* each worker's, when it first needs one */
    atomic_llong crossings_done;               /* in this step */
};

/* ---- The cache ---- */

/* The file holds no heights, so a heightmap's world is saved with the crossings that smoothing it
 * would give. */
static bool has_surface(const islet_world *world) {
    return world->is_smooth || world->heights;
}

static bool cache_init(section_cache *cache, const islet_world *world) {
    cache->records = NEW_ARRAY(&world->engine->memory, cached_record, world_chunk_count(world));
    return cache->records != NULL;
}

static void cache_clear(section_cache *cache, int count) {
    for (int i = 0; i < ISLET_MAX_THREADS; i++)
        zlib_codec_destroy(cache->codecs[i]);
    for (int i = 0; cache->records && i < count; i++)
        memory_free(cache->records[i].deflated);
    memory_free(cache->records);
    *cache = (section_cache){0};
}

islet_saver *islet_saver_create(const islet_world *world, islet_error *error) {
    islet_saver *self = NEW(&world->engine->memory, islet_saver);
    if (self)
        self->world = world;
    if (self && cache_init(&self->voxels, world) &&
        dirty_list_init(&self->changes, world, DIRTY_CHUNKS_AND_CROSSINGS))
        return self;
    islet_saver_destroy(self);
    fail_memory(error, "saving");
    return NULL;
}

void islet_saver_destroy(islet_saver *saver) {
    if (!saver)
        return;
    cache_clear(&saver->voxels, saver->changes.count);
    cache_clear(&saver->surface, saver->changes.count);
    dirty_list_free(&saver->changes);
    for (int i = 0; i < ISLET_MAX_THREADS; i++)
        memory_free(saver->scratch[i]);
    memory_free(saver);
}

static cached_record *reset_record(section_cache *cache, int index, voxel fill) {
    memory_free(cache->records[index].deflated);
    cache->records[index] = (cached_record){.fill = fill};
    return &cache->records[index];
}

/* Deflates the first `size` bytes of the codec's input. */
static bool cache_block(zlib_codec *zlib, size_t size, allocator *memory, cached_record *record) {
    reader deflated = zlib_codec_deflate(zlib, size);
    record->size = (uint32_t)reader_remaining(&deflated);
    record->deflated = memory_copy(memory, reader_rest(&deflated), record->size);
    return record->deflated != NULL;
}

static bool cache_voxels(islet_saver *self, int index, int worker) {
    allocator *memory = &self->world->engine->memory;
    const chunk *part = &self->world->chunks[index];
    cached_record *record = reset_record(&self->voxels, index, chunk_get(part, 0, 0, 0));
    zlib_codec **zlib = &self->voxels.codecs[worker];
    if (!part->cells)
        return true;
    if (!zlib_codec_ensure(zlib, memory, ZLIB_DEFLATE, MAX_RUNS_BYTES))
        return false;
    size_t size = runs_encode(part->cells, zlib_codec_input(*zlib));
    return size == 0 || cache_block(*zlib, size, memory, record);
}

static bool cache_crossings(islet_saver *self, const crossing_list *surface, int index,
                            int worker) {
    allocator *memory = &self->world->engine->memory;
    cached_record *record = reset_record(&self->surface, index, AIR);
    zlib_codec **zlib = &self->surface.codecs[worker];
    if (!surface || surface->count == 0)
        return true;
    self->crossings_done += surface->count;
    return zlib_codec_ensure(zlib, memory, ZLIB_DEFLATE, MAX_CROSSINGS_BYTES) &&
           cache_block(*zlib, crossings_encode(surface, zlib_codec_input(*zlib)), memory, record);
}

static bool cache_surface(islet_saver *self, int index, int worker) {
    const islet_world *world = self->world;
    if (!world->heights)
        return cache_crossings(self, world->chunks[index].surface, index, worker);
    cached_record *record = &self->surface.records[index];
    if (record->is_from_heights)
        return true;
    crossing_list **found = &self->scratch[worker];
    if (!*found)
        *found = memory_alloc(&world->engine->memory, 1, crossing_list_bytes(MAX_CROSSINGS));
    heightfield map = {world->heights, world->size.x, world->size.z, world->size.x};
    field ground = heightfield_as_field(&map);
    bool cached =
        *found &&
        field_chunk_crossings(&ground, world, world_chunk_position(world, index), *found, NULL) &&
        cache_crossings(self, *found, index, worker);
    record->is_from_heights = cached;
    return cached;
}

static bool cache_chunk(void *context, cell position, int worker) {
    islet_saver *self = context;
    int index = world_chunk_index(self->world, position);
    return cache_voxels(self, index, worker) &&
           (!self->surface.records || cache_surface(self, index, worker));
}

static bool surface_cache_matches(const islet_saver *self) {
    return has_surface(self->world) == (self->surface.records != NULL);
}

/* A world may gain its surface data with no change of revision, so every chunk is done again. */
static bool reset_surface_cache(islet_saver *self) {
    cache_clear(&self->surface, self->changes.count);
    if (!has_surface(self->world))
        return true;
    dirty_list afresh;
    if (!dirty_list_init(&afresh, self->world, DIRTY_CHUNKS_AND_CROSSINGS))
        return false;
    dirty_list_free(&self->changes);
    self->changes = afresh;
    return cache_init(&self->surface, self->world);
}

/* A chunk on the surface has thousands of crossings, and they cost ten times what its voxels do. So
 * a step goes in batches, and ends early once it has done its share of them. */
bool islet_saver_step(islet_saver *saver, int chunk_limit) {
    enum { CROSSINGS_PER_CHUNK = 200, BATCHES = 12 };
    if (!surface_cache_matches(saver) && !reset_surface_cache(saver))
        return false;
    int threads = jobs_thread_count(saver->world->engine->jobs);
    int batch = saver->surface.records ? max_int(chunk_limit / BATCHES, threads) : chunk_limit;
    long long share = (long long)chunk_limit * threads * CROSSINGS_PER_CHUNK;
    saver->crossings_done = 0;
    for (int left = chunk_limit; left > 0 && saver->crossings_done < share; left -= batch) {
        if (dirty_list_is_empty(&saver->changes))
            break;
        if (!dirty_list_rebuild(&saver->changes, min_int(batch, left), cache_chunk, saver))
            return false;
    }
    return true;
}

bool saver_is_current(const islet_saver *self) {
    return surface_cache_matches(self) && dirty_list_is_empty(&self->changes);
}

static bool catch_up(task *work) {
    enum { CHUNKS_PER_STEP = 128 };
    islet_saver *self = *(islet_saver **)work->context;
    if (!islet_saver_step(self, CHUNKS_PER_STEP))
        return fail_memory(&work->error, "saving");
    if (!saver_is_current(self))
        task_continue(work, dirty_list_progress(&self->changes));
    return true;
}

task *islet_saver_task(islet_saver *saver) {
    static const task_stage stages[] = {{catch_up, 1}, {0}};
    return task_create(saver->world->engine, stages, &saver, sizeof(islet_saver *), NULL);
}

/* ---- The sections ---- */

static void put_world(const void *context, section_sink *out) {
    const islet_world *world = ((const islet_saver *)context)->world;
    for (int i = 0; i < 3; i++)
        sink_little_endian(out, (uint64_t)world->size.axis[i], 2);
    sink_little_endian(out, (uint64_t)world->sea_level, 2);
    sink_little_endian(out, world->seed, 8);
    sink_little_endian(out, world->is_model ? WORLD_IS_MODEL : 0, 1);
    sink_bytes(out, world->code, strlen(world->code));
}

static void put_origin(const void *context, section_sink *out) {
    for (int i = 0; i < 3; i++)
        sink_little_endian(out, (uint16_t)((const islet_saver *)context)->world->origin.at.axis[i],
                           2);
}

static void put_view(const void *context, section_sink *out) {
    const saved_view *view = &((const islet_saver *)context)->world->view;
    const float *eye = view->camera.eye, *target = view->camera.target;
    float numbers[VIEW_NUMBERS] = {eye[0],    eye[1],    eye[2],           target[0],
                                   target[1], target[2], view->camera.fov, view->hour};
    uint32_t bits[VIEW_NUMBERS];
    memcpy(bits, numbers, sizeof bits);
    for (int i = 0; i < VIEW_NUMBERS; i++)
        sink_little_endian(out, bits[i], 4);
}

/* A free entry is written as a second copy of a material, which takes no room when it is read. */
static void put_palette(const void *context, section_sink *out) {
    const palette *colours = &((const islet_saver *)context)->world->palette;
    for (int entry = 1; entry < colours->count; entry++) {
        substance what =
            palette_substance(colours, colours->colours[entry] != 0 ? entry : MATERIAL_SAND);
        voxel_finish finish = what.finish;
        sink_little_endian(out, what.colour, 3);
        sink_bytes(
            out, (uint8_t[]){what.flags, finish.glow, finish.glass, finish.metal, finish.kind}, 5);
    }
}

static void put_record(const cached_record *record, section_sink *out) {
    if (record->deflated) {
        assert(record->size < 1 << 24);
        sink_little_endian(out, RECORD_DEFLATED, 1);
        sink_little_endian(out, record->size, 3);
        sink_bytes(out, record->deflated, record->size);
    } else if (record->fill != AIR) {
        sink_little_endian(out, RECORD_FILLED, 1);
        sink_little_endian(out, record->fill, 2);
    } else {
        sink_little_endian(out, RECORD_AIR, 1);
    }
}

static void put_cache(const islet_saver *self, const section_cache *cache, section_sink *out) {
    for (int i = 0; i < world_chunk_count(self->world); i++)
        put_record(&cache->records[i], out);
}

static void put_voxels(const void *context, section_sink *out) {
    const islet_saver *self = context;
    put_cache(self, &self->voxels, out);
}

static void put_surface(const void *context, section_sink *out) {
    const islet_saver *self = context;
    put_cache(self, &self->surface, out);
}

/* ---- Writing ---- */

static void put_sections(const islet_saver *self, section_sink *out) {
    assert(saver_is_current(self));
    section_writer *const writers[SECTION_COUNT] = {
        [SECTION_WORLD] = put_world,
        [SECTION_PALETTE] = put_palette,
        [SECTION_VOXELS] = put_voxels,
        [SECTION_SURFACE] = has_surface(self->world) ? put_surface : NULL,
        [SECTION_VIEW] = self->world->view.is_kept ? put_view : NULL,
        [SECTION_ORIGIN] = self->world->origin.is_known ? put_origin : NULL,
    };
    sections_write(out, writers, self);
}

static bool catch_up_now(islet_saver *self) {
    while (!saver_is_current(self))
        if (!islet_saver_step(self, INT_MAX))
            return false;
    return true;
}

bool islet_saver_write(islet_saver *saver, const char *path, islet_error *error) {
    if (!catch_up_now(saver))
        return fail(error, ISLET_ERROR_MEMORY, "%s: not enough memory to save the world", path);
    output_file file;
    if (!output_open(&file, path, error))
        return false;
    put_sections(saver, &(section_sink){.stream = file.stream});
    return output_commit(&file, error);
}

/* ---- To memory. An islet_bytes and its data are one block. ---- */

islet_bytes *islet_saver_bytes(islet_saver *saver, islet_error *error) {
    if (!catch_up_now(saver)) {
        fail_memory(error, "saving");
        return NULL;
    }
    section_sink measured = {0};
    put_sections(saver, &measured);
    size_t size = (size_t)measured.size;
    islet_bytes *saved = memory_alloc(&saver->world->engine->memory, 1, sizeof *saved + size);
    if (!saved) {
        fail_memory(error, "saving");
        return NULL;
    }
    *saved = (islet_bytes){saved + 1, size};
    put_sections(saver, &(section_sink){.block = saved->data});
    return saved;
}

islet_bytes *islet_world_save_bytes(const islet_world *world, const islet_progress *progress,
                                    islet_error *error) {
    islet_saver *once = islet_saver_create(world, error);
    bool is_current = once && task_finish_with(islet_saver_task(once), progress, error);
    islet_bytes *saved = is_current ? islet_saver_bytes(once, error) : NULL;
    islet_saver_destroy(once);
    return saved;
}

void islet_bytes_destroy(islet_bytes *bytes) {
    memory_free(bytes);
}
