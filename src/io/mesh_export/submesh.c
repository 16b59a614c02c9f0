/* Turns what each mesher makes into one kind of vertex, which glTF, OBJ and PLY can all write. */
#include "io/mesh_export/submesh.h"

#include "io/mesh_export/sea_shades.h"
#include "world/cell_points.h"

#include <assert.h>
#include <math.h>
#include <string.h>

static vec3s origin_of(const islet_world *world, islet_origin wanted, bool z_up) {
    if (wanted == ISLET_ORIGIN_FILE && world->origin.is_known)
        return cell_to_vec3(world->origin.at);
    if (wanted != ISLET_ORIGIN_CENTRE)
        return VEC3(0, 0, z_up ? (float)world->size.z : 0);
    region box = world_solid_bounds(world);
    return VEC3((float)(box.min.x + box.max.x) / 2, (float)box.min.y,
                (float)(box.min.z + box.max.z) / 2);
}

file_space file_space_of(const islet_world *world, const islet_export_desc *desc, islet_up usual) {
    bool z_up = (desc->up == ISLET_UP_USUAL ? usual : desc->up) == ISLET_UP_Z;
    return (file_space){origin_of(world, desc->origin, z_up), desc->scale, z_up};
}

static bool make_room(submesh *sub, const submesh_style *style, size_t vertices, size_t triangles) {
    allocator *memory = &style->world->engine->memory;
    return LIST_RESERVE(memory, sub->vertices, vertices) &&
           LIST_RESERVE(memory, sub->triangles, triangles);
}

static uint32_t colour_of(const palette *colours, voxel entry) {
    return (uint32_t)finish_opacity(colours->finishes[entry]) << 24 |
           (colours->colours[entry] & 0xffffff);
}

static void add_vertex(submesh *sub, const submesh_style *style, vec3s at, vec3s normal,
                       voxel entry, int openness) {
    assert(entry < style->world->palette.count);
    sub->vertices.items[sub->vertices.count++] =
        (submesh_vertex){file_point(&style->space, at), file_direction(&style->space, normal),
                         colour_of(&style->world->palette, entry), entry,
                         (uint8_t)(style->bake_ao ? openness : FULLY_OPEN)};
}

/* ---- Quads ---- */

/* Adds the two triangles of the last four vertices. */
static void close_quad(submesh *sub) {
    assert(sub->vertices.count >= 4 && sub->vertices.count % 4 == 0);
    uint32_t first = (uint32_t)sub->vertices.count - 4;
    for (uint32_t half = 0; half < 2; half++)
        sub->triangles.items[sub->triangles.count++] = quad_triangle(first, half);
}

static void add_rectangle(submesh *sub, const submesh_style *style, int face, float level,
                          face_rectangle area) {
    vec3s normal = cell_to_vec3(face_normal(face));
    for (int i = 0; i < 4; i++) {
        int corner = wound_corner(face, i);
        float u = (float)(area.u + (corner & 1) * area.width);
        float v = (float)(area.v + (corner >> 1) * area.height);
        vec3s at = face / 2 == 0   ? VEC3(level, v, u)
                   : face / 2 == 1 ? VEC3(u, level, v)
                                   : VEC3(u, v, level);
        add_vertex(sub, style, at, normal, area.entry, FULLY_OPEN);
    }
    close_quad(sub);
}

/* Each rectangle's entry is a depth, which gives its colour. */
static void add_sea(submesh *sub, const submesh_style *style, const face_rectangle_list *areas) {
    _Static_assert(SEA_DEPTHS <= (int)FIXED_ENTRIES, "add_vertex() may take a depth as an entry");
    sea_shades shades = sea_shades_of(style->world);
    for (size_t i = 0; i < areas->count; i++) {
        add_rectangle(sub, style, FACE_UP, sea_surface(style->world), areas->items[i]);
        for (size_t corner = sub->vertices.count - 4; corner < sub->vertices.count; corner++)
            sub->vertices.items[corner].colour = shades.at_depth[areas->items[i].entry];
    }
}

