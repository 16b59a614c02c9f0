/* What a format of clips must do. Frames come one at a time, and none is kept uncompressed. */
#pragma once

#include "base/os/file.h"
#include "viewer/clip_frames.h"

typedef struct clip_format {
    const char *extension;
    int longest_side;
    /* Returns the `encoder` of the rest, or NULL when out of memory. It borrows all three. */
    void *(*create)(allocator *memory, const clip_plan *plan, output_file *file);
    /* May be NULL. Else it first gets small pictures from all through the clip. */
    void (*sample)(void *encoder, const image *picture);
    bool (*add)(void *encoder, const image *picture, int number, islet_error *error);
    bool (*finish)(void *encoder, islet_error *error);
    void (*destroy)(void *encoder);
} clip_format;

extern const clip_format gif_format, webp_format;

/* When a frame starts, in `ticks` of a second. Rounding these, and not each frame's length, keeps
 * the whole clip's length right. */
static inline int clip_time(const clip_plan *plan, int number, int ticks) {
    return (int)(((int64_t)number * ticks + plan->fps / 2) / plan->fps);
}
