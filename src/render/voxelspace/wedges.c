/* Lays out wedges round the vertical vanishing point, which lets Voxel Space look up and down
 * exactly where the classic method only shears. It works in doubles, since that point is very far
 * off for a nearly level camera. */
#include "render/voxelspace/wedges.h"

#include <assert.h>

/* For a level camera. From this far away, the lines are as good as parallel. */
static const double FARTHEST_CENTRE = 1e8;

typedef struct wedge_interval {
    double low, high;
} wedge_interval;

/* From the vanishing point to the screen's edges. */
static wedge_interval screen_range(const wedge_layout *layout, int axis, int sign) {
    double first = -0.5 - layout->centre[axis], last = first + layout->size[axis];
    return sign > 0 ? (wedge_interval){first, last} : (wedge_interval){-last, -first};
}

/* How far outward a line of this slope is on the screen. Empty if low >= high. */
static wedge_interval reach_of(const wedge_layout *layout, const wedge *slice, double slope) {
    wedge_interval along = screen_range(layout, slice->major, slice->outward);
    wedge_interval across = screen_range(layout, !slice->major, slope < 0 ? -1 : 1);
    double steepness = fmax(fabs(slope), 1e-30);
    return (wedge_interval){fmax(fmax(along.low, 0), across.low / steepness),
                            fmin(along.high, across.high / steepness)};
}

/* Lines are farthest apart at the far end of the one nearest slope 0. */
static double slope_step(const wedge_layout *layout, const wedge *slice, int lines) {
    double step = 1 / fmax(reach_of(layout, slice, slice->from).high, 1);
    if (slice->from >= 0)
        return step;
    double nearest_zero = fmin(slice->from + lines * step, -1e-30);
    return 1 / fmax(reach_of(layout, slice, nearest_zero).high, 1 / step);
}

static void cut_sector(wedge_layout *layout, wedge slice, int lines) {
    wedge_interval along = screen_range(layout, slice.major, slice.outward),
                   across = screen_range(layout, !slice.major, 1);
    if (along.high <= 0)
        return;
    along.low = fmax(along.low, 1e-9);
    double last = fmin(across.high / (across.high > 0 ? along.low : along.high), 1);
    slice.to = fmax(across.low / (across.low < 0 ? along.low : along.high), -1);
    while (slice.to < last && layout->count < MAX_WEDGES) {
        slice.from = slice.to;
        double step = slope_step(layout, &slice, lines);
        slice.to = fmin(slice.from + lines * step, last);
        slice.line_count = clamp_int((int)ceil((slice.to - slice.from) / step), 1, lines);
        layout->wedges[layout->count++] = slice;
    }
}

void lay_out_wedges(wedge_layout *layout, const raster_camera *camera, int lines_per_wedge) {
    assert(lines_per_wedge > 0 && lines_per_wedge <= MAX_WEDGE_LINES);
    bool looking_down = camera->forward.y <= 0;
    double cosine = -camera->down.y / camera->pixel_angle;
    double offset = fmin(cosine / (fmax(fabsf(camera->forward.y), 1e-30) * camera->pixel_angle),
                         FARTHEST_CENTRE);
    layout->camera = *camera;
    layout->size[0] = camera->width;
    layout->size[1] = camera->height;
    layout->centre[0] = (camera->width - 1) / 2.0;
    /* Never exactly on a row, which would belong to neither side. */
    layout->centre[1] =
        (floor(((camera->height - 1) / 2.0 + (looking_down ? offset : -offset)) * 64) + 0.5) / 64;
    layout->count = 0;
    for (int sector = 0; sector < 4; sector++) {
        int outward = sector % 2 ? 1 : -1;
        cut_sector(layout, (wedge){.major = sector < 2, outward, (outward > 0) != looking_down},
                   lines_per_wedge);
    }
}

/* ---- Lines ---- */

/* A ray in doubles, which the far-off vanishing point needs. */
typedef struct double3 {
    double x, y, z;
} double3;

