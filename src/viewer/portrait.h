/* A small picture of a world, for a panel. It is drawn on the CPU, as a chore. */
#pragma once

#include "base/image.h"
#include "viewer/document.h"

enum { PORTRAIT_WIDTH = 160, PORTRAIT_HEIGHT = 100 };

/* The context of that chore. */
typedef struct portrait {
    int number; /* of the model, if it shows one */
    document doc;
    islet_renderer *renderer;
    image picture;
} portrait;

static inline bool portrait_draw(portrait *self, const islet_frame *frame, islet_error *error) {
    allocator *memory = &self->doc.world->engine->memory;
    return image_resize(&self->picture, memory, frame->width, frame->height, error) &&
           islet_render(self->renderer, self->doc.scene, frame, self->picture.pixels, error);
}

static inline void portrait_release(void *context) {
    portrait *self = context;
    islet_renderer_destroy(self->renderer);
    document_free(&self->doc);
    image_free(&self->picture);
}
