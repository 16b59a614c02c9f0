#include "support/support.h"

#include "base/error.h"
#include "base/os/file.h"
#include "base/task.h"

#include <string.h>
#include <unistd.h>

enum { ITEMS = 500, THREADS = 4 };

typedef struct counting {
    job_queue *jobs;
    int runs[ITEMS];
    atomic_int in_worker[THREADS], clashes;
    int rounds;
} counting;

static void count_item(void *context, int item, int worker) {
    counting *tally = context;
    tally->clashes += tally->in_worker[worker]++ != 0;
    tally->runs[item]++;
    tally->in_worker[worker]--;
}

static bool count_round(void *context) {
    counting *tally = context;
    parallel_for(tally->jobs, ITEMS, count_item, tally);
    return ++tally->rounds < 200;
}

static void every_item_runs_once_even_with_two_callers(void **state) {
    for (int threads = 1; threads <= THREADS; threads++) {
        islet_engine *engine = new_engine(threads);
        counting mine = {.jobs = engine->jobs}, theirs = {.jobs = engine->jobs};
        background_job other = {.step = count_round, .context = &theirs, .priority = PRIORITY_LOW};
        job_submit(engine->jobs, &other);
        while (count_round(&mine)) {
        }
        assert_true(job_wait(engine->jobs, &other, 60));
        for (int i = 0; i < ITEMS; i++)
            assert_true(mine.runs[i] == 200 && theirs.runs[i] == 200);
        assert_int_equal(mine.clashes + theirs.clashes, 0);
        end_engine(engine);
    }
}

static void memory_is_counted_aligned_and_limited(void **state) {
    allocator memory;
    allocator_init(&memory, 1000);
    char *block = memory_alloc(&memory, 6, 100);
    assert_int_equal((uintptr_t)block % 64, 0);
    assert_null(memory_alloc(&memory, 1, 401));
    assert_null(memory_alloc(&memory, SIZE_MAX / 2 + 2, 2));
    assert_ptr_equal(memory_grow(&memory, block, 600, 1), block);
    assert_int_equal(memory.bytes, 600);
    memory_free(block);
    assert_int_equal(memory.bytes, 0);
}

static void a_message_stays_one_line(void **state) {
    islet_error error;
    error_set(&error, ISLET_ERROR_FILE, "%s", "two\nlines\033[2J");
    error_prefix(&error, "%s:%d", "100%s.txt", 3);
    assert_string_equal(error.message, "100%s.txt:3: two?lines?[2J");
}

static void assert_file_holds(const char *path, const char *text) {
    char found[16] = "";
    FILE *stream = fopen(path, "r");
    assert_non_null(fgets(found, sizeof found, stream));
    fclose(stream);
    assert_string_equal(found, text);
}

static void a_file_changes_only_when_committed(void **state) {
    const char *path = "output-test.txt";
    output_file file;
    assert_true(output_open(&file, path, NULL));
    fputs("old", file.stream);
    assert_true(output_commit(&file, NULL));
    assert_true(output_open(&file, path, NULL));
    fputs("new", file.stream);
    fflush(file.stream);
    assert_file_holds(path, "old");
    output_abandon(&file);
    assert_file_holds(path, "old");
    assert_int_not_equal(access(file.temporary, F_OK), 0);
    unlink(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_runs_once_even_with_two_callers),
        cmocka_unit_test(memory_is_counted_aligned_and_limited),
        cmocka_unit_test(a_message_stays_one_line),
        cmocka_unit_test(a_file_changes_only_when_committed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
