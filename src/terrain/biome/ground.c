/* What each column is made of, and what could grow on it, from its height, slope, aspect and
 * moisture. */
#include "terrain/biome/land.h"

#include "terrain/biome/noise_rows.h"
#include "terrain/chunk_ground.h"

enum { KEY_PATCH = 50, KEY_CREEPERS, KEY_WOODS, KEY_STRATA, KEY_GLOW };
enum { NOISE_PATCH, NOISE_WOODS, NOISE_COUNT };

bool ground_choose_entries(land *self, islet_world *world, islet_error *error) {
    for (paint each = 0; each < PAINT_COUNT; each++) {
        voxel entry = AIR;
        /* Only a volcano gets these, as a palette with glow in it costs every frame. */
        bool is_unused = each >= PAINT_LAVA && self->crater_radius == 0;
        if (!is_unused && !palette_find(&world->palette, self->memory,
                                        paint_substance(self->scheme, each), &entry, error))
            return false;
        assert(entry <= UINT8_MAX);
        self->entries[each] = (uint8_t)entry;
    }
    return true;
}

static int lowest_neighbour(const land *self, int x, int z) {
    return min_int(min_int(land_top(self, x - 1, z), land_top(self, x + 1, z)),
                   min_int(land_top(self, x, z - 1), land_top(self, x, z + 1)));
}

/* Whether any of the four columns `reach` away has a cover from `first` to `last`. */
static bool has_cover_near(const land *self, int x, int z, int reach, int first, int last) {
    for (int way = 0; way < WAY_COUNT; way++) {
        cell other = cell_along(CELL(x, 0, z), way, reach);
        if (land_holds(self, other.x, other.z) && *land_cover(self, other.x, other.z) >= first &&
            *land_cover(self, other.x, other.z) <= last)
            return true;
    }
    return false;
}

/* ---- Columns with a cover ---- */

/* White where it falls, and where it lands. */
static paint water_paint(const land *self, int x, int z, int top) {
    int highest = top;
    for (int face = 0; face < FACE_COUNT; face++) {
        cell other = cell_add(CELL(x, 0, z), face_normal(face));
        if (land_holds(self, other.x, other.z) &&
            cover_is_liquid(*land_cover(self, other.x, other.z)))
            highest = max_int(highest, land_top(self, other.x, other.z));
    }
    if (highest - top > 1)
        return PAINT_FOAM;
    bool is_deep = *land_cover(self, x, z) == COVER_LAKE &&
                   !has_cover_near(self, x, z, 2, COVER_NATURAL, COVER_RIVER);
    return is_deep ? PAINT_LAKE : PAINT_STREAM;
}

static paint cover_paint(const land *self, int x, int z, int top) {
    point at = point_of_column(x, z);
    switch (*land_cover(self, x, z)) {
    case COVER_LAVA:
        if (point_distance(at, self->peak) < 0.12f * self->crater_radius + 0.6f)
            return PAINT_VENT;
        return gradient_noise(self->key + KEY_GLOW, at, 3.1f) > 0.15f ? PAINT_BRIGHT_LAVA
                                                                      : PAINT_LAVA;
    case COVER_CRUST:
        return PAINT_CRUST;
    case COVER_BASALT:
        return top % 2 ? PAINT_BASALT : PAINT_PALE_BASALT;
    case COVER_ICE:
        if (top <= self->sea_level + 1)
            return PAINT_SNOW;
        return fabsf(gradient_noise(self->key + KEY_GLOW, (point){0.35f * at.x, at.z}, 3)) < 0.13f
                   ? PAINT_DEEP_ICE
                   : PAINT_ICE;
    default:
        return water_paint(self, x, z, top);
    }
}

/* ---- Natural ground ---- */

typedef struct conditions {
    point at;
    float height;       /* above the sea */
    float altitude;     /* from 0 to 1 at the summit, give or take the patches and the aspect */
    float steepness;    /* 1 is all that soil can hold */
    float patch, woods; /* slow noise */
} conditions;

/* Slow noise, for a run of columns in one row. */
typedef struct noise_run {
    int first;
    float values[NOISE_COUNT][ROW_RUN];
} noise_run;

static void sample_run(const land *self, cell first, int count, noise_run *run) {
    const noise_layer layers[NOISE_COUNT] = {
        {lattice_hash(self->key, KEY_PATCH, 0), 11 * self->scale, 2.5f * self->scale},
        {lattice_hash(self->key, KEY_WOODS, 0), 24 * self->scale, 8}};
    run->first = first.x;
    KERNEL_FOR(self->cpu, sample_noise)(layers, NOISE_COUNT, first, count, run->values);
}

