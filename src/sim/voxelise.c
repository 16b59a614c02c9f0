/* Sampling a turned shape at the world's voxels would change its volume, and break its thin parts
 * into specks that hang in the air. So this grows a maximum spanning tree (Prim's algorithm) from
 * the ground through the cells that the body covers, best covered first. Then it prunes the worst
 * leaves until the volume is right. A poorly covered cell stays only as a bridge to better ones. */
#include "sim/voxelise.h"

#include "base/min_heap.h"
#include "sim/collider.h"
#include "sim/liquids.h"
#include "world/voxel_set.h"

enum { NO_PARENT = -1, FULL_SCORE = 1024 };

/* A body that is this near to square with the world, at its farthest corner, lands unchanged. */
static const float SNAP_DISTANCE = 0.8f;

typedef enum site_state { SITE_FREE, SITE_GROUND, SITE_FILLED } site_state;

/* A cell of the world that the tree has reached. */
typedef struct site {
    cell at;
    int parent;
    int16_t score; /* how well the body covers it */
    voxel value;   /* in the body's palette */
    uint8_t children;
    uint8_t state;
} site;

typedef struct voxeliser {
    const body *body;
    islet_world *world;
    allocator *memory;
    rigid_transform to_world, to_body;
    LIST(const body *) obstacles;
    voxel_set reached;
    LIST(site) sites;
    min_heap queue;
    int filled;
} voxeliser;

/* ---- Sampling ---- */

static rigid_transform snapped_transform(const body *self) {
    rigid_transform exact = body_transform(self), square = exact;
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++)
            square.basis.raw[i][k] = (float)floor_to_int(exact.basis.raw[i][k] + 0.5f);
        float error = glms_vec3_distance(exact.basis.col[i], square.basis.col[i]);
        if (error * max_float(self->reach, 4) > SNAP_DISTANCE)
            return exact;
    }
    square.origin =
        glms_vec3_sub(self->state.pose.position, glms_mat3_mulv(square.basis, self->centre));
    for (int i = 0; i < 3; i++)
        square.origin.raw[i] = (float)floor_to_int(square.origin.raw[i] + 0.5f);
    return square;
}

/* Half of the score is the trilinear coverage, and half says that the cell's centre is in the body.
 * It takes the nearest of the body's voxels. */
static void sample(const voxeliser *self, site *place) {
    vec3s point = glms_vec3_subs(transform_point(&self->to_body, centre_of_cell(place->at)), 0.5f);
    cell low = cell_holding(point), nearest = low;
    vec3s along = glms_vec3_sub(point, cell_to_vec3(low));
    float coverage = 0, heaviest = 0;
    FOR_EACH_BIT (i, grid_octants(self->body->shape, low)) {
        float weight = (i & 1 ? along.x : 1 - along.x) * (i & 2 ? along.y : 1 - along.y) *
                       (i & 4 ? along.z : 1 - along.z);
        coverage += weight;
        if (weight > heaviest)
            nearest = cell_add(low, octant_offset(i));
        heaviest = max_float(heaviest, weight);
    }
    if (heaviest == 0)
        return;
    bool is_inside = world_get(self->body->shape, cell_holding(glms_vec3_adds(point, 0.5f))) != AIR;
    place->score =
        (int16_t)min_int((int)((coverage + (float)is_inside) * FULL_SCORE / 2 + 0.99f), FULL_SCORE);
    place->value = world_get(self->body->shape, nearest);
}

static bool is_in_obstacle(const voxeliser *self, cell at) {
    for (size_t i = 0; i < self->obstacles.count; i++) {
        const body *other = self->obstacles.items[i];
        rigid_transform to_world = body_transform(other), to_other = transform_inverse(&to_world);
        if (world_get(other->shape, cell_holding(transform_point(&to_other, centre_of_cell(at)))))
            return true;
    }
    return false;
}

/* ---- Growing ---- */

/* The tree may pass through the ground, as a last resort, to find room for a body that is buried.
 */
static bool reach(voxeliser *self, cell at, int parent) {
    row_mask row = row_mask_of_cell(at);
    if (!region_holds(world_region(self->world), at) || voxel_set_among(&self->reached, row) ||
        (self->sites.count > 0 && is_in_obstacle(self, at)))
        return true;
    const body *solid = self->body;
    site place = {at, parent,
                  .value = parent != NO_PARENT
                               ? self->sites.items[parent].value
                               : world_get(solid->shape, cell_holding(solid->probes.items[0]))};
    if (is_ground_at(self->world, at))
        place.state = SITE_GROUND;
    else
        sample(self, &place);
    uint64_t order = (uint64_t)(FULL_SCORE - place.score) << 32 | self->sites.count;
    return voxel_set_add(&self->reached, row) && APPEND(self->memory, self->sites, place) &&
           min_heap_push(&self->queue, self->memory, order);
}

static bool is_supported_air(const islet_world *world, cell at) {
    if (!region_holds(world_region(world), at) || is_ground_at(world, at))
        return false;
    for (int face = 0; face < FACE_COUNT; face++)
        if (is_ground_at(world, cell_add(at, face_normal(face))))
            return true;
    return at.y == 0;
}

/* Those cells at the probes, or just under them, that have the ground beside them. */
static bool plant_roots(voxeliser *self) {
    self->to_world = snapped_transform(self->body);
    self->to_body = transform_inverse(&self->to_world);
    for (size_t i = 0; i < self->body->probes.count; i++) {
        cell at = cell_holding(transform_point(&self->to_world, self->body->probes.items[i]));
        for (int down = 0; down < 2; down++, at.y--)
            if (is_supported_air(self->world, at) && !reach(self, at, NO_PARENT))
                return false;
    }
    return true;
}

