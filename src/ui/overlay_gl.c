/* Streams the overlay's tiles afresh each frame, as instances of one quad. */
#include "ui/overlay_gl.h"

#include "base/error.h"

struct gl_overlay {
    gl_renderer *renderer;
    gl_stream stream;
    GLint screen_location;
    GLuint atlas;
    uint64_t atlas_revision;
};

gl_overlay *gl_overlay_create(gl_renderer *renderer, islet_error *error) {
    static const gl_attribute inputs[] = {{4, GL_FLOAT, offsetof(overlay_tile, centre)},
                                          {4, GL_FLOAT, offsetof(overlay_tile, axis)},
                                          {4, GL_FLOAT, offsetof(overlay_tile, clip_min)},
                                          {4, GL_FLOAT, offsetof(overlay_tile, to_atlas)},
                                          {4, GL_UNSIGNED_BYTE, offsetof(overlay_tile, left)},
                                          {4, GL_UNSIGNED_BYTE, offsetof(overlay_tile, right)},
                                          {0}};
    gl_overlay *pass = NEW(&renderer->base.engine->memory, gl_overlay);
    if (!pass) {
        fail_memory(error, "the overlay");
        return NULL;
    }
    gl_api gl = &renderer->gl;
    pass->renderer = renderer;
    pass->atlas = gl_texture(gl, UNIT_ATLAS, GL_NEAREST);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &(uint32_t){0});
    gl_stream_init(gl, &pass->stream, inputs, sizeof(overlay_tile), 1);
    pass->stream.program =
        gl_program(gl, embedded_ui_files, "overlay.vert", "overlay.frag", "", error);
    if (!pass->stream.program) {
        gl_overlay_destroy(pass);
        return NULL;
    }
    pass->screen_location = gl->GetUniformLocation(pass->stream.program, "screen");
    return pass;
}

void gl_overlay_destroy(gl_overlay *pass) {
    if (!pass)
        return;
    gl_api gl = &pass->renderer->gl;
    gl_stream_free(gl, &pass->stream);
    gl->DeleteTextures(1, &pass->atlas);
    memory_free(pass);
}

/* It changes only when something is shown for the first time, and mostly has few rows in use. */
static void bind_atlas(gl_api gl, gl_overlay *pass, const overlay_atlas *atlas) {
    gl_bind_texture(gl, UNIT_ATLAS, pass->atlas);
    if (pass->atlas_revision != atlas->revision && atlas->rows_used > 0)
        gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, ATLAS_WIDTH, atlas->rows_used, 0, GL_RGBA,
                       GL_UNSIGNED_BYTE, atlas->picture.pixels);
    pass->atlas_revision = atlas->revision;
}

void gl_overlay_draw(gl_overlay *pass, const overlay *list, int width, int height) {
    gl_api gl = &pass->renderer->gl;
    render_stats *stats = &pass->renderer->base.stats;
    if (list->count == 0)
        return;
    bind_atlas(gl, pass, &list->atlas);
    gl_stream_load(gl, &pass->stream, list->tiles, (size_t)list->count * sizeof(overlay_tile));
    gl->Uniform2f(pass->screen_location, (float)width, (float)height);
    gl->Viewport(0, 0, width, height);
    gl->Disable(GL_DEPTH_TEST);
    gl->Disable(GL_CULL_FACE);
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, list->count);
    stats->draw_calls++;
    stats->triangles += 2 * (uint64_t)list->count;
}
