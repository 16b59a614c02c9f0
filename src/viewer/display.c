#include "viewer/display.h"

#include "base/system.h"

bool display_open(display *self, islet_engine *engine, int width, int height, const char *title,
                  islet_error *error) {
    self->window = window_open(&engine->memory, width, height, title, error);
    if (!self->window)
        return false;
    window_set_vsync(self->window, true);
    self->renderer = islet_renderer_create_gl(engine, window_loader(), error);
    return self->renderer != NULL;
}

void display_close(display *self) {
    islet_renderer_destroy(self->renderer);
    window_close(self->window);
}

/* A software driver's timer queries miss nearly all its work, so there we wait and use the clock.
 */
bool display_draw(display *self, islet_scene *scene, const islet_frame *frame, const overlay *hud,
                  window_state state, frame_cost *cost, islet_error *error) {
    gl_renderer *renderer = as_gl(self->renderer);
    gl_api gl = &renderer->gl;
    double start = system_seconds();
    if (renderer->base.on_gpu)
        gl_timer_begin(gl, &renderer->timer);
    bool drawn = gl_draw_to_window(renderer, scene, frame, state.width, state.height, error);
    if (drawn)
        gl_overlay_draw(gl, &renderer->overlay, hud, state.width, state.height,
                        &renderer->base.stats);
    gl_timer_end(gl, &renderer->timer);
    *cost = (frame_cost){system_seconds() - start, renderer->timer.seconds};
    if (!renderer->base.on_gpu) {
        gl->Finish();
        cost->gpu = system_seconds() - start;
    }
    window_swap(self->window);
    return drawn;
}
