/* Uploads the palette when it has changed, the parts of the shore map and the light volume that
 * their logs name, and the moving shadows in every frame. */
#include "render/gl/textures.h"

enum { PALETTE_WIDTH = 256, BRICKS_ACROSS = 16, LAYER_BRICKS = BRICKS_ACROSS * BRICKS_ACROSS };
enum { CLIPMAP_COLUMNS = 4 };

static GLuint nearness_texture(gl_api gl, int unit) {
    GLuint texture = gl_texture(gl, unit, GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    return texture;
}

void gl_textures_init(gl_api gl, gl_textures *textures) {
    textures->palette = gl_texture(gl, UNIT_PALETTE, GL_NEAREST);
    textures->shore = gl_texture(gl, UNIT_SHORE, GL_LINEAR);
    textures->clouds = gl_texture(gl, UNIT_CLOUDS, GL_LINEAR);
    textures->lamp_slots = gl_texture(gl, UNIT_LAMP_SLOTS, GL_NEAREST);
    textures->lamp_bricks = gl_texture(gl, UNIT_LAMP_BRICKS, GL_LINEAR);
    textures->boxes = nearness_texture(gl, UNIT_BOXES);
}

void gl_textures_free(gl_api gl, gl_textures *textures) {
    GLuint all[] = {textures->palette,    textures->shore,       textures->clouds, textures->boxes,
                    textures->lamp_slots, textures->lamp_bricks, textures->clipmap};
    gl->DeleteTextures(COUNT_OF(all), all);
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

/* The colours, and the finishes to their right. */
static void upload_palette(gl_api gl, const palette *colours) {
    int rows = divide_up(colours->count, PALETTE_WIDTH);
    const void *halves[] = {colours->colours, colours->finishes};
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2 * PALETTE_WIDTH, rows, 0, GL_RGBA,
                   GL_UNSIGNED_BYTE, NULL);
    for (int i = 0; i < COUNT_OF(halves); i++)
        gl->TexSubImage2D(GL_TEXTURE_2D, 0, i * PALETTE_WIDTH, 0, PALETTE_WIDTH, rows, GL_RGBA,
                          GL_UNSIGNED_BYTE, halves[i]);
}

static void upload_brick(gl_api gl, const lamp_volume *volume, int slot) {
    gl->TexSubImage3D(GL_TEXTURE_3D, 0, slot % BRICKS_ACROSS * LIGHT_SAMPLES,
                      slot % LAYER_BRICKS / BRICKS_ACROSS * LIGHT_SAMPLES,
                      slot / LAYER_BRICKS * LIGHT_SAMPLES, LIGHT_SAMPLES, LIGHT_SAMPLES,
                      LIGHT_SAMPLES, GL_RGBA, GL_UNSIGNED_BYTE, &volume->bricks[slot]);
}

static void upload_all_lamps(gl_api gl, gl_textures *textures, const lamp_volume *volume) {
    gl_bind_texture(gl, UNIT_LAMP_SLOTS, textures->lamp_slots);
    gl->TexImage3D(GL_TEXTURE_3D, 0, GL_R16UI, volume->grid.x, volume->grid.z, volume->grid.y, 0,
                   GL_RED_INTEGER, GL_UNSIGNED_SHORT, volume->slots);
    gl_bind_texture(gl, UNIT_LAMP_BRICKS, textures->lamp_bricks);
    textures->lamp_layers = divide_up(volume->slot_count, LAYER_BRICKS);
    gl->TexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, BRICKS_ACROSS * LIGHT_SAMPLES,
                   BRICKS_ACROSS * LIGHT_SAMPLES, textures->lamp_layers * LIGHT_SAMPLES, 0, GL_RGBA,
                   GL_UNSIGNED_BYTE, NULL);
    for (int slot = 0; slot < volume->slot_count; slot++)
        upload_brick(gl, volume, slot);
}

