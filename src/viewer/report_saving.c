/* Saves a report as a job of the viewer, since a large world's fingerprint and a picture each take
 * longer than a frame. No benchmark can start during a job, so the job borrows the run's frames. */
#include "viewer/report_saving.h"

#include "viewer/file_names.h"
#include "viewer/modes.h"
#include "viewer/report.h"

typedef struct report_job {
    benchmark run;
    const islet_world *world; /* the one that was measured, for a new report; else NULL */
    path_buffer path;         /* for a new report, only the stem until it has a name */
    bool is_saved;
    islet_error why_not;
} report_job;

static path_buffer report_stem(const viewer *app) {
    path_buffer stem;
    snprintf(stem.path, PATH_BYTES, "%.300s-bench", stem_for(&app->shown).path);
    return stem;
}

static bool save_under_new_name(report_job *self, islet_engine *engine) {
    reserved_names file;
    self->run.voxels = fingerprint_of(self->world);
    if (!names_reserve(&file, self->path.path, ".json", NULL, &self->why_not))
        return false;
    self->path = file.names[0];
    bool is_saved = report_save(&self->run, NULL, engine, self->path.path, &self->why_not);
    if (!is_saved)
        names_release(&file);
    return is_saved;
}

/* The task itself never fails, so that the panel and not a passing notice has the cause. */
static bool save(task *work) {
    report_job *self = work->context;
    self->is_saved =
        self->world ? save_under_new_name(self, work->engine)
                    : report_save(&self->run, NULL, work->engine, self->path.path, &self->why_not);
    return true;
}

static task *start(viewer *app, const char *path) {
    static const task_stage stages[] = {{save, 1}, {0}};
    report_job job = {app->statistics.report.run, *path ? NULL : app->shown.world,
                      .path = *path ? path_copy(path) : report_stem(app)};
    return task_create(app->engine, stages, &job, sizeof job, NULL);
}

static void finish(viewer *app, task *work) {
    const report_job *job = work->context;
    shown_report *report = &app->statistics.report;
    report->run.voxels = job->run.voxels;
    if (job->is_saved)
        snprintf(report->remark, sizeof report->remark, "Saved %s",
                 file_absolute(job->path.path).path);
    else
        snprintf(report->remark, sizeof report->remark, "Not saved. %s", job->why_not.message);
    if (app->options.verbose)
        fprintf(stderr, "report: %s\n", report->remark);
    hud_open(app, PANEL_REPORT);
}

static const viewer_job saving_report = {"Saving the report", start, finish, false};

void viewer_save_new_report(viewer *app) {
    viewer_start_job(app, &saving_report, "");
}

static void save_as(viewer *app, const char *path) {
    viewer_request_job(app, &saving_report, path);
}

void viewer_ask_to_save_report(viewer *app, const char *extension) {
    if (app->statistics.report.run.count > 0)
        viewer_ask_file(
            app, (file_question){"Save the report", extension, save_as, .path = report_stem(app)});
}
