/* The classic loop: walk the columns from front to back, project each one's height, and fill only
 * the rays above those already filled. That draws the ground, walls and tops apart. Spans off the
 * ground are noted on the way, each with the ground that hides it, and painted back to front. */
#include "render/voxelspace/march.h"

#include "render/voxelspace/far_field.inl"

#include <assert.h>
#include <math.h>

enum { BURST = 4 };

_Static_assert(3 * BURST <= LINE_OVERRUN, "fill() writes up to three vectors at a time");

typedef entry burst __attribute__((vector_size(BURST * sizeof(entry))));

/* A 2D DDA. Distances are in fixed point, so that a step is a compare and an add. */
typedef struct walker {
    int x, z, step_x, step_z;
    int64_t next_x, next_z, span_x, span_z; /* to the next crossings, and between them */
    float near, far;                        /* where it enters and leaves this column */
    bool across_x;                          /* it entered by a west or east side */
} walker;

static const float FIXED_ONE = 0x1p24f, NEVER = 0x1p36f;

/* The rays from where the last run ended, up to `end`, all show one entry. */
typedef struct run {
    entry value;
    int end;
} run;

/* Runs are queued and filled in batches: a fill's addresses wait on a division, and on some
 * processors every later load would wait with them. */
enum { RUN_BATCH = 128, RUN_ROOM = RUN_BATCH + ISLET_MAX_HEIGHT + 2 };

typedef struct march {
    const column_map *map;
    line fan;
    entry *entries;
    int filled;  /* rays below this have met the ground */
    int written; /* and below this, their entries say so */
    run *runs, *next_run;
    int last_top;
    floater *floaters;
    int floater_count;
} march;

/* ---- Walking ---- */

ALWAYS_INLINE float time_to_plane(float from, float step, int plane) {
    return fabsf(step) < 1e-7f ? NEVER : min_float(((float)plane - from) / step, NEVER);
}

ALWAYS_INLINE float next_crossing(const walker *at) {
    return (float)(at->next_x < at->next_z ? at->next_x : at->next_z) * (1 / FIXED_ONE);
}

/* Stands in the column that the line is in just past `distance`. */
ALWAYS_INLINE walker walker_at(const line *fan, cell size, float distance) {
    float past = distance * 1.000001f + 1e-4f;
    walker at = {
        .x = clamp_int(floor_to_int(fan->x + fan->step_x * past), 0, size.x - 1),
        .z = clamp_int(floor_to_int(fan->z + fan->step_z * past), 0, size.z - 1),
        .step_x = fan->step_x < 0 ? -1 : 1,
        .step_z = fan->step_z < 0 ? -1 : 1,
        .span_x = (int64_t)(fabsf(time_to_plane(0, fan->step_x, 1)) * FIXED_ONE),
        .span_z = (int64_t)(fabsf(time_to_plane(0, fan->step_z, 1)) * FIXED_ONE),
        .near = distance,
    };
    at.next_x = (int64_t)(max_float(time_to_plane(fan->x, fan->step_x, at.x + (at.step_x > 0)), 0) *
                          FIXED_ONE);
    at.next_z = (int64_t)(max_float(time_to_plane(fan->z, fan->step_z, at.z + (at.step_z > 0)), 0) *
                          FIXED_ONE);
    at.across_x = at.next_x - at.span_x > at.next_z - at.span_z;
    at.far = next_crossing(&at);
    return at;
}

/* By arithmetic, as which way it steps cannot be predicted. */
ALWAYS_INLINE void advance(walker *at) {
    int64_t across_x = -(at->next_x < at->next_z);
    at->across_x = across_x;
    at->x += at->step_x & (int)across_x;
    at->z += at->step_z & (int)~across_x;
    at->next_x += at->span_x & across_x;
    at->next_z += at->span_z & ~across_x;
    at->near = at->far;
    at->far = next_crossing(at);
}