static void update_lamps(gl_api gl, gl_textures *textures, const lamp_volume *volume, bool is_new) {
    uint64_t seen = textures->lamp_changes;
    if (is_new || textures->lamps_id != volume->id || !change_log_reaches(&volume->log, seen) ||
        volume->slot_count > textures->lamp_layers * LAYER_BRICKS) {
        upload_all_lamps(gl, textures, volume);
        seen = volume->log.count;
    }
    gl_bind_texture(gl, UNIT_LAMP_SLOTS, textures->lamp_slots);
    for (uint64_t n = seen; n < volume->log.count; n++) {
        cell brick = change_log_at(&volume->log, n).min;
        gl->TexSubImage3D(GL_TEXTURE_3D, 0, brick.x, brick.z, brick.y, 1, 1, 1, GL_RED_INTEGER,
                          GL_UNSIGNED_SHORT, lamps_slot(volume, brick));
    }
    gl_bind_texture(gl, UNIT_LAMP_BRICKS, textures->lamp_bricks);
    for (uint64_t n = seen; n < volume->log.count; n++)
        upload_brick(gl, volume, *lamps_slot(volume, change_log_at(&volume->log, n).min));
    textures->lamps_id = volume->id;
    textures->lamp_changes = volume->log.count;
}

/* Point lights share their programs with boxes' shadows, and then need a map with none. */
static void upload_moving_shadows(gl_api gl, const gl_textures *textures,
                                  const frame_data *current) {
    static const uint16_t no_boxes[2] = {0};
    const box_map *boxes = &current->box_shadows;
    gl_bind_texture(gl, UNIT_CLOUDS, textures->clouds);
    if (current->cloud_shadows.is_used)
        gl->TexImage2D(GL_TEXTURE_2D, 0, GL_R8, MOVING_MAP_SIDE, MOVING_MAP_SIDE, 0, GL_RED,
                       GL_UNSIGNED_BYTE, current->cloud_shadows.cover);
    gl_bind_texture(gl, UNIT_BOXES, textures->boxes);
    if (boxes->width > 0 || current->light_count > 0)
        gl->TexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, max_int(boxes->width, 2),
                       max_int(boxes->height, 1), 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT,
                       boxes->width > 0 ? boxes->nearness : no_boxes);
}

/* Its levels lie in rows of CLIPMAP_COLUMNS. What was last drawn in each is cleared by the same
 * upload. */
static void upload_clipmap(gl_api gl, gl_textures *textures, const instance_shadows *map) {
    if (!textures->clipmap) {
        textures->clipmap = nearness_texture(gl, UNIT_CLIPMAP);
        gl->TexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, CLIPMAP_COLUMNS * CLIP_SIDE,
                       CLIP_LEVELS / CLIPMAP_COLUMNS * CLIP_SIDE, 0, GL_DEPTH_COMPONENT,
                       GL_UNSIGNED_SHORT, NULL);
        for (int level = 0; level < CLIP_LEVELS; level++)
            textures->clipmap_drawn[level] = (pixel_rectangle){0, 0, CLIP_SIDE, CLIP_SIDE};
    }
    gl_bind_texture(gl, UNIT_CLIPMAP, textures->clipmap);
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, CLIP_SIDE);
    for (int level = 0; level < CLIP_LEVELS; level++) {
        pixel_rectangle drawn = {0};
        for (int band = 0; band < CLIP_BANDS; band++)
            drawn = rectangle_union(drawn, map->levels[level].drawn[band]);
        pixel_rectangle part = rectangle_union(drawn, textures->clipmap_drawn[level]);
        textures->clipmap_drawn[level] = drawn;
        if (!rectangle_is_empty(part))
            gl->TexSubImage2D(GL_TEXTURE_2D, 0, level % CLIPMAP_COLUMNS * CLIP_SIDE + part.left,
                              level / CLIPMAP_COLUMNS * CLIP_SIDE + part.top,
                              part.right - part.left, part.bottom - part.top, GL_DEPTH_COMPONENT,
                              GL_UNSIGNED_SHORT, clip_row(map, level, part.top) + part.left);
    }
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

void gl_textures_update(gl_api gl, gl_textures *textures, const frame_data *current, bool is_new) {
    const islet_scene *scene = current->scene;
    const palette *colours = &scene->world->palette;
    upload_moving_shadows(gl, textures, current);
    if (current->instance_shadows.is_used)
        upload_clipmap(gl, textures, &current->instance_shadows);
    if (scene->lamps)
        update_lamps(gl, textures, scene->lamps, is_new);
    gl_bind_texture(gl, UNIT_PALETTE, textures->palette);
    if (is_new || textures->palette_revision != colours->revision)
        upload_palette(gl, colours);
    textures->palette_revision = colours->revision;

    gl_bind_texture(gl, UNIT_SHORE, textures->shore);
    if (is_new || textures->shore_changes != scene->shore->log.count)
        upload_shore(gl, scene->shore, textures->shore_changes, is_new);
    textures->shore_changes = scene->shore->log.count;
}
