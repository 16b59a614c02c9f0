/* Writing PNG, through libpng. */
#pragma once

#include "base/image.h"
#include "base/os/file.h"
#include "io/progress.h"

/* The file has an alpha channel only if some pixel is not opaque. */
bool png_save(const image *picture, const char *path, islet_error *error);

typedef enum png_pixels {
    PNG_OPAQUE,      /* uint32_t 0xAARRGGBB, without the alpha */
    PNG_TRANSLUCENT, /* and with it */
    PNG_GREY_16,     /* two bytes, the low one first */
} png_pixels;

typedef struct png_rows {
    int width, height;
    png_pixels pixels;
    const void *(*row)(const void *context, int y); /* asked for in order */
    const void *context;
} png_rows;

/* The rows that png_save() writes. They borrow the picture. */
png_rows png_rows_of(const image *picture);

/* Leaves `file` open, to be committed or abandoned. A message names its path. */
bool png_write(const png_rows *rows, output_file *file, progress_span progress, islet_error *error);
