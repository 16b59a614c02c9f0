/* What the readers of the heightmap formats have in common. A reader says what its samples mean,
 * and hands them to a sampler as they are stored. */
#pragma once

#include "base/image.h"
#include "base/os/input.h"
#include "io/heightmap/fit.h"
#include "io/heightmap/heightmap.h"
#include "io/heightmap/sampler.h"
#include "io/image/image_check.h"

typedef struct height_file height_file;

/* How far apart the samples are. A zeroed one is unknown. */
typedef enum spacing_kind {
    SPACING_UNKNOWN,
    SPACING_METRES,
    SPACING_DEGREES,
    SPACING_MERCATOR, /* Web Mercator's metres, which are too long away from the equator */
    SPACING_OTHER,    /* in unknown units, so that only their ratio counts */
} spacing_kind;

typedef struct sample_spacing {
    spacing_kind kind;
    double east, south; /* from one sample to the next; above 0 */
    double north_edge;  /* the first row's latitude or northing, at its north side */
} sample_spacing;

struct height_file {
    /* Given to a format's open function: */
    allocator *memory;
    reader in;
    const char *path; /* it may be only a name, or empty */
    const islet_load_desc *desc;
    note *remarks;   /* for whatever it guesses, with the field that overrides that */
    input whole;     /* a TIFF file on disk, of which `in` has only the start; or empty */
    bool is_on_disk; /* so that there may be sidecars beside `path` */
    struct archive_member *member; /* holds `in` and `path`, if they came out of an archive */

    /* Set by it: */
    int64_t width, depth;
    height_units units;
    bool is_unitless_if_small; /* it is not in metres after all, if it stays within -1 to 1 */
    bool is_16_bit;            /* and in a format that Islet exports */
    bool is_float_32;          /* so a no-data value is rounded to that */
    double no_data;            /* as stored; it starts as NaN, for none */
    double scale, offset;      /* from what is stored to its units; they start as 1 and 0 */
    sample_spacing spacing;
    void *state;
    void (*close)(void *state); /* if there is a `state` */

    /* Gives `samples` the next batch of rows or blocks, as a step of a task's stage. It must give
     * each sample of their window once, north being row 0, and may skip the rest. A second task
     * may start it again from the first batch. */
    bool (*read)(height_file *file, task *work);
    sampler samples;
};

/* The window's next rows. */
static inline item_range height_file_rows(const height_file *file, task *work) {
    const sample_window *window = &file->samples.window;
    item_range rows = raster_next_batch(work, window->depth, 2 * (size_t)window->width);
    return (item_range){window->z + rows.first, window->z + rows.end};
}

/* A reader's buffer for a run of samples. */
enum { SAMPLE_RUN = 1024 };

/* Reads a file's header, and sets the fields above. */
typedef bool height_file_opener(height_file *file, islet_error *error);
height_file_opener geotiff_open;

bool geotiff_recognises(reader in);

/* A TIFF file as a colour map. `picture` is zeroed, and is to be freed even after a failure. */
bool tiff_read_colours(allocator *memory, reader in, image *picture, islet_error *error);

/* ---- formats.c ---- */

/* Picks the format, checks that the options go with it, and opens it. */
bool height_file_open(height_file *file, islet_error *error);

/* It may be called twice, or after a failure to open. */
void height_file_close(height_file *file);

/* Reads a colour map, of any format. */
bool colour_map_read(allocator *memory, const char *path, image *picture, islet_error *error);
