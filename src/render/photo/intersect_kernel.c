/* Sends a stream of rays to each kind of geometry in turn: voxels as a stream or in packets,
 * triangles, boxes and instances by the vector, and the inside of glass singly. */
#include "render/photo/intersect.h"

#include "render/instances/trace.inl"
#include "render/photo/vectors.inl"
#include "render/raytrace/compaction.inl"
#include "render/raytrace/packet.h"

/* ---- Voxels ---- */

_Static_assert(STREAM_RAYS % PACKET_RAYS == 0, "the last packet stays within the stream");

static void trace_in_packets(const occupancy_tree *tree, ray_stream *stream) {
    for (int first = 0; first < stream->count; first += PACKET_RAYS) {
        ray_packet packet;
        for (int i = 0; i < 3; i++) {
            memcpy(packet.origin[i], &stream->origin[i][first], sizeof packet.origin[i]);
            memcpy(packet.direction[i], &stream->direction[i][first], sizeof packet.direction[i]);
        }
        for (int n = 0; n < PACKET_RAYS; n++)
            packet.time[n] = first + n < stream->count ? stream->time[first + n] : 0;
        KERNEL(trace_packet)(tree, &packet);
        for (int i = 0; i < 3; i++)
            memcpy(&stream->at[i][first], packet.at[i], sizeof packet.at[i]);
        memcpy(&stream->time[first], packet.time, sizeof packet.time);
        memcpy(&stream->axis[first], packet.axis, sizeof packet.axis);
    }
}

/* ---- Triangles ---- */

typedef struct chunk_visit {
    const smooth_chunk *part;
    int32_t index;
} chunk_visit;

/* Möller and Trumbore's test, with a margin so that no ray slips between two triangles. */
ALWAYS_INLINE ints meets_triangle(const bvh_rays *rays, const smooth_chunk *part, uint32_t number,
                                  floats *time) {
    const float margin = 1e-3f;
    const uint32_t *corners = part->triangles[number].corners;
    wide_vec3 first = splat3(vec3_from(part->vertices[corners[0]].position));
    wide_vec3 one = sub3(splat3(vec3_from(part->vertices[corners[1]].position)), first);
    wide_vec3 other = sub3(splat3(vec3_from(part->vertices[corners[2]].position)), first);
    wide_vec3 offset = sub3(rays->origin, first);
    wide_vec3 p = cross3(rays->direction, other), q = cross3(offset, one);
    floats scale = 1 / dot3(one, p);
    floats u = dot3(offset, p) * scale, v = dot3(rays->direction, q) * scale;
    *time = dot3(other, q) * scale;
    return (u > -margin) & (v > -margin) & (u + v < 1 + margin) & (*time > 0) &
           (*time < rays->time);
}

ALWAYS_INLINE void visit_triangles(const void *context, const bvh_box *leaf, ints mask,
                                   floats enter, bvh_rays *rays) {
    (void)enter;
    const chunk_visit *visit = context;
    for (uint32_t n = bvh_first(leaf); n < bvh_first(leaf) + bvh_count(leaf); n++) {
        floats time;
        ints hit = mask & meets_triangle(rays, visit->part, n, &time);
        rays->time = vselect(hit, time, rays->time);
        rays->found[0] = vselect_ints(hit, splat_int(visit->index), rays->found[0]);
        rays->found[1] = vselect_ints(hit, splat_int((int32_t)n), rays->found[1]);
    }
}

ALWAYS_INLINE void visit_chunk(const void *context, const bvh_box *leaf, ints mask, floats enter,
                               bvh_rays *rays) {
    (void)mask, (void)enter;
    const triangle_tree *tree = context;
    uint32_t index = tree->chunks.items.items[bvh_first(leaf)].link;
    chunk_visit visit = {&tree->mesh->chunks[index], (int32_t)index};
    bvh_walk(tree->chunk_nodes[index], rays, visit_triangles, &visit);
}

ALWAYS_INLINE bvh_rays rays_at(const ray_stream *stream, int first) {
    ints live = lane_numbers() < stream->count - first;
    return bvh_rays_from(origins_of(stream, first), directions_of(stream, first),
                         zero_unless(live, load_floats(&stream->time[first])));
}

ALWAYS_INLINE void store_hits(ray_stream *stream, int first, const bvh_rays *rays, hit_kind kind) {
    ints hit = rays->found[0] >= 0;
    store_where(&stream->time[first], hit, (words)rays->time);
    store_where(&stream->at[0][first], hit, (words)rays->found[0]);
    store_where(&stream->at[1][first], hit, (words)rays->found[1]);
    store_where(&stream->axis[first], hit, (words)splat_int(kind));
}

static void trace_triangles(const triangle_tree *tree, ray_stream *stream) {
    for (int first = 0; first < stream->count; first += LANES) {
        bvh_rays rays = rays_at(stream, first);
        if (tree->chunks.nodes.count > 0)
            bvh_walk(tree->chunks.nodes.items, &rays, visit_chunk, tree);
        store_words(&stream->axis[first], (words)splat_int(HIT_NOTHING));
        store_hits(stream, first, &rays, HIT_TRIANGLE);
    }
}

static void trace_boxes(const bvh *boxes, ray_stream *stream) {
    for (int first = 0; first < stream->count; first += LANES) {
        bvh_rays rays = rays_at(stream, first);
        find_boxes(boxes, &rays);
        store_hits(stream, first, &rays, HIT_BOX);
    }
}

