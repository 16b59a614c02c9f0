/* Colour quantisation, by splitting on variance: the cluster with the most squared error is
 * split at its mean, until there are enough. Then a few rounds of k-means move the borders that
 * those straight splits left. A finish is more channels, and each sort of finish starts as a
 * cluster of its own, which it never leaves. */
#include "io/vox/vox_format.h"

#include <assert.h>
#include <limits.h>
#include <stdlib.h>

enum { ROUNDS = 4, COLOUR_CHANNELS = 3 };

typedef struct colour_mean {
    double sum[VOX_LEVELS], weight;
} colour_mean;

typedef struct colour_cluster {
    weighted_colour *start, *end;
    colour_mean mean;
    double error;
    int widest; /* the channel with most of that error */
} colour_cluster;

static int channel_of(uint64_t levels, int channel) {
    return (int)(levels >> 8 * channel & 255);
}

/* A bit for each channel of the finish that is not 0. */
static int sort_of(uint64_t levels) {
    int sort = 0;
    for (int i = COLOUR_CHANNELS; i < VOX_LEVELS; i++)
        sort = 2 * sort + (channel_of(levels, i) != 0);
    return sort;
}

static void mean_add(colour_mean *of, const weighted_colour *next) {
    for (int i = 0; i < VOX_LEVELS; i++)
        of->sum[i] += (double)next->weight * channel_of(next->levels, i);
    of->weight += next->weight;
}

static uint64_t mean_colour(const colour_mean *of) {
    uint64_t levels = 0;
    for (int i = 0; i < VOX_LEVELS; i++)
        levels |= (uint64_t)(2 * of->sum[i] / of->weight + 1) / 2 << 8 * i;
    return levels;
}

/* ---- Splitting ---- */

static double offset_in(const colour_cluster *group, const weighted_colour *member, int channel) {
    return channel_of(member->levels, channel) - group->mean.sum[channel] / group->mean.weight;
}

static colour_cluster cluster_of(weighted_colour *start, weighted_colour *end) {
    colour_cluster group = {.start = start, .end = end};
    for (const weighted_colour *member = start; member < end; member++)
        mean_add(&group.mean, member);
    double errors[VOX_LEVELS] = {0};
    for (int i = 0; i < VOX_LEVELS; i++) {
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

/* Each sort must lie together. Returns how many clusters it made. */
static int split_into_clusters(weighted_colour *used, int count) {
    colour_cluster groups[VOX_COLOURS] = {0};
    int made = 0;
    for (int start = 0, end = 1; end <= count; end++)
        if (end == count || sort_of(used[end].levels) != sort_of(used[start].levels)) {
            groups[made++] = cluster_of(used + start, used + end);
            start = end;
        }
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

static void move_to_means(const weighted_colour *used, int count, uint64_t chosen[VOX_COLOURS]) {
    colour_mean means[VOX_COLOURS] = {0};
    for (int i = 0; i < count; i++)
        mean_add(&means[used[i].choice], &used[i]);
    for (int i = 0; i < VOX_COLOURS; i++)
        if (means[i].weight > 0)
            chosen[i] = mean_colour(&means[i]);
}

/* The chosen colours, laid out so that the search is one minimum. */
typedef struct choice_table {
    int levels[VOX_LEVELS][VOX_COLOURS], sorts[VOX_COLOURS];
    int count;
} choice_table;

static void fill_table(choice_table *table, const uint64_t *chosen) {
    for (int i = 0; i < table->count; i++) {
        table->sorts[i] = sort_of(chosen[i]);
        for (int channel = 0; channel < VOX_LEVELS; channel++)
            table->levels[channel][i] = channel_of(chosen[i], channel);
    }
}

/* Of its own sort. The index rides in the low byte. */
static int nearest(uint64_t levels, const choice_table *table) {
    enum { TOO_FAR = VOX_LEVELS * 256 * 256 };
    int best = INT_MAX, sort = sort_of(levels);
    for (int i = 0; i < table->count; i++) {
        int distance = table->sorts[i] == sort ? 0 : TOO_FAR;
        for (int channel = 0; channel < VOX_LEVELS; channel++) {
            int step = channel_of(levels, channel) - table->levels[channel][i];
            distance += step * step;
        }
        best = min_int(best, distance << 8 | i);
    }
    return best & 255;
}

/* A total order, so that the result is the same with any qsort(). */
static int compare_colours(const void *a, const void *b) {
    const weighted_colour *first = a, *second = b;
    if (sort_of(first->levels) != sort_of(second->levels))
        return sort_of(first->levels) - sort_of(second->levels);
    if (first->levels != second->levels)
        return first->levels < second->levels ? -1 : 1;
    return first->owner - second->owner;
}

static int count_distinct(weighted_colour *used, int count) {
    qsort(used, (size_t)count, sizeof *used, compare_colours);
    int distinct = 1;
    for (int i = 1; i < count; i++)
        distinct += used[i].levels != used[i - 1].levels;
    return distinct;
}

int quantise(weighted_colour *used, int count, uint64_t chosen[VOX_COLOURS]) {
    assert(count > 0);
    int distinct = count_distinct(used, count);
    choice_table table = {.count = split_into_clusters(used, count)};
    for (int round = 0; round < ROUNDS; round++) {
        move_to_means(used, count, chosen);
        fill_table(&table, chosen);
        for (int i = 0; i < count; i++)
            used[i].choice = nearest(used[i].levels, &table);
    }
    return distinct;
}
