/* Counting and hashing a whole world, from its rows of occupancy bits. */
#include "world/world.h"

#include "base/hash.h"

enum { ROWS = CHUNK_SIDE * CHUNK_SIDE };

static uint32_t numbered_row(const chunk *part, int row) {
    return chunk_row(part, row / CHUNK_SIDE, row % CHUNK_SIDE);
}

int chunk_count_solid(const chunk *part) {
    int total = chunk_is_filled(part) ? ROWS * CHUNK_SIDE : 0;
    for (int row = 0; part->cells && row < ROWS; row++)
        total += count_bits(numbered_row(part, row));
    return total;
}

uint64_t world_count_solid(const islet_world *world) {
    uint64_t total = 0;
    for (int i = 0; i < world_chunk_count(world); i++)
        total += (uint64_t)chunk_count_solid(&world->chunks[i]);
    return total;
}

static material_counts counts_of(voxel_finish finish) {
    bool is_water = finish.kind == MATERIAL_WATER;
    return (material_counts){finish.glow > 0, finish.glass > 0 && !is_water, finish.metal > 0,
                             is_water};
}

static void add_counts(material_counts *sum, material_counts more, uint64_t times) {
    sum->glow += times * more.glow;
    sum->glass += times * more.glass;
    sum->metal += times * more.metal;
    sum->water += times * more.water;
}

static void count_cells(const chunk_cells *cells, const voxel_finish *finishes,
                        material_counts *sum) {
    material_counts column = {0};
    for (int z = 0; z < CHUNK_SIDE; z++)
        for (int x = 0; x < CHUNK_SIDE; x++) {
            if (!cells_column_repeats(cells, x, z)) {
                column = (material_counts){0};
                const uint8_t *bytes = cells_column(cells, x, z);
                for (int y = 0; y < CHUNK_SIDE; y++)
                    add_counts(&column, counts_of(finishes[cells_in_column(cells, bytes, y)]), 1);
            }
            add_counts(sum, column, 1);
        }
}

material_counts world_count_materials(const islet_world *world) {
    const palette *colours = &world->palette;
    material_counts entries = {0}, sum = {0};
    for (int entry = FIXED_ENTRIES; entry < colours->count; entry++)
        add_counts(&entries, counts_of(colours->finishes[entry]), 1);
    if (entries.glow + entries.glass + entries.metal + entries.water == 0)
        return sum;
    for (const chunk *part = world->chunks; part < world->chunks + world_chunk_count(world); part++)
        if (part->cells)
            count_cells(part->cells, colours->finishes, &sum);
        else
            add_counts(&sum, counts_of(colours->finishes[part->fill]), (uint64_t)ROWS * CHUNK_SIDE);
    return sum;
}

/* Every run of voxels along an axis has one start and one end, so count the starts twice. */
static int chunk_exposed_faces(const islet_world *world, cell position) {
    const chunk *part = world_chunk(world, position);
    const chunk *west = world_chunk(world, cell_add(position, face_normal(FACE_WEST)));
    const chunk *below = world_chunk(world, cell_add(position, face_normal(FACE_DOWN)));
    const chunk *north = world_chunk(world, cell_add(position, face_normal(FACE_NORTH)));
    int starts = 0;
    for (int y = 0; y < CHUNK_SIDE; y++)
        for (int z = 0; z < CHUNK_SIDE; z++) {
            uint32_t row = chunk_row(part, y, z);
            starts += count_bits(row & ~(row << 1 | chunk_row(west, y, z) >> CHUNK_MASK));
            starts += count_bits(row & ~chunk_row(y ? part : below, (y - 1) & CHUNK_MASK, z));
            starts += count_bits(row & ~chunk_row(z ? part : north, y, (z - 1) & CHUNK_MASK));
        }
    return 2 * starts;
}

uint64_t world_count_exposed_faces(const islet_world *world) {
    uint64_t total = 0;
    FOR_EACH_CELL (position, world_chunk_grid(world))
        if (!chunk_is_air(world_chunk(world, position)))
            total += (uint64_t)chunk_exposed_faces(world, position);
    return total;
}

static region chunk_bounds(const chunk *part, cell position) {
    region whole = chunk_region(position);
    if (!part->cells)
        return part->fill == AIR ? (region){0} : whole;
    uint32_t used[3] = {0};
    for (int y = 0; y < CHUNK_SIDE; y++)
        for (int z = 0; z < CHUNK_SIDE; z++) {
            uint32_t row = part->cells->solid[y][z];
            used[0] |= row;
            used[1] |= (uint32_t)(row != 0) << y;
            used[2] |= (uint32_t)(row != 0) << z;
        }
    region tight = {0};
    for (int i = 0; i < 3 && used[0]; i++) {
        tight.min.axis[i] = whole.min.axis[i] + lowest_bit(used[i]);
        tight.max.axis[i] = whole.min.axis[i] + highest_bit(used[i]) + 1;
    }
    return tight;
}

region world_solid_bounds(const islet_world *world) {
    region bounds = {0};
    FOR_EACH_CELL (position, world_chunk_grid(world)) {
        region whole = chunk_region(position);
        bool inside = region_holds(bounds, whole.min) &&
                      region_holds(bounds, cell_add(whole.max, CELL(-1, -1, -1)));
        if (!inside)
            bounds = region_union(bounds, chunk_bounds(world_chunk(world, position), position));
    }
    return bounds;
}

/* The hash is a sum with one term for each place along X where the colour changes. A sum needs no
 * order, and a run of one colour costs nothing, however it is cut into chunks. */
static uint64_t change_term(cell at, uint32_t colour) {
    return hash_add(cell_key(at), colour);
}

static uint64_t hash_chunk(const islet_world *world, cell position) {
    const uint32_t *colours = world->palette.colours;
    const chunk *part = world_chunk(world, position);
    const chunk *west = world_chunk(world, cell_add(position, face_normal(FACE_WEST)));
    if (!part->cells && !west->cells && part->fill == west->fill)
        return 0;
    cell origin = chunk_region(position).min;
    int width = part->cells ? min_int(CHUNK_SIDE, world->size.x - origin.x) : 1;
    uint64_t sum = 0;
    for (int z = 0; z < CHUNK_SIDE; z++) {
        uint32_t last[CHUNK_SIDE];
        for (int y = 0; y < CHUNK_SIDE; y++)
            last[y] = colours[chunk_get(west, CHUNK_MASK, y, z)];
        for (int x = 0; x < width; x++) {
            if (part->cells && cells_column_repeats(part->cells, x, z))
                continue;
            for (int y = 0; y < CHUNK_SIDE; y++) {
                uint32_t colour = colours[chunk_get(part, x, y, z)];
                if (colour != last[y])
                    sum += change_term(cell_add(origin, CELL(x, y, z)), colour);
                last[y] = colour;
            }
        }
    }
    return sum;
}

uint64_t islet_world_hash(const islet_world *world) {
    uint64_t sum = 0;
    FOR_EACH_CELL (position, world_chunk_grid(world))
        sum += hash_chunk(world, position);
    return hash_add(change_term(world->size, 0), sum);
}
