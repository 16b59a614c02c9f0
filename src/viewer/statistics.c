/* Samples each frame of the viewer, and describes the last few for the overlay. */
#include "viewer/statistics.h"

#include "viewer/modes.h"

static const double SECONDS_BETWEEN_SUMMARIES = 0.25;

/* ---- Measuring ---- */

static frame_sample sample_frame(const viewer *app, stage_clock lap, uint64_t allocations) {
    const islet_renderer *renderer = app->display.renderer;
    frame_sample sample = frame_sample_of(lap, renderer);
    sample.gpu_ms = renderer->on_gpu ? (float)(1000 * app->statistics.cost.gpu) : 0;
    sample.level = app->contents.picture.quality;
    sample.is_fallback = governor_uses_fallback(&app->governor);
    sample.allocations = allocations;
    return sample;
}

static void remember(statistics *self, frame_sample sample) {
    if (self->count == STATISTICS_FRAMES) {
        self->count--;
        memmove(self->frames, self->frames + 1, (size_t)self->count * sizeof sample);
    }
    self->frames[self->count++] = sample;
}

/* What is drawn is given for the newest frame, as a mean would lag behind the view. */
static void summarise(statistics *self, double now) {
    float scratch[STATISTICS_FRAMES];
    const render_stats *newest = &self->frames[self->count - 1].drawn;
    self->summary = frames_summarise(self->frames, self->count, scratch);
    self->summary.draw_calls = newest->draw_calls;
    self->summary.triangles = (double)newest->triangles;
    self->summary.rays = (double)newest->rays;
    self->rss_mb = system_rss_mb();
    self->peak_rss_mb = fmax(system_peak_rss_mb(), self->rss_mb);
    self->next_summary = now + SECONDS_BETWEEN_SUMMARIES;
}

/* A large world is counted over several frames, and shows its last count until then. */
static void count_voxels(statistics *self, const islet_world *world) {
    enum { CHUNKS_PER_FRAME = 8192 };
    voxel_tally *tally = &self->tally;
    if (tally->revision != world->revision)
        *tally = (voxel_tally){.revision = world->revision};
    int end = min_int(tally->chunks + CHUNKS_PER_FRAME, world_chunk_count(world));
    for (; tally->chunks < end; tally->chunks++)
        tally->voxels += (uint64_t)chunk_count_solid(&world->chunks[tally->chunks]);
    if (end == world_chunk_count(world))
        self->solid_voxels = tally->voxels;
}

/* A frame that follows a rest has that rest in its time, so it is left out. */
void statistics_end_frame(viewer *app, uint64_t allocations) {
    statistics *self = &app->statistics;
    stage_clock_enter(&app->display.clock, STAGE_INTERFACE);
    if (app->settings.show_statistics && viewer_has_world(app) && viewer_is_settled(app))
        count_voxels(self, app->shown.world);
    stage_clock lap = stage_clock_lap(&app->display.clock);
    bool is_drawn = app->frames.drawn != self->drawn, follows_rest = !self->last_was_drawn;
    self->drawn = app->frames.drawn;
    self->last_was_drawn = is_drawn;
    if (!is_drawn)
        return;
    frame_sample sample = sample_frame(app, lap, allocations);
    if (app->mode == MODE_BENCHMARK && (!follows_rest || app->benchmark.count == BENCHMARK_WARMING))
        viewer_measure_benchmark(app, sample);
    if (follows_rest)
        return;
    remember(self, sample);
    if (lap.entered >= self->next_summary)
        summarise(self, lap.entered);
    frame_graph_fill(&self->graph, STATISTICS_FRAMES, self->frames, self->count, &self->summary,
                     (float)(1000 * app->governor.budget));
}

void statistics_forget_world(statistics *self) {
    self->tally = (voxel_tally){0};
    self->solid_voxels = 0;
}

void statistics_free(statistics *self) {
    benchmark_free(&self->report.run);
}

/* ---- The overlay ---- */

static widget *add_line(form *shown, const char *label) {
    return form_add(shown, WIDGET_NOTE, label);
}

static void list_times(const statistics *self, form *shown) {
    const frame_summary *summary = &self->summary;
    widget *rate = add_line(shown, "Frame rate");
    widget_print(rate, "%.1f fps, 1%% low %.1f", summary->fps, summary->low_fps);
    rate->style = STYLE_HEADING;
    widget_print(add_line(shown, "Work"), "p50 %.1f ms, p99 %.1f ms", summary->work_ms.p50,
                 summary->work_ms.p99);
    widget_print(add_line(shown, "Waiting"), "%.1f ms a frame", summary->stage_ms[STAGE_WAITING]);
    if (self->count > 0)
        form_add(shown, WIDGET_GRAPH, "Where each frame's time goes")->graph = &self->graph.shown;
}

static void list_drawing(const viewer *app, form *shown) {
    const display *output = &app->display;
    const islet_renderer *renderer = output->renderer;
    const islet_frame *frame = &renderer->current.frame;
    bool is_presented = output->kind != RENDERER_GL;
    widget *line = add_line(shown, "Renderer");
    widget_print(line, "%s, %dx%d%s%s", renderer->ops->name, frame->width, frame->height,
                 is_presented ? ", " : "", is_presented ? presenter_method(output->presenter) : "");
    line->style = STYLE_NEW_GROUP;
    if (output->refining.stage == REFINING_OFF)
        widget_print(add_line(shown, "Each frame"), "%s",
                     describe_drawing(&app->statistics.summary).text);
    else
        widget_print(add_line(shown, "Photograph"), "%d samples", output->refining.samples_shown);

    quality level = quality_at(viewer_quality(app));
    const char *governing = app->settings.quality != QUALITY_AUTO ? "locked"
                            : viewer_governor_rests(app)          ? "off"
                                                                  : "on";
    widget_print(add_line(shown, "Governor"), "%s: scale %.0f%%, shadows %s", governing,
                 100 * level.scale, level.shadows ? "on" : "off");
}

/* In a benchmark the picture is not the camera's, so nothing is under the cursor. */
static void list_world(const viewer *app, form *shown) {
    const statistics *self = &app->statistics;
    widget_print(add_line(shown, "Memory"), "%.0f MB, at most %.0f MB", self->rss_mb,
                 self->peak_rss_mb);
    char cursor[56] = "";
    islet_hit hit;
    if (app->mode != MODE_BENCHMARK && viewer_pick(app, &hit))
        snprintf(cursor, sizeof cursor, ", cursor at %d %d %d", hit.voxel[0], hit.voxel[1],
                 hit.voxel[2]);
    widget_print(add_line(shown, "Voxels"), "%s%s", describe_count((double)self->solid_voxels).text,
                 cursor);
    widget_print(add_line(shown, "Building"), "generate %.1f ms, mesh %.1f ms",
                 app->shown.generate_ms, app->shown.mesh_ms);
}

void statistics_list(const viewer *app, form *shown) {
    list_times(&app->statistics, shown);
    list_drawing(app, shown);
    list_world(app, shown);
    add_line(shown, "Device")->text = app->display.renderer->device;
}
