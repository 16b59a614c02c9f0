#include "scene/columns.h"

#include "base/image.h"
#include "mesh/blocks.h"
#include "scene/baked_face.h"
#include "scene/column_bits.h"

#include <assert.h>
#include <string.h>

enum { SMALL_GAP = 6 };

/* One worker's. A plot is drafted here, as its size is not known until the end. */
typedef struct builder {
    plot_bits bits;
    char *draft;
    size_t starts[CHUNK_SIDE * CHUNK_SIDE + 1]; /* of each column in the draft, then the end */
} builder;

/* The column being written. */
typedef struct site {
    const column_map *map;
    const islet_world *world;
    plot_bits bits;
    const chunk *lowest_chunk;
    const uint32_t *solid;
    int x, z;
} site;

column_map *columns_create(const islet_world *world) {
    allocator *memory = &world->engine->memory;
    column_map *map = NEW(memory, column_map);
    if (!map)
        return NULL;
    for (int ring = 0; ring < COUNT_OF(map->ring_lights); ring++)
        map->ring_lights[ring] = ring_light(ring);
    map->stride = odd_cache_lines(world->size.x, sizeof(far_column));
    size_t columns = (size_t)map->stride * (size_t)world->size.z;
    map->plots = NEW_ARRAY(memory, plot, world->grid.x * world->grid.z);
    map->builders = NEW_ARRAY(memory, builder, jobs_thread_count(world->engine->jobs));
    bool ready =
        dirty_list_init(&map->changes, world, DIRTY_COLUMNS) && map->plots && map->builders;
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
    for (int i = 0; map->plots && i < map->changes.count; i++)
        memory_free(map->plots[i].spans);
    for (int i = 0; map->builders && i < jobs_thread_count(map->changes.world->engine->jobs); i++) {
        memory_free(map->builders[i].bits.words);
        memory_free(map->builders[i].draft);
    }
    dirty_list_free(&map->changes);
    memory_free(map->builders);
    memory_free(map->plots);
    memory_free(map->grounds);
    memory_free(map->far);
    memory_free(map);
}

/* ---- Looks: as face_look_at() gives them, but from the plot's bits ---- */

ALWAYS_INLINE uint32_t colour_at(const site *at, int y) {
    const chunk *part = at->lowest_chunk + (y >> CHUNK_SHIFT) * at->map->changes.count;
    voxel value = chunk_get(part, at->x & CHUNK_MASK, y & CHUNK_MASK, at->z & CHUNK_MASK);
    return jittered(at->world->palette.colours[value], CELL(at->x, y, at->z));
}

ALWAYS_INLINE uint32_t look_of(const site *at, uint32_t colour, uint32_t ring, int axis, int y) {
    return entry_look(colour | (uint32_t)at->map->ring_lights[ring] << LOOK_LIGHT_SHIFT, axis, y);
}

/* The ring round this column at height `y`. */
ALWAYS_INLINE uint32_t level_ring(const site *at, int y) {
    const uint32_t *middle = at->solid + (y >> CHUNK_SHIFT);
    uint32_t ring = 0, bit = 1u << (y & CHUNK_MASK);
#pragma GCC unroll 9
    for (int i = 8; i >= 0; i--)
        ring = 2 * ring +
               ((middle[(i / 3 - 1) * at->bits.south + (i % 3 - 1) * at->bits.east] & bit) != 0);
    return ring;
}

/* The upright ring round height `y` of a column, whose neighbours in it are `step` words away. */
ALWAYS_INLINE uint32_t upright_ring(const uint32_t *column, int step, int y) {
    uint32_t ring = 0;
    for (int i = 0; i < 3; i++) {
        uint32_t three = bits_from(column + (i - 1) * step, y - 1);
        ring |= ((three & 1) | (three & 2) << 2 | (three & 4) << 4) << i;
    }
    return ring;
}

