/* Blasts and brush strokes, as they change the voxels. */
#pragma once

#include "sim/collapse.h"

/* Carves the sphere and scorches the rim. `after` must be still, and is left with the consequences
 * to run; if it is NULL there is no gravity. */
bool blast(islet_world *world, sphere where, collapse *after, islet_error *error);

/* Adds, carves or paints the sphere. Sand and liquids in and round it wake. Only if pieces tumble
 * does it ask any to fall, and then only by carving, or by putting liquid in place of ground. */
bool brush_apply(islet_world *world, islet_edit_mode mode, sphere where, substance what,
                 collapse *after, islet_error *error);

/* Row visitors whose context is a collapse. The first asks a row's exposed voxels to fall or
 * slide, and the second only to slide. The third tells the liquids of a change. */
bool shake_row(void *context, row_mask row);
bool wake_row(void *context, row_mask row);
bool stir_row(void *context, row_mask row);
