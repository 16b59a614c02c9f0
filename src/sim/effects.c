/* Keeps the list of events, with the voxels that each destroyed. */
#include "sim/effects.h"

#include "edit/shapes.h"

static const float WIDEST_DUST = 6;

void effects_free(effects *self) {
    memory_free(self->events.items);
    memory_free(self->removed.items);
}

void effects_forget_events(effects *self) {
    self->events.count = self->removed.count = self->removed_claimed = 0;
}

void effects_publish(effects *self) {
    size_t first = 0;
    for (size_t i = 0; i < self->events.count; i++) {
        islet_event *each = &self->events.items[i];
        each->removed = each->removed_count > 0 ? self->removed.items + first : NULL;
        first += each->removed_count;
    }
}

typedef struct removal {
    effects *log;
    const islet_world *grid;
    const rigid_transform *to_world;
    const islet_shape *within; /* NULL for anywhere */
} removal;

static bool list_row(void *context, row_mask row) {
    const removal *self = context;
    FOR_EACH_BIT (bit, row.bits) {
        cell at = row_mask_cell(row, bit);
        vec3s centre = centre_of_cell(at);
        if (self->within && !(self->within->field(self->within->context, centre.raw) > 0))
            continue;
        if (self->to_world)
            centre = transform_point(self->to_world, centre);
        substance what = palette_substance(&self->grid->palette, world_get(self->grid, at));
        islet_removed gone = {{centre.x, centre.y, centre.z}, substance_to_public(what)};
        if (!APPEND(&self->log->world->engine->memory, self->log->removed, gone))
            return false;
    }
    return true;
}

bool effects_remove_rows(effects *self, const islet_world *grid, const rigid_transform *to_world,
                         const row_mask_list *rows) {
    removal work = {self, grid, to_world, NULL};
    for (size_t i = 0; self->lists_events && i < rows->count; i++)
        if (!list_row(&work, rows->items[i]))
            return false;
    return true;
}

/* It asks the very function that will carve them, so that no rounding can differ. */
bool effects_remove_sphere(effects *self, const islet_world *grid, const rigid_transform *to_world,
                           sphere where) {
    primitive ball = primitive_at(ISLET_PRIMITIVE_SPHERE, where.centre, (float[3]){where.radius});
    islet_shape shape = primitive_shape(&ball);
    removal work = {self, grid, to_world, &shape};
    return !self->lists_events || visit_sphere(grid, sphere_grown(where, 1), list_row, &work);
}

static void emit_dust(effects *self, sphere where) {
    vec3s beneath = VEC3(where.centre[0], where.centre[1] - 0.5f, where.centre[2]);
    voxel ground = voxel_holding(self->world, beneath);
    where.radius = clamp(0.4f * where.radius, 1, WIDEST_DUST);
    if (!is_under_sea(self->world, beneath))
        particles_emit_dust(&self->particles, where,
                            self->world->palette.colours[ground != AIR ? ground : MATERIAL_STONE]);
}

bool effects_report(effects *self, islet_event happened) {
    const float *at = happened.position;
    sphere where = {{at[0], at[1], at[2]}, happened.radius};
    if (happened.kind == ISLET_EVENT_SPLASH)
        particles_emit_splash(&self->particles, where);
    else if (happened.kind == ISLET_EVENT_SNAP ||
             (happened.kind == ISLET_EVENT_LANDING && happened.body))
        emit_dust(self, where);
    if (!self->lists_events)
        return true;
    happened.removed_count = self->removed.count - self->removed_claimed;
    if (!APPEND(&self->world->engine->memory, self->events, happened))
        return false;
    self->removed_claimed = self->removed.count;
    return true;
}
