/* Meshes a world in parallel, in bounded memory, and in a fixed order. The work is cut into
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
} mesher_scratch;

typedef struct submesh_stream submesh_stream;

/* Does some or all of a share's item, and moves on when it is done. False when out of memory. */
typedef bool share_mesher(const submesh_stream *self, work_share *share, mesher_scratch *scratch);

struct submesh_stream {
    submesh_style style;
    islet_surface surface;
    share_mesher *mesh_next;
    int item_count;
    work_share shares[SHARE_COUNT];
    mesher_scratch scratch[ISLET_MAX_THREADS];
    quad_patterns patterns;
    const glass_layers *layers;
    int layer;              /* the one being meshed */
    submesh matt, finished; /* a share's submesh, split for handing on */
    submesh_sorter sorter;
};

/* ---- The three kinds of work ---- */

static bool mesh_slice(const submesh_stream *self, work_share *share, mesher_scratch *scratch) {
    (void)scratch;
    const islet_world *world = self->style.world;
    if (!share->in_slice)
        greedy_slice_start(&share->slice, world, share->item);
    if (!greedy_slice_step(&share->slice, world))
        return false;
    share->in_slice = !greedy_slice_is_done(&share->slice, world);
    share->item += share->in_slice ? 0 : SHARE_COUNT;
    return submesh_add_rectangles(&share->sub, &self->style, &share->slice);
}

static cell take_chunk(const submesh_stream *self, work_share *share) {
    cell position = world_chunk_position(self->style.world, share->item);
    share->item += SHARE_COUNT;
    return position;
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
    if (!scratch->mesher)
        scratch->mesher = smooth_mesher_create(self->style.world, self->surface);
    smooth_chunk mesh;
    return scratch->mesher && smooth_mesher_run(scratch->mesher, take_chunk(self, share), &mesh) &&
           submesh_add_smooth(&share->sub, &self->style, &mesh);
}

/* ---- Rounds ---- */

static submesh_stream *stream_create(const islet_world *world, const islet_export_desc *desc) {
    submesh_stream *self = NEW(&world->engine->memory, submesh_stream);
    if (!self)
        return NULL;
    self->style = submesh_style_for(world, desc);
    self->surface = desc->surface;
    if (desc->surface != ISLET_SURFACE_BLOCKS)
        self->mesh_next = mesh_smooth_chunk;
    else if (desc->merge && !desc->bake_ao)
        self->mesh_next = mesh_slice; /* with no occlusion to keep, it merges much more */
    else
        self->mesh_next = mesh_block_chunk;
    self->item_count =
        self->mesh_next == mesh_slice ? greedy_slice_count(world) : world_chunk_count(world);
    self->finished.kind = SUBMESH_FINISHED;
    quad_patterns_init(&self->patterns);
    for (int i = 0; i < SHARE_COUNT; i++)
        self->shares[i].item = i;
    return self;
}

static void stream_destroy(submesh_stream *self) {
    for (int i = 0; i < SHARE_COUNT; i++) {
        submesh_free(&self->shares[i].sub);
        greedy_slice_free(&self->shares[i].slice);
    }
    for (int i = 0; i < ISLET_MAX_THREADS; i++) {
        memory_free(self->scratch[i].quads);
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
    if (sub->triangles.count == 0 || finish_optics(world->palette.strongest) == 0)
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

static round_result stream_layer(glass_layers *layers, int layer, const islet_export_desc *desc,
                                 progress_span progress, submesh_sink *sink, void *context) {
    const islet_world *view = glass_layers_view(layers, layer);
    submesh_stream *self = view ? stream_create(view, desc) : NULL;
    if (!self)
        return FAILED;
    self->layers = layers;
    self->layer = layer;
    round_result result = MORE;
    while (result == MORE)
        result = run_round(self, progress, sink, context);
    stream_destroy(self);
    return result;
}

static bool send_water(submesh_style style, submesh_sink *sink, void *context) {
    submesh water = {0};
    bool made = submesh_add_water(&water, &style);
    if (made)
        sink(context, &water);
    submesh_free(&water);
    return made;
}

islet_export_desc islet_export_defaults(void) {
    return (islet_export_desc){.scale = 1, .merge = true};
}

bool mesh_options_check(const islet_export_desc *desc, islet_error *error) {
    if (!(desc->scale >= MIN_MESH_SCALE && desc->scale <= MAX_MESH_SCALE))
        return fail(error, ISLET_ERROR_ARGUMENT, "the scale must be from 0.001 to 1000");
    if ((unsigned)desc->surface > ISLET_SURFACE_DUAL_CONTOURING)
        return fail(error, ISLET_ERROR_ARGUMENT, "there is no such surface");
    return (unsigned)desc->up <= ISLET_UP_Z ||
           fail(error, ISLET_ERROR_ARGUMENT, "up must be Y or Z");
}

bool stream_submeshes(const islet_world *world, const islet_export_desc *desc,
                      progress_span progress, submesh_sink *sink, void *context) {
    assert(mesh_options_check(desc, NULL));
    glass_layers layers = {0};
    round_result result =
        glass_layers_find(&layers, world, world_chunk_grid(world)) ? FINISHED : FAILED;
    for (int layer = 0; result == FINISHED && layer < layers.count; layer++) {
        float share = layer + 1 == layers.count ? 1 : 0.7f;
        result = stream_layer(&layers, layer, desc, progress_take(&progress, share), sink, context);
    }
    glass_layers_free(&layers);
    bool has_water = result == FINISHED && desc->sea && world->sea_level > 0;
    return has_water ? send_water(submesh_style_for(world, desc), sink, context) : result != FAILED;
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
