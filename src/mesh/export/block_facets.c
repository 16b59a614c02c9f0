#include "mesh/export/block_facets.h"

/* The faces of one layer of a chunk that look one way. U and V are the two axes after the face's.
 */
typedef struct sheet {
    uint32_t *rows; /* [v], bit u */
    int face;
    cell origin;
    allocator *memory;
    facet_list *out;
} sheet;

typedef struct tile {
    int u, v, width, height;
} tile;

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

static vec3s point_on(const sheet *self, float u, float v) {
    int axis = self->face / 2;
    vec3s point = {{(float)self->origin.x, (float)self->origin.y, (float)self->origin.z}};
    point.raw[(axis + 1) % 3] += u;
    point.raw[(axis + 2) % 3] += v;
    return point;
}

/* The corners turn from U toward V. */
static bool add_facet(const sheet *self, vec3s a, vec3s b, vec3s c) {
    return APPEND(self->memory, *self->out,
                  self->face % 2 ? (facet){{a, b, c}} : (facet){{a, c, b}});
}

/* Walks round a tile a voxel at a time. */
static vec3s rim_point(const sheet *self, tile area, int steps) {
    int half = area.width + area.height;
    int u = clamp_int(steps, 0, area.width) - clamp_int(steps - half, 0, area.width);
    int v = clamp_int(steps - area.width, 0, area.height) -
            clamp_int(steps - half - area.width, 0, area.height);
    return point_on(self, (float)(area.u + u), (float)(area.v + v));
}

static bool add_square(const sheet *self, tile unit) {
    vec3s first = rim_point(self, unit, 0), across = rim_point(self, unit, 2);
    return add_facet(self, first, rim_point(self, unit, 1), across) &&
           add_facet(self, first, across, rim_point(self, unit, 3));
}

/* A fan from the middle keeps every corner along the rim, so it fits whatever lies beside it. */
static bool add_fan(const sheet *self, tile area) {
    vec3s middle = point_on(self, (float)area.u + (float)area.width / 2,
                            (float)area.v + (float)area.height / 2);
    for (int i = 0; i < 2 * (area.width + area.height); i++)
        if (!add_facet(self, middle, rim_point(self, area, i), rim_point(self, area, i + 1)))
            return false;
    return true;
}

/* The tile from this corner whose fan saves most facets, or the one face if none saves any. */
static tile best_tile(const sheet *self, int u, int v) {
    tile best = {u, v, 1, 1};
    int width = CHUNK_SIDE, most = 0;
    for (int height = 1; v + height <= CHUNK_SIDE && width > 1; height++) {
        width = min_int(width, lowest_bit_or_32(~(self->rows[v + height - 1] >> u)));
        int saving = width * height - width - height;
        if (saving > most) {
            most = saving;
            best = (tile){u, v, width, height};
        }
    }
    return best;
}

static bool cover_sheet(const sheet *self, bool merge) {
    for (int v = 0; v < CHUNK_SIDE; v++)
        while (self->rows[v]) {
            int u = lowest_bit(self->rows[v]);
            tile area = merge ? best_tile(self, u, v) : (tile){u, v, 1, 1};
            for (int i = 0; i < area.height; i++)
                self->rows[v + i] &= ~bit_run(area.u, area.width);
            if (!(area.width == 1 ? add_square(self, area) : add_fan(self, area)))
                return false;
        }
    return true;
}

static bool cover_faces(const islet_world *world, cell position, int face, bool merge,
                        facet_list *out) {
    const chunk *part = world_chunk(world, position);
    const chunk *next = world_chunk(world, cell_add(position, face_normal(face)));
    if (chunk_is_air(part) || (chunk_is_filled(part) && chunk_is_filled(next)))
        return true;
    uint32_t layers[CHUNK_SIDE][CHUNK_SIDE] = {0};
    find_faces(part, next, face, layers);
    for (int layer = 0; layer < CHUNK_SIDE; layer++) {
        sheet faces = {layers[layer], face, chunk_region(position).min, &world->engine->memory,
                       out};
        faces.origin.axis[face / 2] += layer + face % 2;
        if (!cover_sheet(&faces, merge))
            return false;
    }
    return true;
}

bool block_facets(const islet_world *world, cell position, bool merge, facet_list *out) {
    for (int face = 0; face < FACE_COUNT; face++)
        if (!cover_faces(world, position, face, merge, out))
            return false;
    return true;
}
