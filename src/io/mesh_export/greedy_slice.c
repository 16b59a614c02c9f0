/* Greedy meshing by colour and finish alone, as a scanline moving along V. Each open rectangle
 * grows while the next row matches it, and what is left of that row opens new ones. Unlike the
 * renderers' mesher it ignores occlusion and the borders of chunks, so a box of any size is six
 * quads. */
#include "io/mesh_export/greedy_slice.h"

#include "base/simd.h"
#include "io/mesh_export/sea_shades.h"
#include "mesh/blocks.h"

#include <assert.h>
#include <string.h>

enum { MAX_MASKS = ISLET_MAX_SIZE / CHUNK_SIDE };

/* The 32 rows of one step. Each is a mask of 32 faces for every chunk along U. */
typedef struct slice_rows {
    const islet_world *world;
    bool is_sea;
    int first_mask, end_mask;
    uint32_t used_rows;                    /* a bit for each that has a face */
    uint32_t faces[CHUNK_SIDE][MAX_MASKS]; /* a bit for each that no rectangle has yet */
    voxel entries[ISLET_MAX_SIZE];         /* of the current row, where it has faces */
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

/* Which of the 32 voxels from `start` along an axis are in the slice's area. */
static uint32_t bits_in_area(const greedy_slice *self, int axis, int start) {
    int first = max_int(self->area.min.axis[axis] - start, 0);
    int end = min_int(self->area.max.axis[axis] - start, CHUNK_SIDE);
    return first < end ? bit_run(first, end - first) : 0;
}

static void find_faces(const greedy_slice *self, slice_rows *rows, int mask) {
    int axis = self->face / 2;
    cell at = voxel_at(self, mask * CHUNK_SIDE, self->v);
    cell ahead = cell_add(at, face_normal(self->face));
    const chunk *part = world_chunk(rows->world, chunk_holding(at));
    const chunk *next = world_chunk(rows->world, chunk_holding(ahead));
    if (!self->is_sea && (chunk_is_air(part) || chunk_is_filled(next)))
        return;
    uint32_t within = bits_in_area(self, face_u_axis(self->face), mask * CHUNK_SIDE);
    FOR_EACH_BIT (v, bits_in_area(self, face_v_axis(self->face), self->v)) {
        uint32_t row = within;
        if (!self->is_sea)
            row &= slice_row(part, axis, at.axis[axis] & CHUNK_MASK, v);
        if (!self->is_sea && row)
            row &= ~slice_row(next, axis, ahead.axis[axis] & CHUNK_MASK, v);
        rows->faces[v][mask] = row;
        rows->used_rows |= (uint32_t)(row != 0) << v;
    }
}

static void find_entries(const greedy_slice *self, slice_rows *rows, const uint32_t *faces) {
    for (int mask = rows->first_mask; mask < rows->end_mask; mask++)
        FOR_EACH_BIT (bit, faces[mask]) {
            int u = mask * CHUNK_SIDE + bit;
            rows->entries[u] = world_get(rows->world, voxel_at(self, u, self->v));
        }
}

/* Goes down from the surface, 32 columns at once. Land counts as the shallowest water, since a
 * smooth surface may cut into its voxels. */
static void find_depths(const greedy_slice *self, slice_rows *rows, const uint32_t *faces) {
    int deepest = deepest_shade(rows->world);
    for (int mask = rows->first_mask; mask < rows->end_mask; mask++) {
        uint32_t left = faces[mask];
        for (int depth = 0; left; depth++) {
            cell at = CELL(mask * CHUNK_SIDE, self->layer - depth, self->v);
            uint32_t bed = depth == deepest ? left : left & world_bits(rows->world, at);
            FOR_EACH_BIT (bit, bed)
                rows->entries[at.x + bit] = (voxel)max_int(depth, 1);
            left &= ~bed;
        }
    }
}

/* ---- Covering them ---- */

/* They may still differ in behaviour. */
static bool are_alike(const slice_rows *rows, voxel a, voxel b) {
    const palette *colours = &rows->world->palette;
    return a == b ||
           (!rows->is_sea && colours->colours[a] == colours->colours[b] &&
            memcmp(&colours->finishes[a], &colours->finishes[b], sizeof(voxel_finish)) == 0);
}

/* How many free faces from `u` on, up to `most`, look like an entry. */
static int matching_width(const slice_rows *rows, const uint32_t *faces, int u, int most,
                          voxel entry) {
    int end = u;
    while (end < u + most && faces[end >> CHUNK_SHIFT] >> (end & CHUNK_MASK) & 1 &&
           are_alike(rows, rows->entries[end], entry))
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
    for (int mask = rows->first_mask; mask < rows->end_mask; mask++)
        while (faces[mask]) {
            int u = mask * CHUNK_SIDE + lowest_bit(faces[mask]);
            voxel entry = rows->entries[u];
            int width = matching_width(rows, faces, u, rows->end_mask * CHUNK_SIDE - u, entry);
            remove_faces(faces, u, width);
            self->open.items[self->open.count++] =
                (face_rectangle){(uint16_t)u, (uint16_t)self->v, (uint16_t)width, 1, entry};
        }
}

static bool pass_row(greedy_slice *self, slice_rows *rows, uint32_t *faces) {
    allocator *memory = &rows->world->engine->memory;
    if (!LIST_RESERVE(memory, self->closed, self->open.count) ||
        !RESERVE(memory, self->open.items, (size_t)rows->end_mask * CHUNK_SIDE))
        return false;
    (self->is_sea ? find_depths : find_entries)(self, rows, faces);
    grow_or_close(self, rows, faces);
    open_the_rest(self, rows, faces);
    return true;
}

/* ---- Slices ---- */

int greedy_slice_count(region area) {
    cell sides = region_sides(area);
    return 2 * (sides.x + sides.y + sides.z);
}

static void start(greedy_slice *self, region area, int face, int layer) {
    assert(self->open.count == 0);
    self->area = area;
    self->face = face;
    self->layer = layer;
    self->v = area.min.axis[face_v_axis(face)] & ~CHUNK_MASK;
}

void greedy_slice_start(greedy_slice *self, region area, int number) {
    assert(number < greedy_slice_count(area));
    cell sides = region_sides(area);
    int face = 0;
    for (; number >= sides.axis[face / 2]; face++)
        number -= sides.axis[face / 2];
    start(self, area, face, area.min.axis[face / 2] + number);
    self->is_sea = false;
}

void greedy_slice_start_sea(greedy_slice *self, region area, const islet_world *world) {
    start(self, area, FACE_UP, world->sea_level - 1);
    self->is_sea = true;
}

bool greedy_slice_step(greedy_slice *self, const islet_world *world) {
    int u = face_u_axis(self->face);
    slice_rows rows; /* too large to clear whole */
    rows.world = world;
    rows.is_sea = self->is_sea;
    rows.first_mask = self->area.min.axis[u] / CHUNK_SIDE;
    rows.end_mask = divide_up(self->area.max.axis[u], CHUNK_SIDE);
    rows.used_rows = 0;
    for (int v = 0; v < CHUNK_SIDE; v++)
        memset(&rows.faces[v][rows.first_mask], 0,
               (size_t)(rows.end_mask - rows.first_mask) * sizeof(uint32_t));
    for (int mask = rows.first_mask; mask < rows.end_mask; mask++)
        find_faces(self, &rows, mask);
    self->closed.count = 0;
    for (int v = 0; v < CHUNK_SIDE; v++, self->v++)
        if ((self->open.count || rows.used_rows >> v & 1) && !pass_row(self, &rows, rows.faces[v]))
            return false;
    return true;
}

/* What is open at the area's side closes on the empty rows past it. */
bool greedy_slice_is_done(const greedy_slice *self) {
    return self->v >= self->area.max.axis[face_v_axis(self->face)] && self->open.count == 0;
}

void greedy_slice_free(greedy_slice *self) {
    memory_free(self->open.items);
    memory_free(self->closed.items);
}
