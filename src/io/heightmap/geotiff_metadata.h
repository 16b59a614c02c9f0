/* What a GeoTIFF file and the files beside it say of where it is, and of what its numbers mean. */
#pragma once

#include "io/heightmap/geotiff_blocks.h"
#include "io/heightmap/projection.h"

/* As GDAL orders it: the corner of sample (column, row) is at x = X0 + column * X_PER_COLUMN +
 * row * X_PER_ROW, and y likewise. */
enum { X0, X_PER_COLUMN, X_PER_ROW, Y0, Y_PER_COLUMN, Y_PER_ROW, GEOTRANSFORM_TERMS };

/* For terms that place the first sample's centre. */
static inline void geotransform_to_corner(double terms[GEOTRANSFORM_TERMS]) {
    terms[X0] -= (terms[X_PER_COLUMN] + terms[X_PER_ROW]) / 2;
    terms[Y0] -= (terms[Y_PER_COLUMN] + terms[Y_PER_ROW]) / 2;
}

typedef struct geo_metadata {
    bool has_geotransform, has_geo_keys;
    double geotransform[GEOTRANSFORM_TERMS];
    spacing_kind ground; /* the kind of its coordinates */
    double ground_unit;  /* in metres or degrees */
    bool has_no_data;
    double no_data, scale, offset;
    double height_unit; /* in metres; 0 if it is not said */
} geo_metadata;

/* Which way a file's columns and rows must be reversed, to put north-west first. */
typedef struct tiff_flips {
    bool x, z;
} tiff_flips;

/* ---- geotiff_place.c ---- */

/* From the tags, and from the sidecars of `path` unless that is NULL. */
geo_metadata geo_metadata_read(TIFF *tiff, allocator *memory, const char *path, note *remarks);

tiff_flips geo_flips(const geo_metadata *geo, TIFF *tiff);

/* Sets the file's spacing, once it has its size. */
void geo_describe_ground(const geo_metadata *geo, height_file *file);

/* Sets the file's scale and offset, so that they give metres. */
void geo_describe_heights(const geo_metadata *geo, height_file *file);

/* ---- geotiff_text.c. Each sets only what its text gives. ---- */

/* GDAL's XML: a GDALMetadata tag, or a PAMDataset sidecar. False, with nothing set, if damaged. */
bool geo_parse_xml(span text, geo_metadata *geo);

/* A coordinate system in well-known text (WKT), or only its name. */
void geo_parse_wkt(span text, geo_metadata *geo);

/* ESRI's six lines. */
bool geo_parse_world_file(span text, geo_metadata *geo);

void geo_parse_no_data(span text, geo_metadata *geo);
