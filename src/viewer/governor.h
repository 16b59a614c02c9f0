/* Trades quality for frame rate. A pure state machine: time comes in as arguments.
 *
 * It judges whole seconds, by most of their frames, so a stall or a spike counts for nothing. */
#pragma once

#include <islet/islet.h>

typedef struct quality {
    float scale; /* of the picture's sides */
    bool shadows;
    const char *name;
} quality;

/* Level 0 is the best. */
enum { QUALITY_HIGH = 0, QUALITY_MEDIUM = 1, QUALITY_LOW = 4, QUALITY_FLOOR = 5 };

quality quality_at(int level);

/* Such as "75%" or "no shadows": what going from one level to another changes most. */
const char *quality_describe_step(int from, int to);

/* Shrinks the frame and switches off what the level gives up. */
void quality_apply(int level, islet_frame *frame);

/* The second being judged. */
typedef struct frame_tally {
    double seconds, work;
    int frames, over, roomy;
} frame_tally;

/* The last step, when the floor is still too slow: try another renderer, once. */
typedef enum fallback {
    FALLBACK_NONE,
    FALLBACK_UNTRIED,
    FALLBACK_ON_TRIAL,
    FALLBACK_KEPT
} fallback;

typedef struct governor {
    double budget; /* seconds of work for a frame */
    int level;

    fallback fallback;
    double work_before_trial;
    int trial_seconds;
    frame_tally second;
    int bad_seconds, roomy_seconds; /* in a row */
    int probation;                  /* seconds left in which a fall undoes the last climb */
    double climbed_at;              /* the work per frame just before the last climb */
    double failed_at;               /* the same for a climb that was undone; 0 for none */
    int patience;                   /* roomy seconds before such a climb is tried again */
} governor;

governor governor_start(double budget);

/* `work` is what the frame cost, without any wait for the display; `elapsed` is with it. Returns
 * whether the level or the fallback changed. */
bool governor_observe(governor *self, double work, double elapsed);

/* Forgets the seconds in progress, after a resize or anything else that spoils them. */
void governor_discount(governor *self);

/* An estimate of the work where only the interval between frames is known. A frame that keeps up
 * with the display is taken to have room to spare, however slow the display is. */
double governor_work_from_interval(const governor *self, double interval, double refresh);

static inline bool governor_uses_fallback(const governor *self) {
    return self->fallback == FALLBACK_ON_TRIAL || self->fallback == FALLBACK_KEPT;
}

/* Such as "scale 75%" or "shadows off": what one step changed. */
typedef struct governor_note {
    char text[64];
} governor_note;

governor_note governor_describe_step(const governor *before, const governor *after);