ALWAYS_INLINE bool is_inside(const walker *at, cell size) {
    return (unsigned)at->x < (unsigned)size.x && (unsigned)at->z < (unsigned)size.z;
}

ALWAYS_INLINE int facing_side(const walker *at) {
    return 2 * !at->across_x +
           (((at->step_x & -at->across_x) | (at->step_z & (at->across_x - 1))) < 0);
}

/* ---- Projecting and filling ---- */

ALWAYS_INLINE float value_of(affine f, float height, float distance) {
    return f.constant + f.by_height * height + f.by_distance * distance;
}

/* The first ray that passes above a point. Behind the eye, the sign of `over` alone decides. */
ALWAYS_INLINE int ray_above(const line *fan, int height, float distance) {
    float number = value_of(fan->over, (float)height, distance) /
                   max_float(value_of(fan->under, (float)height, distance), 1e-12f);
    return fan->first + (int)clamp(number + 0.999f, 0, (float)(fan->last - fan->first));
}

/* Writes past `end`, even when there is nothing to fill: later fills cover that. So hidden and
 * visible cells take the same path, with no branch. Returns how far the rays are now filled. */
ALWAYS_INLINE int fill(entry *entries, int from, int end, entry value, int bursts) {
    burst values = value + (burst){0};
    int next = from;
    do {
        for (int i = 0; i < bursts; i++, next += BURST)
            memcpy(entries + next, &values, sizeof values);
    } while (next < end);
    return max_int(from, end);
}

ALWAYS_INLINE void queue_run(march *m, int end, entry value) {
    assert(m->next_run < m->runs + RUN_ROOM && end <= m->fan.last);
    *m->next_run++ = (run){value, end};
    m->filled = max_int(m->filled, end);
}

ALWAYS_INLINE void fill_runs(march *m) {
    for (const run *each = m->runs; each < m->next_run; each++)
        m->written = fill(m->entries, m->written, each->end, each->value, 3);
    m->next_run = m->runs;
}

ALWAYS_INLINE void fill_exactly(entry *entries, int from, int end, entry value) {
#if defined(X86) && LANES >= 8
    for (; from < end; from += BURST) {
        __m256i wanted =
            _mm256_cmpgt_epi64(_mm256_set1_epi64x(end - from), _mm256_setr_epi64x(0, 1, 2, 3));
        _mm256_maskstore_epi64((long long *)entries + from, wanted,
                               _mm256_set1_epi64x((long long)value));
    }
#else
    for (; from < end; from++)
        entries[from] = value;
#endif
}

/* ---- Spans off the ground ---- */

/* Those above the eye are noted from the lowest, and those below it from the highest, so that
 * painting in reverse puts the nearer last. */
ALWAYS_INLINE void note_floaters(march *m, const walker *at, const column_span *part, int count) {
    if (m->floater_count + count > MAX_FLOATERS)
        return;
    floater *notes = m->floaters + m->floater_count;
    int below_eye = 0, noted = 0;
    for (; count-- > 0; part = next_span(part)) {
        bool below = (float)part->top <= m->fan.eye_height;
        if (ray_above(&m->fan, part->top, below ? at->far : at->near) <= m->filled)
            continue;
        notes[noted++] = (floater){part,      entry_column(at->x, at->z),         at->near, at->far,
                                   m->filled, at->near > 0 ? facing_side(at) : -1};
        below_eye += below;
    }
    for (int i = 0; i < below_eye / 2; i++) {
        const column_span *lower = notes[i].span;
        notes[i].span = notes[below_eye - 1 - i].span;
        notes[below_eye - 1 - i].span = lower;
    }
    m->floater_count += noted;
}

