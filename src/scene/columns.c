/* Builds the run-length encoded columns, a column of chunks at a time. Each is drafted into a
 * scratch buffer and compared with what is stored, so that only columns which really differ are
 * logged, and only their shadows are drawn again. */
#include "scene/columns.h"

#include "base/image.h"
#include "mesh/blocks.h"
#include "scene/baked_face.h"
#include "scene/column_bits.h"

#include <assert.h>
#include <string.h>

enum { SMALL_GAP = 6 };

/* One worker's scratch space. Spans are drafted here, as their size is not known until the end. */
typedef struct column_builder {
    column_bits bits;
    char *draft;
    size_t starts[CHUNK_SIDE * CHUNK_SIDE + 1]; /* of each column in the draft, then the end */
} column_builder;

/* The column being written. */
typedef struct column_cursor {
    const column_map *map;
    const islet_world *world;
    column_bits bits;
    const chunk *lowest_chunk;
    const uint32_t *solid;
    int x, z;
} column_cursor;

column_map *columns_create(const islet_world *world) {
    allocator *memory = &world->engine->memory;
    column_map *map = NEW(memory, column_map);
    if (!map)
        return NULL;
    for (int ring = 0; ring < COUNT_OF(map->ring_lights); ring++)
        map->ring_lights[ring] = ring_ao(ring);
    map->stride = odd_cache_lines(world->size.x, sizeof(far_column));
    size_t columns = (size_t)map->stride * (size_t)world->size.z;
    map->chunk_columns = NEW_ARRAY(memory, chunk_column, world->grid.x * world->grid.z);
    map->builders = NEW_ARRAY(memory, column_builder, jobs_thread_count(world->engine->jobs));
    bool ready =
        dirty_list_init(&map->changes, world, DIRTY_COLUMNS) && map->chunk_columns && map->builders;
    if (!ready || !memory_reserve(memory, &map->grounds, columns, sizeof(void *)) ||
        !RESERVE(memory, map->far, columns)) {
        columns_destroy(map);
        return NULL;
    }
    return map;
}

void columns_destroy(column_map *map) {
    if (!map)
        return;
    for (int i = 0; map->chunk_columns && i < map->changes.count; i++)
        memory_free(map->chunk_columns[i].spans);
    for (int i = 0; map->builders && i < jobs_thread_count(map->changes.world->engine->jobs); i++) {
        memory_free(map->builders[i].bits.words);
        memory_free(map->builders[i].draft);
    }
    dirty_list_free(&map->changes);
    memory_free(map->builders);
    memory_free(map->chunk_columns);
    memory_free(map->grounds);
    memory_free(map->far);
    memory_free(map);
}

/* ---- Baking faces: as bake_face(), but from the columns of bits ---- */

ALWAYS_INLINE uint32_t colour_at(const column_cursor *at, int y) {
    const chunk *part = at->lowest_chunk + (y >> CHUNK_SHIFT) * at->map->changes.count;
    voxel value = chunk_get(part, at->x & CHUNK_MASK, y & CHUNK_MASK, at->z & CHUNK_MASK);
    return jittered(at->world->palette.colours[value], CELL(at->x, y, at->z));
}

ALWAYS_INLINE uint32_t bake(const column_cursor *at, uint32_t colour, uint32_t ring, int axis,
                            int y) {
    return tag_baked_face(colour | (uint32_t)at->map->ring_lights[ring] << BAKED_AO_SHIFT, axis, y);
}

/* The 3 x 3 voxels round this column at height `y`, as ring_ao() takes them. */
ALWAYS_INLINE uint32_t horizontal_ring(const column_cursor *at, int y) {
    const uint32_t *middle = at->solid + (y >> CHUNK_SHIFT);
    uint32_t ring = 0, bit = 1u << (y & CHUNK_MASK);
#pragma GCC unroll 9
    for (int i = 8; i >= 0; i--)
        ring = 2 * ring +
               ((middle[(i / 3 - 1) * at->bits.south + (i % 3 - 1) * at->bits.east] & bit) != 0);
    return ring;
}

/* The same for a side face: round height `y` of a column, whose neighbours are `step` words away.
 */
ALWAYS_INLINE uint32_t vertical_ring(const uint32_t *column, int step, int y) {
    uint32_t ring = 0;
    for (int i = 0; i < 3; i++) {
        uint32_t three = bits_from(column + (i - 1) * step, y - 1);
        ring |= ((three & 1) | (three & 2) << 2 | (three & 4) << 4) << i;
    }
    return ring;
}

