/* Puts a plan's courses into a world: as voxels, and as the crossings of a smooth surface. */
#include "terrain/settlement/settlement.h"

/* Only those that are used, as a palette with glow in it costs every frame. */
bool settlement_choose_entries(settlement *self, islet_world *world, islet_error *error) {
    for (fabric each = 0; each < FABRIC_AIR; each++)
        if (self->fabrics >> each & 1 &&
            !palette_find(&world->palette, &world->engine->memory,
                          fabric_substance(self->style, each), &self->entries[each], error))
            return false;
    return true;
}

bool settlement_fill(const settlement *self, islet_world *world, int chunk_x, int chunk_z) {
    const course_list *all = &self->columns[chunk_z * self->side + chunk_x];
    for (size_t i = 0; i < all->count; i++)
        FOR_EACH_CELL (at, all->items[i].box)
            if (!world_set(world, at, self->entries[all->items[i].fabric]))
                return false;
    return true;
}

/* ---- Crossings ---- */

/* The built voxels of a chunk and of one more layer toward +X, +Y and +Z: [y][z], bit x. */
typedef struct built_grid {
    uint64_t rows[CHUNK_SIDE + 1][CHUNK_SIDE + 1];
} built_grid;

/* Paths and crops are only a colour on the ground, and stay as smooth as it is. */
static bool is_sharp(fabric which) {
    return which != FABRIC_AIR && which != FABRIC_PATH && which != FABRIC_FURROW &&
           (which < FABRIC_CROP || which >= FABRIC_CROP + CHOICES);
}

/* Returns whether any of the courses is in the grid. */
static bool mark_courses(built_grid *built, const course_list *all, cell origin) {
    region inside = {.max = CELL(CHUNK_SIDE + 1, CHUNK_SIDE + 1, CHUNK_SIDE + 1)};
    bool has_any = false;
    for (size_t i = 0; i < all->count; i++) {
        region box =
            region_overlap(region_moved(all->items[i].box, cell_scaled(origin, -1)), inside);
        if (!is_sharp(all->items[i].fabric) || region_is_empty(box))
            continue;
        has_any = true;
        FOR_EACH_CELL (at, box)
            built->rows[at.y][at.z] |= 1ull << at.x;
    }
    return has_any;
}

static bool is_built(const built_grid *built, cell at) {
    return built->rows[at.y][at.z] >> at.x & 1;
}

/* The face through which an edge leaves a built voxel for the air, or -1. */
static int built_face(const built_grid *built, const islet_world *world, cell origin, cell at,
                      int axis) {
    cell next = cell_step(at, axis, 1);
    if (!is_built(built, at) && !is_built(built, next))
        return -1;
    bool starts_solid = world_get(world, cell_add(origin, at)) != AIR;
    bool ends_solid = world_get(world, cell_add(origin, next)) != AIR;
    if (starts_solid == ends_solid || !is_built(built, starts_solid ? at : next))
        return -1;
    return 2 * axis + starts_solid;
}

/* Visits the edges in the order of a list, and so merges the ground's crossings with ours. */
static void merge_crossings(const built_grid *built, const islet_world *world, cell position,
                            crossing_list *merged) {
    const crossing_list *ground = world_chunk(world, position)->surface;
    region inside = chunk_region(CELL(0, 0, 0));
    uint32_t next = 0;
    merged->count = 0;
    FOR_EACH_CELL (at, inside)
        for (int axis = 0; axis < 3; axis++) {
            int face = built_face(built, world, chunk_region(position).min, at, axis);
            bool has_ground = ground && next < ground->count &&
                              crossing_edge(ground->items[next]) == crossing_place(at) * 3 + axis;
            if (face >= 0) {
                merged->items[merged->count] = crossing_at_face(face);
                merged->items[merged->count++].place = crossing_place(at);
            } else if (has_ground) {
                merged->items[merged->count++] = ground->items[next];
            }
            next += has_ground;
        }
}

bool settlement_add_crossings(const settlement *self, cell shift, islet_world *world, cell position,
                              crossing_list *scratch) {
    built_grid built = {0};
    bool has_any = false;
    cell own = cell_add(position, cell_scaled(chunk_holding(shift), -1));
    for (int z = own.z; z <= min_int(own.z + 1, self->side - 1); z++)
        for (int x = own.x; x <= min_int(own.x + 1, self->side - 1); x++)
            has_any |=
                mark_courses(&built, &self->columns[z * self->side + x], chunk_region(own).min);
    if (!has_any)
        return true;
    merge_crossings(&built, world, position, scratch);
    return chunk_set_surface(&world->chunks[world_chunk_index(world, position)],
                             &world->engine->memory, scratch);
}
