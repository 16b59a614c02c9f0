/* Changing the renderer or the surface. What the new one draws from is built a little each frame,
 * while the window goes on as it was. */
#include "base/os/system.h"
#include "viewer/state.h"

static const double SECONDS_A_FRAME = 0.03;

static void start(viewer *self, renderer_kind kind) {
    build *shown = &self->loader.shown;
    viewer_settle(self);
    self->wanted_renderer = kind;
    self->switching = true;
    shown->needs = renderer_needs(self->display.made[kind], shown->recipe.surface);
}

static bool may_switch(viewer *self) {
    if (self->frame.wrap)
        viewer_notify(self, "Only Voxel Space draws a wrapped world");
    return !self->frame.wrap && !self->loader.loading && !self->export.world &&
           !viewer_is_flying_path(self);
}

static renderer_kind newest_choice(const viewer *self) {
    return self->switching ? self->wanted_renderer : self->display.kind;
}

void viewer_next_renderer(viewer *self) {
    renderer_kind kind = newest_choice(self);
    if (!may_switch(self))
        return;
    do
        kind = kind + 1 < RENDERER_KINDS ? kind + 1 : RENDERER_GL;
    while (!display_make(&self->display, kind, NULL));
    self->desc.renderer = kind;
    self->blocks_renderer = RENDERER_AUTO;
    start(self, kind);
}

/* Unless the user has chosen a renderer, a smooth surface borrows OpenGL, even in software. */
void viewer_next_surface(viewer *self) {
    islet_surface *wanted = &self->loader.shown.recipe.surface;
    renderer_kind kind = newest_choice(self);
    if (!may_switch(self))
        return;
    *wanted = *wanted == ISLET_SURFACE_DUAL_CONTOURING ? ISLET_SURFACE_BLOCKS : *wanted + 1;
    if (*wanted == ISLET_SURFACE_BLOCKS && self->blocks_renderer != RENDERER_AUTO) {
        kind = self->blocks_renderer;
        self->blocks_renderer = RENDERER_AUTO;
    } else if (*wanted != ISLET_SURFACE_BLOCKS && kind != RENDERER_GL &&
               self->desc.renderer == RENDERER_AUTO &&
               display_make(&self->display, RENDERER_GL, NULL)) {
        self->blocks_renderer = kind;
        kind = RENDERER_GL;
    }
    start(self, kind);
}

void viewer_announce_drawing(viewer *self) {
    renderer_kind kind = self->display.kind;
    bool smooth = self->frame.surface != ISLET_SURFACE_BLOCKS;
    const char *remark = smooth && kind != RENDERER_GL ? ". The CPU renderers draw blocks"
                         : self->blocks_renderer != RENDERER_AUTO
                             ? ", as the CPU renderers draw blocks"
                         : kind == RENDERER_RAYTRACE ? ". Let go, and it refines"
                                                     : "";
    viewer_notify(self, "Surface: %s. Renderer: %s%s", surface_names[self->frame.surface],
                  renderer_names[kind], remark);
}

/* The governor starts afresh, and no longer picks a renderer. */
static void finish(viewer *self) {
    display_use(&self->display, self->wanted_renderer, NULL);
    self->frame.surface = self->loader.shown.recipe.surface;
    self->governor.fallback = FALLBACK_NONE;
    if (!self->governor.locked)
        self->governor = governor_start(self->governor.budget);
    viewer_announce_drawing(self);
}

/* Surface data from the generator is no edit, and needs no autosave. */
void viewer_catch_up(viewer *self) {
    build *shown = &self->loader.shown;
    if (!self->switching)
        return;
    bool was_kept = self->keeper.kept_revision == shown->world->revision;
    for (double until = system_seconds() + SECONDS_A_FRAME;
         self->switching && system_seconds() < until;)
        self->switching = build_step(shown);
    if (was_kept)
        self->keeper.kept_revision = shown->world->revision;
    governor_discount(&self->governor);
    if (shown->failed) {
        shown->recipe.surface = self->frame.surface;
        viewer_notify(self, "%s", shown->error.message);
    } else if (!self->switching) {
        finish(self);
    } else if (self->frame.surface != shown->recipe.surface && shown->needs & NEEDS_SMOOTH) {
        self->frame.surface = ISLET_SURFACE_BLOCKS; /* a scene holds one smooth mesh at a time */
    }
}
