/* The frame of a .islet file: its header, and its tagged, checksummed sections. */
#pragma once

#include "io/reader.h"

#include <islet/islet.h>

#include <stdio.h>

typedef enum section_kind {
    SECTION_WORLD,
    SECTION_PALETTE,
    SECTION_VOXELS,
    SECTION_SURFACE, /* the only one that may be left out */
    SECTION_END,
    SECTION_COUNT,
} section_kind;

/* How each record of SECTION_VOXELS starts. SECTION_SURFACE has none that is filled. */
enum { RECORD_AIR, RECORD_FILLED, RECORD_PACKED };

/* Checks the whole file, and gives a reader of each section's contents. That of a section
 * left out has no `bytes`. */
bool sections_read(reader file, reader sections[SECTION_COUNT], islet_error *error);

/* Takes a section's contents: once with no stream, to measure them, and again to write them. */
typedef struct section_sink {
    FILE *stream;
    uint64_t size;
    uint32_t checksum;
} section_sink;

void sink_bytes(section_sink *out, const void *bytes, size_t size);
void sink_little_endian(section_sink *out, uint64_t value, int size);

typedef void section_source(const void *context, section_sink *out);

/* A kind with no source is left out, but for SECTION_END. A failure is left in the stream's error
 * flag. */
void sections_write(FILE *stream, section_source *const sources[SECTION_COUNT],
                    const void *context);
