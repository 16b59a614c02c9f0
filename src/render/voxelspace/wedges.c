/* Lays out wedges round the vertical vanishing point, which lets Voxel Space look up and down
 * exactly where the classic method only shears. The screen has eight octants round that point, and
 * each is cut from slope 0 outward. */
#include "render/voxelspace/wedges.h"

/* So that rounding leaves no pixel between two octants, and none more in a wedge than it has lines.
 */
static const double OVERLAP = 1.0001, SNUG = 0.999;

/* In radians. The near march visits every column between a packet's outermost lines. */
static const double WIDEST_WEDGE = 0.5;

/* An octant's rows or columns, from the innermost to the outermost. */
typedef struct octant {
    wedge kind;
    int inner, outer, outward;
    double least, most; /* the range of a slope's numerator over its pixels */
    double pixel;       /* how much that changes from one pixel to the next */
    double last_slope;
} octant;

/* A slope's denominator, in a row or column. */
static double reach_at(const wedge_layout *layout, const wedge *kind, int place) {
    return kind->is_sideways ? kind->side * (place - layout->middle)
                             : kind->ahead * wedge_ahead(layout, place);
}

/* Finds the places, from `low` up to `high`, whose reach is positive. False if there are none. */
static bool find_extent(const wedge_layout *layout, octant *part, int low, int high) {
    bool rises = reach_at(layout, &part->kind, low + 1) > reach_at(layout, &part->kind, low);
    part->outward = rises ? 1 : -1;
    part->inner = rises ? low : high - 1;
    part->outer = rises ? high - 1 : low;
    if (reach_at(layout, &part->kind, part->outer) <= 0)
        return false;
    while (reach_at(layout, &part->kind, part->inner) <= 0)
        part->inner += part->outward;
    return true;
}

/* Rays are numbered as they rise. */
static void number_rays(const wedge_layout *layout, wedge *slice, int one, int other) {
    slice->step = !slice->is_sideways ? -slice->ahead
                  : layout->sine < 0  ? slice->side
                                      : -slice->side;
    slice->first = slice->step > 0 ? min_int(one, other) : max_int(one, other);
    slice->ray_count = abs(one - other) + 1;
}

/* A wedge's lines go along `*at_zero` plus their slope times `*by_slope`, on one axis of the world.
 */
static void find_direction(const wedge_layout *layout, const wedge *slice, int axis,
                           double *at_zero, double *by_slope) {
    double ahead = slice->ahead * (double)layout->ahead.raw[axis],
           side = slice->side * (double)layout->right.raw[axis];
    *at_zero = slice->is_sideways ? side : ahead;
    *by_slope = slice->is_sideways ? ahead : side;
}

/* A packet crosses the rows of one axis, and takes one far cell from each. A line on the other side
 * of a diagonal would step over cells, and so through thin walls. */
static void end_at_diagonal(const wedge_layout *layout, wedge *slice) {
    double x[2], z[2];
    find_direction(layout, slice, 0, &x[0], &x[1]);
    find_direction(layout, slice, 2, &z[0], &z[1]);
    for (int sign = -1; sign <= 1; sign += 2) {
        double over = sign * z[0] - x[0], under = x[1] - sign * z[1];
        double slope = under != 0 ? over / under : INFINITY;
        if (slope > slice->from + (slice->to - slice->from) / 1000 && slope < slice->to)
            slice->to = slope;
    }
}

/* Lines are a pixel apart where they are farthest from the vanishing point. */
static bool cut_octant(wedge_layout *layout, allocator *memory, octant part) {
    wedge slice = part.kind;
    int nearest = part.outer;
    slice.to = part.least / reach_at(layout, &slice, part.outer) / OVERLAP;
    while (slice.to < part.last_slope) {
        slice.from = slice.to;
        for (; slice.from * reach_at(layout, &slice, part.outer) > part.most * OVERLAP;
             part.outer -= part.outward)
            if (part.outer == part.inner)
                return true;
        double width = PACKET_LINES * SNUG * part.pixel / reach_at(layout, &slice, part.outer);
        slice.to += fmin(width, WIDEST_WEDGE * (1 + slice.from * slice.from));
        slice.to = fmin(slice.to, part.last_slope);
        end_at_diagonal(layout, &slice);
        while (nearest != part.inner &&
               slice.to * OVERLAP * reach_at(layout, &slice, nearest) >= part.least)
            nearest -= part.outward;
        number_rays(layout, &slice, nearest, part.outer);
        if (!LIST_RESERVE(memory, layout->wedges, 1))
            return false;
        layout->wedges.items[layout->wedges.count++] = slice;
        layout->ray_count += (size_t)slice.ray_count;
    }
    return true;
}

