/* A clip: a loop of frames in one file, a GIF or a WebP. */
#pragma once

#include "base/task.h"
#include "viewer/clip_frames.h"

/* A GIF counts in hundredths of a second, and browsers slow down any frame shorter than two. */
enum { CLIP_USUAL_FPS = 25, CLIP_MAX_FPS = 50 };

/* By its extension. */
bool clip_is_named(const char *path);

/* Fails if that kind of file cannot hold a picture so large. */
bool clip_check(const char *path, int width, int height, islet_error *error);

/* Draws and writes a clip, whole or not at all. The plan has an `fps`. It takes the shot over, even
 * if it returns NULL, and must be stepped on the thread that the shot's renderer belongs to. */
task *clip_task(shot camera, const clip_plan *plan, const char *path);

/* The file that such a task writes. */
const char *clip_path_of(const task *work);
