/* Writes a world as a .vox scene: a grid of models, as one holds at most 256 voxels a side.
 * Every size is counted first, so nothing seeks. */
#include "io/vox.h"

#include "base/os/file.h"
#include "io/progress.h"
#include "io/vox/vox_format.h"
#include "io/writer.h"
#include "world/world.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum {
    MODEL_SIDE = 256,
    MAX_MODELS = ISLET_MAX_SIZE / MODEL_SIDE * (ISLET_MAX_SIZE / MODEL_SIDE) *
                 (ISLET_MAX_HEIGHT / MODEL_SIDE),
    MAX_FILE_VOXELS = 500000000, /* at four bytes each, as sizes in the file are signed */
    EDITOR_REACH = 1000,         /* MagicaVoxel drops what is farther from its origin */
};

typedef struct output_model {
    region box;
    uint32_t voxels;
} output_model;

typedef struct vox_writer {
    const islet_world *world;
    region bounds;
    cell origin;                     /* the point of the world that the file has at 0, 0, 0 */
    output_model models[MAX_MODELS]; /* those that hold something */
    int model_count;
    uint32_t uses[PALETTE_LIMIT];
    uint8_t indices[PALETTE_LIMIT];
    weighted_colour used[PALETTE_LIMIT];
    uint64_t colours[256];
    FILE *stream; /* NULL while measuring */
    size_t written;
    output_file file;
    task *work;
    uint64_t visits, all_visits; /* two for each voxel: counting it, and writing it */
    bool cancelled;
} vox_writer;

/* ---- Models and colours ---- */

/* The solid voxels of a row of one chunk that lie in a box, from their lowest X. */
typedef struct voxel_row {
    cell first;
    int count;
    uint8_t offsets[CHUNK_SIDE];
    voxel values[CHUNK_SIDE];
} voxel_row;

typedef void voxel_row_visitor(vox_writer *self, output_model *model, const voxel_row *voxels);

static void visit_chunk(vox_writer *self, output_model *model, cell position,
                        voxel_row_visitor *visit) {
    const chunk *part = world_chunk(self->world, position);
    region whole = chunk_region(position), rows = region_overlap(whole, model->box);
    uint32_t within = bit_run(rows.min.x & CHUNK_MASK, rows.max.x - rows.min.x);
    rows.min.x = whole.min.x;
    rows.max.x = whole.min.x + 1;
    FOR_EACH_CELL (first, rows) {
        int y = first.y & CHUNK_MASK, z = first.z & CHUNK_MASK;
        voxel_row voxels = {.first = first};
        for (uint32_t bits = chunk_row(part, y, z) & within; bits; bits &= bits - 1) {
            voxels.offsets[voxels.count] = (uint8_t)lowest_bit(bits);
            voxels.values[voxels.count++] = chunk_get(part, lowest_bit(bits), y, z);
        }
        self->visits += (uint64_t)voxels.count;
        if (voxels.count > 0)
            visit(self, model, &voxels);
    }
}

static void visit_model(vox_writer *self, output_model *model, voxel_row_visitor *visit) {
    region chunks = world_chunks_over(self->world, model->box);
    FOR_EACH_CELL (position, chunks) {
        if (self->cancelled || chunk_is_air(world_chunk(self->world, position)))
            continue;
        visit_chunk(self, model, position, visit);
        if (self->stream)
            output_write_behind(&self->file);
        self->cancelled = !progress_report(progress_of(self->work), self->visits, self->all_visits);
    }
}

static void count_row(vox_writer *self, output_model *model, const voxel_row *voxels) {
    model->voxels += (uint32_t)voxels->count;
    for (int i = 0; i < voxels->count; i++)
        self->uses[voxels->values[i]]++;
}

/* In the file's order of axes. */
static cell sides_of(region box) {
    cell sides = region_sides(box);
    return CELL(sides.x, sides.z, sides.y);
}

static void find_models(vox_writer *self) {
    region grid = {0};
    for (int i = 0; i < 3; i++)
        grid.max.axis[i] = divide_up(region_sides(self->bounds).axis[i], MODEL_SIDE);
    FOR_EACH_CELL (position, grid) {
        cell min = cell_add(self->bounds.min, cell_scaled(position, MODEL_SIDE));
        region whole = {min, cell_add(min, CELL(MODEL_SIDE, MODEL_SIDE, MODEL_SIDE))};
        output_model model = {.box = region_overlap(whole, self->bounds)};
        visit_model(self, &model, count_row);
        if (model.voxels == 0)
            continue;
        assert(self->model_count < MAX_MODELS);
        self->models[self->model_count++] = model;
    }
}

