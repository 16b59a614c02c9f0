/* How a page names its worlds, in the address and in the browser's storage.
 *
 * A world's name is its code, or FILE_PREFIX and the name of the file that it was opened from.
 * Where the desktop has the path of an autosave, a source's `latest` has the key of a record, or
 * only the name for whichever record is the usual one, or LINK_KEY. */
#pragma once

#include "viewer/document.h"

#define FILE_PREFIX "file:"
#define LINK_KEY "/link"

/* Anyone can send a link, and following one should not take all of a phone's memory. */
enum { LARGEST_SIZE = 2048 };

path_buffer name_of_source(const world_source *source);

/* Gives a source that has no file the code or the file that a name stands for. */
bool source_take_name(world_source *source, const char *name, islet_error *error);
