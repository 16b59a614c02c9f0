/* Reads a .islet file. One quick pass finds where each chunk's record starts, and the chunks are
 * then inflated and decoded in parallel. */
#include "io/save.h"

#include "base/error.h"
#include "io/progress.h"
#include "io/save/save_format.h"
#include "io/save/zlib_codec.h"
#include "world/world.h"

#include <string.h>

#define CODE_CHARACTERS "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-._"

typedef struct chunk_record {
    int kind;
    unsigned fill;
    reader block; /* deflated at first */
} chunk_record;

typedef struct save_reader {
    uint32_t version;
    islet_world *world;
    palette_map map;
    reader voxels;
} save_reader;

/* A section with a record for each chunk. */
typedef struct chunk_section {
    const char *noun;   /* what a message calls a record */
    size_t block_limit; /* of a record, inflated */
    bool (*read)(const save_reader *file, int index, chunk_record found, islet_error *error);
} chunk_section;

/* One such section being read, on every thread. */
typedef struct section_pass {
    const save_reader *file;
    const chunk_section *section;
    reader records;
    size_t *starts;       /* of each chunk's record */
    atomic_int first_bad; /* the lowest chunk that has failed; else their count */
    atomic_bool out_of_memory;
    zlib_codec *codecs[ISLET_MAX_THREADS];
    int first; /* of the chunks that are being read */
} section_pass;

static bool fail_damaged(islet_error *error, const char *cause, size_t offset) {
    return fail(error, ISLET_ERROR_CORRUPT, "damaged: %s, at byte %zu", cause, offset);
}

static bool fail_newer(islet_error *error, const char *what, const char *verb, size_t offset) {
    return fail(error, ISLET_ERROR_LIMIT,
                "saved by a newer Islet: %s at byte %zu %s unknown to this one", what, offset,
                verb);
}

/* ---- The world's size, sea, seed and code ---- */

static bool read_code(reader *in, char code[CODE_BYTES], islet_error *error) {
    size_t length = reader_remaining(in);
    if (length < CODE_BYTES)
        memcpy(code, reader_rest(in), length);
    return strspn(code, CODE_CHARACTERS) == length ||
           fail_damaged(error, "the world code is not a code", in->at);
}

/* Every chunk takes a byte or more, so a small file cannot make us allocate a large world. */
static bool check_room(cell size, const reader *voxels, islet_error *error) {
    size_t chunks = 1;
    for (int i = 0; i < 3; i++)
        chunks *= (size_t)divide_up(size.axis[i], CHUNK_SIDE);
    return chunks <= reader_remaining(voxels) ||
           fail_damaged(error, "there are too few chunks for the world's size", voxels->at);
}

static bool read_world(save_reader *file, islet_engine *engine, reader in, islet_error *error) {
    size_t start = in.at;
    cell size;
    for (int i = 0; i < 3; i++)
        size.axis[i] = read_u16le(&in);
    int sea_level = read_u16le(&in);
    uint64_t seed = read_u64le(&in);
    unsigned flags = file->version == 1 ? 0 : read_u8(&in);
    if (in.overrun)
        return fail_damaged(error, "the world's facts are cut short", start);
    if (flags & ~(unsigned)WORLD_IS_MODEL)
        return fail_newer(error, "the world's flags", "are", in.at - 1);
    if (sea_level > ISLET_MAX_HEIGHT)
        return fail_damaged(error, "the sea is higher than any world", start);
    if (!check_room(size, &file->voxels, error))
        return false;
    file->world = world_create(engine, size, error);
    if (!file->world)
        return false;
    file->world->sea_level = sea_level;
    file->world->seed = seed;
    file->world->is_model = flags & WORLD_IS_MODEL;
    return read_code(&in, file->world->code, error);
}

bool save_peek_terrain(const char *path, islet_terrain_desc *terrain) {
    enum { FACTS_BYTES = 16 }; /* the size, the sea and the seed */
    uint8_t start[128];
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    uint32_t version;
    reader sections[SECTION_COUNT], *in = &sections[SECTION_WORLD];
    char code[CODE_BYTES] = "";
    if (!sections_read_first(reader_of(start, size), &version, sections))
        return false;
    reader_skip(in, FACTS_BYTES + (version > 1));
    return !in->overrun && read_code(in, code, NULL) && *code &&
           islet_terrain_parse(code, terrain, NULL);
}

/* ---- The palette ---- */

/* Version 1 knew a material by its colour, clean or scorched. */
static material material_with_colour(substance what) {
    for (int entry = 1; entry < FIXED_ENTRIES; entry++) {
        substance known = material_substance((material)entry);
        if (what.flags & VOXEL_SCORCHED)
            known = substance_scorched(known);
        if ((known.colour & 0xffffff) == what.colour)
            return (material)entry;
    }
    return MATERIAL_NONE;
}

