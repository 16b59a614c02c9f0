/* Georeferencing: gathers it from a TIFF file's tags and sidecars, in GDAL's order of precedence,
 * and turns it into the spacing of the samples and the scale of the heights. */
#include "io/heightmap/geotiff_metadata.h"

#include <string.h>

enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIEPOINTS = 33922,
    TAG_TRANSFORMATION = 34264,
    TAG_GEO_KEYS = 34735,
    TAG_GEO_TEXT = 34737,
    TAG_GDAL_METADATA = 42112,
    TAG_GDAL_NO_DATA = 42113,
};

enum {
    KEY_MODEL = 1024,
    KEY_RASTER = 1025,
    KEY_GEOGRAPHIC_CRS = 2048,
    KEY_PROJECTED_CRS = 3072,
    KEY_LINEAR_UNIT = 3076,
    KEY_VERTICAL_CRS = 4096,
    KEY_VERTICAL_UNIT = 4099,
};

enum { MODEL_PROJECTED = 1, MODEL_GEOGRAPHIC = 2, PIXEL_IS_POINT = 2 };

static const double DEGREES = 180 / 3.14159265358979323846;

/* ---- Tags ---- */

static span text_of(TIFF *tiff, uint32_t tag) {
    void *text = NULL;
    uint32_t length = tiff_find_values(tiff, tag, TIFF_ASCII, &text);
    const char *start = length > 0 ? text : "";
    return (span){start, start + strnlen(start, length)};
}

/* 0 if it is absent. After a header, each key is its id, where it is kept, a count and a value. */
static int geo_key(TIFF *tiff, int id) {
    void *values = NULL;
    uint32_t count = tiff_find_values(tiff, TAG_GEO_KEYS, TIFF_SHORT, &values);
    const uint16_t *keys = values;
    for (uint32_t i = 4; i + 4 <= count; i += 4)
        if (keys[i] == id && keys[i + 1] == 0)
            return keys[i + 3];
    return 0;
}

/* By EPSG's code for a unit, or for a vertical system that is not in metres. */
static double metres_in(int code, double otherwise) {
    static const struct {
        int code;
        double metres;
    } units[] = {
        {9001, 1},    {9002, FOOT}, {9003, US_SURVEY_FOOT}, {9005, 0.3047972654},
        {9036, 1000}, {1033, 0.01}, {1025, 0.001},          {5702, US_SURVEY_FOOT},
        {6130, FOOT}, {6131, FOOT}, {6132, FOOT},           {6360, US_SURVEY_FOOT},
        {8050, FOOT}, {8228, FOOT}, {5754, 0.3048007491},   {8052, US_SURVEY_FOOT},
    };
    for (int i = 0; i < COUNT_OF(units); i++)
        if (units[i].code == code)
            return units[i].metres;
    return otherwise;
}

/* The keys outrank the citation, which is all there is for a system that has no code. */
static void read_coordinate_system(TIFF *tiff, geo_metadata *geo) {
    void *keys = NULL;
    int model = geo_key(tiff, KEY_MODEL), projected = geo_key(tiff, KEY_PROJECTED_CRS);
    geo->has_geo_keys = tiff_find_values(tiff, TAG_GEO_KEYS, TIFF_SHORT, &keys) > 0;
    if (model == MODEL_PROJECTED || projected || geo_key(tiff, KEY_LINEAR_UNIT))
        geo->ground = SPACING_METRES;
    else if (geo_key(tiff, KEY_GEOGRAPHIC_CRS))
        geo->ground = SPACING_DEGREES;
    geo_parse_wkt(text_of(tiff, TAG_GEO_TEXT), geo);
    if (model == MODEL_GEOGRAPHIC)
        geo->ground = SPACING_DEGREES;
    else if (projected == 3857 || projected == 3785 || projected == 3395)
        geo->ground = SPACING_MERCATOR;
    geo->ground_unit = geo->ground == SPACING_DEGREES
                           ? 1
                           : metres_in(geo_key(tiff, KEY_LINEAR_UNIT), geo->ground_unit);
    geo->height_unit = metres_in(geo_key(tiff, KEY_VERTICAL_UNIT),
                                 metres_in(geo_key(tiff, KEY_VERTICAL_CRS), geo->height_unit));
}

