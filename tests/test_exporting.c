/* The export task: its progress, and cancelling it. The file is a pipe where the test must hold the
 * writer at a known place. */
#include "support/support.h"

#include "io/export.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct export_case {
    const char *path;
    islet_export_desc desc;
} export_case;

static const export_case cases[] = {
    {"a.islet", {.scale = 1, .merge = true}},
    {"a.vox", {.scale = 1, .merge = true}},
    {"a.glb", {.scale = 1, .merge = true}},
    {"a.obj", {.scale = 1, .bake_ao = true}},
    {"a.ply", {.scale = 1, .surface = ISLET_SURFACE_MARCHING_CUBES}},
    {"a.stl", {.scale = 1, .merge = true}},
    {"a.r16", {.scale = 1, .merge = true}},
    {"a.png", {.scale = 1, .merge = true}},
    {"a.png", {.scale = 1, .merge = true, .colormap = "colours.png"}},
};

/* The request comes once the task is inside its one step, where only the writer can notice it. */
static void a_writer_that_is_cancelled_leaves_nothing(void **state) {
    islet_world *world = new_island(*state, 8, 320, 64);
    int before = count_matching("*");
    for (const export_case *each = cases; each < cases + COUNT_OF(cases); each++) {
        task *work = islet_export_task(world, each->path, &each->desc);
        islet_task_cancel(work);
        assert_false(work->stages[0].step(work));
        task_destroy(work);
        assert_int_equal(count_matching("*"), before);
    }
    islet_world_destroy(world);
}

#ifndef _WIN32
/* Reads what a task writes to a pipe, cancelling it after `limit` bytes. Gives its progress then.
 */
static size_t read_export(const islet_world *world, const export_case *what, size_t limit,
                          float *progress) {
    assert_int_equal(mkfifo(what->path, 0600), 0);
    task *work = islet_export_task(world, what->path, &what->desc);
    task_submit(work, PRIORITY_LOW);
    int pipe = open(what->path, O_RDONLY);
    fcntl(pipe, F_SETPIPE_SZ, 4096);
    char bytes[1024];
    size_t total = 0;
    for (ssize_t count; (count = read(pipe, bytes, sizeof bytes)) > 0; total += (size_t)count)
        if (total >= limit && !work->cancel_requested) {
            *progress = work->progress;
            islet_task_cancel(work);
        }
    assert_true(task_wait(work, 60));
    assert_int_equal(work->state, limit == SIZE_MAX ? TASK_DONE : TASK_CANCELLED);
    task_destroy(work);
    close(pipe);
    unlink(what->path);
    return total;
}

static void progress_follows_the_bytes_and_a_cancel_stops_them(void **state) {
    islet_world *world = new_island(*state, 8, 640, 128);
    const export_case *end = cases + (is_slowed() ? 2 : COUNT_OF(cases));
    for (const export_case *each = cases + 1; each < end; each++) {
        float early = 0, late = 0;
        size_t whole = read_export(world, each, SIZE_MAX, &late);
        unlink("a.mtl");
        unlink("colours.png");
        int before = count_matching("*");
        size_t cut_short = read_export(world, each, whole / 8, &early);
        read_export(world, each, whole / 2, &late);
        assert_true(cut_short < whole * 2 / 3);
        assert_true(0 < early && early < late && late < 1);
        assert_int_equal(count_matching("*"), before);
    }
    islet_world_destroy(world);
}
#endif

int main(void) {
    enter_scratch_folder();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_writer_that_is_cancelled_leaves_nothing),
#ifndef _WIN32
        cmocka_unit_test(progress_follows_the_bytes_and_a_cancel_stops_them),
#endif
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
