/* The readers in the table of formats.c, but for TIFF's, which height_file.h declares. */
#pragma once

#include "io/heightmap/height_file.h"

height_file_opener height_image_open, raw_open, hgt_open, esri_grid_open, exr_open;

bool esri_grid_recognises(reader in);

/* ---- foreign.c: formats that only GDAL reads ---- */

bool foreign_has_signature(reader in);
bool foreign_has_extension(const char *path);

/* Fails, with the command that converts the file. */
height_file_opener foreign_refuse;

/* ---- archive.c ---- */

/* Room for 16384x16384 floats. */
#define LARGEST_UNPACKED ((size_t)1 << 30)

/* The largest .hgt tile. */
#define LARGEST_HGT ((size_t)2 * 7201 * 7201)

typedef struct archive_member {
    const char *archive_path;
    char name[512];        /* with any folders */
    char projection[4096]; /* the start of its .prj file, or empty */
    size_t size;
    uint8_t bytes[];
} archive_member;

/* Each sets `file->member` to the archive's heightmap. Free that even after a failure. */
height_file_opener gzip_unpack, zip_unpack;

/* ---- formats.c ---- */

/* How likely a file of this name is to be an archive's heightmap. Images often come as previews. */
typedef enum name_rank { RANK_NONE, RANK_IMAGE, RANK_FOREIGN, RANK_HEIGHTS } name_rank;

name_rank heightmap_name_rank(const char *path);