ALWAYS_INLINE uint32_t side_look(const site *at, int y, uint32_t colour, int axis, int sign) {
    const uint32_t *facing = at->solid + sign * (axis == 0 ? at->bits.east : at->bits.south);
    if (bits_from(facing, y) & 1)
        return 0;
    uint32_t ring = upright_ring(facing, axis == 0 ? at->bits.south : at->bits.east, y);
    return look_of(at, colour, ring, axis, y);
}

ALWAYS_INLINE wall wall_at(const site *at, int y, uint32_t colour) {
    return (wall){(uint32_t)y,
                  {side_look(at, y, colour, 0, -1), side_look(at, y, colour, 0, 1),
                   side_look(at, y, colour, 2, -1), side_look(at, y, colour, 2, 1)}};
}

/* ---- Writing spans ---- */

static uint32_t open_sided(const site *at, int word) {
    const uint32_t *own = at->solid + word;
    int east = at->bits.east, south = at->bits.south;
    return *own & ~(own[-east] & own[east] & own[-south] & own[south]);
}

/* The first y from `y` up whose voxel is solid, or is not; else the top of the last layer. */
static int next_where(const site *at, int y, bool solid) {
    for (int word = y >> CHUNK_SHIFT; word < at->bits.layers; word++) {
        uint32_t matches = (solid ? at->solid[word] : ~at->solid[word]) >> (y & CHUNK_MASK);
        if (matches)
            return y + lowest_bit(matches);
        y = (word + 1) * CHUNK_SIDE;
    }
    return at->bits.layers * CHUNK_SIDE;
}

static void write_span(const site *at, int bottom, int top, column_span *out) {
    assert(0 <= bottom && bottom <= top && top <= ISLET_MAX_HEIGHT);
    *out = (column_span){.bottom = (uint16_t)bottom, .top = (uint16_t)top};
    if (top == bottom)
        return;
    uint32_t top_colour = colour_at(at, top - 1);
    out->top_look = look_of(at, top_colour, level_ring(at, top), 1, top - 1);
    out->bottom_look =
        look_of(at, colour_at(at, bottom), bottom > 0 ? level_ring(at, bottom - 1) : 0, 1, bottom);
    int count = 0;
    for (int word = max_int(bottom >> CHUNK_SHIFT, at->bits.first_open); word * CHUNK_SIDE < top;
         word++)
        FOR_EACH_BIT (bit, open_sided(at, word)) {
            int y = word * CHUNK_SIDE + bit;
            if (y >= bottom && y < top)
                out->walls[count++] = wall_at(at, y, y == top - 1 ? top_colour : colour_at(at, y));
        }
    out->wall_count = (uint16_t)count;
}

