/* Finds a TIFF image's alpha band, mask and palette, and reads its channels together. A colour map
 * is those pixels and no more. */
#include "io/heightmap/geotiff_pixels.h"

enum { MAX_DIRECTORIES = 64 }; /* that are searched for a mask; the rest are overviews or pages */

/* ---- The image ---- */

static int find_alpha(TIFF *tiff, int bands) {
    uint16_t count = 0, *kinds = NULL;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    for (int i = 0; i < count && count < bands; i++)
        if (kinds[i] == EXTRASAMPLE_ASSOCALPHA || kinds[i] == EXTRASAMPLE_UNASSALPHA)
            return bands - count + i;
    return -1;
}

static bool seek_mask(TIFF *tiff) {
    for (int i = 0; i < MAX_DIRECTORIES && TIFFReadDirectory(tiff); i++) {
        uint32_t kind = 0;
        if (TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind) && !(kind & FILETYPE_REDUCEDIMAGE))
            return kind & FILETYPE_MASK;
    }
    return false;
}

static bool take_mask(tiff_image *self, const tiff_handle *handle, note *remarks,
                      islet_error *error) {
    if (!tiff_read_layout(handle, &self->mask, error))
        return false;
    if (self->mask.width == self->layout.width && self->mask.depth == self->layout.depth)
        self->bands[CHANNEL_MASK] = 0;
    else
        note_add(remarks, "its mask is of another size, so it was left out");
    return true;
}

static bool find_internal_mask(tiff_image *self, note *remarks, islet_error *error) {
    if (TIFFLastDirectory(self->handle.tiff))
        return true;
    tiff_handle handle;
    bool is_sound = tiff_open(&handle, self->layout.source, error);
    if (is_sound && seek_mask(handle.tiff))
        is_sound = take_mask(self, &handle, remarks, error);
    else if (handle.complaint[0])
        note_add(remarks, "it is damaged after its first image, so any mask there was left out");
    tiff_close(&handle);
    return is_sound;
}

static bool find_mask_file(tiff_image *self, const char *path, note *remarks, islet_error *error) {
    path_buffer name;
    snprintf(name.path, sizeof name.path, "%s.msk", path);
    if (!input_open(&self->mask_file, name.path))
        return true;
    tiff_handle handle;
    bool is_sound =
        tiff_open(&handle, self->mask_file, error) && take_mask(self, &handle, remarks, error);
    tiff_close(&handle);
    if (!is_sound)
        error_prefix(error, "its mask %s", path_leaf(name.path));
    return is_sound;
}

bool tiff_image_open(tiff_image *self, allocator *memory, input source, const char *path,
                     note *remarks, islet_error *error) {
    *self = (tiff_image){.bands = {0, -1, -1, -1, -1}};
    if (!tiff_open(&self->handle, source, error) ||
        !tiff_read_layout(&self->handle, &self->layout, error))
        return false;
    TIFF *tiff = self->handle.tiff;
    self->bands[CHANNEL_ALPHA] = find_alpha(tiff, self->layout.bands);
    self->geo = geo_metadata_read(tiff, memory, path, remarks);
    self->flips = geo_flips(&self->geo, tiff);
    if (!find_internal_mask(self, remarks, error))
        return false;
    return !path || self->bands[CHANNEL_MASK] >= 0 || find_mask_file(self, path, remarks, error);
}

void tiff_image_close(tiff_image *self) {
    tiff_close(&self->handle);
    input_close(&self->mask_file);
}

bool tiff_image_use_colour(tiff_image *self) {
    const tiff_layout *layout = &self->layout;
    if (layout->photometric == PHOTOMETRIC_PALETTE)
        return layout->format == SAMPLEFORMAT_UINT && layout->bits <= 16 &&
               TIFFGetField(self->handle.tiff, TIFFTAG_COLORMAP, &self->palette[0],
                            &self->palette[1], &self->palette[2]);
    if (tiff_image_bands(self) < 3)
        return false;
    self->bands[CHANNEL_GREEN] = 1;
    self->bands[CHANNEL_BLUE] = 2;
    return true;
}

/* ---- Reading pixels ---- */

static bool has_own_decoder(const tiff_image *tiff, int channel) {
    return tiff->bands[channel] >= 0 &&
           (channel == CHANNEL_FIRST || channel == CHANNEL_MASK || tiff->layout.is_planar);
}

bool tiff_cursor_open(tiff_cursor *self, allocator *memory, const tiff_image *tiff,
                      islet_error *error) {
    self->image = tiff;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (has_own_decoder(tiff, channel) &&
            !tiff_decoder_open(&self->decoders[channel], memory,
                               channel == CHANNEL_MASK ? &tiff->mask : &tiff->layout,
                               tiff->bands[channel], error))
            return false;
    return true;
}

