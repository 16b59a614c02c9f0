/* The cluster with the most squared error is cut in two, until there are enough. Then a few rounds
 * of k-means move the borders that those straight cuts left. */
#include "io/vox/quantise.h"

#include <limits.h>
#include <stdlib.h>

enum { ROUNDS = 4 };

typedef struct average {
    double sum[3], weight;
} average;

typedef struct cluster {
    swatch *start, *end;
    average middle;
    double error;
    int widest; /* the channel with most of that error */
} cluster;

static int channel_of(uint32_t rgb, int channel) {
    return (int)(rgb >> 8 * channel & 255);
}

static void average_add(average *of, const swatch *next) {
    for (int i = 0; i < 3; i++)
        of->sum[i] += (double)next->weight * channel_of(next->rgb, i);
    of->weight += next->weight;
}

static uint32_t average_colour(const average *of) {
    uint32_t rgb = 0;
    for (int i = 0; i < 3; i++)
        rgb |= (uint32_t)(2 * of->sum[i] / of->weight + 1) / 2 << 8 * i;
    return rgb;
}

/* ---- Cutting ---- */

static double offset_in(const cluster *group, const swatch *member, int channel) {
    return channel_of(member->rgb, channel) - group->middle.sum[channel] / group->middle.weight;
}

static cluster cluster_of(swatch *start, swatch *end) {
    cluster group = {.start = start, .end = end};
    for (const swatch *member = start; member < end; member++)
        average_add(&group.middle, member);
    double errors[3] = {0};
    for (int i = 0; i < 3; i++) {
        for (const swatch *member = start; member < end; member++) {
            double offset = offset_in(&group, member, i);
            errors[i] += member->weight * offset * offset;
        }
        group.error += errors[i];
        group.widest = errors[i] > errors[group.widest] ? i : group.widest;
    }
    return group;
}

/* At its mean. Keeps the lower part and returns the upper. */
static cluster cut(cluster *group) {
    swatch *border = group->start;
    for (swatch *member = group->start; member < group->end; member++)
        if (offset_in(group, member, group->widest) < 0) {
            swatch lower = *member;
            *member = *border;
            *border++ = lower;
        }
    cluster upper = cluster_of(border, group->end);
    *group = cluster_of(group->start, border);
    return upper;
}

/* Returns how many clusters it made. */
static int cut_into_clusters(swatch *swatches, int count) {
    cluster groups[MOST_CHOSEN] = {cluster_of(swatches, swatches + count)};
    int made = 1;
    for (; made < MOST_CHOSEN; made++) {
        cluster *worst = groups;
        for (int i = 1; i < made; i++)
            worst = groups[i].error > worst->error ? &groups[i] : worst;
        if (worst->error == 0)
            break;
        groups[made] = cut(worst);
    }
    for (int i = 0; i < made; i++)
        for (swatch *member = groups[i].start; member < groups[i].end; member++)
            member->choice = i;
    return made;
}

/* ---- Refining ---- */

static void move_to_averages(const swatch *swatches, int count, uint32_t chosen[MOST_CHOSEN]) {
    average averages[MOST_CHOSEN] = {0};
    for (int i = 0; i < count; i++)
        average_add(&averages[swatches[i].choice], &swatches[i]);
    for (int i = 0; i < MOST_CHOSEN; i++)
        if (averages[i].weight > 0)
            chosen[i] = average_colour(&averages[i]);
}

/* The index rides in the low byte, so that the search is one minimum. */
static int nearest(uint32_t rgb, const uint32_t *chosen, int count) {
    int best = INT_MAX;
    for (int i = 0; i < count; i++) {
        int distance = 0;
        for (int channel = 0; channel < 3; channel++) {
            int step = channel_of(rgb, channel) - channel_of(chosen[i], channel);
            distance += step * step;
        }
        best = (distance << 8 | i) < best ? distance << 8 | i : best;
    }
    return best & 255;
}

/* A total order, so that the result is the same with any qsort(). */
static int compare_swatches(const void *a, const void *b) {
    const swatch *first = a, *second = b;
    return first->rgb != second->rgb ? (int)first->rgb - (int)second->rgb
                                     : first->owner - second->owner;
}

static int count_distinct(swatch *swatches, int count) {
    qsort(swatches, (size_t)count, sizeof *swatches, compare_swatches);
    int distinct = 1;
    for (int i = 1; i < count; i++)
        distinct += swatches[i].rgb != swatches[i - 1].rgb;
    return distinct;
}

int quantise(swatch *swatches, int count, uint32_t chosen[MOST_CHOSEN]) {
    int distinct = count_distinct(swatches, count), made = cut_into_clusters(swatches, count);
    for (int round = 0; round < ROUNDS; round++) {
        move_to_averages(swatches, count, chosen);
        for (int i = 0; i < count; i++)
            swatches[i].choice = nearest(swatches[i].rgb, chosen, made);
    }
    return distinct;
}
