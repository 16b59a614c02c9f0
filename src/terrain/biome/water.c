/* Lakes and rivers, of water or of lava. A river follows the drainage of the finished ground, at
 * the level to which each cell would fill, so it can only descend. Where two liquids meet in a
 * column the lower wins, and so that holds where they cross too. */
#include "terrain/biome/land.h"

#include "base/min_heap.h"

enum { KEY_MEANDER_X = 40, KEY_MEANDER_Z };

/* The least catchment of a river, in square voxels at size 128, for a rain of 1. */
static const float SPRING_CATCHMENT = 210;

/* A drop of this much between two cells is taken all at once. */
static const float WATERFALL = 2.5f;

static void pour(const land *self, cell column, float level, ground_cover kind) {
    float *height = land_height(self, column.x, column.z), sea = (float)self->sea_level;
    uint8_t *own = land_cover(self, column.x, column.z);
    if (*height < sea || (cover_is_liquid(*own) && *height <= level))
        return;
    bool is_sea = level < sea + 0.5f;
    *height = is_sea ? sea - 1.4f : level;
    *own = is_sea ? COVER_NATURAL : (uint8_t)kind;
}

/* ---- Lakes ---- */

/* The ground eases to a low rim all round, so that a lake on a slope has a moraine and no wall. */
static void add_lake(const land *self, point centre, float radius, float level, float bank,
                     ground_cover kind) {
    region columns = land_columns_round(self, centre, 1.4f * (1 + bank) * radius);
    FOR_EACH_CELL (column, columns) {
        float out = land_roundness(self, centre, radius, column),
              *height = land_height(self, column.x, column.z);
        if (out < 1)
            pour(self, column, level, kind);
        else if (*height >= (float)self->sea_level &&
                 !cover_is_liquid(*land_cover(self, column.x, column.z)))
            *height = mix(*height, level + 0.8f, smoothstep(1 + bank, 1.05f, out));
    }
}

/* In a valley, where the ground is gentle and there is room. */
static int best_lake_site(const land *self, int number, float radius) {
    const drainage *flow = &self->flow;
    int best = -1;
    float most = 0;
    for (int attempt = 0; attempt < 240 && flow->count > 0; attempt++) {
        random_key key = land_chance(self, SALT_LAKE, number);
        int index = flow->order[(int)random_range(key, 8 + attempt, 0, (float)flow->count)];
        point at = grid_point(&self->rise, index);
        float level = flow->level[index], unevenness = 1;
        bool is_clear = self->coast.values[index] > 1.5f * radius + 2 && level > 1.6f &&
                        point_distance(at, self->harbour) > radius + 11 * self->scale &&
                        point_distance(at, self->peak) > 3 * self->crater_radius;
        for (int i = 0; is_clear && i < 9; i++) {
            int east = i % 3 - 1, south = i / 3 - 1;
            int x = (int)(at.x + 1.3f * radius * (float)east),
                z = (int)(at.z + 1.3f * radius * (float)south);
            is_clear = land_holds(self, x, z) && *land_cover(self, x, z) == COVER_NATURAL;
            float over = (land_height_near(self, x, z) - (float)self->sea_level - level) / radius;
            unevenness += over > 0 ? 0.5f * over : -2.5f * over;
        }
        float height_counts =
            self->biome->rain > 0 ? sqrtf(min_float(level, 0.3f * self->summit)) : 1 / level;
        float worth =
            is_clear ? sqrtf(flow->catchment[index]) * height_counts * at.z / unevenness : 0;
        best = worth > most ? index : best;
        most = max_float(worth, most);
    }
    return best;
}

static void add_caldera(const land *self) {
    float rim = INFINITY;
    for (int i = 0; i < 16; i++) {
        point at = point_muladd(self->peak, random_direction(land_chance(self, SALT_LAKE, -1 - i)),
                                self->crater_radius);
        rim = min_float(rim, land_height_near(self, (int)at.x, (int)at.z));
    }
    float level = max_float(rim - 0.22f * self->crater_radius, (float)self->sea_level + 2);
    add_lake(self, self->peak, 0.6f * self->crater_radius, level, 0.55f, COVER_LAVA);
}

