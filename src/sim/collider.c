/* A probe can touch only the eight cubes that meet at the lattice point nearest to it, so one byte
 * says all there is to know. The many contacts of two shapes are then reduced to the few that hold
 * them apart. */
#include "sim/collider.h"

#include "sim/liquids.h"

#include <string.h>

static const float PROBE_RADIUS = 0.5f;

/* Under the radius, so that a probe touches a cube before its centre can be in it. */
static const float SWEEP_STEP = 0.45f;

/* ---- Reading a grid ---- */

static bool is_solid(const islet_world *grid, cell at) {
    row_mask row = row_mask_of_cell(at);
    return region_holds(world_region(grid), at) && world_row(grid, row) & row.bits;
}

static bool is_wall(const islet_world *world, cell at) {
    return at.y < 0 || at.x < 0 || at.z < 0 || at.x >= world->size.x || at.z >= world->size.z;
}

static unsigned octants_one_by_one(const islet_world *grid, cell low, bool has_walls) {
    unsigned solid = 0;
    for (int i = 0; i < 8; i++) {
        cell at = cell_add(low, octant_offset(i));
        solid |= (unsigned)(is_solid(grid, at) || (has_walls && is_wall(grid, at))) << i;
    }
    return solid;
}

ALWAYS_INLINE bool holds_octants(const islet_world *grid, cell low) {
    return (unsigned)low.x < (unsigned)grid->size.x - 1 &&
           (unsigned)low.y < (unsigned)grid->size.y - 1 &&
           (unsigned)low.z < (unsigned)grid->size.z - 1;
}

ALWAYS_INLINE unsigned octants_at(const islet_world *grid, cell low, bool has_walls) {
    int x = low.x & CHUNK_MASK, y = low.y & CHUNK_MASK, z = low.z & CHUNK_MASK;
    if (!holds_octants(grid, low) || x == CHUNK_MASK || y == CHUNK_MASK || z == CHUNK_MASK)
        return octants_one_by_one(grid, low, has_walls);
    const chunk *part = &grid->chunks[world_chunk_index(grid, chunk_holding(low))];
    if (!part->cells)
        return part->fill == AIR ? 0 : 0xff;
    const uint32_t *lower = &part->cells->solid[y][z], *upper = &part->cells->solid[y + 1][z];
    return (lower[0] >> x & 3) | (upper[0] >> x & 3) << 2 | (lower[1] >> x & 3) << 4 |
           (upper[1] >> x & 3) << 6;
}

static unsigned without_liquid(const islet_world *world, cell low, unsigned solid) {
    FOR_EACH_BIT (i, solid)
        if (is_liquid(world, world_get(world, cell_add(low, octant_offset(i)))))
            solid ^= 1u << i;
    return solid;
}

unsigned grid_octants(const islet_world *grid, cell low) {
    return octants_at(grid, low, false);
}

/* Whether no chunk there has a voxel, and no wall is there. */
static bool is_open_air(const islet_world *world, region voxels) {
    if (is_wall(world, voxels.min) || is_wall(world, voxels.max))
        return false;
    region chunks = world_chunks_over(world, voxels);
    FOR_EACH_CELL (position, chunks)
        if (!chunk_is_air(world_chunk(world, position)))
            return false;
    return true;
}

/* ---- Reducing contacts ---- */

enum { MAX_CANDIDATES = 96 };

/* Contacts are gathered in the coordinates of the grid, and moved to the world's at the end. */
typedef struct gathering {
    rigid_state motion; /* of the probes, relative to the grid */
    float reach;
    int count;
    contact candidates[MAX_CANDIDATES];
} gathering;

/* How deep it will be after a tick, if nothing stops it. */
static float urgency(const contact *one) {
    return one->depth + one->closing_speed / ISLET_TICKS_PER_SECOND;
}

/* Two contacts that push different ways are as unlike as two that are far apart. */
static float unlikeness(const contact *a, const contact *b, float reach) {
    return glms_vec3_distance2(a->position, b->position) +
           reach * reach * glms_vec3_distance2(a->normal, b->normal) / 2;
}

