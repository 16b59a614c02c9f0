/* Each block of 8 x 8 pixels is up to four packets: primary rays, shadow rays from the terrain
 * and from the sea, and the sea's reflections. */
#include "render/raytrace/band.h"

#include "render/cpu/sea.inl"
#include "render/instances/trace.inl"

#include <assert.h>

enum { VECTORS = PACKET_RAYS / LANES, CACHED_FACES = 256 };

static const float SEA_SHADOW_REACH = 1e5f;

/* What shading needs of a face: its colour, then its corners' occlusion in the top byte. */
typedef struct face_look {
    uint32_t colour_and_corners, grain, finish;
} face_look;

/* A direct-mapped cache, since neighbouring pixels mostly show the same few faces. */
typedef struct face_cache {
    uint64_t keys[CACHED_FACES];
    face_look looks[CACHED_FACES];
} face_cache;

/* Where rays from the eye meet the terrain or an instance. */
typedef struct surface_hits {
    ints hit;
    ints along_x, along_y; /* the face's normal; along Z if neither */
    floats depth;
    wide_vec3 position;
    wide_vec3 within; /* the position less the voxel's low corner */
    words colour_and_corners, grain, finish;
    wide_vec3 normal;
    ints on_instance; /* where its occlusion is this, and not from any corners */
    floats instance_ao;
} surface_hits;

typedef struct pixel_block {
    const trace_pass *pass;
    const instance_set *instances; /* NULL if there are none */
    int left, top;
    view_rays views[VECTORS];
    surface_hits faces[VECTORS];
    sea_patch seas[VECTORS];
    floats sea_depths[VECTORS]; /* FAR_AWAY where the sea is not seen */
    ray_packet eye_rays, land_shadows, sea_shadows, reflections;
    face_cache cache;
} pixel_block;

/* Vector `n` of a packet's origins or directions. */
ALWAYS_INLINE wide_vec3 load_rays(const void *rows, int n) {
    return load3((const float *)rows + n * LANES, PACKET_RAYS);
}

ALWAYS_INLINE void store_rays(void *rows, int n, wide_vec3 value) {
    store3((float *)rows + n * LANES, PACKET_RAYS, value);
}

static void trace(const pixel_block *block, ray_packet *rays) {
    KERNEL(trace_packet)(scene_opaque_tree(block->pass->current->scene), rays);
}

static void trace_from_eye(pixel_block *block) {
    const raster_camera *camera = &block->pass->camera;
    for (int n = 0; n < VECTORS; n++) {
        ints index = lane_numbers() + n * LANES;
        wide_vec3 rays = raster_rays(camera, to_floats(block->left + PACKET_COLUMN(index)),
                                     to_floats(block->top + PACKET_ROW(index)));
        block->views[n] = view_rays_along(rays);
        store_rays(block->eye_rays.origin, n, splat3(camera->eye));
        store_rays(block->eye_rays.direction, n, rays);
        store_floats(&block->eye_rays.time[n * LANES], splat(INFINITY));
    }
    trace(block, &block->eye_rays);
}

static face_look look_of_hit(pixel_block *block, const ray_packet *rays, int index) {
    int axis = rays->axis[index] % AXIS_INSIDE,
        face = 2 * axis + (rays->direction[axis][index] < 0);
    cell at = CELL(rays->at[0][index], rays->at[1][index], rays->at[2][index]);
    uint64_t key = vertex_at(at) + ((uint64_t)(face + 1) << VERTEX_FACE);
    size_t slot = key * 0x9e3779b97f4a7c15u >> 56;
    if (block->cache.keys[slot] != key) {
        block->cache.keys[slot] = key;
        const frame_data *current = block->pass->current;
        const islet_world *world = scene_opaque_world(current->scene);
        voxel entry = world_get(world, at);
        face_look *look = &block->cache.looks[slot];
        look->colour_and_corners = (world->palette.colours[entry] & 0xffffff) |
                                   (uint32_t)face_corners(world, at, face) << 24;
        look->grain = current->frame.grain ? grain_at(at) : PLAIN_GRAIN;
        memcpy(&look->finish, &world->palette.finishes[entry], sizeof look->finish);
    }
    return block->cache.looks[slot];
}