/* A tiepoint is a column, a row and a stored value, and then their x, y and height. */
static void place_by_tiepoint(TIFF *tiff, const double *scale, bool has_z, geo_metadata *geo) {
    static const double none[6] = {0};
    void *values = NULL;
    const double *tie =
        tiff_find_values(tiff, TAG_TIEPOINTS, TIFF_DOUBLE, &values) >= 6 ? values : none;
    const double terms[] = {tie[3] - tie[0] * scale[0], scale[0], 0,
                            tie[4] + tie[1] * scale[1], 0,        -scale[1]};
    memcpy(geo->geotransform, terms, sizeof terms);
    if (has_z && scale[2] != 0 && geo_key(tiff, KEY_VERTICAL_CRS)) {
        geo->scale = scale[2];
        geo->offset = tie[5] - tie[2] * scale[2];
    }
}

static void read_geotransform(TIFF *tiff, geo_metadata *geo) {
    void *values = NULL;
    uint32_t count = tiff_find_values(tiff, TAG_PIXEL_SCALE, TIFF_DOUBLE, &values);
    double *terms = geo->geotransform;
    if (count >= 2) {
        place_by_tiepoint(tiff, values, count >= 3, geo);
    } else if (tiff_find_values(tiff, TAG_TRANSFORMATION, TIFF_DOUBLE, &values) == 16) {
        static const int in_matrix[GEOTRANSFORM_TERMS] = {3, 0, 1, 7, 4, 5};
        for (int i = 0; i < GEOTRANSFORM_TERMS; i++)
            terms[i] = ((const double *)values)[in_matrix[i]];
    } else {
        return;
    }
    geo->has_geotransform = true;
    if (geo_key(tiff, KEY_RASTER) == PIXEL_IS_POINT)
        geotransform_to_corner(terms);
}

/* ---- Sidecars ---- */

static bool parse_projection_file(span text, geo_metadata *geo) {
    geo_parse_wkt(text, geo);
    return true;
}

/* It is named by the first `kept` bytes of the path, and then `ending`. */
static void read_sidecar(allocator *memory, const char *path, size_t kept, const char *ending,
                         bool (*parse)(span, geo_metadata *), geo_metadata *geo, note *remarks) {
    path_buffer name;
    input probe;
    snprintf(name.path, sizeof name.path, "%.*s%s", (int)kept, path, ending);
    if (!input_open(&probe, name.path))
        return;
    input_close(&probe);
    void *block = NULL;
    span text;
    if (!text_file_read(memory, name.path, &block, &text, NULL) || !parse(text, geo))
        note_add(remarks, "%s cannot be read, so it was left out", path_leaf(name.path));
    memory_free(block);
}

static void read_sidecars(allocator *memory, const char *path, geo_metadata *geo, note *remarks) {
    static const char *const world_files[] = {".tfw", ".TFW", ".tifw", ".tiffw", ".wld"};
    size_t stem = (size_t)path_stem_length(path);
    for (int i = 0; i < COUNT_OF(world_files) && !geo->has_geotransform; i++)
        read_sidecar(memory, path, stem, world_files[i], geo_parse_world_file, geo, remarks);
    if (geo->ground == SPACING_OTHER)
        read_sidecar(memory, path, stem, ".prj", parse_projection_file, geo, remarks);
    read_sidecar(memory, path, strlen(path), ".aux.xml", geo_parse_xml, geo, remarks);
}

geo_metadata geo_metadata_read(TIFF *tiff, allocator *memory, const char *path, note *remarks) {
    geo_metadata geo = {.ground = SPACING_OTHER, .ground_unit = 1, .no_data = NAN, .scale = 1};
    read_coordinate_system(tiff, &geo);
    read_geotransform(tiff, &geo);
    span no_data = text_of(tiff, TAG_GDAL_NO_DATA), items = text_of(tiff, TAG_GDAL_METADATA);
    if (span_length(no_data) > 0)
        geo_parse_no_data(no_data, &geo);
    if (span_length(items) > 0 && !geo_parse_xml(items, &geo))
        note_add(remarks, "its GDAL metadata is damaged, so any scale or unit there was left out");
    if (path)
        read_sidecars(memory, path, &geo, remarks);
    return geo;
}

