/* The Voxel Space renderer. Each worker takes a wedge of the screen, marches its lines into a
 * buffer that stays in its cache, and copies their hits to the pixels. Then the rows are shaded. */
#include "base/error.h"
#include "render/cpu/sprites.h"
#include "render/voxelspace/resolve.h"

enum { BAND_ROWS = 8, FEWEST_WEDGE_LINES = 32 };

/* Detail is given up where a voxel is this many pixels wide, but never nearer than NEAREST_FAR. */
static const float FAR_PIXELS = 2.5f, COARSE_PIXELS = 0.7f, NEAREST_FAR = 320;

typedef struct voxelspace {
    islet_renderer base;
    wedge_layout layout;
    wrap_area area;
    resolve_pass pass;
    cpu_shadows shadows;
    sprite_list sprites;
    march_buffers buffers[ISLET_MAX_THREADS];
    float *depths;
    float far_distance, coarse_distance;
} voxelspace;

/* The distance over the ground at which a voxel has shrunk to this many pixels. */
static float distance_for(const voxelspace *self, float pixels) {
    const raster_camera *camera = &self->layout.camera;
    float straight =
        max_float(1 / (pixels * camera->pixel_angle), NEAREST_FAR * FAR_PIXELS / pixels);
    float above =
        max_float(camera->eye.y - (float)self->base.current.scene->columns->highest / 2, 0);
    return sqrtf(max_float(straight * straight - above * above, 0));
}

static void draw_wedge(void *context, int item, int worker) {
    const voxelspace *self = context;
    const wedge *slice = &self->layout.wedges[item];
    const march_buffers *own = &self->buffers[worker];
    cpu_path cpu = self->base.engine->cpu;
    march_line_function *march_line = KERNEL_FOR(cpu, march_line);
    for (int number = 0; number < slice->line_count; number++) {
        ray_fan fan = wedge_line(&self->layout, slice, number);
        fan.far_distance = self->far_distance;
        fan.coarse_distance = self->coarse_distance;
        if (self->pass.area)
            fan_over_tiles(&fan, self->pass.area, 0, TILED_REACH);
        if (fan.first < fan.last)
            march_line(self->base.current.scene->columns, &fan,
                       own->hits + number * self->pass.stride, own->floating);
    }
    KERNEL_FOR(cpu, resolve_wedge)(&self->pass, slice, own->hits);
}

static void shade_band(void *context, int item, int worker) {
    (void)worker;
    const voxelspace *self = context;
    const raster_camera *camera = &self->layout.camera;
    size_t start = (size_t)item * BAND_ROWS * (size_t)camera->width;
    pixel_band rows = {self->pass.low + start, self->depths + start, item * BAND_ROWS,
                       min_int((item + 1) * BAND_ROWS, camera->height)};
    for (int y = rows.top; y < rows.bottom; y++)
        KERNEL_FOR(self->base.engine->cpu, shade_row)(&self->pass, y);
    sprites_draw(&self->sprites, &self->base.current, camera, rows);
}

static void write_distances(void *context, int y, int worker) {
    (void)worker;
    const voxelspace *self = context;
    KERNEL_FOR(self->base.engine->cpu, distance_row)(&self->pass, y);
}

static bool prepare(voxelspace *self, islet_error *error) {
    const frame_data *current = &self->base.current;
    allocator *memory = &self->base.engine->memory;
    int workers = jobs_thread_count(self->base.engine->jobs),
        longest = max_int(current->frame.width, current->frame.height);
    int lines = clamp_int(longest / (4 * workers), FEWEST_WEDGE_LINES, MAX_WEDGE_LINES);
    raster_camera camera =
        raster_camera_for(&current->pinhole, current->frame.width, current->frame.height);
    lay_out_wedges(&self->layout, &camera, lines);
    self->far_distance = distance_for(self, FAR_PIXELS);
    self->coarse_distance = max_float(distance_for(self, COARSE_PIXELS), NEAREST_FAR);

    self->pass =
        (resolve_pass){current, &self->layout,
                       .stride = odd_cache_lines(longest + LINE_OVERRUN, sizeof(packed_hit))};
    if (current->frame.wrap) {
        self->area =
            wrap_area_at(current->scene->world, floor_to_int(camera.eye.x) - WRAP_AREA_SIDE / 2,
                         floor_to_int(camera.eye.z) - WRAP_AREA_SIDE / 2);
        self->pass.area = &self->area;
    }
    size_t hits = (size_t)max_int(self->pass.stride * lines, MAX_SHADOW_SIDE + LINE_OVERRUN);
    for (march_buffers *own = self->buffers; own < self->buffers + workers; own++)
        if (!RESERVE(memory, own->hits, hits) ||
            !RESERVE(memory, own->floating, MAX_FLOATING_SPANS))
            return fail_memory(error, "Voxel Space");
    return true;
}

/* The caller's buffer holds the low word of each pixel's hit until it is shaded. */
static bool march(voxelspace *self, void *buffer, islet_error *error) {
    const islet_frame *frame = &self->base.current.frame;
    if (!prepare(self, error))
        return false;
    if (!RESERVE(&self->base.engine->memory, self->depths,
                 (size_t)frame->width * (size_t)frame->height))
        return fail_memory(error, "Voxel Space");
    self->pass.low = buffer;
    self->pass.high = (uint32_t *)self->depths;
    parallel_for(self->base.engine->jobs, self->layout.count, draw_wedge, self);
    return true;
}

static bool render(islet_renderer *renderer, uint32_t *pixels, islet_error *error) {
    voxelspace *self = (voxelspace *)renderer;
    const frame_data *current = &renderer->current;
    if (!march(self, pixels, error))
        return false;
    if (current->frame.shadows && !shadows_update(&self->shadows, renderer->engine, current->scene,
                                                  current->light.key_direction, self->buffers))
        return fail_memory(error, "the shadows");
    self->pass.shadows = current->frame.shadows ? &self->shadows.front : NULL;
    self->sprites.sun_at = KERNEL_FOR(renderer->engine->cpu, read_shadow);
    self->sprites.sun_context = self->pass.shadows;
    sprites_place(&self->sprites, current, &self->layout.camera);
    parallel_for(renderer->engine->jobs, divide_up(current->frame.height, BAND_ROWS), shade_band,
                 self);
    return true;
}

static bool render_depth(islet_renderer *renderer, float *distances, islet_error *error) {
    if (!march((voxelspace *)renderer, distances, error))
        return false;
    parallel_for(renderer->engine->jobs, renderer->current.frame.height, write_distances, renderer);
    return true;
}

static void destroy(islet_renderer *renderer) {
    voxelspace *self = (voxelspace *)renderer;
    for (int i = 0; i < ISLET_MAX_THREADS; i++) {
        memory_free(self->buffers[i].hits);
        memory_free(self->buffers[i].floating);
    }
    shadows_free(&self->shadows);
    memory_free(self->depths);
    memory_free(self);
}

islet_renderer *islet_renderer_create_voxelspace(islet_engine *engine, islet_error *error) {
    static const renderer_ops ops = {
        "voxelspace", NEEDS_SHORE | NEEDS_COLUMNS, render, render_depth, destroy, .wraps = true};
    return renderer_create_on_cpu(engine, &ops, sizeof(voxelspace), error);
}
