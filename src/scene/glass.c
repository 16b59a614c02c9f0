/* Each dirty chunk is copied without its clear voxels, and their faces toward the air are merged
 * greedily, a slice at a time. */
#include "scene/glass.h"

#include "mesh/blocks.h"
#include "scene/frustum.h"

#include <stdlib.h>
#include <string.h>

/* The palette's arrays move when it grows, so this is done before every step. */
static void borrow_from_world(const glass_layer *glass) {
    const islet_world *world = glass->changes.world;
    glass->opaque->palette = world->palette;
    glass->opaque->sea_level = world->sea_level;
    glass->opaque->seed = world->seed;
    glass->opaque->is_smooth = world->is_smooth;
}

glass_layer *glass_create(const islet_world *world) {
    allocator *memory = &world->engine->memory;
    glass_layer *glass = NEW(memory, glass_layer);
    if (!glass)
        return NULL;
    bool has_list = dirty_list_init(&glass->changes, world, DIRTY_CHUNKS_AND_CROSSINGS);
    glass->chunks = NEW_ARRAY(memory, chunk_panes, world_chunk_count(world));
    glass->listed.items = NEW_ARRAY(memory, int, world_chunk_count(world));
    glass->order = NEW_ARRAY(memory, uint64_t, world_chunk_count(world));
    glass->opaque = world_create(world->engine, world->size, NULL);
    if (glass->opaque) {
        palette_free(&glass->opaque->palette);
        borrow_from_world(glass);
    }
    if (has_list && glass->chunks && glass->listed.items && glass->order && glass->opaque)
        return glass;
    glass_destroy(glass);
    return NULL;
}

void glass_destroy(glass_layer *glass) {
    if (!glass)
        return;
    for (int i = 0; glass->chunks && i < glass->changes.count; i++)
        memory_free(glass->chunks[i].panes.items);
    if (glass->opaque)
        glass->opaque->palette = (palette){0};
    islet_world_destroy(glass->opaque);
    dirty_list_free(&glass->changes);
    memory_free(glass->chunks);
    memory_free(glass->listed.items);
    memory_free(glass->order);
    memory_free(glass->in_view.items);
    memory_free(glass);
}

bool glass_is_current(const glass_layer *glass) {
    return dirty_list_is_empty(&glass->changes) && glass->has_room &&
           glass->opaque->palette.revision == glass->changes.world->palette.revision;
}

/* ---- One chunk ---- */

/* Some of a chunk's voxels, as [y][z] and bit x. */
typedef struct chunk_bits {
    uint32_t rows[CHUNK_SIDE][CHUNK_SIDE];
} chunk_bits;

/* A column that repeats the one before it is not read again. */
static bool find_clear(const chunk *part, const palette *colours, chunk_bits *clear) {
    if (!part->cells) {
        memset(clear, 0xff, sizeof *clear);
        return finish_is_clear(colours->finishes[part->fill]);
    }
    uint32_t any = 0, column = 0;
    memset(clear, 0, sizeof *clear);
    for (int z = 0; z < CHUNK_SIDE; z++)
        for (int x = 0; x < CHUNK_SIDE; x++) {
            if (!cells_column_repeats(part->cells, x, z)) {
                column = 0;
                for (int y = 0; y < CHUNK_SIDE; y++)
                    column |= (uint32_t)finish_is_clear(colours->finishes[chunk_get(part, x, y, z)])
                              << y;
            }
            FOR_EACH_BIT (y, column)
                clear->rows[y][z] |= 1u << x;
            any |= column;
        }
    return any != 0;
}

static bool copy_opaque(chunk *copy, const chunk *part, const chunk_bits *clear,
                        allocator *memory) {
    chunk_clear(copy);
    if (!chunk_copy(copy, part, memory))
        return false;
    for (int y = 0; clear && y < CHUNK_SIDE; y++)
        for (int z = 0; z < CHUNK_SIDE; z++)
            if (clear->rows[y][z] && !chunk_set_row(copy, memory, y, z, clear->rows[y][z], AIR))
                return false;
    chunk_compact(copy, memory);
    return true;
}

/* The faces of one layer that look one way, as [v][u]; AIR where there is none. */
typedef struct pane_slice {
    voxel entries[CHUNK_SIDE][CHUNK_SIDE];
} pane_slice;

/* Takes the widest run from (u, v), and as many rows after it as match. */
static cell take_rectangle(pane_slice *slice, int u, int v) {
    voxel(*rows)[CHUNK_SIDE] = slice->entries;
    int width = 1, height = 1;
    while (u + width < CHUNK_SIDE && rows[v][u + width] == rows[v][u])
        width++;
    size_t bytes = (size_t)width * sizeof(voxel);
    while (v + height < CHUNK_SIDE && memcmp(&rows[v + height][u], &rows[v][u], bytes) == 0)
        height++;
    for (int i = 0; i < height; i++)
        memset(&rows[v + i][u], 0, bytes);
    return CELL(width, height, 0);
}

