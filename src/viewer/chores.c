/* Keeps the list of chores, and has the one that frees a world. */
#include "viewer/chores.h"

#include "viewer/modes.h"

static void end_chore(viewer *app, chore ended) {
    if (ended.report)
        ended.report(app, ended.work);
    task_destroy(ended.work);
}

void chore_start(viewer *app, task *work, chore_report *report) {
    chore started = {work, report};
    if (jobs_run_in_background(app->engine->jobs) &&
        APPEND(&app->engine->memory, app->chores, started)) {
        islet_task_start(work);
        return;
    }
    islet_task_run(work, INFINITY);
    end_chore(app, started);
}

void chores_collect(viewer *app, double seconds) {
    size_t running = 0;
    for (size_t i = 0; i < app->chores.count; i++) {
        chore each = app->chores.items[i];
        if (task_wait(each.work, seconds))
            end_chore(app, each);
        else
            app->chores.items[running++] = each;
    }
    app->chores.count = running;
}

static void free_leftovers(const leftovers *old) {
    task_destroy(old->maker);
    islet_sim_destroy(old->sim);
    islet_history_destroy(old->history);
    islet_saver_destroy(old->saver);
    if (old->doc)
        document_free(old->doc);
    memory_free(old->doc);
}

/* The maker may be deep in a step. Waiting in short turns leaves this thread to other tasks. */
static bool discard(task *work) {
    const leftovers *old = work->context;
    if (old->maker && !task_wait(old->maker, 0.002))
        task_continue(work, 0);
    else
        free_leftovers(old);
    return true;
}

void chore_discard(viewer *app, leftovers old) {
    static const task_stage stages[] = {{discard, 1}, {0}};
    if (old.maker)
        islet_task_cancel(old.maker);
    task *work = task_create(app->engine, stages, &old, sizeof old, NULL);
    if (work)
        chore_start(app, work, NULL);
    else
        free_leftovers(&old);
}
