/* Writing a world as a .vox scene of tiles. Every size is counted first, so nothing seeks. */
#include "io/vox.h"

#include "base/os/file.h"
#include "io/vox/quantise.h"
#include "io/writer.h"
#include "world/world.h"

#include <string.h>

enum {
    TILE_SIDE = 256,
    MOST_TILES =
        ISLET_MAX_SIZE / TILE_SIDE * (ISLET_MAX_SIZE / TILE_SIDE) * (ISLET_MAX_HEIGHT / TILE_SIDE),
    MOST_VOXELS = 500000000, /* at four bytes each, as sizes in the file are signed */
    EDITOR_REACH = 1000,     /* MagicaVoxel drops what is farther from its origin */
};

typedef struct tile {
    region box;
    uint32_t voxels;
} tile;

typedef struct vox_job {
    const islet_world *world;
    region bounds;
    tile tiles[MOST_TILES]; /* those that hold something */
    int tile_count;
    uint32_t uses[PALETTE_LIMIT];
    uint8_t indices[PALETTE_LIMIT];
    swatch swatches[PALETTE_LIMIT];
    uint32_t colours[256];
    FILE *stream; /* NULL while measuring */
    size_t written;
} vox_job;

/* ---- Tiles and colours ---- */

/* The solid voxels of a row of one chunk that lie in a box, from their lowest X. */
typedef struct row {
    cell first;
    int count;
    uint8_t offsets[CHUNK_SIDE];
    voxel values[CHUNK_SIDE];
} row;

typedef void row_visitor(vox_job *job, tile *part, const row *voxels);

static void visit_chunk(vox_job *job, tile *part, cell position, row_visitor *visit) {
    const chunk *source = world_chunk(job->world, position);
    region whole = chunk_region(position), rows = region_overlap(whole, part->box);
    uint32_t within = bit_run(rows.min.x & CHUNK_MASK, rows.max.x - rows.min.x);
    rows.min.x = whole.min.x;
    rows.max.x = whole.min.x + 1;
    FOR_EACH_CELL (first, rows) {
        int y = first.y & CHUNK_MASK, z = first.z & CHUNK_MASK;
        row voxels = {.first = first};
        for (uint32_t bits = chunk_row(source, y, z) & within; bits; bits &= bits - 1) {
            voxels.offsets[voxels.count] = (uint8_t)lowest_bit(bits);
            voxels.values[voxels.count++] = chunk_get(source, lowest_bit(bits), y, z);
        }
        if (voxels.count > 0)
            visit(job, part, &voxels);
    }
}

static void visit_tile(vox_job *job, tile *part, row_visitor *visit) {
    region chunks = world_chunks_over(job->world, part->box);
    FOR_EACH_CELL (position, chunks)
        if (!chunk_is_air(world_chunk(job->world, position)))
            visit_chunk(job, part, position, visit);
}

static void count_row(vox_job *job, tile *part, const row *voxels) {
    part->voxels += (uint32_t)voxels->count;
    for (int i = 0; i < voxels->count; i++)
        job->uses[voxels->values[i]]++;
}

/* In the file's order of axes. */
static cell sides_of(region box) {
    cell sides = region_sides(box);
    return CELL(sides.x, sides.z, sides.y);
}

static void find_tiles(vox_job *job) {
    region grid = {0};
    for (int i = 0; i < 3; i++)
        grid.max.axis[i] = (job->bounds.max.axis[i] - job->bounds.min.axis[i] - 1) / TILE_SIDE + 1;
    FOR_EACH_CELL (position, grid) {
        cell min = cell_add(job->bounds.min, cell_scaled(position, TILE_SIDE));
        region whole = {min, cell_add(min, CELL(TILE_SIDE, TILE_SIDE, TILE_SIDE))};
        tile part = {.box = region_overlap(whole, job->bounds)};
        visit_tile(job, &part, count_row);
        if (part.voxels > 0)
            job->tiles[job->tile_count++] = part;
    }
}

/* Returns how many the world uses. */
static int choose_colours(vox_job *job) {
    const palette *colours = &job->world->palette;
    int count = 0;
    for (int entry = 1; entry < colours->count; entry++)
        if (job->uses[entry] > 0)
            job->swatches[count++] =
                (swatch){colours->colours[entry] & 0xffffff, job->uses[entry], entry, 0};
    int distinct = quantise(job->swatches, count, job->colours);
    for (int i = 0; i < count; i++)
        job->indices[job->swatches[i].owner] = (uint8_t)(job->swatches[i].choice + 1);
    return distinct;
}

/* ---- Chunks ---- */

static void put_bytes(vox_job *job, const void *bytes, size_t size) {
    if (job->stream)
        fwrite(bytes, 1, size, job->stream);
    job->written += size;
}

static void put_ints(vox_job *job, const int *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char bytes[4];
        put_little_endian(bytes, (uint32_t)values[i], 4);
        put_bytes(job, bytes, 4);
    }
}

#define PUT_INTS(job, ...) \
    put_ints(job, (const int[]){__VA_ARGS__}, sizeof(const int[]){__VA_ARGS__} / sizeof(int))

static void put_header(vox_job *job, const char *id, int content_bytes) {
    put_bytes(job, id, 4);
    PUT_INTS(job, content_bytes, 0);
}

static void put_string(vox_job *job, const char *text) {
    PUT_INTS(job, (int)strlen(text));
    put_bytes(job, text, strlen(text));
}

