/* A core is a voxel whose 26 neighbours are all solid. The search for loose pieces, run over cores
 * alone, finds each mass that nothing three voxels thick joins to the floor. That mass is grown
 * through the solid a layer at a time. The voxels of a layer that lead on to the ground bear its
 * weight, and a layer with too few of them is a stalk. */
#include "sim/stalks.h"

#include "sim/body.h"
#include "sim/liquids.h"

/* In voxels of water: one voxel holds up a tree, or 300 of stone. */
static const float STRENGTH = 800;

enum {
    THICKEST_STALK = 6, /* in voxels across its section */
    MIN_CORES = 48,     /* of a mass that is worth weighing */
    LAYER_COUNT = 7,    /* enough to pass from a core through the narrowest place near it */
    LONGEST_STALK = 256,
};

static const float WATCH_REACH = 4;

static uint32_t cores_in_row(const void *context, row_mask row) {
    const islet_world *world = context;
    uint32_t cores = world_row(world, row);
    for (int y = max_int(row.y - 1, 0); y <= row.y + 1; y++)
        for (int z = row.z - 1; cores != 0 && z <= row.z + 1; z++) {
            int x = row.chunk_x * CHUNK_SIDE;
            uint32_t own = world_bits(world, CELL(x, y, z));
            cores &=
                own & world_bits(world, CELL(x - 1, y, z)) & world_bits(world, CELL(x + 1, y, z));
        }
    return cores;
}

/* The same, for a world with liquids, which do not count. */
static uint32_t dry_cores_in_row(const void *context, row_mask row) {
    const islet_world *world = context;
    uint32_t cores = cores_in_row(world, row);
    for (int i = 0; cores != 0 && i < 9; i++) {
        row_mask near = row_mask_moved(row, CELL(0, i / 3 - 1, i % 3 - 1));
        uint32_t wet = liquid_row(world, near);
        bool west = is_liquid(world, world_get(world, row_mask_cell(near, -1)));
        bool east = is_liquid(world, world_get(world, row_mask_cell(near, CHUNK_SIDE)));
        cores &= ~(wet | wet << 1 | wet >> 1 | west | (uint32_t)east << CHUNK_MASK);
    }
    return cores;
}

static uint32_t solid_beyond_load(const void *context, row_mask row) {
    const stalks *self = context;
    row.bits = ground_row(self->cores.world, row);
    return row.bits == 0 ? 0 : row.bits ^ voxel_set_among(&self->load, row);
}

bool stalks_init(stalks *self, const islet_world *world) {
    *self = (stalks){0};
    bool made = connectivity_init(&self->cores, world) && connectivity_init(&self->beyond, world) &&
                voxel_set_init(&self->load, world) && voxel_set_init(&self->bearing, world);
    self->cores.context = world;
    self->beyond.read = solid_beyond_load;
    self->beyond.context = self;
    return made;
}

void stalks_free(stalks *self) {
    connectivity_free(&self->cores);
    connectivity_free(&self->beyond);
    voxel_set_free(&self->load);
    voxel_set_free(&self->bearing);
    memory_free(self->layers.items);
    memory_free(self->weakest.items);
}

void stalks_reset(stalks *self) {
    connectivity_reset(&self->cores);
    connectivity_reset(&self->beyond);
}

static allocator *memory_of(const stalks *self) {
    return &self->cores.world->engine->memory;
}

static bool watch_row(void *context, row_mask row) {
    stalks *self = context;
    return APPEND(memory_of(self), self->cores.seeds, row);
}

bool stalks_watch(stalks *self, sphere hole) {
    return visit_sphere(self->cores.world, sphere_grown(hole, WATCH_REACH), watch_row, self);
}

/* ---- One mass ---- */

/* A stretch of `layers`. */
typedef struct layer {
    size_t first, end;
} layer;

static layer last_layer(const stalks *self, size_t first) {
    return (layer){first, self->layers.count};
}

/* Appends the solid voxels that touch a layer and are not yet in the load, and adds them to it. */
static bool grow_layer(stalks *self, layer inner) {
    for (size_t i = inner.first; i < inner.end; i++) {
        row_mask near[FACE_COUNT + 1];
        rows_touching(self->layers.items[i], near);
        for (int k = 0; k < COUNT_OF(near); k++) {
            near[k].bits &= solid_beyond_load(self, near[k]);
            if (near[k].bits != 0 && !(voxel_set_add(&self->load, near[k]) &&
                                       APPEND(memory_of(self), self->layers, near[k])))
                return false;
        }
    }
    return true;
}

/* Adds to `weight`, but stops when any stalk would break. */
static void weigh(const islet_world *world, const row_mask_list *rows, float *weight) {
    for (size_t i = 0; i < rows->count && *weight <= THICKEST_STALK * STRENGTH; i++)
        FOR_EACH_BIT (bit, rows->items[i].bits) {
            voxel value = world_get(world, row_mask_cell(rows->items[i], bit));
            *weight += substance_density(palette_substance(&world->palette, value));
        }
}