/* Returns how many the world uses. */
static int choose_colours(vox_writer *self) {
    const palette *colours = &self->world->palette;
    uint32_t lamp_weight = (uint32_t)(self->all_visits / 2 / 1000);
    int count = 0;
    for (int entry = 1; entry < colours->count; entry++) {
        substance what = palette_substance(colours, entry);
        uint32_t uses = self->uses[entry];
        if (uses > 0) /* A lamp is small, but shows from afar. */
            self->used[count++] = (weighted_colour){
                vox_levels(what), what.finish.glow && uses < lamp_weight ? lamp_weight : uses,
                entry, 0};
    }
    int distinct = quantise(self->used, count, self->colours);
    for (int i = 0; i < count; i++)
        self->indices[self->used[i].owner] = (uint8_t)(self->used[i].choice + 1);
    return distinct;
}

/* ---- Chunks ---- */

static void put_bytes(vox_writer *self, const void *bytes, size_t size) {
    if (self->stream)
        fwrite(bytes, 1, size, self->stream);
    self->written += size;
}

static void put_ints(vox_writer *self, const int *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char bytes[4];
        put_little_endian(bytes, (uint32_t)values[i], 4);
        put_bytes(self, bytes, 4);
    }
}

#define PUT_INTS(self, ...) \
    put_ints(self, (const int[]){__VA_ARGS__}, sizeof(const int[]){__VA_ARGS__} / sizeof(int))

static void put_header(vox_writer *self, const char *id, int content_bytes) {
    put_bytes(self, id, 4);
    PUT_INTS(self, content_bytes, 0);
}

static void put_string(vox_writer *self, const char *text) {
    PUT_INTS(self, (int)strlen(text));
    put_bytes(self, text, strlen(text));
}

/* Our (x, y, z) is the file's (x, -z, y). */
static void put_row(vox_writer *self, output_model *model, const voxel_row *voxels) {
    uint8_t records[CHUNK_SIDE][4];
    for (int i = 0; i < voxels->count; i++) {
        records[i][0] = (uint8_t)(voxels->first.x + voxels->offsets[i] - model->box.min.x);
        records[i][1] = (uint8_t)(model->box.max.z - 1 - voxels->first.z);
        records[i][2] = (uint8_t)(voxels->first.y - model->box.min.y);
        records[i][3] = self->indices[voxels->values[i]];
    }
    put_bytes(self, records, 4 * (size_t)voxels->count);
}

static void put_model(vox_writer *self, output_model *model) {
    put_header(self, "SIZE", 12);
    put_ints(self, sides_of(model->box).axis, 3);
    put_header(self, "XYZI", 4 + 4 * (int)model->voxels);
    PUT_INTS(self, (int)model->voxels);
    if (!self->stream)
        self->written += 4 * (size_t)model->voxels;
    else if (!ferror(self->stream))
        visit_model(self, model, put_row);
}

/* Voxels keep to the grid, so the centre is rounded. The whole stands on the ground if it fits. */
static cell origin_for(const vox_writer *self, islet_origin wanted) {
    region all = self->bounds;
    cell whole = region_sides(all);
    if (wanted == ISLET_ORIGIN_FILE && self->world->origin.is_known)
        return self->world->origin.at;
    if (wanted == ISLET_ORIGIN_CORNER)
        return CELL(0, 0, self->world->size.z);
    return CELL(all.min.x + whole.x / 2, all.min.y + max_int(whole.y - EDITOR_REACH, 0),
                all.max.z - whole.z / 2);
}

/* Where a model's middle goes. */
static cell translation_of(const vox_writer *self, region box) {
    cell sides = sides_of(box);
    return CELL(box.min.x - self->origin.x + sides.x / 2, self->origin.z - box.max.z + sides.y / 2,
                box.min.y - self->origin.y + sides.z / 2);
}

/* Its child is the next node. Each lone 0 is an empty dictionary. */
static void put_transform(vox_writer *self, int id, int layer, cell shift) {
    char text[40];
    int length = snprintf(text, sizeof text, "%d %d %d", shift.x, shift.y, shift.z);
    put_header(self, "nTRN", 38 + length);
    PUT_INTS(self, id, 0, id + 1, -1, layer, 1, 1);
    put_string(self, "_t");
    put_string(self, text);
}

/* The root, a group, and in that a transform and a shape for each model. */
static void put_graph(vox_writer *self) {
    put_transform(self, 0, -1, CELL(0, 0, 0));
    put_header(self, "nGRP", 12 + 4 * self->model_count);
    PUT_INTS(self, 1, 0, self->model_count);
    for (int i = 0; i < self->model_count; i++)
        PUT_INTS(self, 2 + 2 * i);
    for (int i = 0; i < self->model_count; i++) {
        put_transform(self, 2 + 2 * i, 0, translation_of(self, self->models[i].box));
        put_header(self, "nSHP", 20);
        PUT_INTS(self, 3 + 2 * i, 0, 1, i, 0);
    }
    put_header(self, "LAYR", 12);
    PUT_INTS(self, 0, 0, -1);
}

