/* Rasterises in homogeneous coordinates (Olano and Greer), so nothing is clipped, and the three
 * edge functions are already perspective-correct weights.
 *
 * As in Woop's watertight ray test, each pixel first moves the corners to make itself the origin.
 * Triangles that share a corner then have the very same numbers for it, and no pixel can slip
 * between them. That holds only while multiplies and adds are not fused. */
#include "render/cpu/rasteriser.h"

#include "mesh/node_mesh.h"
#include "render/cpu/shading.inl"

#include <stddef.h>

/* For rounding: a box is this much larger, and a triangle this nearly edge on is kept. */
static const float SLACK = 1.0f / 64;

static const float MIN_W = 1e-6f; /* of a point that is ahead of the eye */

/* Triangles are set up a vector at a time, and then drawn one by one. Their corners are in the
 * order that makes the area positive if they face the eye. */
typedef struct triangle_setup {
    _Alignas(floats) int32_t vertices[3][LANES];
    floats points[3][POINT_PARTS];
    words shapes[3];        /* each vertex's normal and occlusion, as in a visibility buffer */
    floats low[2], high[2]; /* the box of pixels that it may cover */
} triangle_setup;

_Static_assert(offsetof(smooth_vertex, normal) == 12 && (int)NORMAL_UNIT == (int)NORMAL_SCALE,
               "a vertex's shape is read with its z");

/* ---- Setting up ---- */

/* Takes up to LANES of the triangles in `pending`, whose bits count from `first`. Returns a bit for
 * each lane that it filled. */
ALWAYS_INLINE uint32_t project(const raster_projection *by, const raster_mesh *mesh, uint32_t first,
                               uint32_t *pending, triangle_setup *out) {
    int count = min_int(count_bits(*pending), LANES), second = by->is_y_up ? 1 : 2;
    for (int lane = 0; lane < LANES; lane++, *pending &= *pending - 1) {
        uint32_t number = first + (*pending != 0 ? (uint32_t)lowest_bit(*pending) : 0);
        out->vertices[0][lane] = (int32_t)mesh->triangles[number].corners[0];
        out->vertices[1][lane] = (int32_t)mesh->triangles[number].corners[second];
        out->vertices[2][lane] = (int32_t)mesh->triangles[number].corners[3 - second];
    }
    for (int i = 0; i < 3; i++) {
        const float *position = mesh->vertices->position;
        words fields[4];
        gather_pairs(position, out->vertices[i], sizeof(smooth_vertex), fields);
        gather_pairs(position + 2, out->vertices[i], sizeof(smooth_vertex), fields + 2);
        wide_vec3 place =
            WIDE_VEC3((floats)fields[0] - by->origin.x, (floats)fields[1] - by->origin.y,
                      (floats)fields[2] - by->origin.z);
        for (int part = 0; part < POINT_PARTS; part++)
            out->points[i][part] = dot3(place, splat3(by->rows[part])) + by->offsets[part];
        out->shapes[i] = fields[3];
    }
    return bit_run(0, count);
}

/* A corner behind the eye has no place on screen. The edges that lead to it run off to infinity, on
 * the side where they cross w = 0 (Blinn's screen coverage). */
static void reach_behind(const triangle_setup *each, int axis, floats *least, floats *most) {
    *least = splat(INFINITY);
    *most = splat(-INFINITY);
    for (int i = 0; i < 3; i++) {
        const floats *from = each->points[i];
        ints is_ahead = from[PART_W] >= MIN_W;
        *least = vselect(is_ahead, vmin(*least, from[axis] / from[PART_W]), *least);
        *most = vselect(is_ahead, vmax(*most, from[axis] / from[PART_W]), *most);
        for (int step = 1; step < 3; step++) {
            const floats *to = each->points[(i + step) % 3];
            ints crosses = is_ahead & (to[PART_W] < MIN_W);
            floats side = to[axis] * from[PART_W] - from[axis] * to[PART_W];
            *least = vselect(crosses & (side <= 0), splat(-INFINITY), *least);
            *most = vselect(crosses & (side >= 0), splat(INFINITY), *most);
        }
    }
}

