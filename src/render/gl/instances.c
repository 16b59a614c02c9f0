/* Mirrors the pool of models' meshes in a texture, and cuts the instances in view into batches.
 * Each is at one level of detail, and leaves out the faces that are all turned away. */
#include "render/gl/instances.h"

#include "base/error.h"
#include "render/gl/mirror.h"

/* shaders/terrain.vert has the width too. It is a whole number of the pool's units. */
enum { BATCH_QUADS = 32, UNIT_VERTICES = POOL_UNIT / sizeof(model_vertex), ROW_UNITS = 68 };
enum { ROW_VERTICES = ROW_UNITS * UNIT_VERTICES };

/* Unless `lod` is on, a coarse cell is a quarter as wide: about a pixel at most. */
static const float UNSEEN_DETAIL = 4;

static void create_objects(gl_api gl, gl_instances *self) {
    static const gl_attribute inputs[] = {{3, GL_FLOAT, offsetof(quad_batch, axes[0])},
                                          {3, GL_FLOAT, offsetof(quad_batch, axes[1])},
                                          {3, GL_FLOAT, offsetof(quad_batch, axes[2])},
                                          {4, GL_FLOAT, offsetof(quad_batch, from_eye)},
                                          {1, GL_FLOAT, offsetof(quad_batch, cascade)},
                                          {4, GL_FLOAT, offsetof(quad_batch, grain_origin)},
                                          {3, GL_FLOAT, offsetof(quad_batch, first_row)},
                                          {0}};
    static const uint16_t corners[6] = {0, 1, 2, 0, 2, 3};
    uint16_t indices[6 * BATCH_QUADS];
    for (int i = 0; i < COUNT_OF(indices); i++)
        indices[i] = (uint16_t)(i / 6 * 4 + corners[i % 6]);
    gl_stream_init(gl, &self->stream, inputs, sizeof(quad_batch), 1);
    gl->GenBuffers(1, &self->indices);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, self->indices);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    self->texture = gl_texture(gl, UNIT_MODELS, GL_NEAREST);
}

void gl_instances_free(gl_api gl, gl_instances *self) {
    self->stream.program = 0; /* it was borrowed */
    gl_stream_free(gl, &self->stream);
    gl->DeleteBuffers(1, &self->indices);
    gl->DeleteTextures(1, &self->texture);
    memory_free(self->sprites.items);
    memory_free(self->seen.items);
    memory_free(self->reflected.items);
}

/* ---- The meshes ---- */

static void upload(gl_api gl, const range_pool *pool, pool_range range) {
    for (int unit = (int)range.start, end = unit + (int)range.count; unit < end;) {
        int count = min_int(end - unit, ROW_UNITS - unit % ROW_UNITS);
        gl->TexSubImage2D(GL_TEXTURE_2D, 0, unit % ROW_UNITS * UNIT_VERTICES, unit / ROW_UNITS,
                          count * UNIT_VERTICES, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                          pool->bytes + (size_t)unit * POOL_UNIT);
        unit += count;
    }
}

static bool follow_meshes(gl_api gl, gl_instances *self, const model_cache *cache,
                          islet_error *error) {
    int rows = divide_up((int)cache->meshes.capacity, ROW_UNITS);
    bool is_resized = rows != self->rows;
    gl_bind_texture(gl, UNIT_MODELS, self->texture);
    if (is_resized) {
        GLint limit = 0;
        gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
        if (rows > limit)
            return fail(error, ISLET_ERROR_LIMIT,
                        "the instances' models have too many faces for OpenGL");
        self->rows = 0;
        gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, ROW_VERTICES, rows, 0, GL_RGBA_INTEGER,
                       GL_UNSIGNED_INT, NULL);
        if (!gl_check(gl, "the instances' models", error))
            return false;
        self->rows = rows;
    }
    for (size_t i = 0; i < cache->models.count; i++) {
        const cached_model *model = &cache->models.items[i];
        for (int level = 0; level < model->level_count; level++)
            if (is_resized || model->last_built > self->updates)
                upload(gl, &cache->meshes, model->levels[level].range);
    }
    self->updates = cache->updates;
    return true;
}

/* ---- Batches ---- */

/* The finest whose window holds all of an instance. */
static int cascade_for(cascade_set *set, const placed_instance *instance) {
    float farthest = instance->distance + glms_vec3_distance(cell_to_vec3(instance->box.min),
                                                             cell_to_vec3(instance->box.max));
    int level = 0;
    while (level < MAX_LEVEL && !(set->each[level].is_used && set->each[level].reach > farthest))
        level++;
    set->each[level].instances = region_union(set->each[level].instances, instance->box);
    return level;
}

static bool add_faces(batch_list *list, allocator *memory, quad_batch batch,
                      const model_level *mesh, int face) {
    uint32_t end = mesh->first[face + 1];
    for (uint32_t quad = mesh->first[face]; quad < end; quad += BATCH_QUADS) {
        int vertex = (int)(mesh->range.start * UNIT_VERTICES + 4 * quad),
            row = vertex / ROW_VERTICES;
        batch.first_row = (float)row;
        batch.first_column = (float)(vertex % ROW_VERTICES);
        batch.quads = (float)(end - quad);
        if (!APPEND(memory, *list, batch))
            return false;
    }
    return true;
}

