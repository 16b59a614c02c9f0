/* What the overlay says. */
#include "base/os/system.h"
#include "viewer/state.h"
#include "world/statistics.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

/* It stays about as long as it takes to read twice. */
void viewer_notify(viewer *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->notice.text, sizeof self->notice.text, format, arguments);
    va_end(arguments);
    self->notice.until = system_seconds() + 2 + 0.1 * (double)strlen(self->notice.text);
    if (self->desc.verbose)
        fprintf(stderr, "notice: %s\n", self->notice.text);
}

static void describe_cursor(const viewer *self, char *text, size_t size) {
    islet_hit hit;
    if (viewer_pick(self, self->window.cursor_x, self->window.cursor_y, &hit))
        snprintf(text, size, ", cursor at %d %d %d", hit.voxel[0], hit.voxel[1], hit.voxel[2]);
}

static void describe_method(const viewer *self, char *text, size_t size) {
    if (self->display.exposures > 0)
        snprintf(text, size, ", %d samples", self->display.exposures);
    else if (self->display.kind != RENDERER_GL)
        snprintf(text, size, ", through %s", presenter_method(self->display.presenter));
}

/* Counting a large world takes a while, so after an edit it waits until all is quiet. */
static void count_voxels(viewer *self) {
    const islet_world *world = self->loader.shown.world;
    if (self->counted_revision == world->revision ||
        (self->sandbox && !sandbox_is_quiet(self->sandbox)))
        return;
    self->solid_voxels = world_count_solid(world);
    self->counted_revision = world->revision;
}

static void statistics(viewer *self, const hud *layout) {
    count_voxels(self);
    const islet_renderer *renderer = self->display.renderer;
    const build *shown = &self->loader.shown;
    quality level = quality_at(viewer_quality(self));
    char gpu[16] = "-", cursor[48] = "", method[32] = "", details[640];
    describe_cursor(self, cursor, sizeof cursor);
    describe_method(self, method, sizeof method);
    if (self->cost.gpu > 0)
        snprintf(gpu, sizeof gpu, "%.1f ms", 1000 * self->cost.gpu);
    snprintf(
        details, sizeof details,
        "cpu %.1f ms, gpu %s, budget %.1f\n"
        "%d draw calls, %" PRIu64 " triangles\n"
        "%" PRIu64 " voxels%s\n"
        "generate %.1f ms, mesh %.1f ms\n"
        "governor %s: scale %.0f%%, shadows %s\n"
        "%s, %dx%d%s\n"
        "%.40s\n",
        1000 * self->cost.cpu, gpu, 1000 * self->governor.budget, renderer->stats.draw_calls,
        renderer->stats.triangles, self->solid_voxels, cursor, shown->generate_ms, shown->mesh_ms,
        self->governor.locked         ? "locked"
        : viewer_governor_rests(self) ? "off"
                                      : "on",
        100 * level.scale, level.shadows ? "on" : "off", renderer->ops->name,
        renderer->current.frame.width, renderer->current.frame.height, method, renderer->device);
    hud_statistics(layout, &self->history, self->governor.budget, details);
}

static void progress(const viewer *self, const hud *layout) {
    char label[96];
    snprintf(label, sizeof label, "    Raising %.60s    ", self->loader.next_name.path);
    hud_progress(layout, label, self->loader.next.progress);
}

void viewer_lay_out(viewer *self) {
    hud layout = hud_begin(self->overlay, self->window);
    double remaining = self->notice.until - system_seconds();
    bool has_panel = self->show_help || self->panel[0];
    viewer_show_tools(self, &layout);
    if (self->show_statistics && !has_panel)
        statistics(self, &layout);
    if (self->loader.loading)
        progress(self, &layout);
    if (self->switching && !self->loader.loading)
        hud_progress(&layout, "    Preparing    ", self->loader.shown.progress);
    if (self->export.world)
        hud_centred_panel(&layout, "Exporting");
    if (has_panel)
        hud_centred_panel(&layout, self->show_help ? host_help(self) : self->panel);
    if (remaining > 0)
        hud_footer(&layout, self->notice.text, min_float(2 * (float)remaining, 1));
}
