/* The parts that buildings share: boxes, posts, round towers, roofs and foundations. */
#include "terrain/settlement/mason.h"

/* Under a snow line lower than this, snow lies on the roofs. */
static const float WINTRY = 0.35f;

void add_course(planner *self, region box, fabric which) {
    const land *island = self->island;
    settlement *plan = self->plan;
    box = region_overlap(box, (region){.max = CELL(island->size, island->height, island->size)});
    if (region_is_empty(box))
        return;
    plan->fabrics |= 1ull << which;
    for (int z = box.min.z >> CHUNK_SHIFT; z * CHUNK_SIDE < box.max.z; z++)
        for (int x = box.min.x >> CHUNK_SHIFT; x * CHUNK_SIDE < box.max.x; x++) {
            region column = chunk_region(CELL(x, 0, z));
            column.max.y = island->height;
            PLAN_APPEND(self, plan->columns[z * plan->side + x],
                        (course){region_overlap(box, column), which});
        }
}

int mason_roll(mason *self, int low, int high) {
    return low + (int)random_range(self->chance, self->rolls++, 0, (float)(high - low + 1));
}

int mason_ground(const mason *self, int x, int z) {
    return top_at(self->planner, building_cell(self->building, CELL(x, 0, z))) -
           self->building->doorstep.y;
}

void lay(mason *self, region box, fabric which) {
    if (!region_is_empty(box))
        add_course(self->planner, building_region(self->building, box), which);
}

void lay_voxel(mason *self, int x, int y, int z, fabric which) {
    lay(self, region_of_cell(CELL(x, y, z)), which);
}

void lay_pair(mason *self, region box, fabric which) {
    lay(self, box, which);
    lay(self, region_moved(box, CELL(1 - box.min.x - box.max.x, 0, 0)), which);
}

void lay_post(mason *self, int x, int y, int z, fabric which) {
    lay(self, BOX(x, mason_ground(self, x, z), z, x, y, z), which);
}

void lay_round(mason *self, cell foot, const char *profile, fabric which) {
    for (int y = 0; profile[y]; y++) {
        int reach = profile[y] - 'a', radius = (int)sqrtf((float)reach);
        for (int z = -radius; z <= radius; z++) {
            int half = (int)sqrtf((float)(reach - z * z));
            lay(self, region_moved(BOX(-half, y, z, half, y, z), foot), which);
        }
    }
}

void cut_door(mason *self, int y, int z) {
    lay(self, BOX(0, y, z, 0, y + 1, z), FABRIC_AIR);
}

/* ---- Roofs ---- */

static region widened(region box, int axis, int by) {
    return (region){cell_step(box.min, axis, -by), cell_step(box.max, axis, by)};
}

static region layer_above(region box) {
    return (region){CELL(box.min.x, box.max.y, box.min.z), cell_above(box.max)};
}

static fabric roof_fabric(const mason *self, bool is_eaves) {
    bool is_snowy = self->planner->island->scheme->snow_line < WINTRY;
    return is_snowy && !is_eaves ? FABRIC_SNOW : self->roof;
}

/* Each layer is a row of tiles on either side of the gable's wall, which joins them. */
void lay_gabled_roof(mason *self, region walls, int ridge, int overhang) {
    int across = 2 - ridge;
    region gable = layer_above(walls);
    while (region_sides(gable).axis[across] >= -1) {
        region tiles = widened(gable, ridge, overhang);
        tiles.min.axis[across] = gable.min.axis[across] - 1;
        tiles.max.axis[across] = gable.min.axis[across];
        cell to_other_side = cell_step(CELL(0, 0, 0), across, region_sides(gable).axis[across] + 1);
        fabric roof = roof_fabric(self, gable.min.y == walls.max.y);
        lay(self, gable, self->wall);
        lay(self, tiles, roof);
        lay(self, region_moved(tiles, to_other_side), roof);
        gable = widened(layer_above(gable), across, -1);
    }
}

void lay_hipped_roof(mason *self, region walls) {
    region layer = widened(widened(layer_above(walls), 0, 1), 2, 1);
    for (; !region_is_empty(layer); layer = widened(widened(layer_above(layer), 0, -1), 2, -1))
        lay(self, layer, roof_fabric(self, layer.min.y == walls.max.y));
}

/* ---- Whole buildings ---- */

/* Stone down to the ground; or in a timber village's harbour, a deck on piles. */
static void lay_foundation(mason *self) {
    const planner *site = self->planner;
    bool has_piles =
        site->plan->style->is_timber && blueprint_of(self->building->kind)->site == SITE_STREET;
    region floor = BOX(-self->half, -1, 0, self->half, -1, self->back);
    lay(self, floor, has_piles ? FABRIC_PLANK : FABRIC_STONE);
    FOR_EACH_CELL (at, floor) {
        if (!has_piles)
            lay_post(self, at.x, -2, at.z, FABRIC_STONE);
        else if ((at.x + self->half) % 2 == 0 && (at.z % 2 == 0 || at.z == self->back))
            lay_post(self, at.x, -2, at.z, FABRIC_TIMBER);
    }
}

/* Colours go round the choices in turn, so that neighbours differ. */
void erect(planner *self, const building *one) {
    const blueprint *design = blueprint_of(one->kind);
    mason hand = {self, one, one->half, one->depth - 1, .chance = planner_chance(self)};
    uint32_t turn = self->island->key + (uint32_t)self->plan->buildings.count;
    hand.wall = FABRIC_WALL + (turn + turn / CHOICES) % CHOICES;
    hand.roof = FABRIC_ROOF + (turn + (self->island->key >> 8)) % CHOICES;
    hand.accent = (fabric)mason_roll(&hand, FABRIC_ACCENT, FABRIC_ACCENT + CHOICES - 1);
    hand.crop = FABRIC_CROP + turn % CHOICES;
    if (design->base == BASE_MASONRY)
        lay_foundation(&hand);
    design->draw(&hand);
    PLAN_APPEND(self, self->plan->buildings, *one);
}