/* All but its quads. A mesh is in its model's space, which may not be the instance's own. */
static quad_batch batch_of(const placed_instance *instance, vec3s eye, int level,
                           int cascade_number) {
    vec3s start = cell_to_vec3(instance->start);
    quad_batch batch = {.from_eye = glms_vec3_sub(instance->origin, eye),
                        .cell = instance->scale * (float)(1 << level),
                        .cascade = (float)cascade_number,
                        .grain_origin = glms_vec3_sub(cell_to_vec3(instance->grain_origin), start),
                        .has_grain = instance->has_grain && level == 0 ? 1 : 0};
    for (int i = 0; i < 3; i++) {
        batch.axes[i] = instance->axes[i];
        batch.from_eye =
            vec3_muladd(batch.from_eye, instance->axes[i], -instance->scale * start.raw[i]);
    }
    return batch;
}

/* `cell_range` is as a lod_view's. */
static bool add_instance(batch_list *list, allocator *memory, const placed_instance *instance,
                         vec3s eye, float cell_range, int cascade_number) {
    const cached_model *model = instance->model;
    float voxels_away = region_distance(instance->box, eye) / instance->scale;
    int level = 0;
    while (level + 1 < model->level_count && voxels_away >= cell_range * (float)(2 << level))
        level++;
    quad_batch batch = batch_of(instance, eye, level, cascade_number);
    for (int face = 0; face < FACE_COUNT; face++)
        if (instance_may_show(instance, instance_position(instance, eye), face) &&
            !add_faces(list, memory, batch, &model->levels[level], face))
            return false;
    return true;
}

/* So that the list need not grow as they move, it has room for all of them, within reason. */
static size_t room_for(const instance_set *set) {
    size_t count = 0, most = 1 << 16;
    for (size_t i = 0; i < set->placed.count && count < most; i++)
        count += FACE_COUNT + set->placed.items[i].model->levels[0].first[FACE_COUNT] / BATCH_QUADS;
    return count < most ? count : most;
}

static bool list_batches(gl_instances *self, batch_list *list, const frame_data *current,
                         const pinhole *camera, float cell_range, cascade_set *cascades) {
    const islet_frame *frame = &current->frame;
    allocator *memory = current->instances.cache.grids.memory;
    raster_camera raster = raster_camera_for(camera, frame->width, frame->height);
    if (!instances_in_view(&current->instances, &raster, &self->sprites))
        return false;
    for (size_t i = 0; i < self->sprites.count; i++) {
        const placed_instance *instance = self->sprites.items[i].instance;
        if (instance->has_grain)
            self->finest_grain = min_float(
                self->finest_grain, instance->distance * raster.pixel_angle / instance->scale);
        if (!add_instance(list, memory, instance, camera->eye, cell_range,
                          cascades ? cascade_for(cascades, instance) : 0))
            return false;
    }
    return true;
}

static bool list_views(gl_instances *self, const frame_data *current, cascade_set *cascades) {
    const islet_frame *frame = &current->frame;
    allocator *memory = current->instances.cache.grids.memory;
    float range = lod_view_for(&current->pinhole, frame->height).cell_range;
    if (frame->lod != ISLET_LOD_ON)
        range *= frame->lod == ISLET_LOD_OFF ? INFINITY : UNSEEN_DETAIL;
    pinhole mirror = frame_mirror_camera(current);
    size_t room = room_for(&current->instances);
    return LIST_RESERVE(memory, self->seen, room) && LIST_RESERVE(memory, self->reflected, room) &&
           list_batches(self, &self->seen, current, &current->pinhole, range, cascades) &&
           (!current->is_reflecting || list_batches(self, &self->reflected, current, &mirror,
                                                    range / MIRROR_COARSENING, NULL));
}

bool gl_instances_prepare(gl_api gl, gl_instances *self, const frame_data *current,
                          cascade_set *cascades, islet_error *error) {
    self->seen.count = self->reflected.count = 0;
    self->finest_grain = INFINITY;
    if (current->instances.placed.count == 0)
        return true;
    if (!self->texture)
        create_objects(gl, self);
    return follow_meshes(gl, self, &current->instances.cache, error) &&
           (list_views(self, current, cascades) || fail_memory(error, "the instances' faces"));
}

void gl_instances_draw(gl_api gl, gl_instances *self, const batch_list *batches, GLuint program,
                       render_stats *stats) {
    if (batches->count == 0)
        return;
    self->stream.program = program;
    gl_stream_load(gl, &self->stream, batches->items, batches->count * sizeof *batches->items);
    gl->DrawElementsInstanced(GL_TRIANGLES, 6 * BATCH_QUADS, GL_UNSIGNED_SHORT, NULL,
                              (GLsizei)batches->count);
    stats->draw_calls++;
    stats->triangles += 2 * BATCH_QUADS * (uint64_t)batches->count;
}
