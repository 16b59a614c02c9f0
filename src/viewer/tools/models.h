/* What the placing tool holds: one of the library's ready-made models, or one from a file. */
#pragma once

#include "base/image.h"
#include "viewer/viewer.h"

/* How many of the library's are on the shelf. MODEL_FILE follows them. */
enum { MODEL_COUNT = 20, MODEL_FILE = MODEL_COUNT };

/* A zeroed one has the first model chosen. */
typedef struct model_shelf {
    int chosen;
    uint64_t variety;
    int turns;            /* quarter turns, not reduced, so that the ghost can swing to them */
    islet_world *in_hand; /* NULL until the tool is first taken */
    region bounds;        /* of its voxels */
    char file_name[256];
    int files_asked; /* only the last to be asked for is taken up */
    image pictures[MODEL_COUNT];
    int pictures_made;
    bool is_drawing;
} model_shelf;

/* Each leaves the last model in hand if it fails, and says so. */
void models_choose(viewer *app, int number);
void models_open(viewer *app, const char *path);

/* Takes another of the same kind, unless it is a file's. */
void models_vary(viewer *app);

/* Call once a frame. While the panel that shows them is open, it makes the pictures in turn. */
void models_update(viewer *app);

/* Call once the chores have ended. */
void models_free(model_shelf *self);
