#include "render/voxelspace/columns.h"

#include "base/image.h"
#include "render/voxelspace/entry.h"

enum { SMALL_GAP = 6, MAX_CHUNKS_HIGH = ISLET_MAX_HEIGHT / CHUNK_SIDE };

static const int SIDES[4] = {FACE_WEST, FACE_EAST, FACE_NORTH, FACE_SOUTH};

/* The solid voxels of a column as bits, 32 to a word, from y = 0 up. */
typedef struct column_bits {
    uint32_t words[MAX_CHUNKS_HIGH];
} column_bits;

/* Those of one column of chunks and its rim, as [z + 1][x + 1]. */
typedef struct plot_bits {
    column_bits at[CHUNK_SIDE + 2][CHUNK_SIDE + 2];
} plot_bits;

/* One worker's. */
typedef struct builder {
    const islet_world *world;
    plot_bits *bits;
    cell origin;
} builder;

column_map *columns_create(const islet_world *world) {
    allocator *memory = &world->engine->memory;
    column_map *map = NEW(memory, column_map);
    if (!map)
        return NULL;
    map->stride = odd_cache_lines(world->size.x, sizeof(far_column));
    size_t columns = (size_t)map->stride * (size_t)world->size.z;
    map->plots = NEW_ARRAY(memory, void *, world->chunks.x * world->chunks.z);
    if (follower_init(&map->changes, world, FOLLOW_COLUMNS) && map->plots &&
        memory_reserve(memory, &map->grounds, columns, sizeof(void *)) &&
        RESERVE(memory, map->far, columns))
        return map;
    columns_destroy(map);
    return NULL;
}

void columns_destroy(column_map *map) {
    if (!map)
        return;
    for (int i = 0; map->plots && i < map->changes.count; i++)
        memory_free(map->plots[i]);
    follower_free(&map->changes);
    memory_free(map->plots);
    memory_free(map->grounds);
    memory_free(map->far);
    memory_free(map);
}

/* ---- Turning rows of bits into columns of bits ---- */

static uint32_t column_word(const chunk *part, int x, int z) {
    if (!part->cells)
        return chunk_row(part, 0, 0);
    uint32_t word = 0;
    for (int y = 0; y < CHUNK_SIDE; y++)
        word |= (part->cells->solid[y][z] >> x & 1) << y;
    return word;
}

static void read_bits(const builder *job) {
    region all = {CELL(-1, 0, -1), CELL(CHUNK_SIDE + 1, job->world->chunks.y, CHUNK_SIDE + 1)};
    FOR_EACH_CELL (at, all) {
        cell first = cell_add(job->origin, CELL(at.x, at.y * CHUNK_SIDE, at.z));
        job->bits->at[at.z + 1][at.x + 1].words[at.y] = column_word(
            world_chunk(job->world, chunk_holding(first)), at.x & CHUNK_MASK, at.z & CHUNK_MASK);
    }
}

static const uint32_t *words_of(const builder *job, cell at) {
    return job->bits->at[at.z - job->origin.z + 1][at.x - job->origin.x + 1].words;
}

static uint32_t open_sided(const builder *job, cell at, int word) {
    uint32_t enclosed = UINT32_MAX;
    for (int i = 0; i < 4; i++)
        enclosed &= words_of(job, cell_add(at, face_normal(SIDES[i])))[word];
    return words_of(job, at)[word] & ~enclosed;
}

/* The first y from `y` up whose voxel is solid, or is not; else the top of the last chunk. */
static int next_where(const builder *job, cell at, int y, bool solid) {
    for (int word = y / CHUNK_SIDE; word < job->world->chunks.y; y = ++word * CHUNK_SIDE) {
        uint32_t matches =
            (solid ? words_of(job, at)[word] : ~words_of(job, at)[word]) >> y % CHUNK_SIDE;
        if (matches)
            return y + lowest_bit(matches);
    }
    return job->world->chunks.y * CHUNK_SIDE;
}

/* ---- Writing spans ---- */

/* Enough for the column's spans and walls. */
static size_t column_bytes(const builder *job, cell at) {
    size_t spans = 1, walls = 0;
    uint32_t below = 1; /* the ground is counted already */
    for (int word = 0; word < job->world->chunks.y; word++) {
        uint32_t solid = words_of(job, at)[word];
        spans += (size_t)count_bits(solid & ~(solid << 1 | below));
        walls += solid ? (size_t)count_bits(open_sided(job, at, word)) : 0;
        below = solid >> CHUNK_MASK;
    }
    return spans * sizeof(column_span) + walls * sizeof(wall);
}

