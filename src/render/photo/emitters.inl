/* Samples the light tree. From the root down, each step takes a child by a guess at how much light
 * it sends to the point, so a near lamp among thousands is still found. */
#pragma once

#include "render/photo/sampler.inl"
#include "render/photo/surface.inl"

typedef struct wide_box {
    wide_vec3 low, high;
    ints link;
    floats weight;
} wide_box;

ALWAYS_INLINE wide_box gather_boxes(const bvh_box *boxes, ints index) {
    _Static_assert(sizeof(bvh_box) == 8 * sizeof(float), "it is read as four pairs");
    int32_t indices[LANES];
    store_words(indices, (words)index);
    words f[8];
#pragma GCC unroll 4
    for (int i = 0; i < 8; i += 2)
        gather_pairs((const float *)boxes + i, indices, sizeof *boxes, &f[i]);
    return (wide_box){WIDE_VEC3((floats)f[0], (floats)f[1], (floats)f[2]),
                      WIDE_VEC3((floats)f[3], (floats)f[4], (floats)f[5]), (ints)f[6],
                      (floats)f[7]};
}

/* Power over distance squared, times a bound on the cosine. It is 0 only where none of the box is
 * in front of the surface. */
ALWAYS_INLINE floats importance_of(const wide_box *box, wide_vec3 point, wide_vec3 normal) {
    wide_vec3 half = scale3(sub3(box->high, box->low), splat(0.5f));
    wide_vec3 offset = sub3(add3(box->low, half), point);
    floats height = dot3(offset, normal) + vabs(normal.x) * half.x + vabs(normal.y) * half.y +
                    vabs(normal.z) * half.z;
    floats nearness = approx_rsqrt(vmax(dot3(offset, offset), dot3(half, half)));
    return box->weight * nearness * nearness * vclamp(height * nearness, 0, 1);
}

ALWAYS_INLINE ints box_holds(const wide_box *box, const ints at[3]) {
    ints holds = splat_int(-1);
    for (int i = 0; i < 3; i++)
        holds &= (to_floats(at[i]) >= box->low.axis[i]) & (to_floats(at[i]) < box->high.axis[i]);
    return holds;
}

typedef struct emitter_choice {
    wide_box voxel;
    floats probability;
    floats leftover; /* of the random number, stretched back over 0 to 1 */
} emitter_choice;

/* Goes by `random`; or, if `wanted` is not NULL, to that voxel, to find how likely it was. */
ALWAYS_INLINE emitter_choice descend(const bvh *tree, ints mask, wide_vec3 point, wide_vec3 normal,
                                     floats random, const ints *wanted) {
    ints link = splat_int((int32_t)tree->nodes.items[0].link);
    floats probability = zero_unless(mask, splat(1));
    for (ints inner; any_lane(inner = ((link & 15) == 0) & (probability > 0));) {
        ints child = (ints)((words)link >> BVH_FIRST_SHIFT) & inner;
        wide_box one = gather_boxes(tree->nodes.items, child);
        wide_box other = gather_boxes(tree->nodes.items + 1, child);
        floats first = importance_of(&one, point, normal);
        floats both = first + importance_of(&other, point, normal);
        floats share = first / vmax(both, splat(1e-30f));
        ints takes_first = wanted ? box_holds(&one, wanted) : random < share;
        floats taken = zero_unless(both > 0, vselect(takes_first, share, 1 - share));
        floats rest = (random - zero_unless(~takes_first, share)) / vmax(taken, splat(1e-30f));
        random = vselect(inner, vmin(rest, splat(0.9999999f)), random);
        probability = vselect(inner, probability * taken, probability);
        link = vselect_ints(inner, vselect_ints(takes_first, one.link, other.link), link);
    }
    ints item = (ints)((words)link >> BVH_FIRST_SHIFT) & (probability > 0);
    return (emitter_choice){gather_boxes(tree->items.items, item), probability, random};
}

/* Along each axis, how far the point is in front of the voxel's face, or 0 if that is hidden. Each
 * face looks that large from there, so one is chosen in that proportion. */
