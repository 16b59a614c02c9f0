/* The classic Voxel Space loop: walk the columns from front to back, project each one's height, and
 * fill only the rays above those already filled (a y-buffer). That draws the ground's walls and
 * tops with no overdraw. Spans off the ground are deferred, each with the ground that hides it, and
 * then drawn back to front (the painter's algorithm). */
#include "render/voxelspace/march.h"

#include "render/voxelspace/far_field.inl"

#include <assert.h>
#include <math.h>

enum { VECTOR_HITS = 4 };

_Static_assert(3 * VECTOR_HITS <= LINE_OVERRUN, "fill() writes up to three vectors at a time");

typedef packed_hit hit_vector __attribute__((vector_size(VECTOR_HITS * sizeof(packed_hit))));

/* A 2D DDA. Distances are in fixed point, so that a step is a compare and an add. */
typedef struct column_dda {
    int x, z, step_x, step_z;
    int64_t next_x, next_z, span_x, span_z; /* to the next crossings, and between them */
    float near, far;                        /* where it enters and leaves this column */
    bool across_x;                          /* it entered by a west or east side */
} column_dda;

static const float FIXED_ONE = 0x1p24f, NEVER = 0x1p36f;

/* The rays from where the last run ended, up to `end`, all have the same hit. */
typedef struct hit_run {
    packed_hit value;
    int end;
} hit_run;

/* Runs are queued and filled in batches: a fill's addresses wait on a division, and on some
 * processors every later load would wait with them. */
enum { RUN_BATCH = 128, RUN_ROOM = RUN_BATCH + ISLET_MAX_HEIGHT + 2 };

typedef struct march_state {
    const column_map *map;
    ray_fan fan;
    packed_hit *hits;
    int filled;  /* rays below this have met the ground */
    int written; /* and below this, their hits are written */
    hit_run *runs, *next_run;
    int last_top;
    floating_span *floating;
    int floating_count;
} march_state;

/* ---- Walking ---- */

ALWAYS_INLINE float time_to_plane(float from, float step, int plane) {
    return fabsf(step) < 1e-7f ? NEVER : min_float(((float)plane - from) / step, NEVER);
}

ALWAYS_INLINE float next_crossing(const column_dda *dda) {
    return (float)(dda->next_x < dda->next_z ? dda->next_x : dda->next_z) * (1 / FIXED_ONE);
}

/* Starts in the column that the line is in just past `distance`. */
ALWAYS_INLINE column_dda dda_at(const ray_fan *fan, cell size, float distance) {
    float past = distance * 1.000001f + 1e-4f;
    column_dda dda = {
        .x = clamp_int(floor_to_int(fan->x + fan->step_x * past), 0, size.x - 1),
        .z = clamp_int(floor_to_int(fan->z + fan->step_z * past), 0, size.z - 1),
        .step_x = fan->step_x < 0 ? -1 : 1,
        .step_z = fan->step_z < 0 ? -1 : 1,
        .span_x = (int64_t)(fabsf(time_to_plane(0, fan->step_x, 1)) * FIXED_ONE),
        .span_z = (int64_t)(fabsf(time_to_plane(0, fan->step_z, 1)) * FIXED_ONE),
        .near = distance,
    };
    dda.next_x =
        (int64_t)(max_float(time_to_plane(fan->x, fan->step_x, dda.x + (dda.step_x > 0)), 0) *
                  FIXED_ONE);
    dda.next_z =
        (int64_t)(max_float(time_to_plane(fan->z, fan->step_z, dda.z + (dda.step_z > 0)), 0) *
                  FIXED_ONE);
    dda.across_x = dda.next_x - dda.span_x > dda.next_z - dda.span_z;
    dda.far = next_crossing(&dda);
    return dda;
}

/* Branchless, as which way it steps cannot be predicted. */
ALWAYS_INLINE void advance(column_dda *dda) {
    int64_t across_x = -(dda->next_x < dda->next_z);
    dda->across_x = across_x;
    dda->x += dda->step_x & (int)across_x;
    dda->z += dda->step_z & (int)~across_x;
    dda->next_x += dda->span_x & across_x;
    dda->next_z += dda->span_z & ~across_x;
    dda->near = dda->far;
    dda->far = next_crossing(dda);
}

ALWAYS_INLINE bool is_inside(const column_dda *dda, cell size) {
    return (unsigned)dda->x < (unsigned)size.x && (unsigned)dda->z < (unsigned)size.z;
}

