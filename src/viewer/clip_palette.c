/* Colour quantisation by splitting the cluster of the greatest variance and then k-means, and
 * Knoll's pattern dithering, which is ordered dithering for an uneven palette. Error diffusion
 * would make still parts of a clip crawl. giflib's own quantiser sees only five bits of a channel,
 * which bands a sky, and not every build of giflib has it. */
#include "viewer/clip_palette.h"

#include "base/vec.h"

#include <assert.h>

enum {
    BIN_BITS = 6, /* of each channel */
    BIN_COUNT = 1 << 3 * BIN_BITS,
    K_MEANS_ROUNDS = 4,
    PATTERN_LENGTH = 16,
};

/* Colours are compared with their channels scaled by how much the eye heeds each. */
#define CHANNEL_WEIGHTS VEC3(0.8f, 1, 0.65f)

/* How much of its error so far a pattern makes up for. All of it would bring in distant colours. */
static const float ERROR_SHARE = 0.3f;

typedef struct weighted_colour {
    vec3s colour;
    float weight;
} weighted_colour;

/* The indices whose mean is nearest a bin's colour, from dark to light. */
typedef struct pattern {
    bool is_made;
    uint8_t indices[PATTERN_LENGTH];
} pattern;

struct clip_palette {
    weighted_colour bins[BIN_COUNT]; /* each one's mean; choosing packs and reorders them */
    vec3s colours[CLIP_COLOURS];
    int count;
    pattern patterns[BIN_COUNT];
};

clip_palette *clip_palette_create(allocator *memory) {
    return NEW(memory, clip_palette);
}

static vec3s weighed(float red, float green, float blue) {
    return glms_vec3_mul(VEC3(red, green, blue), CHANNEL_WEIGHTS);
}

static void add_to_mean(weighted_colour *mean, weighted_colour more) {
    mean->weight += more.weight;
    mean->colour = vec3_muladd(mean->colour, glms_vec3_sub(more.colour, mean->colour),
                               more.weight / mean->weight);
}

/* ---- Sampling ---- */

/* Bins are evenly spaced from black to white. `rounding` is from 0 to 254. */
static int bin_of(uint32_t colour, int rounding) {
    int bin = 0;
    for (int shift = 16; shift >= 0; shift -= 8)
        bin = bin << BIN_BITS |
              ((int)(colour >> shift & 255) * ((1 << BIN_BITS) - 1) + rounding) / 255;
    return bin;
}

static vec3s colour_of_bin(int bin) {
    int last = (1 << BIN_BITS) - 1;
    return glms_vec3_scale(
        weighed((float)(bin >> 2 * BIN_BITS), (float)(bin >> BIN_BITS & last), (float)(bin & last)),
        255 / (float)last);
}

void clip_palette_sample(clip_palette *self, const image *picture) {
    for (size_t i = 0; i < image_area(picture); i++) {
        uint32_t pixel = picture->pixels[i];
        vec3s colour =
            weighed((float)(pixel >> 16 & 255), (float)(pixel >> 8 & 255), (float)(pixel & 255));
        if (pixel >> 24 >= 128)
            add_to_mean(&self->bins[bin_of(pixel, 127)], (weighted_colour){colour, 1});
    }
}

/* ---- Choosing ---- */

typedef struct cluster {
    weighted_colour *members;
    int count;
    vec3s mean, spread; /* the latter is the weighted sum of squares along each axis */
} cluster;

static cluster cluster_of(weighted_colour *members, int count) {
    weighted_colour mean = {0};
    for (int i = 0; i < count; i++)
        add_to_mean(&mean, members[i]);
    vec3s spread = {0};
    for (int i = 0; i < count; i++) {
        vec3s offset = glms_vec3_sub(members[i].colour, mean.colour);
        spread = vec3_muladd(spread, glms_vec3_mul(offset, offset), members[i].weight);
    }
    return (cluster){members, count, mean.colour, spread};
}

/* At its mean, across its widest axis. It keeps one half, and returns the other. */
static cluster split(cluster *whole) {
    int axis = 0, below = 0;
    for (int i = 1; i < 3; i++)
        axis = whole->spread.raw[i] > whole->spread.raw[axis] ? i : axis;
    for (int i = 0; i < whole->count; i++)
        if (whole->members[i].colour.raw[axis] < whole->mean.raw[axis]) {
            weighted_colour moved = whole->members[i];
            whole->members[i] = whole->members[below];
            whole->members[below++] = moved;
        }
    below = clamp_int(below, 1, whole->count - 1);
    cluster above = cluster_of(whole->members + below, whole->count - below);
    *whole = cluster_of(whole->members, below);
    return above;
}