void tiff_cursor_close(tiff_cursor *self) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        tiff_decoder_close(&self->decoders[channel]);
}

/* A palette's entries have 16 bits. They are cut to 8 for an image that has no more. */
static void look_up_palette(const tiff_image *tiff, int count, pixel_run run) {
    int shift = tiff->layout.bits > 8 ? 0 : 8;
    for (int i = 0; i < count; i++) {
        double index = run[CHANNEL_FIRST][i];
        bool is_void = isnan(index) || index == tiff->geo.no_data;
        for (int channel = 0; channel < 3; channel++)
            run[channel][i] = is_void ? (double)NAN : tiff->palette[channel][(int)index] >> shift;
    }
}

bool tiff_cursor_read(tiff_cursor *self, int x, int z, int count, pixel_run run,
                      islet_error *error) {
    const tiff_image *tiff = self->image;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (tiff->bands[channel] < 0)
            continue;
        tiff_decoder *decoder = &self->decoders[has_own_decoder(tiff, channel) ? channel : 0];
        double absent = channel == CHANNEL_FIRST && tiff->geo.has_no_data ? (double)NAN : 0;
        if (!tiff_decode_run(decoder, tiff->bands[channel], x, z, count, absent, run[channel]))
            return fail_tiff(&decoder->handle, error);
        for (int i = 0; channel >= CHANNEL_ALPHA && i < count; i++)
            if (run[channel][i] == 0)
                run[CHANNEL_FIRST][i] = NAN;
    }
    if (tiff->palette[0])
        look_up_palette(tiff, count, run);
    return true;
}

/* ---- Colour maps ---- */

static double full_brightness(const tiff_image *tiff) {
    const tiff_layout *layout = &tiff->layout;
    if (tiff->palette[0])
        return layout->bits > 8 ? UINT16_MAX : UINT8_MAX;
    if (layout->format == SAMPLEFORMAT_IEEEFP)
        return 1;
    return ldexp(1, layout->bits - (layout->format == SAMPLEFORMAT_INT)) - 1;
}

static void store_colours(const tiff_image *from, pixel_run run, int x, int z, int count,
                          const image *picture) {
    bool is_grey = !from->palette[0] && from->bands[CHANNEL_GREEN] < 0;
    uint32_t inversion = from->layout.photometric == PHOTOMETRIC_MINISWHITE ? 0xffffff : 0;
    uint32_t *row = image_row(picture, from->flips.z ? picture->height - 1 - z : z);
    double scale = 255 / full_brightness(from);
    for (int i = 0; i < count; i++) {
        uint32_t pixel = 0xff;
        for (int channel = 0; channel < 3; channel++) {
            double level = run[is_grey ? 0 : channel][i] * scale + 0.5;
            pixel = pixel << 8 | (level >= 255 ? 255 : level > 0 ? (uint32_t)level : 0);
        }
        row[from->flips.x ? picture->width - 1 - x - i : x + i] =
            isnan(run[CHANNEL_FIRST][i]) ? 0 : pixel ^ inversion;
    }
}

static bool read_colours(tiff_cursor *cursor, const image *picture, islet_error *error) {
    const tiff_layout *layout = &cursor->image->layout;
    pixel_run run;
    for (int north = 0; north < layout->depth; north += layout->block_depth)
        for (int x = 0, count; x < layout->width; x += count) {
            count = min_int(layout->block_width - x % layout->block_width, layout->width - x);
            count = min_int(count, SAMPLE_RUN);
            for (int z = north; z < min_int(north + layout->block_depth, layout->depth); z++) {
                if (!tiff_cursor_read(cursor, x, z, count, run, error))
                    return false;
                store_colours(cursor->image, run, x, z, count, picture);
            }
        }
    return true;
}

static bool create_picture(allocator *memory, const tiff_layout *layout, image *picture,
                           islet_error *error) {
    if (!check_map_size(layout->width, layout->depth, error))
        return false;
    picture->width = layout->width;
    picture->height = layout->depth;
    return RESERVE(memory, picture->pixels, image_area(picture)) || fail_memory(error, "an image");
}

bool tiff_read_colours(allocator *memory, reader in, image *picture, islet_error *error) {
    tiff_image source;
    tiff_cursor cursor = {0};
    bool was_read =
        tiff_image_open(&source, memory, input_of_bytes(in.bytes, in.end), NULL, NULL, error);
    if (was_read) {
        tiff_image_use_colour(&source);
        was_read = create_picture(memory, &source.layout, picture, error) &&
                   tiff_cursor_open(&cursor, memory, &source, error) &&
                   read_colours(&cursor, picture, error);
    }
    tiff_cursor_close(&cursor);
    tiff_image_close(&source);
    return was_read;
}