static conditions conditions_at(const land *self, const noise_run *run, int x, int z) {
    conditions here = {point_of_column(x, z), land_height_near(self, x, z) - (float)self->sea_level,
                       .patch = run->values[NOISE_PATCH][x - run->first],
                       .woods = run->values[NOISE_WOODS][x - run->first]};
    point rise = {land_height_near(self, x + 1, z) - land_height_near(self, x - 1, z),
                  land_height_near(self, x, z + 1) - land_height_near(self, x, z - 1)};
    float slope = point_length(rise) / 2, northward = rise.z / 2 / (slope + 0.3f);

    here.steepness = slope / self->biome->steepest_soil;
    here.altitude = here.height / self->summit + 0.1f * here.patch + 0.05f * northward;
    return here;
}

static locale sea_locale(const land *self, const conditions *here, int top) {
    bool is_reef = here->patch > 0.12f && here->height < -1.4f;
    bool is_shallow =
        top > 0 && here->height < -1.6f && here->height > -0.62f * (float)self->sea_level;
    paint surface = here->steepness > 1.2f ? PAINT_ROCK : is_reef ? PAINT_REEF : PAINT_SEA_BED;
    return (locale){top, surface, is_shallow && is_reef ? HABITAT_SHALLOWS : HABITAT_NONE};
}

/* Woods keep to damp ground and to patches, and leave the flood plains and the village open. */
static locale green_locale(const land *self, const conditions *here, int x, int z, int top) {
    const biome *kind = self->biome;
    float moisture = min_float(grid_sample(&self->moisture, here->at), 1.2f);
    float damp = 1.3f * (moisture - 0.3f) + mix(0.6f, 0.25f, kind->thirst) * here->patch -
                 0.85f * kind->thirst;
    bool is_bank = has_cover_near(self, x, z, 1, COVER_RIVER, COVER_LAKE) ||
                   has_cover_near(self, x, z, 2, COVER_LAKE, COVER_LAKE);
    if (is_bank)
        return (locale){top, PAINT_LUSH, HABITAT_BANK};
    if (here->altitude > kind->tree_line)
        return (locale){top,
                        here->altitude > kind->tree_line + 0.1f - 0.2f * here->patch ? PAINT_UPLAND
                                                                                     : PAINT_DRY,
                        HABITAT_BARREN};
    float cleared = smoothstep(24 * sqrtf(self->scale), 8, point_distance(here->at, self->harbour));
    float wooded = here->woods + 0.5f * damp + 0.3f * min_float(here->steepness, 0.6f) +
                   1.6f * (self->woods - 0.5f) - 0.7f * cleared -
                   0.5f * smoothstep(0.7f, 1, here->altitude / kind->tree_line);
    if (wooded > 0 && damp > -0.55f)
        return (locale){top, PAINT_WOODLAND,
                        here->altitude > 0.45f * kind->tree_line ? HABITAT_HIGH_WOOD
                                                                 : HABITAT_LOW_WOOD};
    return (locale){top,
                    damp > 0.22f    ? PAINT_LUSH
                    : damp > -0.22f ? PAINT_GRASS
                                    : PAINT_DRY,
                    HABITAT_OPEN};
}

static locale natural_locale(const land *self, const noise_run *run, int x, int z, int top) {
    conditions here = conditions_at(self, run, x, z);
    if (top < self->sea_level)
        return sea_locale(self, &here, top);
    float steepness =
        here.steepness * (1 + 0.5f * max_float(here.altitude - 0.4f, 0)) + 0.15f * here.patch;
    if (here.altitude > self->scheme->snow_line && here.height > 1.5f &&
        here.steepness < 1.25f + 0.4f * (here.altitude - self->scheme->snow_line)) {
        locale snowy = green_locale(self, &here, x, z, top);
        snowy.surface = PAINT_SNOW;
        return snowy;
    }
    if (steepness > 1)
        return (locale){top, steepness < 1.12f && here.altitude > 0.25f ? PAINT_SCREE : PAINT_ROCK,
                        HABITAT_NONE};
    if (here.height < 1.75f + 0.4f * here.patch &&
        grid_sample(&self->coast, here.at) < 1.5f * self->biome->beach_width * sqrtf(self->scale))
        return (locale){top, PAINT_BEACH, top > self->sea_level ? HABITAT_BEACH : HABITAT_NONE};
    return green_locale(self, &here, x, z, top);
}

