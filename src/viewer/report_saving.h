/* Saving the last benchmark's report from the window. Its panel then says how that went. */
#pragma once

#include "viewer/viewer.h"

/* As JSON, under a name that no file has. Call it before the world that was measured can change. */
void viewer_save_new_report(viewer *app);

/* `extension` is that of a format, and must outlast the question. */
void viewer_ask_to_save_report(viewer *app, const char *extension);
