/* Puts a pixel's light back together, turns the studio's floor into the alpha of its shadows if the
 * picture is transparent, and applies the display curve. */
#include "render/photo/develop.h"

#include "render/cpu/shading.inl"
#include "render/photo/vectors.inl"

/* A shadow that is fainter than this is left out, so that a picture's edges are quite clear. */
static const float FAINTEST_SHADOW = 0.03f;

/* Light glares by as much as it is over this. Sunlit snow is just under. */
static const float GLARE_THRESHOLD = 2;

typedef struct pixel_light {
    wide_vec3 colour; /* linear, and premultiplied */
    floats opacity;
} pixel_light;

ALWAYS_INLINE pixel_light light_at(const developing *how, const float *at) {
    const subject *seen = how->seen;
    size_t stride = (size_t)how->negative->stride;
    wide_vec3 albedo = load3(at + FILM_ALBEDO * stride, stride);
    wide_vec3 falling = load3(at + (size_t)how->light_plane * stride, stride);
    floats clear = load_floats(at + FILM_CLEAR * stride);
    if (seen->has_floor && seen->current.frame.transparent) { /* a shadow catcher */
        floats share = load_floats(at + FILM_FLOOR * stride);
        float unshaded = glms_vec3_hadd(seen->open_floor) * (1 - FAINTEST_SHADOW);
        floats lit = vmin(sum3(falling) / unshaded, splat(1));
        /* Alpha blends encoded colours, in which a shadow is as deep as its root. */
        clear += share * vsqrt(lit);
        albedo = muladd3(albedo, splat3(seen->floor_albedo), -share);
    }
    pixel_light out = {add3(load3(at + FILM_SHARP * stride, stride), mul3(albedo, falling)),
                       vclamp(1 - clear, 0, 1)};
    for (int i = 0; i < 3; i++)
        out.colour.axis[i] = vclamp(out.colour.axis[i], 0, 1e6f);
    return out;
}

/* A plain backdrop goes behind after the display curve, so that it is exactly its colour. */
ALWAYS_INLINE words to_pixels(const islet_frame *frame, pixel_light own) {
    wide_vec3 encoded = encode(scale3(own.colour, 1 / vmax(own.opacity, splat(1e-3f))));
    for (int i = 0; i < 3; i++)
        encoded.axis[i] = vmin(encoded.axis[i], splat(1));
    if (frame->transparent)
        return to_byte(own.opacity) << 24 | pack_colour(scale3(encoded, own.opacity));
    if (frame->backdrop == ISLET_BACKDROP_COLOUR) {
        wide_vec3 mixed = mix3(splat3(colour_to_linear(frame->backdrop_colour)),
                               mul3(encoded, encoded), own.opacity);
        encoded = WIDE_VEC3(vsqrt(mixed.x), vsqrt(mixed.y), vsqrt(mixed.z));
    }
    return pack_opaque(encoded);
}

void KERNEL(develop_row)(const developing *how, int y, uint32_t *pixels, vec3s *cells) {
    int width = how->negative->width;
    float per_cell = 1 / (float)(how->cell_side * how->cell_side);
    for (int x = 0; x < width; x += LANES) {
        pixel_light own = light_at(how, film_row(how->negative, 0, y) + x);
        store_partial(pixels + x, to_pixels(&how->seen->current.frame, own), width - x);
        floats brightest = greatest3(own.colour);
        FOR_EACH_BIT (lane,
                      lane_bits((brightest > GLARE_THRESHOLD) & (lane_numbers() < width - x))) {
            vec3s *sum = &cells[(x + lane) / how->cell_side];
            *sum = vec3_muladd(*sum, lane_of(&own.colour, lane),
                               per_cell * (1 - GLARE_THRESHOLD / brightest[lane]));
        }
    }
}