/* Farthest-point sampling: the most urgent, and then each time the least like any that is kept. */
static void reduce(gathering *self, int most) {
    contact *all = self->candidates;
    float worth[MAX_CANDIDATES];
    for (int i = 0; i < self->count; i++)
        worth[i] = urgency(&all[i]);
    int kept = 0;
    for (; kept < min_int(most, self->count); kept++) {
        int best = kept;
        for (int i = kept + 1; i < self->count; i++)
            best = worth[i] > worth[best] ? i : best;
        if (kept > 0 && worth[best] < 0.5f)
            break;
        contact chosen = all[best];
        all[best] = all[kept];
        worth[best] = worth[kept];
        all[kept] = chosen;
        for (int i = kept + 1; i < self->count; i++) {
            float gap = unlikeness(&all[i], &chosen, self->reach);
            worth[i] = kept == 0 ? gap : min_float(worth[i], gap);
        }
    }
    self->count = kept;
}

static void gather(gathering *self, vec3s probe, vec3s normal, float depth) {
    if (self->count == MAX_CANDIDATES)
        reduce(self, 2 * MAX_CONTACTS);
    vec3s position = vec3_muladd(probe, normal, -PROBE_RADIUS);
    float closing = -glms_vec3_dot(rigid_velocity_at(&self->motion, position), normal);
    self->candidates[self->count++] = (contact){position, normal, depth, closing};
}

/* ---- One probe. `offset` is from the lattice point, and `own` is the octant that it is in. ----
 */

/* Out through the nearest open face. With none, the ground pushes up, and a body leaves it to the
 * probes that are less deep. */
static void push_out(gathering *self, vec3s probe, vec3s offset, unsigned solid, int own,
                     bool is_ground) {
    vec3s normal = VEC3(0, 1, 0);
    float nearest = 1;
    for (int axis = 0; axis < 3; axis++)
        if (!(solid >> (own ^ 1 << axis) & 1) && fabsf(offset.raw[axis]) < nearest) {
            nearest = fabsf(offset.raw[axis]);
            normal = VEC3(0, 0, 0);
            normal.raw[axis] = own >> axis & 1 ? -1 : 1;
        }
    if (nearest < 1 || is_ground)
        gather(self, probe, normal, PROBE_RADIUS + nearest);
}

/* A neighbour across one axis shows it a face, across two an edge, and across three a corner. An
 * edge or a corner counts only where no nearer cube covers it, so a flat floor has no seams. */
static void touch_neighbours(gathering *self, vec3s probe, vec3s offset, unsigned solid, int own) {
    unsigned covered = 0;
    for (int across = 1; across < 8; across++) {
        if (!(solid >> (own ^ across) & 1) || covered >> across & 1)
            continue;
        for (int farther = across; farther < 8; farther++)
            covered |= (unsigned)((farther & across) == across) << farther;
        vec3s away = {{0}};
        for (int axis = 0; axis < 3; axis++)
            if (across >> axis & 1)
                away.raw[axis] = offset.raw[axis] + (own >> axis & 1 ? 1e-6f : -1e-6f);
        float distance = glms_vec3_norm(away);
        if (distance < PROBE_RADIUS)
            gather(self, probe, glms_vec3_divs(away, distance), PROBE_RADIUS - distance);
    }
}

ALWAYS_INLINE void probe_grid(gathering *self, const body *prober, const rigid_transform *to_grid,
                              const islet_world *grid, bool is_ground) {
    for (size_t i = 0; i < prober->probes.count; i++) {
        vec3s probe = transform_point(to_grid, prober->probes.items[i]);
        cell low = cell_holding(glms_vec3_subs(probe, 0.5f));
        if (!is_ground && !holds_octants(grid, low)) /* a shape's rim is air */
            continue;
        unsigned solid = octants_at(grid, low, is_ground);
        if (solid != 0 && is_ground && grid->palette.has_liquid)
            solid = without_liquid(grid, low, solid);
        if (solid == 0)
            continue;
        vec3s offset = glms_vec3_subs(glms_vec3_sub(probe, centre_of_cell(low)), 0.5f);
        int own = (offset.x >= 0) | (offset.y >= 0) << 1 | (offset.z >= 0) << 2;
        if (solid >> own & 1)
            push_out(self, probe, offset, solid, own, is_ground);
        else
            touch_neighbours(self, probe, offset, solid, own);
    }
    reduce(self, MAX_CONTACTS);
}

