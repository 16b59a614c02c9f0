/* Opening a world from a file of any kind. */
#pragma once

#include "world/world.h"

/* A failure's message starts with the path. */
islet_world *world_load(islet_engine *engine, const char *path, islet_error *error);
