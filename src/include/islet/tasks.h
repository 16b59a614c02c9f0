/* Long work that holds up no frame. A task runs in the background, or for a few milliseconds of
 * each frame where there are no threads.
 *
 * A function that makes a task starts nothing, and returns NULL only when out of memory. Other
 * errors come at its end. It copies its options and ignores their `progress`. All else that it is
 * given, or that they point to, must last until islet_task_finish(). Until then the task counts as
 * a call with the mark shown, though you may use a world between the steps that you run yourself.
 */
#pragma once

#include <islet/files.h>
#include <islet/simulation.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct islet_task islet_task;

/* ---- Running one, from one thread at a time ---- */

/* Hands it to the engine's threads. Call it at most once. */
void islet_task_start(islet_task *work);

/* Works on it for about `seconds`, and for at least one step; or waits that long if it has been
 * started. Returns whether it has ended. */
bool islet_task_run(islet_task *work, double seconds);

/* [any] From 0 to 1. */
float islet_task_progress(const islet_task *work);

/* [any] Asks it to stop, and does not wait. It may succeed all the same. */
void islet_task_cancel(islet_task *work);

/* [last] Runs it to its end, destroys it, and returns whether it succeeded. NULL fails. */
bool islet_task_finish(islet_task *work, islet_error *error);

/* ---- Each does what the call of that name does. `*made` is set only on success. ---- */

/* [any] */
islet_task *islet_generate_task(islet_engine *engine, const islet_terrain_desc *desc,
                                islet_world **made);

/* [any] */
islet_task *islet_load_task(islet_engine *engine, const char *path, const islet_load_desc *desc,
                            islet_world **made);

/* [edits] */
islet_task *islet_smooth_task(islet_world *world);

/* [reads] It is one long step, so start it. */
islet_task *islet_export_task(const islet_world *world, const char *path,
                              const islet_export_desc *desc);

/* ---- Edit lines that are read once, for any number of worlds ---- */

typedef struct islet_edit_list islet_edit_list;

typedef struct islet_edit_text {
    const char *name;  /* for messages */
    const char *lines; /* NULL to read the file of that name, whose models are then beside it */
} islet_edit_text;

/* [any] Parses the texts, and finds their models where `desc` allows. It borrows those that `desc`
 * names. A bad line is ISLET_ERROR_ARGUMENT, or in a file ISLET_ERROR_CORRUPT. `desc` and `remarks`
 * may be NULL. */
islet_edit_list *islet_edit_list_create(islet_engine *engine, const islet_edit_text *texts,
                                        int count, const islet_apply_desc *desc,
                                        islet_note *remarks, islet_error *error);

/* [last] */
void islet_edit_list_destroy(islet_edit_list *list);

/* [any] Of its edits. NULL has none. */
size_t islet_edit_list_count(const islet_edit_list *list);

/* [edits] Makes each edit once all that the last one loosened is still. If one fails, those before
 * it stay. `remarks` may be NULL. */
islet_task *islet_apply_task(islet_world *world, const islet_edit_list *list, islet_gravity gravity,
                             islet_note *remarks);

/* ---- Autosaving. Each is for one thread at a time. ---- */

/* Keeps a world's chunks compressed as they change, so that a save has little left to do. */
typedef struct islet_saver islet_saver;

/* [reads] It borrows the world for as long as it lives. */
islet_saver *islet_saver_create(const islet_world *world, islet_error *error);

/* [last] */
void islet_saver_destroy(islet_saver *saver);

/* [reads] Compresses up to `chunk_limit` changed chunks, or fewer of a smooth world's. About 24
 * suit a frame. False when out of memory. */
bool islet_saver_step(islet_saver *saver, int chunk_limit);

/* [reads] Compresses all that has changed. */
islet_task *islet_saver_task(islet_saver *saver);

/* [reads] Each catches up first, and then gives the world's .islet file. */
bool islet_saver_write(islet_saver *saver, const char *path, islet_error *error);
islet_bytes *islet_saver_bytes(islet_saver *saver, islet_error *error);

#ifdef __cplusplus
}
#endif