ALWAYS_INLINE uint32_t bake_side(const column_cursor *at, int y, uint32_t colour, int axis,
                                 int sign) {
    const uint32_t *facing = at->solid + sign * (axis == 0 ? at->bits.east : at->bits.south);
    if (bits_from(facing, y) & 1)
        return 0;
    uint32_t ring = vertical_ring(facing, axis == 0 ? at->bits.south : at->bits.east, y);
    return bake(at, colour, ring, axis, y);
}

ALWAYS_INLINE wall wall_at(const column_cursor *at, int y, uint32_t colour) {
    return (wall){(uint32_t)y,
                  {bake_side(at, y, colour, 0, -1), bake_side(at, y, colour, 0, 1),
                   bake_side(at, y, colour, 2, -1), bake_side(at, y, colour, 2, 1)}};
}

/* ---- Writing spans ---- */

/* The solid voxels of one word that have air on any of their four sides. */
static uint32_t exposed_sides(const column_cursor *at, int word) {
    const uint32_t *own = at->solid + word;
    int east = at->bits.east, south = at->bits.south;
    return *own & ~(own[-east] & own[east] & own[-south] & own[south]);
}

/* The first y from `y` up whose voxel is solid, or is not; else the top of the last layer. */
static int next_where(const column_cursor *at, int y, bool solid) {
    for (int word = y >> CHUNK_SHIFT; word < at->bits.layers; word++) {
        uint32_t matches = (solid ? at->solid[word] : ~at->solid[word]) >> (y & CHUNK_MASK);
        if (matches)
            return y + lowest_bit(matches);
        y = (word + 1) * CHUNK_SIDE;
    }
    return at->bits.layers * CHUNK_SIDE;
}

static void write_span(const column_cursor *at, int bottom, int top, column_span *out) {
    assert(0 <= bottom && bottom <= top && top <= ISLET_MAX_HEIGHT);
    *out = (column_span){.bottom = (uint16_t)bottom, .top = (uint16_t)top};
    if (top == bottom)
        return;
    uint32_t top_colour = colour_at(at, top - 1);
    out->baked_top = bake(at, top_colour, horizontal_ring(at, top), 1, top - 1);
    out->baked_bottom = bake(at, colour_at(at, bottom),
                             bottom > 0 ? horizontal_ring(at, bottom - 1) : 0, 1, bottom);
    int count = 0;
    for (int word = max_int(bottom >> CHUNK_SHIFT, at->bits.first_open); word * CHUNK_SIDE < top;
         word++)
        FOR_EACH_BIT (bit, exposed_sides(at, word)) {
            int y = word * CHUNK_SIDE + bit;
            if (y >= bottom && y < top)
                out->walls[count++] = wall_at(at, y, y == top - 1 ? top_colour : colour_at(at, y));
        }
    out->wall_count = (uint16_t)count;
}

/* Returns how many bytes it wrote. */
static size_t write_column(const column_cursor *at, column_span *first) {
    int count = 0, ceiling = at->bits.layers * CHUNK_SIDE;
    column_span *out = first;
    for (int bottom = 0; bottom < ceiling; count++) {
        int top = next_where(at, max_int(bottom, at->bits.first_open * CHUNK_SIDE), false);
        write_span(at, bottom, top, out);
        out = (column_span *)next_span(out);
        bottom = next_where(at, top, true);
    }
    column_span *each = first;
    for (int above = count - 1; above >= 0; above--) {
        each->spans_above = (uint16_t)above;
        each = (column_span *)next_span(each);
    }
    return (size_t)((char *)out - (char *)first);
}

/* ---- The far field ---- */

/* Darkened by the mean occlusion, as the light model would. */
static uint32_t mean_side_colour(const column_span *highest) {
    uint32_t sums[3] = {0}, count = 0;
    for (const wall *each = highest->walls; each < highest->walls + highest->wall_count; each++)
        for (int i = 0; i < 4; i++) {
            uint32_t baked = each->baked_sides[i];
            if (!baked)
                continue;
            uint32_t pairs = (baked >> 24 & 0x33) + (baked >> 26 & 0x33);
            uint32_t ao = (pairs & 15) + (pairs >> 4);
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += (baked >> 8 * channel & 255) * (24 + ao);
            count += 36;
        }
    return count ? sums[0] / count | sums[1] / count << 8 | sums[2] / count << 16
                 : highest->baked_top;
}

static far_column far_from(const column_span *span) {
    const column_span *ground = span;
    bool has_gap = false;
    for (; span->spans_above > 0; span = next_span(span))
        has_gap |= next_span(span)->bottom - span->top > SMALL_GAP || span->top == 0;
    uint32_t side = mean_side_colour(span);
    if (span != ground) /* through the gap one would see some of the ground, in shade */
        side =
            pixel_mix(side, pixel_mix(ground->baked_top, 0, 80),
                      (uint32_t)(128 * (span->bottom - ground->top) / (span->top - ground->top)));
    return (far_column){span->baked_top, far_side(span->top, side, has_gap)};
}