/* Puts in the instances that are nearer than the terrain. */
static __attribute__((noinline)) void add_instances(const pixel_block *block,
                                                    const ray_packet *rays, int n, ints wanted,
                                                    surface_hits *face) {
    wide_vec3 origin = load_rays(rays->origin, n), direction = load_rays(rays->direction, n);
    floats reach = zero_unless(wanted, vselect(face->hit, face->depth, splat(FAR_AWAY)));
    float pixel_angle = rays == &block->eye_rays ? block->pass->camera.pixel_angle : FAR_AWAY;
    instance_hits found = instances_hit(block->instances, origin, direction, reach, pixel_angle);
    face->hit |= found.mask;
    face->on_instance = found.mask;
    face->instance_ao = found.faces.ao;
    face->depth = vselect(found.mask, found.time, face->depth);
    face->position = select3(found.mask, muladd3(origin, direction, found.time), face->position);
    face->within = select3(found.mask, splat3(VEC3(0.5f, 0.5f, 0.5f)), face->within);
    face->normal = select3(found.mask, found.faces.normal, face->normal);
    store_where(&face->colour_and_corners, found.mask, found.faces.colour);
    store_where(&face->grain, found.mask, found.faces.grain);
    store_where(&face->finish, found.mask, found.faces.finish);
}

static void read_hits(pixel_block *block, const ray_packet *rays, int n, ints wanted,
                      surface_hits *face) {
    wide_vec3 direction;
    ints axis = load_ints(&rays->axis[n * LANES]);
    face->hit = axis >= 0;
    face->along_x = (axis == 0) | (axis == AXIS_INSIDE);
    face->along_y = axis == 1;
    face->on_instance = splat_int(0);
    face->colour_and_corners = face->grain = face->finish = (words){0};
    face->depth = zero_unless(face->hit, load_floats(&rays->time[n * LANES]));
    for (int i = 0; i < 3; i++) {
        floats corner = to_floats(load_ints(&rays->at[i][n * LANES]));
        direction.axis[i] = load_floats(&rays->direction[i][n * LANES]);
        face->within.axis[i] = vclamp(load_floats(&rays->origin[i][n * LANES]) +
                                          direction.axis[i] * face->depth - corner,
                                      0, 1);
        face->position.axis[i] = corner + face->within.axis[i];
    }
    FOR_EACH_BIT (lane, lane_bits(face->hit)) {
        face_look look = look_of_hit(block, rays, n * LANES + lane);
        face->colour_and_corners[lane] = look.colour_and_corners;
        face->grain[lane] = look.grain;
        face->finish[lane] = look.finish;
    }
    face->normal = normal_of(face->along_x, face->along_y, direction);
    if (block->instances)
        add_instances(block, rays, n, wanted, face);
}

ALWAYS_INLINE floats facing_of(const light *lighting, const surface_hits *face) {
    floats facing = faces_facing(lighting, face->normal);
    if (!any_lane(face->on_instance))
        return facing;
    return vselect(face->on_instance, dot3(face->normal, splat3(lighting->key_direction)), facing);
}

static void find_surfaces(pixel_block *block, int n) {
    const trace_pass *pass = block->pass;
    const surface_hits *face = &block->faces[n];
    read_hits(block, &block->eye_rays, n, splat_int(-1), &block->faces[n]);
    floats sea = sea_depth(pass->current, pass->camera.eye.y, block->views[n].ray);
    block->sea_depths[n] = vselect(face->hit & (face->depth < sea), splat(FAR_AWAY), sea);
    ints on_sea = block->sea_depths[n] < FAR_AWAY;
    if (any_lane(on_sea))
        block->seas[n] = sea_patch_at(&pass->current->light, &pass->camera, &block->views[n],
                                      zero_unless(on_sea, sea));
}

/* A secondary ray's origin: just off the face and inside its edges, so that it starts in the air.
 */
ALWAYS_INLINE wide_vec3 off_face(const surface_hits *face) {
    wide_vec3 point;
    for (int i = 0; i < 3; i++)
        point.axis[i] = face->position.axis[i] + 0.004f * (0.5f - face->within.axis[i]);
    return muladd3(point, face->normal, splat(0.02f));
}

