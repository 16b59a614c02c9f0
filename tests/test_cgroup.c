/* A container's limits, read from mock files in a scratch folder. */
#include "support/support.h"

#include "base/os/system_cgroup.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define ROOT_MOUNT "22 1 8:1 / / rw - ext4 disk rw\n"

/* Makes the folders too. */
static void put(const char *root, const char *name, const char *text) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void assert_limits(const char *root, uint64_t memory_bytes, uint64_t cores) {
    cgroup_limits limits = cgroup_limits_read(root);
    assert_int_equal(limits.memory_bytes, memory_bytes);
    assert_int_equal(limits.cores, cores);
}

static void version_2_gives_the_least_on_the_way_up(void **state) {
    put("v2", "proc/self/cgroup", "0::/pod/job\n");
    put("v2", "proc/self/mountinfo",
        ROOT_MOUNT "30 22 0:26 / /groups rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
    put("v2", "groups/pod/job/memory.max", "max\n");
    put("v2", "groups/pod/job/cpu.max", "max 100000\n");
    put("v2", "groups/other/memory.max", "4096\n");
    assert_limits("v2", UINT64_MAX, UINT64_MAX);
    put("v2", "groups/pod/memory.max", "8589934592\n");
    put("v2", "groups/pod/cpu.max", "400000 100000\n");
    assert_limits("v2", 8589934592, 4);
    put("v2", "groups/pod/job/memory.max", "17179869184\n");
    put("v2", "groups/pod/job/cpu.max", "150000 100000\n");
    assert_limits("v2", 8589934592, 2);
    put("v2", "proc/self/cgroup", "0::/\n");
    put("v2", "groups/cpu.max", "1000 100000\n");
    assert_limits("v2", UINT64_MAX, 1);
}

static void version_1_has_a_hierarchy_for_each_and_may_mount_only_ours(void **state) {
    put("v1", "proc/self/cgroup",
        "5:cpuset:/wrong\n4:memory:/docker/ab/job\n3:cpu,cpuacct:/docker/ab\n0::/\n");
    put("v1", "proc/self/mountinfo",
        ROOT_MOUNT "31 22 0:27 /docker/ab /groups/memory ro - cgroup cgroup rw,memory\n"
                   "32 22 0:28 /docker/ab /groups/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"
                   "33 22 0:29 / /groups/unified ro - cgroup2 cgroup2 rw\n");
    put("v1", "groups/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("v1", "groups/memory/job/memory.limit_in_bytes", "536870912\n");
    put("v1", "groups/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    put("v1", "groups/cpu,cpuacct/cpu.cfs_period_us", "50000\n");
    assert_limits("v1", 536870912, UINT64_MAX);
    put("v1", "groups/cpu,cpuacct/cpu.cfs_quota_us", "150000\n");
    assert_limits("v1", 536870912, 3);
}

static void missing_or_garbled_files_limit_nothing(void **state) {
    assert_limits("bad", UINT64_MAX, UINT64_MAX);
    put("bad", "proc/self/mountinfo", " - cgroup\n1 2 3 / /groups rw - cgroup2 none rw");
    assert_limits("bad", UINT64_MAX, UINT64_MAX);
    put("bad", "proc/self/cgroup", "\nnonsense\n1:\n0::/");
    put("bad", "groups/memory.max", "");
    put("bad", "groups/cpu.max", "100000 0");
    assert_limits("bad", UINT64_MAX, UINT64_MAX);
}

int main(void) {
    enter_scratch_folder();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_2_gives_the_least_on_the_way_up),
        cmocka_unit_test(version_1_has_a_hierarchy_for_each_and_may_mount_only_ours),
        cmocka_unit_test(missing_or_garbled_files_limit_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
