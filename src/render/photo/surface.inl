/* Works out the surface that a ray has met: where it is, which way it looks, and what it is. */
#pragma once

#include "render/cpu/local_light.inl"
#include "render/photo/intersect.h"
#include "render/photo/vectors.inl"

/* How far off a surface the next ray starts. Four ulps at the far side of the largest world. */
static const float FLAT_GAP = 1.0f / 512;
/* On a smooth one it is more, or a facet would shade its neighbours where the light grazes. */
static const float SMOOTH_GAP = 0.04f;

typedef struct surface {
    ints kind; /* a hit_kind */
    floats time;
    wide_vec3 position;
    wide_vec3 facing; /* the true normal, turned toward the ray */
    wide_vec3 normal; /* that which it is lit by, likewise */
    floats gap;
    wide_vec3 albedo;
    ints entry;    /* what lies beyond it in the world; AIR also for what is not of the world */
    ints is_clear; /* where that is glass, or the air on the way out of it */
    words finish;  /* the entry's voxel_finish */
    ints at[3];    /* the voxel, or the nearest */
} surface;

ALWAYS_INLINE ints is_voxel(ints kind) {
    return (kind >= 0) & (kind <= AXIS_INSIDE);
}

ALWAYS_INLINE wide_vec3 linear_colour(words rgb) {
    wide_vec3 bytes = bytes_of(rgb);
    return scale3(mul3(bytes, bytes), splat(1.0f / (255 * 255)));
}

ALWAYS_INLINE wide_vec3 voxel_albedo(const subject *seen, words rgb, const ints at[3]) {
    if (!seen->current.frame.grain)
        return linear_colour(rgb);
    return albedo_of(rgb, GRAIN_OF((words)at[0], (words)at[1], (words)at[2]));
}

/* The position is held on the face and off its edges, so that the next ray starts in the voxel in
 * front, whatever the rounding. */
ALWAYS_INLINE void read_voxels(const subject *seen, wide_vec3 direction, surface *hit) {
    ints mask = is_voxel(hit->kind);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        floats low = to_floats(hit->at[i]), back = -sign_of(direction.axis[i]);
        floats within = vmin(vmax(hit->position.axis[i], low + FLAT_GAP), low + (1 - FLAT_GAP));
        within = vselect(hit->kind == i, low + 0.5f + 0.5f * back, within);
        hit->position.axis[i] = vselect(mask, within, hit->position.axis[i]);
        hit->facing.axis[i] = zero_unless(hit->kind == i, back);
    }
    hit->entry &= mask;
    hit->is_clear = mask & (hit->entry == AIR);
    hit->albedo = voxel_albedo(seen, look_up(seen->world->palette.colours, hit->entry), hit->at);
}

/* The barycentric coordinates of a point in a triangle whose normal, of any length, is given. */
static inline vec3s corner_weights(const vec3s corners[3], vec3s normal, vec3s point) {
    vec3s weights;
    for (int i = 0; i < 3; i++) {
        vec3s across = glms_vec3_cross(glms_vec3_sub(corners[(i + 1) % 3], point),
                                       glms_vec3_sub(corners[(i + 2) % 3], point));
        weights.raw[i] = max_float(glms_vec3_dot(across, normal), 1e-9f);
    }
    return glms_vec3_divs(weights, glms_vec3_hadd(weights));
}

/* As in real time, a corner's colour counts for more the paler it is, so that two meet crisply. A
 * trunk always gives way. */
static inline float dominance_of_entry(const palette *colours, uint32_t entry) {
    int kind = colours->finishes[entry].kind;
    float green = (float)(colours->colours[entry] >> 8 & 255) / 255;
    return kind == MATERIAL_WOOD || kind == MATERIAL_BIRCH ? 1 : exp2f(14 * green);
}

static void read_triangle(const subject *seen, vec3s direction, voxel medium, int lane,
                          surface *hit) {
    const palette *colours = &seen->world->palette;
    const smooth_chunk *part = &seen->triangles->mesh->chunks[hit->at[0][lane]];
    const smooth_vertex *vertices[3];
    vec3s corners[3], normal = {0}, albedo = {0}, point = lane_of(&hit->position, lane);
    for (int i = 0; i < 3; i++) {
        vertices[i] = &part->vertices[part->triangles[hit->at[1][lane]].corners[i]];
        corners[i] = vec3_from(vertices[i]->position);
    }
    vec3s outward = glms_vec3_crossn(glms_vec3_sub(corners[1], corners[0]),
                                     glms_vec3_sub(corners[2], corners[0]));
    vec3s weights = corner_weights(corners, outward, point);
    vec3s shares = weights;
    for (int i = 0; i < 3; i++)
        shares.raw[i] *= dominance_of_entry(colours, vertices[i]->entry);
    int nearest = 0;
    for (int i = 0; i < 3; i++) {
        const int8_t *own = vertices[i]->normal;
        normal = vec3_muladd(normal, VEC3(own[0], own[1], own[2]), weights.raw[i]);
        albedo = vec3_muladd(albedo, colour_to_linear(colours->colours[vertices[i]->entry]),
                             shares.raw[i] / glms_vec3_hadd(shares));
        nearest = weights.raw[i] > weights.raw[nearest] ? i : nearest;
    }
    voxel entry = (voxel)vertices[nearest]->entry;
    float side = glms_vec3_dot(outward, direction) > 0 ? -1 : 1;
    bool is_leaving = side < 0 && (medium != AIR || colours->finishes[entry].glass > 0);
    if (side > 0 && colours->finishes[entry].glass > 0) {
        /* Where glass meets the shore, a ray must not enter it inside an opaque voxel. */
        voxel behind = voxel_holding(seen->world, vec3_muladd(point, outward, -FLAT_GAP));
        entry = behind == AIR ? entry : behind;
        albedo = colour_to_linear(colours->colours[entry]);
    }
    normal = glms_vec3_normalize(normal);
    if (side * glms_vec3_dot(normal, direction) > -0.02f) /* on a silhouette it may look away */
        normal = outward;
    set_lane(&hit->facing, lane, glms_vec3_scale(outward, side));
    set_lane(&hit->normal, lane, glms_vec3_scale(normal, side));
    set_lane(&hit->albedo, lane, albedo);
    hit->entry[lane] = is_leaving ? AIR : entry;
    hit->is_clear[lane] = -is_leaving;
    hit->gap[lane] = SMOOTH_GAP;
    for (int i = 0; i < 3; i++)
        hit->at[i][lane] = floor_to_int(point.raw[i] - 0.5f * outward.raw[i]);
}

