/* What a terrain description implies, and its limits. */
#pragma once

#include <islet/islet.h>

/* The height that a description gives, its own or the one that follows its size. */
int terrain_height(const islet_terrain_desc *desc);
int terrain_sea_level(const islet_terrain_desc *desc);

/* The roughness in whole hundredths, which is all that a world code keeps and so all that counts.
 */
int terrain_roughness(const islet_terrain_desc *desc);

bool terrain_check(const islet_terrain_desc *desc, islet_error *error);
