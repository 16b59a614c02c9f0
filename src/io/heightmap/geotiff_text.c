/* The parts of a GeoTIFF file's metadata that are text: GDAL's XML (through Expat), well-known text
 * and world files. */
#include "io/heightmap/geotiff_metadata.h"

#include <expat.h>
#include <string.h>

/* ---- Words and numbers ---- */

static bool to_number(span text, double *value) {
    double found;
    if (!token_to_number(take_token(&text), &found))
        return false;
    *value = found;
    return true;
}

/* What is no number is "nan" or "inf", and such samples are voids anyway. */
void geo_parse_no_data(span text, geo_metadata *geo) {
    geo->has_no_data = true;
    if (!to_number(text, &geo->no_data))
        geo->no_data = NAN;
}

static void parse_height_unit(span text, geo_metadata *geo) {
    static const struct {
        double metres;
        const char *first_words[6];
    } units[] = {
        {1, {"m", "metre", "metres", "meter", "meters"}},
        {FOOT, {"ft", "foot", "feet", "international"}},
        {US_SURVEY_FOOT, {"us", "ftus", "us-ft", "foot_us", "us_survey_foot", "us_survey_feet"}},
        {0.1, {"dm", "decimetre", "decimetres", "decimeter", "decimeters"}},
        {0.01, {"cm", "centimetre", "centimetres", "centimeter", "centimeters"}},
        {0.001, {"mm", "millimetre", "millimetres", "millimeter", "millimeters"}},
        {1000, {"km", "kilometre", "kilometres", "kilometer", "kilometers"}},
    };
    span word = take_token(&text);
    for (int i = 0; i < COUNT_OF(units); i++)
        for (int n = 0; n < COUNT_OF(units[i].first_words) && units[i].first_words[n]; n++)
            if (token_is(word, units[i].first_words[n]))
                geo->height_unit = units[i].metres;
}

/* ---- Coordinate systems ---- */

/* A name alone gives units, but does not say what kind of system it is. */
void geo_parse_wkt(span text, geo_metadata *geo) {
    projection found = projection_parse(text);
    if (found.height_unit > 0)
        geo->height_unit = found.height_unit;
    if (found.ground != SPACING_UNKNOWN)
        geo->ground = found.ground;
    if (geo->ground == SPACING_DEGREES)
        geo->ground_unit = 1;
    else if (geo->ground != SPACING_OTHER && found.ground_unit > 0)
        geo->ground_unit = found.ground_unit;
}

/* ---- Geotransforms ---- */

static void parse_geotransform(span text, geo_metadata *geo) {
    double terms[GEOTRANSFORM_TERMS];
    for (int i = 0; i < GEOTRANSFORM_TERMS; i++)
        if (!to_number(take_until(&text, ","), &terms[i]))
            return;
    memcpy(geo->geotransform, terms, sizeof terms);
    geo->has_geotransform = true;
}

/* It places the first sample's centre, and not its corner. */
bool geo_parse_world_file(span text, geo_metadata *geo) {
    static const int order[] = {X_PER_COLUMN, Y_PER_COLUMN, X_PER_ROW, Y_PER_ROW, X0, Y0};
    double terms[GEOTRANSFORM_TERMS];
    for (int i = 0; i < GEOTRANSFORM_TERMS; i++)
        if (!to_number(take_line(&text), &terms[order[i]]))
            return false;
    geotransform_to_corner(terms);
    memcpy(geo->geotransform, terms, sizeof terms);
    geo->has_geotransform = true;
    return true;
}

/* ---- GDAL's XML ---- */

static void parse_scale(span text, geo_metadata *geo) {
    to_number(text, &geo->scale);
}

static void parse_offset(span text, geo_metadata *geo) {
    to_number(text, &geo->offset);
}

typedef void field_parser(span text, geo_metadata *geo);

/* A sidecar names a field by its element, and the tag by the role of an <Item>. */
static const struct {
    const char *name;
    bool is_of_band;
    field_parser *parse;
} FIELDS[] = {
    {"nodatavalue", true, geo_parse_no_data},
    {"scale", true, parse_scale},
    {"offset", true, parse_offset},
    {"unittype", true, parse_height_unit},
    {"srs", false, geo_parse_wkt},
    {"geotransform", false, parse_geotransform},
};

typedef struct xml_reading {
    geo_metadata geo;
    int depth;
    bool is_in_first_band;
    field_parser *parse; /* of the element that is open, if it is wanted */
    char text[8192];
    size_t length;
} xml_reading;

static const char *attribute(const char **pairs, const char *name) {
    for (; pairs[0]; pairs += 2)
        if (strcmp(pairs[0], name) == 0)
            return pairs[1];
    return "";
}

static field_parser *parser_for(const char *name, bool is_of_band) {
    for (int i = 0; i < COUNT_OF(FIELDS); i++)
        if (FIELDS[i].is_of_band == is_of_band &&
            token_is((span){name, name + strlen(name)}, FIELDS[i].name))
            return FIELDS[i].parse;
    return NULL;
}

static void on_start(void *context, const char *name, const char **pairs) {
    xml_reading *self = context;
    self->depth++;
    self->length = 0;
    self->parse = NULL;
    if (self->depth == 3 && self->is_in_first_band)
        self->parse = parser_for(name, true);
    if (self->depth != 2)
        return;
    self->is_in_first_band =
        strcmp(name, "PAMRasterBand") == 0 && strcmp(attribute(pairs, "band"), "1") == 0;
    if (strcmp(name, "Item") != 0)
        self->parse = parser_for(name, false);
    else if (strcmp(attribute(pairs, "sample"), "0") == 0)
        self->parse = parser_for(attribute(pairs, "role"), true);
}

static void on_text(void *context, const char *text, int length) {
    xml_reading *self = context;
    if ((size_t)length > sizeof self->text - self->length)
        self->parse = NULL;
    if (!self->parse)
        return;
    for (int i = 0; i < length; i++)
        self->text[self->length++] = (char)(text[i] == '\n' ? ' ' : text[i]);
}

static void on_end(void *context, const char *name) {
    (void)name;
    xml_reading *self = context;
    if (self->parse)
        self->parse((span){self->text, self->text + self->length}, &self->geo);
    self->parse = NULL;
    self->depth--;
}

/* GDAL copies any bytes into its XML. Read as Latin-1 they are all valid, and what is wanted here
 * is ASCII. */
bool geo_parse_xml(span text, geo_metadata *geo) {
    xml_reading reading = {.geo = *geo};
    XML_Parser parser = XML_ParserCreate("ISO-8859-1");
    if (!parser)
        return false;
    XML_SetUserData(parser, &reading);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    bool is_whole = XML_Parse(parser, text.start, span_length(text), true) == XML_STATUS_OK;
    XML_ParserFree(parser);
    if (is_whole)
        *geo = reading.geo;
    return is_whole;
}
