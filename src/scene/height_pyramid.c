/* Sums the exposed faces of each column, and then of each four cells for the level above. The few
 * cells that one height cannot stand for go back to their voxels, and are cut into slabs. */
#include "scene/height_pyramid.h"

#include "base/simd.h"
#include "base/vec.h"

#include <assert.h>
#include <stdlib.h>

enum {
    TREE_GAP = 9,         /* a gap up to this under foliage is closed, but at level 0 */
    TALLEST_WALL = 12,    /* in voxels, and */
    TALLEST_IN_CELLS = 4, /* in cells, that one colour may cover */
    ALIKE_CHANNELS = 3,   /* slabs whose colours are this close, of 64, become one */
};

/* How much a face counts if a tree is above it, and if it looks down. */
static const float COVERED_WEIGHT = 0.3f, UNDERSIDE_WEIGHT = 0.001f;

/* The light that occlusion leaves the ground under a crown. */
static const float OPEN_GROUND = 0.9f;

typedef struct face_sum {
    float4 colour; /* linear blue, green and red, each times its weight; then the weights */
    float4 sides;  /* areas */
    float top;
} face_sum;

typedef struct cell_summary {
    face_sum faces;
    int top;
    int ground;        /* with small gaps closed; it is `top` unless there is a large one */
    int lowest_face;   /* of the exposed faces' voxels */
    height_cell crown; /* of one column, if it is part of a tree's crown; else its height is 0 */
} cell_summary;

struct height_builder {
    cell_summary cells[CHUNK_COLUMNS];   /* of the level being made, as [z][x] */
    face_sum layers[ISLET_MAX_HEIGHT];   /* of the cell being cut into slabs */
    bool is_solid[ISLET_MAX_HEIGHT + 1]; /* likewise: whether any of its columns is, at a height */
    LIST(slab) slabs;
    float openness[1 << 8]; /* the mean of a face's corners, from 0 to 1 */
};

height_builder *height_builder_create(allocator *memory) {
    height_builder *builder = NEW(memory, height_builder);
    for (int corners = 0; builder && corners < COUNT_OF(builder->openness); corners++)
        for (int corner = 0; corner < 4; corner++)
            builder->openness[corners] += (float)(corners >> 2 * corner & 3) / 12;
    return builder;
}

void height_builder_destroy(height_builder *builder) {
    if (builder)
        memory_free(builder->slabs.items);
    memory_free(builder);
}

/* ---- Averaging faces ---- */

ALWAYS_INLINE void add_sum(face_sum *sum, const face_sum *more) {
    sum->colour += more->colour;
    sum->sides += more->sides;
    sum->top += more->top;
}

/* Blue, green, red and 1. */
ALWAYS_INLINE float4 channels_of(uint32_t rgb) {
    return (float4){(float)(rgb & 255), (float)(rgb >> 8 & 255), (float)(rgb >> 16 & 255), 1};
}

/* A face in a crease is harder to see, so it counts for less. It is also darker than its occlusion
 * alone would make it, as its neighbours shade it too finely for a distant shadow map. */
ALWAYS_INLINE void add_voxel(face_sum *sum, const height_builder *builder, const uint32_t *colours,
                             const surface_voxel *each, float weight) {
    float seen = 0, light = 0, areas[FACE_COUNT];
#pragma GCC unroll 6
    for (int face = 0; face < FACE_COUNT; face++) {
        float open = builder->openness[each->corners[face]];
        areas[face] = (float)(each->exposed >> face & 1) *
                      (face == FACE_DOWN ? UNDERSIDE_WEIGHT : weight * (0.4f + 0.6f * open));
        seen += areas[face];
        light += areas[face] * (0.15f + 0.85f * open);
    }
    light *= GRAIN_DARKEST + (float)each->grain * GRAIN_STEP;
    float4 encoded = channels_of(colours[each->entry]);
    sum->colour += encoded * encoded * (float4){light, light, light, seen};
    sum->sides +=
        (float4){areas[FACE_WEST], areas[FACE_EAST], areas[FACE_NORTH], areas[FACE_SOUTH]};
    sum->top += areas[FACE_UP];
}