/* Returns a bit for each triangle that faces the eye, and whose box has pixels of the window. */
ALWAYS_INLINE uint32_t find_boxes(triangle_setup *each, pixel_box window) {
    const float low[2] = {window.left, window.top}, high[2] = {window.right, window.bottom};
    floats at[2][3];
    ints is_behind = {0};
    for (int i = 0; i < 3; i++) {
        floats scale = 1 / each->points[i][PART_W];
        is_behind |= each->points[i][PART_W] < MIN_W;
        at[0][i] = each->points[i][PART_X] * scale;
        at[1][i] = each->points[i][PART_Y] * scale;
    }
    floats area = (at[0][1] - at[0][0]) * (at[1][2] - at[1][0]) -
                  (at[1][1] - at[1][0]) * (at[0][2] - at[0][0]);
    ints shows = (area > -SLACK) | is_behind;
    for (int axis = 0; axis < 2; axis++) {
        floats least = vmin(vmin(at[axis][0], at[axis][1]), at[axis][2]),
               most = vmax(vmax(at[axis][0], at[axis][1]), at[axis][2]);
        if (any_lane(is_behind))
            reach_behind(each, axis, &least, &most);
        each->low[axis] = -vfloor(-vclamp(least - SLACK, low[axis], high[axis] + 1));
        each->high[axis] = vfloor(vclamp(most + SLACK, low[axis] - 1, high[axis]));
        shows &= each->low[axis] <= each->high[axis];
    }
    return lane_bits(shows);
}

ALWAYS_INLINE float least_among(floats value, uint32_t lanes) {
    ints is_chosen = (splat_int(1) << lane_numbers() & (int32_t)lanes) != 0;
    return least_lane(vselect(is_chosen, value, splat(INFINITY)));
}

ALWAYS_INLINE raster_bounds bounds_of(const triangle_setup *each, uint32_t lanes) {
    floats depth = vmin(vmin(each->points[0][PART_DEPTH], each->points[1][PART_DEPTH]),
                        each->points[2][PART_DEPTH]);
    return (raster_bounds){{least_among(each->low[0], lanes), least_among(each->low[1], lanes),
                            -least_among(-each->high[0], lanes),
                            -least_among(-each->high[1], lanes)},
                           least_among(depth, lanes)};
}

ALWAYS_INLINE void extend(raster_bounds *bounds, raster_bounds more) {
    bounds->box = pixel_box_union(bounds->box, more.box);
    bounds->nearest = min_float(bounds->nearest, more.nearest);
}

void KERNEL(bin_mesh)(rasteriser *self, raster_mesh *mesh) {
    const raster_bounds nowhere = {{INFINITY, INFINITY, -INFINITY, -INFINITY}, INFINITY};
    triangle_cluster *out = self->clusters.items + mesh->first_cluster;
    mesh->bounds = nowhere;
    for (uint32_t first = 0; first < mesh->count; first += CLUSTER_TRIANGLES) {
        triangle_cluster cluster = {nowhere, 0};
        uint32_t pending = bit_run(0, min_int((int)(mesh->count - first), CLUSTER_TRIANGLES));
        for (int done = 0; pending != 0; done += LANES) {
            triangle_setup each;
            uint32_t live = project(&self->projection, mesh, first, &pending, &each);
            live &= find_boxes(&each, self->window);
            cluster.live |= live << done;
            extend(&cluster.bounds, bounds_of(&each, live));
        }
        extend(&mesh->bounds, cluster.bounds);
        *out++ = cluster;
    }
}

/* ---- Pixels ---- */

/* Most triangles are a few pixels wide, so a vector holds a block of pixels and not part of a row.
 * BLOCK_ROWS blocks side by side are kept where their pixels belong, a block to each row, and are
 * transposed into rows when the tile is done. */
enum { BLOCK_COLUMNS = 4, BLOCK_ROWS = LANES / BLOCK_COLUMNS };

ALWAYS_INLINE int block_index(int stride, int left, int top) {
    return (top + (left & (LANES - 1)) / BLOCK_COLUMNS) * stride + (left & -LANES);
}

ALWAYS_INLINE void blocks_to_rows(void *plane, int stride, int width, int height) {
    for (int top = 0; top < height; top += BLOCK_ROWS)
        for (int left = 0; left < width; left += LANES) {
            uint32_t *first = (uint32_t *)plane + top * stride + left;
            uint32_t blocks[BLOCK_ROWS][BLOCK_ROWS][BLOCK_COLUMNS];
            for (int i = 0; i < BLOCK_ROWS; i++)
                memcpy(blocks[i], first + i * stride, sizeof blocks[i]);
            for (int row = 0; row < BLOCK_ROWS; row++)
                for (int i = 0; i < BLOCK_ROWS; i++)
                    memcpy(first + row * stride + i * BLOCK_COLUMNS, blocks[i][row],
                           sizeof **blocks);
        }
}

/* What is drawn to. A tile of depths alone has no `colours`. */
typedef struct raster_tile {
    pixel_box box;
    visibility_band planes;
    const palette *colours;
} raster_tile;

/* What is interpolated between the corners: linear blue, green and red, times 255 squared; then the
 * four bytes of a shape. After those come a corner's dominance, and its entry if it has a finish.
 */
