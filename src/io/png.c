#include "io/png.h"

#include "base/error.h"
#include "base/output.h"

#include <png.h>

static bool is_opaque(const image *picture) {
    uint32_t all = UINT32_MAX;
    for (size_t i = 0; i < image_area(picture); i++)
        all &= picture->pixels[i];
    return all >> 24 == 255;
}

/* libpng's own handler would print. */
static void on_error(png_structp png, png_const_charp message) {
    error_set(png_get_error_ptr(png), ISLET_ERROR_FILE, "cannot write: %s", message);
    png_longjmp(png, 1);
}

static void write_rows(png_structp png, png_infop info, const image *picture) {
    bool opaque = is_opaque(picture);
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height, 8,
                 opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_set_compression_level(png, 4);
    png_write_info(png, info);
    png_set_bgr(png);
    if (opaque)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (int y = 0; y < picture->height; y++)
        png_write_row(png, (png_const_bytep)image_row(picture, y));
    png_write_end(png, info);
}

static bool try_write(png_structp png, png_infop info, const image *picture, FILE *stream) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, stream);
    write_rows(png, info, picture);
    return true;
}

bool png_save(const image *picture, const char *path, islet_error *error) {
    output_file file;
    if (!output_open(&file, path, error))
        return false;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_error, NULL);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    bool written = info ? try_write(png, info, picture, file.stream) : fail_memory(error, "PNG");
    png_destroy_write_struct(&png, &info);
    if (written || ferror(file.stream)) /* committing names the system's cause */
        return output_commit(&file, error);
    output_abandon(&file);
    error_prefix(error, "%s", path);
    return false;
}