/* NULL if none can be split. */
static cluster *widest_of(cluster *clusters, int count) {
    cluster *widest = NULL;
    for (cluster *each = clusters; each < clusters + count; each++)
        if (each->count > 1 &&
            (!widest || glms_vec3_hadd(each->spread) > glms_vec3_hadd(widest->spread)))
            widest = each;
    return widest;
}

static void seed_colours(clip_palette *self, int bins) {
    cluster clusters[CLIP_COLOURS] = {cluster_of(self->bins, bins)};
    for (self->count = 1; self->count < CLIP_COLOURS; self->count++) {
        cluster *widest = widest_of(clusters, self->count);
        if (!widest)
            break;
        clusters[self->count] = split(widest);
    }
    for (int i = 0; i < self->count; i++)
        self->colours[i] = clusters[i].mean;
}

static int nearest(const clip_palette *self, vec3s colour) {
    int best = 0;
    float least = INFINITY;
    for (int i = 0; i < self->count; i++) {
        float distance = glms_vec3_distance2(self->colours[i], colour);
        if (distance < least) {
            least = distance;
            best = i;
        }
    }
    return best;
}

static void move_to_means(clip_palette *self, int bins) {
    weighted_colour means[CLIP_COLOURS] = {0};
    for (int i = 0; i < bins; i++)
        add_to_mean(&means[nearest(self, self->bins[i].colour)], self->bins[i]);
    for (int i = 0; i < self->count; i++)
        if (means[i].weight > 0)
            self->colours[i] = means[i].colour;
}

/* A bin counts for less than its pixels, or the sea and the sky would leave no colour for a roof.
 */
static int pack_bins(clip_palette *self) {
    int count = 0;
    for (int i = 0; i < BIN_COUNT; i++)
        if (self->bins[i].weight > 0)
            self->bins[count++] =
                (weighted_colour){self->bins[i].colour, powf(self->bins[i].weight, 0.75f)};
    return count;
}

void clip_palette_choose(clip_palette *self, uint32_t colours[CLIP_COLOURS]) {
    int bins = pack_bins(self);
    seed_colours(self, bins);
    for (int round = 0; round < K_MEANS_ROUNDS; round++)
        move_to_means(self, bins);
    for (int i = 0; i < CLIP_COLOURS; i++) {
        vec3s plain = glms_vec3_div(self->colours[i], CHANNEL_WEIGHTS);
        colours[i] = 0xff;
        for (int channel = 0; channel < 3; channel++)
            colours[i] = colours[i] << 8 | (uint32_t)clamp(plain.raw[channel] + 0.5f, 0, 255);
    }
}

/* ---- Dithering ---- */

static float lightness(const clip_palette *self, int index) {
    return glms_vec3_dot(self->colours[index], CHANNEL_WEIGHTS);
}

/* Each index is the nearest to the colour, plus what those before it have missed. */
static pattern pattern_for(const clip_palette *self, vec3s colour) {
    pattern made = {.is_made = true};
    vec3s missed = {0};
    for (int count = 0; count < PATTERN_LENGTH; count++) {
        int index = nearest(self, vec3_muladd(colour, missed, ERROR_SHARE)), at = count;
        missed = glms_vec3_add(missed, glms_vec3_sub(colour, self->colours[index]));
        for (; at > 0 && lightness(self, made.indices[at - 1]) > lightness(self, index); at--)
            made.indices[at] = made.indices[at - 1];
        made.indices[at] = (uint8_t)index;
    }
    return made;
}

/* Bayer's 8 x 8 matrix, from 0 to 63. */
static int threshold_at(int x, int y) {
    int threshold = 0;
    for (int bit = 0; bit < 3; bit++)
        threshold = threshold << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
    return threshold;
}

/* The threshold's low bits dither between bins, and its high bits pick from a bin's pattern. */
uint8_t clip_palette_dither(clip_palette *self, uint32_t colour, int x, int y) {
    assert(self->count > 0);
    int threshold = threshold_at(x, y), bin = bin_of(colour, 32 + 64 * (threshold & 3));
    if (!self->patterns[bin].is_made)
        self->patterns[bin] = pattern_for(self, colour_of_bin(bin));
    return self->patterns[bin].indices[threshold >> 2];
}
