/* Meshes a world in parallel, in bounded memory, and in a fixed order. Each tile's work is cut into
 * items, either slices or chunks, which are dealt in turn to a fixed number of shares. In each
 * round every share fills one submesh, and those are handed on in order, so that the output does
 * not depend on the threads. */
#include "io/mesh_export/submesh_stream.h"

#include "base/error.h"
#include "io/mesh_export/glass_layers.h"
#include "io/mesh_export/submesh_sort.h"

#include <assert.h>

enum { SHARE_COUNT = 8 };

/* A submesh ends as soon as it has passed this. */
enum { SUBMESH_VERTICES = 16384 };

/* A share pauses after this many steps, as one that finds few faces takes long to fill. */
enum { STEPS_BETWEEN_REPORTS = 32 };

typedef struct work_share {
    _Alignas(64) submesh sub;
    int item; /* the next, or the slice in progress */
    greedy_slice slice;
    bool in_slice, failed;
} work_share;

/* Made when a worker first needs it. */
typedef struct mesher_scratch {
    block_quad *quads;
    smooth_mesher *mesher;
    uint32_t *places; /* for submesh_add_smooth_part() */
} mesher_scratch;

typedef struct submesh_stream submesh_stream;

/* Does some or all of a share's item, and moves on when it is done. False when out of memory. */
typedef bool share_mesher(const submesh_stream *self, work_share *share, mesher_scratch *scratch);

struct submesh_stream {
    submesh_style style;
    islet_surface surface;
    share_mesher *mesh_next;
    int item_count;
    region chunks; /* the positions of the tile's */
    work_share shares[SHARE_COUNT];
    mesher_scratch scratch[ISLET_MAX_THREADS];
    quad_patterns patterns;
    const glass_layers *layers;
    int layer;              /* the one being meshed */
    submesh matt, finished; /* a share's submesh, split for handing on */
    submesh_sorter sorter;
};

/* ---- The four kinds of work ---- */

static bool step_slice(const submesh_stream *self, work_share *share) {
    if (!greedy_slice_step(&share->slice, self->style.world))
        return false;
    share->in_slice = !greedy_slice_is_done(&share->slice);
    share->item += share->in_slice ? 0 : SHARE_COUNT;
    return submesh_add_rectangles(&share->sub, &self->style, &share->slice);
}

static bool mesh_slice(const submesh_stream *self, work_share *share, mesher_scratch *scratch) {
    (void)scratch;
    if (!share->in_slice)
        greedy_slice_start(&share->slice, self->style.area, share->item);
    return step_slice(self, share);
}

static bool mesh_sea(const submesh_stream *self, work_share *share, mesher_scratch *scratch) {
    (void)scratch;
    if (!share->in_slice)
        greedy_slice_start_sea(&share->slice, self->style.area, self->style.world);
    share->sub.kind = SUBMESH_SEA;
    return step_slice(self, share);
}

static cell take_chunk(const submesh_stream *self, work_share *share) {
    cell sides = region_sides(self->chunks);
    int row = share->item / sides.x;
    cell offset = CELL(share->item % sides.x, row / sides.z, row % sides.z);
    share->item += SHARE_COUNT;
    return cell_add(self->chunks.min, offset);
}

static bool mesh_block_chunk(const submesh_stream *self, work_share *share,
                             mesher_scratch *scratch) {
    const islet_world *world = self->style.world;
    cell position = take_chunk(self, share);
    if (chunk_is_air(world_chunk(world, position)))
        return true;
    if (!RESERVE(&world->engine->memory, scratch->quads, MAX_CHUNK_QUADS))
        return false;
    uint32_t first[FACE_COUNT + 1];
    block_mesher *mesher = KERNEL_FOR(world->engine->cpu, mesh_blocks);
    mesher(world, position, &self->patterns, scratch->quads, first);
    return submesh_add_quads(&share->sub, &self->style, scratch->quads, first[FACE_COUNT]);
}

static bool mesh_smooth_chunk(const submesh_stream *self, work_share *share,
                              mesher_scratch *scratch) {
    const islet_world *world = self->style.world;
    cell position = take_chunk(self, share);
    if (!scratch->mesher)
        scratch->mesher = smooth_mesher_create(world, self->surface);
    smooth_chunk mesh;
    if (!scratch->mesher || !smooth_mesher_run(scratch->mesher, position, &mesh))
        return false;
    region home = region_overlap(chunk_region(position), world_region(world));
    if (mesh.triangle_count == 0 ||
        region_volume(region_overlap(home, self->style.area)) == region_volume(home))
        return submesh_add_smooth(&share->sub, &self->style, &mesh);
    return RESERVE(&world->engine->memory, scratch->places, mesh.vertex_count) &&
           submesh_add_smooth_part(&share->sub, &self->style, &mesh, home, scratch->places);
}