/* Our (x, y, z) is the file's (x, -z, y). */
static void put_row(vox_job *job, tile *part, const row *voxels) {
    uint8_t records[CHUNK_SIDE][4];
    for (int i = 0; i < voxels->count; i++) {
        records[i][0] = (uint8_t)(voxels->first.x + voxels->offsets[i] - part->box.min.x);
        records[i][1] = (uint8_t)(part->box.max.z - 1 - voxels->first.z);
        records[i][2] = (uint8_t)(voxels->first.y - part->box.min.y);
        records[i][3] = job->indices[voxels->values[i]];
    }
    put_bytes(job, records, 4 * (size_t)voxels->count);
}

static void put_model(vox_job *job, tile *part) {
    put_header(job, "SIZE", 12);
    put_ints(job, sides_of(part->box).axis, 3);
    put_header(job, "XYZI", 4 + 4 * (int)part->voxels);
    PUT_INTS(job, (int)part->voxels);
    if (!job->stream)
        job->written += 4 * (size_t)part->voxels;
    else if (!ferror(job->stream))
        visit_tile(job, part, put_row);
}

/* Where a tile's middle goes. The whole is centred, and stands on the ground if it fits there. */
static cell translation_of(const vox_job *job, region box) {
    region all = job->bounds;
    cell whole = sides_of(all), sides = sides_of(box);
    return CELL(box.min.x - all.min.x + sides.x / 2 - whole.x / 2,
                all.max.z - box.max.z + sides.y / 2 - whole.y / 2,
                box.min.y - all.min.y + sides.z / 2 - max_int(whole.z - EDITOR_REACH, 0));
}

/* Its child is the next node. Each lone 0 is an empty dictionary. */
static void put_transform(vox_job *job, int id, int layer, cell shift) {
    char text[40];
    int length = snprintf(text, sizeof text, "%d %d %d", shift.x, shift.y, shift.z);
    put_header(job, "nTRN", 38 + length);
    PUT_INTS(job, id, 0, id + 1, -1, layer, 1, 1);
    put_string(job, "_t");
    put_string(job, text);
}

/* The root, a group, and in that a transform and a shape for each tile. */
static void put_graph(vox_job *job) {
    put_transform(job, 0, -1, CELL(0, 0, 0));
    put_header(job, "nGRP", 12 + 4 * job->tile_count);
    PUT_INTS(job, 1, 0, job->tile_count);
    for (int i = 0; i < job->tile_count; i++)
        PUT_INTS(job, 2 + 2 * i);
    for (int i = 0; i < job->tile_count; i++) {
        put_transform(job, 2 + 2 * i, 0, translation_of(job, job->tiles[i].box));
        put_header(job, "nSHP", 20);
        PUT_INTS(job, 3 + 2 * i, 0, 1, i, 0);
    }
    put_header(job, "LAYR", 12);
    PUT_INTS(job, 0, 0, -1);
}

static void put_scene(vox_job *job) {
    for (int i = 0; i < job->tile_count; i++)
        put_model(job, &job->tiles[i]);
    put_graph(job);
    put_header(job, "RGBA", 4 * 256);
    for (int i = 0; i < 256; i++) {
        uint32_t rgb = job->colours[i];
        put_bytes(job, (uint8_t[]){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, 255},
                  4);
    }
}

/* ---- The file ---- */

static void put_file(vox_job *job, FILE *stream) {
    put_scene(job);
    int scene_bytes = (int)job->written;
    job->stream = stream;
    put_bytes(job, "VOX ", 4);
    PUT_INTS(job, 150);
    put_bytes(job, "MAIN", 4);
    PUT_INTS(job, 0, scene_bytes);
    put_scene(job);
}

static void note_losses(const vox_job *job, int colours, note *remarks) {
    cell sides = sides_of(job->bounds);
    if (colours > MOST_CHOSEN)
        note_add(remarks, "%d colours were quantised to the %d that a .vox file holds", colours,
                 MOST_CHOSEN);
    if (max_int(sides.x, sides.y) > 2 * EDITOR_REACH)
        note_add(remarks, "the world is %dx%d, and MagicaVoxel keeps only about the middle %dx%d",
                 sides.x, sides.y, 2 * EDITOR_REACH, 2 * EDITOR_REACH);
}

static bool write_world(vox_job *job, const char *path, note *remarks, islet_error *error) {
    output_file file;
    if (!output_open(&file, path, error))
        return false;
    job->bounds = world_solid_bounds(job->world);
    find_tiles(job);
    int colours = choose_colours(job);
    put_file(job, file.stream);
    if (!output_commit(&file, error))
        return false;
    note_losses(job, colours, remarks);
    return true;
}

bool vox_save(const islet_world *world, const char *path, note *remarks, islet_error *error) {
    unsigned long long voxels = world_count_solid(world);
    if (voxels == 0)
        return fail(error, ISLET_ERROR_FILE, "%s: the world is empty", path);
    if (voxels > MOST_VOXELS)
        return fail(error, ISLET_ERROR_LIMIT,
                    "%s: the world has %llu voxels, over the %d that a .vox file holds", path,
                    voxels, MOST_VOXELS);
    vox_job *job = NEW(&world->engine->memory, vox_job);
    if (!job)
        return fail(error, ISLET_ERROR_MEMORY, "%s: not enough memory for the palette", path);
    job->world = world;
    bool saved = write_world(job, path, remarks, error);
    memory_free(job);
    return saved;
}
