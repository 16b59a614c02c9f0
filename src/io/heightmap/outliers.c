/* Telling outliers from summits, by a histogram. A summit is joined to the rest by every height
 * between; an outlier is one of a few samples beyond a wide gap. */
#include "io/heightmap/outliers.h"

#include "base/maths.h"

#include <math.h>
#include <string.h>

enum { MIN_TO_JUDGE = 64, SAMPLES_PER_OUTLIER = 1000, OUTLIERS_IN_ANY_MAP = 8 };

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

/* Every sample of a file comes through here, and nearly all lie within their bin's range. */
void histogram_add(histogram *heights, const float *values, int count) {
    int voids = 0;
    for (int i = 0; i < count; i++) {
        height_bin *bin = &heights->bins[bin_of(values[i])];
        if (__builtin_expect(bin->count > 0 && values[i] >= bin->low && values[i] <= bin->high, 1))
            bin->count++;
        else if (isnan(values[i]))
            voids++;
        else
            merge(bin, (height_bin){1, values[i], values[i]});
    }
    heights->count += (size_t)(count - voids);
}

void histogram_merge(histogram *into, const histogram *more) {
    for (int bin = 0; bin < COUNT_OF(more->bins); bin++)
        if (more->bins[bin].count > 0)
            merge(&into->bins[bin], more->bins[bin]);
    into->count += more->count;
}

/* The bin reached from `bin`, in direction `way`, once more than `skipped` samples are passed. */
static int bin_past(const histogram *heights, int bin, int way, size_t skipped) {
    for (size_t passed = heights->bins[bin].count; passed <= skipped;
         passed += heights->bins[bin].count)
        bin += way;
    return bin;
}

height_bin histogram_whole(const histogram *heights) {
    return (height_bin){(uint32_t)heights->count, heights->bins[bin_past(heights, 0, 1, 0)].low,
                        heights->bins[bin_past(heights, COUNT_OF(heights->bins) - 1, -1, 0)].high};
}

static bool is_usual_no_data(float value) {
    static const float usual[] = {-999999, -99999, -32768, -32767, -32766, -9999,
                                  -999,    32767,  65535,  99999,  9999};
    for (int i = 0; i < COUNT_OF(usual); i++)
        if (value == usual[i])
            return true;
    return false;
}

/* One file may use two such values that lie side by side, so the gap is measured past them. */
static bool stands_apart(const histogram *heights, int bin, int way) {
    height_bin own = heights->bins[bin];
    if (own.low != own.high || !is_usual_no_data(own.low) || (own.low < 0) != (way > 0))
        return false;
    for (bin += way; bin >= 0 && bin < COUNT_OF(heights->bins); bin += way) {
        height_bin next = heights->bins[bin];
        float nearest = way > 0 ? next.low : next.high;
        if (next.count > 0 && !(next.low == next.high && is_usual_no_data(nearest)))
            return fabsf(nearest - own.low) > fabsf(own.low) / 3;
    }
    return false;
}

height_bin histogram_take_no_data(histogram *heights, bool in_metres) {
    for (int way = 1; way >= (in_metres ? -1 : 1); way -= 2) {
        int bin = bin_past(heights, way > 0 ? 0 : COUNT_OF(heights->bins) - 1, way, 0);
        height_bin taken = heights->bins[bin];
        if (stands_apart(heights, bin, way)) {
            heights->bins[bin] = (height_bin){0};
            heights->count -= taken.count;
            return taken;
        }
    }
    return (height_bin){0};
}

/* Takes in bins from `*next` outward, until a gap of over half the body's range. A body that is
 * level cannot be flattened, so it takes them all. */
static void grow_inliers(const histogram *heights, height_bin *body, int *next, int way,
                         bool is_level) {
    for (; *next >= 0 && *next < COUNT_OF(heights->bins); *next += way) {
        height_bin bin = heights->bins[*next];
        if (bin.count == 0)
            continue;
        float gap = way > 0 ? bin.low - body->high : body->low - bin.high;
        if (!is_level && gap > (body->high - body->low) / 2)
            return;
        merge(body, bin);
    }
}

height_bin histogram_inliers(const histogram *heights) {
    size_t few = heights->count / MIN_TO_JUDGE;
    if (few > OUTLIERS_IN_ANY_MAP)
        few = OUTLIERS_IN_ANY_MAP + heights->count / SAMPLES_PER_OUTLIER;
    int below = bin_past(heights, 0, 1, few) - 1;
    int above = bin_past(heights, COUNT_OF(heights->bins) - 1, -1, few) + 1;
    height_bin body = {0};
    for (int bin = below + 1; bin < above; bin++)
        if (heights->bins[bin].count > 0)
            merge(&body, heights->bins[bin]);
    bool is_level = body.low == body.high;
    for (uint32_t before = 0; before != body.count;) {
        before = body.count;
        grow_inliers(heights, &body, &above, 1, is_level);
        grow_inliers(heights, &body, &below, -1, is_level);
    }
    return body;
}