ALWAYS_INLINE wide_vec3 faces_toward(const wide_box *voxel_box, wide_vec3 point) {
    wide_vec3 sizes;
    for (int i = 0; i < 3; i++) {
        floats below = voxel_box->low.axis[i] - point.axis[i];
        floats above = point.axis[i] - voxel_box->high.axis[i];
        ints faces = voxel_box->link >> 2 * i;
        sizes.axis[i] = zero_unless((below > 0) & ((faces & 1) != 0), below) +
                        zero_unless((above > 0) & ((faces & 2) != 0), above);
    }
    return sizes;
}

/* For each unit of solid angle. The cosine at the face cancels with the choice of face. */
ALWAYS_INLINE floats emitter_density(floats probability, wide_vec3 sizes, floats distance) {
    floats total = sum3(sizes);
    return zero_unless(total > 0, probability * distance * distance * distance / total);
}

/* What a face gives off. */
ALWAYS_INLINE wide_vec3 emitted_by(const subject *seen, ints entry) {
    const palette *colours = &seen->world->palette;
    words finish = gather(colours->finishes, entry, sizeof(voxel_finish));
    return scale3(linear_colour(look_up(colours->colours, entry)),
                  (floats)gather(seen->glow_levels, FINISH_OF(finish, glow), sizeof(float)) *
                      share_alight(&seen->current.light, finish));
}

typedef struct emitter_sample {
    wide_vec3 direction, radiance;
    floats distance;
    floats density; /* 0 if none was found */
} emitter_sample;

ALWAYS_INLINE emitter_sample sample_emitters(const subject *seen, ints mask, wide_vec3 point,
                                             wide_vec3 normal, random_point random) {
    emitter_choice chosen = descend(&seen->emitters.tree, mask, point, normal, random.u, NULL);
    wide_vec3 sizes = faces_toward(&chosen.voxel, point), target;
    floats pick = chosen.leftover * sum3(sizes);
    ints on[3] = {pick < sizes.x};
    on[1] = ~on[0] & (pick < sizes.x + sizes.y);
    on[2] = ~(on[0] | on[1]);
    floats across[3] = {random.v, vselect(on[0], random.v, random.w), random.w};
    for (int i = 0; i < 3; i++) { /* just in front of the face, so that the voxel is no obstacle */
        floats low = chosen.voxel.low.axis[i];
        floats front = vselect(point.axis[i] < low, splat(-FLAT_GAP), splat(1 + FLAT_GAP));
        target.axis[i] = low + vselect(on[i], front, across[i]);
    }
    wide_vec3 offset = sub3(target, point);
    floats distance = vsqrt(dot3(offset, offset) + 1e-12f);
    return (emitter_sample){scale3(offset, 1 / distance),
                            emitted_by(seen, chosen.voxel.link >> EMITTER_ENTRY_SHIFT), distance,
                            emitter_density(chosen.probability, sizes, distance)};
}

/* A smooth emitter is sampled as its voxels, so the density of a hit on it cannot be known. Any
 * stand-in gives weights that add up to one, if both methods use it. This leaves the nearest few
 * voxels, where the two shapes differ most, to the bounce. */
ALWAYS_INLINE floats smooth_density(floats distance) {
    return 0.03f * distance * distance;
}

/* The density with which sample_emitters() would have found a hit. */
ALWAYS_INLINE floats density_of_hit(const subject *seen, ints mask, wide_vec3 point,
                                    wide_vec3 normal, const surface *hit) {
    if (seen->triangles)
        return smooth_density(hit->time);
    emitter_choice chosen = descend(&seen->emitters.tree, mask, point, normal, splat(0), hit->at);
    return emitter_density(chosen.probability, faces_toward(&chosen.voxel, point), hit->time);
}

/* Veach's power heuristic: the weight of a sample, when another method might have found it too. */
ALWAYS_INLINE floats mis_weight(floats own_density, floats other_density) {
    floats ratio = vmin(other_density / vmax(own_density, splat(1e-20f)), splat(1e10f));
    return 1 / (1 + ratio * ratio);
}
