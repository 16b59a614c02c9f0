/* How strokes make and break bodies: lifting a piece out of the world, splitting a body that has
 * been carved, and the push of a blast. */
#include "sim/bodies.h"

#include "base/hash.h"
#include "sim/blast.h"

enum { SALT_WOBBLE = 700 };

/* In radians a second. Nothing real is balanced exactly, and a pillar of voxels may be. */
static const float WOBBLE = 0.06f;

/* A blast presses on each exposed voxel within this many of its radii, by up to PRESSURE for each
 * voxel of its radius. However light a body is, its speed changes by no more than FIERCEST_THROW
 * times the root of that radius. */
static const float BLAST_REACH = 2.2f, PRESSURE = 45, FIERCEST_THROW = 11;

body *bodies_lift(body_set *self, const row_mask_list *rows) {
    static const rigid_pose unmoved = {.rotation = {0, 0, 0, 1}};
    if (!body_could_hold(rows))
        return NULL;
    size_t volume = row_list_volume(rows);
    if (volume <= MAX_IN_RUBBLE || !bodies_have_room(self, volume))
        return NULL;
    body *made = body_of_rows(self->world, rows, &unmoved, 0);
    if (!bodies_add(self, made))
        return NULL;
    if (!world_remove_rows(self->world, rows)) {
        bodies_remove(self, self->list.count - 1);
        return NULL;
    }
    cell at = cell_holding(made->state.pose.position);
    for (int i = 0; i < 3; i += 2)
        made->state.spin.raw[i] = hash_between(
            hash_at((uint64_t)at.y + (uint64_t)i, SALT_WOBBLE, at.x, at.z), -WOBBLE, WOBBLE);
    return made;
}

/* ---- Splitting ---- */

/* It goes on moving as it did while it was a part. One that is only rubble is destroyed. */
static bool add_fragment(body_set *self, const body *whole, const row_mask_list *rows) {
    rigid_transform to_world = body_transform(whole);
    if (row_list_volume(rows) <= MAX_IN_RUBBLE)
        return effects_remove_rows(self->effects, whole->shape, &to_world, rows);
    rigid_pose corner = whole->state.pose;
    corner.position = to_world.origin;
    body *part = body_of_rows(whole->shape, rows, &corner, whole->density);
    if (!bodies_add(self, part))
        return false;
    part->state.velocity = rigid_velocity_at(&whole->state, part->state.pose.position);
    part->state.spin = whole->state.spin;
    part->home = cell_add(part->home, whole->home);
    part->is_wet = whole->is_wet;
    return true;
}

/* A body's liquid is as rigid as the rest of it. */
static uint32_t every_voxel(const void *shape, row_mask row) {
    return world_row(shape, row);
}

/* A shape's lowest layer is air, so the search finds every piece of it loose. */
static bool split(body_set *self, const body *whole) {
    const islet_world *shape = whole->shape;
    connectivity search;
    bool fine = connectivity_init(&search, shape);
    search.read = every_voxel;
    search.context = shape;
    region rows = {.max = CELL(shape->grid.x, shape->size.y, shape->size.z)};
    FOR_EACH_CELL (at, rows) {
        row_mask row = world_whole_row(shape, at);
        fine = fine && (row.bits == 0 || APPEND(&shape->engine->memory, search.seeds, row));
    }
    int budget = INT32_MAX;
    search_status status = SEARCH_FAILED;
    while (fine && (status = connectivity_step(&search, &budget)) == SEARCH_FOUND) {
        fine = add_fragment(self, whole, &search.piece);
        search.piece.count = 0;
    }
    connectivity_free(&search);
    return fine && status == SEARCH_DONE;
}

static bool stop_at_once(void *context, row_mask row) {
    (void)context, (void)row;
    return false;
}

static sphere sphere_for_body(const body *one, sphere where) {
    rigid_transform to_world = body_transform(one), to_body = transform_inverse(&to_world);
    vec3s centre = transform_point(&to_body, vec3_from(where.centre));
    return (sphere){{centre.x, centre.y, centre.z}, where.radius};
}

static bool carve(body_set *self, body *one, sphere own, bool is_blast) {
    rigid_transform to_world = body_transform(one);
    return effects_remove_sphere(self->effects, one->shape, &to_world, own) &&
           (is_blast ? blast(one->shape, own, NULL, NULL)
                     : brush_apply(one->shape, ISLET_CARVE, own, plain_colour(0), NULL, NULL)) &&
           split(self, one);
}

/* From the last back, as fragments are added at the end. */
bool bodies_carve(body_set *self, sphere where, bool is_blast) {
    for (size_t i = self->list.count; i-- > 0;) {
        body *one = self->list.items[i];
        sphere own = sphere_for_body(one, where);
        if (one->is_permanent || visit_sphere(one->shape, own, stop_at_once, NULL))
            continue;
        bool fine = carve(self, one, own, is_blast);
        bodies_remove(self, i);
        if (!fine)
            return false;
    }
    return true;
}

/* ---- Throwing ---- */

/* The push leans upward, as the ground would turn it. */
void body_throw(body *self, sphere blast) {
    vec3s centre = vec3_from(blast.centre), impulse = {{0}}, moment = {{0}};
    float reach = BLAST_REACH * blast.radius;
    if (glms_vec3_distance(centre, self->state.pose.position) > reach + self->reach)
        return;
    rigid_transform to_world = body_transform(self);
    for (size_t i = 0; i < self->probes.count; i++) {
        vec3s at = transform_point(&to_world, self->probes.items[i]),
              away = glms_vec3_sub(at, centre);
        float distance = glms_vec3_norm(away), share = max_float(1 - distance / reach, 0);
        away = glms_vec3_divs(away, distance + 0.5f);
        away.y += 0.4f;
        vec3s push = glms_vec3_scale(away, PRESSURE * blast.radius * share);
        impulse = glms_vec3_add(impulse, push);
        moment = glms_vec3_add(moment,
                               glms_vec3_cross(glms_vec3_sub(at, self->state.pose.position), push));
    }
    float most = FIERCEST_THROW * sqrtf(blast.radius) * self->state.mass;
    float scale = most / (most + glms_vec3_norm(impulse));
    body_push(self, glms_vec3_scale(impulse, scale), glms_vec3_scale(moment, scale));
    body_wake(self);
}