static void face_camera(wedge_layout *layout, const raster_camera *camera) {
    double pixel = camera->pixel_angle, middle_row = (camera->height - 1) / 2.0;
    double sine = camera->forward.y, cosine = -camera->down.y / pixel;
    layout->camera = *camera;
    layout->right = glms_vec3_divs(camera->across, camera->pixel_angle);
    layout->ahead = VEC3(layout->right.z, 0, -layout->right.x);
    layout->sine = sine;
    layout->cosine = cosine;
    layout->middle = (camera->width - 1) / 2.0;
    layout->top_row_ahead = cosine / pixel - sine * middle_row;
    layout->top_row_climb = sine / pixel + cosine * middle_row;
    layout->sideways_slope = fmax(fabs(sine) / 2, 1e-12);
    /* The vanishing point is never exactly on a row, which would belong to neither side. */
    if (fabs(layout->top_row_ahead) < fabs(sine) * 2 * ISLET_MAX_RESOLUTION)
        layout->top_row_ahead = sine * (floor(layout->top_row_ahead / sine * 64) + 0.5) / 64;
}

bool lay_out_wedges(wedge_layout *layout, allocator *memory, const raster_camera *camera, int top,
                    int bottom) {
    face_camera(layout, camera);
    layout->wedges.count = layout->ray_count = 0;
    /* More than any pitch needs, so that turning the camera allocates nothing. */
    if (!LIST_RESERVE(memory, layout->wedges, (size_t)(camera->width + camera->height) / 2 + 64))
        return false;
    for (int i = 0; i < 4; i++) {
        wedge kind = {.ahead = i / 2 ? -1 : 1, .side = i % 2 ? 1 : -1};
        octant by_rows = {kind, .most = layout->middle + 0.5, .pixel = 1,
                          .last_slope = OVERLAP / layout->sideways_slope};
        if (!find_extent(layout, &by_rows, top, bottom))
            continue;
        octant sideways = {kind, .least = reach_at(layout, &kind, by_rows.inner),
                           .most = reach_at(layout, &kind, by_rows.outer),
                           .pixel = fabs(layout->sine),
                           .last_slope = OVERLAP * layout->sideways_slope};
        sideways.kind.is_sideways = true;
        if (!cut_octant(layout, memory, by_rows))
            return false;
        if (find_extent(layout, &sideways, 0, camera->width) &&
            !cut_octant(layout, memory, sideways))
            return false;
    }
    return true;
}

/* constant + factor * slope, for the slope in the middle of each line's share. */
static by_line with_slope(const wedge *slice, double constant, double factor) {
    double step = (slice->to - slice->from) / PACKET_LINES;
    return (by_line){(float)(constant + factor * (slice->from + step / 2)), (float)(factor * step)};
}

void wedge_aim(const wedge_layout *layout, const wedge *slice, line_packet *packet) {
    double reach = reach_at(layout, slice, slice->first);
    double reach_step = reach_at(layout, slice, slice->first + slice->step) - reach;
    double scale = slice->is_sideways ? layout->sideways_slope : 1;
    for (int i = 0; i < 2; i++) {
        double at_zero, by_slope;
        find_direction(layout, slice, 2 * i, &at_zero, &by_slope);
        packet->origin[i] = (by_line){layout->camera.eye.raw[2 * i], 0};
        packet->direction[i] = with_slope(slice, at_zero / scale, by_slope / scale);
    }
    packet->height = layout->camera.eye.y;
    packet->rise = 0;
    packet->run = (float)(scale * reach);
    packet->run_step = (float)(scale * reach_step);
    packet->ray_count = slice->ray_count;
    if (slice->is_sideways) {
        double by_ahead = layout->cosine / layout->sine;
        double at_vanishing_point = layout->top_row_climb + by_ahead * layout->top_row_ahead;
        packet->climb = with_slope(slice, at_vanishing_point, -by_ahead * slice->ahead * reach);
        packet->climb_step = with_slope(slice, 0, -by_ahead * slice->ahead * reach_step);
    } else {
        packet->climb = with_slope(slice, layout->top_row_climb - layout->cosine * slice->first, 0);
        packet->climb_step = with_slope(slice, -layout->cosine * slice->step, 0);
    }
}
