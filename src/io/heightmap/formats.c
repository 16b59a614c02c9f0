/* The table of heightmap formats: which one a file is, and which options go with it. */
#include "io/heightmap/height_file.h"

#include "base/os/file.h"
#include "io/decode.h"

#include <limits.h>

/* For a file named .tif that has no signature. */
static bool refuse_tiff(height_file *file, islet_error *error) {
    (void)file;
    return fail(error, ISLET_ERROR_CORRUPT, "it is not a TIFF file");
}

static height_file_opener *opener_for(const uint8_t *bytes, size_t size, const char *path) {
    static const struct {
        const char *extension;
        height_file_opener *open;
    } formats[] = {
        {".png", height_image_open}, {".jpg", height_image_open}, {".jpeg", height_image_open},
        {".bmp", height_image_open}, {".tga", height_image_open}, {".tif", refuse_tiff},
        {".tiff", refuse_tiff},      {".r16", r16_open},          {".raw", r16_open},
        {".hgt", hgt_open},
    };
    if (decode_has_signature(bytes, size))
        return height_image_open;
    if (geotiff_recognises(reader_of(bytes, size)))
        return geotiff_open;
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (path_ends_in(path, formats[i].extension))
            return formats[i].open;
    return NULL;
}

bool heightmap_recognises(const uint8_t *bytes, size_t size, const char *path) {
    return opener_for(bytes, size, path) != NULL;
}

static bool check_options(const islet_load_desc *desc, height_file_opener *open,
                          islet_error *error) {
    if (desc->encoding > ISLET_ENCODING_GREY && open != height_image_open && open != geotiff_open)
        return fail(error, ISLET_ERROR_ARGUMENT, "`encoding` is for images and TIFF files");
    return !desc->raw_width || open == r16_open ||
           fail(error, ISLET_ERROR_ARGUMENT, RAW_SIZE_FIELDS " is for .r16 and .raw files");
}

bool height_file_open(height_file *file, islet_error *error) {
    if (file->in.end == 0)
        return fail(error, ISLET_ERROR_CORRUPT, "the file is empty");
    height_file_opener *open = opener_for(file->in.bytes, file->in.end, file->path);
    if (!open)
        return fail(error, ISLET_ERROR_CORRUPT, "it is not a heightmap");
    return check_options(file->desc, open, error) && open(file, error);
}

void height_file_close(height_file *file) {
    if (file->state)
        file->close(file->state);
    memory_free(file->state);
    file->state = NULL;
}

bool colour_map_read(allocator *memory, const char *path, image *picture, islet_error *error) {
    uint8_t *bytes = NULL;
    size_t size;
    bool was_read = file_read(memory, path, INT_MAX, &bytes, &size, error) &&
                    decode_image(memory, bytes, size, picture, error);
    memory_free(bytes);
    if (!was_read)
        error_prefix(error, "colour map %s", path);
    return was_read;
}
