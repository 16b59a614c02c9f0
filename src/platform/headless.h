/* An OpenGL 3.3 context that shows nothing: through EGL, or from a hidden window on Windows and
 * macOS. */
#pragma once

#include "base/memory.h"

#include <islet/islet.h>

typedef struct headless headless;

/* Prefers a real GPU. The context is current on this thread until it is closed. */
headless *headless_open(allocator *memory, islet_error *error);
void headless_close(headless *context);

islet_gl_loader headless_loader(const headless *context);