enum { COLOUR_VALUES = 3, VALUES = COLOUR_VALUES + 4, DOMINANCE = VALUES, FINISHED_ENTRY };

typedef floats corner_values[3][FINISHED_ENTRY + 1];

/* As shaders/terrain.vert: 2 to the 14 times the green, by way of a float's exponent. */
ALWAYS_INLINE floats dominance_of(ints rgb, ints kind) {
    floats power = (floats)((rgb >> 8 & 255) * (int32_t)((14 << 23) / 255) + (ints)splat(1));
    return vselect((kind == MATERIAL_WOOD) | (kind == MATERIAL_BIRCH), splat(1), power);
}

_Static_assert(MATERIAL_WOOD == 12 && MATERIAL_BIRCH == 13,
               "shaders/terrain.vert has these numbers");

ALWAYS_INLINE void find_values(const raster_mesh *mesh, const triangle_setup *each,
                               const palette *colours, corner_values out) {
    for (int i = 0; i < 3; i++) {
        ints entry = (ints)gather(&mesh->vertices->entry, load_ints(each->vertices[i]),
                                  sizeof(smooth_vertex));
        ints is_listed = entry >> ENTRY_LEVEL == 0;
        ints rgb =
            vselect_ints(is_listed, (ints)look_up(colours->colours, entry & is_listed), entry);
        words finish = look_up((const uint32_t *)colours->finishes, entry & is_listed);
        out[i][DOMINANCE] = vselect(is_listed, dominance_of(rgb, (ints)(finish >> 24)), splat(1));
        out[i][FINISHED_ENTRY] = to_floats(entry & (finish << 8 != 0));
        for (int n = 0; n < 3; n++) {
            floats encoded = to_floats(rgb >> 8 * n & 255);
            out[i][n] = encoded * encoded;
            out[i][COLOUR_VALUES + n] = to_floats((ints)(each->shapes[i] << (24 - 8 * n)) >> 24);
        }
        out[i][VALUES - 1] = to_floats((ints)(each->shapes[i] >> SHAPE_OCCLUSION));
    }
}

ALWAYS_INLINE floats weigh(const floats weights[3], float a, float b, float c) {
    return weights[0] * a + weights[1] * b + weights[2] * c;
}

ALWAYS_INLINE void put_values(const raster_tile *tile, int index, ints wanted,
                              const floats weights[3], corner_values at, int lane) {
    ints paint = splat_int((int32_t)(PAINT_IS_COLOUR | PLAIN_GRAIN << PAINT_GRAIN));
    words shape = {0};
#pragma GCC unroll 8
    for (int n = 0; n < VALUES; n++) {
        floats value = weigh(weights, at[0][n][lane], at[1][n][lane], at[2][n][lane]);
        if (n < COLOUR_VALUES)
            paint |= (ints)((words)to_ints(encode_one(value) + 0.4f) << 8 * n);
        else
            shape |= (words)(to_ints(value + 256.5f) & 255) << 8 * (n - COLOUR_VALUES);
    }
    for (int i = 0; i < 3; i++)
        if (at[i][FINISHED_ENTRY][lane] > 0)
            paint = vselect_ints(
                weights[i] > 0.34f,
                splat_int((int)at[i][FINISHED_ENTRY][lane] | PLAIN_GRAIN << PAINT_GRAIN), paint);
    store_where(tile->planes.paints + index, wanted, (words)paint);
    store_where(tile->planes.shapes + index, wanted, shape);
}

ALWAYS_INLINE void draw_block(const raster_tile *tile, int left, int top,
                              const triangle_setup *each, corner_values values, int lane) {
    const floats(*points)[POINT_PARTS] = each->points;
    floats column = tile->box.left + to_floats(lane_numbers() % BLOCK_COLUMNS + left),
           row = tile->box.top + to_floats(lane_numbers() / BLOCK_COLUMNS + top), x[3], y[3];
    for (int i = 0; i < 3; i++) {
        x[i] = points[i][PART_X][lane] - column * points[i][PART_W][lane];
        y[i] = points[i][PART_Y][lane] - row * points[i][PART_W][lane];
    }
    floats weights[3] = {x[1] * y[2] - x[2] * y[1], x[2] * y[0] - x[0] * y[2],
                         x[0] * y[1] - x[1] * y[0]};
    int index = block_index(tile->planes.stride, left, top);
    floats sum = weights[0] + weights[1] + weights[2],
           nearest = load_floats(tile->planes.depths + index);
    floats depth = weigh(weights, points[0][PART_DEPTH][lane], points[1][PART_DEPTH][lane],
                         points[2][PART_DEPTH][lane]); /* times the sum */
    ints wanted = (vmin(vmin(weights[0], weights[1]), vmin(weights[2], depth)) >= 0) &
                  (depth < nearest * sum);
    if (!any_lane(wanted))
        return;
    floats scale = 1 / sum;
    store_floats(tile->planes.depths + index,
                 vselect(wanted, vmin(depth * scale, nearest), nearest));
    if (!tile->colours)
        return;
    for (int i = 0; i < 3; i++)
        weights[i] *= values[i][DOMINANCE][lane];
    scale = 1 / (weights[0] + weights[1] + weights[2]);
    for (int i = 0; i < 3; i++)
        weights[i] *= scale;
    put_values(tile, index, wanted, weights, values, lane);
}

