/* Chooses and makes renderers, and gets their pictures into the window: OpenGL's directly, and the
 * CPU's through a presenter. */
#include "viewer/display.h"

#include "base/error.h"
#include "base/image.h"
#include "base/os/system.h"
#include "render/gl/gl_renderer.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

/* What a CPU renderer's frame may spend on meshes that can wait, in seconds. */
static const double CPU_PATIENCE = 0.004;

islet_renderer *renderer_create(islet_engine *engine, renderer_kind kind, islet_gl_loader loader,
                                islet_error *error) {
    if (kind == RENDERER_GL)
        return islet_renderer_create_gl(engine, loader, error);
    if (kind == RENDERER_RAYTRACE)
        return islet_renderer_create_raytrace(engine, error);
    return islet_renderer_create_voxelspace(engine, error);
}

renderer_kind renderer_choose(islet_gl_loader loader, const islet_error *why_not) {
    if (!loader) {
        fprintf(stderr, "islet: drawing with Voxel Space, because %s\n", why_not->message);
        return RENDERER_VOXELSPACE;
    }
    const char *device = gl_device_name(loader);
    if (!gl_device_is_software(device))
        return RENDERER_GL;
    fprintf(stderr, "islet: drawing with Voxel Space, because OpenGL here runs in software: %s\n",
            device);
    return RENDERER_VOXELSPACE;
}

int renderer_still_supersample(const islet_renderer *renderer) {
    return renderer->ops == &gl_renderer_ops ? 1 : 2;
}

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

renderer_kind display_wanted(display *self, const settings *wanted) {
    renderer_kind kind = wanted->renderer == RENDERER_AUTO ? self->automatic : wanted->renderer;
    return display_make(self, kind, NULL) ? kind : self->kind;
}