ALWAYS_INLINE int facing_side(const column_dda *dda) {
    return 2 * !dda->across_x +
           (((dda->step_x & -dda->across_x) | (dda->step_z & (dda->across_x - 1))) < 0);
}

/* ---- Projecting and filling ---- */

ALWAYS_INLINE float value_of(affine_form f, float height, float distance) {
    return f.constant + f.by_height * height + f.by_distance * distance;
}

/* The first ray that passes above a point. Behind the eye, the sign of `over` alone decides. */
ALWAYS_INLINE int ray_above(const ray_fan *fan, int height, float distance) {
    float number = value_of(fan->over, (float)height, distance) /
                   max_float(value_of(fan->under, (float)height, distance), 1e-12f);
    return fan->first + (int)clamp(number + 0.999f, 0, (float)(fan->last - fan->first));
}

/* Writes past `end`, even when there is nothing to fill: later fills cover that. So hidden and
 * visible cells take the same path, with no branch. Returns how far the rays are now filled. */
ALWAYS_INLINE int fill(packed_hit *hits, int from, int end, packed_hit value, int vectors) {
    hit_vector values = value + (hit_vector){0};
    int next = from;
    do {
        for (int i = 0; i < vectors; i++, next += VECTOR_HITS)
            memcpy(hits + next, &values, sizeof values);
    } while (next < end);
    return max_int(from, end);
}

ALWAYS_INLINE void queue_run(march_state *m, int end, packed_hit value) {
    assert(m->next_run < m->runs + RUN_ROOM && end <= m->fan.last);
    *m->next_run++ = (hit_run){value, end};
    m->filled = max_int(m->filled, end);
}

ALWAYS_INLINE void fill_runs(march_state *m) {
    for (const hit_run *each = m->runs; each < m->next_run; each++)
        m->written = fill(m->hits, m->written, each->end, each->value, 3);
    m->next_run = m->runs;
}

ALWAYS_INLINE void fill_exactly(packed_hit *hits, int from, int end, packed_hit value) {
#if defined(X86) && LANES >= 8
    for (; from < end; from += VECTOR_HITS) {
        __m256i wanted =
            _mm256_cmpgt_epi64(_mm256_set1_epi64x(end - from), _mm256_setr_epi64x(0, 1, 2, 3));
        _mm256_maskstore_epi64((long long *)hits + from, wanted,
                               _mm256_set1_epi64x((long long)value));
    }
#else
    for (; from < end; from++)
        hits[from] = value;
#endif
}

/* ---- Spans off the ground ---- */

/* Those above the eye are listed from the lowest, and those below it from the highest, so that
 * painting in reverse puts the nearer last. */
ALWAYS_INLINE void defer_spans(march_state *m, const column_dda *dda, const column_span *span,
                               int count) {
    if (m->floating_count + count > MAX_FLOATING_SPANS)
        return;
    floating_span *deferred = m->floating + m->floating_count;
    int below_eye = 0, kept = 0;
    for (; count-- > 0; span = next_span(span)) {
        bool below = (float)span->top <= m->fan.eye_height;
        if (ray_above(&m->fan, span->top, below ? dda->far : dda->near) <= m->filled)
            continue;
        deferred[kept++] =
            (floating_span){span,      pack_column(dda->x, dda->z),          dda->near, dda->far,
                            m->filled, dda->near > 0 ? facing_side(dda) : -1};
        below_eye += below;
    }
    for (int i = 0; i < below_eye / 2; i++) {
        const column_span *lower = deferred[i].span;
        deferred[i].span = deferred[below_eye - 1 - i].span;
        deferred[below_eye - 1 - i].span = lower;
    }
    m->floating_count += kept;
}

