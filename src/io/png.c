/* Writes PNG a row at a time, so that a large heightmap is never held whole. libpng reports
 * errors by longjmp(), which stays within try_write(). */
#include "io/png.h"

#include "base/error.h"

#include <errno.h>
#include <png.h>
#include <string.h>

/* libpng's own handler would print. */
static void on_error(png_structp png, png_const_charp message) {
    FILE *stream = png_get_io_ptr(png);
    error_set(png_get_error_ptr(png), ISLET_ERROR_FILE, "cannot write: %s",
              stream && ferror(stream) ? strerror(errno) : message);
    png_longjmp(png, 1);
}

static void write_header(png_structp png, png_infop info, const png_rows *rows) {
    static const int types[] = {[PNG_OPAQUE] = PNG_COLOR_TYPE_RGB,
                                [PNG_TRANSLUCENT] = PNG_COLOR_TYPE_RGBA,
                                [PNG_GREY_16] = PNG_COLOR_TYPE_GRAY};
    bool is_grey = rows->pixels == PNG_GREY_16;
    png_set_IHDR(png, info, (png_uint_32)rows->width, (png_uint_32)rows->height, is_grey ? 16 : 8,
                 types[rows->pixels], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    if (!is_grey)
        png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_set_compression_level(png, 4);
    png_write_info(png, info);
}

/* False if cancelled. */
static bool write_rows(png_structp png, const png_rows *rows, progress_span progress) {
    if (rows->pixels == PNG_GREY_16)
        png_set_swap(png);
    else
        png_set_bgr(png);
    if (rows->pixels == PNG_OPAQUE)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (int y = 0; y < rows->height; y++) {
        png_write_row(png, rows->row(rows->context, y));
        if (!progress_report(progress, (uint64_t)y + 1, (uint64_t)rows->height))
            return false;
    }
    return true;
}

static bool try_write(png_structp png, png_infop info, const png_rows *rows, FILE *stream,
                      progress_span progress) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, stream);
    write_header(png, info, rows);
    if (!write_rows(png, rows, progress))
        return false;
    png_write_end(png, info);
    return true;
}

bool png_write(const png_rows *rows, output_file *file, progress_span progress,
               islet_error *error) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_error, NULL);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    bool written =
        info ? try_write(png, info, rows, file->stream, progress) : fail_memory(error, "PNG");
    png_destroy_write_struct(&png, &info);
    if (!written)
        error_prefix(error, "%s", file->path);
    return written;
}
