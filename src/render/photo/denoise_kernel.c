/* An edge-avoiding à-trous wavelet filter, steered by variance as in SVGF. Each pass averages 5 x 5
 * pixels, spaced twice as widely as the last. It filters the light and not the colours, which are
 * multiplied back afterwards, and it mixes only pixels that lie in one plane, so that neither an
 * edge nor a voxel's colour is blurred. Pixels that differ by more than their noise explains are
 * kept apart too, so shadows stay, and the filter fades away as the samples mount. */
#include "render/photo/denoise.h"

#include "render/photo/vectors.inl"

/* The variance of a pixel that has no rough surface, or is beyond the picture's side. */
static const float NO_SURFACE = -1;

/* A squared difference this many times the variance counts as an edge. */
static const float NOISE_ALLOWED = 4.5f;

typedef struct filter_pixels {
    wide_vec3 light, normal, position;
    floats variance; /* of the sum of the light's channels */
} filter_pixels;

ALWAYS_INLINE filter_pixels load_pixels(const float *at, size_t stride, size_t source) {
    return (filter_pixels){
        load3(at + source * stride, stride), load3(at + FILM_NORMAL * stride, stride),
        load3(at + FILM_POSITION * stride, stride), load_floats(at + (source + 3) * stride)};
}

/* A few samples may happen to agree, so the variance is never taken to be quite nothing. */
static void divide_by_albedo(float *row, size_t stride, int width, float samples) {
    float *out = row + (size_t)denoise_output(0) * stride;
    for (int x = 0; x < width; x += LANES) {
        wide_vec3 albedo = load3(row + x + FILM_ALBEDO * stride, stride);
        wide_vec3 noisy = load3(row + x + FILM_NOISY * stride, stride), light;
        for (int i = 0; i < 3; i++)
            light.axis[i] = noisy.axis[i] / (albedo.axis[i] + 1e-12f);
        floats square = sum3(noisy) * sum3(noisy) + 1e-30f;
        floats spread = vmax(load_floats(row + x + FILM_SQUARES * stride) / square - 1, splat(0));
        floats variance = sum3(light) * sum3(light) * (spread + 0.25f / samples) / samples;
        ints has_surface = (sum3(albedo) > 1e-6f) & (lane_numbers() < width - x);
        store3(out + x, stride, keep3(has_surface, light));
        store_floats(out + x + 3 * stride, vselect(has_surface, variance, splat(NO_SURFACE)));
    }
}

static void blank_margins(float *row, size_t stride, int width) {
    int end = divide_up(width, LANES) * LANES;
    for (size_t plane = FILM_FILTERED; plane < FILM_PLANES; plane++)
        for (int i = 0; i < FILM_MARGIN; i++)
            (row + plane * stride)[-1 - i] = (row + plane * stride)[end + i] = NO_SURFACE;
}

/* A pixel that lies across an edge has a short mean normal, like no neighbour's. While it is noisy
 * it borrows from the faces on both sides, or it would stay as a speck. */
ALWAYS_INLINE floats strictness_of_normal(const filter_pixels *here) {
    floats mixed = vmax(1 - dot3(here->normal, here->normal), splat(0));
    floats noise = vabs(here->variance) / (sum3(here->light) * sum3(here->light) + 1e-12f);
    return 24 / (1 + 1000 * mixed * noise);
}

/* From 1 down to 0: how far a neighbour's light is the same thing. */
ALWAYS_INLINE floats likeness(const filter_pixels *here, const filter_pixels *there,
                              floats per_width, floats per_turn) {
    wide_vec3 turn = sub3(there->normal, here->normal);
    floats step = dot3(sub3(there->position, here->position), here->normal) * per_width;
    floats change = sum3(there->light) - sum3(here->light);
    floats noise = NOISE_ALLOWED * (here->variance + there->variance) + 1e-12f;
    floats distance =
        per_turn * dot3(turn, turn) + step * step + change * change * approx_reciprocal(noise);
    floats root = vmax(1 - 0.2f * distance, splat(0)); /* much like exp(-distance), but it ends */
    return zero_unless(there->variance >= 0, root * root * (root * root));
}

ALWAYS_INLINE void filter_at(const float *const rows[5], size_t stride, int x,
                             const denoise_settings *how, float *out) {
    static const float spline[5] = {0.25f, 0.67f, 1, 0.67f, 0.25f};
    size_t source = (size_t)denoise_output(how->pass - 1);
    filter_pixels here = load_pixels(rows[2] + x, stride, source);
    ints has_surface = here.variance >= 0;
    wide_vec3 from_eye = sub3(here.position, splat3(vec3_from(how->eye))), light = here.light;
    floats width = how->pixel_width + how->pixel_angle * vsqrt(dot3(from_eye, from_eye));
    floats per_width = 1 / (0.1f + width), total = splat(1), variance = here.variance;
    floats per_turn = strictness_of_normal(&here);
    int spacing = denoise_reach(how->pass) / 2;
    for (int row = 0; row < 5 && any_lane(has_surface); row++)
        for (int column = 0; column < 5 && rows[row]; column++) {
            if (row == 2 && column == 2)
                continue;
            filter_pixels there =
                load_pixels(rows[row] + x + (column - 2) * spacing, stride, source);
            floats weight =
                spline[row] * spline[column] * likeness(&here, &there, per_width, per_turn);
            light = muladd3(light, there.light, weight);
            variance += weight * weight * there.variance;
            total += weight;
        }
    store3(out + x, stride, keep3(has_surface, scale3(light, 1 / total)));
    store_floats(out + x + 3 * stride,
                 vselect(has_surface, variance / (total * total), splat(NO_SURFACE)));
}

void KERNEL(denoise_row)(const film *negative, const denoise_settings *how, int y) {
    size_t stride = (size_t)negative->stride;
    if (how->pass == 0) {
        divide_by_albedo(film_row(negative, 0, y), stride, negative->width, (float)how->samples);
        blank_margins(film_row(negative, 0, y), stride, negative->width);
        return;
    }
    assert(denoise_reach(how->pass) <= FILM_MARGIN);
    const float *rows[5];
    for (int i = 0; i < 5; i++) {
        int other = y + (i - 2) * denoise_reach(how->pass) / 2;
        rows[i] = other >= 0 && other < negative->height ? film_row(negative, 0, other) : NULL;
    }
    for (int x = 0; x < negative->width; x += LANES)
        filter_at(rows, stride, x, how, film_row(negative, denoise_output(how->pass), y));
}
