/* A voxel is square, and a file's samples often are not: a degree of longitude shrinks toward the
 * poles. The side whose samples lie farther apart keeps them, and the other is shrunk to match. */
#include "io/heightmap/ground.h"

/* WGS 84's equatorial radius in metres, and its eccentricity squared. */
static const double EARTH_RADIUS = 6378137, ECCENTRICITY_SQUARED = 0.00669437999014;
static const double RADIANS = 3.14159265358979323846 / 180;

/* Samples within this share of square are left as they are. */
static const double NEARLY_SQUARE = 0.0075;

/* Its histogram counts them in 32 bits. */
#define MAX_SAMPLES ((int64_t)UINT32_MAX)

static bool find_window(const height_file *file, sample_window *window, islet_error *error) {
    const int *crop = file->desc->crop;
    bool is_cropped = crop[0] || crop[1] || crop[2] || crop[3];
    if (file->width < 1 || file->depth < 1 || file->width > MAX_MAP_SIDE ||
        file->depth > MAX_MAP_SIDE)
        return check_map_size(file->width, file->depth, error);
    *window = is_cropped ? (sample_window){crop[0], crop[1], crop[2], crop[3]}
                         : (sample_window){0, 0, (int)file->width, (int)file->depth};
    if (window->x < 0 || window->z < 0 || window->width < 1 || window->depth < 1 ||
        window->width > file->width - window->x || window->depth > file->depth - window->z)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "`crop` %d,%d,%d,%d is not within its %dx%d samples", crop[0], crop[1], crop[2],
                    crop[3], (int)file->width, (int)file->depth);
    int64_t area = (int64_t)window->width * window->depth;
    if (area > MAX_SAMPLES)
        return fail(error, ISLET_ERROR_LIMIT,
                    "%dx%d is past the limit of 4 billion samples: take a part with `crop`",
                    window->width, window->depth);
    return area <= MAX_MAP_SAMPLES || is_cropped || file->desc->size > 0 ||
           fail(error, ISLET_ERROR_LIMIT,
                "%dx%d is past the limit of %d samples (16384x16384) for opening it whole: shrink "
                "it with `size`, or take a part with `crop`",
                window->width, window->depth, MAX_MAP_SAMPLES);
}

typedef struct cell_size {
    double east, south;
} cell_size;

/* On the ellipsoid, by its radii of curvature across and along the meridian. */
static cell_size metres_at(double latitude, double east_radians, double south_radians) {
    double w = sqrt(1 - ECCENTRICITY_SQUARED * sin(latitude) * sin(latitude));
    return (cell_size){east_radians * EARTH_RADIUS / w * fmax(cos(latitude), 1e-4),
                       south_radians * EARTH_RADIUS * (1 - ECCENTRICITY_SQUARED) / (w * w * w)};
}

/* In the middle of the window. */
static cell_size cell_on_ground(const sample_spacing *spacing, const sample_window *window) {
    double middle = spacing->north_edge - (window->z + window->depth / 2.0) * spacing->south;
    double east = spacing->east, south = spacing->south;
    if (spacing->kind == SPACING_DEGREES)
        return metres_at(fmax(fmin(middle, 90), -90) * RADIANS, east * RADIANS, south * RADIANS);
    double shrink = spacing->kind == SPACING_MERCATOR ? 1 / cosh(middle / EARTH_RADIUS) : 1;
    return (cell_size){east * shrink, south * shrink};
}

static int whole_voxels(double count) {
    return max_int((int)(count + 0.5), 1);
}

bool ground_plan_for(const height_file *file, ground_plan *plan, islet_error *error) {
    const islet_load_desc *desc = file->desc;
    const sample_window *window = &plan->window;
    if (!find_window(file, &plan->window, error))
        return false;
    cell_size step = cell_on_ground(&file->spacing, window);
    bool is_known = file->spacing.kind != SPACING_UNKNOWN && isnormal(step.east * step.south) &&
                    step.east > 0 && step.south > 0;
    double coarser = fmax(step.east, step.south), width = window->width, depth = window->depth;
    bool is_reshaped = is_known && !desc->square_samples &&
                       fmin(step.east, step.south) < (1 - NEARLY_SQUARE) * coarser;
    if (is_reshaped) {
        width *= step.east / coarser;
        depth *= step.south / coarser;
    }
    double longer = fmax(fmax(width, depth), 1);
    double size = desc->size ? desc->size : fmin(longer, ISLET_MAX_SIZE);
    plan->width = whole_voxels(width * size / longer);
    plan->depth = whole_voxels(depth * size / longer);
    if (is_known && file->spacing.kind != SPACING_OTHER)
        plan->metres_per_voxel = (is_reshaped ? coarser : step.south) * longer / size;

    if (is_reshaped)
        note_add(file->remarks,
                 "its samples are %.3g times as far apart %s, so %dx%d of them make %dx%d voxels "
                 "(`square_samples` keeps their shape)",
                 coarser / fmin(step.east, step.south),
                 step.south > step.east ? "north to south" : "west to east", window->width,
                 window->depth, plan->width, plan->depth);
    if (!desc->size && size < longer)
        note_add(file->remarks, "resampled from %dx%d to %dx%d, as a world is at most %d a side",
                 window->width, window->depth, plan->width, plan->depth, ISLET_MAX_SIZE);
    return true;
}
