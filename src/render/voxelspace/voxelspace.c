/* The Voxel Space renderer. Each worker takes a wedge of the screen, marches its lines into a
 * buffer that stays in its cache, and copies their entries to the pixels. Then the rows are shaded.
 */
#include "base/error.h"
#include "render/cpu/sprites.h"
#include "render/voxelspace/resolve.h"

enum { BAND_ROWS = 8, FEWEST_WEDGE_LINES = 32 };

/* Detail is given up where a voxel is this many pixels wide, but never nearer than NEAREST_FAR. */
static const float FAR_PIXELS = 2.5f, COARSE_PIXELS = 0.7f, NEAREST_FAR = 320;

typedef struct voxelspace {
    islet_renderer base;
    fan_layout layout;
    tile_window window;
    resolve_job job;
    shadows shadows;
    sprites sprites;
    workspace spaces[ISLET_MAX_THREADS];
    float *depths;
    float far_distance, coarse_distance;
} voxelspace;

/* The distance over the ground at which a voxel has shrunk to this many pixels. */
static float distance_for(const voxelspace *self, float pixels) {
    const screen *camera = &self->layout.camera;
    float straight =
        max_float(1 / (pixels * camera->pixel_angle), NEAREST_FAR * FAR_PIXELS / pixels);
    float above =
        max_float(camera->eye.y - (float)self->base.current.scene->columns->highest / 2, 0);
    return sqrtf(max_float(straight * straight - above * above, 0));
}

static void draw_wedge(void *context, int item, int worker) {
    const voxelspace *self = context;
    const wedge *part = &self->layout.wedges[item];
    const workspace *space = &self->spaces[worker];
    cpu_path cpu = self->base.engine->cpu;
    line_marcher *march_line = KERNEL_FOR(cpu, march_line);
    for (int number = 0; number < part->line_count; number++) {
        line fan = wedge_line(&self->layout, part, number);
        fan.far_distance = self->far_distance;
        fan.coarse_distance = self->coarse_distance;
        if (self->job.window)
            line_through_tiles(&fan, self->job.window, 0, TILED_REACH);
        if (fan.first < fan.last)
            march_line(self->base.current.scene->columns, &fan,
                       space->entries + number * self->job.stride, space->floaters);
    }
    KERNEL_FOR(cpu, resolve_wedge)(&self->job, part, space->entries);
}

static void shade_band(void *context, int item, int worker) {
    (void)worker;
    const voxelspace *self = context;
    const screen *camera = &self->layout.camera;
    size_t start = (size_t)item * BAND_ROWS * (size_t)camera->width;
    canvas rows = {self->job.low + start, self->depths + start, item * BAND_ROWS,
                   min_int((item + 1) * BAND_ROWS, camera->height)};
    for (int y = rows.top; y < rows.bottom; y++)
        KERNEL_FOR(self->base.engine->cpu, shade_row)(&self->job, y);
    sprites_draw(&self->sprites, &self->base.current, camera, rows);
}

static void measure(void *context, int y, int worker) {
    (void)worker;
    const voxelspace *self = context;
    KERNEL_FOR(self->base.engine->cpu, measure_row)(&self->job, y);
}

static bool prepare(voxelspace *self, islet_error *error) {
    const frame_data *view = &self->base.current;
    allocator *memory = &self->base.engine->memory;
    int workers = jobs_thread_count(self->base.engine->jobs),
        longest = max_int(view->frame.width, view->frame.height);
    int lines = clamp_int(longest / (4 * workers), FEWEST_WEDGE_LINES, MAX_WEDGE_LINES);
    screen camera = screen_for(&view->pinhole, view->frame.width, view->frame.height);
    lay_out_wedges(&self->layout, &camera, lines);
    self->far_distance = distance_for(self, FAR_PIXELS);
    self->coarse_distance = max_float(distance_for(self, COARSE_PIXELS), NEAREST_FAR);

    self->job = (resolve_job){view, &self->layout,
                              .stride = odd_cache_lines(longest + LINE_OVERRUN, sizeof(entry))};
    if (view->frame.wrap) {
        self->window = window_at(view->scene->world, floor_to_int(camera.eye.x) - WINDOW_SIDE / 2,
                                 floor_to_int(camera.eye.z) - WINDOW_SIDE / 2);
        self->job.window = &self->window;
    }
    size_t entries = (size_t)max_int(self->job.stride * lines, MAX_SHADOW_SIDE + LINE_OVERRUN);
    for (workspace *space = self->spaces; space < self->spaces + workers; space++)
        if (!RESERVE(memory, space->entries, entries) ||
            !RESERVE(memory, space->floaters, MAX_FLOATERS))
            return fail_memory(error, "Voxel Space");
    return true;
}

/* The caller's buffer holds half of each pixel's entry until it is shaded. */
static bool march(voxelspace *self, void *buffer, islet_error *error) {
    const islet_frame *frame = &self->base.current.frame;
    if (!prepare(self, error))
        return false;
    if (!RESERVE(&self->base.engine->memory, self->depths,
                 (size_t)frame->width * (size_t)frame->height))
        return fail_memory(error, "Voxel Space");
    self->job.low = buffer;
    self->job.high = (uint32_t *)self->depths;
    parallel_for(self->base.engine->jobs, self->layout.count, draw_wedge, self);
    return true;
}

static bool render(islet_renderer *renderer, uint32_t *pixels, islet_error *error) {
    voxelspace *self = (voxelspace *)renderer;
    const frame_data *view = &renderer->current;
    if (!march(self, pixels, error))
        return false;
    if (view->frame.shadows && !shadows_update(&self->shadows, renderer->engine, view->scene,
                                               view->light.key_direction, self->spaces))
        return fail_memory(error, "the shadows");
    self->job.shadows = view->frame.shadows ? &self->shadows.shown : NULL;
    self->sprites.sun_at = KERNEL_FOR(renderer->engine->cpu, read_shadow);
    self->sprites.sun_context = self->job.shadows;
    sprites_place(&self->sprites, view, &self->layout.camera);
    parallel_for(renderer->engine->jobs, divide_up(view->frame.height, BAND_ROWS), shade_band,
                 self);
    return true;
}

static bool render_depth(islet_renderer *renderer, float *distances, islet_error *error) {
    if (!march((voxelspace *)renderer, distances, error))
        return false;
    parallel_for(renderer->engine->jobs, renderer->current.frame.height, measure, renderer);
    return true;
}

static void destroy(islet_renderer *renderer) {
    voxelspace *self = (voxelspace *)renderer;
    for (int i = 0; i < ISLET_MAX_THREADS; i++) {
        memory_free(self->spaces[i].entries);
        memory_free(self->spaces[i].floaters);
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
