/* Uploads the palette when it has changed, and the rectangles of the shore map that its log names.
 */
#include "render/gl/textures.h"

enum { PALETTE_WIDTH = 256 };

void gl_textures_init(gl_api gl, gl_textures *textures) {
    textures->palette = gl_texture(gl, UNIT_PALETTE, GL_NEAREST);
    textures->shore = gl_texture(gl, UNIT_SHORE, GL_LINEAR);
}

void gl_textures_free(gl_api gl, gl_textures *textures) {
    gl->DeleteTextures(1, &textures->palette);
    gl->DeleteTextures(1, &textures->shore);
}

static void patch_shore(gl_api gl, const shore_map *shore, region box) {
    int width = shore->changes.world->size.x;
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, width);
    gl->TexSubImage2D(GL_TEXTURE_2D, 0, box.min.x, box.min.z, box.max.x - box.min.x,
                      box.max.z - box.min.z, GL_RED, GL_UNSIGNED_BYTE,
                      &shore->proximity[box.min.z * width + box.min.x]);
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

static void upload_shore(gl_api gl, const shore_map *shore, uint64_t seen, bool is_new) {
    cell size = shore->changes.world->size;
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    if (is_new || !change_log_reaches(&shore->log, seen))
        gl->TexImage2D(GL_TEXTURE_2D, 0, GL_R8, size.x, size.z, 0, GL_RED, GL_UNSIGNED_BYTE,
                       shore->proximity);
    else
        for (; seen < shore->log.count; seen++)
            patch_shore(gl, shore, change_log_at(&shore->log, seen));
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 4);
}

void gl_textures_update(gl_api gl, gl_textures *textures, const islet_scene *scene, bool is_new) {
    const palette *colours = &scene->world->palette;
    gl_bind_texture(gl, UNIT_PALETTE, textures->palette);
    if (is_new || textures->palette_revision != colours->revision)
        gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, PALETTE_WIDTH,
                       divide_up(colours->count, PALETTE_WIDTH), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                       colours->colours);
    textures->palette_revision = colours->revision;

    gl_bind_texture(gl, UNIT_SHORE, textures->shore);
    if (is_new || textures->shore_changes != scene->shore->log.count)
        upload_shore(gl, scene->shore, textures->shore_changes, is_new);
    textures->shore_changes = scene->shore->log.count;
}
