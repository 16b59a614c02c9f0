/* The samples of one image in a TIFF file, decoded by libtiff a block at a time. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "base/os/input.h"

#include <tiffio.h>

/* libtiff's view of an input. It serves one thread at a time, and must not move while open. */
typedef struct tiff_handle {
    TIFF *tiff;
    input source;
    uint64_t at;
    char complaint[160]; /* libtiff's latest */
} tiff_handle;

/* At the file's first image. Close it even after a failure. */
bool tiff_open(tiff_handle *handle, input source, islet_error *error);
void tiff_close(tiff_handle *handle);

/* Sets the error to libtiff's complaint, and is false. */
bool fail_tiff(const tiff_handle *handle, islet_error *error);

/* The values of a tag that libtiff may or may not know; 0 of them if it is absent. */
uint32_t tiff_find_values(TIFF *tiff, uint32_t tag, TIFFDataType type, void **values);

typedef enum block_kind {
    BLOCK_TILE,
    BLOCK_STRIPS,    /* one or more */
    BLOCK_SCANLINES, /* a part of a strip that is too large to decode at once */
} block_kind;

typedef struct tiff_layout {
    input source;
    tdir_t directory;
    int width, depth;
    uint16_t bands, bits, format, photometric;
    bool is_planar; /* each band has blocks of its own */
    block_kind kind;
    int block_width, block_depth, strip_depth;
    size_t row_bytes;     /* in a block */
    size_t decoder_bytes; /* about what a decoder holds */
} tiff_layout;

/* Of the image that the handle is at. It checks that all of its blocks are in the file. */
bool tiff_read_layout(const tiff_handle *handle, tiff_layout *layout, islet_error *error);

/* Holds the latest block of one plane: of one band if the image is planar, and else of them all. */
typedef struct tiff_decoder {
    const tiff_layout *layout;
    tiff_handle handle;
    uint16_t plane;
    uint8_t *block;
    int west, north; /* of that block; -1 for none */
    int next_scanline;
} tiff_decoder;

/* Close it even after a failure. A zeroed one may be closed. */
bool tiff_decoder_open(tiff_decoder *self, allocator *memory, const tiff_layout *layout, int band,
                       islet_error *error);
void tiff_decoder_close(tiff_decoder *self);

/* A run of one band, from (x, z) along the row. What a sparse file leaves out is `absent`. After a
 * failure, which fail_tiff() describes, it can only be closed. */
bool tiff_decode_run(tiff_decoder *self, int band, int x, int z, int count, double absent,
                     double *values);
