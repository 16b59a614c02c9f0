/* The ray tracer. A plain picture is one pass, shared among the workers in bands. A photograph is
 * many passes, each with a jittered thin-lens camera, averaged in an accumulation buffer. */
#include "render/raytrace/raytracer.h"

#include "base/error.h"
#include "render/cpu/sprites.h"
#include "render/raytrace/band.h"
#include "render/raytrace/path_tracing.h"

#include <assert.h>

enum { PLAIN_PICTURE = -1 };

/* A pixel's samples, summed in linear colour. 65536 of them fit. */
typedef struct sample_sum {
    uint32_t channels[4];
} sample_sum;

typedef struct raytracer {
    islet_renderer base;
    trace_pass pass;
    int sample; /* which of a photograph's, or PLAIN_PICTURE */
    sprite_list sprites;
    uint32_t *pixels;
    float *depths;  /* the caller's for a depth pass; else `scratch` */
    float *scratch; /* one band for each worker */
    sample_sum *accumulation;
} raytracer;

/* ---- Photographs ---- */

/* Adds sample `number` to a pixel's sum, and returns the mean so far, encoded. */
static uint32_t accumulate_and_resolve(sample_sum *sum, uint32_t sample, int number) {
    if (number == 0)
        *sum = (sample_sum){0};
    sum->channels[3] += sample >> 24;
    float opacity = (float)sum->channels[3] / (float)(number + 1);
    uint32_t pixel = (uint32_t)(opacity + 0.5f) << 24;
    for (int i = 0; i < 3; i++) {
        uint32_t encoded = sample >> 8 * i & 255;
        sum->channels[i] += encoded * encoded;
        float linear = (float)sum->channels[i] / (float)(number + 1);
        pixel |= (uint32_t)(sqrtf(linear * opacity / 255) + 0.5f) << 8 * i;
    }
    return pixel;
}

/* Moves the eye within the lens and the rays within their pixels. The whole picture moves alike, so
 * that packets keep together. */
static void jitter_camera(raster_camera *camera, const islet_frame *frame, int number) {
    pixel_sampler sampler = {.sample = number};
    float radius = frame->aperture / 2 * sqrtf(sampler_number(sampler, 2)) / camera->pixel_angle;
    float angle = 2 * PI * sampler_number(sampler, 3);
    vec3s shift = vec3_muladd(glms_vec3_scale(camera->across, radius * cosf(angle)), camera->down,
                              radius * sinf(angle));
    float focus = glms_vec3_distance(vec3_from(frame->camera.target), camera->eye);
    camera->eye = glms_vec3_add(camera->eye, shift);
    camera->corner = vec3_muladd(camera->corner, shift, -1 / focus);
    camera->corner = vec3_muladd(camera->corner, camera->across, sampler_number(sampler, 0) - 0.5f);
    camera->corner = vec3_muladd(camera->corner, camera->down, sampler_number(sampler, 1) - 0.5f);
}

/* ---- Passes ---- */

static void run_band(void *context, int item, int worker) {
    raytracer *self = context;
    const trace_pass *pass = &self->pass;
    size_t band_area = (size_t)pass->camera.width * PACKET_SIDE, start = (size_t)item * band_area;
    pixel_band rows = {.top = item * PACKET_SIDE,
                       .bottom = min_int((item + 1) * PACKET_SIDE, pass->camera.height),
                       .depth_stride = pass->camera.width};
    rows.depths = self->depths + (pass->depth_only ? start : (size_t)worker * band_area);
    rows.pixels = pass->depth_only ? NULL : self->pixels + start;
    if (self->sample == PLAIN_PICTURE)
        KERNEL_FOR(self->base.engine->cpu, trace_band)(pass, rows);
    else
        KERNEL_FOR(self->base.engine->cpu, sample_band)(pass, self->sample, rows);
    if (pass->depth_only)
        return;
    sprites_draw(&self->sprites, pass->current, &pass->camera, rows);
    if (self->sample == PLAIN_PICTURE)
        return;
    for (int i = 0; i < (rows.bottom - rows.top) * pass->camera.width; i++)
        rows.pixels[i] = accumulate_and_resolve(&self->accumulation[start + (size_t)i],
                                                rows.pixels[i], self->sample);
}

static void run_pass(raytracer *self, int sample, bool depth_only) {
    const frame_data *current = &self->base.current;
    self->pass = (trace_pass){
        current, raster_camera_for(&current->pinhole, current->frame.width, current->frame.height),
        depth_only};
    self->sample = sample;
    if (sample != PLAIN_PICTURE)
        jitter_camera(&self->pass.camera, &current->frame, sample);
    self->sprites.sun_at = cast_shadow_ray;
    self->sprites.sun_context = current;
    if (!depth_only)
        sprites_place(&self->sprites, current, &self->pass.camera);
    parallel_for(self->base.engine->jobs, divide_up(current->frame.height, PACKET_SIDE), run_band,
                 self);
}

bool raytracer_accumulate(islet_renderer *renderer, int number, uint32_t *pixels,
                          islet_error *error) {
    assert(renderer->ops == &raytracer_ops && number >= PLAIN_PICTURE);
    raytracer *self = (raytracer *)renderer;
    allocator *memory = &renderer->engine->memory;
    size_t width = (size_t)renderer->current.frame.width,
           height = (size_t)renderer->current.frame.height;
    size_t workers = (size_t)jobs_thread_count(renderer->engine->jobs);
    if (!RESERVE(memory, self->scratch, width * PACKET_SIDE * workers))
        return fail_memory(error, "the picture");
    if (number == 0 && !RESERVE(memory, self->accumulation, width * height))
        return fail_memory(error, "the picture");
    assert(number == PLAIN_PICTURE || self->accumulation);
    self->pixels = pixels;
    self->depths = self->scratch;
    run_pass(self, number, false);
    return true;
}

static bool render(islet_renderer *renderer, uint32_t *pixels, islet_error *error) {
    int samples = renderer->current.frame.samples;
    if (samples == 0)
        return raytracer_accumulate(renderer, PLAIN_PICTURE, pixels, error);
    for (int number = 0; number < samples; number++) {
        if (!raytracer_accumulate(renderer, number, pixels, error))
            return false;
        if (renderer->progress)
            renderer->progress((float)(number + 1) / (float)samples);
    }
    return true;
}

static bool render_depth(islet_renderer *renderer, float *distances, islet_error *error) {
    (void)error;
    ((raytracer *)renderer)->depths = distances;
    run_pass((raytracer *)renderer, PLAIN_PICTURE, true);
    return true;
}

static void destroy(islet_renderer *renderer) {
    raytracer *self = (raytracer *)renderer;
    memory_free(self->scratch);
    memory_free(self->accumulation);
    memory_free(self);
}

const renderer_ops raytracer_ops = {
    "raytrace", NEEDS_SHORE | NEEDS_TREE, render, render_depth, destroy, .wraps = false};

islet_renderer *islet_renderer_create_raytrace(islet_engine *engine, islet_error *error) {
    return renderer_create_on_cpu(engine, &raytracer_ops, sizeof(raytracer), error);
}
