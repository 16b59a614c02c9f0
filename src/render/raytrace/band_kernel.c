/* Each block of 4 x 4 pixels is three packets: primary rays, and shadow rays from the terrain and
 * from the sea. */
#include "render/raytrace/band.h"

#include "render/cpu/sea.inl"
#include "world/ray.h"

#include <assert.h>

enum { VECTORS = PACKET_RAYS / LANES, CACHED_FACES = 256 };

static const float SEA_SHADOW_REACH = 1e5f;

/* What shading needs of a face: its colour, then its corners' occlusion in the top byte. */
typedef struct face_look {
    uint32_t colour_and_corners, grain;
} face_look;

/* A direct-mapped cache, since neighbouring pixels mostly show the same few faces. */
typedef struct face_cache {
    uint64_t keys[CACHED_FACES];
    face_look looks[CACHED_FACES];
} face_cache;

/* Where rays from the eye meet the terrain. */
typedef struct surface_hits {
    ints hit;
    ints along_x, along_y; /* the face's normal; along Z if neither */
    floats depth;
    wide_vec3 position;
    wide_vec3 within; /* the position less the voxel's low corner */
    words colour_and_corners, grain;
} surface_hits;

typedef struct pixel_block {
    const trace_pass *pass;
    int left, top;
    view_rays views[VECTORS];
    surface_hits faces[VECTORS];
    wide_vec3 normals[VECTORS];
    floats sea_depths[VECTORS]; /* FAR_AWAY where the sea is not seen */
    ray_packet eye_rays, land_shadows, sea_shadows;
    face_cache cache;
} pixel_block;

ALWAYS_INLINE void store3(float to[3][PACKET_RAYS], int n, wide_vec3 value) {
    for (int i = 0; i < 3; i++)
        store_floats(&to[i][n * LANES], value.axis[i]);
}

static void trace_from_eye(pixel_block *block) {
    const raster_camera *camera = &block->pass->camera;
    for (int n = 0; n < VECTORS; n++) {
        ints index = lane_numbers() + n * LANES;
        wide_vec3 rays = raster_rays(camera, to_floats(block->left + (index & 3)),
                                     to_floats(block->top + (index >> 2)));
        block->views[n] = view_rays_along(rays);
        store3(block->eye_rays.origin, n, splat3(camera->eye));
        store3(block->eye_rays.direction, n, rays);
        store_floats(&block->eye_rays.time[n * LANES], splat(INFINITY));
    }
    KERNEL(trace_packet)(block->pass->current->scene->tree, &block->eye_rays);
}

static face_look look_of_hit(pixel_block *block, int index) {
    const ray_packet *rays = &block->eye_rays;
    int axis = rays->axis[index] % AXIS_INSIDE,
        face = 2 * axis + (rays->direction[axis][index] < 0);
    cell at = CELL(rays->at[0][index], rays->at[1][index], rays->at[2][index]);
    uint64_t key = vertex_at(at) + ((uint64_t)(face + 1) << VERTEX_FACE);
    size_t slot = key * 0x9e3779b97f4a7c15u >> 56;
    if (block->cache.keys[slot] != key) {
        block->cache.keys[slot] = key;
        const islet_world *world = block->pass->current->scene->world;
        uint32_t colour = islet_world_colour(world, at.x, at.y, at.z) & 0xffffff;
        block->cache.looks[slot] =
            (face_look){colour | (uint32_t)face_corners(world, at, face) << 24, grain_at(at)};
    }
    return block->cache.looks[slot];
}

static void read_hits(pixel_block *block, int n) {
    const ray_packet *rays = &block->eye_rays;
    const raster_camera *camera = &block->pass->camera;
    wide_vec3 ray_of_pixel = block->views[n].ray;
    ints axis = load_ints(&rays->axis[n * LANES]);
    surface_hits face = {
        .hit = axis >= 0, .along_x = (axis == 0) | (axis == AXIS_INSIDE), .along_y = axis == 1};
    face.depth = zero_unless(face.hit, load_floats(&rays->time[n * LANES]));
    for (int i = 0; i < 3; i++) {
        floats corner = to_floats(load_ints(&rays->at[i][n * LANES]));
        face.within.axis[i] =
            vclamp(camera->eye.raw[i] + ray_of_pixel.axis[i] * face.depth - corner, 0, 1);
        face.position.axis[i] = corner + face.within.axis[i];
    }
    FOR_EACH_BIT (lane, lane_bits(face.hit)) {
        face_look look = look_of_hit(block, n * LANES + lane);
        face.colour_and_corners[lane] = look.colour_and_corners;
        face.grain[lane] = look.grain;
    }
    block->faces[n] = face;
    block->normals[n] = normal_of(face.along_x, face.along_y, ray_of_pixel);
    floats sea = sea_depth(block->pass->current, camera->eye.y, ray_of_pixel);
    block->sea_depths[n] = vselect(face.hit & (face.depth < sea), splat(FAR_AWAY), sea);
}

/* A secondary ray's origin: just off the face and inside its edges, so that it starts in the air.
 */
ALWAYS_INLINE wide_vec3 off_face(const surface_hits *face, wide_vec3 normal) {
    wide_vec3 point;
    for (int i = 0; i < 3; i++)
        point.axis[i] = face->position.axis[i] + 0.004f * (0.5f - face->within.axis[i]);
    return muladd3(point, normal, splat(0.02f));
}

