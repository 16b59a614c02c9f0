/* Writes and reads a diff. Each chunk that differs becomes a delta: a chunk whose voxels are
 * numbers in a table of changes, or 0 where nothing has changed. Deltas are coded as a .islet
 * file's chunks are, and all is deflated together, as a small edit has too little in any one chunk.
 */
#include "io/world_diff.h"

#include "io/save/save_format.h"
#include "io/save/zlib_codec.h"
#include "io/writer.h"
#include "world/growth.h"

#include <islet/building.h>

#include <zlib.h>

enum { DIFF_VERSION = 1, HEADER_BYTES = 5, SUBSTANCE_BYTES = 8, MAX_CHANGES = 4096 };

/* In a delta. The numbers after these are the substances that the diff lists. */
enum { UNCHANGED, REMOVED, FIRST_SUBSTANCE };

static uint32_t fingerprint(const islet_world *base) {
    return (uint32_t)islet_world_hash(base);
}

/* ---- Writing ---- */

typedef struct differ {
    const islet_world *base, *edited;
    world_diff *result;
    palette common;   /* the edited world's, and what else the base has */
    voxel *from_base; /* each of the base's entries, in that */
    voxel *numbers;   /* each of the edited world's entries, in a delta; 0 until it is used */
    voxel used[MAX_CHANGES]; /* the reverse */
    int change_count, chunk_count;
    chunk delta;
    uint8_t *records; /* of the chunks so far, with room past the limit for one more */
    size_t size;
} differ;

static bool match_palettes(task *work) {
    differ *self = work->context;
    allocator *memory = &work->engine->memory;
    const palette *old = &self->base->palette;
    self->from_base = NEW_ARRAY(memory, voxel, old->count);
    self->numbers = NEW_ARRAY(memory, voxel, self->edited->palette.count);
    self->records = memory_alloc(memory, 1, MAX_DIFF_INFLATED_BYTES + 2 * MAX_RUNS_BYTES);
    if (!self->from_base || !self->numbers || !self->records ||
        !palette_copy(&self->common, &self->edited->palette, memory))
        return fail_memory(&work->error, "the edits");
    self->numbers[AIR] = REMOVED;
    self->change_count = FIRST_SUBSTANCE;
    for (int entry = 1; entry < old->count; entry++)
        if (old->colours[entry] != 0 &&
            !palette_find(&self->common, memory, palette_substance(old, entry),
                          &self->from_base[entry], &work->error))
            return false;
    if (!is_grown_size(self->base->size, self->edited->size))
        self->result->outcome = DIFF_TOO_LARGE;
    return true;
}

static voxel number_of(differ *self, voxel entry) {
    if (self->numbers[entry] == 0 && self->change_count == MAX_CHANGES) {
        self->result->outcome = DIFF_TOO_LARGE;
    } else if (self->numbers[entry] == 0) {
        self->used[self->change_count] = entry;
        self->numbers[entry] = (voxel)self->change_count++;
    }
    return self->numbers[entry];
}

static bool column_repeats(const chunk *part, int x, int z) {
    return part->cells ? cells_column_repeats(part->cells, x, z) : x > 0;
}

/* Most columns of terrain repeat their neighbour, and need no look if that has not changed. */
static bool fill_delta(differ *self, const chunk *before, const chunk *after) {
    allocator *memory = &self->base->engine->memory;
    bool has_changed = false;
    for (int column = 0; column < CHUNK_SIDE * CHUNK_SIDE; column++) {
        int x = column & CHUNK_MASK, z = column >> CHUNK_SHIFT;
        if (!has_changed && column_repeats(before, x, z) && column_repeats(after, x, z))
            continue;
        has_changed = false;
        for (int y = 0; y < CHUNK_SIDE; y++) {
            voxel now = chunk_get(after, x, y, z);
            if (self->from_base[chunk_get(before, x, y, z)] == now)
                continue;
            has_changed = true;
            if (!chunk_set(&self->delta, memory, x, y, z, number_of(self, now)))
                return false;
        }
    }
    return true;
}