/* A ray that an instance stops counts as a hit along X. */
static void trace_to_light(const pixel_block *block, ray_packet *rays) {
    ints is_stopped[VECTORS];
    for (int n = 0; block->instances && n < VECTORS; n++)
        is_stopped[n] =
            instances_block(block->instances, load_rays(rays->origin, n),
                            load_rays(rays->direction, n), load_floats(&rays->time[n * LANES]));
    trace(block, rays);
    for (int n = 0; block->instances && n < VECTORS; n++)
        store_where(&rays->axis[n * LANES], is_stopped[n], (words){0});
}

static void trace_shadows(pixel_block *block) {
    const trace_pass *pass = block->pass;
    const light *lighting = &pass->current->light;
    for (int n = 0; n < VECTORS; n++) {
        wide_vec3 toward = splat3(lighting->key_direction);
        floats reach = splat(pass->current->frame.shadows ? INFINITY : 0);
        ints on_sea = block->sea_depths[n] < SEA_SHADOW_REACH;
        ints in_sun = block->faces[n].hit & (facing_of(lighting, &block->faces[n]) > 0);
        store_rays(block->land_shadows.origin, n, off_face(&block->faces[n]));
        store_rays(block->land_shadows.direction, n, toward);
        store_floats(&block->land_shadows.time[n * LANES], zero_unless(in_sun, reach));
        store_rays(block->sea_shadows.origin, n,
                   muladd3(splat3(pass->camera.eye), block->views[n].ray,
                           zero_unless(on_sea, block->sea_depths[n])));
        store_rays(block->sea_shadows.direction, n, toward);
        store_floats(&block->sea_shadows.time[n * LANES], zero_unless(on_sea, reach));
    }
    trace_to_light(block, &block->land_shadows);
    trace_to_light(block, &block->sea_shadows);
}

static void trace_reflections(pixel_block *block) {
    for (int n = 0; n < VECTORS; n++) {
        ints on_sea = block->sea_depths[n] < SEA_SHADOW_REACH;
        store_rays(block->reflections.origin, n, block->seas[n].position);
        store_rays(block->reflections.direction, n, block->seas[n].toward_land);
        store_floats(&block->reflections.time[n * LANES], zero_unless(on_sea, splat(INFINITY)));
    }
    trace(block, &block->reflections);
}

ALWAYS_INLINE floats sunlit(const ray_packet *shadows, int n) {
    return zero_unless(load_ints(&shadows->axis[n * LANES]) < 0, splat(1));
}

/* `sun` is the share of the key light that arrives, and `pixel` the width of one, in voxels. */
static wide_vec3 shade_terrain(const trace_pass *pass, const surface_hits *face, floats sun,
                               floats pixel) {
    const frame_data *current = pass->current;
    const light *lighting = &current->light;
    surface_point at = {face->position,
                        face->normal,
                        albedo_of(face->colour_and_corners, face->grain),
                        interpolate_ao(face->colour_and_corners >> 24,
                                       vselect(face->along_x, face->within.z, face->within.x),
                                       vselect(face->along_y, face->within.z, face->within.y)),
                        facing_of(lighting, face) * sun,
                        face->finish};
    if (any_lane(face->on_instance)) {
        at.ao = vselect(face->on_instance, face->instance_ao, at.ao);
        pixel = vselect(face->on_instance, splat(1), pixel); /* it has its fine grain already */
    }
    if (current->frame.grain && any_lane(face->hit & (pixel < FINE_GRAIN_PIXEL)))
        at.albedo = scale3(at.albedo, fine_grain(at.position, at.normal, pixel));
    wide_vec3 colour =
        shade(lighting, at.albedo, sky_light_on(lighting, at.normal, at.ao), at.ao, at.facing, 0);
    return with_local_light(current, pass->camera.eye, &at, colour);
}

static wide_vec3 shade_seen(const pixel_block *block, int n) {
    const trace_pass *pass = block->pass;
    const surface_hits *face = &block->faces[n];
    floats sun = sunlit(&block->land_shadows, n) * clouds_let_by(pass->current, face->position) *
                 boxes_let_by(pass->current, face->position, face->normal);
    return apply_fog(&pass->current->light, &block->views[n],
                     shade_terrain(pass, face, sun, face->depth * pass->camera.pixel_angle),
                     face->depth, face->position.y);
}

