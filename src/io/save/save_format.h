/* The parts of a .islet file, which its reader and its writer share. docs/islet-format.md
 * describes their bytes. */
#pragma once

#include "io/reader.h"
#include "world/chunk.h"

#include <islet/islet.h>

#include <stdio.h>

/* ---- The container: a header, then tagged, checksummed sections ---- */

enum { SAVE_VERSION = 2 };

typedef enum section_kind {
    SECTION_WORLD,
    SECTION_PALETTE,
    SECTION_VOXELS,
    SECTION_SURFACE, /* these three may be left out */
    SECTION_VIEW,
    SECTION_ORIGIN,
    SECTION_END,
    SECTION_COUNT,
} section_kind;

/* The flags of SECTION_WORLD. */
enum { WORLD_IS_MODEL = 1 };

/* SECTION_VIEW is this many floats: the eye, the target, the field of view and the hour. */
enum { VIEW_NUMBERS = 8 };

/* How each record of SECTION_VOXELS starts. SECTION_SURFACE has none that is filled. */
enum { RECORD_AIR, RECORD_FILLED, RECORD_DEFLATED };

/* Checks the whole file, and gives its version and a reader of each section's contents. That of a
 * section left out has no `bytes`. */
bool sections_read(reader file, uint32_t *version, reader sections[SECTION_COUNT],
                   islet_error *error);

/* The same for only the first section, from only the start of a file. */
bool sections_read_first(reader file, uint32_t *version, reader sections[SECTION_COUNT]);

/* Where bytes go: to a stream, or to a block that has room. With neither, they are measured. */
typedef struct section_sink {
    FILE *stream;
    uint8_t *block;
    uint64_t size;
    uint32_t checksum;
} section_sink;

void sink_bytes(section_sink *out, const void *bytes, size_t size);
void sink_little_endian(section_sink *out, uint64_t value, int size);

typedef void section_writer(const void *context, section_sink *out);

/* A kind with no writer is left out, but for SECTION_END. A failure is left in the stream's error
 * flag. */
void sections_write(section_sink *out, section_writer *const writers[SECTION_COUNT],
                    const void *context);

/* ---- A chunk's voxels before zlib: runs of like voxels up each column ---- */

enum { MAX_RUNS_BYTES = 3 * sizeof(byte_cube) };

/* Returns their size, or 0 if every voxel is the same. */
size_t runs_encode(const chunk_cells *cells, uint8_t runs[MAX_RUNS_BYTES]);

/* What a file's palette indices are in the world's palette. */
typedef struct palette_map {
    voxel *entries;
    size_t count; /* air among them */
} palette_map;

bool palette_map_find(const palette_map *map, unsigned index, voxel *entry, islet_error *error);

/* Into a chunk of air. On failure it may be left with cells, for its owner to free. */
bool runs_decode(reader runs, const palette_map *map, allocator *memory, chunk *part,
                 islet_error *error);

/* ---- A chunk's crossings before zlib: a plane of bytes for each field ---- */

enum { PLANE_COUNT = 8, MAX_CROSSINGS_BYTES = PLANE_COUNT * MAX_CROSSINGS };

/* Returns their size. */
size_t crossings_encode(const crossing_list *surface, uint8_t planes[MAX_CROSSINGS_BYTES]);

/* Into a chunk with no surface data. On failure it may be left with some, for its owner to free. */
bool crossings_decode(reader planes, allocator *memory, chunk *part, islet_error *error);