/* ---- Whole shapes ---- */

void collide_with_ground(const body *self, const islet_world *world, manifold *out) {
    out->count = 0;
    if (is_open_air(world, body_bounds(self, &self->state.pose)))
        return;
    gathering found;
    found.motion = self->state;
    found.reach = self->reach;
    found.count = 0;
    rigid_transform to_world = body_transform(self);
    probe_grid(&found, self, &to_world, world, true);
    out->count = found.count;
    memcpy(out->contacts, found.candidates, (size_t)found.count * sizeof(contact));
}

/* The body with fewer probes tests them against the other's shape. */
void collide_bodies(const body *first, const body *second, manifold *out) {
    bool is_swapped = second->probes.count < first->probes.count;
    const body *prober = is_swapped ? second : first, *target = is_swapped ? first : second;
    rigid_transform from_prober = body_transform(prober), from_target = body_transform(target);
    rigid_transform to_target = transform_inverse(&from_target);
    rigid_transform between = transform_then(&from_prober, &to_target);
    vec3s centre = prober->state.pose.position;

    gathering found;
    found.motion = (rigid_state){
        .pose.position = transform_point(&to_target, centre),
        .velocity = glms_mat3_mulv(
            to_target.basis,
            glms_vec3_sub(prober->state.velocity, rigid_velocity_at(&target->state, centre))),
        .spin =
            glms_mat3_mulv(to_target.basis, glms_vec3_sub(prober->state.spin, target->state.spin))};
    found.reach = prober->reach;
    found.count = 0;
    probe_grid(&found, prober, &between, target->shape, false);
    for (out->count = 0; out->count < found.count; out->count++) {
        contact each = found.candidates[out->count];
        each.position = transform_point(&from_target, each.position);
        each.normal =
            glms_vec3_scale(glms_mat3_mulv(from_target.basis, each.normal), is_swapped ? -1 : 1);
        out->contacts[out->count] = each;
    }
}

/* ---- Sweeping ---- */

static int count_buried(const body *self, const islet_world *world, const rigid_pose *pose) {
    if (is_open_air(world, body_bounds(self, pose)))
        return 0;
    rigid_transform to_world = pose_transform(pose, self->centre);
    int buried = 0;
    for (size_t i = 0; i < self->probes.count; i++) {
        cell at = cell_holding(transform_point(&to_world, self->probes.items[i]));
        buried += is_wall(world, at) || (is_solid(world, at) && is_ground_at(world, at));
    }
    return buried;
}

rigid_pose sweep_over_ground(const body *self, const islet_world *world, const rigid_pose *from,
                             const rigid_pose *to) {
    int steps = 1 + (int)(pose_travel(from, to, self->reach) / SWEEP_STEP);
    int allowed = -1; /* not yet counted, as mostly none are buried */
    rigid_pose reached = *from;
    for (int step = 1; step <= steps; step++) {
        rigid_pose next = step == steps ? *to : pose_between(from, to, (float)step / (float)steps);
        int buried = count_buried(self, world, &next);
        if (buried > 0 && allowed < 0)
            allowed = count_buried(self, world, from);
        if (buried > max_int(allowed, 0)) {
            /* Going half way makes the probe that is in the way the most urgent contact. */
            next = pose_between(&reached, &next, 0.5f);
            return count_buried(self, world, &next) > allowed ? reached : next;
        }
        reached = next;
    }
    return reached;
}