/* What lies beyond the outermost layer and does not reach the floor is more load. */
static bool add_dead_ends(stalks *self, layer outer, float *weight, int *budget) {
    for (size_t i = outer.first; i < outer.end; i++) {
        row_mask near[FACE_COUNT + 1];
        rows_touching(self->layers.items[i], near);
        for (int k = 0; k < COUNT_OF(near); k++)
            if (!APPEND(memory_of(self), self->beyond.seeds, near[k]))
                return false;
    }
    row_mask_list *piece = &self->beyond.piece;
    int left = INT32_MAX;
    search_status status;
    while ((status = connectivity_step(&self->beyond, &left)) == SEARCH_FOUND) {
        weigh(self->cores.world, piece, weight);
        for (; piece->count > 0; piece->count--)
            if (!voxel_set_add(&self->load, piece->items[piece->count - 1]))
                return false;
    }
    *budget -= min_int(INT32_MAX - left, 1 << 24);
    return status == SEARCH_DONE;
}

/* Those of a row's voxels that are on the floor, or touch what is held or bears the load. */
static uint32_t bearing_in(const stalks *self, row_mask row) {
    row_mask near[FACE_COUNT + 1];
    rows_touching(row, near);
    uint32_t firm[FACE_COUNT + 1];
    for (int k = 0; k < COUNT_OF(near); k++) {
        near[k].bits &= ground_row(self->cores.world, near[k]);
        firm[k] = near[k].bits == 0 ? 0
                                    : (near[k].bits ^ voxel_set_among(&self->load, near[k])) |
                                          voxel_set_among(&self->bearing, near[k]);
    }
    uint32_t along = firm[FACE_COUNT] << 1 | firm[FACE_COUNT] >> 1 | firm[1] >> CHUNK_MASK |
                     firm[2] << CHUNK_MASK;
    return row.y == 0 ? row.bits : row.bits & (firm[0] | firm[3] | firm[4] | firm[5] | along);
}

/* Narrows a layer to the voxels that bear, given those of the layers outside it. */
static bool narrow_layer(stalks *self, layer each) {
    row_mask *rows = self->layers.items;
    for (size_t i = each.first; i < each.end; i++)
        rows[i].bits = bearing_in(self, rows[i]);
    for (size_t i = each.first; i < each.end; i++)
        if (rows[i].bits != 0 && !voxel_set_add(&self->bearing, rows[i]))
            return false;
    return true;
}

static size_t section_of(const stalks *self, layer each) {
    return row_list_volume(
        &(row_mask_list){self->layers.items + each.first, each.end - each.first});
}

static bool is_weak(const stalks *self, layer each, float weight) {
    size_t section = section_of(self, each);
    return section > 0 && section <= THICKEST_STALK && (float)section * STRENGTH < weight;
}

static bool add_to_weakest(stalks *self, layer each) {
    for (const row_mask *row = self->layers.items + each.first; row < self->layers.items + each.end;
         row++)
        if (row->bits != 0 && !APPEND(memory_of(self), self->weakest, *row))
            return false;
    return true;
}

/* A long stalk goes for as far as it stays thin, or the mass would only drop onto its stump. Its
 * foot is left, as that may be part of a thin floor. */
static bool follow_stalk(stalks *self, layer each) {
    size_t thickest = section_of(self, each) + 2;
    for (int length = 0; length < LONGEST_STALK; length++) {
        size_t first = self->layers.count;
        if (!grow_layer(self, each))
            return false;
        layer next = last_layer(self, first);
        bool goes_on = next.first < next.end && section_of(self, next) <= thickest;
        if ((length == 0 || goes_on) && !add_to_weakest(self, each))
            return false;
        if (!goes_on)
            break;
        each = next;
    }
    return true;
}

static bool start_load(stalks *self, const row_mask_list *mass) {
    voxel_set_clear(&self->load);
    voxel_set_clear(&self->bearing);
    self->layers.count = 0;
    for (size_t i = 0; i < mass->count; i++)
        if (!voxel_set_add(&self->load, mass->items[i]) ||
            !APPEND(memory_of(self), self->layers, mass->items[i]))
            return false;
    return true;
}

/* Fills in `weakest`, which stays empty if the mass is well held, or is not held at all. */
static bool examine(stalks *self, const row_mask_list *mass, int *budget) {
    if (!start_load(self, mass))
        return false;
    layer layers[LAYER_COUNT + 1] = {last_layer(self, 0)};
    for (int i = 1; i <= LAYER_COUNT; i++) {
        if (!grow_layer(self, layers[i - 1]))
            return false;
        layers[i] = last_layer(self, layers[i - 1].end);
    }
    *budget -= (int)self->layers.count;
    float weight = 0;
    weigh(self->cores.world, &self->layers, &weight);
    if (!add_dead_ends(self, layers[LAYER_COUNT], &weight, budget))
        return false;
    for (int i = LAYER_COUNT; i > 0; i--)
        if (!narrow_layer(self, layers[i]) ||
            (i < LAYER_COUNT && is_weak(self, layers[i], weight) &&
             !add_to_weakest(self, layers[i])))
            return false;
    return !is_weak(self, layers[LAYER_COUNT], weight) || follow_stalk(self, layers[LAYER_COUNT]);
}

/* A mass whose stalk snaps is asked about again, in case it has another. */
search_status stalks_step(stalks *self, int *budget) {
    row_mask_list *mass = &self->cores.piece;
    self->cores.read = self->cores.world->palette.has_liquid ? dry_cores_in_row : cores_in_row;
    self->weakest.count = 0;
    search_status status;
    while ((status = connectivity_step(&self->cores, budget)) == SEARCH_FOUND) {
        if (row_list_volume(mass) >= MIN_CORES && !examine(self, mass, budget))
            return SEARCH_FAILED;
        if (self->weakest.count > 0)
            return connectivity_restart(&self->cores) ? SEARCH_FOUND : SEARCH_FAILED;
        mass->count = 0;
    }
    return status;
}