bool submesh_add_rectangles(submesh *sub, const submesh_style *style, const greedy_slice *slice) {
    size_t count = slice->closed.count;
    if (count == 0)
        return true;
    if (!make_room(sub, style, 4 * count, 2 * count))
        return false;
    if (slice->is_sea) {
        add_sea(sub, style, &slice->closed);
        return true;
    }
    for (size_t i = 0; i < count; i++)
        add_rectangle(sub, style, slice->face, (float)(slice->layer + slice->face % 2),
                      slice->closed.items[i]);
    return true;
}

/* Lays a quad's corners over `area`, which is all or some of its quad_region(). Faces merge only
 * where occlusion does not change along the join, so each of them has the whole quad's corners. */
static void add_block_quad(submesh *sub, const submesh_style *style, const block_quad *quad,
                           region area) {
    int face = quad_face(quad), u = face_u_axis(face), v = face_v_axis(face);
    vec3s normal = cell_to_vec3(face_normal(face));
    for (int i = 0; i < 4; i++) {
        block_vertex corner = quad->corners[i];
        int ends = vertex_field(corner, VERTEX_CORNER, 2);
        cell at = region_corner(area, (ends & 1) << u | (ends >> 1) << v);
        add_vertex(sub, style, cell_to_vec3(at), normal,
                   (voxel)vertex_field(corner, VERTEX_COLOUR, 16),
                   vertex_field(corner, VERTEX_AO, 2) * FULLY_OPEN / 3);
    }
    close_quad(sub);
}

/* The quads on the far side of a voxel have the coordinate of the next. */
static region quad_region_within(const block_quad *quad, region voxels) {
    int face = quad_face(quad);
    cell ahead = cell_step(CELL(0, 0, 0), face / 2, face % 2);
    return region_overlap(quad_region(quad), region_moved(voxels, ahead));
}

bool submesh_add_quads(submesh *sub, const submesh_style *style, const block_quad *quads,
                       uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        region area = quad_region_within(&quads[i], style->area);
        if (region_is_empty(area))
            continue;
        size_t pieces = style->merge ? 1 : (size_t)region_volume(area);
        if (!make_room(sub, style, 4 * pieces, 2 * pieces))
            return false;
        if (style->merge)
            add_block_quad(sub, style, &quads[i], area);
        else
            FOR_EACH_CELL (at, area)
                add_block_quad(sub, style, &quads[i], region_of_cell(at));
    }
    return true;
}

/* ---- Smooth surfaces ---- */

static vec3s unit_normal(const int8_t components[3]) {
    if (!(components[0] | components[1] | components[2]))
        return VEC3(0, 1, 0);
    return glms_vec3_normalize(VEC3(components[0], components[1], components[2]));
}

static void add_smooth_vertex(submesh *sub, const submesh_style *style, const smooth_vertex *from) {
    add_vertex(sub, style, vec3_from(from->position), unit_normal(from->normal), (voxel)from->entry,
               from->openness);
}

bool submesh_add_smooth(submesh *sub, const submesh_style *style, const smooth_chunk *mesh) {
    if (mesh->triangle_count == 0)
        return true;
    if (!make_room(sub, style, mesh->vertex_count, mesh->triangle_count))
        return false;
    uint32_t first = (uint32_t)sub->vertices.count;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        add_smooth_vertex(sub, style, &mesh->vertices[i]);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles[i].corners;
        sub->triangles.items[sub->triangles.count++] =
            (triangle){{first + corners[0], first + corners[1], first + corners[2]}};
    }
    return true;
}

static cell voxel_nearest(const smooth_chunk *mesh, triangle face, region home) {
    cell at;
    for (int axis = 0; axis < 3; axis++) {
        float sum = 0;
        for (int i = 0; i < 3; i++)
            sum += mesh->vertices[face.corners[i]].position[axis];
        at.axis[axis] =
            clamp_int(floor_to_int(sum / 3), home.min.axis[axis], home.max.axis[axis] - 1);
    }
    return at;
}