ALWAYS_INLINE void paint_floater(const march *m, const floater *note) {
    const line *fan = &m->fan;
    const column_span *part = note->span;
    for (const wall *each = part->walls; note->side >= 0 && each < part->walls + part->wall_count;
         each++) {
        int y = (int)each->y;
        if (each->looks[note->side])
            fill_exactly(m->entries, max_int(ray_above(fan, y, note->near), note->lowest_ray),
                         ray_above(fan, y + 1, note->near),
                         entry_at(note->column, y, each->looks[note->side]));
    }
    if (fan->eye_height > (float)part->top)
        fill_exactly(m->entries, max_int(ray_above(fan, part->top, note->near), note->lowest_ray),
                     ray_above(fan, part->top, note->far),
                     entry_at(note->column, part->top - 1, part->top_look));
    else if (fan->eye_height < (float)part->bottom)
        fill_exactly(m->entries, max_int(ray_above(fan, part->bottom, note->far), note->lowest_ray),
                     ray_above(fan, part->bottom, note->near),
                     entry_at(note->column, part->bottom, part->bottom_look));
}

/* ---- Columns ---- */

ALWAYS_INLINE const column_span *ground_at(const column_map *map, const tile_window *window,
                                           const walker *at) {
    return map->grounds[window ? column_index(map, window_column(window, 0, at->x),
                                              window_column(window, 1, at->z))
                               : column_index(map, at->x, at->z)];
}

/* With no ground, the top is a miss at height 0: a ray that gets there has left the world. */
ALWAYS_INLINE void draw_column(march *m, const walker *at, const column_span *ground) {
    entry column = entry_column(at->x, at->z);
    int rise = min_int(ground->top - m->last_top, ground->wall_count);
    const wall *end = ground->walls + ground->wall_count;
    for (; rise > 0; rise--) {
        int y = (int)end[-rise].y;
        queue_run(m, ray_above(&m->fan, y + 1, at->near),
                  entry_at(column, y, end[-rise].looks[facing_side(at)]));
    }
    if (ground->spans_above > 0)
        note_floaters(m, at, next_span(ground), ground->spans_above);
    if (m->fan.eye_height > (float)ground->top)
        queue_run(m, ray_above(&m->fan, ground->top, at->far),
                  entry_at(column, ground->top - 1, ground->top_look));
    m->last_top = ground->top;
    if (m->next_run - m->runs >= RUN_BATCH)
        fill_runs(m);
}

/* Goes on from `from` to the first crossing past `to`, and returns where that is. */
ALWAYS_INLINE float walk_columns(march *state, const tile_window *window, float from, float to) {
    march m = *state;
    cell size = line_bounds(m.map, window);
    walker at = walker_at(&m.fan, size, from);
    for (; at.near < to && m.filled < m.fan.last && is_inside(&at, size); advance(&at))
        draw_column(&m, &at, ground_at(m.map, window, &at));
    fill_runs(&m);
    *state = m;
    return max_float(at.near, to);
}

/* This and march_far() are compiled again for tiles, so that a plain world pays nothing for them.
 */
static float march_near(march *m, float from, float to) {
    return walk_columns(m, NULL, from, to);
}

static __attribute__((noinline)) float march_near_tiles(march *m, float from, float to) {
    const tile_window window = *m->fan.window;
    return walk_columns(m, &window, from, to);
}

static void march_gap(march *m, float distance) {
    walker at = walker_at(&m->fan, line_bounds(m->map, m->fan.window), distance);
    draw_column(m, &at, ground_at(m->map, m->fan.window, &at));
    fill_runs(m);
}

ALWAYS_INLINE void fill_far(march *m, const far_samples *samples, int count) {
    entry *entries = m->entries;
    int filled = m->filled;
    for (int i = 0; i < count; i++) {
        if (__builtin_expect(samples->has_gap[i], 0)) {
            m->filled = m->written = filled;
            m->last_top = samples->heights[i];
            march_gap(m, samples->entered[i]);
            filled = m->filled;
            continue;
        }
        entry column = (entry)samples->columns[i] << 32;
        filled = fill(entries, filled, samples->side_ends[i], column | samples->sides[i], 2);
        filled = fill(entries, filled, samples->top_ends[i], column | samples->tops[i], 1);
    }
    m->filled = m->written = filled;
}

