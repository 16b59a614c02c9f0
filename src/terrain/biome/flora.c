/* Where plants stand. The ground is cut into small squares, each with at most one, which the
 * habitat there picks from the biome's species. */
#include "terrain/biome/plant_shapes.h"

enum { KEY_GROVE = 60 };

/* In voxels: a square's side, and the greatest spread of any plant but the giant. */
enum { SQUARE = 5, WIDEST = 4 };

static plant_shape choose_shape(const biome *kind, habitat where, float luck) {
    for (const species *one = kind->flora; one < kind->flora + MAX_SPECIES; one++) {
        luck -= one->where == where ? one->chance : 0;
        if (luck < 0)
            return one->shape;
    }
    return PLANT_NOTHING;
}

/* Trees of one colour stand in groves, and flowers in drifts. A scheme's first foliage is its most
 * common, and its last is rare. */
static paint choose_colour(const land *self, const seedling *one, float luck) {
    float grove =
        luck * 0.7f + 0.15f +
        0.5f * gradient_noise(self->key + KEY_GROVE, point_of_column(one->root.x, one->root.z),
                              17 * self->scale);
    if (one->shape == PLANT_CORAL)
        return PAINT_FLOWER + (paint)(luck * FLOWERS);
    if (one->shape == PLANT_FLOWERS)
        return PAINT_FLOWER + (paint)clamp_int((int)(grove * FLOWERS), 0, FLOWERS - 1);
    if (one->shape == PLANT_PALM_TREE)
        return PAINT_FOLIAGE + (luck < 0.5f);
    return PAINT_FOLIAGE + (grove < 0.25f ? 2 : grove < 0.55f ? 0 : grove < 0.85f ? 1 : 3);
}

static bool has_room(const land *self, const seedling *one) {
    int spread = plant_spread(one->shape);
    if (one->root.y + plant_stature(one->shape) > self->height ||
        !land_holds(self, one->root.x - spread, one->root.z - spread) ||
        !land_holds(self, one->root.x + spread, one->root.z + spread))
        return false;

    for (int z = one->root.z - spread; z <= one->root.z + spread; z++)
        for (int x = one->root.x - spread; x <= one->root.x + spread; x++) {
            int under = *land_cover(self, x, z);
            if (under == COVER_BUILT || under == COVER_LAVA)
                return false;
        }
    return true;
}

static seedling seedling_in_square(const land *self, int square_x, int square_z) {
    random_key key = land_chance(self, SALT_FLORA, square_z * ISLET_MAX_SIZE + square_x);
    int x = square_x * SQUARE + (int)random_range(key, 0, 0, SQUARE - 1);
    int z = square_z * SQUARE + (int)random_range(key, 1, 0, SQUARE - 1);
    locale here = land_holds(self, x, z) ? ground_locale(self, x, z) : (locale){0};
    if (here.habitat == HABITAT_NONE)
        return (seedling){0};
    seedling one = {choose_shape(self->biome, here.habitat, random_range(key, 2, 0, 1)),
                    CELL(x, here.top, z), .variety = hash_at(self->seed, SALT_FLORA, key.id, 4)};
    if (one.shape == PLANT_NOTHING || !has_room(self, &one))
        return (seedling){0};
    if (one.shape == PLANT_CONIFER && here.surface == PAINT_SNOW &&
        here.top + plant_stature(PLANT_SNOWY_FIR) <= self->height)
        one.shape = PLANT_SNOWY_FIR;
    one.foliage = choose_colour(self, &one, random_range(key, 3, 0, 1));
    return one;
}

static bool grow_giant(const land *self, islet_world *world, region clip) {
    int x = (int)self->giant_tree.x, z = (int)self->giant_tree.z;
    seedling giant = {PLANT_GIANT, CELL(x, land_top(self, x, z), z), PAINT_FOLIAGE + 3, self->key};
    bool is_near = !region_is_empty(
        region_overlap(region_grow(region_of_cell(giant.root), plant_stature(PLANT_GIANT)), clip));
    return self->surprise != SURPRISE_GIANT_TREE || !is_near || !has_room(self, &giant) ||
           *land_cover(self, x, z) != COVER_NATURAL || plant_grow(self, world, clip, &giant);
}

/* Every column of chunks visits squares in the same order, so plants overlap alike in all. */
bool flora_fill(const land *self, islet_world *world, int chunk_x, int chunk_z) {
    region clip = world_columns_of(world, chunk_x, chunk_z);
    clip.max.y = world->size.y;
    region roots = region_overlap(region_grow(clip, WIDEST), world_region(world));
    if (!grow_giant(self, world, clip))
        return false;
    for (int z = roots.min.z / SQUARE; z * SQUARE < roots.max.z; z++)
        for (int x = roots.min.x / SQUARE; x * SQUARE < roots.max.x; x++) {
            seedling one = seedling_in_square(self, x, z);
            if (!plant_grow(self, world, clip, &one))
                return false;
        }
    return true;
}
