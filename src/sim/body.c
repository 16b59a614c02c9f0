/* Making a body: copying its voxels, and summing their mass and inertia tensor. */
#include "sim/body.h"

#include "base/error.h"
#include "sim/liquids.h"
#include "sim/rows.h"

#include <string.h>

static const float TOP_SPEED = 90;
static const float METAL_DENSITY = 7.8f;

static const cell RIM = {{1, 1, 1}};

/* Foliage is mostly air, and a plain colour is taken for masonry. */
float substance_density(substance what) {
    static const float densities[MATERIAL_COUNT] = {
        [MATERIAL_NONE] = 2,      [MATERIAL_SAND] = 1.6f,     [MATERIAL_WET_SAND] = 1.9f,
        [MATERIAL_REEF] = 2,      [MATERIAL_GRASS] = 1.4f,    [MATERIAL_MEADOW] = 1.4f,
        [MATERIAL_MOSS] = 1.4f,   [MATERIAL_SOIL] = 1.6f,     [MATERIAL_STONE] = 2.6f,
        [MATERIAL_SLATE] = 2.8f,  [MATERIAL_CHALK] = 2.2f,    [MATERIAL_SNOW] = 0.5f,
        [MATERIAL_WOOD] = 0.6f,   [MATERIAL_BIRCH] = 0.6f,    [MATERIAL_LEAVES] = 0.25f,
        [MATERIAL_LIME] = 0.25f,  [MATERIAL_PINE] = 0.25f,    [MATERIAL_PALM] = 0.25f,
        [MATERIAL_AMBER] = 0.25f, [MATERIAL_BLOSSOM] = 0.25f, [MATERIAL_MAPLE] = 0.25f,
        [MATERIAL_WATER] = 1,     [MATERIAL_LAVA] = 2.6f,     [MATERIAL_ICE] = 0.9f,
        [MATERIAL_WINDOW] = 2,    [MATERIAL_CHIMNEY] = 2,     [MATERIAL_BEACON] = 2,
    };
    assert(densities[what.finish.kind] > 0);
    return mix(densities[what.finish.kind], METAL_DENSITY, (float)what.finish.metal / 255);
}

/* ---- Measuring ---- */

/* Sums over the voxels of m, m p, and m p p'. */
typedef struct moments {
    double mass, first[3], second[3][3];
} moments;

static void add_moments(moments *sums, vec3s at, double mass) {
    sums->mass += mass;
    for (int i = 0; i < 3; i++) {
        sums->first[i] += mass * at.raw[i];
        for (int k = 0; k < 3; k++)
            sums->second[i][k] += mass * at.raw[i] * at.raw[k];
    }
}

/* By the parallel axis theorem. A unit cube's own moment is a sixth of its mass. */
static void set_mass(body *self, const moments *sums) {
    double spread[3][3];
    for (int i = 0; i < 3; i++) {
        self->centre.raw[i] = (float)(sums->first[i] / sums->mass);
        for (int k = 0; k < 3; k++)
            spread[i][k] = sums->second[i][k] - sums->first[i] * sums->first[k] / sums->mass;
    }
    double diagonal = spread[0][0] + spread[1][1] + spread[2][2] + sums->mass / 6;
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            self->state.inertia.raw[i][k] = (float)((i == k ? diagonal : 0) - spread[i][k]);
    self->state.mass = (float)sums->mass;
}

static buoy *buoy_holding(body *self, cell at) {
    int index = 0;
    for (int i = 0; i < 3; i++)
        index = index * BUOYS_ACROSS +
                (at.axis[i] - 1) * BUOYS_ACROSS / (self->shape->size.axis[i] - 2);
    return &self->buoys[index];
}

