/* When a document is saved, and the compressing that comes before each save. */
#include "viewer/saving.h"

#ifdef ISLET_WEB
enum { AUTOSAVE_SECONDS = 2 }; /* a page may be closed with no time to save */
#else
enum { AUTOSAVE_SECONDS = 60 };
#endif

enum { CHUNKS_PER_FRAME = 24 };

static bool need_saver(save_state *self, const document *doc) {
    if (!self->saver)
        self->saver = islet_saver_create(doc->world, NULL);
    return self->saver != NULL;
}

bool autosave_is_due(save_state *self, const document *doc, double now) {
    if (!autosave_is_behind(self, doc)) {
        self->due = 0;
        return false;
    }
    if (self->due == 0)
        self->due = now + AUTOSAVE_SECONDS;
    if (need_saver(self, doc)) /* any failure shows when it is due */
        islet_saver_step(self->saver, CHUNKS_PER_FRAME);
    if (now < self->due)
        return false;
    self->due = 0;
    return true;
}

static bool compress(task *work) {
    const saving *self = work->context;
    if (!need_saver(self->saves, self->doc))
        return fail_memory(&work->error, "saving");
    return task_delegate(work, islet_saver_task(self->saves->saver));
}

static bool store(task *work) {
    return ((const saving *)work->context)->write(work);
}

task *saving_task(saving what) {
    static const task_stage stages[] = {{compress, 9}, {store, 1}, {0}};
    what.saves->remark.status = ISLET_OK;
    return task_create(what.doc->world->engine, stages, &what, sizeof what, NULL);
}
