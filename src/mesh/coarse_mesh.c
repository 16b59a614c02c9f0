/* Colours a hull. Neither kind of mesh is lit by the hull's own normals, which would turn slopes
 * into terraces: both carry the mean of the faces that a cell stands for. Blocks get a quad of one
 * colour for each face, and a smooth surface shares a vertex between the cells round it. */
#include "mesh/coarse_mesh.h"

#include <string.h>

/* Takes the count of each group in first[g + 1], and leaves where each starts in `next` too. */
static void start_groups(uint32_t first[MESH_GROUPS + 1], uint32_t next[MESH_GROUPS]) {
    for (int group = 0; group < MESH_GROUPS; group++) {
        next[group] = first[group];
        first[group + 1] += first[group];
    }
}

/* A full cell has no faces to average, so it looks like one of its voxels. */
static surface_cell buried_cell(const coarse_hull *hull, const islet_world *world, cell at) {
    cell corner = cell_add(hull->origin, cell_scaled(at, 1 << hull->level));
    uint32_t rgb = world->palette.colours[world_get(world, corner)];
    return (surface_cell){.colour = {(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb},
                          .openness = UINT8_MAX};
}

/* ---- Blocks ---- */

/* What shows through a skirt is ground, so it borrows from the nearest. */
static surface_cell cell_seen_on(const coarse_hull *hull, const islet_world *world,
                                 const hull_face *face) {
    cell at = hull_face_cell(face);
    const surface_cell *found = hull_surface(hull, at);
    if (face->group == GROUP_FLOOR && found) {
        surface_cell underside = {.openness = UINT8_MAX};
        memcpy(underside.colour, found->colour, sizeof underside.colour);
        return underside;
    }
    if (!found && face->group != GROUP_FLOOR)
        found = hull_surface(hull, cell_add(at, face_normal(face->face)));
    if (!found && face->group != GROUP_FLOOR)
        found = hull_surface(hull, cell_above(at));
    return found ? *found : buried_cell(hull, world, at);
}

/* The face's own way counts a little extra, so that it is never lit by no area at all. */
static uint32_t pack_areas(const uint8_t areas[FACE_COUNT], int own_face) {
    enum { EXTRA = WHOLE_FACE / 8, MOST = (1 << AREA_BITS) - 1 };
    int largest = areas[own_face] + EXTRA;
    for (int face = 0; face < FACE_COUNT; face++)
        largest = max_int(largest, areas[face]);
    float scale = MOST / (float)largest;
    uint32_t packed = 0;
    for (int face = 0; face < FACE_COUNT; face++) {
        int area = (int)((float)(areas[face] + (face == own_face) * EXTRA) * scale + 0.5f);
        packed |= (uint32_t)max_int(area, face == own_face) << AREA_BITS * face;
    }
    return packed;
}

/* All of a vertex but its place. Occlusion has only two bits, so the colour takes up the rest: a
 * face's light goes roughly as 1 + ao, and a displayed colour as the root of that. */
static lod_vertex shade_face(const surface_cell *seen, int face, int level) {
    int ao = (seen->openness * 3 + 127) / 255;
    float tint = __builtin_sqrtf((1 + (float)seen->openness / 255) / (1 + (float)ao / 3));
    uint32_t areas = pack_areas(seen->areas, face), rgb = 0;
    for (int i = 0; i < 3; i++)
        rgb = rgb << 8 | (uint32_t)min_int((int)((float)seen->colour[i] * tint + 0.5f), 255);
    block_vertex shared = (block_vertex)face << VERTEX_FACE | (block_vertex)ao << VERTEX_AO |
                          (block_vertex)level << VERTEX_LEVEL | (block_vertex)1 << VERTEX_UNMERGED |
                          (block_vertex)(areas & 0xffff) << VERTEX_COLOUR;
    return (lod_vertex){(uint32_t)shared, (uint32_t)(shared >> 32), areas >> 16 << 24 | rgb};
}

static void write_quad(const coarse_hull *hull, const hull_face *face, lod_vertex shade,
                       lod_vertex quad[4]) {
    for (int i = 0; i < 4; i++) {
        block_vertex place = vertex_at(hull_position(hull, face->points[i])) |
                             (block_vertex)wound_corner(face->face, i) << VERTEX_CORNER;
        quad[i] = (lod_vertex){shade.low | (uint32_t)place, shade.high | (uint32_t)(place >> 32),
                               shade.colour};
    }
}

static bool same_but_for(lod_vertex a, lod_vertex b, uint32_t low_bits) {
    return ((a.low ^ b.low) & ~low_bits) == 0 && a.high == b.high && a.colour == b.colour;
}

/* Stretches `last` along X over a rectangle that continues it in the same plane and colour. */
static bool merge_quads(lod_vertex last[4], const lod_vertex next[4], int face) {
    const uint32_t x_bits = bit_run(VERTEX_X, 13), u_bit = 1u << VERTEX_CORNER;
    const uint32_t unmerged = 1u << VERTEX_UNMERGED;
    if (face_u_axis(face) != 0)
        return false;
    int by_corner[4];
    for (int i = 0; i < 4; i++) {
        by_corner[wound_corner(face, i)] = i;
        if (!same_but_for(last[i], next[i], x_bits | unmerged))
            return false;
    }
    for (int v = 0; v < 4; v += 2)
        if (!same_but_for(last[by_corner[v + 1]], next[by_corner[v]], u_bit | unmerged))
            return false;
    if ((last[by_corner[0]].low ^ last[by_corner[2]].low) & x_bits ||
        (next[by_corner[1]].low ^ next[by_corner[3]].low) & x_bits)
        return false;
    last[by_corner[1]] = next[by_corner[1]];
    last[by_corner[3]] = next[by_corner[3]];
    for (int i = 0; i < 4; i++)
        last[i].low &= ~unmerged;
    return true;
}

void coarse_blocks(const coarse_hull *hull, const islet_world *world, lod_vertex *vertices,
                   node_mesh *out) {
    uint32_t room[MESH_GROUPS + 1] = {0}, next[MESH_GROUPS];
    for (int i = 0; i < hull->face_count; i++)
        room[hull->faces[i].group + 1]++;
    start_groups(room, next);
    for (const hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        lod_vertex *quad = vertices + 4 * (size_t)next[face->group];
        surface_cell seen = cell_seen_on(hull, world, face);
        write_quad(hull, face, shade_face(&seen, face->face, hull->level), quad);
        bool may_merge = face->group != GROUP_TILTED && face->group < GROUP_SKIRTS &&
                         next[face->group] > room[face->group];
        next[face->group] += !may_merge || !merge_quads(quad - 4, quad, face->face);
    }
    *out = (node_mesh){.vertices = vertices};
    for (int group = 0; group < MESH_GROUPS; group++) {
        size_t count = next[group] - room[group];
        memmove(vertices + 4 * (size_t)out->first[group], vertices + 4 * (size_t)room[group],
                4 * count * sizeof *vertices);
        out->first[group + 1] = out->first[group] + (uint32_t)count;
    }
    out->vertex_count = 4 * out->first[MESH_GROUPS];
}

/* ---- Smooth ---- */

typedef struct vertex_sum {
    float normal[3], colour[3], openness, weight;
} vertex_sum;

static void add_cell(vertex_sum *sum, const surface_cell *part, float weight) {
    for (int i = 0; i < 3; i++) {
        sum->normal[i] += (float)(part->areas[2 * i + 1] - part->areas[2 * i]);
        sum->colour[i] += weight * (float)part->colour[i];
    }
    sum->openness += weight * (float)part->openness;
    sum->weight += weight;
}

/* The normal is the sum of the exposed areas. Those cancel on a thin thing, so it also leans away
 * from the solid cells. */
static smooth_vertex smooth_vertex_at(const coarse_hull *hull, const islet_world *world, int point,
                                      const hull_face *face) {
    cell lowest = cell_add(lattice_cell(point), CELL(-1, -1, -1));
    vertex_sum sum = {.normal = {0, 0.1f, 0}};
    FOR_EACH_BIT (octant, hull_octants(hull, lattice_cell(point))) {
        const surface_cell *part = hull_surface(hull, cell_add(lowest, octant_offset(octant)));
        if (part)
            add_cell(&sum, part, (float)seen_area(part->areas));
        for (int i = 0; i < 3; i++)
            sum.normal[i] += (octant >> i & 1 ? -1.0f : 1.0f) * WHOLE_FACE / 8;
    }
    if (sum.weight == 0) {
        surface_cell buried = buried_cell(hull, world, hull_face_cell(face));
        add_cell(&sum, &buried, 1);
    }
    /* A slope's steps occlude each other, and the smooth surface over them does not. */
    smooth_vertex made = {.openness = (uint8_t)min_float(1.15f * sum.openness / sum.weight, 255),
                          .entry = (uint32_t)hull->level << ENTRY_LEVEL};
    pack_normal(sum.normal, made.normal);
    for (int i = 0; i < 3; i++) {
        made.position[i] = hull->positions[point][i];
        made.entry |= (uint32_t)(sum.colour[i] / sum.weight + 0.5f) << (16 - 8 * i);
    }
    return made;
}

typedef struct smooth_builder {
    const coarse_hull *hull;
    const islet_world *world;
    coarse_smooth_arrays *arrays;
    node_mesh *out;
    uint32_t triangle_count;
} smooth_builder;

static uint32_t vertex_of(smooth_builder *self, const hull_face *face, int point) {
    uint16_t *number = &self->arrays->numbers[point];
    if (*number == 0) {
        self->arrays->vertices[self->out->vertex_count] =
            smooth_vertex_at(self->hull, self->world, point, face);
        *number = (uint16_t)++self->out->vertex_count;
    }
    return *number - 1u;
}

/* The same, a voxel out from each side of the node that the point is on. */
static uint32_t outer_vertex_of(smooth_builder *self, const hull_face *face, int point) {
    uint16_t *number = &self->arrays->outer_numbers[point];
    if (*number == 0) {
        smooth_vertex *made = &self->arrays->vertices[self->out->vertex_count];
        cell at = lattice_cell(point);
        *made = smooth_vertex_at(self->hull, self->world, point, face);
        for (int i = 0; i < 3; i++)
            made->position[i] += (float)((at.axis[i] == CHUNK_SIDE) - (at.axis[i] == 0));
        *number = (uint16_t)++self->out->vertex_count;
    }
    return *number - 1u;
}

static void add_quad(smooth_builder *self, const uint32_t v[4]) {
    for (int i = 1; i < 3; i++)
        if (v[0] != v[i] && v[i] != v[i + 1] && v[i + 1] != v[0])
            self->arrays->triangles[self->triangle_count++] = (triangle){{v[0], v[i], v[i + 1]}};
}

static void add_surface(smooth_builder *self, const hull_face *face) {
    uint32_t v[4];
    for (int i = 0; i < 4; i++)
        v[i] = vertex_of(self, face, face->points[i]);
    add_quad(self, v);
}

static bool is_in_the_open(const coarse_hull *hull, int point) {
    return hull_octants(hull, lattice_cell(point)) != 0xff;
}

/* A chunk's smooth mesh may stop up to a voxel short of its sides. So a skirt stands that far out,
 * and a rim joins it to the surface. */
static void add_skirt(smooth_builder *self, const hull_face *face) {
    uint32_t outer[4];
    for (int i = 0; i < 4; i++)
        outer[i] = outer_vertex_of(self, face, face->points[i]);
    add_quad(self, outer);
    for (int i = 0; i < 4; i++) {
        int from = face->points[i], to = face->points[(i + 1) % 4];
        if (!is_in_the_open(self->hull, from) || !is_in_the_open(self->hull, to))
            continue;
        uint32_t rim[4] = {[2] = outer[(i + 1) % 4], outer[i]};
        rim[0] = vertex_of(self, face, from);
        rim[1] = vertex_of(self, face, to);
        add_quad(self, rim);
    }
}

void coarse_smooth(const coarse_hull *hull, const islet_world *world, coarse_smooth_arrays *arrays,
                   node_mesh *out) {
    *out = (node_mesh){.vertices = arrays->vertices, .triangles = arrays->triangles};
    smooth_builder builder = {hull, world, arrays, out, 0};
    memset(arrays->numbers, 0, sizeof arrays->numbers);
    memset(arrays->outer_numbers, 0, sizeof arrays->outer_numbers);
    for (int group = 0; group < MESH_GROUPS; group++) {
        for (const hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++)
            if (face->group == group)
                (group < GROUP_SKIRTS ? add_surface : add_skirt)(&builder, face);
        out->first[group + 1] = builder.triangle_count;
    }
}