/* A delta that is all one number has no runs, and has that number in their place. */
static void add_record(differ *self, int index) {
    char *start = (char *)self->records + self->size, *runs = start + 6;
    size_t size = self->delta.cells ? runs_encode(self->delta.cells, (uint8_t *)runs) : 0;
    put_little_endian(put_little_endian(start, (uint64_t)index, 3), size, 3);
    char *end = size ? runs + size : put_little_endian(runs, chunk_get(&self->delta, 0, 0, 0), 2);
    self->size += (size_t)(end - start);
    if (++self->chunk_count > MAX_DIFF_CHUNKS || self->size > MAX_DIFF_INFLATED_BYTES)
        self->result->outcome = DIFF_TOO_LARGE;
}

static bool compare_chunks(task *work) {
    enum { CHUNKS_PER_STEP = 64 };
    differ *self = work->context;
    if (self->result->outcome == DIFF_TOO_LARGE)
        return true;
    cell shift = chunk_holding(growth_shift(self->base->size, self->edited->size));
    item_range batch = task_next_batch(work, world_chunk_count(self->edited), CHUNKS_PER_STEP);
    for (int i = batch.first; i < batch.end && self->result->outcome != DIFF_TOO_LARGE; i++) {
        cell was_at = cell_sub(world_chunk_position(self->edited, i), shift);
        chunk_fill(&self->delta, UNCHANGED);
        if (!fill_delta(self, world_chunk(self->base, was_at), &self->edited->chunks[i]))
            return fail_memory(&work->error, "the edits");
        if (!chunk_is_air(&self->delta))
            add_record(self, i);
    }
    return true;
}

/* Returns its size. */
static size_t put_contents(const differ *self, char *start) {
    char *out = put_little_endian(start, fingerprint(self->base), 4);
    for (int axis = 0; axis < 3; axis++)
        out = put_little_endian(out, (uint64_t)self->edited->size.axis[axis], 2);
    out = put_little_endian(out, (uint64_t)(self->change_count - FIRST_SUBSTANCE), 2);
    for (int i = FIRST_SUBSTANCE; i < self->change_count; i++) {
        substance what = palette_substance(&self->edited->palette, self->used[i]);
        out = put_little_endian(out, substance_levels(what), 6);
        out = put_little_endian(out, what.flags | (unsigned)what.finish.kind << 8, 2);
    }
    memcpy(out, self->records, self->size);
    return (size_t)(out - start) + self->size;
}

static bool deflate_contents(task *work) {
    const differ *self = work->context;
    world_diff *result = self->result;
    if (result->outcome == DIFF_TOO_LARGE || self->chunk_count == 0)
        return true;
    zlib_codec *zlib = zlib_codec_create(&work->engine->memory, ZLIB_DEFLATE,
                                         self->size + (size_t)(MAX_CHANGES * SUBSTANCE_BYTES));
    if (!zlib)
        return fail_memory(&work->error, "the edits");
    size_t plain_size = put_contents(self, (char *)zlib_codec_input(zlib));
    reader deflated = zlib_codec_deflate(zlib, plain_size);
    size_t size = reader_remaining(&deflated);
    bool fits = plain_size <= MAX_DIFF_INFLATED_BYTES && HEADER_BYTES + size <= result->room;
    result->outcome = fits ? DIFF_MADE : DIFF_TOO_LARGE;
    if (fits) {
        char *out = put_little_endian((char *)result->bytes, DIFF_VERSION, 1);
        out = put_little_endian(out, crc32_z(0, reader_rest(&deflated), size), 4);
        memcpy(out, reader_rest(&deflated), size);
        result->size = HEADER_BYTES + size;
    }
    zlib_codec_destroy(zlib);
    return true;
}

static void free_differ(void *context) {
    differ *self = context;
    palette_free(&self->common);
    chunk_clear(&self->delta);
    memory_free(self->from_base);
    memory_free(self->numbers);
    memory_free(self->records);
}

