/* The glow round bright lamps, and their streaks on the sea, as point sprites. */
#pragma once

#include "scene/camera.h"
#include "scene/lamps.h"
#include "scene/scenery.h"

enum { MAX_HALOS = 256 }; /* lamps in a frame; each has two sprites at most */

/* Returns how many points it wrote. */
int halos_list(const lamp_volume *volume, const pinhole *camera, const light *lighting,
               bool on_the_sea, scene_point *points);