/* Whether even the highest column would be hidden all along a stretch. */
ALWAYS_INLINE bool is_hidden(const march *m, float from, float to) {
    int highest = m->map->highest;
    return ray_above(&m->fan, highest, (float)highest > m->fan.eye_height ? from : to) <= m->filled;
}

/* In the distance, the height map is sampled at even steps, a vector at a time. */
ALWAYS_INLINE float sample_columns(march *m, const tile_window *window, float from, float to,
                                   float step) {
    far_samples samples;
    while (from < to && m->filled < m->fan.last) {
        if (window && is_hidden(m, from, m->fan.to))
            return NEVER;
        int count = (int)min_float((to - from) / step + 1, FAR_BATCH);
        samples.heights[0] = m->last_top;
        if (sample_far(&samples, m->map, &m->fan, window, from, step, count) > m->filled)
            fill_far(m, &samples, count);
        m->last_top = samples.heights[count];
        from += (float)count * step;
    }
    return from;
}

static float march_far(march *m, float from, float to, float step) {
    return sample_columns(m, NULL, from, to, step);
}

static __attribute__((noinline)) float march_far_tiles(march *m, float from, float to, float step) {
    const tile_window window = *m->fan.window;
    return sample_columns(m, &window, from, to, step);
}

/* From under the world even the ground hangs overhead. */
static void march_beneath(march *m, float from, float to) {
    cell size = line_bounds(m->map, m->fan.window);
    for (walker at = walker_at(&m->fan, size, from); at.near < to && is_inside(&at, size);
         advance(&at)) {
        const column_span *ground = ground_at(m->map, m->fan.window, &at);
        note_floaters(m, &at, ground->top ? ground : next_span(ground),
                      ground->spans_above + (ground->top > 0));
    }
}

static void march_above(march *m, float from, float to) {
    queue_run(m, ray_above(&m->fan, 0, from), 0);
    fill_runs(m);
    float near_end = min_float(to, m->fan.far_distance);
    if (from < near_end)
        from = m->fan.window ? march_near_tiles(m, from, near_end) : march_near(m, from, near_end);
    for (int stride = 1; from < to && m->filled < m->fan.last; stride *= 2) {
        float step = (float)stride, end = min_float(to, m->fan.coarse_distance * step);
        if (from < end)
            from =
                m->fan.window ? march_far_tiles(m, from, end, step) : march_far(m, from, end, step);
    }
}

/* The stretch of the line that is over the world, less what even its lowest ray passes over. */
static void find_stretch(const column_map *map, const line *fan, float *from, float *to) {
    const float start[2] = {fan->x, fan->z}, step[2] = {fan->step_x, fan->step_z};
    cell size = line_bounds(map, fan->window);
    const int side[2] = {size.x, size.z};
    float over_all = -value_of(fan->over, (float)map->highest, 0);
    *from = over_all > 0 && fan->over.by_distance > 0 ? over_all / fan->over.by_distance : 0;
    *from = max_float(*from, fan->from);
    *to = fan->window ? fan->to : NEVER;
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

void KERNEL(march_line)(const column_map *map, const line *fan, entry *entries, floater *floaters) {
    assert(0 <= fan->first && fan->first < fan->last);
    run runs[RUN_ROOM];
    march m = {.runs = runs,
               .next_run = runs,
               .written = fan->first,
               .map = map,
               .fan = *fan,
               .entries = entries,
               .filled = fan->first,
               .floaters = floaters};
    float from, to;
    find_stretch(map, fan, &from, &to);
    m.last_top = from > 0 ? 0 : ISLET_MAX_HEIGHT; /* the eye's own column shows no wall */
    if (from < to) {
        if (fan->eye_height > 0)
            march_above(&m, from, to);
        else
            march_beneath(&m, from, to);
    }
    fill(entries, m.written, fan->last, 0, 3);
    while (m.floater_count > 0)
        paint_floater(&m, &floaters[--m.floater_count]);
}
