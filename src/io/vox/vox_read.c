/* Makes a world of a .vox file: finds the box round all its instances, then writes each one's
 * voxels there, turned from Z up to Y up. */
#include "io/vox.h"

#include "io/vox/vox_format.h"
#include "world/world.h"

#include <assert.h>
#include <inttypes.h>

/* Of cells, with both ends included. A scene may lie far outside the range of an int. */
typedef struct wide_box {
    int64_t low[3], high[3];
} wide_box;

#define EMPTY_BOX ((wide_box){{INT64_MAX, INT64_MAX, INT64_MAX}, {INT64_MIN, INT64_MIN, INT64_MIN}})

/* From a model's voxels to the world's, with Y up: the file's (x, y, z) is our (x, z, -y). It is
 * centres that turn, so along a reversed axis cell n becomes -n - 1. */
static vox_transform cell_transform(const vox_instance *instance) {
    static const int file_axis[3] = {0, 2, 1}, direction[3] = {1, 1, -1};
    const vox_transform *move = &instance->move;
    vox_transform cells;
    for (int i = 0; i < 3; i++) {
        int row = file_axis[i], sign = direction[i] * move->sign[row];
        int pivot = instance->model->size.axis[move->from[row]] / 2;
        cells.from[i] = move->from[row];
        cells.sign[i] = (int8_t)sign;
        cells.shift[i] = direction[i] * move->shift[row] - sign * pivot - (sign < 0);
    }
    return cells;
}

static void include_cell(wide_box *box, const vox_transform *cells, cell at) {
    for (int i = 0; i < 3; i++) {
        int64_t position = cells->sign[i] * at.axis[cells->from[i]] + cells->shift[i];
        box->low[i] = position < box->low[i] ? position : box->low[i];
        box->high[i] = position > box->high[i] ? position : box->high[i];
    }
}

static void include_instance(wide_box *box, const vox_instance *instance) {
    vox_transform cells = cell_transform(instance);
    include_cell(box, &cells, instance->model->bounds.min);
    include_cell(box, &cells, cell_add(instance->model->bounds.max, CELL(-1, -1, -1)));
}

static wide_box scene_bounds(const vox_scene *scene) {
    wide_box box = EMPTY_BOX;
    for (size_t i = 0; i < scene->instances.count; i++)
        include_instance(&box, &scene->instances.items[i]);
    return box;
}

static islet_world *create_world_for(islet_engine *engine, const wide_box *box,
                                     islet_error *error) {
    int64_t x = box->high[0] - box->low[0] + 1, y = box->high[1] - box->low[1] + 1,
            z = box->high[2] - box->low[2] + 1;
    if (x <= ISLET_MAX_SIZE && y <= ISLET_MAX_HEIGHT && z <= ISLET_MAX_SIZE)
        return world_create(engine, CELL((int)x, (int)y, (int)z), error);
    error_set(error, ISLET_ERROR_LIMIT,
              "the scene spans %" PRId64 "x%" PRId64 "x%" PRId64 ", over the limit of %dx%dx%d", x,
              y, z, ISLET_MAX_SIZE, ISLET_MAX_HEIGHT, ISLET_MAX_SIZE);
    return NULL;
}

typedef struct vox_importer {
    const vox_scene *scene;
    islet_world *world;
    wide_box box;
    voxel entries[256]; /* by colour index; AIR until first used */
    int64_t credit;     /* how many more chunks may be packed before the end */
} vox_importer;

static bool add_colour(vox_importer *self, int index) {
    const vox_scene *scene = self->scene;
    substance what = {scene->colours[index], .finish = scene->finishes[index]};
    return palette_find(&self->world->palette, scene->memory, what, &self->entries[index],
                        scene->error);
}

static int coordinate(const vox_transform *cells, const uint8_t *record, int axis) {
    return cells->sign[axis] * record[cells->from[axis]] + (int)cells->shift[axis];
}

/* Nothing watches a new world, so this goes straight to its chunks. */
static bool write_instance(vox_importer *self, const vox_instance *instance) {
    const vox_model model = *instance->model;
    vox_transform cells = cell_transform(instance);
    for (int axis = 0; axis < 3; axis++)
        cells.shift[axis] -= self->box.low[axis];
    for (size_t i = 0; i < model.count; i++) {
        const uint8_t *record = model.records + 4 * i;
        if (!vox_record_is_valid(&model, record))
            continue;
        if (self->entries[record[3]] == AIR && !add_colour(self, record[3]))
            return false;
        int x = coordinate(&cells, record, 0), y = coordinate(&cells, record, 1),
            z = coordinate(&cells, record, 2);
        assert(region_holds(world_region(self->world), CELL(x, y, z)));
        int index = world_chunk_index(self->world, chunk_holding(CELL(x, y, z)));
        if (!chunk_set(&self->world->chunks[index], self->scene->memory, x & CHUNK_MASK,
                       y & CHUNK_MASK, z & CHUNK_MASK, self->entries[record[3]]))
            return fail_memory(self->scene->error, "the voxels");
    }
    return true;
}

