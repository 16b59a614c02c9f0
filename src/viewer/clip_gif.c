/* Writes a clip as a GIF, through giflib, a row at a time. All frames share one palette. A pixel
 * that is as it was in the frame before is left clear, which compresses to almost nothing. */
#include "viewer/clip_format.h"

#include "viewer/clip_palette.h"

#include <gif_lib.h>

enum { CLEAR = CLIP_COLOURS, CENTISECONDS = 100 };

typedef struct gif_encoder {
    const clip_plan *plan;
    output_file *file;
    GifFileType *gif;
    clip_palette *colours;
    uint8_t *row;
    uint8_t *on_show; /* each pixel's index, after the frames so far */
    bool is_dropped;
} gif_encoder;

/* A failure is left in the stream's error flag. */
static int put_bytes(GifFileType *gif, const GifByteType *bytes, int count) {
    const gif_encoder *self = gif->UserData;
    if (!self->is_dropped)
        fwrite(bytes, 1, (size_t)count, self->file->stream);
    return count;
}

/* giflib frees a file only by closing it, which writes its last byte. */
static void destroy(void *encoder) {
    gif_encoder *self = encoder;
    self->is_dropped = true;
    if (self->gif)
        EGifCloseFile(self->gif, NULL);
    memory_free(self->colours);
    memory_free(self->row);
    memory_free(self->on_show);
    memory_free(self);
}

static void *create(allocator *memory, const clip_plan *plan, output_file *file) {
    gif_encoder *self = NEW(memory, gif_encoder);
    if (!self)
        return NULL;
    size_t width = (size_t)plan->first.width, height = (size_t)plan->first.height;
    *self = (gif_encoder){plan,
                          file,
                          EGifOpen(self, put_bytes, NULL),
                          clip_palette_create(memory),
                          memory_alloc(memory, width, 1),
                          .on_show = memory_alloc(memory, width, height)};
    if (!self->gif || !self->colours || !self->row || !self->on_show) {
        destroy(self);
        return NULL;
    }
    memset(self->on_show, CLEAR, width * height);
    return self;
}

static void sample(void *encoder, const image *picture) {
    clip_palette_sample(((gif_encoder *)encoder)->colours, picture);
}

/* Netscape's extension, with a count of 0, makes it loop for ever. */
static bool put_header(gif_encoder *self) {
    static const char application[] = "NETSCAPE2.0", loop[] = {1, 0, 0};
    uint32_t chosen[CLIP_COLOURS];
    GifColorType table[CLIP_COLOURS + 1] = {{0}};
    clip_palette_choose(self->colours, chosen);
    for (int i = 0; i < CLIP_COLOURS; i++)
        table[i] = (GifColorType){(uint8_t)(chosen[i] >> 16), (uint8_t)(chosen[i] >> 8),
                                  (uint8_t)chosen[i]};

    const islet_frame *size = &self->plan->first;
    ColorMapObject map = {.ColorCount = COUNT_OF(table), .BitsPerPixel = 8, .Colors = table};
    EGifSetGifVersion(self->gif, true);
    return EGifPutScreenDesc(self->gif, size->width, size->height, 8, CLEAR, &map) &&
           EGifPutExtensionLeader(self->gif, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(self->gif, sizeof application - 1, application) &&
           EGifPutExtensionBlock(self->gif, sizeof loop, loop) &&
           EGifPutExtensionTrailer(self->gif);
}

/* A clip with no backdrop needs the clear index for that, so each of its frames is wiped away. */
static bool put_control(gif_encoder *self, int number) {
    GraphicsControlBlock control = {
        .DisposalMode = self->plan->first.transparent ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT,
        .DelayTime = clip_time(self->plan, number + 1, CENTISECONDS) -
                     clip_time(self->plan, number, CENTISECONDS),
        .TransparentColor = CLEAR};
    GifByteType bytes[4];
    int length = (int)EGifGCBToExtension(&control, bytes);
    return EGifPutExtension(self->gif, GRAPHICS_EXT_FUNC_CODE, length, bytes);
}

static bool put_row(gif_encoder *self, const image *picture, int y) {
    const uint32_t *pixels = image_row(picture, y);
    uint8_t *on_show = self->on_show + (size_t)y * (size_t)picture->width;
    bool is_wiped = self->plan->first.transparent;
    for (int x = 0; x < picture->width; x++) {
        uint8_t index =
            pixels[x] >> 24 < 128 ? CLEAR : clip_palette_dither(self->colours, pixels[x], x, y);
        self->row[x] = index == on_show[x] ? CLEAR : index;
        on_show[x] = is_wiped ? CLEAR : index;
    }
    return EGifPutLine(self->gif, self->row, picture->width);
}

static bool add(void *encoder, const image *picture, int number, islet_error *error) {
    gif_encoder *self = encoder;
    bool is_put = (number > 0 || put_header(self)) && put_control(self, number) &&
                  EGifPutImageDesc(self->gif, 0, 0, picture->width, picture->height, false, NULL);
    for (int y = 0; is_put && y < picture->height; y++)
        is_put = put_row(self, picture, y);
    return is_put || fail(error, ISLET_ERROR_FILE, "%s: cannot encode it: %s", self->file->path,
                          GifErrorString(self->gif->Error));
}

static bool finish(void *encoder, islet_error *error) {
    (void)error;
    gif_encoder *self = encoder;
    EGifCloseFile(self->gif, NULL);
    self->gif = NULL;
    return true;
}

const clip_format gif_format = {".gif", UINT16_MAX, create, sample, add, finish, destroy};