static bool read_entry(const save_reader *file, reader *in, voxel *entry, islet_error *error) {
    substance what = {.colour = (uint32_t)read_little_endian(in, 3)};
    what.flags = read_u8(in);
    if (what.flags & ~VOXEL_ALL_FLAGS)
        return fail_newer(error, "the colour flags", "are", in->at - 1);
    if (file->version == 1) {
        what.finish.kind = (uint8_t)material_with_colour(what);
    } else {
        what.finish.glow = read_u8(in);
        what.finish.glass = read_u8(in);
        what.finish.metal = read_u8(in);
        what.finish.kind = read_u8(in);
    }
    if (what.finish.kind >= MATERIAL_COUNT)
        return fail_newer(error, "the material", "is", in->at - 1);
    return palette_find(&file->world->palette, &file->world->engine->memory, what, entry, error);
}

static bool read_palette(save_reader *file, reader in, islet_error *error) {
    size_t entry_bytes = file->version == 1 ? 4 : 8;
    file->map.count = 1 + reader_remaining(&in) / entry_bytes;
    if (reader_remaining(&in) % entry_bytes != 0 || file->map.count > PALETTE_LIMIT)
        return fail_damaged(error, "the palette has an impossible length", in.at);
    file->map.entries = NEW_ARRAY(&file->world->engine->memory, voxel, file->map.count);
    if (!file->map.entries)
        return fail_memory(error, "the palette");
    for (size_t i = 1; i < file->map.count; i++)
        if (!read_entry(file, &in, &file->map.entries[i], error))
            return false;
    return true;
}

/* ---- One chunk ---- */

static bool read_voxels(const save_reader *file, int index, chunk_record found,
                        islet_error *error) {
    chunk *part = &file->world->chunks[index];
    chunk_fill(part, AIR);
    bool read =
        found.kind == RECORD_DEFLATED
            ? runs_decode(found.block, &file->map, &file->world->engine->memory, part, error)
            : palette_map_find(&file->map, found.fill, &part->fill, error);
    if (!read)
        return false;
    cell corner = chunk_region(world_chunk_position(file->world, index)).min;
    return chunk_fits(part, cell_sub(file->world->size, corner)) ||
           fail(error, ISLET_ERROR_CORRUPT, "it has voxels outside the world");
}

static bool read_surface(const save_reader *file, int index, chunk_record found,
                         islet_error *error) {
    allocator *memory = &file->world->engine->memory;
    chunk *part = &file->world->chunks[index];
    chunk_set_surface(part, memory, NULL);
    if (found.kind == RECORD_FILLED)
        return fail(error, ISLET_ERROR_CORRUPT, "it is of no known kind");
    return found.kind == RECORD_AIR || crossings_decode(found.block, memory, part, error);
}

static const chunk_section voxel_section = {"chunk", MAX_RUNS_BYTES, read_voxels};
static const chunk_section surface_section = {"surface", MAX_CROSSINGS_BYTES, read_surface};

/* ---- Every chunk ---- */

static chunk_record read_record(reader *in) {
    chunk_record found = {.kind = read_u8(in)};
    if (found.kind == RECORD_FILLED)
        found.fill = read_u16le(in);
    if (found.kind == RECORD_DEFLATED)
        found.block = read_slice(in, read_little_endian(in, 3));
    return found;
}

static bool find_records(section_pass *self, islet_error *error) {
    reader in = self->records;
    for (int i = 0; i < world_chunk_count(self->file->world); i++) {
        self->starts[i] = in.at;
        if (read_record(&in).kind > RECORD_DEFLATED)
            return fail_damaged(error, "a chunk is of no known kind", self->starts[i]);
        if (in.overrun)
            return fail_damaged(error, "the chunks stop short", self->starts[i]);
    }
    return reader_remaining(&in) == 0 ||
           fail_damaged(error, "there are too many chunks for the world's size", in.at);
}

static bool inflate_record(section_pass *self, int worker, reader *block, islet_error *error) {
    zlib_codec **zlib = &self->codecs[worker];
    allocator *memory = &self->file->world->engine->memory;
    if (!zlib_codec_ensure(zlib, memory, ZLIB_INFLATE, self->section->block_limit))
        return fail_memory(error, "zlib");
    return zlib_codec_inflate(*zlib, *block, block, error);
}

static bool read_chunk(section_pass *self, int index, int worker, islet_error *error) {
    reader in = self->records;
    in.at = self->starts[index];
    chunk_record found = read_record(&in);
    return (found.kind != RECORD_DEFLATED || inflate_record(self, worker, &found.block, error)) &&
           self->section->read(self->file, index, found, error);
}

static void read_chunk_in_parallel(void *context, int item, int worker) {
    section_pass *self = context;
    int index = self->first + item, first_bad = self->first_bad;
    islet_error error;
    if (index > first_bad || self->out_of_memory)
        return;
    if (read_chunk(self, index, worker, &error))
        return;
    if (error.status == ISLET_ERROR_MEMORY)
        self->out_of_memory = true;
    /* An atomic minimum. */
    while (index < first_bad &&
           !atomic_compare_exchange_weak(&self->first_bad, &first_bad, index)) {
    }
}

