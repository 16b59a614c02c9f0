/* Opening a renderer that needs no display. */
#include "cli/cli.h"

static bool open_gl(offscreen *self, islet_engine *engine, islet_error *error) {
    self->context = headless_open(&engine->memory, error);
    if (self->context)
        self->renderer = islet_renderer_create_gl(engine, headless_loader(self->context), error);
    return self->renderer != NULL;
}

/* Leaves no renderer, and says why, unless there is a GPU. */
static void try_gl(offscreen *self, islet_engine *engine) {
    islet_error why_not;
    self->context = headless_open(&engine->memory, &why_not);
    islet_gl_loader loader = self->context ? headless_loader(self->context) : NULL;
    if (renderer_choose(loader, &why_not) == RENDERER_GL) {
        self->renderer = islet_renderer_create_gl(engine, loader, &why_not);
        if (self->renderer)
            return;
        renderer_choose(NULL, &why_not);
    }
    headless_close(self->context);
    self->context = NULL;
}

static bool open_renderer(offscreen *self, islet_engine *engine, const options *given,
                          islet_error *error) {
    renderer_kind kind = given->settings.renderer;
    const char *photograph_flag = options_photograph_flag(given);
    if (photograph_flag && kind != RENDERER_AUTO && kind != RENDERER_RAYTRACE)
        return fail(error, ISLET_ERROR_ARGUMENT, "%s needs --renderer raytrace", photograph_flag);
    if (photograph_flag)
        kind = RENDERER_RAYTRACE;
    else if (kind == RENDERER_RAYTRACE && given->settings.surface != ISLET_SURFACE_BLOCKS)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "raytrace draws only blocks, except in a photograph: a smooth surface needs "
                    "render's --samples, or --renderer gl or voxelspace");
    if (kind == RENDERER_GL)
        return open_gl(self, engine, error);
    if (kind == RENDERER_AUTO)
        try_gl(self, engine);
    if (!self->renderer)
        self->renderer = renderer_create(engine, kind == RENDERER_AUTO ? RENDERER_VOXELSPACE : kind,
                                         NULL, error);
    return self->renderer != NULL;
}

bool offscreen_open(offscreen *self, islet_engine *engine, const options *given,
                    islet_error *error) {
    *self = (offscreen){0};
    return choose_source(given, NULL, &self->doc.source, error) &&
           open_renderer(self, engine, given, error) &&
           open_document(
               &self->doc, engine, given,
               renderer_needs(self->renderer, given->settings.surface, given->settings.lod), error);
}

void offscreen_close(offscreen *self) {
    islet_renderer_destroy(self->renderer);
    headless_close(self->context);
    document_free(&self->doc);
}
