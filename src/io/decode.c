/* Runs stb_image on untrusted files: each is checked first (io/image/), and decoded within a
 * memory budget that its header sets. */
#include "io/decode.h"

#include "io/image/image_check.h"
#include "io/image/webp.h"

#include <stb_image_wiring.h>

#include <limits.h>

typedef struct stb_budget {
    allocator *memory;
    size_t largest_block; /* stb_image holds only a few at once, so this bounds them all */
    bool over_budget, out_of_memory;
} stb_budget;

/* stb_image's allocation hooks take no context, so this holds it for the length of one call. */
static _Thread_local stb_budget budget;

void *islet_stb_resize(void *block, size_t size) {
    budget.over_budget |= size > budget.largest_block;
    void *larger = budget.over_budget ? NULL : memory_grow(budget.memory, block, size, 1);
    budget.out_of_memory |= !larger;
    return larger;
}

void islet_stb_free(void *block) {
    memory_free(block);
}

bool decode_has_signature(const unsigned char *bytes, size_t size) {
    reader in = reader_of(bytes, size);
    return png_recognises(in) || jpeg_recognises(in) || bmp_recognises(in) || webp_recognises(in) ||
           (tga_has_footer(in) && tga_recognises(in));
}

/* TGA has no signature, so it comes last. */
static const struct {
    bool (*recognises)(reader in);
    bool (*check)(reader in, image_header *header, islet_error *error);
} formats[] = {
    {png_recognises, png_check},
    {jpeg_recognises, jpeg_check},
    {bmp_recognises, bmp_check},
    {tga_recognises, tga_check},
};

static bool check_file(reader in, image_header *header, islet_error *error) {
    if (in.end > INT_MAX)
        return fail(error, ISLET_ERROR_LIMIT, "an image file holds at most 2 GB");
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].recognises(in))
            return formats[i].check(in, header, error);
    return fail(error, ISLET_ERROR_CORRUPT, "it is not a PNG, JPEG, BMP, TGA or WebP image");
}

/* Twice the file and twice the pixels, as buffers grow by doubling, with room for JPEG's blocks. */
static size_t budget_for(const image_header *header, size_t file_size) {
    size_t pixels = (size_t)(header->width + 32) * (size_t)(header->height + 32);
    return 2 * (file_size + pixels * (header->is_wide ? 8 : 4)) + (1 << 20);
}

static bool fail_decoding(islet_error *error) {
    if (budget.over_budget)
        return fail(error, ISLET_ERROR_CORRUPT, "the image holds far more than its header says");
    if (budget.out_of_memory)
        return fail_memory(error, "an image");
    const char *reason = stbi_failure_reason();
    return fail(error, ISLET_ERROR_CORRUPT, "cannot decode the image: %s",
                reason && *reason ? reason : "it is damaged");
}

static bool run_stb(allocator *memory, reader in, const image_header *header, decoded_image *result,
                    islet_error *error) {
    budget = (stb_budget){.memory = memory, .largest_block = budget_for(header, in.end)};
    int width, height, channels;
    void *samples =
        header->is_wide
            ? (void *)stbi_load_16_from_memory(in.bytes, (int)in.end, &width, &height, &channels, 0)
            : stbi_load_from_memory(in.bytes, (int)in.end, &width, &height, &channels, 0);
    if (!samples)
        return fail_decoding(error);
    bool has_alpha = channels % 2 == 0 && !header->is_opaque;
    *result = (decoded_image){width,     height,
                              channels,  header->is_wide,
                              has_alpha, header->is_mirrored,
                              samples,   jpeg_recognises(in)};
    return true;
}

bool decode_samples(allocator *memory, const unsigned char *bytes, size_t size,
                    decoded_image *result, islet_error *error) {
    reader in = reader_of(bytes, size);
    if (webp_recognises(in))
        return webp_decode(memory, in, result, error);
    image_header header = {0};
    if (!check_file(in, &header, error))
        return false;
    if (!header.is_bmp_rle)
        return run_stb(memory, in, &header, result, error);
    uint8_t *plain = bmp_expand(memory, in, &size);
    bool made = plain ? run_stb(memory, reader_of(plain, size), &header, result, error)
                      : fail_memory(error, "an image");
    memory_free(plain);
    return made;
}

bool decode_image(allocator *memory, const unsigned char *bytes, size_t size, image *picture,
                  islet_error *error) {
    decoded_image from = {0};
    bool made = decode_samples(memory, bytes, size, &from, error) &&
                image_resize(picture, memory, from.width, from.height, error);
    int shift = from.is_wide ? 8 : 0;
    for (int y = 0; made && y < from.height; y++)
        for (int x = 0; x < from.width; x++) {
            unsigned rgba[4];
            decoded_pixel(&from, x, y, rgba);
            image_row(picture, y)[x] = rgba[3] >> shift << 24 | rgba[0] >> shift << 16 |
                                       rgba[1] >> shift << 8 | rgba[2] >> shift;
        }
    memory_free(from.samples);
    return made;
}