/* ---- Instances ---- */

/* Only what is seen first, in perspective, has fine grain. */
static void trace_instances(const subject *seen, subject_rays *rays) {
    ray_stream *stream = &rays->stream;
    const frame_data *current = &seen->current;
    float pixel_angle = rays->is_coherent && current->frame.projection == ISLET_PERSPECTIVE
                            ? current->pinhole.spread_y / (float)current->frame.height
                            : FAR_AWAY;
    for (int first = 0; first < stream->count; first += LANES) {
        bvh_rays line = rays_at(stream, first);
        instance_hits hits =
            instances_hit(&seen->instances, line.origin, line.direction, line.time, pixel_angle);
        words normal = {0};
        for (int i = 0; i < 3; i++)
            normal |= (words)to_ints((hits.faces.normal.axis[i] + 1) * HIT_NORMAL_SCALE + 0.5f)
                      << HIT_NORMAL_BITS * i;
        store_where(&stream->time[first], hits.mask, (words)hits.time);
        store_where(&stream->at[0][first], hits.mask, normal);
        store_where(&stream->at[1][first], hits.mask, hits.faces.colour | hits.faces.grain << 24);
        store_where(&stream->at[2][first], hits.mask, hits.faces.finish);
        store_where(&stream->axis[first], hits.mask, (words)splat_int(HIT_INSTANCE));
    }
}

/* ---- Inside glass ---- */

/* Amanatides and Woo's DDA, from voxel to voxel while they are of the ray's medium. Beyond the
 * world is air. On a smooth surface it goes on through air, as only a triangle leads out to that.
 */
static void trace_in_glass(const subject *seen, subject_rays *rays, int n) {
    ray_stream *stream = &rays->stream;
    const islet_world *world = seen->world;
    voxel medium = (voxel)rays->medium[n], also_passed = seen->triangles ? AIR : medium;
    if (!seen->triangles)
        stream->time[n] = rays->reach[n];
    int4 at = {0}, step = {0};
    float4 crossings = {0, 0, 0, INFINITY}, intervals = {0};
    for (int i = 0; i < 3; i++) {
        float origin = stream->origin[i][n], direction = stream->direction[i][n];
        at[i] = floor_to_int(clamp(origin, -1, ISLET_MAX_SIZE));
        step[i] = direction < 0 ? -1 : 1;
        intervals[i] = 1 / max_float(fabsf(direction), RAY_TINY);
        crossings[i] = fabsf((float)(at[i] + (step[i] > 0)) - origin) * intervals[i];
    }
    int axis = AXIS_INSIDE;
    for (float time = 0; time < stream->time[n];) {
        cell here = CELL(at[0], at[1], at[2]);
        bool is_inside = region_holds(world_region(world), here);
        voxel entry = is_inside ? world_get(world, here) : AIR;
        if (entry != medium && entry != also_passed) {
            stream->time[n] = time;
            stream->axis[n] = axis;
            for (int i = 0; i < 3; i++)
                stream->at[i][n] = here.axis[i];
            return;
        }
        if (!is_inside)
            return;
        time = min_float(crossings[0], min_float(crossings[1], crossings[2]));
        int4 is_crossed = crossings == time;
        axis = (1 + is_crossed[0]) * (2 + is_crossed[1]); /* the first that is */
        is_crossed = (int4){0, 1, 2, 3} == axis;
        at += step & is_crossed;
        crossings += (float4)((int4)intervals & is_crossed);
    }
}

/* ---- All together ---- */

void KERNEL(intersect)(const subject *seen, subject_rays *rays) {
    ray_stream *stream = &rays->stream;
    for (int first = 0; first < stream->count; first += LANES) {
        ints is_traced = seen->triangles ? splat_int(-1) : load_ints(&rays->medium[first]) == AIR;
        store_floats(&stream->time[first],
                     zero_unless(is_traced, load_floats(&rays->reach[first])));
    }
    if (seen->triangles)
        trace_triangles(seen->triangles, stream);
    else if (rays->is_coherent)
        trace_in_packets(seen->current.scene->tree, stream);
    else
        KERNEL(trace_stream)(seen->leaps, stream);
    for (int n = 0; seen->world->palette.strongest.glass > 0 && n < stream->count; n++)
        if (rays->medium[n] != AIR)
            trace_in_glass(seen, rays, n);
    if (seen->boxes.nodes.count > 0)
        trace_boxes(&seen->boxes, stream);
    if (seen->instances.placed.count > 0)
        trace_instances(seen, rays);
}

/* A loop of its own, so that the lookups of many rays overlap. */
void KERNEL(find_entries)(const subject *seen, subject_rays *rays) {
    const ray_stream *stream = &rays->stream;
    int32_t numbers[STREAM_ROOM], count = 0;
    for (int first = 0; first < stream->count; first += LANES) {
        ints number = lane_numbers() + first;
        compaction hits = compaction_for((load_words(&stream->axis[first]) <= AXIS_INSIDE) &
                                         (number < stream->count));
        store_compacted(&numbers[count], hits, (words)number);
        count += hits.count;
        store_words(&rays->entry[first], (words){AIR});
    }
    for (const int32_t *n = numbers; n < numbers + count; n++)
        rays->entry[*n] =
            world_get(seen->world, CELL(stream->at[0][*n], stream->at[1][*n], stream->at[2][*n]));
}