static bool measure_row(body *self, row_mask row, moments *sums) {
    const islet_world *shape = self->shape;
    uint32_t exposed = world_exposed_in_row(shape, row);
    if (!LIST_RESERVE(&shape->engine->memory, self->probes, CHUNK_SIDE))
        return false;
    FOR_EACH_BIT (bit, row.bits) {
        cell at = row_mask_cell(row, bit);
        vec3s centre = centre_of_cell(at);
        substance what = palette_substance(&shape->palette, world_get(shape, at));
        add_moments(sums, centre, self->density > 0 ? self->density : substance_density(what));
        buoy *block = buoy_holding(self, at);
        block->centre = glms_vec3_add(block->centre, centre);
        block->volume++;
        self->voxel_count++;
        if (exposed >> bit & 1)
            self->probes.items[self->probes.count++] = centre;
    }
    return true;
}

/* Works out all that follows from the shape. False when out of memory. */
static bool measure(body *self) {
    moments sums = {0};
    region rows = {.max = CELL(self->shape->grid.x, self->shape->size.y, self->shape->size.z)};
    FOR_EACH_CELL (at, rows) {
        row_mask row = world_whole_row(self->shape, at);
        if (row.bits != 0 && !measure_row(self, row, &sums))
            return false;
    }
    if (self->voxel_count == 0)
        return true;
    set_mass(self, &sums);
    for (buoy *block = self->buoys; block < self->buoys + BUOY_COUNT; block++)
        block->centre = glms_vec3_divs(block->centre, max_float(block->volume, 1));
    for (size_t i = 0; i < self->probes.count; i++)
        self->reach =
            max_float(self->reach, glms_vec3_distance(self->probes.items[i], self->centre) + 1);
    world_mark_all_dirty(self->shape);
    return true;
}

/* ---- Making ---- */

/* With room for a box of these sides, to be filled from `source`. */
static body *body_create(islet_engine *engine, const islet_world *source, cell sides,
                         float density) {
    body *self = NEW(&engine->memory, body);
    if (self)
        self->shape = world_create(engine, cell_add(sides, cell_scaled(RIM, 2)), NULL);
    if (!self || !self->shape) {
        memory_free(self);
        return NULL;
    }
    self->shape->is_model = source->is_model;
    self->density = density;
    return self;
}

void body_destroy(body *self) {
    if (!self)
        return;
    islet_world_destroy(self->shape);
    memory_free(self->probes.items);
    memory_free(self);
}

static bool copy_voxel(body *self, cell to, const islet_world *source, voxel value) {
    voxel own;
    return palette_find(&self->shape->palette, &self->shape->engine->memory,
                        palette_substance(&source->palette, value), &own, NULL) &&
           world_set(self->shape, to, own);
}

/* Puts the body where its own point `pivot` is at the position of `place`. */
static void stand_at(body *self, const rigid_pose *place, vec3s pivot) {
    rigid_transform to_world = pose_transform(place, pivot);
    self->state.pose = *place;
    self->state.pose.position = transform_point(&to_world, self->centre);
    self->anchor = self->state.pose;
}

static int longest_side(cell sides) {
    return max_int(sides.x, max_int(sides.y, sides.z));
}

bool body_could_hold(const row_mask_list *rows) {
    return rows->count <= ISLET_MAX_BODY_VOXELS && row_list_volume(rows) <= ISLET_MAX_BODY_VOXELS &&
           longest_side(region_sides(row_list_bounds(rows))) <= ISLET_MAX_BODY_SIDE;
}

static bool copy_rows(body *self, const islet_world *source, const row_mask_list *rows,
                      cell offset) {
    for (size_t i = 0; i < rows->count; i++)
        FOR_EACH_BIT (bit, rows->items[i].bits) {
            cell at = row_mask_cell(rows->items[i], bit);
            if (!copy_voxel(self, cell_add(at, offset), source, world_get(source, at)))
                return false;
        }
    return true;
}

