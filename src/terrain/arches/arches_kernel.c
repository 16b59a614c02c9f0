/* The rock of an island of arches as a signed distance field: a smooth union of capsules seen from
 * above, less the tunnels, with 3D noise on the walls. */
#include "terrain/arches/arches.h"

#include "terrain/island/shape.inl"

/* A profile in each lane. */
typedef struct profile_lanes {
    floats top, bed, inland, undercut, vault;
} profile_lanes;

/* Of the nearest point on a capsule's line. */
typedef struct capsule_distance {
    floats distance, height;
} capsule_distance;

static capsule_distance distance_to_capsule(const capsule *shape, map_points at) {
    float east = shape->to.x - shape->from.x, south = shape->to.z - shape->from.z;
    floats x = at.x - shape->from.x, z = at.z - shape->from.z;
    floats share = vclamp((x * east + z * south) / (east * east + south * south + 0.01f), 0, 1);
    x -= share * east;
    z -= share * south;
    return (capsule_distance){vsqrt(x * x + z * z),
                              shape->from_height + share * (shape->to_height - shape->from_height)};
}

/* The lesser, with the corner rounded where they are within `width` of each other. */
ALWAYS_INLINE floats soft_min(floats a, floats b, float width) {
    floats overlap = vmax(width - vabs(a - b), splat(0));
    return vmin(a, b) - overlap * overlap * (0.25f / width);
}

/* The outline is the union of the rocks. Each place is most like the rock that it is deepest in. */
static void raise_rocks(const arches_plan *plan, map_points at, profile_lanes *out) {
    floats outside = splat(plan->size), weights = {0}, height = {0}, radius = {0};
    for (int i = 0; i < plan->rocks.count; i++) {
        const capsule *rock = &plan->rocks.items[i];
        capsule_distance way = distance_to_capsule(rock, at);
        float sway = min_float(rock->radius, 0.6f * plan->cliff);
        floats far = vmax(1 + (way.distance - rock->radius) / sway, splat(0));
        floats weight = 1 / (0.5f + far * far);
        weight *= weight;
        weight *= weight * sway;
        outside = soft_min(outside, way.distance - rock->radius, 0.05f * plan->cliff);
        weights += weight;
        height += weight * way.height;
        radius += weight * rock->radius;
    }
    radius /= weights;
    floats bays = fractal_noise(plan->outline_key, scaled(at, 11 / plan->size), 3, 0.55f);
    floats flutes = value_noise(plan->outline_key, next_octave(scaled(at, 2.6f / plan->cliff)));
    out->inland = 0.26f * radius * bays + 0.5f * plan->crag * flutes - outside;
    out->top = height / weights;
    floats wear = 0.75f + 0.45f * value_noise(plan->bed_key, scaled(at, 7 / plan->size));
    out->undercut = wear * vmin(0.3f * vmax(radius - 1.5f, splat(0)), splat(0.24f * plan->cliff));
}

/* Tops roll gently, and fall away toward the edge. */
static floats plateau(const arches_plan *plan, map_points at, const profile_lanes *rock) {
    map_points coarse = scaled(at, 1.1f / plan->cliff);
    floats hills = fractal_noise(plan->hill_key, coarse, plan->octaves + 1, 0.42f);
    floats depth = vsmoothstep(0, 0.7f * plan->cliff, rock->inland);
    floats height = rock->top + plan->cliff * (hills * (0.05f + 0.13f * depth) + 0.03f * depth);
    return under_ceiling(plan->sea_level + vmax(height, splat(1.5f)), plan->ceiling);
}

static floats vault(const arches_plan *plan, map_points at) {
    floats highest = splat(-4 * plan->cliff * plan->cliff - 64);
    for (int i = 0; i < plan->tunnels.count; i++) {
        const capsule *tunnel = &plan->tunnels.items[i];
        capsule_distance way = distance_to_capsule(tunnel, at);
        floats radii = way.distance / tunnel->radius;
        highest = vmax(highest, way.height * way.height * (1 - radii * radii));
    }
    return highest;
}