/* A sinkhole, or an atoll's blue hole. */
static void add_round_pool(const land *self, point centre, float radius) {
    region columns = land_columns_round(self, centre, radius);
    FOR_EACH_CELL (column, columns)
        if (point_distance(point_of_column(column.x, column.z), centre) < radius &&
            !cover_is_liquid(*land_cover(self, column.x, column.z))) {
            *land_height(self, column.x, column.z) = 1;
            *land_cover(self, column.x, column.z) = COVER_NATURAL;
        }
}

void water_add_lakes(land *self) {
    if (self->crater_radius > 0)
        add_caldera(self);
    float count = random_within(land_chance(self, SALT_LAKE, 0), 0, self->biome->lakes);
    for (int number = 1; (float)number <= count * max_float(self->scale, 1); number++) {
        float radius = self->scale * random_range(land_chance(self, SALT_LAKE, number), 1, 4, 7.5f);
        int index = best_lake_site(self, number, radius);
        if (index >= 0)
            add_lake(self, grid_point(&self->rise, index), radius,
                     (float)(self->sea_level + (int)self->flow.level[index]), 1, COVER_LAKE);
    }
    int spot = best_lake_site(self, 0, 5 * self->scale);
    self->giant_tree = spot >= 0 ? grid_point(&self->rise, spot) : (point){0};
    if (self->surprise == SURPRISE_ROUND_POOL && (spot >= 0 || self->ring_radius > 0))
        add_round_pool(self,
                       spot >= 0
                           ? self->giant_tree
                           : point_muladd(self->peak, (point){0, 1}, 0.45f * self->ring_radius),
                       6 * self->scale);
}

/* ---- Rivers ---- */

/* A river between two cells. */
typedef struct reach {
    point from, to;
    float upper, lower; /* its levels there */
    float radius;
    ground_cover kind;
} reach;

typedef LIST(reach) reach_list;

/* Drawn toward its receiver, which rounds the grid's corners, and pushed about a little. */
static point channel_at(const land *self, int index) {
    point at = grid_point(&self->rise, index),
          next = grid_point(&self->rise, self->flow.receiver[index]);
    float spacing = self->rise.spacing;
    at = point_scaled(point_muladd(at, next, 1), 0.5f);
    point push = {gradient_noise(self->key + KEY_MEANDER_X, at, 3.3f * spacing),
                  gradient_noise(self->key + KEY_MEANDER_Z, at, 3.3f * spacing)};
    return point_muladd(at, push, 0.6f * spacing);
}

static float level_at(const land *self, int index) {
    return (float)self->sea_level + self->flow.level[self->flow.receiver[index]] - 0.4f;
}

static bool add_reach(const land *self, reach_list *all, int index, float radius,
                      ground_cover kind) {
    int below = self->flow.receiver[index];
    return APPEND(self->memory, *all,
                  (reach){channel_at(self, index), channel_at(self, below), level_at(self, index),
                          level_at(self, below), radius, kind});
}

static float spring_catchment(const land *self) {
    return SPRING_CATCHMENT * self->scale * self->scale / max_float(self->biome->rain, 0.3f);
}

/* A stream that would rise within sight of the shore is left out. */
static bool list_rivers(const land *self, reach_list *all) {
    const drainage *flow = &self->flow;
    float *is_wet = self->moisture.values, least = spring_catchment(self);
    for (int n = flow->count; self->biome->rain > 0 && n-- > 0;) {
        int index = flow->order[n];
        point at = grid_point(&self->rise, index);
        int own = *land_cover(self, (int)at.x, (int)at.z);
        bool rises = flow->catchment[index] >= least &&
                     self->coast.values[index] > 6 * self->scale && own == COVER_NATURAL;
        if (is_wet[index] == 0 && !rises &&
            !(own == COVER_LAKE && flow->catchment[index] > least / 4))
            continue;
        is_wet[index] = is_wet[flow->receiver[index]] = 1;
        float radius = 0.8f + 0.42f * sqrtf(self->scale) *
                                  max_float(sqrtf(flow->catchment[index] / least) - 0.8f, 0);
        if (!add_reach(self, all, index, min_float(radius, 2.2f * self->scale), COVER_RIVER))
            return false;
    }
    return true;
}

/* A cell outside the rim, from which the way down keeps clear of the harbour if any does. The first
 * two are on the front, one to each side. */