body *body_of_rows(const islet_world *source, const row_mask_list *rows, const rigid_pose *place,
                   float density) {
    region bounds = row_list_bounds(rows);
    cell offset = cell_sub(RIM, bounds.min);
    body *self = body_create(source->engine, source, region_sides(bounds), density);
    if (!self || !copy_rows(self, source, rows, offset) || !measure(self)) {
        body_destroy(self);
        return NULL;
    }
    self->home = cell_scaled(offset, -1);
    stand_at(self, place, cell_to_vec3(offset));
    return self;
}

/* ---- From a model ---- */

/* One voxel of the model at a scale: solid if a third or more of what it stands for is. */
static voxel resample(const islet_world *model, float scale, cell at) {
    region under;
    for (int i = 0; i < 3; i++) {
        float middle = ((float)at.axis[i] + 0.5f) / scale, half = max_float(0.5f / scale, 0.5f);
        under.min.axis[i] = (int)(middle - half + 0.5f);
        under.max.axis[i] = max_int((int)(middle + half + 0.5f), under.min.axis[i] + 1);
    }
    voxel highest = AIR;
    int64_t solid = 0;
    region inside = region_overlap(under, world_region(model));
    FOR_EACH_CELL (from, inside) {
        voxel value = world_get(model, from);
        solid += value != AIR;
        highest = value != AIR ? value : highest;
    }
    return 3 * solid >= region_volume(under) ? highest : AIR;
}

static bool copy_scaled(body *self, const islet_instance *placed, region cells, cell offset) {
    FOR_EACH_CELL (at, cells) {
        voxel value = resample(placed->model, placed->scale, at);
        if (value != AIR && !copy_voxel(self, cell_add(at, offset), placed->model, value))
            return false;
    }
    return true;
}

static bool check_desc(const islet_body_desc *desc, islet_error *error) {
    const islet_instance *placed = &desc->instance;
    float turn = quaternion_length(placed->rotation);
    if (!placed->model)
        return fail(error, ISLET_ERROR_ARGUMENT, "a body's model is NULL");
    if (!is_in_range(placed->position) || !is_in_range(placed->pivot) ||
        !is_in_range(desc->velocity) || !is_in_range(desc->spin))
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "a body's position, pivot, velocity and spin must be within +/-%d",
                    LARGEST_PART);
    if (!(turn > 1e-6f && turn < 1e6f))
        return fail(error, ISLET_ERROR_ARGUMENT, "a body's rotation must be finite, and not zero");
    if (!(placed->scale >= 0.01f && placed->scale <= ISLET_MAX_BODY_SIDE))
        return fail(error, ISLET_ERROR_LIMIT, "a body's scale is %g, outside 0.01 to %d",
                    (double)placed->scale, ISLET_MAX_BODY_SIDE);
    return desc->density == 0 || (desc->density >= 0.05f && desc->density <= 100) ||
           fail(error, ISLET_ERROR_LIMIT, "a body's density is %g, outside 0.05 to 100",
                (double)desc->density);
}

static region scaled_bounds(const islet_instance *placed) {
    region bounds = world_solid_bounds(placed->model);
    for (int i = 0; i < 3; i++) {
        bounds.min.axis[i] = (int)((float)bounds.min.axis[i] * placed->scale);
        bounds.max.axis[i] = (int)ceilf((float)bounds.max.axis[i] * placed->scale);
    }
    return bounds;
}

static bool check_volume(int voxel_count, islet_error *error) {
    return (voxel_count > 0 && voxel_count <= ISLET_MAX_BODY_VOXELS) ||
           fail(error, ISLET_ERROR_LIMIT, "at its scale a body has %d voxels, outside 1 to %d",
                voxel_count, ISLET_MAX_BODY_VOXELS);
}