/* `low` is the lowest corner of the slice's faces. */
static bool add_panes(pane_list *panes, const islet_world *world, pane_slice *slice, int face,
                      cell low) {
    int across = face_u_axis(face), up = face_v_axis(face);
    for (int v = 0; v < CHUNK_SIDE; v++)
        for (int u = 0; u < CHUNK_SIDE; u++) {
            voxel entry = slice->entries[v][u];
            if (entry == AIR)
                continue;
            cell sides = take_rectangle(slice, u, v);
            pane made = {.colour = (world->palette.colours[entry] & 0xffffff) |
                                   (uint32_t)world->palette.finishes[entry].glass << 24,
                         .face = (float)face};
            made.half_size.raw[across] = (float)sides.x / 2;
            made.half_size.raw[up] = (float)sides.y / 2;
            made.centre = glms_vec3_add(cell_to_vec3(cell_step(cell_step(low, across, u), up, v)),
                                        made.half_size);
            if (!APPEND(&world->engine->memory, *panes, made))
                return false;
        }
    return true;
}

static bool find_panes(pane_list *panes, const islet_world *world, cell position,
                       const chunk_bits *clear, int face) {
    cell low = chunk_region(position).min;
    int axis = face / 2;
    chunk_bits shown;
    uint32_t layers = 0;
    for (int y = 0; y < CHUNK_SIDE; y++)
        for (int z = 0; z < CHUNK_SIDE; z++) {
            uint32_t row = clear->rows[y][z];
            if (row)
                row &=
                    ~world_bits(world, cell_add(cell_add(low, CELL(0, y, z)), face_normal(face)));
            shown.rows[y][z] = row;
            layers |= axis == 0 ? row : (uint32_t)(row != 0) << (axis == 1 ? y : z);
        }
    FOR_EACH_BIT (layer, layers) {
        pane_slice slice;
        for (int v = 0; v < CHUNK_SIDE; v++)
            for (int u = 0; u < CHUNK_SIDE; u++) {
                cell at = cell_step(
                    cell_step(cell_step(CELL(0, 0, 0), axis, layer), face_u_axis(face), u),
                    face_v_axis(face), v);
                slice.entries[v][u] =
                    shown.rows[at.y][at.z] >> at.x & 1 ? world_get(world, cell_add(low, at)) : AIR;
            }
        if (!add_panes(panes, world, &slice, face, cell_step(low, axis, layer + face % 2)))
            return false;
    }
    return true;
}

static bool rebuild_chunk(void *context, cell position, int worker) {
    (void)worker;
    const glass_layer *glass = context;
    const islet_world *world = glass->changes.world;
    int index = world_chunk_index(world, position);
    chunk_bits clear;
    bool has_clear = find_clear(&world->chunks[index], &world->palette, &clear);
    pane_list *panes = &glass->chunks[index].panes;
    panes->count = 0;
    for (int face = 0; has_clear && face < FACE_COUNT; face++)
        if (!find_panes(panes, world, position, &clear, face))
            return false;
    return copy_opaque(&glass->opaque->chunks[index], &world->chunks[index],
                       has_clear ? &clear : NULL, &world->engine->memory);
}

/* Its neighbours are on the dirty list already, if they need to be. */
static void finish_chunk(glass_layer *glass, int index) {
    chunk_panes *own = &glass->chunks[index];
    region voxels = chunk_region(world_chunk_position(glass->opaque, index));
    world_mark_dirty(glass->opaque, region_grow(voxels, -DIRTY_MARGIN));
    glass->pane_count += own->panes.count - own->counted;
    own->counted = own->panes.count;
    if (own->counted > 0 && !own->is_listed) {
        own->is_listed = true;
        glass->listed.items[glass->listed.count++] = index;
    }
}

bool glass_step(glass_layer *glass, int limit) {
    dirty_list *changes = &glass->changes;
    borrow_from_world(glass);
    if (!dirty_list_rebuild(changes, limit, rebuild_chunk, glass))
        return false;
    for (int i = changes->step_start; i < changes->done; i++)
        finish_chunk(glass, changes->queue[i]);
    glass->in_view.count = 0;
    glass->has_room =
        LIST_RESERVE(&changes->world->engine->memory, glass->in_view, glass->pane_count);
    return glass->has_room;
}

/* ---- A frame ---- */

static int compare_keys(const void *a, const void *b) {
    uint64_t one = *(const uint64_t *)a, other = *(const uint64_t *)b;
    return (one < other) - (one > other);
}

void glass_list_in_view(glass_layer *glass, const pinhole *camera) {
    frustum view = frustum_of(camera, 1);
    size_t count = 0;
    for (size_t i = 0; i < glass->listed.count; i++) {
        int index = glass->listed.items[i];
        region voxels = chunk_region(world_chunk_position(glass->opaque, index));
        float distance = min_float(glms_vec3_distance(region_centre(voxels), camera->eye), 1e9f);
        if (frustum_meets(&view, voxels, VEC3(0, 0, 0), 0))
            glass->order[count++] = (uint64_t)distance << 32 | (uint32_t)index;
    }
    qsort(glass->order, count, sizeof *glass->order, compare_keys);
    glass->in_view.count = 0;
    for (size_t i = 0; i < count; i++) {
        const pane_list *panes = &glass->chunks[(uint32_t)glass->order[i]].panes;
        for (size_t n = 0; n < panes->count; n++) {
            const pane *each = &panes->items[n];
            int face = (int)each->face;
            if ((camera->eye.raw[face / 2] > each->centre.raw[face / 2]) == face % 2)
                glass->in_view.items[glass->in_view.count++] = *each;
        }
    }
}
