/* Each block of pixels is three packets: from the eye, and toward the light from the terrain and
 * from the sea. A photograph adds scattered rays for sky light, bounce and reflection. */
#include "render/raytrace/band.h"

#include "render/cpu/sea.inl"
#include "render/raytrace/path_tracing.h"
#include "world/ray.h"

#include <assert.h>

enum { VECTORS = PACKET_RAYS / LANES, CACHED_LOOKS = 256 };

static const float SEA_SHADOW_REACH = 1e5f;

/* Neighbouring pixels mostly show the same few faces. */
typedef struct look_cache {
    uint64_t keys[CACHED_LOOKS];
    face_look looks[CACHED_LOOKS];
} look_cache;

typedef struct block {
    const trace_job *job;
    int left, top;
    sight looks[VECTORS];
    surface faces[VECTORS];
    triples normals[VECTORS];
    floats sea_depths[VECTORS]; /* FAR_AWAY where the sea is not seen */
    packet eye_rays, land_shadows, sea_shadows;
    look_cache cache;
} block;

static sampler sampler_for(const block *part, int index) {
    return (sampler){part->left + index % PACKET_SIDE, part->top + index / PACKET_SIDE,
                     part->job->sample};
}

ALWAYS_INLINE void store_triples(float to[3][PACKET_RAYS], int n, triples value) {
    for (int i = 0; i < 3; i++)
        store_floats(&to[i][n * LANES], value.axis[i]);
}

ALWAYS_INLINE vec3s lane_of(const triples *values, int lane) {
    return VEC3(values->x[lane], values->y[lane], values->z[lane]);
}

ALWAYS_INLINE void set_lane(triples *values, int lane, vec3s value) {
    for (int i = 0; i < 3; i++)
        values->axis[i][lane] = value.raw[i];
}

static void trace_from_eye(block *part) {
    const screen *camera = &part->job->camera;
    for (int n = 0; n < VECTORS; n++) {
        ints index = lane_numbers() + n * LANES;
        triples rays = screen_rays(camera, to_floats(part->left + (index & 3)),
                                   to_floats(part->top + (index >> 2)));
        part->looks[n] = sight_along(rays);
        store_triples(part->eye_rays.origin, n, splat3(camera->eye));
        store_triples(part->eye_rays.direction, n, rays);
        store_floats(&part->eye_rays.time[n * LANES], splat(INFINITY));
    }
    KERNEL(trace_packet)(part->job->view->scene->tree, &part->eye_rays);
}

static face_look look_of_hit(block *part, int index) {
    const packet *rays = &part->eye_rays;
    int axis = rays->axis[index] % AXIS_INSIDE,
        face = 2 * axis + (rays->direction[axis][index] < 0);
    cell at = CELL(rays->at[0][index], rays->at[1][index], rays->at[2][index]);
    uint64_t key = vertex_at(at) + ((uint64_t)(face + 1) << VERTEX_FACE);
    size_t slot = key * 0x9e3779b97f4a7c15u >> 56;
    if (part->cache.keys[slot] != key) {
        part->cache.keys[slot] = key;
        part->cache.looks[slot] = face_look_at(part->job->view->scene->world, at, face);
    }
    return part->cache.looks[slot];
}

static void read_hits(block *part, int n) {
    const packet *rays = &part->eye_rays;
    const screen *camera = &part->job->camera;
    triples ray_of_pixel = part->looks[n].ray;
    ints axis = load_ints(&rays->axis[n * LANES]);
    surface face = {
        .hit = axis >= 0, .along_x = (axis == 0) | (axis == AXIS_INSIDE), .along_y = axis == 1};
    face.depth = only(face.hit, load_floats(&rays->time[n * LANES]));
    for (int i = 0; i < 3; i++) {
        floats corner = to_floats(load_ints(&rays->at[i][n * LANES]));
        face.within.axis[i] =
            vclamp(camera->eye.raw[i] + ray_of_pixel.axis[i] * face.depth - corner, 0, 1);
        face.position.axis[i] = corner + face.within.axis[i];
    }
    FOR_EACH_BIT (lane, lane_bits(face.hit))
        face.look[lane] = look_of_hit(part, n * LANES + lane);
    part->faces[n] = face;
    part->normals[n] = normal_of(face.along_x, face.along_y, ray_of_pixel);
    floats sea = sea_depth(part->job->view, camera->eye.y, ray_of_pixel);
    part->sea_depths[n] = vselect(face.hit & (face.depth < sea), splat(FAR_AWAY), sea);
}

/* Just off the face, and just inside its edges, so that a ray starts in the air that it looks into.
 */
ALWAYS_INLINE triples off_face(const surface *face, triples normal) {
    triples point;
    for (int i = 0; i < 3; i++)
        point.axis[i] = face->position.axis[i] + 0.004f * (0.5f - face->within.axis[i]);
    return step3(point, normal, splat(0.02f));
}

