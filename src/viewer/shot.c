/* Steps the path tracer through a still, or has any other renderer draw it at once. */
#include "viewer/shot.h"

#include "render/alpha.h"
#include "viewer/display.h"

static const double SECONDS_PER_STEP = 0.025;

shot shot_beside(const display *output, islet_scene *scene) {
    bool has_twin = output->kind != RENDERER_GL;
    return (shot){has_twin ? renderer_create(output->engine, output->kind, NULL, NULL)
                           : output->renderer,
                  scene, .owns_renderer = has_twin};
}

static bool start_tracing(shot *self, const islet_frame *frame, image *picture,
                          islet_error *error) {
    if (!self->tracer)
        self->tracer = photograph_create(self->renderer->engine);
    if (!self->tracer)
        return fail_memory(error, "the photograph");
    self->progress = 0;
    self->is_tracing = renderer_begin(self->renderer, self->scene, frame, error) &&
                       photograph_begin(self->tracer, &self->renderer->current, PHOTOGRAPH_STILL,
                                        picture->pixels, error);
    return self->is_tracing;
}

static bool trace(shot *self, const islet_frame *frame, const image *picture, islet_error *error) {
    if (!photograph_advance(self->tracer, SECONDS_PER_STEP, error))
        return false;
    photograph_state state = photograph_state_of(self->tracer);
    self->progress = state.progress;
    self->is_tracing = !state.is_finished;
    for (size_t i = 0; state.is_finished && frame->transparent && i < image_area(picture); i++)
        picture->pixels[i] = pixel_unpremultiply(picture->pixels[i]);
    return true;
}

bool shot_step(shot *self, const islet_frame *frame, image *picture, islet_error *error) {
    if (self->is_tracing)
        return trace(self, frame, picture, error);
    if (!image_resize(picture, &self->renderer->engine->memory, frame->width, frame->height, error))
        return false;
    if (self->renderer->ops->takes_photographs && frame_is_photograph(frame))
        return start_tracing(self, frame, picture, error);
    self->progress = 1;
    return islet_render(self->renderer, self->scene, frame, picture->pixels, error);
}

void shot_free(shot *self) {
    photograph_destroy(self->tracer);
    if (self->owns_renderer)
        islet_renderer_destroy(self->renderer);
    *self = (shot){0};
}