static void trace_shadows(pixel_block *block) {
    const trace_pass *pass = block->pass;
    const light *lighting = &pass->current->light;
    for (int n = 0; n < VECTORS; n++) {
        wide_vec3 toward = splat3(lighting->key_direction);
        floats reach = splat(pass->current->frame.shadows ? INFINITY : 0);
        ints on_sea = block->sea_depths[n] < SEA_SHADOW_REACH;
        ints in_sun = block->faces[n].hit & (faces_facing(lighting, block->normals[n]) > 0);
        store3(block->land_shadows.origin, n, off_face(&block->faces[n], block->normals[n]));
        store3(block->land_shadows.direction, n, toward);
        store_floats(&block->land_shadows.time[n * LANES], zero_unless(in_sun, reach));
        store3(block->sea_shadows.origin, n,
               muladd3(splat3(pass->camera.eye), block->views[n].ray,
                       zero_unless(on_sea, block->sea_depths[n])));
        store3(block->sea_shadows.direction, n, toward);
        store_floats(&block->sea_shadows.time[n * LANES], zero_unless(on_sea, reach));
    }
    KERNEL(trace_packet)(pass->current->scene->tree, &block->land_shadows);
    KERNEL(trace_packet)(pass->current->scene->tree, &block->sea_shadows);
}

ALWAYS_INLINE floats sunlit(const ray_packet *shadows, int n) {
    return zero_unless(load_ints(&shadows->axis[n * LANES]) < 0, splat(1));
}

static wide_vec3 shade_terrain(const pixel_block *block, int n) {
    const light *lighting = &block->pass->current->light;
    const surface_hits *face = &block->faces[n];
    wide_vec3 albedo = albedo_of(face->colour_and_corners, face->grain);
    floats facing = faces_facing(lighting, block->normals[n]) * sunlit(&block->land_shadows, n);
    floats ao = interpolate_ao(face->colour_and_corners >> 24,
                               vselect(face->along_x, face->within.z, face->within.x),
                               vselect(face->along_y, face->within.z, face->within.y));
    return shade(lighting, albedo, sky_light_on(lighting, block->normals[n], ao), ao, facing, 0);
}

static wide_vec3 shade_sea(const pixel_block *block, int n, wide_vec3 beneath) {
    const frame_data *current = block->pass->current;
    ints on_sea = block->sea_depths[n] < FAR_AWAY;
    sea_patch sea = sea_patch_at(&current->light, &block->pass->camera, &block->views[n],
                                 zero_unless(on_sea, block->sea_depths[n]));
    sea_layer layer = sea_layer_at(current, &sea, shore_proximity(current, &sea),
                                   sunlit(&block->sea_shadows, n), splat_int(0), (wide_vec3){0});
    return select3(on_sea, seen_through(current, layer.colour, layer.transmittance, beneath),
                   beneath);
}

static void shade_block(pixel_block *block, uint32_t *pixels, float *depths) {
    const frame_data *current = block->pass->current;
    for (int n = 0; n < VECTORS; n++)
        read_hits(block, n);
    trace_shadows(block);
    for (int n = 0; n < VECTORS; n++) {
        const surface_hits *face = &block->faces[n];
        const view_rays *view = &block->views[n];
        wide_vec3 encoded = background(current, view);
        if (any_lane(face->hit))
            encoded = select3(face->hit,
                              apply_fog(&current->light, view, shade_terrain(block, n), face->depth,
                                        face->position.y),
                              encoded);
        if (any_lane(block->sea_depths[n] < FAR_AWAY))
            encoded = shade_sea(block, n, encoded);
        store_words(pixels + n * LANES, finished_pixels(current, view->ray, face->hit, encoded));
        store_floats(depths + n * LANES, vselect(face->hit, face->depth, splat(FAR_AWAY)));
    }
}

static void write_distances(const pixel_block *block, float *distances) {
    for (int n = 0; n < VECTORS; n++) {
        floats depth = load_floats(&block->eye_rays.time[n * LANES]);
        store_floats(distances + n * LANES,
                     zero_unless(load_ints(&block->eye_rays.axis[n * LANES]) >= 0,
                                 depth * block->views[n].length));
    }
}

/* Copies a block's 32-bit values into the rows, less what hangs over their edges. */
static void put_block(const pixel_block *block, pixel_band rows, const void *values, void *to) {
    int width = block->pass->camera.width;
    for (int y = 0; y < rows.bottom - rows.top; y++)
        for (int x = 0; x < min_int(PACKET_SIDE, width - block->left); x++)
            memcpy((uint32_t *)to + y * width + block->left + x,
                   (const uint32_t *)values + y * PACKET_SIDE + x, 4);
}

void KERNEL(trace_band)(const trace_pass *pass, pixel_band rows) {
    assert(rows.top < rows.bottom && rows.bottom - rows.top <= PACKET_SIDE);
    pixel_block block = {.pass = pass, .top = rows.top};
    for (; block.left < pass->camera.width; block.left += PACKET_SIDE) {
        uint32_t pixels[PACKET_RAYS];
        float depths[PACKET_RAYS];
        trace_from_eye(&block);
        if (pass->depth_only) {
            write_distances(&block, depths);
        } else {
            shade_block(&block, pixels, depths);
            put_block(&block, rows, pixels, rows.pixels);
        }
        put_block(&block, rows, depths, rows.depths);
    }
}