static wall wall_at(const builder *job, cell at) {
    wall made = {.y = (uint32_t)at.y};
    uint32_t colour = jittered_colour(job->world, at);
    for (int i = 0; i < 4; i++)
        if (!(words_of(job, cell_add(at, face_normal(SIDES[i])))[at.y / CHUNK_SIDE] >>
                  at.y % CHUNK_SIDE &
              1))
            made.looks[i] =
                entry_look(face_look_with(job->world, at, SIDES[i], colour), SIDES[i] / 2, at.y);
    return made;
}

static void write_span(const builder *job, cell at, int bottom, int top, column_span *out) {
    *out = (column_span){.bottom = (uint16_t)bottom, .top = (uint16_t)top};
    if (top == bottom)
        return;
    out->top_look =
        entry_look(face_look_at(job->world, CELL(at.x, top - 1, at.z), FACE_UP), 1, top - 1);
    cell lowest = CELL(at.x, bottom, at.z);
    out->bottom_look =
        entry_look(bottom > 0 ? face_look_at(job->world, lowest, FACE_DOWN)
                              : jittered_colour(job->world, lowest) | 0xffu << LOOK_LIGHT_SHIFT,
                   1, bottom);
    for (int word = bottom / CHUNK_SIDE; word * CHUNK_SIDE < top; word++)
        FOR_EACH_BIT (bit, open_sided(job, at, word)) {
            at.y = word * CHUNK_SIDE + bit;
            if (at.y >= bottom && at.y < top)
                out->walls[out->wall_count++] = wall_at(job, at);
        }
}

/* Returns where the next column goes. */
static column_span *write_column(const builder *job, cell at, column_span *first) {
    int count = 0, ceiling = job->world->chunks.y * CHUNK_SIDE;
    column_span *out = first;
    for (int bottom = 0; bottom < ceiling; count++) {
        int top = next_where(job, at, bottom, false);
        write_span(job, at, bottom, top, out);
        out = (column_span *)next_span(out);
        bottom = next_where(job, at, top, true);
    }
    for (column_span *each = first; count--; each = (column_span *)next_span(each))
        each->spans_above = (uint16_t)count;
    return out;
}

/* Darkened by the mean occlusion, as the light model would. */
static uint32_t mean_side_colour(const column_span *highest) {
    uint32_t sums[3] = {0}, count = 0;
    for (const wall *each = highest->walls; each < highest->walls + highest->wall_count; each++)
        for (int i = 0; i < 4; i++) {
            uint32_t look = each->looks[i];
            uint32_t light =
                (uint32_t)(count_bits(look & 0xff000000) + count_bits(look & 0xaa000000));
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += (look >> 8 * channel & 255) * (24 + light);
            count += look ? 36 : 0;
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

static void raise_to(atomic_int *highest, int height) {
    for (int seen = *highest;
         seen < height && !atomic_compare_exchange_weak(highest, &seen, height);) {
    }
}

static bool write_plot(column_map *map, const builder *job, cell position) {
    const islet_world *world = job->world;
    region columns = region_overlap(chunk_region(position),
                                    (region){.max = CELL(world->size.x, 1, world->size.z)});
    size_t bytes = 0;
    FOR_EACH_CELL (at, columns)
        bytes += column_bytes(job, at);
    void **plot = &map->plots[world_chunk_index(world, position)];
    if (!memory_reserve(&world->engine->memory, plot, bytes, 1))
        return false;
    column_span *out = *plot;
    FOR_EACH_CELL (at, columns) {
        int index = column_index(map, at.x, at.z);
        map->grounds[index] = out;
        out = write_column(job, at, out);
        map->far[index] = far_from(map->grounds[index]);
        raise_to(&map->highest, far_height(map->far[index]));
    }
    return true;
}

static bool build_plot(void *context, cell position, int worker) {
    (void)worker;
    column_map *map = context;
    const islet_world *world = map->changes.world;
    builder job = {world, memory_take(&world->engine->memory, 1, sizeof(plot_bits)),
                   chunk_region(position).min};
    if (!job.bits)
        return false;
    read_bits(&job);
    bool written = write_plot(map, &job, position);
    memory_free(job.bits);
    return written;
}

bool columns_step(column_map *map, int limit) {
    return follower_step(&map->changes, limit, build_plot, map);
}