static void trace_shadows(block *part) {
    const trace_job *job = part->job;
    const light *sky = &job->view->light;
    for (int n = 0; n < VECTORS; n++) {
        triples toward = splat3(sky->key_direction);
        for (int lane = 0; job->sample >= 0 && lane < LANES; lane++)
            set_lane(&toward, lane, soft_key_direction(sky, sampler_for(part, n * LANES + lane)));
        floats reach = splat(job->view->frame.shadows ? INFINITY : 0);
        ints on_sea = part->sea_depths[n] < SEA_SHADOW_REACH;
        ints in_sun = part->faces[n].hit & (facing_key(sky, part->normals[n]) > 0);
        store_triples(part->land_shadows.origin, n, off_face(&part->faces[n], part->normals[n]));
        store_triples(part->land_shadows.direction, n, toward);
        store_floats(&part->land_shadows.time[n * LANES], only(in_sun, reach));
        store_triples(
            part->sea_shadows.origin, n,
            step3(splat3(job->camera.eye), part->looks[n].ray, only(on_sea, part->sea_depths[n])));
        store_triples(part->sea_shadows.direction, n, toward);
        store_floats(&part->sea_shadows.time[n * LANES], only(on_sea, reach));
    }
    KERNEL(trace_packet)(job->view->scene->tree, &part->land_shadows);
    KERNEL(trace_packet)(job->view->scene->tree, &part->sea_shadows);
}

ALWAYS_INLINE floats sunlit(const packet *shadows, int n) {
    return only(load_ints(&shadows->axis[n * LANES]) < 0, splat(1));
}

static triples shade_terrain(const block *part, int n) {
    const frame_data *view = part->job->view;
    const surface *face = &part->faces[n];
    floats sun = facing_key(&view->light, part->normals[n]) * sunlit(&part->land_shadows, n);
    if (part->job->sample < 0)
        return terrain_colour(&view->light, face->look, openness_of(face), part->normals[n], sun);
    triples gathered = {0}, start = off_face(face, part->normals[n]);
    FOR_EACH_BIT (lane, lane_bits(face->hit))
        set_lane(&gathered, lane,
                 gather_light(view, lane_of(&start, lane), lane_of(&part->normals[n], lane),
                              sampler_for(part, n * LANES + lane)));
    return times3(decode(face->look), step3(gathered, splat3(view->light.key_colour), sun));
}

static triples shade_sea(const block *part, int n, triples beneath) {
    const frame_data *view = part->job->view;
    ints on_sea = part->sea_depths[n] < FAR_AWAY, blocked = {0};
    sea_patch sea = sea_patch_at(&view->light, &part->job->camera, &part->looks[n],
                                 only(on_sea, part->sea_depths[n]));
    triples blocker = {0};
    FOR_EACH_BIT (lane,
                  part->job->sample < 0 ? 0 : lane_bits(part->sea_depths[n] < SEA_SHADOW_REACH)) {
        vec3s colour = {0};
        blocked[lane] =
            -light_along(view, lane_of(&sea.position, lane), lane_of(&sea.mirrored, lane), &colour);
        set_lane(&blocker, lane, colour);
    }
    sea_layer layer = sea_layer_at(view, &sea, shore_nearness(view, &sea),
                                   sunlit(&part->sea_shadows, n), blocked, blocker);
    return pick3(on_sea, step3(layer.colour, beneath, layer.clarity), beneath);
}

static void shade(block *part, uint32_t *pixels, float *depths) {
    const frame_data *view = part->job->view;
    for (int n = 0; n < VECTORS; n++)
        read_hits(part, n);
    trace_shadows(part);
    for (int n = 0; n < VECTORS; n++) {
        const surface *face = &part->faces[n];
        const sight *look = &part->looks[n];
        triples shown = background(view, look);
        if (any_lane(face->hit))
            shown = pick3(
                face->hit,
                as_seen(&view->light, look, shade_terrain(part, n), face->depth, face->position.y),
                shown);
        if (any_lane(part->sea_depths[n] < FAR_AWAY))
            shown = shade_sea(part, n, shown);
        store_words(pixels + n * LANES, finished_pixels(view, look->ray, face->hit, shown));
        store_floats(depths + n * LANES, vselect(face->hit, face->depth, splat(FAR_AWAY)));
    }
}

static void measure(const block *part, float *distances) {
    for (int n = 0; n < VECTORS; n++) {
        floats depth = load_floats(&part->eye_rays.time[n * LANES]);
        store_floats(distances + n * LANES, only(load_ints(&part->eye_rays.axis[n * LANES]) >= 0,
                                                 depth * part->looks[n].length));
    }
}

/* Copies a block's 32-bit values into the rows, less what hangs over their edges. */
static void put_block(const block *part, canvas rows, const void *values, void *to) {
    int width = part->job->camera.width;
    for (int y = 0; y < rows.bottom - rows.top; y++)
        for (int x = 0; x < min_int(PACKET_SIDE, width - part->left); x++)
            memcpy((uint32_t *)to + y * width + part->left + x,
                   (const uint32_t *)values + y * PACKET_SIDE + x, 4);
}

void KERNEL(trace_band)(const trace_job *job, canvas rows) {
    assert(rows.top < rows.bottom && rows.bottom - rows.top <= PACKET_SIDE);
    block part = {.job = job, .top = rows.top};
    for (; part.left < job->camera.width; part.left += PACKET_SIDE) {
        uint32_t pixels[PACKET_RAYS];
        float depths[PACKET_RAYS];
        trace_from_eye(&part);
        if (job->depth_only) {
            measure(&part, depths);
        } else {
            shade(&part, pixels, depths);
            put_block(&part, rows, pixels, rows.pixels);
        }
        put_block(&part, rows, depths, rows.depths);
    }
}