ALWAYS_INLINE void paint_span(const march_state *m, const floating_span *deferred) {
    const ray_fan *fan = &m->fan;
    const column_span *span = deferred->span;
    for (const wall *each = span->walls;
         deferred->side >= 0 && each < span->walls + span->wall_count; each++) {
        int y = (int)each->y;
        if (each->baked_sides[deferred->side])
            fill_exactly(m->hits, max_int(ray_above(fan, y, deferred->near), deferred->lowest_ray),
                         ray_above(fan, y + 1, deferred->near),
                         pack_hit(deferred->column, y, each->baked_sides[deferred->side]));
    }
    if (fan->eye_height > (float)span->top)
        fill_exactly(m->hits,
                     max_int(ray_above(fan, span->top, deferred->near), deferred->lowest_ray),
                     ray_above(fan, span->top, deferred->far),
                     pack_hit(deferred->column, span->top - 1, span->baked_top));
    else if (fan->eye_height < (float)span->bottom)
        fill_exactly(m->hits,
                     max_int(ray_above(fan, span->bottom, deferred->far), deferred->lowest_ray),
                     ray_above(fan, span->bottom, deferred->near),
                     pack_hit(deferred->column, span->bottom, span->baked_bottom));
}

/* ---- Columns ---- */

ALWAYS_INLINE const column_span *ground_at(const column_map *map, const wrap_area *area,
                                           const column_dda *dda) {
    return map->grounds[area ? column_index(map, wrap_column(area, 0, dda->x),
                                            wrap_column(area, 1, dda->z))
                             : column_index(map, dda->x, dda->z)];
}

/* With no ground, the top is a miss at height 0: a ray that gets there has left the world. */
ALWAYS_INLINE void draw_column(march_state *m, const column_dda *dda, const column_span *ground) {
    packed_hit column = pack_column(dda->x, dda->z);
    int rise = min_int(ground->top - m->last_top, ground->wall_count);
    const wall *end = ground->walls + ground->wall_count;
    for (; rise > 0; rise--) {
        int y = (int)end[-rise].y;
        queue_run(m, ray_above(&m->fan, y + 1, dda->near),
                  pack_hit(column, y, end[-rise].baked_sides[facing_side(dda)]));
    }
    if (ground->spans_above > 0)
        defer_spans(m, dda, next_span(ground), ground->spans_above);
    if (m->fan.eye_height > (float)ground->top)
        queue_run(m, ray_above(&m->fan, ground->top, dda->far),
                  pack_hit(column, ground->top - 1, ground->baked_top));
    m->last_top = ground->top;
    if (m->next_run - m->runs >= RUN_BATCH)
        fill_runs(m);
}

/* Goes on from `from` to the first crossing past `to`, and returns where that is. */
ALWAYS_INLINE float walk_columns(march_state *state, const wrap_area *area, float from, float to) {
    march_state m = *state;
    cell size = march_bounds(m.map, area);
    column_dda dda = dda_at(&m.fan, size, from);
    for (; dda.near < to && m.filled < m.fan.last && is_inside(&dda, size); advance(&dda))
        draw_column(&m, &dda, ground_at(m.map, area, &dda));
    fill_runs(&m);
    *state = m;
    return max_float(dda.near, to);
}

/* This and march_far() are compiled again for tiles, so that a plain world pays nothing for them.
 */
static float march_near(march_state *m, float from, float to) {
    return walk_columns(m, NULL, from, to);
}

static __attribute__((noinline)) float march_near_tiles(march_state *m, float from, float to) {
    const wrap_area area = *m->fan.area;
    return walk_columns(m, &area, from, to);
}

/* A far column with a large gap, such as an arch, is drawn from its spans after all. */
static void march_gap(march_state *m, float distance) {
    column_dda dda = dda_at(&m->fan, march_bounds(m->map, m->fan.area), distance);
    draw_column(m, &dda, ground_at(m->map, m->fan.area, &dda));
    fill_runs(m);
}

ALWAYS_INLINE void fill_far(march_state *m, const far_samples *samples, int count) {
    packed_hit *hits = m->hits;
    int filled = m->filled;
    for (int i = 0; i < count; i++) {
        if (__builtin_expect(samples->has_gap[i], 0)) {
            m->filled = m->written = filled;
            m->last_top = samples->heights[i];
            march_gap(m, samples->entered[i]);
            filled = m->filled;
            continue;
        }
        packed_hit column = (packed_hit)samples->columns[i] << 32;
        filled = fill(hits, filled, samples->side_ends[i], column | samples->sides[i], 2);
        filled = fill(hits, filled, samples->top_ends[i], column | samples->tops[i], 1);
    }
    m->filled = m->written = filled;
}

/* Whether even the highest column would be hidden all the way between two distances. */
ALWAYS_INLINE bool is_hidden(const march_state *m, float from, float to) {
    int highest = m->map->highest;
    return ray_above(&m->fan, highest, (float)highest > m->fan.eye_height ? from : to) <= m->filled;
}

