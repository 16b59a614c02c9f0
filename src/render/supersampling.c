/* Ordered-grid supersampling. Samples are averaged in linear light, as a lens would, so that an
 * edge against the sky does not darken. */
#include "render/supersampling.h"

#include "base/image.h"

#include <assert.h>

/* With a depth for each, that is half a gigabyte. */
enum { MAX_SAMPLED_AREA = 8192 * 8192 };

static bool fits(const islet_frame *frame, int factor) {
    int width = factor * frame->width, height = factor * frame->height;
    return max_int(width, height) <= ISLET_MAX_RESOLUTION && width * height <= MAX_SAMPLED_AREA;
}

int supersampling_factor(const islet_renderer *renderer, const islet_frame *frame) {
    if (renderer->ops->takes_photographs && frame_is_photograph(frame))
        return 1;
    int factor = max_int(frame->supersample, 1);
    while (factor > 1 && !fits(frame, factor))
        factor--;
    return factor;
}

/* ---- Averaging ---- */

typedef struct averaging {
    image samples, picture;
    int factor;
} averaging;

/* Colours are encoded by a square root and then premultiplied, so a sample's light is its square
 * over its opacity. */
static uint32_t average_block(const averaging *self, int x, int y) {
    float linear[3] = {0}, opacity = 0;
    for (int row = 0; row < self->factor; row++) {
        const uint32_t *samples = image_row(&self->samples, y * self->factor + row);
        for (int column = 0; column < self->factor; column++) {
            uint32_t sample = samples[x * self->factor + column];
            float alpha = (float)(sample >> 24), weight = 1 / max_float(alpha, 1);
            opacity += alpha;
            for (int i = 0; i < 3; i++) {
                float encoded = (float)(sample >> 8 * i & 255);
                linear[i] += encoded * encoded * weight;
            }
        }
    }
    float share = 1 / (float)(self->factor * self->factor);
    uint32_t pixel = (uint32_t)(opacity * share + 0.5f) << 24;
    for (int i = 0; i < 3; i++)
        pixel |= (uint32_t)min_float(sqrtf(linear[i] * opacity) * share + 0.5f, 255) << 8 * i;
    return pixel;
}

static void average_row(void *context, int y, int worker) {
    (void)worker;
    const averaging *self = context;
    uint32_t *pixels = image_row(&self->picture, y);
    for (int x = 0; x < self->picture.width; x++)
        pixels[x] = average_block(self, x, y);
}

/* ---- Drawing ---- */

/* Renderers dim a point that is under a pixel in radius, and draw it at that size. Doing so here
 * for the finished picture's pixels keeps the stars as bright as they are without supersampling. */
static void widen_small_points(frame_data *current, int picture_height) {
    const pinhole *view = &current->pinhole;
    float pixel_angle = pixel_angle_of(view, picture_height);
    for (int i = 0; i < current->point_count; i++) {
        scene_point *point = &current->points[i];
        vec3s from_eye = vec3_muladd(point->position, view->eye, -point->w);
        float pixel = pixel_angle * glms_vec3_dot(from_eye, view->forward);
        if (!(point->radius > 0 && point->radius < pixel))
            continue;
        float opacity = (float)(point->colour >> 24) * point->radius / pixel;
        point->colour = (point->colour & 0xffffff) | (uint32_t)(opacity + 0.5f) << 24;
        point->radius = pixel;
    }
}

bool supersampling_render(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                          uint32_t *pixels, islet_error *error) {
    int factor = supersampling_factor(renderer, frame);
    assert(pixels && factor > 1);
    islet_frame large = *frame;
    large.width *= factor;
    large.height *= factor;
    if (!renderer_begin(renderer, scene, &large, error))
        return false;
    widen_small_points(&renderer->current, frame->height);

    averaging work = {.picture = {frame->width, frame->height, pixels}, .factor = factor};
    islet_engine *engine = renderer->engine;
    bool drawn = image_resize(&work.samples, &engine->memory, large.width, large.height, error) &&
                 renderer->ops->render(renderer, work.samples.pixels, error);
    if (drawn)
        parallel_for(engine->jobs, frame->height, average_row, &work);
    image_free(&work.samples);
    return drawn;
}
