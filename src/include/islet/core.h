/* The version, the limits, errors and the engine. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ISLET_VERSION "1.0.0"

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
} islet_status;

typedef struct islet_error {
    islet_status status;
    char message[1024]; /* one line, for a person */
} islet_error;

/* ---- The engine: memory and threads, which all that is made from it shares ---- */

typedef struct islet_engine islet_engine;

/* [any] `threads` counts the caller's own; 0 means one for each core. */
islet_engine *islet_engine_create(int threads, islet_error *error);

/* [last] */
void islet_engine_destroy(islet_engine *engine);

#ifdef __cplusplus
}
#endif