/* It goes through the display's curve and back, as the other renderers' mirror pictures do. */
static mirror_sample shade_reflected(pixel_block *block, int n) {
    const frame_data *current = block->pass->current;
    if (!current->is_reflecting ||
        (!block->instances && all_lanes(load_ints(&block->reflections.axis[n * LANES]) < 0)))
        return (mirror_sample){0};
    surface_hits face;
    read_hits(block, &block->reflections, n, block->sea_depths[n] < SEA_SHADOW_REACH, &face);
    view_rays view = view_rays_along(block->seas[n].toward_land);
    wide_vec3 encoded = apply_fog(&current->light, &view,
                                  shade_terrain(block->pass, &face, splat(SUN_IN_MIRROR), splat(1)),
                                  block->seas[n].distance + face.depth, face.position.y);
    wide_vec3 colour = select3(face.hit, mul3(encoded, encoded), splat3(VEC3(0, 0, 0)));
    return (mirror_sample){colour, zero_unless(face.hit, splat(1))};
}

static wide_vec3 shade_sea(pixel_block *block, int n, wide_vec3 beneath) {
    const frame_data *current = block->pass->current;
    const sea_patch *sea = &block->seas[n];
    ints on_sea = block->sea_depths[n] < FAR_AWAY;
    sea_layer layer =
        sea_layer_at(current, sea, shore_proximity(current, sea),
                     sunlit(&block->sea_shadows, n) * clouds_let_by(current, sea->position),
                     shade_reflected(block, n));
    return select3(on_sea, seen_through(current, layer.colour, layer.transmittance, beneath),
                   beneath);
}

static void shade_block(pixel_block *block, uint32_t *pixels, float *depths) {
    const frame_data *current = block->pass->current;
    for (int n = 0; n < VECTORS; n++)
        find_surfaces(block, n);
    trace_shadows(block);
    if (current->is_reflecting)
        trace_reflections(block);
    for (int n = 0; n < VECTORS; n++) {
        const surface_hits *face = &block->faces[n];
        const view_rays *view = &block->views[n];
        wide_vec3 encoded = background(current, view);
        if (any_lane(face->hit))
            encoded = select3(face->hit, shade_seen(block, n), encoded);
        if (any_lane(block->sea_depths[n] < FAR_AWAY))
            encoded = shade_sea(block, n, encoded);
        store_words(pixels + n * LANES, finished_pixels(current, view->ray, face->hit, encoded));
        store_floats(depths + n * LANES, vselect(face->hit, face->depth, splat(FAR_AWAY)));
    }
}

static void write_distances(const pixel_block *block, float *distances) {
    for (int n = 0; n < VECTORS; n++) {
        surface_hits face = {.hit = load_ints(&block->eye_rays.axis[n * LANES]) >= 0,
                             .depth = load_floats(&block->eye_rays.time[n * LANES])};
        if (block->instances)
            add_instances(block, &block->eye_rays, n, splat_int(-1), &face);
        store_floats(distances + n * LANES,
                     zero_unless(face.hit, face.depth * block->views[n].length));
    }
}

/* Copies a block's 32-bit values into the rows, less what hangs over their edges. */
static void put_block(const pixel_block *block, pixel_band rows, const void *values, void *to) {
    int width = block->pass->camera.width;
    for (int y = 0; y < rows.bottom - rows.top; y++)
        for (int x = 0; x < min_int(PACKET_SIDE, width - block->left); x++)
            memcpy((uint32_t *)to + y * width + block->left + x,
                   (const uint32_t *)values + packet_ray_at(x, y), 4);
}

void KERNEL(trace_band)(const trace_pass *pass, pixel_band rows) {
    assert(rows.top < rows.bottom && rows.bottom - rows.top <= PACKET_SIDE);
    pixel_block block = {.pass = pass, .top = rows.top};
    if (pass->current->instances.placed.count > 0)
        block.instances = &pass->current->instances;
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
