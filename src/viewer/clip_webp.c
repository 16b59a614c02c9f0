/* Writes a clip as a lossy animated WebP, through libwebp. The file starts with its own length, so
 * the compressed frames are held until the last. */
#include "viewer/clip_format.h"

#include <webp/encode.h>
#include <webp/mux.h>

enum { QUALITY = 80, MILLISECONDS = 1000 };

typedef struct webp_encoder {
    const clip_plan *plan;
    output_file *file;
    WebPAnimEncoder *animation;
    WebPConfig config;
} webp_encoder;

/* Every frame is a key frame. Between key frames libwebp leaves out blocks that have hardly
 * changed, which turns a slowly darkening sky into patches. */
static void *create(allocator *memory, const clip_plan *plan, output_file *file) {
    webp_encoder *self = NEW(memory, webp_encoder);
    WebPAnimEncoderOptions options;
    if (self && WebPAnimEncoderOptionsInit(&options) && WebPConfigInit(&self->config)) {
        options.kmax = 1;
        options.anim_params = (WebPMuxAnimParams){.bgcolor = 0, .loop_count = 0};
        self->plan = plan;
        self->file = file;
        self->config.quality = QUALITY;
        self->animation = WebPAnimEncoderNew(plan->first.width, plan->first.height, &options);
        if (self->animation)
            return self;
    }
    memory_free(self);
    return NULL;
}

static bool fail_encoding(const webp_encoder *self, islet_error *error) {
    return fail(error, ISLET_ERROR_FILE, "%s: cannot encode it: %s", self->file->path,
                WebPAnimEncoderGetError(self->animation));
}

static bool add(void *encoder, const image *picture, int number, islet_error *error) {
    webp_encoder *self = encoder;
    WebPPicture frame;
    if (!WebPPictureInit(&frame))
        return fail_encoding(self, error);
    frame.use_argb = true;
    frame.width = frame.argb_stride = picture->width;
    frame.height = picture->height;
    frame.argb = picture->pixels;
    return WebPAnimEncoderAdd(self->animation, &frame, clip_time(self->plan, number, MILLISECONDS),
                              &self->config) ||
           fail_encoding(self, error);
}

static bool finish(void *encoder, islet_error *error) {
    webp_encoder *self = encoder;
    WebPData whole = {0};
    int end = clip_time(self->plan, self->plan->count, MILLISECONDS);
    if (!WebPAnimEncoderAdd(self->animation, NULL, end, NULL) ||
        !WebPAnimEncoderAssemble(self->animation, &whole))
        return fail_encoding(self, error);
    fwrite(whole.bytes, 1, whole.size, self->file->stream);
    WebPDataClear(&whole);
    return true;
}

static void destroy(void *encoder) {
    WebPAnimEncoderDelete(((webp_encoder *)encoder)->animation);
    memory_free(encoder);
}

const clip_format webp_format = {".webp", WEBP_MAX_DIMENSION, create, NULL, add, finish, destroy};
