/* The units of a coordinate system, as a .prj file or a GeoTIFF file gives them. */
#pragma once

#include "io/heightmap/height_file.h"
#include "io/tokens.h"

#define FOOT 0.3048
#define US_SURVEY_FOOT (1200.0 / 3937)

/* What the text does not say is 0. */
typedef struct projection {
    spacing_kind ground;
    double ground_unit, height_unit; /* in metres. Ground in degrees has none */
} projection;

/* From well-known text (WKT), ArcInfo's older lines of keys and values, or a system's name. */
projection projection_parse(span text);
