/* Tells the ground from what grows or lies on it, by the voxels' materials. */
#include "edit/ground.h"

#include <islet/building.h>

static bool is_wood(material kind) {
    return kind == MATERIAL_WOOD || kind == MATERIAL_BIRCH;
}

bool is_plant_at(const islet_world *world, cell at) {
    material kind = world_material(world, at);
    if (!is_wood(kind))
        return kind >= MATERIAL_LEAVES && kind <= MATERIAL_MAPLE;
    int beside = 0;
    for (int way = 0; way < WAY_COUNT; way++)
        beside += is_wood(world_material(world, cell_along(at, way, 1)));
    return beside < 2;
}

bool is_firm_at(const islet_world *world, cell at) {
    voxel value = world_get(world, at);
    return value != AIR && !finish_is_liquid(world->palette.finishes[value]) &&
           !is_plant_at(world, at);
}

int ground_beneath(const islet_world *world, cell at) {
    at.y = min_int(at.y, world_column_top(world, at.x, at.z)) - 1;
    while (at.y >= 0 && !is_firm_at(world, at))
        at.y--;
    return max_int(at.y + 1, 0);
}

int ground_nearest(const islet_world *world, cell at) {
    at.y = max_int(at.y, 0);
    while (is_firm_at(world, at))
        at.y++;
    return ground_beneath(world, at);
}

bool lay_footing(islet_world *world, cell under, voxel value) {
    int ground = ground_beneath(world, under);
    if (!region_holds(world_region(world), under) || under.y - ground > ISLET_MAX_FOOTING)
        return true;
    for (cell at = CELL(under.x, ground, under.z); at.y < under.y; at.y++)
        if (!world_set(world, at, value))
            return false;
    return true;
}
