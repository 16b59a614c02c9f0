/* GIS formats that Islet leaves to GDAL. It knows them only to say how to convert them. */
#include "io/heightmap/readers.h"

#include "base/shell_word.h"

typedef struct foreign_format {
    const char *name;
    const char *signatures[3];
    const char *extensions[5];
} foreign_format;

static const foreign_format formats[] = {
    {"NetCDF", {"CDF\x01", "CDF\x02", "CDF\x05"}, {".nc", ".nc4"}},
    {"HDF", {"\x89HDF\r\n", "\x0e\x03\x13\x01"}, {".hdf", ".h5", ".hdf5", ".he5", ".bag"}},
    {"GRIB", {"GRIB"}, {".grb", ".grb2", ".grib", ".grib2"}},
    {"ERDAS IMAGINE", {"EHFA_HEADER_TAG"}, {".img"}},
    {"ESRI's binary grids", {"GRID1.2"}, {".bil", ".bip", ".bsq", ".flt", ".adf"}},
    {"DTED", {"UHL1"}, {".dt0", ".dt1", ".dt2"}},
    {"USGS DEM", {NULL}, {".dem"}},
    {"JPEG 2000", {"\xff\x4f\xff\x51"}, {".jp2", ".j2k"}},
    {"GeoPackage", {NULL}, {".gpkg"}},
    {"MBTiles", {NULL}, {".mbtiles"}},
    {"XYZ points", {NULL}, {".xyz"}},
    {"GDAL's virtual rasters", {"<VRTDataset"}, {".vrt"}},
    {"Surfer or GMT grids", {"DSAA", "DSBB", "DSRB"}, {".grd"}},
    {"GRASS grids", {"north:"}, {NULL}},
    {"SAGA grids", {NULL}, {".sdat"}},
    {"ER Mapper", {NULL}, {".ers", ".ecw"}},
    {"Terragen", {"TERRAGENTERRAIN"}, {".ter"}},
    {"VTP binary terrain", {"binterr"}, {".bt"}},
    {"PDS or ISIS", {"PDS_VERSION_ID"}, {".lbl", ".cub"}},
};

static const foreign_format *format_by_signature(reader in) {
    for (const foreign_format *format = formats; format < formats + COUNT_OF(formats); format++)
        for (int i = 0; i < COUNT_OF(format->signatures) && format->signatures[i]; i++)
            if (reader_starts_with(in, format->signatures[i]))
                return format;
    return NULL;
}

static const foreign_format *format_by_extension(const char *path) {
    for (const foreign_format *format = formats; format < formats + COUNT_OF(formats); format++)
        for (int i = 0; i < COUNT_OF(format->extensions) && format->extensions[i]; i++)
            if (path_ends_in(path, format->extensions[i]))
                return format;
    return NULL;
}

bool foreign_has_signature(reader in) {
    return format_by_signature(in) != NULL;
}

bool foreign_has_extension(const char *path) {
    return format_by_extension(path) != NULL;
}

/* A path that cannot be shown whole and exact is left for the user to fill in. */
static shell_word quoted(const char *path, const char *ending) {
    enum { LONGEST = 280 }; /* three fit in a message */
    path_buffer name;
    snprintf(name.path, sizeof name.path, "%s%s", path, ending);
    shell_word word = shell_quote(name.path);
    bool is_shown = *path && strlen(word.text) <= LONGEST;
    for (; *path; path++)
        is_shown &= (unsigned char)*path >= ' ';
    if (!is_shown)
        snprintf(word.text, sizeof word.text, "FILE%s", ending);
    return word;
}

bool foreign_refuse(height_file *file, islet_error *error) {
    /* NetCDF 4 has HDF's signature, so the name goes first. */
    const foreign_format *format = format_by_extension(file->path);
    format = format ? format : format_by_signature(file->in);
    return fail(
        error, ISLET_ERROR_CORRUPT, "Islet does not read %s. %s it with GDAL: gdal_translate %s %s",
        format ? format->name : "this format", file->member ? "Unpack and convert" : "Convert",
        quoted(file->path, "").text, quoted(file->path, ".tif").text);
}