/* The nearest code, by counting the midpoints between cubes that it passes. */
ALWAYS_INLINE uint32_t area_code(float cube) {
    uint32_t code = 0;
    for (int below = 0; below < 7; below++)
        code += 2 * cube > (float)(below * below * below + (below + 1) * (below + 1) * (below + 1));
    return code;
}

ALWAYS_INLINE uint32_t channel_code(float linear, int bits) {
    int most = (1 << bits) - 1;
    return (uint32_t)min_int((int)(sqrtf(linear) * ((float)most / 255) + 0.5f), most);
}

ALWAYS_INLINE uint32_t average_of(const face_sum *sum) {
    float4 colour = sum->colour / (sum->colour[3] + 1e-9f), sides = sum->sides;
    uint32_t average = IS_AVERAGE | channel_code(colour[0], 6) << AVERAGE_BLUE |
                       channel_code(colour[1], 7) << AVERAGE_GREEN |
                       channel_code(colour[2], 6) << AVERAGE_RED;
    float widest = max_float(max_float(sides[0], sides[1]), max_float(sides[2], sides[3]));
    if (widest == 0)
        return average;
    sides /= max_float(sum->top * AREA_UNIT, widest / (7 * 7 * 7));
    for (int side = 0; side < 4; side++)
        average |= area_code(sides[side]) << (AVERAGE_AREAS + AREA_CODE_BITS * side);
    return average;
}

/* ---- Summaries ---- */

static bool is_foliage(voxel entry) {
    return entry >= MATERIAL_LEAVES && entry <= MATERIAL_MAPLE;
}

static void set_cell(height_cell *out, uint32_t word, int height) {
    memcpy(out->word, &word, sizeof word);
    out->height = (uint16_t)height;
}

/* `lowest` is the crown's last voxel in its column, and `column` has its faces down to there. */
static void note_crown(cell_summary *column, const surface_voxel *lowest) {
    const surface_voxel *ground = lowest + 1;
    int thickness = column->top - lowest->y, gap = lowest->y - (ground->y + 1);
    if (thickness > MAX_CROWN || ground->entry >= FIXED_ENTRIES ||
        ground->y - column->lowest_face >= TALLEST_WALL)
        return;
    uint32_t below = (uint32_t)gap << CROWN_GAP | (uint32_t)ground->entry << CROWN_GROUND;
    set_cell(&column->crown, (average_of(&column->faces) & ~AREAS_MASK) | below,
             column->top | thickness << CELL_CROWN);
}

static cell_summary summarise_column(const height_builder *builder, const uint32_t *colours,
                                     const chunk_surface *surface, int number) {
    const surface_column *column = &surface->columns[number];
    const surface_voxel *highest = surface->voxels + column[0].first,
                        *end = surface->voxels + column[1].first;
    cell_summary out = {.lowest_face = ISLET_MAX_HEIGHT};
    if (highest == end)
        return out;
    out.top = out.ground = highest->y + 1;
    out.lowest_face = end[-1].y;
    bool is_tree = is_foliage(highest->entry);
    for (const surface_voxel *each = highest; each < end; each++) {
        add_voxel(&out.faces, builder, colours, each,
                  is_tree && !is_foliage(each->entry) ? COVERED_WEIGHT : 1);
        if (!(each->exposed & 1 << FACE_DOWN))
            continue;
        int beneath = each + 1 < end ? each[1].y + 1 : 0;
        if (beneath > 0 && each->y - beneath <= TREE_GAP && is_foliage(each->entry)) {
            if (beneath == column->ground && out.ground == out.top)
                note_crown(&out, each);
        } else if (each->y > 0) {
            out.ground = beneath;
        }
    }
    return out;
}

