/* Colour quantisation, by splitting on variance: the cluster with the most squared error is
 * split at its mean, until there are enough. Then a few rounds of k-means move the borders that
 * those straight splits left. */
#include "io/vox/vox_format.h"

#include <assert.h>
#include <limits.h>
#include <stdlib.h>

enum { ROUNDS = 4 };

typedef struct colour_mean {
    double sum[3], weight;
} colour_mean;

typedef struct colour_cluster {
    weighted_colour *start, *end;
    colour_mean mean;
    double error;
    int widest; /* the channel with most of that error */
} colour_cluster;

static int channel_of(uint32_t rgb, int channel) {
    return (int)(rgb >> 8 * channel & 255);
}

static void mean_add(colour_mean *of, const weighted_colour *next) {
    for (int i = 0; i < 3; i++)
        of->sum[i] += (double)next->weight * channel_of(next->rgb, i);
    of->weight += next->weight;
}

static uint32_t mean_colour(const colour_mean *of) {
    uint32_t rgb = 0;
    for (int i = 0; i < 3; i++)
        rgb |= (uint32_t)(2 * of->sum[i] / of->weight + 1) / 2 << 8 * i;
    return rgb;
}

/* ---- Splitting ---- */

static double offset_in(const colour_cluster *group, const weighted_colour *member, int channel) {
    return channel_of(member->rgb, channel) - group->mean.sum[channel] / group->mean.weight;
}

static colour_cluster cluster_of(weighted_colour *start, weighted_colour *end) {
    colour_cluster group = {.start = start, .end = end};
    for (const weighted_colour *member = start; member < end; member++)
        mean_add(&group.mean, member);
    double errors[3] = {0};
    for (int i = 0; i < 3; i++) {
        for (const weighted_colour *member = start; member < end; member++) {
            double offset = offset_in(&group, member, i);
            errors[i] += member->weight * offset * offset;
        }
        group.error += errors[i];
        group.widest = errors[i] > errors[group.widest] ? i : group.widest;
    }
    return group;
}

/* At the mean of its widest channel. Keeps the lower half and returns the upper. */
static colour_cluster split(colour_cluster *group) {
    weighted_colour *border = group->start;
    for (weighted_colour *member = group->start; member < group->end; member++)
        if (offset_in(group, member, group->widest) < 0) {
            weighted_colour lower = *member;
            *member = *border;
            *border++ = lower;
        }
    assert(border > group->start && border < group->end);
    colour_cluster upper = cluster_of(border, group->end);
    *group = cluster_of(group->start, border);
    return upper;
}

/* Returns how many clusters it made. */
static int split_into_clusters(weighted_colour *used, int count) {
    colour_cluster groups[VOX_COLOURS] = {cluster_of(used, used + count)};
    int made = 1;
    for (; made < VOX_COLOURS; made++) {
        colour_cluster *worst = groups;
        for (int i = 1; i < made; i++)
            worst = groups[i].error > worst->error ? &groups[i] : worst;
        if (worst->error == 0)
            break;
        groups[made] = split(worst);
    }
    for (int i = 0; i < made; i++)
        for (weighted_colour *member = groups[i].start; member < groups[i].end; member++)
            member->choice = i;
    return made;
}

/* ---- Refining ---- */

static void move_to_means(const weighted_colour *used, int count, uint32_t chosen[VOX_COLOURS]) {
    colour_mean means[VOX_COLOURS] = {0};
    for (int i = 0; i < count; i++)
        mean_add(&means[used[i].choice], &used[i]);
    for (int i = 0; i < VOX_COLOURS; i++)
        if (means[i].weight > 0)
            chosen[i] = mean_colour(&means[i]);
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
static int compare_colours(const void *a, const void *b) {
    const weighted_colour *first = a, *second = b;
    return first->rgb != second->rgb ? (int)first->rgb - (int)second->rgb
                                     : first->owner - second->owner;
}

static int count_distinct(weighted_colour *used, int count) {
    qsort(used, (size_t)count, sizeof *used, compare_colours);
    int distinct = 1;
    for (int i = 1; i < count; i++)
        distinct += used[i].rgb != used[i - 1].rgb;
    return distinct;
}

int quantise(weighted_colour *used, int count, uint32_t chosen[VOX_COLOURS]) {
    assert(count > 0);
    int distinct = count_distinct(used, count);
    int made = split_into_clusters(used, count);
    for (int round = 0; round < ROUNDS; round++) {
        move_to_means(used, count, chosen);
        for (int i = 0; i < count; i++)
            used[i].choice = nearest(used[i].rgb, chosen, made);
    }
    return distinct;
}
