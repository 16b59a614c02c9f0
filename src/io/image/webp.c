/* Decodes WebP with libwebp, into a block from our allocator. */
#include "io/image/webp.h"

#include "io/image/image_check.h"

#include <webp/decode.h>

enum { FORMAT_LOSSY = 1 }; /* of WebPBitstreamFeatures */

static bool check_status(VP8StatusCode status, reader in, islet_error *error) {
    if (status == VP8_STATUS_NOT_ENOUGH_DATA)
        return fail_cut_short(error, "WebP", in.end);
    if (status == VP8_STATUS_OUT_OF_MEMORY)
        return fail_memory(error, "an image");
    return status == VP8_STATUS_OK ||
           fail(error, ISLET_ERROR_CORRUPT, "cannot decode the WebP image: it is damaged");
}

bool webp_decode(allocator *memory, reader in, decoded_image *result, islet_error *error) {
    WebPDecoderConfig config;
    const WebPBitstreamFeatures *header = &config.input;
    if (!WebPInitDecoderConfig(&config))
        return fail(error, ISLET_ERROR_LIMIT, "this libwebp is not the one Islet was built with");
    if (!check_status(WebPGetFeatures(in.bytes, in.end, &config.input), in, error) ||
        !check_map_size(header->width, header->height, error))
        return false;
    if (header->has_animation)
        return fail(error, ISLET_ERROR_CORRUPT, "it is an animated WebP: save one frame of it");

    int channels = header->has_alpha ? 4 : 3, stride = header->width * channels;
    size_t size = (size_t)stride * (size_t)header->height;
    uint8_t *samples = memory_alloc(memory, size, 1);
    if (!samples)
        return fail_memory(error, "an image");
    config.output.colorspace = header->has_alpha ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = (WebPRGBABuffer){samples, stride, size};
    if (!check_status(WebPDecode(in.bytes, in.end, &config), in, error)) {
        memory_free(samples);
        return false;
    }
    *result = (decoded_image){header->width,      header->height,
                              channels,           .has_alpha = header->has_alpha,
                              .samples = samples, .is_lossy = header->format == FORMAT_LOSSY};
    return true;
}