task *world_diff_task(const islet_world *base, const islet_world *edited, world_diff *result) {
    static const task_stage stages[] = {
        {match_palettes, 0}, {compare_chunks, 3}, {deflate_contents, 1}, {0}};
    result->size = 0;
    result->outcome = DIFF_NONE;
    return task_create(base->engine, stages, &(differ){base, edited, result, .size = 0},
                       sizeof(differ), free_differ);
}

/* ---- Reading. All is checked before any voxel changes. ---- */

typedef struct patcher {
    islet_world **world;
    reader in; /* deflated at first */
    int largest_side;
    zlib_codec *zlib;
    cell size;
    voxel entries[MAX_CHANGES]; /* in the world's palette, of each number in a delta */
    voxel numbers[MAX_CHANGES]; /* each is itself, for runs_decode() */
    int change_count, chunk_count;
    cell positions[MAX_DIFF_CHUNKS];
    chunk deltas[MAX_DIFF_CHUNKS];
} patcher;

static bool fail_damaged(islet_error *error, const char *cause) {
    return fail(error, ISLET_ERROR_CORRUPT, "damaged: %s", cause);
}

static bool inflate_contents(task *work) {
    patcher *self = work->context;
    int version = read_u8(&self->in);
    uint32_t checksum = read_u32le(&self->in);
    if (self->in.overrun ||
        checksum != crc32_z(0, reader_rest(&self->in), reader_remaining(&self->in)))
        return fail_damaged(&work->error, "they have been cut short or altered");
    if (version != DIFF_VERSION)
        return fail(&work->error, ISLET_ERROR_LIMIT,
                    "they are of version %d, and this Islet reads %d", version, DIFF_VERSION);
    self->zlib = zlib_codec_create(&work->engine->memory, ZLIB_INFLATE, MAX_DIFF_INFLATED_BYTES);
    if (!self->zlib)
        return fail_memory(&work->error, "the edits");
    if (zlib_codec_inflate(self->zlib, self->in, &self->in, &work->error))
        return true;
    error_prefix(&work->error, "damaged, or over the limit of %d kB",
                 MAX_DIFF_INFLATED_BYTES >> 10);
    return false;
}

static bool read_size(task *work) {
    patcher *self = work->context;
    const islet_world *base = *self->world;
    uint32_t wanted = read_u32le(&self->in);
    for (int axis = 0; axis < 3; axis++)
        self->size.axis[axis] = read_u16le(&self->in);
    if (wanted != fingerprint(base))
        return fail(&work->error, ISLET_ERROR_CORRUPT, "they were made to another island");
    if (!is_grown_size(base->size, self->size) || self->size.y > ISLET_MAX_HEIGHT)
        return fail_damaged(&work->error, "the island cannot grow to their size");
    return max_int(self->size.x, self->size.z) <= self->largest_side ||
           fail(&work->error, ISLET_ERROR_LIMIT, "they make the world wider than the limit of %d",
                self->largest_side);
}

static bool read_substances(task *work) {
    patcher *self = work->context;
    self->change_count = FIRST_SUBSTANCE + read_u16le(&self->in);
    if (self->change_count > MAX_CHANGES)
        return fail_damaged(&work->error, "they list too many colours");
    for (int i = 0; i < self->change_count; i++)
        self->numbers[i] = (voxel)i;
    for (int i = FIRST_SUBSTANCE; i < self->change_count; i++) {
        substance what = substance_of_levels(read_little_endian(&self->in, 6), MATERIAL_NONE);
        what.flags = read_u8(&self->in);
        what.finish.kind = read_u8(&self->in);
        if (!voxel_check(substance_to_public(what), &work->error) ||
            !palette_find(&(*self->world)->palette, &work->engine->memory, what, &self->entries[i],
                          &work->error))
            return false;
    }
    return !self->in.overrun || fail_damaged(&work->error, "their colours stop short");
}

