#include "mesh/export/part.h"

#include "mesh/export/shading.h"

static bool make_room(mesh_part *part, const part_style *style, size_t vertices, size_t triangles) {
    allocator *memory = &style->world->engine->memory;
    return LIST_RESERVE(memory, part->vertices, vertices) &&
           LIST_RESERVE(memory, part->triangles, triangles);
}

static void add_vertex(mesh_part *part, const part_style *style, vec3s at, vec3s normal,
                       voxel entry, int openness) {
    part->vertices.items[part->vertices.count++] =
        (part_vertex){place_point(&style->space, at), place_direction(&style->space, normal),
                      entry == AIR ? WATER_COLOUR : style->world->palette.colours[entry], entry,
                      (uint8_t)(style->bake_ao ? openness : FULLY_OPEN)};
}

/* ---- Quads ---- */

static vec3s point_of(cell at) {
    return (vec3s){{(float)at.x, (float)at.y, (float)at.z}};
}

/* Of the last four vertices. */
static void close_quad(mesh_part *part) {
    uint32_t first = (uint32_t)part->vertices.count - 4;
    for (uint32_t half = 0; half < 2; half++)
        part->triangles.items[part->triangles.count++] = quad_triangle(first, half);
}

static void add_rectangle(mesh_part *part, const part_style *style, int face, float level,
                          rectangle area) {
    bool u_first = face == FACE_WEST || face == FACE_DOWN || face == FACE_SOUTH;
    vec3s normal = point_of(face_normal(face));
    for (int i = 0; i < 4; i++) {
        bool leading = i == 1 || i == 2, trailing = i >= 2;
        float u = (float)(area.u + (u_first ? leading : trailing) * area.width);
        float v = (float)(area.v + (u_first ? trailing : leading) * area.height);
        vec3s at = face / 2 == 0   ? (vec3s){{level, v, u}}
                   : face / 2 == 1 ? (vec3s){{u, level, v}}
                                   : (vec3s){{u, v, level}};
        add_vertex(part, style, at, normal, area.entry, FULLY_OPEN);
    }
    close_quad(part);
}

bool part_add_rectangles(mesh_part *part, const part_style *style, const sweep *plane) {
    size_t count = plane->closed.count;
    if (count > 0 && !make_room(part, style, 4 * count, 2 * count))
        return false;
    for (size_t i = 0; i < count; i++)
        add_rectangle(part, style, plane->face, (float)(plane->layer + plane->face % 2),
                      plane->closed.items[i]);
    return true;
}

bool part_add_water(mesh_part *part, const part_style *style) {
    const islet_world *world = style->world;
    if (!make_room(part, style, 4, 2))
        return false;
    add_rectangle(part, style, FACE_UP, sea_surface(world),
                  (rectangle){0, 0, (uint16_t)world->size.x, (uint16_t)world->size.z, AIR});
    part->is_water = true;
    return true;
}

/* Lays a quad's corners over `area`, which is all or some of its quad_region(). Faces merge only
 * where occlusion does not change along the join, so each of them has the whole quad's corners. */
static void add_block_quad(mesh_part *part, const part_style *style, const block_quad *quad,
                           region area) {
    int face = quad_face(quad), u = face_u_axis(face), v = face_v_axis(face);
    vec3s normal = point_of(face_normal(face));
    for (int i = 0; i < 4; i++) {
        block_vertex corner = quad->corners[i];
        int ends = vertex_field(corner, VERTEX_CORNER, 2);
        cell at = region_corner(area, (ends & 1) << u | (ends >> 1) << v);
        add_vertex(part, style, point_of(at), normal,
                   (voxel)vertex_field(corner, VERTEX_COLOUR, 16),
                   vertex_field(corner, VERTEX_AO, 2) * FULLY_OPEN / 3);
    }
    close_quad(part);
}

bool part_add_quads(mesh_part *part, const part_style *style, const block_quad *quads,
                    uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        region area = quad_region(&quads[i]);
        size_t pieces = style->merge ? 1 : (size_t)region_volume(area);
        if (!make_room(part, style, 4 * pieces, 2 * pieces))
            return false;
        if (style->merge)
            add_block_quad(part, style, &quads[i], area);
        else
            FOR_EACH_CELL (at, area)
                add_block_quad(part, style, &quads[i], region_of_cell(at));
    }
    return true;
}

/* ---- Smooth surfaces ---- */

static vec3s unit_normal(const int8_t parts[3]) {
    if (!(parts[0] | parts[1] | parts[2]))
        return (vec3s){{0, 1, 0}};
    return glms_vec3_normalize((vec3s){{parts[0], parts[1], parts[2]}});
}

bool part_add_smooth(mesh_part *part, const part_style *style, const smooth_chunk *mesh) {
    if (mesh->triangle_count == 0)
        return true;
    if (!make_room(part, style, mesh->vertex_count, mesh->triangle_count))
        return false;
    uint32_t first = (uint32_t)part->vertices.count;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const smooth_vertex *from = &mesh->vertices[i];
        vec3s at = {{from->position[0], from->position[1], from->position[2]}};
        add_vertex(part, style, at, unit_normal(from->normal), (voxel)from->entry, from->openness);
    }
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles[i].corners;
        part->triangles.items[part->triangles.count++] =
            (triangle){{first + corners[0], first + corners[1], first + corners[2]}};
    }
    return true;
}

void part_free(mesh_part *part) {
    memory_free(part->vertices.items);
    memory_free(part->triangles.items);
}