static double3 ray_at(const wedge_layout *layout, const wedge *slice, double slope,
                      double coordinate) {
    const raster_camera *camera = &layout->camera;
    double other = layout->centre[!slice->major] +
                   slope * slice->outward * (coordinate - layout->centre[slice->major]);
    double x = slice->major ? other : coordinate, y = slice->major ? coordinate : other;
    return (double3){camera->corner.x + camera->across.x * x + camera->down.x * y,
                     camera->corner.y + camera->down.y * y,
                     camera->corner.z + camera->across.z * x + camera->down.z * y};
}

/* The rows or columns in which any pixel could take this line, or a neighbour, as its nearest. */
static wedge_interval coordinates_of(const wedge_layout *layout, const wedge *slice, double slope,
                                     double step) {
    wedge_interval a = reach_of(layout, slice, slope - step),
                   b = reach_of(layout, slice, slope + step);
    wedge_interval reach = {fmin(a.low, b.low), fmax(a.high, b.high)};
    if (fabs(slope) <= step)
        reach = (wedge_interval){0, INFINITY};
    double centre = layout->centre[slice->major], size = layout->size[slice->major];
    double one = centre + slice->outward * reach.low,
           other = centre + slice->outward * fmax(reach.high, reach.low);
    return (wedge_interval){ceil(fmin(fmax(fmin(one, other), 0), size)),
                            ceil(fmin(fmax(fmax(one, other), 0), size))};
}

/* Ray i is (a + i * da) over the ground and (b + i * db) upward; solve for the i through a point.
 */
ray_fan wedge_line(const wedge_layout *layout, const wedge *slice, int number) {
    assert(number >= 0 && number < slice->line_count);
    double step = (slice->to - slice->from) / slice->line_count,
           slope = slice->from + (number + 0.5) * step;
    wedge_interval used = coordinates_of(layout, slice, slope, step);
    int size = layout->size[slice->major];
    double lowest = slice->reversed ? used.high - 1 : used.low;
    double3 first = ray_at(layout, slice, slope, lowest),
            second = ray_at(layout, slice, slope, lowest + (slice->reversed ? -1 : 1));
    double3 outer = ray_at(layout, slice, slope, slice->outward > 0 ? used.high + 8 : used.low - 8);
    double length = sqrt(outer.x * outer.x + outer.z * outer.z), x = outer.x / length,
           z = outer.z / length;
    double a = first.x * x + first.z * z, da = second.x * x + second.z * z - a,
           db = second.y - first.y;
    vec3s eye = layout->camera.eye;
    return (ray_fan){
        eye.x,
        eye.z,
        (float)x,
        (float)z,
        eye.y,
        .over = {(float)(-a * eye.y), (float)a, (float)-first.y},
        .under = {(float)(da * eye.y), (float)-da, (float)db},
        .first = slice->reversed ? size - (int)used.high : (int)used.low,
        .last = slice->reversed ? size - (int)used.low : (int)used.high,
    };
}

/* ---- Rows ---- */

/* Where the line of a slope crosses the row that is `down` below the vanishing point. Wedges that
 * touch work this out from the same numbers, so they agree. */
static int boundary(const wedge_layout *layout, const wedge *slice, double slope, double down) {
    double across = slice->major ? slope * fabs(down)
                                 : slice->outward * (slope * down > 0 ? down / slope : 1e9);
    double x = layout->centre[0] + across;
    return x <= 0 ? 0 : x >= layout->size[0] ? layout->size[0] : (int)x + ((int)x < x);
}

void wedge_row(const wedge_layout *layout, const wedge *slice, int y, int *left, int *right) {
    double down = y - layout->centre[1];
    int one = boundary(layout, slice, slice->from, down),
        other = boundary(layout, slice, slice->to, down);
    *left = min_int(one, other);
    *right = slice->major && down * slice->outward < 0 ? *left : max_int(one, other);
}