static bool read_delta(patcher *self, allocator *memory, islet_error *error) {
    palette_map map = {self->numbers, (size_t)self->change_count};
    int index = (int)read_little_endian(&self->in, 3);
    reader runs = read_slice(&self->in, read_little_endian(&self->in, 3));
    unsigned fill = reader_remaining(&runs) > 0 ? UNCHANGED : read_u16le(&self->in);
    if (self->in.overrun)
        return fail_damaged(error, "a chunk stops short");
    int wide = divide_up(self->size.x, CHUNK_SIDE), deep = divide_up(self->size.z, CHUNK_SIDE);
    cell position = CELL(index % wide, index / wide / deep, index / wide % deep);
    self->positions[self->chunk_count] = position;
    chunk *delta = &self->deltas[self->chunk_count++];
    if (reader_remaining(&runs) > 0 ? !runs_decode(runs, &map, memory, delta, error)
                                    : !palette_map_find(&map, fill, &delta->fill, error))
        return false;
    return (position.y < divide_up(self->size.y, CHUNK_SIDE) &&
            chunk_fits(delta, cell_sub(self->size, chunk_region(position).min))) ||
           fail_damaged(error, "they reach outside the world");
}

static bool read_next_delta(task *work) {
    patcher *self = work->context;
    if (reader_remaining(&self->in) == 0)
        return true;
    if (self->chunk_count == MAX_DIFF_CHUNKS)
        return fail(&work->error, ISLET_ERROR_LIMIT, "they change more than %d chunks",
                    MAX_DIFF_CHUNKS);
    task_continue(work, (float)self->in.at / (float)self->in.end);
    return read_delta(self, &work->engine->memory, &work->error);
}

static bool grow_world(task *work) {
    const patcher *self = work->context;
    if (memcmp(&self->size, &(*self->world)->size, sizeof self->size) == 0)
        return true;
    islet_world *grown = islet_world_grown(*self->world, self->size.axis, &work->error);
    if (grown) {
        islet_world_destroy(*self->world);
        *self->world = grown;
    }
    return grown != NULL;
}

static bool apply_delta(const patcher *self, const chunk *delta, cell position) {
    islet_world *world = *self->world;
    region box = chunk_region(position);
    for (int y = 0; y < CHUNK_SIDE; y++)
        for (int z = 0; z < CHUNK_SIDE; z++)
            FOR_EACH_BIT (x, chunk_row(delta, y, z))
                if (!world_set(world, cell_add(box.min, CELL(x, y, z)),
                               self->entries[chunk_get(delta, x, y, z)]))
                    return false;
    box = region_overlap(box, world_region(world));
    world_compact(world, box);
    world_mark_dirty(world, box);
    return true;
}

static bool apply_deltas(task *work) {
    enum { CHUNKS_PER_STEP = 4 };
    const patcher *self = work->context;
    if (self->chunk_count == 0)
        return true;
    item_range batch = task_next_batch(work, self->chunk_count, CHUNKS_PER_STEP);
    for (int i = batch.first; i < batch.end; i++)
        if (!apply_delta(self, &self->deltas[i], self->positions[i]))
            return fail_memory(&work->error, "the edits");
    return true;
}

static void free_patcher(void *context) {
    patcher *self = context;
    zlib_codec_destroy(self->zlib);
    for (int i = 0; i < self->chunk_count; i++)
        chunk_clear(&self->deltas[i]);
}

task *world_patch_task(islet_world **base, reader diff, int largest_side) {
    static const task_stage stages[] = {{inflate_contents, 0},
                                        {read_size, 1},
                                        {read_substances, 0},
                                        {read_next_delta, 1},
                                        {grow_world, 0},
                                        {apply_deltas, 2},
                                        {0}};
    return task_create((*base)->engine, stages, &(patcher){base, diff, largest_side, .zlib = NULL},
                       sizeof(patcher), free_patcher);
}
