/* Links. After a world code, an address may have "&edits=" and an io/world_diff.h in base64url, and
 * "&view=" and eight numbers: the eye, the target, the field of view and the hour. */
#pragma once

#include "viewer/viewer.h"

/* Makes a link to the world on show, once all has landed, and has the page offer it. */
void link_share(viewer *app);

/* Keeps all that follows the first & of an address, for the next link_open_task(). */
void link_hold(const char *fields);

/* Generates the world, and gives it that link's edits and view. If either is damaged, it tells the
 * visitor and goes on without. */
task *link_open_task(islet_engine *engine, document *doc);