/* Reads the first bad chunk again for its message, which is then the same on any thread count. */
static bool fail_chunk(section_pass *self, int index, islet_error *error) {
    cell at = chunk_region(world_chunk_position(self->file->world, index)).min;
    read_chunk(self, index, 0, error);
    error_prefix(error, "damaged: the %s for voxel %d,%d,%d, at byte %zu", self->section->noun,
                 at.x, at.y, at.z, self->starts[index]);
    return false;
}

static bool run_pass(section_pass *self, progress_span progress, islet_error *error) {
    enum { CHUNKS_PER_THREAD = 512 }; /* between reports */
    islet_engine *engine = self->file->world->engine;
    int count = world_chunk_count(self->file->world);
    self->starts = NEW_ARRAY(&engine->memory, size_t, count);
    if (!self->starts)
        return fail_memory(error, "the world");
    if (!find_records(self, error))
        return false;
    self->first_bad = count;
    int batch = CHUNKS_PER_THREAD * jobs_thread_count(engine->jobs);
    for (; self->first < count; self->first += batch) {
        if (!progress_report(progress, (uint64_t)self->first, (uint64_t)count))
            return false;
        parallel_for(engine->jobs, min_int(batch, count - self->first), read_chunk_in_parallel,
                     self);
    }
    if (self->out_of_memory)
        return fail_memory(error, "the world");
    return self->first_bad == count || fail_chunk(self, self->first_bad, error);
}

static bool read_chunks(const save_reader *file, const chunk_section *section, reader records,
                        progress_span progress, islet_error *error) {
    section_pass self = {.file = file, .section = section, .records = records};
    bool read = run_pass(&self, progress, error);
    for (int i = 0; i < ISLET_MAX_THREADS; i++)
        zlib_codec_destroy(self.codecs[i]);
    memory_free(self.starts);
    return read;
}

static bool read_any_surface(const save_reader *file, reader records, progress_span progress,
                             islet_error *error) {
    file->world->is_smooth = records.bytes != NULL;
    return !records.bytes || read_chunks(file, &surface_section, records, progress, error);
}

static bool read_any_origin(islet_world *world, reader in, islet_error *error) {
    size_t start = in.at;
    if (!in.bytes)
        return true;
    world->origin.is_known = true;
    for (int i = 0; i < 3; i++)
        world->origin.at.axis[i] = max_int((int16_t)read_u16le(&in), -FARTHEST_ORIGIN);
    return (!in.overrun && reader_remaining(&in) == 0) ||
           fail_damaged(error, "the origin is not three numbers", start);
}

/* Whether a camera can draw from it is for whoever uses it to say. */
static bool read_any_view(islet_world *world, reader in, islet_error *error) {
    uint32_t bits[VIEW_NUMBERS];
    float n[VIEW_NUMBERS];
    size_t start = in.at;
    if (!in.bytes)
        return true;
    for (int i = 0; i < VIEW_NUMBERS; i++)
        bits[i] = read_u32le(&in);
    memcpy(n, bits, sizeof n);
    world->view = (saved_view){true, {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, n[6]}, n[7]};
    return (!in.overrun && reader_remaining(&in) == 0 && n[7] >= 0 && n[7] <= 24) ||
           fail_damaged(error, "the view is not a camera and an hour", start);
}

islet_world *save_parse_reporting(islet_engine *engine, const uint8_t *bytes, size_t size,
                                  task *work, islet_error *error) {
    reader sections[SECTION_COUNT];
    uint32_t version;
    if (!sections_read(reader_of(bytes, size), &version, sections, error))
        return NULL;
    save_reader file = {.version = version, .voxels = sections[SECTION_VOXELS]};
    progress_span rest = progress_of(work);
    progress_span first = progress_take(&rest, sections[SECTION_SURFACE].bytes ? 0.2f : 1);
    bool read = read_world(&file, engine, sections[SECTION_WORLD], error) &&
                read_any_view(file.world, sections[SECTION_VIEW], error) &&
                read_any_origin(file.world, sections[SECTION_ORIGIN], error) &&
                read_palette(&file, sections[SECTION_PALETTE], error) &&
                read_chunks(&file, &voxel_section, file.voxels, first, error) &&
                read_any_surface(&file, sections[SECTION_SURFACE], rest, error);
    memory_free(file.map.entries);
    if (!read)
        islet_world_destroy(file.world);
    return read ? file.world : NULL;
}

islet_world *save_parse(islet_engine *engine, const uint8_t *bytes, size_t size,
                        islet_error *error) {
    return save_parse_reporting(engine, bytes, size, NULL, error);
}
