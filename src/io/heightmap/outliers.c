#include "io/heightmap/outliers.h"

#include <string.h>

enum { FEWEST_TO_JUDGE = 64, SAMPLES_PER_WILD_ONE = 1000, WILD_IN_ANY_MAP = 8 };

/* Rises with the value. */
static int bin_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (int)((bits >> 31 ? ~bits : bits | 1u << 31) >> 16);
}

static void merge(height_bin *into, height_bin more) {
    if (into->count > 0)
        more = (height_bin){into->count + more.count, min_float(into->low, more.low),
                            max_float(into->high, more.high)};
    *into = more;
}

void histogram_add(histogram *tally, const float *values, int count) {
    for (int i = 0; i < count; i++) {
        if (isnan(values[i]))
            continue;
        merge(&tally->bins[bin_of(values[i])], (height_bin){1, values[i], values[i]});
        tally->count++;
    }
}

/* The bin reached from `bin`, in direction `way`, once more than `skipped` samples are passed. */
static int bin_past(const histogram *tally, int bin, int way, size_t skipped) {
    for (size_t passed = tally->bins[bin].count; passed <= skipped;
         passed += tally->bins[bin].count)
        bin += way;
    return bin;
}

/* Takes in bins from `*next` outward, until a gap of over half the body's range. A body that is
 * level cannot be flattened, so it takes them all. */
static void spread(const histogram *tally, height_bin *body, int *next, int way, bool is_level) {
    for (; *next >= 0 && *next < COUNT_OF(tally->bins); *next += way) {
        height_bin bin = tally->bins[*next];
        if (bin.count == 0)
            continue;
        float gap = way > 0 ? bin.low - body->high : body->low - bin.high;
        if (!is_level && gap > (body->high - body->low) / 2)
            return;
        merge(body, bin);
    }
}

height_bin histogram_tame(const histogram *tally) {
    size_t few = tally->count / FEWEST_TO_JUDGE;
    if (few > WILD_IN_ANY_MAP)
        few = WILD_IN_ANY_MAP + tally->count / SAMPLES_PER_WILD_ONE;
    int below = bin_past(tally, 0, 1, few) - 1;
    int above = bin_past(tally, COUNT_OF(tally->bins) - 1, -1, few) + 1;
    height_bin body = {0};
    for (int bin = below + 1; bin < above; bin++)
        if (tally->bins[bin].count > 0)
            merge(&body, tally->bins[bin]);
    bool is_level = body.low == body.high;
    for (uint32_t before = 0; before != body.count;) {
        before = body.count;
        spread(tally, &body, &above, 1, is_level);
        spread(tally, &body, &below, -1, is_level);
    }
    return body;
}