/* `first` is the north-west one of four, in rows of `side`. A gap under `width` is closed. */
static cell_summary summarise_four(const cell_summary *first, int side, int width) {
    cell_summary out = *first;
    for (int i = 1; i < 4; i++) {
        const cell_summary *other = first + i / 2 * side + i % 2;
        add_sum(&out.faces, &other->faces);
        out.top = max_int(out.top, other->top);
        out.ground = max_int(out.ground, other->ground);
        out.lowest_face = min_int(out.lowest_face, other->lowest_face);
    }
    if (out.ground > 0 && out.top - out.ground <= width)
        out.ground = out.top;
    return out;
}

/* ---- Slabs ---- */

/* Adds a column to the builder's layers, each of which is 2^level voxels thick. */
static void add_to_layers(height_builder *builder, const uint32_t *colours,
                          const chunk_surface *surface, int number, int level) {
    const surface_column *column = &surface->columns[number];
    int run_top = 0;
    for (uint32_t i = column[0].first; i < column[1].first; i++) {
        const surface_voxel *each = &surface->voxels[i];
        add_voxel(&builder->layers[each->y >> level], builder, colours, each, 1);
        if (each->exposed & 1 << FACE_UP)
            run_top = each->y + 1;
        if (each->exposed & 1 << FACE_DOWN)
            memset(builder->is_solid + each->y, true, (size_t)(run_top - each->y));
    }
    memset(builder->is_solid, true, column->ground);
}

static bool look_alike(uint32_t a, uint32_t b) {
    static const int high_six_bits[] = {AVERAGE_BLUE, AVERAGE_GREEN + 1, AVERAGE_RED};
    for (int i = 0; i < COUNT_OF(high_six_bits); i++)
        if (abs((int)(a >> high_six_bits[i] & 63) - (int)(b >> high_six_bits[i] & 63)) >
            ALIKE_CHANNELS)
            return false;
    return true;
}

/* A slab grows downward while it is solid, and its layers are hidden or look like its first. */
static slab next_slab(const height_builder *builder, int top, int level) {
    face_sum sum = builder->layers[(top - 1) >> level];
    uint32_t first = average_of(&sum);
    int bottom = top - 1;
    for (; bottom > 0 && builder->is_solid[bottom - 1]; bottom--) {
        const face_sum *layer = &builder->layers[(bottom - 1) >> level];
        if (bottom % (1 << level) != 0 || layer->colour[3] == 0)
            continue;
        if (!look_alike(first, average_of(layer)))
            break;
        add_sum(&sum, layer);
    }
    return (slab){(uint16_t)bottom, (uint16_t)top, average_of(&sum)};
}

/* The cell's columns are `area`, within its chunk. False when out of memory. */
static bool cut_into_slabs(height_builder *builder, const islet_world *world,
                           const chunk_surface *surface, region area, int level, int top,
                           height_cell *out) {
    if (!LIST_RESERVE(&world->engine->memory, builder->slabs, (size_t)top))
        return false;
    memset(builder->layers, 0, (size_t)divide_up(top, 1 << level) * sizeof *builder->layers);
    memset(builder->is_solid, false, (size_t)top + 1);
    FOR_EACH_CELL (at, area)
        add_to_layers(builder, world->palette.colours, surface, at.z * CHUNK_SIDE + at.x, level);
    size_t first = builder->slabs.count;
    while (top > 0) {
        if (builder->is_solid[top - 1]) {
            slab found = next_slab(builder, top, level);
            builder->slabs.items[builder->slabs.count++] = found;
            top = found.bottom;
        } else {
            top--;
        }
    }
    int ground = 0;
    while (builder->is_solid[ground])
        ground++;
    assert(first < 1 << SLAB_COUNT_SHIFT);
    set_cell(out, (uint32_t)(first | (builder->slabs.count - first) << SLAB_COUNT_SHIFT),
             ground | CELL_HAS_SLABS);
    return true;
}

/* ---- The pyramid ---- */

