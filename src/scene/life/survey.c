/* Reads each column of chunks again when it changes, and then adds the columns up. */
#include "scene/life/survey.h"

#include "scene/camera.h"

land_survey *survey_create(const islet_world *world) {
    allocator *memory = &world->engine->memory;
    land_survey *survey = NEW(memory, land_survey);
    if (!survey)
        return NULL;
    for (int i = 0; i < BEARINGS; i++) {
        float angle = 2 * PI * (float)i / BEARINGS;
        survey->bearings[i] = VEC3(cosf(angle), 0, sinf(angle));
    }
    survey->columns = NEW_ARRAY(memory, column_survey, world_column_count(world));
    if (dirty_list_init(&survey->changes, world, DIRTY_COLUMNS) && survey->columns)
        return survey;
    survey_destroy(survey);
    return NULL;
}

void survey_destroy(land_survey *survey) {
    if (!survey)
        return;
    dirty_list_free(&survey->changes);
    memory_free(survey->columns);
    memory_free(survey);
}

static land_extent no_land(void) {
    land_extent extent = {0};
    for (int i = 0; i < BEARINGS; i++)
        extent.reach[i] = -INFINITY;
    return extent;
}

/* ---- One column of chunks ---- */

/* Only the two ends of a row can be on the hull. */
static void measure_row(const land_survey *survey, land_extent *extent, cell start, uint32_t row) {
    float west = (float)(start.x + lowest_bit(row)), east = (float)(start.x + highest_bit(row) + 1);
    for (int i = 0; i < BEARINGS; i++) {
        vec3s along = survey->bearings[i];
        float reach =
            along.x * (along.x > 0 ? east : west) + along.z * (float)(start.z + (along.z > 0));
        extent->reach[i] = max_float(extent->reach[i], reach);
    }
}

static void measure_coast(const land_survey *survey, land_extent *extent, cell position) {
    const islet_world *world = survey->changes.world;
    uint32_t rows[CHUNK_SIDE] = {0};
    for (int y = max_int(world->sea_level - 1, 0); y < world->size.y; y++) {
        const chunk *part = world_chunk(world, CELL(position.x, y >> CHUNK_SHIFT, position.z));
        for (int z = 0; z < CHUNK_SIDE && !chunk_is_air(part); z++)
            rows[z] |= chunk_row(part, y & CHUNK_MASK, z);
    }
    for (int z = 0; z < CHUNK_SIDE; z++)
        if (rows[z] != 0)
            measure_row(survey, extent, cell_step(chunk_region(position).min, 2, z), rows[z]);
}

static bool is_mark(voxel_finish finish) {
    material kind = finish.kind;
    return kind == MATERIAL_CHIMNEY || kind == MATERIAL_BEACON;
}

static int count_sides_on(const islet_world *world, cell at, material kind) {
    int count = 0;
    for (int way = 0; way < WAY_COUNT; way++)
        count += world_material(world, cell_along(at, way, 1)) == kind;
    return count;
}

/* A chimney draws only with air above it. A vent is a patch of chimney that lies in lava. Its rim
 * stands for it, and the rest has chimney on all four sides, and so is not taken for a house's. */
static void note_mark(const islet_world *world, column_survey *column, cell at) {
    material kind = world_material(world, at);
    if (kind == MATERIAL_CHIMNEY && world_get(world, cell_above(at)) != AIR)
        return;
    if (kind == MATERIAL_CHIMNEY && count_sides_on(world, at, MATERIAL_LAVA) > 0) {
        vec3s top = glms_vec3_add(cell_to_vec3(at), VEC3(0.5f, 1, 0.5f));
        column->extent.vent_sum = glms_vec3_add(column->extent.vent_sum, top);
        column->extent.vent_count++;
    } else if (column->mark_count < MARKS_PER_COLUMN && count_sides_on(world, at, kind) < 4) {
        column->marks[column->mark_count].at = at;
        column->marks[column->mark_count++].kind = kind;
    }
}

static bool survey_column(void *context, cell position, int worker) {
    (void)worker;
    const land_survey *survey = context;
    const islet_world *world = survey->changes.world;
    column_survey *column = &survey->columns[world_chunk_index(world, position)];
    *column = (column_survey){.extent = no_land()};
    measure_coast(survey, &column->extent, position);
    /* From the top, so that a lighthouse is noted before the houses at its foot. */
    for (position.y = world->grid.y - 1; position.y >= 0; position.y--) {
        const chunk *part = world_chunk(world, position);
        if (!chunk_has_finish(part, &world->palette, is_mark))
            continue;
        for (int row = CHUNK_SIDE * CHUNK_SIDE - 1; row >= 0; row--) {
            int y = row / CHUNK_SIDE, z = row % CHUNK_SIDE;
            FOR_EACH_BIT (x, chunk_row(part, y, z))
                if (is_mark(world->palette.finishes[chunk_get(part, x, y, z)]))
                    note_mark(world, column, cell_add(chunk_region(position).min, CELL(x, y, z)));
        }
    }
    return true;
}

/* ---- The whole world ---- */

static void add_column(land_survey *survey, const column_survey *column) {
    land_extent *whole = &survey->extent;
    for (int i = 0; i < BEARINGS; i++)
        whole->reach[i] = max_float(whole->reach[i], column->extent.reach[i]);
    whole->vent_sum = glms_vec3_add(whole->vent_sum, column->extent.vent_sum);
    whole->vent_count += column->extent.vent_count;
    for (int i = 0; i < column->mark_count; i++) {
        if (column->marks[i].kind == MATERIAL_CHIMNEY && survey->chimney_count < MAX_CHIMNEYS)
            survey->chimneys[survey->chimney_count++] = column->marks[i].at;
        if (column->marks[i].kind == MATERIAL_BEACON && survey->beacon_count < MAX_BEACONS)
            survey->beacons[survey->beacon_count++] = column->marks[i].at;
    }
}

void survey_step(land_survey *survey, int limit) {
    if (dirty_list_is_empty(&survey->changes))
        return;
    dirty_list_rebuild(&survey->changes, limit, survey_column, survey); /* which cannot fail */
    if (!dirty_list_is_empty(&survey->changes))
        return;
    survey->extent = no_land();
    survey->chimney_count = survey->beacon_count = 0;
    for (int i = 0; i < world_column_count(survey->changes.world); i++)
        add_column(survey, &survey->columns[i]);
}