/* ---- Columns of chunks ---- */

static bool draft_columns(const column_map *map, column_builder *builder, cell position,
                          region columns) {
    const islet_world *world = map->changes.world;
    allocator *memory = &world->engine->memory;
    if (!RESERVE(memory, builder->bits.words, column_bits_size(world)))
        return false;
    column_bits_read(&builder->bits, world, position);
    if (map->seams.joined && is_by_a_seam(world, position))
        column_bits_wrap(&builder->bits, world, position);
    column_cursor column = {map, world, builder->bits,
                            .lowest_chunk = world_chunk(world, position)};
    size_t most = (size_t)builder->bits.layers * CHUNK_SIDE * (sizeof(column_span) + sizeof(wall));
    size_t room = 0, *start = builder->starts;
    FOR_EACH_CELL (at, columns) {
        if (*start + most > room) {
            room = 2 * (*start + most);
            if (!RESERVE(memory, builder->draft, round_up_capacity(room)))
                return false;
        }
        column.x = at.x;
        column.z = at.z;
        column.solid = column_bits_at(&builder->bits, at.x & CHUNK_MASK, at.z & CHUNK_MASK);
        start[1] = *start + write_column(&column, (column_span *)(builder->draft + *start));
        assert(start[1] - start[0] <= most);
        start++;
    }
    return true;
}

static bool is_same_column(const column_span *a, const column_span *b) {
    for (;; a = next_span(a), b = next_span(b)) {
        if (memcmp(a, b, sizeof *a) != 0 ||
            (a->wall_count > 0 && memcmp(a->walls, b->walls, a->wall_count * sizeof(wall)) != 0))
            return false;
        if (a->spans_above == 0)
            return true;
    }
}

/* Records the columns in which the draft differs from what is stored, and updates the height map.
 */
static void compare_draft(column_map *map, const column_builder *builder, chunk_column *owner,
                          region columns) {
    const size_t *start = builder->starts;
    int highest = 0;
    FOR_EACH_CELL (at, columns) {
        const column_span *ground = (const column_span *)(builder->draft + *start++);
        int index = column_index(map, at.x, at.z);
        if (!owner->spans || !is_same_column(ground, map->grounds[index])) {
            map->far[index] = far_from(ground);
            owner->changed =
                owner->spans ? region_union(owner->changed, region_of_cell(at)) : columns;
        }
        highest = max_int(highest, far_height(map->far[index]));
    }
    owner->highest = highest;
}

static bool keep_draft(column_map *map, const column_builder *builder, chunk_column *owner,
                       region columns) {
    size_t bytes = builder->starts[region_volume(columns)];
    if (!memory_reserve(&map->changes.world->engine->memory, &owner->spans,
                        owner->spans ? round_up_capacity(bytes) : bytes, 1))
        return false;
    memcpy(owner->spans, builder->draft, bytes);
    const size_t *start = builder->starts;
    FOR_EACH_CELL (at, columns)
        map->grounds[column_index(map, at.x, at.z)] =
            (const column_span *)((char *)owner->spans + *start++);
    return true;
}

static bool build_chunk_column(void *context, cell position, int worker) {
    column_map *map = context;
    const islet_world *world = map->changes.world;
    assert(worker < jobs_thread_count(world->engine->jobs));
    column_builder *builder = &map->builders[worker];
    chunk_column *owner = &map->chunk_columns[world_chunk_index(world, position)];
    region columns = world_columns_of(world, position.x, position.z);
    if (!draft_columns(map, builder, position, columns))
        return false;
    compare_draft(map, builder, owner, columns);
    if (region_is_empty(owner->changed) || keep_draft(map, builder, owner, columns))
        return true;
    /* The height map no longer matches it, so the next try starts afresh. */
    memory_free(owner->spans);
    owner->spans = NULL;
    return false;
}

static int highest_column(const column_map *map) {
    int highest = 0;
    for (int i = 0; i < map->changes.count; i++)
        highest = max_int(highest, map->chunk_columns[i].highest);
    return highest;
}

bool columns_step(column_map *map, int limit) {
    dirty_list *changes = &map->changes;
    bool built = dirty_list_rebuild(changes, limit, build_chunk_column, map);
    for (int i = changes->step_start; i < changes->done; i++) {
        chunk_column *owner = &map->chunk_columns[changes->queue[i]];
        change_log_add(&map->log, owner->changed);
        owner->changed = (region){0};
    }
    if (dirty_list_is_empty(changes))
        map->highest = highest_column(map);
    return built;
}
