/* Writing a world in the format that a name's extension picks. */
#pragma once

#include "base/path.h"
#include "base/task.h"

/* Whether the name and the options go together, and the files could be written. It leaves no
 * file behind. */
bool export_check(const char *path, const islet_export_desc *desc, islet_error *error);

/* The second file that it writes, of materials or colours. Empty if there is none. */
path_buffer export_companion(const char *path, const islet_export_desc *desc);

bool export_world(const islet_world *world, const char *path, const islet_export_desc *desc,
                  note *remarks, islet_error *error);

/* The same as a task. The path, `remarks` and what `desc` points to must outlive it, and the world
 * must not change while it runs. It is one long step, so submit it. A cancel stops it promptly and
 * leaves no file, unless the file is already being put in place: the state is then TASK_DONE. */
task *export_task(const islet_world *world, const char *path, const islet_export_desc *desc,
                  note *remarks);
