/* The purposes that terrain hashes for. Released worlds depend on the values: only ever append. */
#pragma once

enum {
    SALT_LAYOUT = 1,
    SALT_LOBE,
    SALT_ISLET,
    SALT_CHARACTER,
    SALT_WARP_X,
    SALT_WARP_Z,
    SALT_BASE,
    SALT_MOUNTAIN_MASK,
    SALT_RIDGE,
    SALT_CLIFF,
    SALT_PATCH,
    SALT_FOREST,
    SALT_PLANT,
    SALT_SEASON,
    SALT_MIDPOINT,
    SALT_ARCHES,
    SALT_LANDFORM,
    SALT_TUNNEL,
    SALT_STACK,
    SALT_CRAG,
};
