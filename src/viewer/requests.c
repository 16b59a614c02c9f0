/* Serves the queue of requests. Each takes the viewer through the modes that it needs: leaving a
 * world, say, is settling, then saving, then loading. */
#include "viewer/requests.h"

#include "base/os/system.h"
#include "viewer/modes.h"

/* The longest that ending waits for sand and pieces to land. A logout allows a few seconds. */
static const double SETTLE_BEFORE_ENDING = 1;

static bool leaves_world(const request *wanted) {
    return wanted->kind >= REQUEST_LOAD;
}

static void remove_request(request_queue *queue, int index) {
    queue->count--;
    memmove(queue->items + index, queue->items + index + 1,
            (size_t)(queue->count - index) * sizeof(request));
}

void viewer_drop_request(viewer *self) {
    assert(self->requests.count > 0);
    if (self->requests.items[0].kind == REQUEST_QUIT)
        self->requests.quit_deadline = 0;
    remove_request(&self->requests, 0);
}

/* ---- Saving ---- */

static task *task_to_save(viewer *self, save_cause cause) {
    viewer_note_view(self);
    return cause == SAVE_BY_HAND ? save_by_hand_task(&self->saves, &self->shown)
                                 : autosave_task(&self->saves, &self->shown);
}

/* If the autosave fails, the user may leave only by asking again, with no edit in between. */
static void refuse_to_leave(viewer *self, const char *why) {
    uint64_t revision = self->shown.world->revision;
    if (self->warned_revision == revision) {
        self->requests.items[0].accepts_loss = true;
        return;
    }
    self->warned_revision = revision;
    viewer_notify(self, "%s. Do that again to lose your edits", why);
    viewer_drop_request(self);
}

/* The terminal gets it too, as the window may be about to close. `failure` is NULL for none. */
static void report_save(viewer *self, save_cause cause, const islet_error *failure) {
    const islet_error *news = failure ? failure : &self->saves.remark;
    if (news->status != ISLET_OK)
        fprintf(stderr, "islet: %s\n", news->message);
    if (failure && cause == SAVE_TO_LEAVE)
        refuse_to_leave(self, failure->message);
    else if (news->status != ISLET_OK)
        viewer_notify(self, "%s", news->message);
    else if (cause == SAVE_BY_HAND)
        viewer_notify(self, "Saved %s", file_name_shown(self->shown.source.home.path));
    if (!failure && cause == SAVE_BY_HAND) {
        dialog_deliver(self->shown.source.home.path);
        recent_add(self, &(world_source){.file = self->shown.source.home});
    }
}

static void start_saving(viewer *self, save_cause cause) {
    islet_error error;
    task *work = task_to_save(self, cause);
    if (!work) {
        fail_memory(&error, "saving");
        report_save(self, cause, &error);
        return;
    }
    viewer_enter(self, MODE_SAVING, work);
    self->save_cause = cause;
    task_submit(work, PRIORITY_HIGH);
}

void viewer_start_autosave(viewer *self) {
    start_saving(self, SAVE_IN_PASSING);
}

void viewer_finish_saving(viewer *self) {
    const task *work = self->work;
    if (work->state != TASK_CANCELLED)
        report_save(self, self->save_cause, work->state == TASK_FAILED ? &work->error : NULL);
    viewer_enter(self, MODE_PLAYING, NULL);
}

bool viewer_autosave(viewer *self, islet_error *error) {
    if (self->mode == MODE_SAVING && task_wait(self->work, INFINITY))
        viewer_finish_saving(self);
    if (!viewer_has_world(self) || !autosave_is_behind(&self->saves, &self->shown))
        return true;
    if (!islet_task_finish(task_to_save(self, SAVE_IN_PASSING), error))
        return false;
    report_save(self, SAVE_IN_PASSING, NULL);
    return true;
}

/* A job may be reading the world meanwhile. All has landed before one starts, so none of this
 * changes it. */
bool viewer_save_before_ending(viewer *self, islet_error *error) {
    islet_error why;
    if (!viewer_has_world(self))
        return true;
    if (self->mode == MODE_SAVING && task_wait(self->work, INFINITY))
        viewer_finish_saving(self);
    double deadline = system_seconds() + SETTLE_BEFORE_ENDING;
    while (!viewer_has_landed(self) && system_seconds() < deadline)
        islet_sim_hurry(self->sim, NULL);
    islet_sim_stop(self->sim);
    bool saved = viewer_autosave(self, error);
    for (int i = 0; i < self->requests.count; i++) {
        if (self->requests.items[i].kind != REQUEST_SAVE)
            continue;
        self->saves.chosen = self->requests.items[i].path;
        bool written = islet_task_finish(task_to_save(self, SAVE_BY_HAND), &why);
        report_save(self, SAVE_BY_HAND, written ? NULL : &why);
        saved |= written;
    }
    self->requests.count = 0;
    if (self->mode == MODE_SETTLING) /* a page may go on after all */
        viewer_enter(self, MODE_PLAYING, NULL);
    return saved;
}

