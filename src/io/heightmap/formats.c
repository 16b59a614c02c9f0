/* The table of heightmap formats: which one a file is, and which options go with it. */
#include "io/heightmap/readers.h"

#include "base/os/file.h"
#include "io/decode.h"
#include "io/heightmap/encoding.h"

#include <limits.h>

/* For a file named .tif that has no signature. */
static bool refuse_tiff(height_file *file, islet_error *error) {
    (void)file;
    return fail(error, ISLET_ERROR_CORRUPT, "it is not a TIFF file");
}

static height_file_opener *opener_by_name(const char *path) {
    static const struct {
        const char *extension;
        height_file_opener *open;
    } formats[] = {
        {".png", height_image_open}, {".jpg", height_image_open}, {".jpeg", height_image_open},
        {".bmp", height_image_open}, {".tga", height_image_open}, {".webp", height_image_open},
        {".tif", refuse_tiff},       {".tiff", refuse_tiff},      {".r8", raw_open},
        {".r16", raw_open},          {".r32", raw_open},          {".raw", raw_open},
        {".hgt", hgt_open},          {".asc", esri_grid_open},    {".exr", exr_open},
        {".gz", gzip_unpack},        {".zip", zip_unpack},
    };
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (path_ends_in(path, formats[i].extension))
            return formats[i].open;
    return foreign_has_extension(path) ? foreign_refuse : NULL;
}

static height_file_opener *opener_by_short_signature(reader in) {
    static const struct {
        const char *signature;
        height_file_opener *open;
    } formats[] = {
        {"v/1\x01", exr_open}, {"\x1f\x8b\x08", gzip_unpack}, {"PK\x03\x04", zip_unpack}};
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (reader_starts_with(in, formats[i].signature))
            return formats[i].open;
    if (esri_grid_recognises(in))
        return esri_grid_open;
    return foreign_has_signature(in) ? foreign_refuse : NULL;
}

/* A signature outranks the name, unless it is one that bare samples might start with by chance. */
static height_file_opener *opener_for(reader in, const char *path) {
    if (decode_has_signature(in.bytes, in.end))
        return height_image_open;
    if (geotiff_recognises(in))
        return geotiff_open;
    height_file_opener *named = opener_by_name(path);
    height_file_opener *marked = named == raw_open ? NULL : opener_by_short_signature(in);
    return marked ? marked : named;
}

static bool is_archive(height_file_opener *open) {
    return open == gzip_unpack || open == zip_unpack;
}

bool heightmap_recognises(const uint8_t *bytes, size_t size, const char *path) {
    return opener_for(reader_of(bytes, size), path) != NULL;
}

name_rank heightmap_name_rank(const char *path) {
    height_file_opener *open = opener_by_name(path);
    if (!open || is_archive(open))
        return RANK_NONE;
    return open == height_image_open ? RANK_IMAGE
           : open == foreign_refuse  ? RANK_FOREIGN
                                     : RANK_HEIGHTS;
}

static bool check_options(const islet_load_desc *desc, height_file_opener *open,
                          islet_error *error) {
    if (encoding_is_packed(desc->encoding) && open != height_image_open && open != geotiff_open)
        return fail(error, ISLET_ERROR_ARGUMENT, "`encoding` is for images and TIFF files");
    const char *raw_option = desc->raw_width                             ? RAW_SIZE_FIELDS
                             : desc->raw_type != ISLET_RAW_AUTO          ? "`raw_type`"
                             : desc->byte_order != ISLET_BYTE_ORDER_AUTO ? "`byte_order`"
                                                                         : NULL;
    return !raw_option || open == raw_open ||
           fail(error, ISLET_ERROR_ARGUMENT, "%s is for .r16, .r32 and .raw files", raw_option);
}

static bool open_as(height_file *file, height_file_opener *open, islet_error *error) {
    if (file->in.end == 0)
        return fail(error, ISLET_ERROR_CORRUPT, "the file is empty");
    if (!open || is_archive(open))
        return fail(error, ISLET_ERROR_CORRUPT, "it is not a heightmap%s",
                    file->member ? ": unpack the archive first" : "");
    return check_options(file->desc, open, error) && open(file, error);
}

static bool open_member(height_file *file, islet_error *error) {
    archive_member *member = file->member;
    member->archive_path = file->path;
    file->path = member->name;
    file->in = reader_of(member->bytes, member->size);
    bool is_open = open_as(file, opener_for(file->in, file->path), error);
    if (!is_open && *member->name)
        error_prefix(error, "%s", member->name);
    return is_open;
}

bool height_file_open(height_file *file, islet_error *error) {
    height_file_opener *open = opener_for(file->in, file->path);
    if (is_archive(open))
        return open(file, error) && open_member(file, error);
    return open_as(file, open, error);
}

void height_file_close(height_file *file) {
    if (file->state && file->close)
        file->close(file->state);
    memory_free(file->state);
    file->state = NULL;
    if (file->member) {
        file->path = "";
        file->in = (reader){0};
    }
    memory_free(file->member);
    file->member = NULL;
}

static bool decode_colours(allocator *memory, reader in, image *picture, islet_error *error) {
    return geotiff_recognises(in) ? tiff_read_colours(memory, in, picture, error)
                                  : decode_image(memory, in.bytes, in.end, picture, error);
}

bool colour_map_read(allocator *memory, const char *path, image *picture, islet_error *error) {
    uint8_t *bytes = NULL;
    size_t size;
    bool was_read = file_read(memory, path, INT_MAX, &bytes, &size, error) &&
                    decode_colours(memory, reader_of(bytes, size), picture, error);
    memory_free(bytes);
    if (!was_read)
        error_prefix(error, "colour map %s", path);
    return was_read;
}