static share_mesher *mesher_for_land(const islet_export_desc *desc) {
    if (desc->surface != ISLET_SURFACE_BLOCKS)
        return mesh_smooth_chunk;
    if (desc->merge && !desc->bake_ao)
        return mesh_slice; /* with no occlusion to keep, it merges much more */
    return mesh_block_chunk;
}

/* ---- Rounds ---- */

static submesh_stream *stream_create(submesh_style style, const islet_export_desc *desc,
                                     share_mesher *mesh_next) {
    submesh_stream *self = NEW(&style.world->engine->memory, submesh_stream);
    if (!self)
        return NULL;
    self->style = style;
    self->surface = desc->surface;
    self->mesh_next = mesh_next;
    self->finished.kind = SUBMESH_FINISHED;
    quad_patterns_init(&self->patterns);
    return self;
}

static void start_tile(submesh_stream *self, const islet_export_desc *desc, int tile) {
    const islet_world *world = self->style.world;
    int side = tile_side(desc), across = tiles_across(world, desc);
    cell min = CELL(tile % across * side, 0, tile / across * side);
    region area = {min, cell_add(min, CELL(side, world->size.y, side))};
    self->style.area = region_overlap(area, world_region(world));
    self->chunks = world_chunks_over(world, self->style.area);
    self->item_count = self->mesh_next == mesh_sea     ? 1
                       : self->mesh_next == mesh_slice ? greedy_slice_count(self->style.area)
                                                       : (int)region_volume(self->chunks);
    self->matt.tile = self->finished.tile = tile;
    for (int i = 0; i < SHARE_COUNT; i++) {
        self->shares[i].item = i;
        self->shares[i].sub.tile = tile;
    }
}

static void stream_destroy(submesh_stream *self) {
    for (int i = 0; i < SHARE_COUNT; i++) {
        submesh_free(&self->shares[i].sub);
        greedy_slice_free(&self->shares[i].slice);
    }
    for (int i = 0; i < ISLET_MAX_THREADS; i++) {
        memory_free(self->scratch[i].quads);
        memory_free(self->scratch[i].places);
        smooth_mesher_destroy(self->scratch[i].mesher);
    }
    submesh_free(&self->matt);
    submesh_free(&self->finished);
    submesh_sorter_free(&self->sorter);
    memory_free(self);
}

static bool is_filling(const submesh_stream *self, const work_share *share) {
    return !share->failed && share->item < self->item_count &&
           share->sub.vertices.count < SUBMESH_VERTICES;
}

static void advance_share(void *context, int number, int worker) {
    submesh_stream *self = context;
    work_share *share = &self->shares[number];
    for (int step = 0; step < STEPS_BETWEEN_REPORTS && is_filling(self, share); step++)
        share->failed = !self->mesh_next(self, share, &self->scratch[worker]);
}

/* False if cancelled. */
static bool fill_shares(submesh_stream *self, progress_span progress) {
    for (work_share *share = self->shares; share < self->shares + SHARE_COUNT; share++)
        submesh_empty(&share->sub);
    for (bool more = true; more;) {
        parallel_for(self->style.world->engine->jobs, SHARE_COUNT, advance_share, self);
        more = false;
        int items_done = 0;
        for (const work_share *share = self->shares; share < self->shares + SHARE_COUNT; share++) {
            more |= is_filling(self, share);
            items_done += share->item / SHARE_COUNT;
        }
        if (!progress_report(progress, (uint64_t)items_done, (uint64_t)self->item_count))
            return false;
    }
    return true;
}

typedef enum round_result { MORE, FINISHED, STOPPED, FAILED } round_result;

static submesh *place_for(void *context, voxel entry) {
    submesh_stream *self = context;
    if (!glass_layer_keeps(self->layers, self->layer, entry))
        return NULL;
    return finish_optics(self->style.world->palette.finishes[entry]) ? &self->finished
                                                                     : &self->matt;
}

static bool send(const submesh *sub, submesh_sink *sink, void *context) {
    return sub->triangles.count == 0 || sink(context, sub);
}

static round_result hand_on(submesh_stream *self, const submesh *sub, submesh_sink *sink,
                            void *context) {
    const islet_world *world = self->style.world;
    if (sub->triangles.count == 0 || sub->kind == SUBMESH_SEA ||
        finish_optics(world->palette.strongest) == 0)
        return send(sub, sink, context) ? MORE : STOPPED;
    submesh_empty(&self->matt);
    submesh_empty(&self->finished);
    if (!submesh_sort(&self->sorter, world, sub, place_for, self))
        return FAILED;
    return send(&self->matt, sink, context) && send(&self->finished, sink, context) ? MORE
                                                                                    : STOPPED;
}

