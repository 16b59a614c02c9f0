/* Finds the units of a coordinate system. Nothing is reprojected, so only a few keywords count. */
#include "io/heightmap/projection.h"

/* The size in the last UNIT["name",size], as a system's own follows those of its parts; or 0. */
static double last_unit(span text) {
    double size = 0;
    for (take_until(&text, "UNIT["); text.start < text.end; take_until(&text, "UNIT[")) {
        span unit = take_until(&text, "]");
        take_until(&unit, "\",");
        span number = take_until(&unit, ",");
        if (!token_to_number(take_token(&number), &size))
            size = 0;
    }
    return size > 0 ? size : 0;
}

/* EPSG ends the name of a system in feet with the unit. */
static double unit_in(span text) {
    if (span_holds(text, "UNIT["))
        return last_unit(text);
    return span_holds(text, "(ftUS)") ? US_SURVEY_FOOT : span_holds(text, "(ft)") ? FOOT : 0;
}

static bool is_web_mercator(span text) {
    static const char *const names[] = {"Pseudo-Mercator", "Pseudo_Mercator", "Web_Mercator",
                                        "Popular Visualisation", "Google Maps Global Mercator"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (span_holds(text, names[i]))
            return true;
    return false;
}

/* A projected system holds the geographic one that it is based on. Any vertical one comes last. */
static projection parse_wkt(span text) {
    span ground = take_until(&text, span_holds(text, "UNIT[") ? "VERT" : " + ");
    projection units = {SPACING_UNKNOWN, unit_in(ground), unit_in(text)};
    if (is_web_mercator(ground))
        units.ground = SPACING_MERCATOR;
    else if (span_holds(ground, "PROJCS[") || span_holds(ground, "PROJCRS["))
        units.ground = SPACING_METRES;
    else if (span_holds(ground, "GEOGCS[") || span_holds(ground, "GEOGCRS["))
        units = (projection){SPACING_DEGREES, 0, units.height_unit};
    return units;
}

static projection parse_arcinfo(span text) {
    projection units = {0};
    while (text.start < text.end) {
        span line = take_line(&text), key = take_token(&line), value = take_token(&line);
        double unit = token_is(value, "feet") ? FOOT : token_is(value, "meters") ? 1 : 0;
        if (token_is(key, "projection"))
            units.ground = token_is(value, "geographic") ? SPACING_DEGREES : SPACING_METRES;
        else if (token_is(key, "units"))
            units.ground_unit = unit;
        else if (token_is(key, "zunits"))
            units.height_unit = unit;
    }
    return units;
}

projection projection_parse(span text) {
    span start = text;
    return token_is(take_token(&start), "projection") ? parse_arcinfo(text) : parse_wkt(text);
}
