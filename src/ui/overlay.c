/* Builds the overlay's list of tiles, and paints it on the CPU. shaders/ui/ is the painter's twin.
 */
#include "ui/overlay.h"

#include "base/error.h"
#include "base/hash.h"

#include <math.h>

/* In pixels: past the edge of any screen, and near enough for a float to hold small fractions. */
enum { REACH = 1 << 15 };

overlay *overlay_create(allocator *memory, islet_error *error) {
    overlay *list = memory_alloc_sparse(memory, 1, sizeof(overlay));
    if (!list) {
        fail_memory(error, "the overlay");
        return NULL;
    }
    list->atlas = (overlay_atlas){0};
    overlay_clear(list);
    return list;
}

void overlay_destroy(overlay *list) {
    if (list)
        image_free(&list->atlas.picture);
    memory_free(list);
}

void overlay_clear(overlay *list) {
    list->count = 0;
    list->clip = (ui_box){0, 0, REACH, REACH};
}

/* ---- Adding ---- */

overlay_tile overlay_tile_of(ui_box box, float radius, uint32_t colour) {
    ui_point half = {box.width / 2, box.height / 2};
    return (overlay_tile){.centre = {box.x + half.x, box.y + half.y},
                          .half = half,
                          .axis = {1, 0},
                          .radius = min_float(radius, min_float(half.x, half.y)),
                          .softness = 1,
                          .left = colour,
                          .right = colour};
}

/* How far its soft edge reaches from its centre, along the screen's axes. */
static ui_point extent_of(const overlay_tile *tile) {
    float along = tile->half.x + tile->softness / 2, across = tile->half.y + tile->softness / 2;
    float cosine = fabsf(tile->axis.x), sine = fabsf(tile->axis.y);
    return (ui_point){along * cosine + across * sine, along * sine + across * cosine};
}

/* Its clip becomes the whole pixels whose middles it may cover. */
void overlay_add(overlay *list, overlay_tile tile) {
    ui_point extent = extent_of(&tile), at = tile.centre;
    ui_box clip = list->clip;
    tile.clip_min = (ui_point){floorf(max_float(at.x - extent.x, clip.x) + 0.5f),
                               floorf(max_float(at.y - extent.y, clip.y) + 0.5f)};
    tile.clip_max = (ui_point){ceilf(min_float(at.x + extent.x, clip.x + clip.width) - 0.5f),
                               ceilf(min_float(at.y + extent.y, clip.y + clip.height) - 0.5f)};
    if (list->count < OVERLAY_CAPACITY && tile.half.x > 0 && tile.half.y > 0 &&
        tile.clip_min.x < tile.clip_max.x && tile.clip_min.y < tile.clip_max.y)
        list->tiles[list->count++] = tile;
}

/* Brings one end of a line within REACH along an axis. False if both ends lie beyond it. */
static bool shorten(double end[2], const double other[2], int axis) {
    double limit = copysign(REACH, end[axis]);
    if (fabs(end[axis]) <= REACH)
        return true;
    if (other[axis] / limit >= 1)
        return false;
    double share = (limit - other[axis]) / (end[axis] - other[axis]);
    end[!axis] = other[!axis] + share * (end[!axis] - other[!axis]);
    end[axis] = limit;
    return true;
}

void overlay_line(overlay *list, float x0, float y0, float x1, float y1, float width,
                  uint32_t colour) {
    double ends[2][2] = {{x0, y0}, {x1, y1}};
    if (!isfinite(ends[0][0] + ends[0][1] + ends[1][0] + ends[1][1]) || !(width > 0))
        return;
    for (int i = 0; i < 4; i++)
        if (!shorten(ends[i % 2], ends[1 - i % 2], i / 2))
            return;
    double dx = ends[1][0] - ends[0][0], dy = ends[1][1] - ends[0][1], length = hypot(dx, dy);
    width = min_float(width, REACH);
    overlay_tile tile =
        overlay_tile_of((ui_box){0, 0, (float)length + width, width}, width, colour);
    tile.centre = (ui_point){(float)(ends[0][0] + dx / 2), (float)(ends[0][1] + dy / 2)};
    if (length > 0)
        tile.axis = (ui_point){(float)(dx / length), (float)(dy / length)};
    overlay_add(list, tile);
}

uint64_t overlay_hash(const overlay *list) {
    return hash_bytes(list->atlas.revision, list->tiles, (size_t)list->count * sizeof *list->tiles);
}

/* ---- Painting ---- */

static float coverage_at(const overlay_tile *tile, ui_point local) {
    float x = fabsf(local.x) - tile->half.x + tile->radius;
    float y = fabsf(local.y) - tile->half.y + tile->radius;
    float distance = (x > 0 && y > 0 ? sqrtf(x * x + y * y) : max_float(x, y)) - tile->radius;
    if (tile->stroke > 0)
        distance = fabsf(distance + tile->stroke / 2) - tile->stroke / 2;
    return clamp(0.5f - distance / tile->softness, 0, 1);
}

static uint32_t multiply(uint32_t a, uint32_t b) {
    uint32_t product = 0;
    for (int shift = 0; shift < 32; shift += 8)
        product |= ((a >> shift & 255) * (b >> shift & 255) + 127) / 255 << shift;
    return product;
}