static bool fill_from_desc(body *self, const islet_body_desc *desc, region cells,
                           islet_error *error) {
    const islet_instance *placed = &desc->instance;
    cell offset = cell_sub(RIM, cells.min);
    if (!self || !copy_scaled(self, placed, cells, offset) || !measure(self))
        return fail_memory(error, "the body");
    if (!check_volume(self->voxel_count, error))
        return false;
    rigid_pose place = {.position = vec3_from(placed->position)};
    memcpy(place.rotation, placed->rotation, sizeof place.rotation);
    pose_normalise(&place);
    self->is_permanent = desc->is_permanent;
    self->look = *placed;
    self->look_pivot = vec3_muladd(cell_to_vec3(offset), vec3_from(placed->pivot), placed->scale);
    stand_at(self, &place, self->look_pivot);
    self->state.velocity = vec3_from(desc->velocity);
    self->state.spin = vec3_from(desc->spin);
    body_limit_speed(self);
    return true;
}

body *body_of_desc(islet_engine *engine, const islet_body_desc *desc, islet_error *error) {
    if (!check_desc(desc, error))
        return NULL;
    region cells = scaled_bounds(&desc->instance);
    int side = longest_side(region_sides(cells));
    if (side > ISLET_MAX_BODY_SIDE) {
        error_set(error, ISLET_ERROR_LIMIT, "at its scale a body is %d voxels long, over %d", side,
                  ISLET_MAX_BODY_SIDE);
        return NULL;
    }
    body *self = body_create(engine, desc->instance.model, region_sides(cells), desc->density);
    if (fill_from_desc(self, desc, cells, error))
        return self;
    body_destroy(self);
    return NULL;
}

/* ---- Where it is, and how it moves ---- */

region body_bounds(const body *self, const rigid_pose *pose) {
    rigid_transform to_world = pose_transform(pose, self->centre);
    cell size = self->shape->size;
    vec3s half = VEC3((float)size.x / 2, (float)size.y / 2, (float)size.z / 2);
    vec3s middle = transform_point(&to_world, half), extent = {{0}};
    for (int i = 0; i < 3; i++)
        extent = vec3_muladd(extent, glms_vec3_abs(to_world.basis.col[i]), half.raw[i] - 1);
    return (region){cell_holding(glms_vec3_sub(middle, extent)),
                    cell_add(cell_holding(glms_vec3_add(middle, extent)), CELL(1, 1, 1))};
}

float body_water_surface(const body *self, const islet_world *world, int depth) {
    int level = water_level(world, cell_holding(self->state.pose.position), depth);
    return sea_surface(world) + (float)(level - world->sea_level);
}

islet_instance body_instance(const body *self) {
    islet_instance shown = self->look;
    vec3s position = self->state.pose.position;
    if (self->is_permanent) {
        rigid_transform to_world = body_transform(self);
        position = transform_point(&to_world, self->look_pivot);
    } else {
        shown = (islet_instance){.model = self->shape, .scale = 1};
        for (int i = 0; i < 3; i++) {
            shown.pivot[i] = self->centre.raw[i];
            shown.grain_origin[i] = (int16_t)self->home.axis[i];
        }
    }
    memcpy(shown.position, position.raw, sizeof shown.position);
    memcpy(shown.rotation, self->state.pose.rotation, sizeof shown.rotation);
    return shown;
}

void body_push(body *self, vec3s impulse, vec3s moment) {
    rigid_state *state = &self->state;
    mat3s basis = pose_basis(&state->pose), inertia = state->inertia;
    glm_mat3_scale(inertia.raw, 1 / state->mass); /* or its determinant could overflow */
    vec3s own = glms_mat3_mulv(glms_mat3_transpose(basis), moment);
    vec3s turn = glms_mat3_mulv(basis, glms_mat3_mulv(glms_mat3_inv(inertia), own));
    state->velocity = vec3_muladd(state->velocity, impulse, 1 / state->mass);
    state->spin = vec3_muladd(state->spin, turn, 1 / state->mass);
    body_limit_speed(self);
}

void body_limit_speed(body *self) {
    self->state.velocity = vec3_limited(self->state.velocity, TOP_SPEED);
    self->state.spin = vec3_limited(self->state.spin, TOP_SPEED / max_float(self->reach, 4));
}