/* Shallows round the rocks, and beaches that keep out of the tunnels. */
static floats bed(const arches_plan *plan, map_points at, const profile_lanes *rock) {
    floats ripple = fractal_noise(plan->bed_key, scaled(at, 9 / plan->size), 4, 0.5f), sand = {0};
    for (int i = 0; i < plan->beaches.count; i++) {
        const capsule *beach = &plan->beaches.items[i];
        floats radii = distance_to_capsule(beach, at).distance / beach->radius;
        sand = vmax(sand, vsmoothstep(2.1f, 0.3f, radii + 0.35f * ripple));
    }
    sand *= vsmoothstep(0, -0.3f * plan->cliff * plan->cliff, rock->vault);
    floats shelf = vsmoothstep(-0.17f, 0.01f, rock->inland / plan->size + 0.035f * ripple);
    floats height = vmix(shelf * plan->sea_level * (0.58f + 0.1f * ripple),
                         splat(1.1f * plan->sea_level + 0.9f), sand);
    map_points centred = {at.x * (2 / plan->size) - 1, at.z * (2 / plan->size) - 1};
    return height * vsmoothstep(1, 0.8f, outwardness(centred));
}

void KERNEL(arches_sample_profiles)(const arches_plan *plan, int side, int z, rock_profile *row) {
    float step = plan->size / (float)side;
    for (int x = 0; x < side; x += LANES) {
        map_points at = {(to_floats(lane_numbers() + x) + 0.5f) * step,
                         splat(((float)z + 0.5f) * step)};
        profile_lanes some;
        raise_rocks(plan, at, &some);
        floats to_side = vmin(vmin(at.x, plan->size - at.x), vmin(at.z, plan->size - at.z));
        some.inland = vmin(some.inland, to_side - 1 - plan->crag);
        some.top = plateau(plan, at, &some);
        some.vault = vault(plan, at);
        some.bed = bed(plan, at, &some);
        for (int i = 0; i < LANES && x + i < side; i++)
            row[x + i] = (rock_profile){some.top[i], some.bed[i], some.inland[i], some.undercut[i],
                                        some.vault[i]};
    }
}

/* One octave of the noise on the walls. It is squashed from above, so that it wears ledges. */
typedef struct crag_octave {
    map_points at;
    floats y;
    float weight;
} crag_octave;

ALWAYS_INLINE crag_octave first_crag_octave(const arches_plan *plan, map_points at, floats y) {
    return (crag_octave){scaled(at, 2.4f / plan->cliff), y * (5.5f / plan->cliff), 0.55f};
}

ALWAYS_INLINE crag_octave next_crag_octave(crag_octave last) {
    return (crag_octave){next_octave(last.at), 2.2f * last.y + 0.37f, last.weight * 0.55f};
}

ALWAYS_INLINE floats crags(const arches_plan *plan, map_points at, floats y) {
    floats sum = {0};
    crag_octave octave = first_crag_octave(plan, at, y);
    for (int i = 0; i < plan->octaves; i++, octave = next_crag_octave(octave))
        sum += octave.weight * value_noise_3d(plan->crag_key, octave.at, octave.y);
    return sum;
}

/* `noise` is crags() at the place. */
ALWAYS_INLINE floats rock_at(const arches_plan *plan, const profile_lanes *here, floats noise,
                             floats y) {
    floats above = y - plan->sea_level, share = above / (here->top - plan->sea_level);
    floats worn = vsmoothstep(0.85f, 0.1f, share) * vsmoothstep(-0.2f, 0.05f, share);
    floats rough = plan->crag * vclamp(1.3f * noise, -1, 1), rise = vmax(above, splat(0));
    floats wall = here->inland - here->undercut * worn + rough;
    floats tunnel = (rise * rise - here->vault) * arches_vault_scale(plan) + 0.6f * rough;
    floats rock = soft_min(soft_min(wall, tunnel, plan->rounding), here->top - y, plan->rounding);
    return vmax(rock, here->bed - y);
}

