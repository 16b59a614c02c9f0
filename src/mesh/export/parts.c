/* The work is cut into items, planes or chunks, and dealt in turn to a fixed number of lanes. In
 * each round every lane fills a part, so what comes out does not depend on the threads. */
#include "mesh/export/parts.h"

#include "base/error.h"

enum { LANE_COUNT = 8, PART_VERTICES = 16384 /* a part ends with the step that passes this */ };

typedef struct lane {
    _Alignas(64) mesh_part part;
    int item;
    sweep plane;
    bool in_plane, failed;
} lane;

/* Made when a worker first needs it. */
typedef struct workbench {
    block_quad *quads;
    smooth_mesher *mesher;
} workbench;

typedef struct source source;

/* Does some or all of a lane's item, and moves on when it is done. False when out of memory. */
typedef bool lane_step(const source *self, lane *row, workbench *bench);

struct source {
    part_style style;
    islet_surface surface;
    lane_step *step;
    int item_count;
    lane lanes[LANE_COUNT];
    workbench benches[ISLET_MAX_THREADS];
    quad_patterns patterns;
};

/* ---- The three kinds of work ---- */

static bool step_plane(const source *self, lane *row, workbench *bench) {
    (void)bench;
    const islet_world *world = self->style.world;
    if (!row->in_plane)
        sweep_start(&row->plane, world, row->item);
    if (!sweep_step(&row->plane, world))
        return false;
    row->in_plane = !sweep_is_done(&row->plane, world);
    row->item += row->in_plane ? 0 : LANE_COUNT;
    return part_add_rectangles(&row->part, &self->style, &row->plane);
}

static cell take_chunk(const source *self, lane *row) {
    cell position = world_chunk_position(self->style.world, row->item);
    row->item += LANE_COUNT;
    return position;
}

static bool step_blocks(const source *self, lane *row, workbench *bench) {
    const islet_world *world = self->style.world;
    cell position = take_chunk(self, row);
    if (chunk_is_air(world_chunk(world, position)))
        return true;
    if (!RESERVE(&world->engine->memory, bench->quads, MAX_CHUNK_QUADS))
        return false;
    uint32_t first[FACE_COUNT + 1];
    block_mesher *mesher = KERNEL_FOR(world->engine->cpu, mesh_blocks);
    mesher(world, position, &self->patterns, bench->quads, first);
    return part_add_quads(&row->part, &self->style, bench->quads, first[FACE_COUNT]);
}

static bool step_smooth(const source *self, lane *row, workbench *bench) {
    if (!bench->mesher)
        bench->mesher = smooth_mesher_create(self->style.world, self->surface);
    smooth_chunk mesh;
    return bench->mesher && smooth_mesher_run(bench->mesher, take_chunk(self, row), &mesh) &&
           part_add_smooth(&row->part, &self->style, &mesh);
}

/* ---- Rounds ---- */

static source *source_create(const islet_world *world, const islet_export_desc *desc) {
    source *self = NEW(&world->engine->memory, source);
    if (!self)
        return NULL;
    self->style =
        (part_style){world, file_space_of(world, desc, ISLET_UP_Y), desc->merge, desc->bake_ao};
    self->surface = desc->surface;
    self->step = desc->surface != ISLET_SURFACE_BLOCKS ? step_smooth
                 : desc->merge && !desc->bake_ao       ? step_plane
                                                       : step_blocks;
    self->item_count =
        self->step == step_plane ? sweep_plane_count(world) : world_chunk_count(world);
    quad_patterns_init(&self->patterns);
    for (int i = 0; i < LANE_COUNT; i++)
        self->lanes[i].item = i;
    return self;
}

static void source_destroy(source *self) {
    for (int i = 0; i < LANE_COUNT; i++) {
        part_free(&self->lanes[i].part);
        sweep_free(&self->lanes[i].plane);
    }
    for (int i = 0; i < ISLET_MAX_THREADS; i++) {
        memory_free(self->benches[i].quads);
        smooth_mesher_destroy(self->benches[i].mesher);
    }
    memory_free(self);
}

static void fill_lane(void *context, int number, int worker) {
    source *self = context;
    lane *row = &self->lanes[number];
    row->part.vertices.count = row->part.triangles.count = 0;
    while (!row->failed && row->item < self->item_count && row->part.vertices.count < PART_VERTICES)
        row->failed = !self->step(self, row, &self->benches[worker]);
}

typedef enum outcome { MORE, FINISHED, STOPPED, FAILED } outcome;

static outcome run_round(source *self, part_sink *sink, void *context) {
    parallel_for(self->style.world->engine->jobs, LANE_COUNT, fill_lane, self);
    outcome result = FINISHED;
    for (const lane *row = self->lanes; row < self->lanes + LANE_COUNT; row++) {
        if (row->failed)
            return FAILED;
        if (row->part.triangles.count > 0 && !sink(context, &row->part))
            return STOPPED;
        if (row->item < self->item_count)
            result = MORE;
    }
    return result;
}

static bool send_water(const part_style *style, part_sink *sink, void *context) {
    mesh_part water = {0};
    bool made = part_add_water(&water, style);
    if (made)
        sink(context, &water);
    part_free(&water);
    return made;
}

islet_export_desc islet_export_defaults(void) {
    return (islet_export_desc){.scale = 1, .merge = true};
}

bool parts_check(const islet_export_desc *desc, islet_error *error) {
    if (!(desc->scale >= MIN_MESH_SCALE && desc->scale <= MAX_MESH_SCALE))
        return fail(error, ISLET_ERROR_ARGUMENT, "the scale must be from 0.001 to 1000");
    if ((unsigned)desc->surface > ISLET_SURFACE_DUAL_CONTOURING)
        return fail(error, ISLET_ERROR_ARGUMENT, "there is no such surface");
    return (unsigned)desc->up <= ISLET_UP_Z ||
           fail(error, ISLET_ERROR_ARGUMENT, "up must be Y or Z");
}

bool parts_stream(const islet_world *world, const islet_export_desc *desc, part_sink *sink,
                  void *context) {
    source *self = source_create(world, desc);
    if (!self)
        return false;
    outcome result = MORE;
    while (result == MORE)
        result = run_round(self, sink, context);
    bool has_water = result == FINISHED && desc->sea && world->sea_level > 0;
    bool done = has_water ? send_water(&self->style, sink, context) : result != FAILED;
    source_destroy(self);
    return done;
}

void tally_add(mesh_tally *tally, const mesh_part *part) {
    const part_vertex *vertices = part->vertices.items;
    vec3s min = tally->vertices ? tally->min : vertices[0].position;
    vec3s max = tally->vertices ? tally->max : vertices[0].position;
    for (size_t i = 0; i < part->vertices.count; i++) {
        min = glms_vec3_minv(min, vertices[i].position);
        max = glms_vec3_maxv(max, vertices[i].position);
    }
    *tally = (mesh_tally){tally->vertices + part->vertices.count,
                          tally->triangles + part->triangles.count, min, max};
}
