/* The Voxel Space renderer. Each worker takes a wedge of the screen, marches its lines into a
 * buffer that stays in its cache, and shades the wedge's pixels from that. */
#include "base/error.h"
#include "render/cpu/sprites.h"
#include "render/voxelspace/resolve.h"

enum { SPRITE_ROWS = 16, FEWEST_WEDGE_LINES = 32 };

/* Detail is given up where a voxel is this many pixels wide, but never nearer than NEAREST_FAR. */
static const float FAR_PIXELS = 2.5f, COARSE_PIXELS = 0.7f, NEAREST_FAR = 320;

typedef struct voxelspace {
    islet_renderer base;
    fan_layout layout;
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
    float above = max_float(camera->eye.y - (float)self->base.shot.scene->columns->highest / 2, 0);
    return sqrtf(max_float(straight * straight - above * above, 0));
}

static void draw_wedge(void *context, int item, int worker) {
    const voxelspace *self = context;
    const wedge *part = &self->layout.wedges[item];
    const workspace *space = &self->spaces[worker];
    cpu_path cpu = self->base.engine->cpu;
    for (int number = 0; number < part->line_count; number++) {
        line fan = wedge_line(&self->layout, part, number);
        fan.far_distance = self->far_distance;
        fan.coarse_distance = self->coarse_distance;
        if (fan.first < fan.last)
            KERNEL_FOR(cpu, march_line)
            (self->base.shot.scene->columns, &fan, space->entries + number * self->job.stride,
             space->floaters);
    }
    KERNEL_FOR(cpu, resolve_wedge)(&self->job, part, space->entries);
}

static void draw_sprites(void *context, int item, int worker) {
    (void)worker;
    const voxelspace *self = context;
    const screen *camera = &self->layout.camera;
    size_t start = (size_t)item * SPRITE_ROWS * (size_t)camera->width;
    canvas rows = {self->job.rows.pixels + start, self->depths + start, item * SPRITE_ROWS,
                   min_int((item + 1) * SPRITE_ROWS, camera->height)};
    sprites_draw(&self->sprites, &self->base.shot, camera, rows);
}

static bool prepare(voxelspace *self, islet_error *error) {
    const shot *view = &self->base.shot;
    allocator *memory = &self->base.engine->memory;
    int workers = pool_size(self->base.engine->pool),
        longest = max_int(view->frame.width, view->frame.height);
    int lines = clamp_int(longest / (4 * workers), FEWEST_WEDGE_LINES, MAX_WEDGE_LINES);
    screen camera = screen_for(&view->lens, view->frame.width, view->frame.height);
    lay_out_wedges(&self->layout, &camera, lines);
    self->far_distance = distance_for(self, FAR_PIXELS);
    self->coarse_distance = max_float(distance_for(self, COARSE_PIXELS), NEAREST_FAR);
    /* An odd number of cache lines, so that a row of the wedge spreads over the whole cache. */
    self->job = (resolve_job){view, &self->layout,
                              .stride = (divide_up(longest + LINE_OVERRUN, 8) | 1) * 8};
    size_t entries = (size_t)max_int(self->job.stride * lines, MAX_SHADOW_SIDE + LINE_OVERRUN);
    for (workspace *space = self->spaces; space < self->spaces + workers; space++)
        if (!RESERVE(memory, space->entries, entries) ||
            !RESERVE(memory, space->floaters, MAX_FLOATERS))
            return fail_memory(error, "Voxel Space");
    return true;
}

static bool render(islet_renderer *renderer, uint32_t *pixels, islet_error *error) {
    voxelspace *self = (voxelspace *)renderer;
    const shot *view = &renderer->shot;
    islet_engine *engine = renderer->engine;
    if (!prepare(self, error))
        return false;
    if (!RESERVE(&engine->memory, self->depths,
                 (size_t)view->frame.width * (size_t)view->frame.height) ||
        (view->frame.shadows && !shadows_update(&self->shadows, engine, view->scene,
                                                view->light.key_direction, self->spaces)))
        return fail_memory(error, "Voxel Space");
    self->job.shadows = view->frame.shadows ? &self->shadows.shown : NULL;
    self->job.rows = (canvas){pixels, self->depths, 0, view->frame.height};
    pool_for(engine->pool, self->layout.count, draw_wedge, self);
    sprites_place(&self->sprites, view, &self->layout.camera);
    pool_for(engine->pool, divide_up(view->frame.height, SPRITE_ROWS), draw_sprites, self);
    return true;
}

static bool render_depth(islet_renderer *renderer, float *distances, islet_error *error) {
    voxelspace *self = (voxelspace *)renderer;
    if (!prepare(self, error))
        return false;
    self->job.rows = (canvas){NULL, distances, 0, renderer->shot.frame.height};
    pool_for(renderer->engine->pool, self->layout.count, draw_wedge, self);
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
    static const renderer_ops ops = {"voxelspace", NEEDS_SHORE | NEEDS_COLUMNS, render,
                                     render_depth, destroy};
    return renderer_create_on_cpu(engine, &ops, sizeof(voxelspace), error);
}
