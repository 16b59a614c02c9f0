#include "support/support.h"

#include "base/error.h"
#include "base/os/file.h"
#include "base/os/thread.h"
#include "base/shell_word.h"
#include "base/task.h"
#include "platform/folders.h"

#include <errno.h>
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

static void write_text(const char *path, const char *text) {
    output_file file;
    islet_error error;
    assert_ok(output_open(&file, path, &error), error);
    fputs(text, file.stream);
    assert_ok(output_commit(&file, &error), error);
}

static void a_file_of_any_script_is_replaced_and_known_by_any_name(void **state) {
    assert_true(folder_make(&(folder_name){"île/島"}, NULL));
    assert_true(file_is_same("île/島/остров.txt", "île/../île/島" SEPARATOR "остров.txt"));
    assert_false(file_is_same("île/島/остров.txt", "île/остров.txt"));
    write_text("île/島/остров.txt", "old");
    file_stamp before = file_stamp_of("île/島/остров.txt");
    write_text("île/島" SEPARATOR "остров.txt", "newer");
    assert_file_holds(file_absolute("île/島/остров.txt").path, "newer");
    assert_true(before.size == 3 && file_stamp_of("île/島/остров.txt").size == 5);
    assert_between((double)before.modified_ns / 1e9 - (double)time(NULL), -60, 60);
    assert_int_equal(count_matching("île/島/*"), 1);
    assert_true(!file_reserve("île/島/остров.txt") && errno == EEXIST);
    assert_true(!file_is_readable("île") && errno == EISDIR);
}

static void paths_and_quotes_are_the_systems(void **state) {
    assert_string_equal(path_leaf("a/b.c/d.e"), "d.e");
    assert_string_equal(shell_quote("-a/b.vox").text, "./-a/b.vox");
#ifdef _WIN32
    assert_string_equal(path_extension("C:\\a.b\\c"), "");
    assert_string_equal(path_leaf("C:a.vox"), "a.vox");
    assert_true(path_is_rooted("C:\\a") && path_is_rooted("\\\\host\\a") &&
                !path_is_rooted("a\\b"));
    assert_true(file_is_same("Map.PNG", "map.png") && output_kind_of("NUL") == OUTPUT_SPECIAL);
    assert_string_equal(shell_quote("C:\\a\\b.vox").text, "C:\\a\\b.vox");
    assert_string_equal(shell_quote("it's a & b").text, "\"it's a & b\"");
    assert_string_equal(shell_quote("it's $(a)’").text, "'it''s $(a)'’'");
#else
    assert_string_equal(path_leaf("C:\\a.vox"), "C:\\a.vox");
    assert_false(path_is_rooted("C:\\a"));
    assert_string_equal(shell_quote("it's $(a)").text, "'it'\\''s $(a)'");
#endif
}

static void *use_a_megabyte_of_stack(void *result) {
    volatile char bytes[1 << 20];
    for (size_t at = sizeof bytes; at > 0; at -= 512)
        bytes[at - 1] = 7;
    *(int *)result = (unsigned char)bytes[511];
    return NULL;
}

/* musl would give it 128 kB. */
static void a_thread_has_a_large_stack(void **state) {
    thread worker;
    int result = 0;
    assert_true(thread_start(&worker, use_a_megabyte_of_stack, &result));
    thread_join(worker);
    assert_int_equal(result, 7);
}

int main(void) {
    enter_scratch_folder();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_runs_once_even_with_two_callers),
        cmocka_unit_test(memory_is_counted_aligned_and_limited),
        cmocka_unit_test(a_message_stays_one_line),
        cmocka_unit_test(a_file_changes_only_when_committed),
        cmocka_unit_test(a_file_of_any_script_is_replaced_and_known_by_any_name),
        cmocka_unit_test(paths_and_quotes_are_the_systems),
        cmocka_unit_test(a_thread_has_a_large_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
