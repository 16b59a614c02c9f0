/* Turns the overlay's tiles into textured triangles, streamed afresh each frame. */
#include "ui/overlay_gl.h"

#include "base/error.h"

typedef struct overlay_vertex {
    float x, y; /* in clip space */
    float u, v; /* in the font's pixels */
    uint32_t colour;
} overlay_vertex;

struct gl_overlay {
    gl_renderer *renderer;
    gl_stream stream;
    GLuint font; /* 0 until the first draw */
    overlay_vertex vertices[OVERLAY_CAPACITY * 6];
};

gl_overlay *gl_overlay_create(gl_renderer *renderer, islet_error *error) {
    static const gl_attribute inputs[] = {{4, GL_FLOAT, offsetof(overlay_vertex, x)},
                                          {4, GL_UNSIGNED_BYTE, offsetof(overlay_vertex, colour)},
                                          {0}};
    gl_overlay *pass = NEW(&renderer->base.engine->memory, gl_overlay);
    if (!pass) {
        fail_memory(error, "the overlay");
        return NULL;
    }
    gl_api gl = &renderer->gl;
    pass->renderer = renderer;
    gl_stream_init(gl, &pass->stream, inputs, sizeof(overlay_vertex), 0);
    pass->stream.program =
        gl_program(gl, embedded_ui_files, "overlay.vert", "overlay.frag", "", error);
    if (pass->stream.program)
        return pass;
    gl_overlay_destroy(pass);
    return NULL;
}

void gl_overlay_destroy(gl_overlay *pass) {
    if (!pass)
        return;
    gl_api gl = &pass->renderer->gl;
    gl_stream_free(gl, &pass->stream);
    gl->DeleteTextures(1, &pass->font);
    memory_free(pass);
}

static void bind_font(gl_api gl, gl_overlay *pass, const image *font) {
    if (!pass->font) {
        pass->font = gl_texture(gl, UNIT_FONT, GL_NEAREST);
        gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, font->width, font->height, 0, GL_RGBA,
                       GL_UNSIGNED_BYTE, font->pixels);
    }
    gl_bind_texture(gl, UNIT_FONT, pass->font);
}

static overlay_vertex tile_corner(const overlay_tile *tile, int corner, int width, int height) {
    int right = corner & 1, down = corner >> 1;
    overlay_point at = {(float)(tile->x + right * tile->width),
                        (float)(tile->y + down * tile->height)};
    overlay_point ink = {(float)(right * GLYPH_WIDTH), (float)(down * GLYPH_HEIGHT)};
    if (tile->is_line) {
        at = tile->corners[corner];
        ink = (overlay_point){GLYPH_WIDTH / 2.0f, GLYPH_HEIGHT / 2.0f};
    }
    return (overlay_vertex){2 * at.x / (float)width - 1, 1 - 2 * at.y / (float)height,
                            (float)glyph_left(tile->glyph) + ink.x,
                            (float)glyph_top(tile->glyph) + ink.y, tile->colour};
}

void gl_overlay_draw(gl_overlay *pass, const overlay *list, int width, int height) {
    gl_api gl = &pass->renderer->gl;
    render_stats *stats = &pass->renderer->base.stats;
    static const int corners[] = {0, 1, 2, 2, 1, 3};
    int count = 0;
    for (int i = 0; i < list->count; i++)
        for (int n = 0; n < COUNT_OF(corners); n++)
            pass->vertices[count++] = tile_corner(&list->tiles[i], corners[n], width, height);
    if (count == 0)
        return;
    bind_font(gl, pass, &list->font);
    gl_stream_load(gl, &pass->stream, pass->vertices, (size_t)count * sizeof(overlay_vertex));
    gl->Viewport(0, 0, width, height);
    gl->Disable(GL_DEPTH_TEST);
    gl->Disable(GL_CULL_FACE);
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->DrawArrays(GL_TRIANGLES, 0, count);
    stats->draw_calls++;
    stats->triangles += (uint64_t)count / 3;
}
