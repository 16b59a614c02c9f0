/* The ray tracer. A plain picture is one pass, shared among the workers in bands. A photograph is
 * the work of render/photo/. */
#include "base/error.h"
#include "render/cpu/sprites.h"
#include "render/photo/photograph.h"
#include "render/raytrace/band.h"
#include "world/ray.h"

typedef struct raytracer {
    islet_renderer base;
    trace_pass pass;
    sprite_list sprites;
    uint32_t *pixels;
    float *depths;           /* the caller's for a depth pass; else `scratch` */
    float *scratch;          /* one band for each worker */
    photograph *path_traced; /* made when first wanted */
} raytracer;

/* ---- Plain pictures ---- */

/* A shadow_query whose context is a frame_data. */
static float cast_shadow_ray(const void *context, vec3s point) {
    const frame_data *current = context;
    const islet_scene *scene = current->scene;
    ray line = ray_from(point.raw, current->light.key_direction.raw);
    ray_hit blocker;
    bool is_blocked = ray_walk(&line, scene->world->size, INFINITY, tree_empty_side,
                               scene_opaque_tree(scene), &blocker);
    return is_blocked ? 0 : 1;
}

static void run_band(void *context, int item, int worker) {
    raytracer *self = context;
    const trace_pass *pass = &self->pass;
    size_t band_area = (size_t)pass->camera.width * PACKET_SIDE, start = (size_t)item * band_area;
    pixel_band rows = {.top = item * PACKET_SIDE,
                       .bottom = min_int((item + 1) * PACKET_SIDE, pass->camera.height),
                       .depth_stride = pass->camera.width};
    rows.depths = self->depths + (pass->depth_only ? start : (size_t)worker * band_area);
    rows.pixels = pass->depth_only ? NULL : self->pixels + start;
    KERNEL_FOR(self->base.engine->cpu, trace_band)(pass, rows);
    if (!pass->depth_only)
        sprites_draw(&self->sprites, pass->current, &pass->camera, rows);
}

static bool run_pass(raytracer *self, bool depth_only) {
    const frame_data *current = &self->base.current;
    self->pass = (trace_pass){
        current, raster_camera_for(&current->pinhole, current->frame.width, current->frame.height),
        depth_only};
    self->sprites.sun_at = cast_shadow_ray;
    self->sprites.sun_context = current;
    if (!instances_build_tree(&self->base.current.instances))
        return false;
    if (!depth_only && !sprites_place(&self->sprites, current, &self->pass.camera))
        return false;
    parallel_for(self->base.engine->jobs, divide_up(current->frame.height, PACKET_SIDE), run_band,
                 self);
    self->base.stats.rays = (uint64_t)current->frame.width * (uint64_t)current->frame.height;
    return true;
}

/* ---- Photographs ---- */

static bool have_photograph(raytracer *self, islet_error *error) {
    if (!self->path_traced)
        self->path_traced = photograph_create(self->base.engine);
    return self->path_traced || fail_memory(error, "the photograph");
}

static bool take_photograph(raytracer *self, uint32_t *pixels, islet_error *error) {
    if (!have_photograph(self, error) ||
        !photograph_begin(self->path_traced, &self->base.current, PHOTOGRAPH_STILL, pixels, error))
        return false;
    while (!photograph_state_of(self->path_traced).is_finished)
        if (!photograph_advance(self->path_traced, INFINITY, error))
            return false;
    return true;
}

/* ---- The renderer ---- */

static bool render(islet_renderer *renderer, uint32_t *pixels, islet_error *error) {
    raytracer *self = (raytracer *)renderer;
    if (frame_is_photograph(&renderer->current.frame))
        return take_photograph(self, pixels, error);
    size_t band_area = (size_t)renderer->current.frame.width * PACKET_SIDE;
    size_t workers = (size_t)jobs_thread_count(renderer->engine->jobs);
    if (!RESERVE(&renderer->engine->memory, self->scratch, band_area * workers))
        return fail_memory(error, "the picture");
    self->pixels = pixels;
    self->depths = self->scratch;
    return run_pass(self, false) || fail_memory(error, "the picture");
}

static bool render_depth(islet_renderer *renderer, float *distances, islet_error *error) {
    raytracer *self = (raytracer *)renderer;
    const islet_frame *frame = &renderer->current.frame;
    if (frame->projection != ISLET_PERSPECTIVE || frame->surface != ISLET_SURFACE_BLOCKS ||
        (frame_is_photograph(frame) && frame->instance_count > 0))
        return have_photograph(self, error) &&
               photograph_depth(self->path_traced, &renderer->current, distances, error);
    self->depths = distances;
    return run_pass(self, true) || fail_memory(error, "the depth pass");
}

static void destroy(islet_renderer *renderer) {
    raytracer *self = (raytracer *)renderer;
    sprites_free(&self->sprites);
    memory_free(self->scratch);
    photograph_destroy(self->path_traced);
    memory_free(self);
}

static const renderer_ops raytracer_ops = {"raytrace", NEEDS_SHORE | NEEDS_LAMPS | NEEDS_TREE,
                                           render,     render_depth,
                                           destroy,    .takes_photographs = true};

islet_renderer *islet_renderer_create_raytrace(islet_engine *engine, islet_error *error) {
    return renderer_create_on_cpu(engine, &raytracer_ops, sizeof(raytracer), error);
}