static round_result run_round(submesh_stream *self, progress_span progress, submesh_sink *sink,
                              void *context) {
    if (!fill_shares(self, progress))
        return FAILED;
    round_result result = FINISHED;
    for (const work_share *share = self->shares; share < self->shares + SHARE_COUNT; share++) {
        round_result sent = share->failed ? FAILED : hand_on(self, &share->sub, sink, context);
        if (sent != MORE)
            return sent;
        if (share->item < self->item_count)
            result = MORE;
    }
    return result;
}

/* Destroys the stream, which is NULL if there was no memory for it. */
static round_result run_tiles(submesh_stream *self, const islet_export_desc *desc,
                              progress_span progress, submesh_sink *sink, void *context) {
    if (!self)
        return FAILED;
    const islet_world *world = self->style.world;
    int count = tiles_across(world, desc) * divide_up(world->size.z, tile_side(desc));
    round_result result = FINISHED;
    for (int tile = 0; result == FINISHED && tile < count; tile++) {
        progress_span part = progress_take(&progress, 1 / (float)(count - tile));
        start_tile(self, desc, tile);
        do
            result = run_round(self, part, sink, context);
        while (result == MORE);
    }
    stream_destroy(self);
    return result;
}

static submesh_stream *layer_stream(glass_layers *layers, int layer, submesh_style style,
                                    const islet_export_desc *desc) {
    style.world = glass_layers_view(layers, layer);
    submesh_stream *self = style.world ? stream_create(style, desc, mesher_for_land(desc)) : NULL;
    if (self) {
        self->layers = layers;
        self->layer = layer;
    }
    return self;
}

islet_export_desc islet_export_defaults(void) {
    return (islet_export_desc){.scale = 1, .merge = true};
}

bool mesh_options_check(const islet_export_desc *desc, islet_error *error) {
    if (!(desc->scale >= MIN_MESH_SCALE && desc->scale <= MAX_MESH_SCALE))
        return fail(error, ISLET_ERROR_ARGUMENT, "the scale must be from 0.001 to 1000");
    if ((unsigned)desc->surface > ISLET_SURFACE_DUAL_CONTOURING)
        return fail(error, ISLET_ERROR_ARGUMENT, "there is no such surface");
    if ((unsigned)desc->origin > ISLET_ORIGIN_FILE)
        return fail(error, ISLET_ERROR_ARGUMENT, "there is no such `origin`");
    if (desc->tile != 0 && (desc->tile < SMALLEST_TILE || desc->tile > ISLET_MAX_SIZE))
        return fail(error, ISLET_ERROR_ARGUMENT, "`tile` must be from %d to %d, not %d",
                    SMALLEST_TILE, ISLET_MAX_SIZE, desc->tile);
    return (unsigned)desc->up <= ISLET_UP_Z ||
           fail(error, ISLET_ERROR_ARGUMENT, "up must be Y or Z");
}

bool stream_submeshes(const islet_world *world, const islet_export_desc *desc,
                      progress_span progress, submesh_sink *sink, void *context) {
    assert(mesh_options_check(desc, NULL));
    submesh_style style = submesh_style_for(world, desc);
    bool has_sea = desc->sea && world->sea_level > 0;
    progress_span land = progress_take(&progress, has_sea ? 0.95f : 1);
    glass_layers layers = {0};
    round_result result =
        glass_layers_find(&layers, world, world_chunk_grid(world)) ? FINISHED : FAILED;
    for (int layer = 0; result == FINISHED && layer < layers.count; layer++) {
        float share = layer + 1 == layers.count ? 1 : 0.7f;
        result = run_tiles(layer_stream(&layers, layer, style, desc), desc,
                           progress_take(&land, share), sink, context);
    }
    glass_layers_free(&layers);
    if (result == FINISHED && has_sea)
        result = run_tiles(stream_create(style, desc, mesh_sea), desc, progress, sink, context);
    return result != FAILED;
}

void mesh_totals_add(mesh_totals *totals, const submesh *sub) {
    assert(sub->vertices.count > 0);
    const submesh_vertex *vertices = sub->vertices.items;
    vec3s min = totals->vertices ? totals->min : vertices[0].position;
    vec3s max = totals->vertices ? totals->max : vertices[0].position;
    for (size_t i = 0; i < sub->vertices.count; i++) {
        min = glms_vec3_minv(min, vertices[i].position);
        max = glms_vec3_maxv(max, vertices[i].position);
    }
    *totals = (mesh_totals){totals->vertices + sub->vertices.count,
                            totals->triangles + sub->triangles.count, min, max};
}