bool submesh_add_smooth_part(submesh *sub, const submesh_style *style, const smooth_chunk *mesh,
                             region home, uint32_t *places) {
    if (!make_room(sub, style, mesh->vertex_count, mesh->triangle_count))
        return false;
    memset(places, 0xff, mesh->vertex_count * sizeof *places);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        triangle face = mesh->triangles[i];
        if (!region_holds(style->area, voxel_nearest(mesh, face, home)))
            continue;
        for (uint32_t *corner = face.corners; corner < face.corners + 3; corner++) {
            if (places[*corner] == UINT32_MAX) {
                places[*corner] = (uint32_t)sub->vertices.count;
                add_smooth_vertex(sub, style, &mesh->vertices[*corner]);
            }
            *corner = places[*corner];
        }
        sub->triangles.items[sub->triangles.count++] = face;
    }
    return true;
}

/* ---- Coarse nodes, whose vertices have colours in place of palette entries ---- */

static void add_coarse_vertex(submesh *sub, const submesh_style *style, vec3s at, vec3s normal,
                              uint32_t rgb, int openness) {
    add_vertex(sub, style, at, normal, AIR, openness);
    sub->vertices.items[sub->vertices.count - 1].colour = 0xff000000u | rgb;
}

/* The mean of the voxel faces that a quad stands for, so that a slope shows no terraces. Those that
 * look the opposite way are left out. */
static vec3s mean_normal(lod_vertex vertex, int own_face) {
    uint32_t areas = vertex.high >> 16 | vertex.colour >> 24 << 16;
    vec3s sum = {0};
    for (int face = 0; face < FACE_COUNT; face++)
        if (face != (own_face ^ 1))
            sum = vec3_muladd(sum, cell_to_vec3(face_normal(face)),
                              (float)vertex_field(areas, AREA_BITS * face, AREA_BITS));
    return glms_vec3_normalize(sum);
}

static void add_coarse_quad(submesh *sub, const submesh_style *style, const lod_vertex quad[4]) {
    vec3s normal = mean_normal(quad[0], vertex_field(quad[0].low, VERTEX_FACE, 3));
    for (int i = 0; i < 4; i++) {
        block_vertex corner = (block_vertex)quad[i].high << 32 | quad[i].low;
        add_coarse_vertex(sub, style, cell_to_vec3(vertex_position(corner)), normal, quad[i].colour,
                          vertex_field(corner, VERTEX_AO, 2) * FULLY_OPEN / 3);
    }
    close_quad(sub);
}

bool submesh_add_coarse(submesh *sub, const submesh_style *style, const node_mesh *mesh,
                        unsigned groups) {
    assert(sub->vertices.count == 0);
    if (!make_room(sub, style, mesh->vertex_count, 2 * mesh->first[MESH_GROUPS]))
        return false;
    const smooth_vertex *shared = mesh->vertices;
    for (uint32_t i = 0; mesh->triangles && i < mesh->vertex_count; i++)
        add_coarse_vertex(sub, style, vec3_from(shared[i].position), unit_normal(shared[i].normal),
                          shared[i].entry, shared[i].openness);
    FOR_EACH_BIT (group, groups)
        for (uint32_t i = mesh->first[group]; i < mesh->first[group + 1]; i++)
            if (mesh->triangles)
                sub->triangles.items[sub->triangles.count++] = mesh->triangles[i];
            else
                add_coarse_quad(sub, style, (const lod_vertex *)mesh->vertices + 4 * i);
    return true;
}

void submesh_free(submesh *sub) {
    memory_free(sub->vertices.items);
    memory_free(sub->triangles.items);
}

/* ---- Colours ---- */

float srgb_linear(int level) {
    double shown = level / 255.0;
    return (float)(shown <= 0.04045 ? shown / 12.92 : pow((shown + 0.055) / 1.055, 2.4));
}

void srgb_table_init(srgb_table *table) {
    for (int level = 0; level < 256; level++)
        table->linear[level] = srgb_linear(level);
}

uint32_t srgb_level(float linear) {
    float shown = linear <= 0.0031308f ? linear * 12.92f : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
    return (uint32_t)floor_to_int(shown * 255 + 0.5f);
}

uint32_t vertex_srgb(const srgb_table *table, const submesh_vertex *vertex) {
    if (vertex->openness == FULLY_OPEN)
        return vertex->colour;
    uint32_t colour = colour_channel(vertex->colour, 3);
    for (int channel = 0; channel < 3; channel++)
        colour = colour << 8 | srgb_level(vertex_linear(table, vertex, channel));
    return colour;
}