static int choose_breach(const land *self, int number) {
    int best = 0;
    float most = -1;
    for (int attempt = 0; attempt < 12; attempt++) {
        point way = random_direction(land_chance(self, SALT_LAVA, 12 * number + attempt));
        way.z = number < 2 ? fabsf(way.z) : way.z;
        way.x = number % 2 ? fabsf(way.x) : -fabsf(way.x);
        int start =
            grid_index(&self->rise, point_muladd(self->peak, way, 1.4f * self->crater_radius));
        float clearance = 16 * self->scale;
        int index = start;
        for (; self->flow.receiver[index] != index; index = self->flow.receiver[index])
            clearance =
                min_float(clearance, point_distance(grid_point(&self->rise, index), self->harbour));
        float worth = 4 * clearance + (number < 2 ? grid_point(&self->rise, index).z : 0);
        best = worth > most ? start : best;
        most = max_float(worth, most);
    }
    return best;
}

/* Each flow breaks through the rim, and then runs down as water would. */
static bool list_lava(const land *self, reach_list *all) {
    float lake = land_height_near(self, (int)self->peak.x, (int)self->peak.z),
          radius = 0.6f + 0.75f * self->scale;
    int count =
        (int)random_range(land_chance(self, SALT_LAVA, -1), 0, 1.6f, 3.5f + self->scale / 2);
    for (int i = 0; i < count; i++) {
        int index = choose_breach(self, i);
        size_t first = all->count;
        if (!APPEND(self->memory, *all,
                    (reach){self->peak, channel_at(self, index), lake, lake, radius, COVER_LAVA}))
            return false;
        for (; self->flow.receiver[index] != index; index = self->flow.receiver[index])
            if (!add_reach(self, all, index,
                           radius * (1 + 0.6f * smoothstep(6, 1, self->flow.level[index])),
                           COVER_LAVA))
                return false;
        for (reach *one = all->items + first; one < all->items + all->count; one++) {
            one->upper = min_float(one->upper, lake);
            one->lower = min_float(one->lower, lake);
        }
        if (all->count > first + 1)
            all->items[first].lower = all->items[first + 1].upper;
    }
    return true;
}

/* The level beside a column, and how far that is from the middle of the stream. */
static float level_beside(const reach *one, cell column, float *distance) {
    point at = point_of_column(column.x, column.z);
    float along = line_share(at, one->from, one->to);
    *distance = line_distance(at, one->from, one->to);
    bool falls = one->kind == COVER_RIVER && one->upper - one->lower > WATERFALL;
    return falls ? (along < 1 ? one->upper : one->lower) : mix(one->upper, one->lower, along);
}

static region columns_of(const land *self, const reach *one, float margin) {
    return region_union(land_columns_round(self, one->from, one->radius + margin),
                        land_columns_round(self, one->to, one->radius + margin));
}

static void cut_banks(const land *self, const reach *one) {
    float width = 2 + one->radius;
    region columns = columns_of(self, one, width);
    FOR_EACH_CELL (column, columns) {
        float distance, level = level_beside(one, column, &distance),
                        *height = land_height(self, column.x, column.z);
        float out = max_float(distance - one->radius, 0);
        uint8_t *own = land_cover(self, column.x, column.z);
        if (out > width || cover_is_liquid(*own) || *height < (float)self->sea_level)
            continue;
        float bank = clamp(*height, level - 0.5f * out, level + 0.7f + out);
        *height = mix(*height, max_float(bank, (float)self->sea_level),
                      smoothstep(width, 0.3f * width, out));
        if (one->kind == COVER_LAVA && out < 0.7f * width)
            *own = COVER_CRUST;
    }
}

static void fill_channel(const land *self, const reach *one) {
    region columns = columns_of(self, one, 0);
    FOR_EACH_CELL (column, columns) {
        float distance, level = level_beside(one, column, &distance);
        if (distance < one->radius)
            pour(self, column, level, one->kind);
    }
}

/* ---- Pools ----
 * Where channels overlap or graze a bend, a column may be left lower than its way out. A flood
 * from the sea and the lakes, lowest first, fills such a pool. What it does not reach dries up. */

enum { DEEPEST_POOL = 3, REACHED = 0x80 /* added to a cover, while the flood lasts */ };

