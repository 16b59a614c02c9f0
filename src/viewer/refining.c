/* Gives a photograph its share of each frame, and swaps in each picture that it finishes. */
#include "viewer/refining.h"

/* With the overlay and presenting, that fits a frame at 60 a second. */
static const double SECONDS_PER_FRAME = 0.012;

static bool start(refining *self, islet_renderer *renderer, islet_scene *scene,
                  const islet_frame *frame) {
    islet_engine *engine = renderer->engine;
    if (!self->tracer)
        self->tracer = photograph_create(engine);
    return self->tracer && renderer_begin(renderer, scene, frame, NULL) &&
           image_resize(&self->unfinished, &engine->memory, frame->width, frame->height, NULL) &&
           photograph_begin(self->tracer, &renderer->current, PHOTOGRAPH_REFINING,
                            self->unfinished.pixels, NULL);
}

static bool show_picture(refining *self, islet_engine *engine, image *shown) {
    const image *made = &self->unfinished;
    if (!image_resize(shown, &engine->memory, made->width, made->height, NULL))
        return false;
    image_stretch(engine->jobs, made, shown);
    return true;
}

static refining_stage work(refining *self, islet_engine *engine, image *shown) {
    if (!photograph_advance(self->tracer, SECONDS_PER_FRAME, NULL))
        return REFINING_FAILED;
    photograph_state state = photograph_state_of(self->tracer);
    if (state.samples_shown > self->samples_shown && !show_picture(self, engine, shown))
        return REFINING_FAILED;
    self->samples_shown = state.samples_shown;
    self->progress = state.progress;
    return state.is_finished ? REFINING_DONE : REFINING_ON;
}

void refining_advance(refining *self, islet_renderer *renderer, islet_scene *scene,
                      const islet_frame *frame, image *shown) {
    if (self->is_held)
        return;
    if (self->stage == REFINING_OFF)
        self->stage = start(self, renderer, scene, frame) ? REFINING_ON : REFINING_FAILED;
    else if (self->stage == REFINING_ON)
        self->stage = work(self, renderer->engine, shown);
    if (self->stage == REFINING_FAILED)
        refining_free(self);
}

void refining_stop(refining *self) {
    self->stage = REFINING_OFF;
    self->samples_shown = 0;
    self->progress = 0;
}

void refining_free(refining *self) {
    photograph_destroy(self->tracer);
    self->tracer = NULL;
    image_free(&self->unfinished);
}