static voxel_finish chosen_finish(const vox_writer *self, int choice) {
    bool is_water = self->colours[choice] >> VOX_WATER_SHIFT != 0;
    return substance_of_levels(self->colours[choice], is_water ? MATERIAL_WATER : MATERIAL_NONE)
        .finish;
}

static char *put_counted(char *out, const char *text) {
    return put_text(put_little_endian(out, strlen(text), 4), text);
}

static void put_material(vox_writer *self, int index, voxel_finish finish) {
    vox_material made = vox_material_of(finish);
    char pairs[MAX_RECORD_BYTES];
    char *out = put_counted(put_counted(pairs, "_type"), vox_type_name(made.type));
    int count = 1;
    for (vox_key key = 0; key < VOX_KEY_COUNT; key++)
        if (!isnan(made.values[key])) {
            char number[MAX_EXACT_BYTES];
            *put_decimal(number, (float)made.values[key], 5) = '\0';
            out = put_counted(put_counted(out, vox_key_name(key)), number);
            count++;
        }
    put_header(self, "MATL", 8 + (int)(out - pairs));
    PUT_INTS(self, index, count);
    put_bytes(self, pairs, (size_t)(out - pairs));
}

static void put_scene(vox_writer *self) {
    for (int i = 0; i < self->model_count; i++)
        put_model(self, &self->models[i]);
    put_graph(self);
    put_header(self, "RGBA", 4 * 256);
    for (int i = 0; i < 256; i++) {
        uint32_t rgb = (uint32_t)self->colours[i];
        put_bytes(self, (uint8_t[]){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, 255},
                  4);
    }
    for (int i = 0; i < VOX_COLOURS; i++)
        if (finish_optics(chosen_finish(self, i)) != 0)
            put_material(self, i + 1, chosen_finish(self, i));
}

/* ---- The file ---- */

static void put_file(vox_writer *self, FILE *stream) {
    put_scene(self);
    int scene_bytes = (int)self->written;
    self->stream = stream;
    put_bytes(self, "VOX ", 4);
    PUT_INTS(self, 150);
    put_bytes(self, "MAIN", 4);
    PUT_INTS(self, 0, scene_bytes);
    put_scene(self);
}

static bool has_mixed_glow(const vox_writer *self) {
    for (int i = 0; i < VOX_COLOURS; i++) {
        voxel_finish finish = chosen_finish(self, i);
        if (finish.glow && (finish.glass || finish.metal))
            return true;
    }
    return false;
}

static bool is_out_of_reach(const vox_writer *self) {
    region reach = region_grow((region){self->origin, self->origin}, EDITOR_REACH);
    region kept = region_overlap(reach, self->bounds);
    return region_is_empty(kept) || region_volume(kept) < region_volume(self->bounds);
}

static void note_losses(const vox_writer *self, int colours, note *remarks) {
    cell sides = sides_of(self->bounds);
    if (colours > VOX_COLOURS)
        note_add(remarks, "%d colours were quantised to the %d that a .vox file holds", colours,
                 VOX_COLOURS);
    if (has_mixed_glow(self))
        note_add(remarks,
                 "in MagicaVoxel what glows cannot be glass or metal too, so there it only glows");
    if (max_int(sides.x, sides.y) > 2 * EDITOR_REACH)
        note_add(remarks, "the world is %dx%d, and MagicaVoxel keeps only about the middle %dx%d",
                 sides.x, sides.y, 2 * EDITOR_REACH, 2 * EDITOR_REACH);
    else if (is_out_of_reach(self))
        note_add(remarks, "MagicaVoxel keeps only what is within about %d of the `origin`",
                 EDITOR_REACH);
}

static bool write_world(vox_writer *self, const char *path, note *remarks, islet_error *error) {
    find_models(self);
    if (self->cancelled || !output_open(&self->file, path, error))
        return false;
    int colours = choose_colours(self);
    put_file(self, self->file.stream);
    if (!output_close(&self->file, !self->cancelled, error))
        return false;
    note_losses(self, colours, remarks);
    return true;
}

bool vox_export(const islet_world *world, const islet_export_desc *desc, const char *path,
                task *work, islet_error *error) {
    unsigned long long voxels = world_count_solid(world);
    if (voxels == 0)
        return fail(error, ISLET_ERROR_FILE, "%s: the world is empty", path);
    if (voxels > MAX_FILE_VOXELS)
        return fail(error, ISLET_ERROR_LIMIT,
                    "%s: the world has %llu voxels, over the %d that a .vox file holds", path,
                    voxels, MAX_FILE_VOXELS);
    vox_writer *self = NEW(&world->engine->memory, vox_writer);
    if (!self)
        return fail(error, ISLET_ERROR_MEMORY, "%s: not enough memory for the palette", path);
    self->world = world;
    self->work = work;
    self->bounds = world_solid_bounds(world);
    self->origin = origin_for(self, desc->origin);
    self->all_visits = 2 * voxels;
    bool saved = write_world(self, path, desc->note, error);
    memory_free(self);
    return saved;
}