static void paint_pixels(const overlay *list, const overlay_tile *tile, const image *canvas, int y,
                         int first, int end) {
    uint32_t *row = image_row(canvas, y);
    float dy = (float)y + 0.5f - tile->centre.y;
    for (int x = first; x < end; x++) {
        float dx = (float)x + 0.5f - tile->centre.x;
        ui_point local = {dx * tile->axis.x + dy * tile->axis.y,
                          dy * tile->axis.x - dx * tile->axis.y};
        uint32_t colour = tile->left;
        if (tile->right != colour)
            colour = pixel_mix(colour, tile->right,
                               (uint32_t)clamp(128 + 128 * local.x / tile->half.x, 0, 256));
        if (tile->is_textured > 0)
            colour =
                multiply(colour, image_row(&list->atlas.picture,
                                           y + (int)tile->to_atlas.y)[x + (int)tile->to_atlas.x]);
        float opacity = coverage_at(tile, local) * (float)((colour >> 24) + (colour >> 31));
        row[x] = pixel_mix(row[x], colour | 0xff000000, (uint32_t)(opacity + 0.5f));
    }
}

static void paint_run(uint32_t *row, int first, int end, uint32_t colour, float coverage) {
    uint32_t opacity = (uint32_t)(coverage * (float)((colour >> 24) + (colour >> 31)) + 0.5f);
    for (int x = first; opacity > 0 && x < end; x++)
        row[x] = pixel_mix(row[x], colour | 0xff000000, opacity);
}

/* How far from a level tile's middle a row keeps one shade. */
static float even_reach(const overlay_tile *tile, float dy) {
    float edge = tile->stroke + tile->softness, inner = tile->radius - edge;
    float rise = max_float(fabsf(dy) - tile->half.y + tile->radius, 0);
    float straight = tile->half.x - tile->radius;
    if (rise < inner)
        return straight + sqrtf(inner * inner - rise * rise);
    bool is_between_corners = fabsf(dy) <= tile->half.y - tile->radius - edge;
    return max_float((is_between_corners ? tile->half.x : straight) - edge, 0);
}

/* A slanting tile covers only a short stretch of each row, and most of a level one's row is of one
 * shade. */
static void paint_row(const overlay *list, const overlay_tile *tile, const image *canvas, int y) {
    float dy = (float)y + 0.5f - tile->centre.y;
    float first = tile->clip_min.x, end = min_float(tile->clip_max.x, (float)canvas->width);
    if (first >= end)
        return;
    if (tile->axis.y != 0) {
        float middle = tile->centre.x + dy * tile->axis.x / tile->axis.y;
        float reach = (tile->half.y + tile->softness) / fabsf(tile->axis.y) + 1;
        paint_pixels(list, tile, canvas, y, (int)clamp(middle - reach, first, end),
                     (int)clamp(middle + reach, first, end));
        return;
    }
    bool is_plain = tile->is_textured == 0 && tile->left == tile->right;
    float even = is_plain ? even_reach(tile, dy) : 0;
    int from = (int)clamp(tile->centre.x - even, first, end);
    int to = (int)clamp(tile->centre.x + even, first, end);
    paint_pixels(list, tile, canvas, y, (int)first, from);
    paint_run(image_row(canvas, y), from, to, tile->left, coverage_at(tile, (ui_point){0, dy}));
    paint_pixels(list, tile, canvas, y, to, (int)end);
}

/* Whether it covers each of its pixels wholly and in one colour, as a letter or a graph's bar does.
 * Most tiles are such, and need no distances. */
static bool is_flat(const overlay_tile *tile) {
    ui_point at = tile->centre;
    ui_point corner = {max_float(at.x - tile->clip_min.x, tile->clip_max.x - at.x) - 0.5f,
                       max_float(at.y - tile->clip_min.y, tile->clip_max.y - at.y) - 0.5f};
    return tile->axis.y == 0 && tile->stroke == 0 && tile->left == tile->right &&
           coverage_at(tile, corner) == 1;
}

static void paint_flat_row(const overlay *list, const overlay_tile *tile, const image *canvas,
                           int y) {
    uint32_t *row = image_row(canvas, y);
    int first = (int)tile->clip_min.x, end = min_int((int)tile->clip_max.x, canvas->width);
    if (tile->is_textured == 0) {
        paint_run(row, first, end, tile->left, 1);
        return;
    }
    const uint32_t *texels = image_row(&list->atlas.picture, y + (int)tile->to_atlas.y);
    uint32_t tint = tile->left;
    for (int x = first, shift = (int)tile->to_atlas.x; x < end; x++) {
        uint32_t colour = multiply(tint, texels[x + shift]);
        row[x] = pixel_mix(row[x], colour | 0xff000000, (colour >> 24) + (colour >> 31));
    }
}

void overlay_paint(const overlay *list, const image *canvas) {
    for (const overlay_tile *tile = list->tiles; tile < list->tiles + list->count; tile++) {
        int end = min_int((int)tile->clip_max.y, canvas->height);
        bool is_quick = is_flat(tile);
        for (int y = (int)tile->clip_min.y; y < end; y++)
            if (is_quick)
                paint_flat_row(list, tile, canvas, y);
            else
                paint_row(list, tile, canvas, y);
    }
}
