/* Opening the FILE of a `place` line. This is all that edit lines know of file formats. */
#pragma once

#include "base/error.h"

/* A .vox or a .islet, told apart by content. Messages leave out the path. */
islet_world *model_file_read(islet_engine *engine, const char *path, note *remarks,
                             islet_error *error);