static locale locale_in_run(const land *self, const noise_run *run, int x, int z) {
    int top = land_top(self, x, z), own = *land_cover(self, x, z);
    if (top == 0)
        return (locale){0};
    if (own != COVER_NATURAL && own != COVER_BUILT)
        return (locale){top, cover_paint(self, x, z, top), HABITAT_NONE};
    locale found = natural_locale(self, run, x, z, top);
    found.habitat = own == COVER_NATURAL ? found.habitat : HABITAT_NONE;
    return found;
}

locale ground_locale(const land *self, int x, int z) {
    noise_run run;
    sample_run(self, CELL(x, 0, z), 1, &run);
    return locale_in_run(self, &run, x, z);
}

/* ---- Voxels ---- */

/* Green that hangs down a cliff in ragged curtains. */
static void hang_creepers(const land *self, int x, int z, column_layers *column) {
    float growth = 0.45f + gradient_noise(self->key + KEY_CREEPERS, point_of_column(x, z),
                                          3.5f * sqrtf(self->scale));
    if (growth < 0.1f)
        return;
    column->surface = self->entries[PAINT_LUSH];
    column->beneath = self->entries[growth > 0.6f ? PAINT_WOODLAND : PAINT_LUSH];
    column->depth = (int)(min_float(growth, 0.9f) * (float)column->banded);
}

/* Water that shows from the side is a waterfall. */
static void deepen_cover(const land *self, int own, paint surface, column_layers *column) {
    paint beneath = own == COVER_ICE                          ? PAINT_DEEP_ICE
                    : own <= COVER_LAKE && column->banded > 0 ? PAINT_FOAM
                                                              : surface;
    column->beneath = self->entries[beneath == PAINT_VENT ? PAINT_LAVA : beneath];
    column->depth = max_int(column->banded, surface == PAINT_LAKE ? 3 : own == COVER_ICE ? 6 : 0);
}

/* Whatever shows on a column's sides is banded rock, or else all of the cover. */
static column_layers layers_of(const land *self, const noise_run *run, int x, int z) {
    locale here = locale_in_run(self, run, x, z);
    if (here.top == 0)
        return (column_layers){0};
    int bare = max_int(here.top - 1 - lowest_neighbour(self, x, z), 0),
        own = *land_cover(self, x, z);
    const uint8_t *entries = self->entries;
    column_layers column = {here.top, entries[here.surface], entries[PAINT_SOIL], 1 + (bare < 3),
                            bare};
    if (own != COVER_NATURAL && own != COVER_BUILT) {
        deepen_cover(self, own, here.surface, &column);
    } else if (here.surface == PAINT_ROCK) {
        column.surface = column.beneath = BANDED_ROCK;
        if (self->biome->has_creepers && here.top > self->sea_level + 4)
            hang_creepers(self, x, z, &column);
    } else if (here.surface <= PAINT_REEF || here.surface == PAINT_SCREE ||
               here.surface == PAINT_SNOW || (here.surface == PAINT_DRY && self->biome->is_sandy)) {
        column.beneath = bare > 1 ? BANDED_ROCK : column.surface;
    } else if (bare == 1 || (bare > 0 && self->biome->has_creepers)) {
        column.beneath = column.surface; /* so that a steep meadow stays green */
        column.depth = min_int(bare, 3);
    }
    return column;
}

bool ground_fill(const land *self, islet_world *world, int chunk_x, int chunk_z) {
    chunk_ground area = {.lowest_bedrock = ISLET_MAX_HEIGHT,
                         .bedrock_entry = self->entries[PAINT_ROCK]};
    region columns = world_columns_of(world, chunk_x, chunk_z);
    noise_run run = {0};
    FOR_EACH_CELL (at, columns) {
        if (at.x == columns.min.x)
            sample_run(self, at, CHUNK_SIDE, &run);
        chunk_ground_set(&area, at.x & CHUNK_MASK, at.z & CHUNK_MASK,
                         layers_of(self, &run, at.x, at.z));
    }
    if (region_volume(columns) < CHUNK_SIDE * CHUNK_SIDE)
        area.lowest_bedrock = 0;
    int thickness = 1 + (int)self->scale;
    for (int y = max_int(area.lowest_bedrock, 0); y < area.highest_top; y++)
        area.strata[y] =
            self->entries[PAINT_ROCK +
                          (lattice_hash(self->key + KEY_STRATA, 0, y / thickness) >> 30)];
    return chunk_ground_fill(&area, world, chunk_x, chunk_z);
}