/* ---- What follows from it ---- */

/* Seen from above, a map with north first turns clockwise from its columns to its rows. */
static tiff_flips flips_of_geotransform(const double *terms) {
    bool is_mirrored =
        terms[X_PER_COLUMN] * terms[Y_PER_ROW] > terms[X_PER_ROW] * terms[Y_PER_COLUMN];
    bool runs_west = terms[X_PER_COLUMN] < 0;
    return (tiff_flips){runs_west, is_mirrored != runs_west};
}

tiff_flips geo_flips(const geo_metadata *geo, TIFF *tiff) {
    uint16_t corner = ORIENTATION_TOPLEFT;
    TIFFGetField(tiff, TIFFTAG_ORIENTATION, &corner);
    tiff_flips flips = flips_of_geotransform(geo->geotransform);
    flips.x |= corner == ORIENTATION_TOPRIGHT || corner == ORIENTATION_BOTRIGHT;
    flips.z |= corner == ORIENTATION_BOTLEFT || corner == ORIENTATION_BOTRIGHT;
    return flips;
}

/* No survey in metres has samples this close together and lies this near its origin. */
static bool looks_like_degrees(const double *terms, const sample_spacing *spacing) {
    return spacing->east < 0.02 && fabs(terms[X0]) <= 360 && fabs(terms[Y0]) <= 90.1 &&
           terms[Y0] != 0;
}

void geo_describe_ground(const geo_metadata *geo, height_file *file) {
    if (!geo->has_geotransform)
        return;
    const double *terms = geo->geotransform;
    double width = (double)file->width, depth = (double)file->depth, unit = geo->ground_unit;
    double middle = terms[Y0] + (width * terms[Y_PER_COLUMN] + depth * terms[Y_PER_ROW]) / 2;
    sample_spacing *spacing = &file->spacing;
    spacing->kind = geo->ground;
    spacing->east = unit * hypot(terms[X_PER_COLUMN], terms[Y_PER_COLUMN]);
    spacing->south = unit * hypot(terms[X_PER_ROW], terms[Y_PER_ROW]);
    spacing->north_edge = unit * middle + spacing->south * depth / 2;
    if (geo->ground == SPACING_OTHER && looks_like_degrees(terms, spacing)) {
        spacing->kind = SPACING_DEGREES;
        note_add(file->remarks, "it names no coordinate system, so its spacing was taken for "
                                "degrees (`square_samples` keeps one voxel a sample)");
    }
    if (spacing->kind == SPACING_DEGREES && fabs(middle) > 90) {
        spacing->kind = SPACING_OTHER;
        note_add(file->remarks, "its coordinates cannot be degrees, so its true size is unknown");
    }
    double turn = DEGREES * atan2(fabs(terms[Y_PER_COLUMN]), fabs(terms[X_PER_COLUMN]));
    if (turn >= 0.5)
        note_add(file->remarks,
                 "its grid is turned %.0f degrees from north, and stays so: gdalwarp puts north up",
                 turn);
}

void geo_describe_heights(const geo_metadata *geo, height_file *file) {
    double unit = geo->height_unit > 0 ? geo->height_unit : 1;
    bool is_scaled = geo->scale != 1 || geo->offset != 0;
    if (is_scaled && isnormal(geo->scale) && isfinite(geo->offset)) {
        file->scale = geo->scale;
        file->offset = geo->offset;
        note_add(file->remarks, "applied its scale of %g and offset of %g", geo->scale,
                 geo->offset);
    } else if (is_scaled) {
        note_add(file->remarks, "left out its impossible scale of %g and offset of %g", geo->scale,
                 geo->offset);
    }
    file->scale *= unit;
    file->offset *= unit;
    if (fabs(unit - FOOT) < 1e-4)
        note_add(file->remarks, "its heights were converted from feet to metres");
    else if (unit != 1)
        note_add(file->remarks, "its heights were converted to metres from units of %g m", unit);
    else if (geo->height_unit == 0 && fabs(geo->ground_unit - FOOT) < 1e-4)
        note_add(file->remarks,
                 "its ground is in feet, but its heights have no unit and were taken "
                 "for metres (gdal_edit.py -units ft says that they are feet)");
}