/* Returns how many bytes it wrote. */
static size_t write_column(const site *at, column_span *first) {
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

/* ---- The distance ---- */

/* Darkened by the mean occlusion, as the light model would. */
static uint32_t mean_side_colour(const column_span *highest) {
    uint32_t sums[3] = {0}, count = 0;
    for (const wall *each = highest->walls; each < highest->walls + highest->wall_count; each++)
        for (int i = 0; i < 4; i++) {
            uint32_t look = each->looks[i];
            if (!look)
                continue;
            uint32_t pairs = (look >> 24 & 0x33) + (look >> 26 & 0x33);
            uint32_t light = (pairs & 15) + (pairs >> 4);
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += (look >> 8 * channel & 255) * (24 + light);
            count += 36;
        }
    return count ? sums[0] / count | sums[1] / count << 8 | sums[2] / count << 16
                 : highest->top_look;
}

static far_column far_from(const column_span *part) {
    const column_span *ground = part;
    bool has_gap = false;
    for (; part->spans_above > 0; part = next_span(part))
        has_gap |= next_span(part)->bottom - part->top > SMALL_GAP || part->top == 0;
    uint32_t side = mean_side_colour(part);
    if (part != ground) /* through the gap one would see some of the ground, in shade */
        side =
            pixel_mix(side, pixel_mix(ground->top_look, 0, 80),
                      (uint32_t)(128 * (part->bottom - ground->top) / (part->top - ground->top)));
    return (far_column){part->top_look, far_side(part->top, side, has_gap)};
}

/* ---- Plots ---- */

static bool draft_plot(const column_map *map, builder *job, cell position, region columns) {
    const islet_world *world = map->changes.world;
    allocator *memory = &world->engine->memory;
    if (!RESERVE(memory, job->bits.words, plot_bits_room(world)))
        return false;
    plot_bits_read(&job->bits, world, position);
    if (map->seams.joined && is_by_a_seam(world, position))
        plot_bits_join(&job->bits, world, position);
    site column = {map, world, job->bits, .lowest_chunk = world_chunk(world, position)};
    size_t most = (size_t)job->bits.layers * CHUNK_SIDE * (sizeof(column_span) + sizeof(wall));
    size_t room = 0, *start = job->starts;
    FOR_EACH_CELL (at, columns) {
        if (*start + most > room) {
            room = 2 * (*start + most);
            if (!RESERVE(memory, job->draft, round_up_capacity(room)))
                return false;
        }
        column.x = at.x;
        column.z = at.z;
        column.solid = plot_column(&job->bits, at.x & CHUNK_MASK, at.z & CHUNK_MASK);
        start[1] = *start + write_column(&column, (column_span *)(job->draft + *start));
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

/* Notes the columns in which the draft differs from the plot, and brings the height map in line. */
static void compare_draft(column_map *map, const builder *job, plot *own, region columns) {
    const size_t *start = job->starts;
    int highest = 0;
    FOR_EACH_CELL (at, columns) {
        const column_span *ground = (const column_span *)(job->draft + *start++);
        int index = column_index(map, at.x, at.z);
        if (!own->spans || !is_same_column(ground, map->grounds[index])) {
            map->far[index] = far_from(ground);
            own->changed = own->spans ? region_union(own->changed, region_of_cell(at)) : columns;
        }
        highest = max_int(highest, far_height(map->far[index]));
    }
    own->highest = highest;
}

static bool keep_draft(column_map *map, const builder *job, plot *own, region columns) {
    size_t bytes = job->starts[region_volume(columns)];
    if (!memory_reserve(&map->changes.world->engine->memory, &own->spans,
                        own->spans ? round_up_capacity(bytes) : bytes, 1))
        return false;
    memcpy(own->spans, job->draft, bytes);
    const size_t *start = job->starts;
    FOR_EACH_CELL (at, columns)
        map->grounds[column_index(map, at.x, at.z)] =
            (const column_span *)((char *)own->spans + *start++);
    return true;
}

static bool build_plot(void *context, cell position, int worker) {
    column_map *map = context;
    const islet_world *world = map->changes.world;
    assert(worker < jobs_thread_count(world->engine->jobs));
    builder *job = &map->builders[worker];
    plot *own = &map->plots[world_chunk_index(world, position)];
    region columns = world_columns_of(world, position.x, position.z);
    if (!draft_plot(map, job, position, columns))
        return false;
    compare_draft(map, job, own, columns);
    if (region_is_empty(own->changed) || keep_draft(map, job, own, columns))
        return true;
    /* The height map no longer matches it, so the next try starts afresh. */
    memory_free(own->spans);
    own->spans = NULL;
    return false;
}

static int highest_of_plots(const column_map *map) {
    int highest = 0;
    for (int i = 0; i < map->changes.count; i++)
        highest = max_int(highest, map->plots[i].highest);
    return highest;
}

bool columns_step(column_map *map, int limit) {
    dirty_list *changes = &map->changes;
    bool built = dirty_list_rebuild(changes, limit, build_plot, map);
    for (int i = changes->step_start; i < changes->done; i++) {
        plot *own = &map->plots[changes->queue[i]];
        change_log_add(&map->log, own->changed);
        own->changed = (region){0};
    }
    if (dirty_list_is_empty(changes))
        map->highest = highest_of_plots(map);
    return built;
}
