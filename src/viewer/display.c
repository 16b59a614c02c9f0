#include "viewer/display.h"

#include "base/error.h"
#include "base/image.h"
#include "base/os/system.h"
#include "render/gl/gl_renderer.h"
#include "render/raytrace/raytracer.h"

#include <assert.h>

bool display_make(display *self, renderer_kind kind, islet_error *error) {
    if (kind == RENDERER_GL && window_graphics(self->window) != GRAPHICS_CORE)
        return fail(error, ISLET_ERROR_GRAPHICS, "cannot draw with gl: %s",
                    window_why_not_core(self->window)->message);
    if (!self->made[kind])
        self->made[kind] = renderer_create(self->engine, kind, window_loader(), error);
    if (self->made[kind] && kind == RENDERER_GL && !self->gl_overlay)
        self->gl_overlay = gl_overlay_create(as_gl(self->made[kind]), error);
    return self->made[kind] && (kind != RENDERER_GL || self->gl_overlay);
}

bool display_use(display *self, renderer_kind kind, islet_error *error) {
    if (!display_make(self, kind, error))
        return false;
    self->kind = kind;
    self->renderer = self->made[kind];
    return true;
}

void display_forget(display *self, renderer_kind kind) {
    assert(kind != self->kind);
    if (kind == RENDERER_GL) {
        gl_overlay_destroy(self->gl_overlay);
        self->gl_overlay = NULL;
    }
    islet_renderer_destroy(self->made[kind]);
    self->made[kind] = NULL;
}

/* A GPU whose driver rejects our shaders is no reason not to start. */
static bool use_the_best(display *self, islet_surface drawn, islet_error *error) {
    if (drawn != ISLET_SURFACE_BLOCKS && display_use(self, RENDERER_GL, NULL))
        return true;
    bool core = window_graphics(self->window) == GRAPHICS_CORE;
    renderer_kind kind =
        renderer_choose(core ? window_loader() : NULL, window_why_not_core(self->window));
    return display_use(self, kind, error) ||
           (kind == RENDERER_GL && display_use(self, renderer_choose(NULL, error), error));
}

bool display_open(display *self, islet_engine *engine, renderer_kind wanted, islet_surface drawn,
                  int width, int height, const char *title, islet_error *error) {
    self->engine = engine;
    self->window = window_open(&engine->memory, width, height, title, error);
    if (!self->window || !(wanted == RENDERER_AUTO ? use_the_best(self, drawn, error)
                                                   : display_use(self, wanted, error)))
        return false;
    window_set_vsync(self->window, true);
    bool prefer_gl =
        window_graphics(self->window) != GRAPHICS_NONE &&
        (getenv("ISLET_PRESENT_GL") || !gl_device_is_software(gl_device_name(window_loader())));
    self->presenter = presenter_create(&engine->memory, self->window, prefer_gl, error);
    return self->presenter != NULL;
}

void display_close(display *self) {
    gl_overlay_destroy(self->gl_overlay);
    for (int kind = 0; kind < RENDERER_KINDS; kind++)
        islet_renderer_destroy(self->made[kind]);
    image_free(&self->picture);
    presenter_destroy(self->presenter);
    window_close(self->window);
}

/* A software driver's timer queries miss nearly all its work, so there we wait and use the clock.
 */
static bool draw_with_gl(display *self, islet_scene *scene, const islet_frame *frame,
                         const overlay *hud, window_state state, frame_cost *cost,
                         islet_error *error) {
    gl_renderer *renderer = as_gl(self->renderer);
    gl_api gl = &renderer->gl;
    double start = system_seconds();
    if (renderer->base.on_gpu)
        gl_timer_begin(gl, &renderer->timer);
    bool drawn = gl_draw_to_window(renderer, scene, frame, state.width, state.height, error);
    if (drawn)
        gl_overlay_draw(self->gl_overlay, hud, state.width, state.height);
    gl_timer_end(gl, &renderer->timer);
    *cost = (frame_cost){.cpu = system_seconds() - start, .gpu = renderer->timer.seconds};
    if (!renderer->base.on_gpu && gl_wait(gl))
        cost->gpu = system_seconds() - start;
    cost->work = cost->gpu > 0 ? fmax(cost->cpu, cost->gpu) : 0;
    window_swap(self->window);
    return drawn;
}

static bool expose(display *self, islet_scene *scene, const islet_frame *frame,
                   islet_error *error) {
    return self->exposures >= frame->samples ||
           (renderer_begin(self->renderer, scene, frame, error) &&
            raytracer_accumulate(self->renderer, self->exposures++, self->picture.pixels, error));
}

static bool fill_canvas(display *self, islet_scene *scene, const islet_frame *frame,
                        const image *canvas, islet_error *error) {
    bool photograph = frame->samples > 0;
    if (!photograph && frame->width == canvas->width && frame->height == canvas->height)
        return islet_render(self->renderer, scene, frame, canvas->pixels, error);
    if (!image_resize(&self->picture, &self->engine->memory, frame->width, frame->height, error) ||
        !(photograph ? expose(self, scene, frame, error)
                     : islet_render(self->renderer, scene, frame, self->picture.pixels, error)))
        return false;
    image_stretch(self->engine->jobs, &self->picture, canvas);
    return true;
}

bool display_draw(display *self, islet_scene *scene, const islet_frame *frame, const overlay *hud,
                  window_state state, frame_cost *cost, islet_error *error) {
    if (frame->samples == 0)
        self->exposures = 0;
    if (self->kind == RENDERER_GL)
        return draw_with_gl(self, scene, frame, hud, state, cost, error);
    double start = system_seconds();
    const image *canvas = presenter_canvas(self->presenter, state.width, state.height, error);
    if (!canvas || !fill_canvas(self, scene, frame, canvas, error))
        return false;
    overlay_paint(hud, canvas);
    *cost = (frame_cost){.cpu = system_seconds() - start};
    presenter_show(self->presenter);
    cost->work = presenter_waits_for_vsync(self->presenter) ? cost->cpu : system_seconds() - start;
    return true;
}
