/* GIS formats that Islet leaves to GDAL. It knows them only to say how to convert them. */
#include "io/heightmap/readers.h"

#include "base/path.h"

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

/* A path as it goes between a shell's single quotes. Three of these fit in a message. */
typedef struct shell_word {
    char text[280];
} shell_word;

/* A path that cannot be shown whole and exact is left for the user to fill in. */
static shell_word quoted(const char *path) {
    shell_word word = {"./"};
    size_t length = *path == '-' ? 2 : 0; /* or it would be taken for an option */
    for (; (unsigned char)*path >= ' ' && length + sizeof "'\\''" <= sizeof word.text; path++)
        length += (size_t)snprintf(word.text + length, sizeof word.text - length,
                                   *path == '\'' ? "'\\'%c" : "%c", *path);
    return *path || length == 0 ? (shell_word){"FILE"} : word;
}

bool foreign_refuse(height_file *file, islet_error *error) {
    /* NetCDF 4 has HDF's signature, so the name goes first. */
    const foreign_format *format = format_by_extension(file->path);
    format = format ? format : format_by_signature(file->in);
    shell_word path = quoted(file->path);
    return fail(error, ISLET_ERROR_CORRUPT,
                "Islet does not read %s. %s it with GDAL: gdal_translate '%s' '%s.tif'",
                format ? format->name : "this format",
                file->member ? "Unpack and convert" : "Convert", path.text, path.text);
}
