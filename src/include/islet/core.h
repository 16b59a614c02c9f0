/* The version, the limits, errors and the engine. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ISLET_VERSION "1.1.0"

/* [any] That of the library that is running, which may be later than this header's. */
const char *islet_version(void);

enum {
    ISLET_MIN_SIZE = 16,   /* of a generated world's footprint */
    ISLET_MAX_SIZE = 4096, /* of any world's footprint */
    ISLET_MIN_HEIGHT = 8,  /* of a generated world */
    ISLET_MAX_HEIGHT = 1024,
    ISLET_MAX_RESOLUTION = 16384,
    ISLET_MAX_THREADS = 256,
    ISLET_MAX_SAMPLES = 65536,
    ISLET_MAX_SUPERSAMPLE = 8,
    ISLET_MAX_BOXES = 4096,
    ISLET_MAX_POINTS = 4096,
    ISLET_MAX_INSTANCES = 4096,
    ISLET_MAX_LIGHTS = 8,
    ISLET_MAX_BOUNCES = 64,
    ISLET_MAX_LEVEL = 6,   /* of a chunk's mesh */
    ISLET_CHUNK_SIDE = 32, /* in voxels */
};

/* ---- Errors ---- */

typedef enum islet_status {
    ISLET_OK,
    ISLET_ERROR_ARGUMENT,
    ISLET_ERROR_LIMIT,
    ISLET_ERROR_MEMORY,
    ISLET_ERROR_FILE,
    ISLET_ERROR_CORRUPT,
    ISLET_ERROR_GRAPHICS,
    ISLET_ERROR_CANCELLED,
} islet_status;

typedef struct islet_error {
    islet_status status;
    char message[1024]; /* one line, for a person */
} islet_error;

/* What a person should know of work that succeeded, such as what was guessed or dropped. */
typedef struct islet_note {
    char text[1024]; /* one line; empty for nothing */
} islet_note;

/* ---- Long calls ---- */

/* `report`, which may be NULL, is called now and then on the caller's thread, with a share from 0
 * to 1 that never falls. If it returns false, the call soon fails with ISLET_ERROR_CANCELLED. It
 * must not use a world that the call is editing. */
typedef struct islet_progress {
    bool (*report)(void *context, float done);
    void *context;
} islet_progress;

/* ---- The engine: memory and threads, which all that is made from it shares ---- */

typedef struct islet_engine islet_engine;

/* [any] `threads` counts the caller's own; 0 means one for each core. */
islet_engine *islet_engine_create(int threads, islet_error *error);

typedef struct islet_engine_desc {
    int threads;
    size_t memory_limit; /* in bytes held at once; 0 for the machine's memory */
    /* Both, or neither for malloc and free. Many threads call them at once. A block is aligned
     * as malloc's is, and NULL means that there is no memory. */
    void *(*allocate)(void *context, size_t bytes);
    void (*release)(void *context, void *block, size_t bytes);
    void *context;
    uint64_t reserved[11];
} islet_engine_desc;

/* [any] */
islet_engine_desc islet_engine_defaults(void);

/* [any] The engine keeps the allocator and its context until it is destroyed. */
islet_engine *islet_engine_create_with(const islet_engine_desc *desc, islet_error *error);

/* [last] */
void islet_engine_destroy(islet_engine *engine);

#ifdef __cplusplus
}
#endif
