/* Finds what any vector of rays meets among the instances, through a BVH of their boxes. */
#pragma once

#include "render/instances/faces.inl"
#include "render/photo/bvh_walk.inl"

typedef struct instance_hits {
    ints mask;
    floats time; /* these mean nothing outside it */
    model_faces faces;
} instance_hits;

typedef struct instance_search {
    const instance_set *set;
    float pixel_angle;
    model_faces *faces; /* NULL if any hit will do, as for a shadow */
} instance_search;

ALWAYS_INLINE wide_vec3 into_instance(const placed_instance *instance, wide_vec3 vector) {
    wide_vec3 own;
    for (int i = 0; i < 3; i++)
        own.axis[i] = dot3(vector, splat3(instance->axes[i])) * (1 / instance->scale);
    return own;
}

ALWAYS_INLINE void keep_faces(model_faces *kept, ints mask, const model_faces *found) {
    kept->normal = select3(mask, found->normal, kept->normal);
    kept->ao = vselect(mask, found->ao, kept->ao);
    store_where(&kept->colour, mask, found->colour);
    store_where(&kept->grain, mask, found->grain);
    store_where(&kept->finish, mask, found->finish);
}

ALWAYS_INLINE void visit_instance(const void *context, const bvh_box *leaf, ints mask, floats enter,
                                  bvh_rays *rays) {
    (void)enter;
    const instance_search *search = context;
    const instance_set *set = search->set;
    const placed_instance *instance =
        &set->placed.items[set->tree.items.items[bvh_first(leaf)].link];
    const uint32_t *pool = model_cache_words(&set->cache);
    wide_vec3 offset = sub3(rays->origin, splat3(instance->origin));
    model_rays own;
    rays_into(&own, instance, into_instance(instance, offset),
              into_instance(instance, rays->direction), splat(0), zero_unless(mask, rays->time));
    if (!any_lane(cast(pool, instance, &own)))
        return;
    floats time = search->faces ? own.entered + own.time : splat(0);
    rays->time = vselect(own.is_hit, time, rays->time);
    rays->found[0] &= ~own.is_hit;
    if (search->faces) {
        voxel_hits hits;
        model_faces faces;
        hits_of_rays(&hits, instance, &own);
        find_faces(&faces, pool, instance, &hits, search->pixel_angle);
        keep_faces(search->faces, own.is_hit, &faces);
    }
}

/* The set has its tree, and is not empty. A `reach` of 0 leaves a ray out. */
static __attribute__((noinline)) bvh_rays search_instances(const instance_search *search,
                                                           wide_vec3 origin, wide_vec3 direction,
                                                           floats reach) {
    bvh_rays rays = bvh_rays_from(origin, direction, reach);
    bvh_walk(search->set->tree.nodes.items, &rays, visit_instance, search);
    return rays;
}

ALWAYS_INLINE ints instances_block(const instance_set *set, wide_vec3 origin, wide_vec3 direction,
                                   floats reach) {
    return search_instances(&(instance_search){.set = set}, origin, direction, reach).found[0] >= 0;
}

/* `pixel_angle` is how wide a pixel is at a time of 1. */
ALWAYS_INLINE instance_hits instances_hit(const instance_set *set, wide_vec3 origin,
                                          wide_vec3 direction, floats reach, float pixel_angle) {
    instance_hits hits = {0};
    bvh_rays rays = search_instances(&(instance_search){set, pixel_angle, &hits.faces}, origin,
                                     direction, reach);
    hits.mask = rays.found[0] >= 0;
    hits.time = rays.time;
    return hits;
}