static bool reach_column(const land *self, min_heap *front, cell column) {
    *land_cover(self, column.x, column.z) |= REACHED;
    column.y = land_top(self, column.x, column.z);
    return min_heap_push(front, self->memory, cell_key(column));
}

static bool is_outlet(const land *self, cell column) {
    bool meets_sea = false;
    for (int face = 0; face < FACE_COUNT; face++)
        meets_sea |= land_top(self, column.x + face_normal(face).x,
                              column.z + face_normal(face).z) < self->sea_level;
    return meets_sea || *land_cover(self, column.x, column.z) == COVER_LAKE ||
           point_distance(point_of_column(column.x, column.z), self->peak) < self->crater_radius;
}

static bool flood_upstream(const land *self, min_heap *front) {
    while (front->count > 0) {
        cell at = cell_with_key(min_heap_pop(front));
        int level = at.y;
        for (int face = 0; face < FACE_COUNT; face++) {
            cell next = cell_add(at, face_normal(face));
            if (!land_holds(self, next.x, next.z) ||
                !cover_is_liquid(*land_cover(self, next.x, next.z)) ||
                land_top(self, next.x, next.z) < level - DEEPEST_POOL)
                continue;
            float *height = land_height(self, next.x, next.z);
            *height = max_float(*height, (float)level - 0.4f);
            if (!reach_column(self, front, next))
                return false;
        }
    }
    return true;
}

static bool settle_pools(const land *self, const reach_list *all) {
    min_heap front = {0};
    bool done = true;
    for (size_t i = 0; i < all->count; i++) {
        region columns = columns_of(self, &all->items[i], 1);
        FOR_EACH_CELL (column, columns)
            if (cover_is_liquid(*land_cover(self, column.x, column.z)) && is_outlet(self, column))
                done = done && reach_column(self, &front, column);
    }
    done = done && flood_upstream(self, &front);
    memory_free(front.items);
    for (size_t i = 0; i < all->count; i++) {
        region columns = columns_of(self, &all->items[i], 0);
        FOR_EACH_CELL (column, columns) {
            uint8_t *own = land_cover(self, column.x, column.z);
            if (cover_is_liquid(*own))
                *own = *own == COVER_LAVA ? COVER_CRUST : COVER_NATURAL;
        }
    }
    for (size_t i = 0; i < (size_t)self->size * (size_t)self->size; i++)
        self->covers[i] &= REACHED - 1;
    return done;
}

/* Valleys are damp, and the shores of rivers and lakes wet. */
static void find_moisture(land *self) {
    for (int i = 0; i < grid_area(&self->moisture); i++) {
        point at = grid_point(&self->moisture, i);
        int own = *land_cover(self, (int)at.x, (int)at.z);
        float *wet = &self->moisture.values[i];
        *wet =
            own == COVER_LAKE
                ? 4
                : max_float(*wet, min_float(sqrtf(self->flow.catchment[i] / spring_catchment(self)),
                                            0.8f));
    }
    grid_blur(&self->moisture, 1 + (int)(2 * self->scale));
}

bool water_add_rivers(land *self) {
    reach_list all = {0};
    bool listed = list_rivers(self, &all) && (self->crater_radius == 0 || list_lava(self, &all));
    for (size_t i = 0; listed && i < all.count; i++)
        cut_banks(self, &all.items[i]);
    for (size_t i = 0; listed && i < all.count; i++)
        fill_channel(self, &all.items[i]);
    listed = listed && settle_pools(self, &all);
    memory_free(all.items);
    find_moisture(self);
    return listed;
}

/* The sea is no bank: a river may fall into it. Threads may do different rows, as no liquid moves.
 */
void water_seal_row(const land *self, int z) {
    for (int x = 1; z > 0 && z + 1 < self->size && x + 1 < self->size; x++) {
        if (cover_is_liquid(*land_cover(self, x, z)) ||
            *land_height(self, x, z) < (float)self->sea_level - 0.5f)
            continue;
        for (int face = 0; face < FACE_COUNT; face++) {
            cell other = cell_add(CELL(x, 0, z), face_normal(face));
            if (cover_is_liquid(*land_cover(self, other.x, other.z)))
                *land_height(self, x, z) =
                    max_float(*land_height(self, x, z), *land_height(self, other.x, other.z));
        }
    }
}