static bool plant_anywhere(voxeliser *self) {
    const vec3s *probes = self->body->probes.items;
    cell at = cell_holding(transform_point(&self->to_world, probes[self->body->probes.count / 2]));
    for (int i = 0; i < 3; i++)
        at.axis[i] = clamp_int(at.axis[i], 0, self->world->size.axis[i] - 1);
    return reach(self, at, NO_PARENT);
}

/* Through all that the body covers, and beyond that only while there are too few. */
static bool grow(voxeliser *self) {
    while (self->queue.count > 0) {
        int index = (int)(uint32_t)min_heap_pop(&self->queue);
        site *place = &self->sites.items[index];
        if (place->score == 0 && self->filled >= self->body->voxel_count)
            return true;
        if (place->state == SITE_FREE) {
            place->state = SITE_FILLED;
            self->filled++;
            if (place->parent != NO_PARENT)
                self->sites.items[place->parent].children++;
        }
        cell at = place->at;
        for (int face = 0; face < FACE_COUNT; face++)
            if (!reach(self, cell_add(at, face_normal(face)), index))
                return false;
    }
    return true;
}

/* ---- Pruning ---- */

/* The worst comes first, and of equals the last to be reached. */
static bool queue_if_leaf(voxeliser *self, int index) {
    const site *place = &self->sites.items[index];
    return place->state != SITE_FILLED || place->children > 0 ||
           min_heap_push(&self->queue, self->memory,
                         (uint64_t)place->score << 32 | ~(uint32_t)index);
}

static bool prune(voxeliser *self) {
    self->queue.count = 0;
    for (int i = 0; self->filled > self->body->voxel_count && i < (int)self->sites.count; i++)
        if (!queue_if_leaf(self, i))
            return false;
    for (; self->filled > self->body->voxel_count; self->filled--) {
        site *leaf = &self->sites.items[~(uint32_t)min_heap_pop(&self->queue)];
        leaf->state = SITE_FREE;
        if (leaf->parent == NO_PARENT)
            continue;
        self->sites.items[leaf->parent].children--;
        if (!queue_if_leaf(self, leaf->parent))
            return false;
    }
    return true;
}

/* ---- Writing ---- */

/* The palette may have filled while the body was away. Its voxel is then stone, and is not lost. */
static bool write_site(voxeliser *self, const site *place, row_mask_list *grains) {
    substance what = palette_substance(&self->body->shape->palette, place->value);
    voxel entry;
    if (!palette_find(&self->world->palette, self->memory, what, &entry, NULL))
        entry = MATERIAL_STONE;
    return world_set(self->world, place->at, entry) &&
           (!(what.flags & VOXEL_LOOSE || finish_is_liquid(what.finish)) ||
            APPEND(self->memory, *grains, row_mask_of_cell(place->at)));
}

static bool write_sites(voxeliser *self, row_mask_list *grains) {
    region written = {0};
    bool fine = true;
    for (size_t i = 0; fine && i < self->sites.count; i++)
        if (self->sites.items[i].state == SITE_FILLED) {
            written = region_union(written, region_of_cell(self->sites.items[i].at));
            fine = write_site(self, &self->sites.items[i], grains);
        }
    world_mark_dirty(self->world, written);
    world_repack_step(self->world);
    return fine;
}

/* Onto the ground or, if it is light enough, the water. The sweep stops with some voxel's centre on
 * the ground, which is up to half a voxel too low. */
static void lower(body *self, const islet_world *world) {
    rigid_pose *pose = &self->state.pose, bottom = *pose;
    float surface = body_water_surface(self, world, ISLET_MAX_HEIGHT);
    bool floats = body_is_buoyant(self) && surface > 0;
    bottom.position.y = floats ? min_float(surface, pose->position.y) : 0;
    *pose = sweep_over_ground(self, world, pose, &bottom);
    if (pose->position.y > bottom.position.y)
        pose->position.y += 0.4f;
}

static bool list_obstacles(voxeliser *self, body *const *others, size_t count) {
    vec3s at = self->body->state.pose.position;
    for (size_t i = 0; i < count; i++) {
        vec3s apart = glms_vec3_sub(others[i]->state.pose.position, at);
        apart.y = 0;
        if (others[i]->is_permanent &&
            glms_vec3_norm(apart) < others[i]->reach + 2 * self->body->reach &&
            // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
            !APPEND(self->memory, self->obstacles, others[i]))
            return false;
    }
    return true;
}

static bool plant(voxeliser *self, body *solid) {
    if (!plant_roots(self))
        return false;
    if (self->sites.count == 0 && !(solid->is_wet && body_is_buoyant(solid))) {
        lower(solid, self->world);
        if (!plant_roots(self))
            return false;
    }
    return self->sites.count > 0 || plant_anywhere(self);
}

bool voxelise(body *self, islet_world *world, body *const *others, size_t other_count,
              row_mask_list *grains) {
    voxeliser work = {.body = self, .world = world, .memory = &world->engine->memory};
    bool done = voxel_set_init(&work.reached, world) &&
                list_obstacles(&work, others, other_count) && plant(&work, self) && grow(&work) &&
                prune(&work) && write_sites(&work, grains);
    voxel_set_free(&work.reached);
    memory_free(work.obstacles.items);
    memory_free(work.sites.items);
    memory_free(work.queue.items);
    return done;
}
