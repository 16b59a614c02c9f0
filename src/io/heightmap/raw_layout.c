/* Guesses how bare samples are stored. Ground is smooth, so the right reading is the one in which
 * neighbours differ least. Each guess looks at a bounded number of samples from all over a map. */
#include "io/heightmap/raw_layout.h"

#include "base/maths.h"

#include <math.h>
#include <stdlib.h>

enum { SURVEYED = 1 << 16 };

/* It is odd, so that the survey does not keep to a few columns of a map of the usual sides. */
static size_t stride_for(size_t count) {
    return count / SURVEYED | 1;
}

int raw_guess_sample_bytes(reader in) {
    double apart_1 = 0, apart_2 = 0, apart_4 = 0;
    for (size_t at = 0; at + 4 < in.end; at += stride_for(in.end)) {
        apart_1 += abs(in.bytes[at + 1] - in.bytes[at]);
        apart_2 += abs(in.bytes[at + 2] - in.bytes[at]);
        apart_4 += abs(in.bytes[at + 4] - in.bytes[at]);
    }
    return apart_1 <= 1.25 * fmin(apart_2, apart_4) ? 1 : apart_4 < 0.9 * apart_2 ? 4 : 2;
}

/* ---- Floats ---- */

/* In the wrong order, a float's exponent is noise, or 0 if the float is a short one. */
static double share_of_wild_floats(const uint8_t *bytes, const raw_layout *layout,
                                   islet_byte_order order) {
    size_t count = (size_t)(layout->width * layout->depth), seen = 0, wild = 0;
    for (size_t i = 0; i < count; i += stride_for(count), seen++) {
        float size = fabsf(raw_f32(bytes + 4 * i, order));
        bool is_void = !(size < 1e38f);
        wild += !is_void && size != 0 && (size < 1e-12f || size > 1e9f);
    }
    return (double)wild / (double)seen;
}

bool raw_floats_are_sane(const uint8_t *bytes, const raw_layout *layout) {
    return share_of_wild_floats(bytes, layout, layout->order) < 0.5;
}

/* ---- 16 bits ---- */

typedef void pair_visitor(void *survey, uint16_t sample, uint16_t neighbour);

/* Gives it samples with their neighbours to the east and south. */
static void visit_pairs(const uint8_t *bytes, const raw_layout *layout, islet_byte_order order,
                        pair_visitor *visit, void *survey) {
    size_t width = (size_t)layout->width, count = width * (size_t)layout->depth;
    for (size_t i = 0; i < count; i += stride_for(count)) {
        uint16_t sample = raw_u16(bytes + 2 * i, order);
        if ((i + 1) % width != 0)
            visit(survey, sample, raw_u16(bytes + 2 * (i + 1), order));
        if (i + width < count)
            visit(survey, sample, raw_u16(bytes + 2 * (i + width), order));
    }
}

/* The short way round, so that it is the same whether they are signed or not. */
static int distance(uint16_t one, uint16_t other) {
    return abs((int16_t)(one - other));
}

/* Only neighbours that differ in both bytes count. Where one byte never changes, as in 8-bit
 * heights saved in 16, both orders give the same ground. */
typedef struct order_survey {
    int pairs;
    double little, big;     /* the sum of their distances in each order */
    uint32_t common_factor; /* of all samples, as little-endian */
} order_survey;

static void survey_order(void *context, uint16_t sample, uint16_t neighbour) {
    order_survey *survey = context;
    survey->common_factor = greatest_common_divisor(sample, survey->common_factor);
    int changes = sample ^ neighbour;
    if (changes >> 8 == 0 || (changes & 0xff) == 0)
        return;
    survey->pairs++;
    survey->little += distance(sample, neighbour);
    survey->big += distance(__builtin_bswap16(sample), __builtin_bswap16(neighbour));
}

islet_byte_order raw_guess_order(const uint8_t *bytes, const raw_layout *layout) {
    /* Islet's exports are all multiples of at least SMALLEST_LAYER, and may be rough. */
    enum { MIN_PAIRS = 8, SMOOTHER = 3, SMALLEST_LAYER = (UINT16_MAX - 1) / ISLET_MAX_HEIGHT };
    bool is_big = false;
    if (layout->type == ISLET_RAW_F32) {
        is_big = share_of_wild_floats(bytes, layout, ISLET_BYTE_ORDER_BIG) <
                 share_of_wild_floats(bytes, layout, ISLET_BYTE_ORDER_LITTLE) / SMOOTHER;
    } else if (layout->type != ISLET_RAW_U8) {
        order_survey survey = {0};
        visit_pairs(bytes, layout, ISLET_BYTE_ORDER_LITTLE, survey_order, &survey);
        is_big = survey.pairs >= MIN_PAIRS && survey.common_factor < SMALLEST_LAYER &&
                 SMOOTHER * survey.big < survey.little;
    }
    return is_big ? ISLET_BYTE_ORDER_BIG : ISLET_BYTE_ORDER_LITTLE;
}

/* Signed heights are metres, so they keep well within their range, and cross 0 at a slope like any
 * other. Unsigned ones that seem to cross it do so at a cliff, or at a spike of 65535. */
typedef struct sign_survey {
    int unearthly, voids, below_minus_one, above_zero;
    int slopes, crossings; /* neighbours that differ, on one side of 0 and on both */
    double slope_sum, crossing_sum;
} sign_survey;

static bool is_signed_void(int16_t height) {
    return height <= -32767 || height == -9999;
}

static void survey_sign(void *context, uint16_t sample, uint16_t neighbour) {
    enum { EARTHLY = 16000 };
    sign_survey *survey = context;
    int16_t height = (int16_t)sample, next = (int16_t)neighbour;
    survey->voids += is_signed_void(height);
    if (is_signed_void(height) || is_signed_void(next))
        return;
    survey->unearthly += abs(height) > EARTHLY;
    survey->below_minus_one += height < -1;
    survey->above_zero += height > 0;
    bool crosses = (height < 0) != (next < 0);
    *(crosses ? &survey->crossings : &survey->slopes) += height != next;
    *(crosses ? &survey->crossing_sum : &survey->slope_sum) += abs(height - next);
}

bool raw_looks_signed(const uint8_t *bytes, const raw_layout *layout) {
    sign_survey survey = {0};
    visit_pairs(bytes, layout, layout->order, survey_sign, &survey);
    if (survey.unearthly > 0 || survey.slopes == 0)
        return false;
    if (survey.crossings == 0 || survey.below_minus_one == 0)
        return survey.voids > 0;
    /* With nothing above 0, it may well be an unsigned plateau in a sea of zeros. */
    double cliff = survey.above_zero > 0 ? 32 : 4; /* times the mean slope */
    return survey.crossing_sum / survey.crossings < cliff * survey.slope_sum / survey.slopes;
}
