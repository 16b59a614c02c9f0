/* Decides what the overlay says in each mode. */
#include "viewer/hud.h"

#include "base/os/system.h"
#include "viewer/commands.h"

#include <inttypes.h>
#include <stdarg.h>

/* It stays about as long as it takes to read twice. */
void viewer_notify(viewer *app, const char *format, ...) {
    hud *self = &app->hud;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->notice, sizeof self->notice, format, arguments);
    va_end(arguments);
    if (app->options.reword)
        app->options.reword(self->notice, sizeof self->notice);
    self->notice_until = system_seconds() + 2 + 0.1 * (double)strlen(self->notice);
    if (app->options.verbose)
        fprintf(stderr, "notice: %s\n", self->notice);
}

/* ---- Statistics ---- */

void hud_record_frame(hud *self, double work_seconds, double interval_seconds) {
    unsigned slot = self->frames_recorded++ % UI_GRAPH_BARS;
    self->work_ms[slot] = (float)(1000 * work_seconds);
    self->interval_ms[slot] = (float)(1000 * interval_seconds);
}

static percentiles recent(const hud *self, const float ring[UI_GRAPH_BARS]) {
    float sorted[UI_GRAPH_BARS];
    memcpy(sorted, ring, sizeof sorted);
    return percentiles_of(sorted, self->frames_recorded < UI_GRAPH_BARS ? (int)self->frames_recorded
                                                                        : UI_GRAPH_BARS);
}

/* A large world is counted over several frames, and shows its last count until then. */
static void count_voxels(hud *self, const islet_world *world) {
    enum { CHUNKS_PER_FRAME = 8192 };
    if (self->tally.revision != world->revision) {
        self->tally.revision = world->revision;
        self->tally.chunks = 0;
        self->tally.voxels = 0;
    }
    int end = min_int(self->tally.chunks + CHUNKS_PER_FRAME, world_chunk_count(world));
    for (; self->tally.chunks < end; self->tally.chunks++)
        self->tally.voxels += (uint64_t)chunk_count_solid(&world->chunks[self->tally.chunks]);
    if (end == world_chunk_count(world))
        self->solid_voxels = self->tally.voxels;
}

static void describe_details(const viewer *app, char *text, size_t size) {
    const display *output = &app->display;
    const islet_renderer *renderer = output->renderer;
    const frame_cost *cost = &app->hud.cost;
    char gpu[16] = "-", cursor[48] = "", method[32] = "";
    islet_hit hit;
    if (cost->gpu > 0)
        snprintf(gpu, sizeof gpu, "%.1f ms", 1000 * cost->gpu);
    if (viewer_pick(app, &hit))
        snprintf(cursor, sizeof cursor, ", cursor at %d %d %d", hit.voxel[0], hit.voxel[1],
                 hit.voxel[2]);
    if (output->refining.samples_shown > 0)
        snprintf(method, sizeof method, ", %d samples", output->refining.samples_shown);
    else if (output->kind != RENDERER_GL)
        snprintf(method, sizeof method, ", through %s", presenter_method(output->presenter));
    const char *governing = app->settings.quality != QUALITY_AUTO ? "locked"
                            : viewer_governor_rests(app)          ? "off"
                                                                  : "on";
    quality level = quality_at(viewer_quality(app));
    snprintf(text, size,
             "cpu %.1f ms, gpu %s, budget %.1f\n"
             "%d draw calls, %" PRIu64 " triangles\n"
             "%" PRIu64 " voxels%s\n"
             "generate %.1f ms, mesh %.1f ms\n"
             "governor %s: scale %.0f%%, shadows %s\n"
             "%s, %dx%d%s\n"
             "%.40s\n",
             1000 * cost->cpu, gpu, 1000 * app->governor.budget, renderer->stats.draw_calls,
             renderer->stats.triangles, app->hud.solid_voxels, cursor, app->shown.generate_ms,
             app->shown.mesh_ms, governing, 100 * level.scale, level.shadows ? "on" : "off",
             renderer->ops->name, renderer->current.frame.width, renderer->current.frame.height,
             method, renderer->device);
}

static void show_statistics(viewer *app, const ui_layout *layout) {
    const hud *self = &app->hud;
    if (!app->sim || viewer_is_settled(app))
        count_voxels(&app->hud, app->shown.world);
    percentiles work = recent(self, self->work_ms), interval = recent(self, self->interval_ms);
    char heading[96], details[640];
    snprintf(heading, sizeof heading, "%5.1f fps   p50 %5.1f ms   p99 %5.1f ms ",
             interval.mean > 0 ? 1000 / interval.mean : 0, work.p50, work.p99);
    describe_details(app, details, sizeof details);
    ui_graph_panel(layout, heading, self->work_ms, self->frames_recorded,
                   (float)(1000 * app->governor.budget), details);
}

/* ---- The whole overlay ---- */

static void show_tools(const viewer *app, const ui_layout *layout) {
    pinhole view = viewer_pinhole(app);
    islet_hit hit;
    if (!viewer_takes_strokes(app) || app->settings.wrap)
        return;
    if (app->input.has_cursor &&
        toolbox_aim(&app->tools, app->shown.world, app->sim, &view, app->input.cursor, &hit))
        toolbox_show_target(&app->tools, layout, &view, &hit);
    toolbox_show_bar(&app->tools, layout);
}

static void show_progress(const viewer *app, const ui_layout *layout) {
    static const char *const doing[] = {[MODE_LOADING] = "Raising ",
                                        [MODE_PREPARING] = "Preparing",
                                        [MODE_SETTLING] = "Letting it all land",
                                        [MODE_SAVING] = "Saving",
                                        [MODE_EXPORTING] = "Exporting"};
    bool may_cancel =
        viewer_has_world(app) && app->requests.quit_deadline == 0 && !layout->by_touch;
    char label[128];
    snprintf(label, sizeof label, "    %s%.60s    %s", doing[app->mode],
             app->mode == MODE_LOADING ? app->navigation.next_name.path : "",
             may_cancel ? "Esc cancels    " : "");
    ui_progress(layout, label, app->work ? app->work->progress : islet_sim_progress(app->sim));
}

static void show_refining(const refining *state, const ui_layout *layout) {
    char label[48];
    snprintf(label, sizeof label, "Refining: %3d samples", state->samples_shown);
    if (state->stage == REFINING_ON)
        ui_corner_progress(layout, label, state->progress);
    else if (state->stage == REFINING_FAILED)
        ui_corner_progress(layout, "Not enough memory to refine", state->progress);
}

void hud_lay_out(viewer *app) {
    const hud *self = &app->hud;
    ui_layout layout = ui_layout_for(self->overlay, app->display.state);
    self->overlay->count = 0;
    show_tools(app, &layout);
    if (app->settings.show_statistics && self->panel == PANEL_NONE && app->mode != MODE_EXPORT_MENU)
        show_statistics(app, &layout);
    if (viewer_shows_progress(app))
        show_progress(app, &layout);
    show_refining(&app->display.refining, &layout);
    if (app->mode == MODE_EXPORT_MENU)
        ui_centred_panel(&layout, self->message);
    if (self->panel == PANEL_HELP)
        ui_centred_panel(&layout, commands_help(layout.by_touch).text);
    if (self->panel == PANEL_MESSAGE)
        ui_centred_panel(&layout, self->message);
    double remaining = self->notice_until - system_seconds();
    if (remaining > 0)
        ui_footer(&layout, self->notice, min_float(2 * (float)remaining, 1));
}