static void read_box(const subject *seen, int lane, surface *hit) {
    const scene_box *box = &seen->current.boxes[hit->at[0][lane]];
    vec3s offset = glms_vec3_sub(lane_of(&hit->position, lane), box->centre), normal = {0};
    vec3s outside = glms_vec3_sub(glms_vec3_abs(offset), box->half_size);
    int axis = outside.x >= max_float(outside.y, outside.z) ? 0 : outside.y >= outside.z ? 1 : 2;
    normal.raw[axis] = offset.raw[axis] < 0 ? -1 : 1;
    hit->position.axis[axis][lane] =
        box->centre.raw[axis] + normal.raw[axis] * box->half_size.raw[axis];
    set_lane(&hit->facing, lane, normal);
    set_lane(&hit->normal, lane, normal);
    set_lane(&hit->albedo, lane, colour_to_linear(box->colour));
}

/* One that a ray has started in has no face to show, as with the terrain. */
static void read_instances(ints mask, surface *hit) {
    wide_vec3 normal;
    for (int i = 0; i < 3; i++)
        normal.axis[i] = to_floats(
            (hit->at[0] >> HIT_NORMAL_BITS * i & (2 * HIT_NORMAL_SCALE + 1)) - HIT_NORMAL_SCALE);
    hit->normal = select3(mask, normalise3(normal), hit->normal);
    hit->facing = select3(mask, hit->normal, hit->facing);
    hit->albedo = select3(mask, albedo_of((words)hit->at[1], (words)hit->at[1] >> 24), hit->albedo);
    store_where(&hit->finish, mask, (words)hit->at[2]);
    hit->kind = vselect_ints(mask & (hit->time == 0), splat_int(AXIS_INSIDE), hit->kind);
}

ALWAYS_INLINE void read_floor(const subject *seen, surface *hit) {
    ints mask = hit->kind == HIT_FLOOR;
    hit->position.y = vselect(mask, splat(seen->floor_height), hit->position.y);
    hit->facing.y = vselect(mask, splat(1), hit->facing.y);
    hit->albedo = select3(mask, splat3(seen->floor_albedo), hit->albedo);
}

/* A vector of rays' hits, as they are in their stream. The lanes past its end have met nothing. */
ALWAYS_INLINE void load_hits(const subject_rays *rays, int first, surface *hit) {
    const ray_stream *stream = &rays->stream;
    ints live = lane_numbers() < stream->count - first;
    hit->kind = load_ints(&stream->axis[first]) | ~live;
    hit->time = load_floats(&stream->time[first]);
    hit->entry = load_ints(&rays->entry[first]);
    for (int i = 0; i < 3; i++)
        hit->at[i] = load_ints(&stream->at[i][first]);
}

/* Fills in the rest, once `kind`, `time`, `at` and `entry` are known. */
ALWAYS_INLINE void read_surface(const subject *seen, wide_vec3 origin, wide_vec3 direction,
                                ints medium, surface *hit) {
    const palette *colours = &seen->world->palette;
    hit->time = zero_unless(hit->kind != HIT_NOTHING, hit->time);
    hit->position = muladd3(origin, direction, hit->time);
    hit->gap = splat(FLAT_GAP);
    read_voxels(seen, direction, hit);
    if (!seen->is_outdoors)
        read_floor(seen, hit);
    hit->normal = WIDE_VEC3(hit->facing.x, hit->facing.y, hit->facing.z); /* quicker than a copy */
    FOR_EACH_BIT (lane, lane_bits(hit->kind == HIT_TRIANGLE))
        read_triangle(seen, lane_of(&direction, lane), (voxel)medium[lane], lane, hit);
    FOR_EACH_BIT (lane, lane_bits((hit->kind == HIT_BOX) | (hit->kind == HIT_CLOUD)))
        read_box(seen, lane, hit);
    hit->finish = (words){0};
    if (colours->strongest.glow | colours->strongest.glass | colours->strongest.metal)
        hit->finish = gather(colours->finishes, hit->entry, sizeof(voxel_finish));
    if (seen->current.light.lamp_level < 1)
        hit->albedo = with_window_unlit(&seen->current.light, hit->finish, hit->albedo);
    if (any_lane(hit->kind == HIT_INSTANCE))
        read_instances(hit->kind == HIT_INSTANCE, hit);
    hit->is_clear |= FINISH_OF(hit->finish, glass) > 0;
}
