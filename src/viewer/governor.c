/* A ladder of quality levels with hysteresis: it falls after two slow seconds, climbs after four
 * fast ones, and backs off from a climb that failed. */
#include "viewer/governor.h"

#include "base/maths.h"

#include <assert.h>
#include <stdio.h>

enum {
    BAD_SECONDS = 2,
    ROOMY_SECONDS = 4,
    PROBATION_SECONDS = 15,
    FIRST_PATIENCE = 60,
    MAX_PATIENCE = 3600,
    MIN_FRAMES = 3, /* in a second that is judged, so that one frame is never a majority */
};

/* Shares of the budget. The gap between them is wider than one level's change in cost. */
static const double OVER = 1.05, ROOMY = 0.55;

quality quality_at(int level) {
    static const quality ladder[QUALITY_FLOOR + 1] = {
        {1, true, "high"},       {0.75f, true, "medium"}, {0.75f, false, "fair"},
        {0.6f, false, "modest"}, {0.5f, false, "low"},    {0.4f, false, "lowest"}};
    assert(level >= 0 && level <= QUALITY_FLOOR);
    return ladder[level];
}

const char *quality_describe_step(int from, int to) {
    static const char *const scales[QUALITY_FLOOR + 1] = {"100%", "75%", "75%",
                                                          "60%",  "50%", "40%"};
    if (quality_at(from).scale != quality_at(to).scale)
        return scales[to];
    return quality_at(to).shadows ? "shadows" : "no shadows";
}

void quality_apply(int level, islet_frame *frame) {
    quality chosen = quality_at(level);
    frame->width = max_int((int)((float)frame->width * chosen.scale + 0.5f), 1);
    frame->height = max_int((int)((float)frame->height * chosen.scale + 0.5f), 1);
    frame->shadows &= chosen.shadows;
    frame->reflections &= chosen.shadows;
    frame->antialias &= level == QUALITY_HIGH;
}

governor governor_start(double budget) {
    return (governor){.budget = budget, .patience = FIRST_PATIENCE / 2};
}

void governor_discount(governor *self) {
    self->second = (frame_tally){0};
    self->bad_seconds = self->roomy_seconds = 0;
}

static void fall(governor *self) {
    self->failed_at = self->probation > 0 ? self->climbed_at : 0;
    if (self->probation > 0)
        self->patience = min_int(2 * self->patience, MAX_PATIENCE);
    self->probation = 0;
    self->level++;
}

static void climb(governor *self, double work) {
    self->climbed_at = work;
    self->failed_at = 0;
    self->probation = PROBATION_SECONDS;
    self->level--;
}

/* After a climb has failed, only a lighter load or a long wait earns another. */
static bool may_climb(const governor *self, double work) {
    if (self->level == QUALITY_HIGH || self->roomy_seconds < ROOMY_SECONDS)
        return false;
    return self->failed_at == 0 || work < 0.75 * self->failed_at ||
           self->roomy_seconds >= self->patience;
}

/* Its first second goes on warming up. */
static void judge_trial(governor *self, double work) {
    self->trial_seconds++;
    if (self->trial_seconds == BAD_SECONDS)
        self->fallback = work < 0.9 * self->work_before_trial ? FALLBACK_KEPT : FALLBACK_NONE;
}

static void start_trial(governor *self, double work) {
    self->fallback = FALLBACK_ON_TRIAL;
    self->work_before_trial = work;
}

static void judge(governor *self, frame_tally second) {
    double work = second.work / second.frames;
    self->bad_seconds = 2 * second.over > second.frames ? self->bad_seconds + 1 : 0;
    self->roomy_seconds = 10 * second.roomy >= 8 * second.frames ? self->roomy_seconds + 1 : 0;
    self->probation -= self->probation > 0;
    if (self->fallback == FALLBACK_ON_TRIAL)
        judge_trial(self, work);
    else if (self->bad_seconds >= BAD_SECONDS && self->level < QUALITY_FLOOR)
        fall(self);
    else if (self->bad_seconds >= BAD_SECONDS && self->fallback == FALLBACK_UNTRIED)
        start_trial(self, work);
    else if (may_climb(self, work))
        climb(self, work);
}

bool governor_observe(governor *self, double work, double elapsed) {
    frame_tally *second = &self->second;
    second->seconds += elapsed;
    second->work += work;
    second->frames++;
    second->over += work > OVER * self->budget;
    second->roomy += work < ROOMY * self->budget;
    if (second->seconds < 1 || second->frames < MIN_FRAMES)
        return false;
    governor before = *self;
    judge(self, *second);
    *second = (frame_tally){0};
    bool changed = self->level != before.level || self->fallback != before.fallback;
    if (changed)
        governor_discount(self);
    return changed;
}

double governor_work_from_interval(const governor *self, double interval, double refresh) {
    return interval < 1.2 * refresh ? self->budget / 2 : interval;
}

governor_note governor_describe_step(const governor *before, const governor *after) {
    governor_note note;
    quality now = quality_at(after->level);
    if (after->fallback != before->fallback)
        snprintf(note.text, sizeof note.text, "%s Voxel Space at scale %.0f%%",
                 after->fallback == FALLBACK_ON_TRIAL ? "trying"
                 : after->fallback == FALLBACK_KEPT   ? "keeping"
                                                      : "giving up",
                 100 * now.scale);
    else if (now.shadows != quality_at(before->level).shadows)
        snprintf(note.text, sizeof note.text, "shadows %s", now.shadows ? "on" : "off");
    else
        snprintf(note.text, sizeof note.text, "scale %.0f%%", 100 * now.scale);
    return note;
}
