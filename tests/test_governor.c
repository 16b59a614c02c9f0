#include "support/support.h"

#include "viewer/governor.h"

static const double BUDGET = 1.0 / 60;

/* A made-up machine: a frame's work follows its pixels, and shadows add a fifth. */
typedef struct machine {
    double full_work;
    double refresh;
    double noise;
    int spike_every; /* frames */
} machine;

/* Returns how many times the level changed. */
static int run(governor *self, machine load, double seconds) {
    uint64_t chance = 1;
    int changes = 0;
    for (int frame = 1; seconds > 0; frame++) {
        quality level = quality_at(self->level);
        double work = load.full_work * level.scale * level.scale * (level.shadows ? 1 : 0.8);
        work *= 1 + load.noise * random_float(&chance, -1, 1);
        work += load.spike_every && frame % load.spike_every == 0 ? 0.3 : 0;
        double elapsed = fmax(work, load.refresh > 0 ? load.refresh : BUDGET);
        changes += governor_observe(self, work, elapsed);
        seconds -= elapsed;
    }
    return changes;
}

static void a_fast_machine_is_left_alone(void **state) {
    static const machine loads[] = {{.full_work = 0.010},
                                    {.full_work = 0.016},
                                    {.full_work = 0.010, .refresh = 1.0 / 30},
                                    {.full_work = 0.010, .spike_every = 20},
                                    {.full_work = 0.010, .spike_every = 3}};
    for (int i = 0; i < COUNT_OF(loads); i++) {
        governor self = governor_start(BUDGET);
        assert_int_equal(run(&self, loads[i], 120), 0);
    }
}

static double seconds_until_a_step(governor *self, double work) {
    double seconds = work;
    while (seconds < 60 && !governor_observe(self, work, work))
        seconds += work;
    return seconds;
}

static void scale_goes_first_then_shadows_then_scale_to_a_floor(void **state) {
    governor self = governor_start(BUDGET);
    assert_between(seconds_until_a_step(&self, 0.03), 2, 2.1);
    assert_true(quality_at(self.level).scale < 1 && quality_at(self.level).shadows);
    assert_between(seconds_until_a_step(&self, 0.03), 2, 2.1);
    assert_string_equal(governor_describe_step(&(governor){.level = 1}, &self).text, "shadows off");
    run(&self, (machine){.full_work = 0.2}, 60);
    assert_int_equal(self.level, QUALITY_FLOOR);
    assert_string_equal(governor_describe_step(&(governor){.level = 4}, &self).text, "scale 40%");
}

static void one_long_stall_counts_for_nothing(void **state) {
    governor self = governor_start(BUDGET);
    for (int i = 0; i < 10; i++) {
        assert_false(governor_observe(&self, 5, 5));
        assert_int_equal(run(&self, (machine){.full_work = 0.01}, 0.1), 0);
    }
}

static void it_recovers_when_the_load_goes(void **state) {
    governor self = governor_start(BUDGET);
    run(&self, (machine){.full_work = 0.2}, 30);
    assert_int_equal(run(&self, (machine){.full_work = 0.005}, 3), 0);
    run(&self, (machine){.full_work = 0.005}, 25);
    assert_int_equal(self.level, QUALITY_HIGH);
}

static void it_settles_under_any_steady_load(void **state) {
    for (int step = 0; step < 150; step++) {
        machine load = {.full_work = 0.012 * pow(1.015, step), .noise = 0.1};
        governor self = governor_start(BUDGET);
        run(&self, load, 120);
        assert_between(run(&self, load, 600), 0, 1);
    }
}

/* With only intervals to go by, every level that keeps up looks roomy. */
static void a_climb_that_fails_is_tried_ever_more_rarely(void **state) {
    governor self = governor_start(BUDGET);
    int changes = 0;
    for (int frame = 0; frame < 60 * 3600; frame++) {
        double interval = self.level == QUALITY_HIGH ? 2 * BUDGET : BUDGET;
        changes +=
            governor_observe(&self, governor_work_from_interval(&self, interval, BUDGET), interval);
    }
    assert_between(changes, 3, 15);
    assert_true(governor_work_from_interval(&self, 1.0 / 30, 1.0 / 30) < BUDGET);
}

static void a_disturbance_holds_it(void **state) {
    governor self = governor_start(BUDGET);
    for (int i = 0; i < 10; i++) {
        assert_int_equal(run(&self, (machine){.full_work = 0.05}, 1.5), 0);
        governor_discount(&self);
    }
}

static void the_fallback_is_kept_only_if_it_is_faster(void **state) {
    for (int faster = 0; faster < 2; faster++) {
        governor self = governor_start(BUDGET);
        self.fallback = FALLBACK_UNTRIED;
        for (int step = 0; step <= QUALITY_FLOOR; step++) {
            assert_false(governor_uses_fallback(&self));
            seconds_until_a_step(&self, 0.05);
        }
        assert_true(governor_uses_fallback(&self));
        assert_between(seconds_until_a_step(&self, faster ? 0.03 : 0.06), 2, 2.2);
        assert_int_equal(governor_uses_fallback(&self), faster);
        assert_true(seconds_until_a_step(&self, 0.05) >= 60);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fast_machine_is_left_alone),
        cmocka_unit_test(scale_goes_first_then_shadows_then_scale_to_a_floor),
        cmocka_unit_test(one_long_stall_counts_for_nothing),
        cmocka_unit_test(it_recovers_when_the_load_goes),
        cmocka_unit_test(it_settles_under_any_steady_load),
        cmocka_unit_test(a_climb_that_fails_is_tried_ever_more_rarely),
        cmocka_unit_test(the_fallback_is_kept_only_if_it_is_faster),
        cmocka_unit_test(a_disturbance_holds_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
