/* Landforms that erosion does not make, each stamped on the heights where it belongs. */
#include "terrain/biome/land.h"

enum { KEY_RIM = 30, KEY_FLOE, KEY_PACK, KEY_COLUMN, KEY_GLACIER };

static void raise_column(const land *self, cell column, float height, ground_cover kind) {
    float *ground = land_height(self, column.x, column.z);
    height = min_float(height, (float)self->height - 1);
    if (height <= *ground)
        return;
    *ground = height;
    *land_cover(self, column.x, column.z) = (uint8_t)kind;
}

float land_roundness(const land *self, point centre, float radius, cell column) {
    point at = point_of_column(column.x, column.z);
    return point_distance(at, centre) / radius *
           (1 + 0.24f * fractal(self->key + KEY_RIM, at, 1.1f * radius + 1, 3));
}

/* ---- Spires ---- */

static void add_spire(const land *self, point centre, float radius, float height) {
    const spire_rule *rule = &self->biome->spires;
    float foot =
        max_float(land_height_near(self, (int)centre.x, (int)centre.z), (float)self->sea_level);
    float top =
        min_float(foot + height, (float)self->sea_level + 1.05f * max_float(self->summit, height));
    region columns = land_columns_round(self, centre, 2.2f * radius);
    FOR_EACH_CELL (column, columns) {
        float out = land_roundness(self, centre, radius, column),
              ground = *land_height(self, column.x, column.z);
        float wall = smoothstep(1.05f, 0.9f - 0.3f * rule->roundness, out) *
                     (1 - 0.4f * rule->roundness * out * out);
        float apron = rule->is_ice ? 0 : 0.18f * smoothstep(1.7f, 0.8f, out);
        raise_column(self, column, mix(ground, top, max_float(wall, apron)),
                     rule->is_ice ? COVER_ICE : COVER_NATURAL);
    }
}

static void add_spires(const land *self) {
    const spire_rule *rule = &self->biome->spires;

    int wanted = (int)(random_within(land_chance(self, SALT_SPIRE, -1), 0, rule->count) *
                       self->crowd * sqrtf(self->crowd));
    for (int attempt = 0, tries = 60 * wanted; attempt < tries && wanted > 0; attempt++) {
        random_key key = land_chance(self, SALT_SPIRE, attempt);
        point at = {random_range(key, 0, 0, (float)self->size),
                    random_range(key, 1, 0, (float)self->size)};
        float inland = grid_sample(&self->coast, at) / self->scale,
              bulk = random_range(key, 2, 0, 1);
        bool is_stack = rule->coast.high < 0 && !rule->is_ice;
        if (inland < rule->coast.low || inland > rule->coast.high ||
            land_outwardness(self, at) > 0.84f ||
            point_distance(at, self->harbour) < 27 * self->scale ||
            (is_stack && grid_sample(&self->cliffs, at) < 0.4f))
            continue;
        add_spire(self, at, self->scale * mix(rule->radius.low, rule->radius.high, bulk),
                  self->scale * mix(rule->height.low, rule->height.high,
                                    bulk * random_range(key, 3, 0.6f, 1)));
        wanted--;
    }
}

/* ---- Ice ---- */

/* Thick enough to stand on the sea bed, so that nothing floats. The way to the harbour is open. */
static void add_floes(const land *self) {
    float spacing = 7 * sqrtf(self->scale), reach = 22 * self->scale;
    region all = {.max = CELL(self->size, 1, self->size)};
    FOR_EACH_CELL (column, all) {
        point at = point_of_column(column.x, column.z);
        float offshore = -self->coast.values[grid_index(&self->coast, at)];
        if (offshore < 0 || offshore > reach + spacing)
            continue;
        voronoi_cell floe = voronoi_at(self->key + KEY_FLOE, at, spacing, 0.42f);
        float out = -grid_sample(&self->coast, floe.site) / reach;
        float pack = 0.55f - 0.7f * out +
                     0.8f * gradient_noise(self->key + KEY_PACK, floe.site, 34 * self->scale);
        if (out > 0.1f && out < 1 && hash_between(floe.hash, 0, 1) < pack &&
            floe.margin > 1.5f + 2 * out && land_outwardness(self, floe.site) < 0.9f &&
            point_distance(floe.site, self->harbour) > 26 * self->scale)
            raise_column(self, column, (float)self->sea_level + 0.7f, COVER_ICE);
    }
}