ALWAYS_INLINE void draw_triangle(const raster_tile *tile, const triangle_setup *each,
                                 corner_values values, int lane) {
    int first = (int)(each->low[0][lane] - tile->box.left) & -BLOCK_COLUMNS, left = first,
        top = (int)(each->low[1][lane] - tile->box.top) & -BLOCK_ROWS;
    int right = (int)(each->high[0][lane] - tile->box.left),
        bottom = (int)(each->high[1][lane] - tile->box.top);
    /* One loop and not two, as the end of each is a branch that cannot be predicted. */
    while (top <= bottom) {
        draw_block(tile, left, top, each, values, lane);
        int goes_on = -(left + BLOCK_COLUMNS <= right);
        left = first + ((left + BLOCK_COLUMNS - first) & goes_on);
        top += BLOCK_ROWS & ~goes_on;
    }
}

/* Whether any pixel of a tile is within some bounds, and has nothing nearer yet. */
ALWAYS_INLINE bool may_show(const raster_tile *tile, const raster_bounds *bounds) {
    const pixel_box *box = &bounds->box, *within = &tile->box;
    if (!pixel_boxes_meet(*box, *within))
        return false;
    int first = (int)max_float(box->left - within->left, 0) & -BLOCK_COLUMNS,
        right = (int)(min_float(box->right, within->right) - within->left),
        bottom = (int)(min_float(box->bottom, within->bottom) - within->top);
    float nearest = bounds->nearest * 0.9999f; /* as interpolation may round */
    for (int top = (int)max_float(box->top - within->top, 0) & -BLOCK_ROWS; top <= bottom;
         top += BLOCK_ROWS)
        for (int left = first; left <= right; left += BLOCK_COLUMNS)
            if (any_lane(load_floats(tile->planes.depths +
                                     block_index(tile->planes.stride, left, top)) > nearest))
                return true;
    return false;
}

ALWAYS_INLINE void draw_mesh(const rasteriser *self, const raster_mesh *mesh,
                             const raster_tile *tile) {
    const triangle_cluster *cluster = self->clusters.items + mesh->first_cluster;
    for (uint32_t first = 0; first < mesh->count; first += CLUSTER_TRIANGLES, cluster++) {
        uint32_t pending = may_show(tile, &cluster->bounds) ? cluster->live : 0;
        while (pending != 0) {
            triangle_setup each;
            corner_values values;
            uint32_t lanes = project(&self->projection, mesh, first, &pending, &each);
            lanes &= find_boxes(&each, tile->box);
            if (lanes != 0 && tile->colours)
                find_values(mesh, &each, tile->colours, values);
            FOR_EACH_BIT (lane, lanes)
                draw_triangle(tile, &each, values, lane);
        }
    }
}

ALWAYS_INLINE void draw_tile(const rasteriser *self, const raster_tile *tile) {
    const visibility_band *planes = &tile->planes;
    int width = (int)(tile->box.right - tile->box.left) + 1,
        height = ((int)(tile->box.bottom - tile->box.top) + BLOCK_ROWS) & -BLOCK_ROWS;
    for (int i = 0; i < height * planes->stride; i += LANES)
        store_floats(planes->depths + i, splat(FAR_AWAY));
    for (size_t i = 0; i < self->meshes.count; i++)
        if (may_show(tile, &self->meshes.items[i].bounds))
            draw_mesh(self, &self->meshes.items[i], tile);
    void *all[] = {planes->depths, planes->paints, planes->shapes};
    for (int i = 0; i < (tile->colours ? 3 : 1); i++)
        blocks_to_rows(all[i], planes->stride, width, height);
}

void KERNEL(rasterise_band)(const rasteriser *self, const palette *colours,
                            const visibility_band *band) {
    pixel_box box = {0, (float)band->top, self->window.right, (float)band->bottom - 1};
    draw_tile(self, &(raster_tile){box, *band, colours});
}

void KERNEL(rasterise_depths)(const rasteriser *self, pixel_box tile, float *depths) {
    visibility_band planes = {depths, .stride = (int)(tile.right - tile.left) + 1};
    draw_tile(self, &(raster_tile){tile, planes, NULL});
}