bool display_use(display *self, renderer_kind kind, islet_error *error) {
    if (!display_make(self, kind, error))
        return false;
    if (kind != RENDERER_RAYTRACE) {
        refining_stop(&self->refining);
        refining_free(&self->refining);
    }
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
static bool use_the_best(display *self, islet_error *error) {
    bool core = window_graphics(self->window) == GRAPHICS_CORE;
    renderer_kind kind =
        renderer_choose(core ? window_loader() : NULL, window_why_not_core(self->window));
    return display_use(self, kind, error) ||
           (kind == RENDERER_GL && display_use(self, renderer_choose(NULL, error), error));
}

void display_set_vsync(display *self, bool is_on) {
    self->has_vsync = is_on;
    window_set_vsync(self->window, is_on);
}

bool display_open(display *self, islet_engine *engine, const settings *wanted, const char *title,
                  bool may_give_way, islet_error *error) {
    self->engine = engine;
    self->window = window_open(&engine->memory, wanted->width, wanted->height, title, error);
    if (!self->window)
        return false;
    bool is_chosen = wanted->renderer != RENDERER_AUTO;
    if (!(is_chosen && display_use(self, wanted->renderer, error)) &&
        ((is_chosen && !may_give_way) || !use_the_best(self, error)))
        return false;
    self->automatic = self->kind;
    self->state = window_get_state(self->window);
    self->clock = stage_clock_start(STAGE_WAITING);
    display_set_vsync(self, true);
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
    refining_free(&self->refining);
    image_free(&self->picture);
    presenter_destroy(self->presenter);
    window_close(self->window);
}

/* The work of a swap cannot be told from its wait for the display, which is mostly far longer. */
static void start_presenting(display *self, bool swaps) {
    stage_clock_enter(&self->clock, swaps && self->has_vsync ? STAGE_WAITING : STAGE_PRESENTING);
}

/* Mesa's swap returns at once on X11, and the wait for the display falls on the next use of the
 * window's framebuffer. Using it here keeps that wait out of the next frame's cost. */
static void swap_and_wait(display *self, gl_api gl) {
    start_presenting(self, true);
    window_swap(self->window);
#ifndef ISLET_WEB /* a page shows what the canvas holds once the frame has returned */
    gl->BindFramebuffer(GL_FRAMEBUFFER, 0);
    gl->Clear(GL_COLOR_BUFFER_BIT);
#endif
    (void)gl;
}

/* A software driver's timer queries miss nearly all its work, so there we wait and use the clock.
 */
static bool draw_with_gl(display *self, islet_scene *scene, const islet_frame *frame,
                         const overlay *hud, frame_cost *cost, islet_error *error) {
    window_state state = self->state;
    gl_renderer *renderer = as_gl(self->renderer);
    gl_api gl = &renderer->gl;
    double start = system_seconds();
    if (renderer->base.on_gpu)
        gl_timer_begin(gl, &renderer->timer);
    bool drawn = gl_draw_to_window(renderer, scene, frame, state.width, state.height, error);
    if (!renderer->base.on_gpu)
        gl_wait(gl);
    stage_clock_enter(&self->clock, STAGE_INTERFACE);
    if (drawn)
        gl_overlay_draw(self->gl_overlay, hud, state.width, state.height);
    gl_timer_end(gl, &renderer->timer);
    *cost = (frame_cost){.cpu = system_seconds() - start, .gpu = renderer->timer.seconds};
    if (!renderer->base.on_gpu && gl_wait(gl))
        cost->gpu = system_seconds() - start;
    cost->work = cost->gpu > 0 ? fmax(cost->cpu, cost->gpu) : 0;
    swap_and_wait(self, gl);
    return drawn;
}

/* The ray tracer's picture is always kept, to show until a photograph has something better. */
static bool fill_canvas(display *self, islet_scene *scene, const islet_frame *frame,
                        const image *canvas, islet_error *error) {
    if (self->kind != RENDERER_RAYTRACE && frame->width == canvas->width &&
        frame->height == canvas->height)
        return islet_render(self->renderer, scene, frame, canvas->pixels, error);
    image *picture = &self->picture;
    if (frame->samples > 0)
        refining_advance(&self->refining, self->renderer, scene, frame, picture);
    else if (!image_resize(picture, &self->engine->memory, frame->width, frame->height, error) ||
             !islet_render(self->renderer, scene, frame, picture->pixels, error))
        return false;
    stage_clock_enter(&self->clock, STAGE_PRESENTING);
    image_stretch(self->engine->jobs, picture, canvas);
    return true;
}

static bool draw_on_cpu(display *self, islet_scene *scene, const islet_frame *frame,
                        const overlay *hud, frame_cost *cost, islet_error *error) {
    double start = system_seconds();
    stage_clock_enter(&self->clock, STAGE_PRESENTING);
    const image *canvas =
        presenter_canvas(self->presenter, self->state.width, self->state.height, error);
    stage_clock_enter(&self->clock, STAGE_DRAWING);
    self->renderer->patience = CPU_PATIENCE;
    bool is_filled = canvas && fill_canvas(self, scene, frame, canvas, error);
    self->renderer->patience = 0;
    if (!is_filled)
        return false;
    stage_clock_enter(&self->clock, STAGE_INTERFACE);
    overlay_paint(hud, canvas);
    *cost = (frame_cost){.cpu = system_seconds() - start};
    start_presenting(self, presenter_waits_for_vsync(self->presenter));
    presenter_show(self->presenter);
    cost->work = presenter_waits_for_vsync(self->presenter) ? cost->cpu : system_seconds() - start;
    return true;
}

/* The renderer has the clock only for this frame, as a job may use it on another thread. */
bool display_draw(display *self, islet_scene *scene, const islet_frame *frame, const overlay *hud,
                  frame_cost *cost, islet_error *error) {
    self->renderer->clock = &self->clock;
    bool drawn = self->kind == RENDERER_GL ? draw_with_gl(self, scene, frame, hud, cost, error)
                                           : draw_on_cpu(self, scene, frame, hud, cost, error);
    self->renderer->clock = NULL;
    return drawn;
}