/* ---- Serving ---- */

/* Leaving cuts short any work that loses nothing by it. */
static bool must_wait(const viewer *self, const request *first) {
    viewer_mode mode = self->mode;
    if (mode == MODE_SETTLING || mode == MODE_SAVING || mode == MODE_WORKING)
        return true;
    return mode != MODE_PLAYING && !leaves_world(first);
}

/* Returns whether it has nothing more to wait for. If not, the mode or the queue has changed. */
static bool make_ready(viewer *self, const request *first) {
    if (!viewer_has_world(self) || first->kind == REQUEST_UNDO || first->kind == REQUEST_REDO)
        return true;
    if (!viewer_has_landed(self)) {
        viewer_enter(self, MODE_SETTLING, NULL);
        return false;
    }
    if (!leaves_world(first) || first->accepts_loss ||
        !autosave_is_behind(&self->saves, &self->shown))
        return true;
    start_saving(self, SAVE_TO_LEAVE);
    return false;
}

static void carry_out(viewer *self, const request *wanted) {
    switch (wanted->kind) {
    case REQUEST_UNDO:
        viewer_notify(self, islet_sim_undo(self->sim) ? "Undone" : "Nothing to undo");
        break;
    case REQUEST_REDO:
        viewer_notify(self, islet_sim_redo(self->sim) ? "Redone" : "Nothing to redo");
        break;
    case REQUEST_SAVE:
        self->saves.chosen = wanted->path;
        start_saving(self, SAVE_BY_HAND);
        break;
    case REQUEST_JOB:
        viewer_start_job(self, wanted->job, wanted->path.path);
        break;
    case REQUEST_LOAD:
        viewer_start_loading(self, &wanted->source);
        break;
    case REQUEST_BACK:
        viewer_start_going_back(self);
        break;
    case REQUEST_QUIT:
        self->has_quit = true;
        break;
    }
}

void viewer_serve_requests(viewer *self) {
    request_queue *queue = &self->requests;
    while (queue->count > 0 && !must_wait(self, &queue->items[0])) {
        request first = queue->items[0];
        if (!make_ready(self, &first))
            continue;
        remove_request(queue, 0);
        carry_out(self, &first);
    }
    if (queue->count == 0 && self->mode == MODE_PLAYING && self->prepare_cause != PREPARE_NOTHING)
        viewer_prepare(self, self->prepare_cause);
}

/* Of what is asked for or under way, quitting keeps only what changes or saves the world. */
static void clear_way_to_quit(viewer *self) {
    request_queue *queue = &self->requests;
    queue->quit_deadline = system_seconds() + SETTLE_BEFORE_ENDING;
    for (int i = queue->count; i-- > 0;)
        if (queue->items[i].kind > REQUEST_SAVE)
            remove_request(queue, i);
    if (self->mode == MODE_WORKING)
        islet_task_cancel(self->work);
    else if (self->mode == MODE_SAVING && self->save_cause == SAVE_TO_LEAVE)
        self->save_cause = SAVE_IN_PASSING;
    else if (self->mode != MODE_SAVING && viewer_has_world(self))
        viewer_enter(self, MODE_PLAYING, NULL);
}

void viewer_request(viewer *self, request wanted) {
    request_queue *queue = &self->requests;
    if (queue->quit_deadline > 0)
        return;
    if (wanted.kind == REQUEST_QUIT)
        clear_way_to_quit(self);
    request *last = &queue->items[max_int(queue->count - 1, 0)];
    bool repeats =
        queue->count > 0 && last->kind == wanted.kind &&
        (wanted.kind == REQUEST_LOAD ||
         (wanted.kind == REQUEST_SAVE && strcmp(last->path.path, wanted.path.path) == 0));
    if (repeats)
        last->source = wanted.source;
    else if (queue->count < MAX_REQUESTS - 1 || wanted.kind == REQUEST_QUIT)
        queue->items[queue->count++] = wanted;
    else
        viewer_notify(self, "Too much is waiting already");
    viewer_serve_requests(self);
}

const world_source *viewer_latest_source(const viewer *self) {
    for (int i = self->requests.count; i-- > 0;)
        if (self->requests.items[i].kind == REQUEST_LOAD)
            return &self->requests.items[i].source;
    return self->mode == MODE_LOADING ? &self->navigation.next_source : &self->shown.source;
}