/* In the distance, the height map is sampled at even steps, a vector at a time. */
ALWAYS_INLINE float sample_columns(march_state *m, const wrap_area *area, float from, float to,
                                   float step) {
    far_samples samples;
    while (from < to && m->filled < m->fan.last) {
        if (area && is_hidden(m, from, m->fan.to))
            return NEVER;
        int count = (int)min_float((to - from) / step + 1, FAR_BATCH);
        samples.heights[0] = m->last_top;
        if (sample_far(&samples, m->map, &m->fan, area, from, step, count) > m->filled)
            fill_far(m, &samples, count);
        m->last_top = samples.heights[count];
        from += (float)count * step;
    }
    return from;
}

static float march_far(march_state *m, float from, float to, float step) {
    return sample_columns(m, NULL, from, to, step);
}

static __attribute__((noinline)) float march_far_tiles(march_state *m, float from, float to,
                                                       float step) {
    const wrap_area area = *m->fan.area;
    return sample_columns(m, &area, from, to, step);
}

/* From under the world even the ground hangs overhead. This and march_above() stay out of line, so
 * that each has the registers to itself. */
static __attribute__((noinline)) void march_beneath(march_state *m, float from, float to) {
    cell size = march_bounds(m->map, m->fan.area);
    for (column_dda dda = dda_at(&m->fan, size, from); dda.near < to && is_inside(&dda, size);
         advance(&dda)) {
        const column_span *ground = ground_at(m->map, m->fan.area, &dda);
        defer_spans(m, &dda, ground->top ? ground : next_span(ground),
                    ground->spans_above + (ground->top > 0));
    }
}

static __attribute__((noinline)) void march_above(march_state *m, float from, float to) {
    queue_run(m, ray_above(&m->fan, 0, from), 0);
    fill_runs(m);
    float near_end = min_float(to, m->fan.far_distance);
    if (from < near_end)
        from = m->fan.area ? march_near_tiles(m, from, near_end) : march_near(m, from, near_end);
    for (int stride = 1; from < to && m->filled < m->fan.last; stride *= 2) {
        float step = (float)stride, end = min_float(to, m->fan.coarse_distance * step);
        if (from < end)
            from =
                m->fan.area ? march_far_tiles(m, from, end, step) : march_far(m, from, end, step);
    }
}

/* The distances between which the line is over the world, less what even its lowest ray passes
 * over. */
static void clip_to_world(const column_map *map, const ray_fan *fan, float *from, float *to) {
    const float start[2] = {fan->x, fan->z}, step[2] = {fan->step_x, fan->step_z};
    cell size = march_bounds(map, fan->area);
    const int side[2] = {size.x, size.z};
    float over_all = -value_of(fan->over, (float)map->highest, 0);
    *from = over_all > 0 && fan->over.by_distance > 0 ? over_all / fan->over.by_distance : 0;
    *from = max_float(*from, fan->from);
    *to = fan->area ? fan->to : NEVER;
    for (int i = 0; i < 2; i++) {
        float low = time_to_plane(start[i], step[i], 0),
              high = time_to_plane(start[i], step[i], side[i]);
        if (low < NEVER)
            *from = max_float(*from, min_float(low, high));
        else if (start[i] < 0 || start[i] >= (float)side[i])
            *to = 0;
        *to = min_float(*to, max_float(low, high));
    }
}

void KERNEL(march_line)(const column_map *map, const ray_fan *fan, packed_hit *hits,
                        floating_span *floating) {
    assert(0 <= fan->first && fan->first < fan->last);
    hit_run runs[RUN_ROOM];
    march_state m = {.runs = runs,
                     .next_run = runs,
                     .written = fan->first,
                     .map = map,
                     .fan = *fan,
                     .hits = hits,
                     .filled = fan->first,
                     .floating = floating};
    float from, to;
    clip_to_world(map, fan, &from, &to);
    m.last_top = from > 0 ? 0 : ISLET_MAX_HEIGHT; /* the eye's own column shows no wall */
    if (from < to) {
        if (fan->eye_height > 0)
            march_above(&m, from, to);
        else
            march_beneath(&m, from, to);
    }
    fill(hits, m.written, fan->last, 0, 3);
    while (m.floating_count > 0)
        paint_span(&m, &floating[--m.floating_count]);
}
