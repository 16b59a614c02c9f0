/* A picture, straight to a file. */
#include "io/png.h"
#include "render/renderer.h"

bool islet_render_png(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                      const char *path, islet_error *error) {
    image picture = {0};
    bool written =
        frame_check(frame, error) &&
        image_resize(&picture, &renderer->engine->memory, frame->width, frame->height, error) &&
        islet_render(renderer, scene, frame, picture.pixels, error) &&
        png_save(&picture, path, error);
    image_free(&picture);
    return written;
}
