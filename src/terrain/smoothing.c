/* Extracting a world's Hermite data: the field that its ground came from is made again, and each
 * chunk gets the crossings of that field, and of the faces of its buildings. */
#include "terrain/generator.h"
#include "terrain/settlement/settlement.h"
#include "world/growth.h"

/* A few milliseconds' worth for one thread. */
enum { CHUNKS_PER_STEP = 24, CARVED_CHUNKS_PER_STEP = 4 };

typedef struct smoothing {
    islet_world *world;
    terrain_shape shape;  /* of a generated world */
    heightfield imported; /* of one from a heightmap */
    field ground;         /* it has no functions if there is nothing to extract */
    region part;          /* of the world, which that covers */
    crossing_list *scratch[ISLET_MAX_THREADS]; /* each worker's, when it first needs one */
} smoothing;

/* False if the world's code is not that of ground of its size, or of one that it has grown from. */
static bool find_origin(smoothing *self) {
    const islet_world *world = self->world;
    islet_terrain_desc *desc = &self->shape.desc;
    if (!islet_terrain_parse(world->code, desc, NULL) || !terrain_has_ground(desc->kind))
        return false;
    cell size = CELL(desc->size, terrain_height(desc), desc->size);
    if (!is_grown_size(size, world->size))
        return false;
    self->part = region_moved((region){.max = size}, growth_shift(size, world->size));
    return true;
}

static bool remake_shape(task *work) {
    smoothing *self = work->context;
    const islet_world *world = self->world;
    if (world->is_smooth || world->heights || !find_origin(self))
        return true;
    return task_delegate(work, terrain_shape_task(work->engine, &self->shape));
}

static bool choose_field(task *work) {
    smoothing *self = work->context;
    const islet_world *world = self->world;
    self->imported = (heightfield){world->heights, world->size.x, world->size.z, world->size.x};
    if (world->heights)
        self->ground = heightfield_as_field(&self->imported);
    else if (self->shape.ground.heights)
        self->ground = terrain_shape_field(&self->shape);
    return true;
}

/* Our own fields are finite everywhere, so only memory can fail. */
static bool extract_chunk(void *context, int index, int worker) {
    smoothing *self = context;
    islet_world *world = self->world;
    cell position = world_chunk_position(world, index);
    if (!region_holds(world_chunks_over(world, self->part), position))
        return true;
    if (!self->scratch[worker])
        self->scratch[worker] =
            memory_alloc(&world->engine->memory, 1, crossing_list_bytes(MAX_CROSSINGS));
    crossing_list *scratch = self->scratch[worker];
    const settlement *built = self->shape.settlement;
    return scratch &&
           field_extract_chunk(&self->ground, self->part, world, position, scratch, NULL) &&
           (!built || settlement_add_crossings(built, self->part.min, world, position, scratch));
}

static bool extract_chunks(task *work) {
    const smoothing *self = work->context;
    if (!self->ground.at)
        return true;
    int per_thread = self->shape.overhangs ? CARVED_CHUNKS_PER_STEP : CHUNKS_PER_STEP;
    return task_parallel_batch(work, world_chunk_count(self->world), per_thread, extract_chunk) ||
           fail_memory(&work->error, "the smooth surface");
}

static bool mark_smooth(task *work) {
    islet_world *world = ((smoothing *)work->context)->world;
    if (world->is_smooth)
        return true;
    world->is_smooth = true;
    memory_free(world->heights);
    world->heights = NULL;
    world_mark_all_dirty(world);
    world->smoothed_revision = world->revision;
    return true;
}

static void release(void *context) {
    smoothing *self = context;
    terrain_shape_free(&self->shape);
    for (int i = 0; i < COUNT_OF(self->scratch); i++)
        memory_free(self->scratch[i]);
}

/* The world may be edited between steps. The last sets `is_smooth` and marks every chunk dirty, for
 * those that read crossings. */
task *islet_smooth_task(islet_world *world) {
    static const task_stage stages[] = {
        {remake_shape, 10}, {choose_field, 0}, {extract_chunks, 90}, {mark_smooth, 0}, {0}};
    smoothing start = {.world = world, .part = world_region(world)};
    return task_create(world->engine, stages, &start, sizeof start, release);
}

bool islet_world_smooth_with(islet_world *world, const islet_progress *progress,
                             islet_error *error) {
    return world->is_smooth || task_finish_with(islet_smooth_task(world), progress, error);
}

bool islet_world_smooth(islet_world *world, islet_error *error) {
    return islet_world_smooth_with(world, NULL, error);
}
