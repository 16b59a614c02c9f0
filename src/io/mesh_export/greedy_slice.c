/* Greedy meshing by colour and finish alone, as a scanline moving along V. Each open rectangle
 * grows while the next row matches it, and what is left of that row opens new ones. Unlike the
 * renderers' mesher it ignores occlusion and the borders of chunks, so a box of any size is six
 * quads. */
#include "io/mesh_export/greedy_slice.h"

#include "base/simd.h"
#include "mesh/blocks.h"

#include <assert.h>
#include <string.h>

enum { MOST_MASKS = ISLET_MAX_SIZE / CHUNK_SIDE };

/* The 32 rows of one step. Each is a mask of 32 faces for every chunk along U. */
typedef struct slice_rows {
    const islet_world *world;
    int mask_count;
    uint32_t used_rows;                     /* a bit for each that has a face */
    uint32_t faces[CHUNK_SIDE][MOST_MASKS]; /* a bit for each that no rectangle has yet */
    voxel entries[ISLET_MAX_SIZE];          /* of the current row, where it has faces */
} slice_rows;

/* ---- Finding faces ---- */

/* Which voxels are solid along U, in one layer of a chunk. */
static uint32_t slice_row(const chunk *part, int axis, int layer, int v) {
    if (axis == 1)
        return chunk_row(part, layer, v);
    if (axis == 2 || !part->cells)
        return chunk_row(part, v, layer);
    uint32_t row = 0;
    for (int z = 0; z < CHUNK_SIDE; z += 4)
        row |= four_bits_at(&part->cells->solid[v][z], layer) << z;
    return row;
}

static cell voxel_at(const greedy_slice *self, int u, int v) {
    cell at = cell_step(CELL(0, 0, 0), self->face / 2, self->layer);
    return cell_step(cell_step(at, face_u_axis(self->face), u), face_v_axis(self->face), v);
}

static void find_faces(const greedy_slice *self, slice_rows *rows, int mask) {
    int axis = self->face / 2;
    cell at = voxel_at(self, mask * CHUNK_SIDE, self->v);
    cell ahead = cell_add(at, face_normal(self->face));
    const chunk *part = world_chunk(rows->world, chunk_holding(at));
    const chunk *next = world_chunk(rows->world, chunk_holding(ahead));
    if (chunk_is_air(part) || chunk_is_filled(next))
        return;
    for (int v = 0; v < CHUNK_SIDE; v++) {
        uint32_t row = slice_row(part, axis, at.axis[axis] & CHUNK_MASK, v);
        if (row)
            row &= ~slice_row(next, axis, ahead.axis[axis] & CHUNK_MASK, v);
        rows->faces[v][mask] = row;
        rows->used_rows |= (uint32_t)(row != 0) << v;
    }
}

static void find_entries(const greedy_slice *self, slice_rows *rows, const uint32_t *faces) {
    for (int mask = 0; mask < rows->mask_count; mask++)
        FOR_EACH_BIT (bit, faces[mask]) {
            int u = mask * CHUNK_SIDE + bit;
            rows->entries[u] = world_get(rows->world, voxel_at(self, u, self->v));
        }
}

/* ---- Covering them ---- */

/* They may still differ in behaviour. */
static bool are_alike(const palette *colours, voxel a, voxel b) {
    return a == b ||
           (colours->colours[a] == colours->colours[b] &&
            memcmp(&colours->finishes[a], &colours->finishes[b], sizeof(voxel_finish)) == 0);
}

/* How many free faces from `u` on, up to `most`, look like an entry. */
static int matching_width(const slice_rows *rows, const uint32_t *faces, int u, int most,
                          voxel entry) {
    int end = u;
    while (end < u + most && faces[end >> CHUNK_SHIFT] >> (end & CHUNK_MASK) & 1 &&
           are_alike(&rows->world->palette, rows->entries[end], entry))
        end++;
    return end - u;
}

static void remove_faces(uint32_t *faces, int u, int width) {
    for (int at = u; at < u + width; at++)
        faces[at >> CHUNK_SHIFT] &= ~(1u << (at & CHUNK_MASK));
}

/* Both lists have room. */
static void grow_or_close(greedy_slice *self, const slice_rows *rows, uint32_t *faces) {
    size_t kept = 0;
    for (size_t i = 0; i < self->open.count; i++) {
        face_rectangle area = self->open.items[i];
        if (matching_width(rows, faces, area.u, area.width, area.entry) < area.width) {
            self->closed.items[self->closed.count++] = area;
            continue;
        }
        remove_faces(faces, area.u, area.width);
        area.height++;
        self->open.items[kept++] = area;
    }
    self->open.count = kept;
}

static void open_the_rest(greedy_slice *self, const slice_rows *rows, uint32_t *faces) {
    for (int mask = 0; mask < rows->mask_count; mask++)
        while (faces[mask]) {
            int u = mask * CHUNK_SIDE + lowest_bit(faces[mask]);
            voxel entry = rows->entries[u];
            int width = matching_width(rows, faces, u, rows->mask_count * CHUNK_SIDE - u, entry);
            remove_faces(faces, u, width);
            self->open.items[self->open.count++] =
                (face_rectangle){(uint16_t)u, (uint16_t)self->v, (uint16_t)width, 1, entry};
        }
}

static bool pass_row(greedy_slice *self, slice_rows *rows, uint32_t *faces) {
    allocator *memory = &rows->world->engine->memory;
    if (!LIST_RESERVE(memory, self->closed, self->open.count) ||
        !RESERVE(memory, self->open.items, (size_t)rows->mask_count * CHUNK_SIDE))
        return false;
    find_entries(self, rows, faces);
    grow_or_close(self, rows, faces);
    open_the_rest(self, rows, faces);
    return true;
}

/* ---- Slices ---- */

int greedy_slice_count(const islet_world *world) {
    return 2 * (world->size.x + world->size.y + world->size.z);
}

void greedy_slice_start(greedy_slice *self, const islet_world *world, int number) {
    assert(number < greedy_slice_count(world) && self->open.count == 0);
    for (self->face = 0; number >= world->size.axis[self->face / 2]; self->face++)
        number -= world->size.axis[self->face / 2];
    self->layer = number;
    self->v = 0;
}

bool greedy_slice_step(greedy_slice *self, const islet_world *world) {
    slice_rows rows; /* too large to clear whole */
    rows.world = world;
    rows.mask_count = world->grid.axis[face_u_axis(self->face)];
    rows.used_rows = 0;
    for (int v = 0; v < CHUNK_SIDE; v++)
        memset(rows.faces[v], 0, (size_t)rows.mask_count * sizeof(uint32_t));
    for (int mask = 0; mask < rows.mask_count; mask++)
        find_faces(self, &rows, mask);
    self->closed.count = 0;
    for (int v = 0; v < CHUNK_SIDE; v++, self->v++)
        if ((self->open.count || rows.used_rows >> v & 1) && !pass_row(self, &rows, rows.faces[v]))
            return false;
    return true;
}

/* What is open at the world's side closes on the empty rows past it. */
bool greedy_slice_is_done(const greedy_slice *self, const islet_world *world) {
    return self->v >= world->size.axis[face_v_axis(self->face)] && self->open.count == 0;
}

void greedy_slice_free(greedy_slice *self) {
    memory_free(self->open.items);
    memory_free(self->closed.items);
}
