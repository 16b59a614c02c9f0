/* Draping a colour map: resamples it to the world, rounds its colours until they fit the palette,
 * and fills the columns with them over stone. */
#include "io/heightmap/drape.h"

#include <string.h>

enum { COLOUR_WORDS = (1 << 24) / 64, SKIN = 3 };

static bool mark(uint64_t *bits, uint32_t colour) {
    bool is_new = !(bits[colour / 64] >> colour % 64 & 1);
    bits[colour / 64] |= 1ull << colour % 64;
    return is_new;
}

static uint32_t *columns_at(const drape *self, const islet_world *world, int z) {
    return self->columns + (size_t)z * (size_t)world->size.x;
}

bool drape_start(drape *self, const islet_world *world) {
    allocator *memory = &world->engine->memory;
    self->columns =
        memory_alloc(memory, (size_t)world->size.x * (size_t)world->size.z, sizeof(uint32_t));
    self->used = NEW_ARRAY(memory, uint64_t, COLOUR_WORDS);
    return self->columns && self->used;
}

static uint32_t average_over(const image *picture, const footprint *across, const footprint *down) {
    if (across->end - across->first == 1 && down->end - down->first == 1)
        return image_row(picture, down->first)[across->first] & 0xffffff;
    double sums[3] = {0}, area = (across->to - across->from) * (down->to - down->from);
    for (int y = down->first; y < down->end; y++)
        for (int x = across->first; x < across->end; x++) {
            double weight = footprint_weight(across, x) * footprint_weight(down, y) / area;
            for (int i = 0; i < 3; i++)
                sums[i] += weight * (image_row(picture, y)[x] >> 8 * i & 255);
        }
    return (uint32_t)(sums[2] + 0.5) << 16 | (uint32_t)(sums[1] + 0.5) << 8 |
           (uint32_t)(sums[0] + 0.5);
}

void drape_resample_row(drape *self, const islet_world *world, int z) {
    footprint down = footprint_of(z, self->picture.height, world->size.z, 0);
    uint32_t *row = columns_at(self, world, z);
    for (int x = 0; x < world->size.x; x++) {
        footprint across = footprint_of(x, self->picture.width, world->size.x, 0);
        row[x] = average_over(&self->picture, &across, &down);
        mark(self->used, row[x]);
    }
}

static uint32_t rounded(uint32_t colour, int spacing) {
    uint32_t result = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int level = ((int)(colour >> shift & 255) + spacing / 2) / spacing * spacing;
        result |= (uint32_t)min_int(level, 255) << shift;
    }
    return result;
}

static bool fits_palette(const drape *self, uint64_t *seen) {
    memset(seen, 0, COLOUR_WORDS * sizeof *seen);
    int count = 0;
    for (uint32_t word = 0; word < COLOUR_WORDS && count <= MAX_DRAPE_COLOURS; word++)
        for (uint64_t bits = self->used[word]; bits; bits &= bits - 1)
            count += mark(seen, rounded(64 * word + (uint32_t)lowest_bit(bits), self->spacing));
    return count <= MAX_DRAPE_COLOURS;
}

/* A spacing of 7 fits any picture. */
bool drape_choose_spacing(drape *self, allocator *memory, note *remarks) {
    image_free(&self->picture);
    uint64_t *seen = memory_alloc(memory, COLOUR_WORDS, sizeof *seen);
    if (!seen)
        return false;
    for (self->spacing = 1; !fits_palette(self, seen);)
        self->spacing++;
    memory_free(seen);
    if (self->spacing > 1)
        note_add(remarks, "the colour map has over %d colours, so each moved by up to %d in 255",
                 MAX_DRAPE_COLOURS, self->spacing / 2);
    return true;
}

bool drape_index_row(drape *self, islet_world *world, int z, islet_error *error) {
    uint32_t *row = columns_at(self, world, z);
    for (int x = 0; x < world->size.x; x++) {
        uint32_t colour = self->spacing > 1 ? rounded(row[x], self->spacing) : row[x];
        voxel entry;
        if (!palette_entry(&world->palette, &world->engine->memory, colour, &entry, error))
            return false;
        row[x] = entry;
    }
    return true;
}

static int top_at(const raster *map, int x, int z) {
    const float *row = raster_row(map, clamp_int(z, 0, map->depth - 1));
    return (int)(row[clamp_int(x, 0, map->width - 1)] + 0.5f);
}

/* Where a column's colour gives way to stone: below all that its neighbours leave bare. */
static int bedrock_at(const raster *map, int x, int z) {
    int west_east = min_int(top_at(map, x - 1, z), top_at(map, x + 1, z));
    int north_south = min_int(top_at(map, x, z - 1), top_at(map, x, z + 1));
    return max_int(min_int(top_at(map, x, z) - SKIN, min_int(west_east, north_south) - 1), 0);
}

/* One chunk of stone, from the top down. `bedrock` is where each column's stone ends. */
static bool fill_rows(islet_world *world, cell corner, uint16_t bedrock[CHUNK_SIDE][CHUNK_SIDE]) {
    chunk *part = world_chunk_for_writing(world, chunk_holding(corner));
    for (int z = 0; z < CHUNK_SIDE; z++) {
        uint32_t ending[CHUNK_SIDE + 1] = {0}, row = 0; /* [y]: the columns whose stone ends */
        for (int x = 0; x < CHUNK_SIDE; x++)
            ending[clamp_int(bedrock[z][x] - corner.y, 0, CHUNK_SIDE)] |= 1u << x;
        for (int y = CHUNK_SIDE - 1; y >= 0; y--) {
            row |= ending[y + 1];
            if (row && !chunk_set_row(part, &world->engine->memory, y, z, row, MATERIAL_STONE))
                return false;
        }
    }
    return true;
}

/* Stone, a row at a time, and whole chunks of it where no row is cut short. */
static bool fill_stone(islet_world *world, const raster *map, region area) {
    uint16_t bedrock[CHUNK_SIDE][CHUNK_SIDE] = {0};
    int lowest = world->size.y, highest = 0;
    for (int z = 0; z < CHUNK_SIDE; z++)
        for (int x = 0; x < CHUNK_SIDE; x++) {
            if (area.min.x + x < area.max.x && area.min.z + z < area.max.z)
                bedrock[z][x] = (uint16_t)bedrock_at(map, area.min.x + x, area.min.z + z);
            lowest = min_int(lowest, bedrock[z][x]);
            highest = max_int(highest, bedrock[z][x]);
        }
    for (cell at = CELL(area.min.x, 0, area.min.z); at.y < highest; at.y += CHUNK_SIDE)
        if (at.y + CHUNK_SIDE <= lowest)
            chunk_fill(world_chunk_for_writing(world, chunk_holding(at)), MATERIAL_STONE);
        else if (!fill_rows(world, at, bedrock))
            return false;
    return true;
}

bool drape_fill(const drape *self, islet_world *world, const raster *map, int chunk_x,
                int chunk_z) {
    region area = world_columns_of(world, chunk_x, chunk_z);
    if (!fill_stone(world, map, area))
        return false;
    for (int z = area.min.z; z < area.max.z; z++)
        for (int x = area.min.x; x < area.max.x; x++)
            for (int y = bedrock_at(map, x, z), top = top_at(map, x, z); y < top; y++)
                if (!world_set(world, CELL(x, y, z), (voxel)columns_at(self, world, z)[x]))
                    return false;
    return true;
}

void drape_free(drape *self) {
    image_free(&self->picture);
    memory_free(self->columns);
    memory_free(self->used);
    *self = (drape){0};
}