float KERNEL(arches_sample_point)(const arches_plan *plan, const rock_profile *one,
                                  const float point[3]) {
    profile_lanes here = {splat(one->top), splat(one->bed), splat(one->inland),
                          splat(one->undercut), splat(one->vault)};
    map_points at = {splat(point[0]), splat(point[2])};
    return rock_at(plan, &here, crags(plan, at, splat(point[1])), splat(point[1]))[0];
}

ALWAYS_INLINE profile_lanes gather_profiles(const rock_profile *row, ints index) {
    return (profile_lanes){(floats)gather(&row->top, index, sizeof *row),
                           (floats)gather(&row->bed, index, sizeof *row),
                           (floats)gather(&row->inland, index, sizeof *row),
                           (floats)gather(&row->undercut, index, sizeof *row),
                           (floats)gather(&row->vault, index, sizeof *row)};
}

void KERNEL(arches_sample_east)(const arches_plan *plan, const rock_profile *row,
                                const float first[3], int count, float *values) {
    floats y = splat(first[1]);
    for (int i = 0; i < count; i += LANES) {
        ints index = lane_numbers() + i;
        map_points at = {to_floats(index) + first[0], splat(first[2])};
        profile_lanes here = gather_profiles(row, index & (index < count));
        store_floats(values + i, rock_at(plan, &here, crags(plan, at, y), y));
    }
}

/* ---- A slice: one row of a chunk's columns, from the floor up ---- */

enum { SLICE_VECTORS = CHUNK_SIDE / LANES };

/* Up a column, an octave only blends two planes of its lattice, which last for many voxels. */
typedef struct octave_planes {
    int level; /* of the lower */
    map_points at[SLICE_VECTORS];
    floats below[SLICE_VECTORS], above[SLICE_VECTORS];
} octave_planes;

/* Adds one octave's share of crags() to each of `sums`. */
ALWAYS_INLINE void add_octave(const arches_plan *plan, octave_planes *planes, crag_octave octave,
                              floats sums[SLICE_VECTORS]) {
    ints level = vfloor_to_ints(octave.y);
    for (int i = 0; level[0] != planes->level && i < SLICE_VECTORS; i++) {
        planes->below[i] = level_noise(plan->crag_key, planes->at[i], level);
        planes->above[i] = level_noise(plan->crag_key, planes->at[i], level + 1);
    }
    planes->level = level[0];
    floats blend = vsmoothstep(0, 1, octave.y - to_floats(level));
    for (int i = 0; i < SLICE_VECTORS; i++)
        sums[i] += octave.weight * vmix(planes->below[i], planes->above[i], blend);
}

void KERNEL(arches_sample_slice)(const arches_plan *plan, const rock_profile *row, int x, int z,
                                 int height, uint32_t *solid) {
    assert(plan->octaves <= MAX_CRAG_OCTAVES);
    profile_lanes here[SLICE_VECTORS];
    octave_planes planes[MAX_CRAG_OCTAVES] = {0};
    for (int i = 0; i < SLICE_VECTORS; i++) {
        ints index = lane_numbers() + i * LANES;
        here[i] = gather_profiles(row, index);
        map_points at = {to_floats(index + x) + 0.5f, splat((float)z + 0.5f)};
        crag_octave octave = first_crag_octave(plan, at, splat(0));
        for (int n = 0; n < plan->octaves; n++, octave = next_crag_octave(octave)) {
            planes[n].at[i] = octave.at;
            planes[n].level = -1;
        }
    }
    for (int y = 0; y < height; y++) {
        floats centre = splat((float)y + 0.5f), sums[SLICE_VECTORS] = {0};
        crag_octave octave = first_crag_octave(plan, (map_points){0}, centre);
        for (int n = 0; n < plan->octaves; n++, octave = next_crag_octave(octave))
            add_octave(plan, &planes[n], octave, sums);
        uint32_t bits = 0;
        for (int i = 0; i < SLICE_VECTORS; i++)
            bits |= lane_bits(rock_at(plan, &here[i], sums[i], centre) > 0) << i * LANES;
        solid[y] = bits;
    }
}
