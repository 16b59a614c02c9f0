#include "render/voxelspace/wedges.h"

#include <assert.h>

/* For a level camera. From this far away, the lines are as good as parallel. */
static const double FARTHEST_CENTRE = 1e8;

typedef struct range {
    double low, high;
} range;

/* From the vanishing point to the screen's edges. */
static range screen_range(const fan_layout *layout, int axis, int sign) {
    double first = -0.5 - layout->centre[axis], last = first + layout->size[axis];
    return sign > 0 ? (range){first, last} : (range){-last, -first};
}

/* How far outward a line of this slope is on the screen. Empty if low >= high. */
static range reach_of(const fan_layout *layout, const wedge *part, double slope) {
    range along = screen_range(layout, part->major, part->outward);
    range across = screen_range(layout, !part->major, slope < 0 ? -1 : 1);
    double steepness = fmax(fabs(slope), 1e-30);
    return (range){fmax(fmax(along.low, 0), across.low / steepness),
                   fmin(along.high, across.high / steepness)};
}

/* Lines are farthest apart at the far end of the one nearest slope 0. */
static double slope_step(const fan_layout *layout, const wedge *part, int lines) {
    double step = 1 / fmax(reach_of(layout, part, part->from).high, 1);
    if (part->from >= 0)
        return step;
    double nearest_zero = fmin(part->from + lines * step, -1e-30);
    return 1 / fmax(reach_of(layout, part, nearest_zero).high, 1 / step);
}

static void cut_sector(fan_layout *layout, wedge part, int lines) {
    range along = screen_range(layout, part.major, part.outward),
          across = screen_range(layout, !part.major, 1);
    if (along.high <= 0)
        return;
    along.low = fmax(along.low, 1e-9);
    double last = fmin(across.high / (across.high > 0 ? along.low : along.high), 1);
    part.to = fmax(across.low / (across.low < 0 ? along.low : along.high), -1);
    while (part.to < last && layout->count < MAX_WEDGES) {
        part.from = part.to;
        double step = slope_step(layout, &part, lines);
        part.to = fmin(part.from + lines * step, last);
        part.line_count = clamp_int((int)ceil((part.to - part.from) / step), 1, lines);
        layout->wedges[layout->count++] = part;
    }
}

void lay_out_wedges(fan_layout *layout, const screen *camera, int lines_per_wedge) {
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
typedef struct heading {
    double x, y, z;
} heading;

static heading ray_at(const fan_layout *layout, const wedge *part, double slope,
                      double coordinate) {
    const screen *camera = &layout->camera;
    double other = layout->centre[!part->major] +
                   slope * part->outward * (coordinate - layout->centre[part->major]);
    double x = part->major ? other : coordinate, y = part->major ? coordinate : other;
    return (heading){camera->corner.x + camera->across.x * x + camera->down.x * y,
                     camera->corner.y + camera->down.y * y,
                     camera->corner.z + camera->across.z * x + camera->down.z * y};
}

/* The rows or columns in which any pixel could take this line, or a neighbour, as its nearest. */
static range coordinates_of(const fan_layout *layout, const wedge *part, double slope,
                            double step) {
    range a = reach_of(layout, part, slope - step), b = reach_of(layout, part, slope + step);
    range reach = {fmin(a.low, b.low), fmax(a.high, b.high)};
    if (fabs(slope) <= step)
        reach = (range){0, INFINITY};
    double centre = layout->centre[part->major], size = layout->size[part->major];
    double one = centre + part->outward * reach.low,
           other = centre + part->outward * fmax(reach.high, reach.low);
    return (range){ceil(fmin(fmax(fmin(one, other), 0), size)),
                   ceil(fmin(fmax(fmax(one, other), 0), size))};
}

/* Ray i is (a + i * da) over the ground and (b + i * db) upward; solve for the i through a point.
 */
line wedge_line(const fan_layout *layout, const wedge *part, int number) {
    assert(number >= 0 && number < part->line_count);
    double step = (part->to - part->from) / part->line_count,
           slope = part->from + (number + 0.5) * step;
    range used = coordinates_of(layout, part, slope, step);
    int size = layout->size[part->major];
    double lowest = part->reversed ? used.high - 1 : used.low;
    heading first = ray_at(layout, part, slope, lowest),
            second = ray_at(layout, part, slope, lowest + (part->reversed ? -1 : 1));
    heading outer = ray_at(layout, part, slope, part->outward > 0 ? used.high + 8 : used.low - 8);
    double length = sqrt(outer.x * outer.x + outer.z * outer.z), x = outer.x / length,
           z = outer.z / length;
    double a = first.x * x + first.z * z, da = second.x * x + second.z * z - a,
           db = second.y - first.y;
    vec3s eye = layout->camera.eye;
    return (line){
        eye.x,
        eye.z,
        (float)x,
        (float)z,
        eye.y,
        .over = {(float)(-a * eye.y), (float)a, (float)-first.y},
        .under = {(float)(da * eye.y), (float)-da, (float)db},
        .first = part->reversed ? size - (int)used.high : (int)used.low,
        .last = part->reversed ? size - (int)used.low : (int)used.high,
    };
}

/* ---- Rows ---- */

/* Where the line of a slope crosses the row that is `down` below the vanishing point. Wedges that
 * touch work this out from the same numbers, so they agree. */
static int boundary(const fan_layout *layout, const wedge *part, double slope, double down) {
    double across =
        part->major ? slope * fabs(down) : part->outward * (slope * down > 0 ? down / slope : 1e9);
    double x = layout->centre[0] + across;
    return x <= 0 ? 0 : x >= layout->size[0] ? layout->size[0] : (int)x + ((int)x < x);
}

void wedge_row(const fan_layout *layout, const wedge *part, int y, int *left, int *right) {
    double down = y - layout->centre[1];
    int one = boundary(layout, part, part->from, down),
        other = boundary(layout, part, part->to, down);
    *left = min_int(one, other);
    *right = part->major && down * part->outward < 0 ? *left : max_int(one, other);
}