static point highest_place(const land *self) {
    int highest = 0;
    for (int i = 0; i < grid_area(&self->rise); i++)
        highest = self->rise.values[i] > self->rise.values[highest] ? i : highest;
    return grid_point(&self->rise, highest);
}

/* The bit of shore that is nearest to a place, among those south of it and away from the harbour.
 */
static point snout_for(const land *self, point head) {
    point best = head;
    float least = INFINITY;
    for (int i = 0; i < grid_area(&self->coast); i++) {
        point at = grid_point(&self->coast, i);
        float cost = fabsf(point_distance(at, head) - 48 * self->scale) - 0.6f * (at.z - head.z) +
                     4 * fabsf(self->coast.values[i] + 2 * self->scale) +
                     3 * max_float(34 * self->scale - line_distance(self->harbour, head, at), 0);
        best = cost < least ? at : best;
        least = min_float(cost, least);
    }
    return best;
}

/* It grinds a trough from below the summit to the sea, where it ends in a wall. */
static void add_glacier(const land *self) {
    point head = highest_place(self), snout = snout_for(self, head),
          way = point_muladd(snout, head, -1);
    float radius = 7.5f * self->scale, wall = 3.5f * self->scale;
    head = point_muladd(head, way, 0.3f);
    region columns = region_union(land_columns_round(self, head, 3 * radius),
                                  land_columns_round(self, snout, 3 * radius));
    FOR_EACH_CELL (column, columns) {
        point at = point_of_column(column.x, column.z), bent = at;
        bent.x += 0.8f * radius * gradient_noise(self->key + KEY_GLACIER, at, 5 * radius);
        float along = line_share(bent, head, snout),
              *height = land_height(self, column.x, column.z);
        float out = line_distance(bent, head, snout) / radius *
                    (1 + 0.15f * gradient_noise(self->key + KEY_RIM, at, 4));
        float ice = (float)self->sea_level + wall * (1 - 0.3f * out * out) +
                    0.42f * self->summit * (1 - along) * (1.3f - along) / 1.3f;
        if (out < 1 && land_outwardness(self, at) < 0.97f) {
            *height = min_float(ice, (float)self->height - 1);
            *land_cover(self, column.x, column.z) = COVER_ICE;
        } else if (out < 1.9f && *height > (float)self->sea_level) {
            *height = min_float(mix(*height, ice + 1.5f * radius * (out - 1),
                                    smoothstep(1.9f, 1.1f, out) * (1 - 0.6f * along)),
                                (float)self->height - 1);
        }
    }
}

/* ---- Volcanoes ---- */

/* Six-sided columns that step down from a cliff into the sea. */
static void add_basalt(const land *self, int number) {
    point centre = self->harbour;
    for (int attempt = 0; attempt < 200 && point_distance(centre, self->harbour) < 32 * self->scale;
         attempt++) {
        random_key key = land_chance(self, SALT_BASALT, number * 200 + attempt);
        point at = {random_range(key, 0, 0.1f, 0.9f) * (float)self->size,
                    random_range(key, 1, 0.45f, 0.9f) * (float)self->size};
        centre = fabsf(grid_sample(&self->coast, at)) < 2 * self->scale ? at : centre;
    }
    float radius = 12 * self->scale;
    region columns = land_columns_round(
        self, centre, point_distance(centre, self->harbour) > radius ? radius + 4 : 0);
    FOR_EACH_CELL (column, columns) {
        voronoi_cell prism = voronoi_at(self->key + KEY_COLUMN, point_of_column(column.x, column.z),
                                        2.6f + 0.4f * self->scale, 0.1f);
        float inside = 1 - point_distance(prism.site, centre) / radius;
        float step =
            smoothstep(-0.6f * radius, 0.3f * radius, grid_sample(&self->coast, prism.site));
        if (inside > 0 && step > 0.02f)
            raise_column(self, column,
                         (float)self->sea_level +
                             9 * self->scale * step * min_float(4 * inside, 1) +
                             hash_between(prism.hash, 0, 4),
                         COVER_BASALT);
    }
}

void landforms_add(land *self) {
    if (self->biome->has_glacier)
        add_glacier(self);
    add_spires(self);
    if (self->biome->has_floes)
        add_floes(self);
    for (int i = 0; self->biome->has_basalt && i < 1 + (int)(self->scale / 2); i++)
        add_basalt(self, i);
}
