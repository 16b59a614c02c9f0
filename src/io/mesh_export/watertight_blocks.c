/* Triangulates the blocks with no T-junctions, which slicers take for holes: every edge that two
 * faces share is one voxel long. A merged rectangle is therefore a triangle fan from its middle,
 * with a vertex at each voxel of its rim. */
#include "io/mesh_export/watertight.h"

#include <assert.h>

/* One layer of a chunk's faces that look one way. U and V are the two axes after the face's. */
typedef struct face_layer {
    uint32_t *rows; /* [v], bit u */
    int face;
    cell origin;
    allocator *memory;
    triangle_soup *out;
} face_layer;

typedef struct fan_rectangle {
    int u, v, width, height;
} fan_rectangle;

/* ---- Finding faces ---- */

/* The row that a face of each voxel of row (y, z) touches. `next` is the chunk on that side. */
static uint32_t row_beyond(const chunk *part, const chunk *next, int face, int y, int z) {
    if (face == FACE_WEST)
        return chunk_row(part, y, z) << 1 | chunk_row(next, y, z) >> CHUNK_MASK;
    if (face == FACE_EAST)
        return chunk_row(part, y, z) >> 1 | chunk_row(next, y, z) << CHUNK_MASK;
    cell at = cell_add(CELL(0, y, z), face_normal(face));
    return chunk_row((at.y | at.z) & ~CHUNK_MASK ? next : part, at.y & CHUNK_MASK,
                     at.z & CHUNK_MASK);
}

static void find_faces(const chunk *part, const chunk *next, int face,
                       uint32_t layers[CHUNK_SIDE][CHUNK_SIDE]) {
    int axis = face / 2;
    for (int y = 0; y < CHUNK_SIDE; y++)
        for (int z = 0; z < CHUNK_SIDE; z++)
            FOR_EACH_BIT (x, chunk_row(part, y, z) & ~row_beyond(part, next, face, y, z)) {
                const int at[3] = {x, y, z};
                layers[at[axis]][at[(axis + 2) % 3]] |= 1u << at[(axis + 1) % 3];
            }
}

/* ---- Covering them ---- */

static vec3s point_on(const face_layer *self, float u, float v) {
    int axis = self->face / 2;
    vec3s point = {{(float)self->origin.x, (float)self->origin.y, (float)self->origin.z}};
    point.raw[(axis + 1) % 3] += u;
    point.raw[(axis + 2) % 3] += v;
    return point;
}

/* The corners turn from U toward V. */
static bool add_triangle(const face_layer *self, vec3s a, vec3s b, vec3s c) {
    return APPEND(self->memory, *self->out,
                  self->face % 2 ? (soup_triangle){{a, b, c}} : (soup_triangle){{a, c, b}});
}

/* The point that is so many voxels along a rectangle's rim. */
static vec3s rim_point(const face_layer *self, fan_rectangle area, int steps) {
    int half = area.width + area.height;
    int u = clamp_int(steps, 0, area.width) - clamp_int(steps - half, 0, area.width);
    int v = clamp_int(steps - area.width, 0, area.height) -
            clamp_int(steps - half - area.width, 0, area.height);
    return point_on(self, (float)(area.u + u), (float)(area.v + v));
}

static bool add_square(const face_layer *self, fan_rectangle unit) {
    vec3s first = rim_point(self, unit, 0), across = rim_point(self, unit, 2);
    return add_triangle(self, first, rim_point(self, unit, 1), across) &&
           add_triangle(self, first, across, rim_point(self, unit, 3));
}

/* A fan from the middle keeps every corner along the rim, so it fits whatever lies beside it. */
static bool add_fan(const face_layer *self, fan_rectangle area) {
    vec3s middle = point_on(self, (float)area.u + (float)area.width / 2,
                            (float)area.v + (float)area.height / 2);
    for (int i = 0; i < 2 * (area.width + area.height); i++)
        if (!add_triangle(self, middle, rim_point(self, area, i), rim_point(self, area, i + 1)))
            return false;
    return true;
}

/* The rectangle from this corner whose fan saves most triangles, or the one face if none saves
 * any. */
static fan_rectangle best_rectangle(const face_layer *self, int u, int v) {
    fan_rectangle best = {u, v, 1, 1};
    int width = CHUNK_SIDE, most = 0;
    for (int height = 1; v + height <= CHUNK_SIDE && width > 1; height++) {
        width = min_int(width, lowest_bit_or_32(~(self->rows[v + height - 1] >> u)));
        int saving = width * height - width - height;
        if (saving > most) {
            most = saving;
            best = (fan_rectangle){u, v, width, height};
        }
    }
    return best;
}

static bool cover_layer(const face_layer *self, bool merge) {
    for (int v = 0; v < CHUNK_SIDE; v++)
        while (self->rows[v]) {
            int u = lowest_bit(self->rows[v]);
            fan_rectangle area = merge ? best_rectangle(self, u, v) : (fan_rectangle){u, v, 1, 1};
            for (int i = 0; i < area.height; i++)
                self->rows[v + i] &= ~bit_run(area.u, area.width);
            assert(area.width > 1 || area.height == 1);
            bool added = area.width == 1 ? add_square(self, area) : add_fan(self, area);
            if (!added)
                return false;
        }
    return true;
}

static bool cover_faces(const islet_world *world, cell position, int face, bool merge,
                        triangle_soup *out) {
    const chunk *part = world_chunk(world, position);
    const chunk *next = world_chunk(world, cell_add(position, face_normal(face)));
    if (chunk_is_air(part) || (chunk_is_filled(part) && chunk_is_filled(next)))
        return true;
    uint32_t layers[CHUNK_SIDE][CHUNK_SIDE] = {0};
    find_faces(part, next, face, layers);
    for (int layer = 0; layer < CHUNK_SIDE; layer++) {
        face_layer faces = {layers[layer], face, chunk_region(position).min, &world->engine->memory,
                            out};
        faces.origin.axis[face / 2] += layer + face % 2;
        if (!cover_layer(&faces, merge))
            return false;
    }
    return true;
}

bool watertight_blocks(const islet_world *world, cell position, bool merge, triangle_soup *out) {
    for (int face = 0; face < FACE_COUNT; face++)
        if (!cover_faces(world, position, face, merge, out))
            return false;
    return true;
}