/* Packing after each instance keeps the peak low. But the next may unpack the same chunks, so it is
 * rationed, lest a file of many small instances in one place take an age. */
static void pack_instance(vox_importer *self, const vox_instance *instance) {
    enum { VOXELS_PER_CREDIT = 256 };
    wide_box own = EMPTY_BOX;
    include_instance(&own, instance);
    region voxels;
    for (int i = 0; i < 3; i++) {
        voxels.min.axis[i] = (int)(own.low[i] - self->box.low[i]);
        voxels.max.axis[i] = (int)(own.high[i] - self->box.low[i]) + 1;
    }
    int64_t cost = region_volume(world_chunks_over(self->world, voxels));
    self->credit += instance->model->count / VOXELS_PER_CREDIT;
    if (cost > self->credit)
        return;
    self->credit -= cost;
    world_compact(self->world, voxels);
}

static model_origin origin_within(const wide_box *box) {
    model_origin origin = {.is_known = true};
    for (int i = 0; i < 3; i++) {
        if (box->low[i] < -FARTHEST_ORIGIN || box->low[i] > FARTHEST_ORIGIN)
            return (model_origin){0};
        origin.at.axis[i] = (int)-box->low[i];
    }
    return origin;
}

static islet_world *world_from(islet_engine *engine, const vox_scene *scene) {
    vox_importer self = {.scene = scene, .box = scene_bounds(scene)};
    self.world = create_world_for(engine, &self.box, scene->error);
    if (!self.world)
        return NULL;
    self.world->is_model = true;
    self.world->origin = origin_within(&self.box);
    self.credit = 8 * (int64_t)world_chunk_count(self.world); /* eight may meet in a chunk */
    for (size_t i = 0; i < scene->instances.count; i++) {
        if (!write_instance(&self, &scene->instances.items[i])) {
            islet_world_destroy(self.world);
            return NULL;
        }
        pack_instance(&self, &scene->instances.items[i]);
    }
    world_compact(self.world, world_region(self.world));
    return self.world;
}

bool vox_recognises(const uint8_t *bytes, size_t size) {
    return reader_starts_with(reader_of(bytes, size), "VOX ");
}

/* It has no signature: just three sides, a byte for each voxel and 256 colours. */
static bool is_slab6(reader in) {
    double volume = 1;
    for (int i = 0; i < 3; i++)
        volume *= read_u32le(&in);
    return volume + 3 * 256 == (double)reader_remaining(&in);
}

static bool read_signature(reader *in, islet_error *error) {
    if (reader_remaining(in) == 0)
        return fail(error, ISLET_ERROR_CORRUPT, "the file is empty");
    if (vox_recognises(in->bytes, in->end))
        return reader_skip(in, 4);
    return fail(error, ISLET_ERROR_CORRUPT, "not a MagicaVoxel file: %s",
                is_slab6(*in) ? "it is SLAB6's format, which has the same extension"
                              : "it does not start with 'VOX '");
}

static bool fail_empty(const vox_scene *scene) {
    if (scene->desc && scene->desc->has_keyframe)
        return fail(scene->error, ISLET_ERROR_CORRUPT,
                    "it has no voxels to show at `keyframe` %d: its models are empty or hidden",
                    scene->desc->keyframe);
    return fail(scene->error, ISLET_ERROR_CORRUPT,
                "it has no voxels to show: its models are empty or hidden");
}

static bool read_scene(vox_scene *scene, reader in) {
    return read_signature(&in, scene->error) && vox_read_chunks(scene, in) &&
           vox_list_instances(scene) && (scene->instances.count > 0 || fail_empty(scene));
}

islet_world *vox_load(islet_engine *engine, const uint8_t *bytes, size_t size,
                      const islet_load_desc *desc, note *remarks, islet_error *error) {
    vox_scene scene = {.memory = &engine->memory, .remarks = remarks, .error = error, .desc = desc};
    islet_world *world =
        read_scene(&scene, reader_of(bytes, size)) ? world_from(engine, &scene) : NULL;
    memory_free(scene.models.items);
    memory_free(scene.nodes.items);
    memory_free(scene.keyframes.items);
    memory_free(scene.hidden_layers.items);
    memory_free(scene.instances.items);
    return world;
}