bool height_pyramid_init(height_pyramid *self, const islet_world *world) {
    _Static_assert(FIXED_ENTRIES <= COUNT_OF(self->grounds), "each material has a ground");
    for (int entry = 0; entry < FIXED_ENTRIES; entry++) {
        float4 encoded = channels_of(world->palette.colours[entry]);
        face_sum top = {encoded * encoded * (float4){OPEN_GROUND, OPEN_GROUND, OPEN_GROUND, 1},
                        .top = 1};
        self->grounds[entry] = average_of(&top) | GROUND_AREAS;
    }
    allocator *memory = &world->engine->memory;
    for (int level = 0; level < HEIGHT_LEVELS; level++) {
        height_level *each = &self->levels[level];
        each->stride = (world->grid.x | 1) * CHUNK_SIDE >> level;
        /* One more, as cells are read eight bytes at a time. */
        size_t count = (size_t)each->stride * (size_t)(world->grid.z * CHUNK_SIDE >> level) + 1;
        if (!RESERVE(memory, each->cells, count))
            return false;
    }
    self->slabs = memory_alloc_zeroed(memory, (size_t)world_column_count(world), sizeof(slab *));
    self->chunk_columns = self->slabs ? world_column_count(world) : 0;
    return self->slabs != NULL;
}

void height_pyramid_free(height_pyramid *self) {
    for (int i = 0; i < self->chunk_columns; i++)
        memory_free(self->slabs[i]);
    memory_free(self->slabs);
    for (int level = 0; level < HEIGHT_LEVELS; level++)
        memory_free(self->levels[level].cells);
}

static bool write_level(const height_pyramid *self, height_builder *builder,
                        const islet_world *world, cell position, const chunk_surface *surface,
                        int level) {
    const height_level *into = &self->levels[level];
    int side = CHUNK_SIDE >> level, width = 1 << level;
    int tallest = max_int(TALLEST_WALL, TALLEST_IN_CELLS * width) + width;
    const cell_summary *each = builder->cells;
    for (int z = 0; z < side; z++) {
        height_cell *out = into->cells + (position.z * side + z) * into->stride + position.x * side;
        for (int x = 0; x < side; x++, each++, out++) {
            region area = {CELL(x * width, 0, z * width),
                           CELL((x + 1) * width, 1, (z + 1) * width)};
            if (level == 0 && each->crown.height > 0)
                *out = each->crown;
            else if (each->ground == each->top && each->top - each->lowest_face <= tallest)
                set_cell(out, average_of(&each->faces), each->top);
            else if (!cut_into_slabs(builder, world, surface, area, level, each->top, out))
                return false;
        }
    }
    return true;
}

bool height_pyramid_build(height_pyramid *self, height_builder *builder, const islet_world *world,
                          cell position, const chunk_surface *surface, uint8_t *slab_levels) {
    builder->slabs.count = 0;
    for (int i = 0; i < CHUNK_COLUMNS; i++)
        builder->cells[i] = summarise_column(builder, world->palette.colours, surface, i);
    for (int level = 0; level < HEIGHT_LEVELS; level++) {
        int side = CHUNK_SIDE >> level;
        for (int i = 0; level > 0 && i < side * side; i++)
            builder->cells[i] = summarise_four(&builder->cells[i / side * 4 * side + i % side * 2],
                                               2 * side, 1 << level);
        size_t slabs_before = builder->slabs.count;
        if (!write_level(self, builder, world, position, surface, level))
            return false;
        *slab_levels |= (uint8_t)((builder->slabs.count > slabs_before) << level);
    }
    slab **kept = &self->slabs[world_chunk_index(world, position)];
    if (builder->slabs.count > 0) {
        if (!memory_reserve(&world->engine->memory, kept, builder->slabs.count, sizeof(slab)))
            return false;
        memcpy(*kept, builder->slabs.items, builder->slabs.count * sizeof(slab));
    }
    return true;
}
