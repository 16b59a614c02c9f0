/* Wakes the liquids round a change, then lets the drops run, and then the springs pour. So a
 * spring also fills the place of drops that it has swallowed. */
#include "sim/flow.h"

#include "sim/rows.h"

enum { ROW_COST = 2 * (FACE_COUNT + 1) }; /* of the budget */

bool flow_init(flow *self, islet_world *world) {
    *self = (flow){.world = world};
    return springs_init(&self->springs, world) && drops_init(&self->drops, &self->springs);
}

void flow_reset(flow *self) {
    self->stirred.count = 0;
    springs_reset(&self->springs);
    drops_reset(&self->drops);
}

void flow_free(flow *self) {
    memory_free(self->stirred.items);
    springs_free(&self->springs);
    drops_free(&self->drops);
}

bool flow_stir(flow *self, row_mask row) {
    if (!self->world->palette.has_liquid)
        return true;
    row.bits ^= voxel_set_among(&self->springs.opened, row);
    return row.bits == 0 || (springs_open(&self->springs, row) &&
                             APPEND(&self->world->engine->memory, self->stirred, row));
}

static bool wake_liquids(flow *self, row_mask row, int *budget) {
    if (row.bits == 0)
        return true;
    FOR_EACH_BIT (bit, row.bits & liquid_row(self->world, row)) {
        cell at = row_mask_cell(row, bit);
        --*budget;
        if (!(is_spring(self->world, world_get(self->world, at)) ? springs_wake(&self->springs, at)
                                                                 : drops_wake(&self->drops, at)))
            return false;
    }
    return true;
}

static bool wake_round(flow *self, row_mask row, int *budget) {
    row_mask near[FACE_COUNT + 1];
    rows_touching(row, near);
    near[FACE_COUNT].bits |= row.bits;
    *budget -= ROW_COST;
    for (int i = 0; i < COUNT_OF(near); i++)
        if (!wake_liquids(self, near[i], budget))
            return false;
    return true;
}

bool flow_tick(flow *self, int *budget) {
    while (*budget > 0 && self->stirred.count > 0)
        if (!wake_round(self, self->stirred.items[--self->stirred.count], budget))
            return false;
    return drops_are_still(&self->drops) ? springs_tick(&self->springs, budget)
                                         : drops_tick(&self->drops, budget);
}
