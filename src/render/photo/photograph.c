/* Takes a photograph through its stages. A round traces some rows, denoises and develops them;
 * after the last rows, the glare is added. A still has a round for each strip, and a refining
 * photograph one for each step up in samples. Every stage is a list of small items, which the
 * workers take until their time is up. */
#include "render/photo/photograph.h"

#include "base/error.h"
#include "base/os/system.h"
#include "render/photo/bloom.h"
#include "render/photo/denoise.h"
#include "render/photo/develop.h"
#include "render/photo/points.h"
#include "render/photo/wavefront.h"

#include <string.h>

enum {
    STRIP_ROWS = 256,
    STILL_SAMPLES_AT_ONCE = 64, /* of one tile */
    MAX_SAMPLES_IN_ROUND = 32,
};

typedef enum photograph_stage {
    STAGE_PREPARING,
    STAGE_TRACING,
    STAGE_DENOISING,
    STAGE_DEVELOPING,
    STAGE_GLARING,
    STAGE_FINISHED,
} photograph_stage;

/* Without `bottom`. */
typedef struct row_range {
    int top, bottom;
} row_range;

struct photograph {
    islet_engine *engine;
    subject seen;
    film negative;
    bloom glare;
    spot_list points;
    wavefront *waves[ISLET_MAX_THREADS];

    photograph_kind kind;
    int samples, samples_shown;
    uint32_t *pixels;
    float *distances;

    /* The round: */
    row_range strip, traced;
    int first_sample, end_sample; /* of the pass over the tiles that is under way */
    int round_samples;            /* where the passes stop */
    denoise_settings denoising;

    photograph_stage stage;
    int item_count;
    atomic_int next_item;
    double deadline;
};

photograph *photograph_create(islet_engine *engine) {
    photograph *self = NEW(&engine->memory, photograph);
    if (!self)
        return NULL;
    self->engine = engine;
    self->stage = STAGE_FINISHED;
    for (int i = 0; i < jobs_thread_count(engine->jobs); i++) {
        self->waves[i] = NEW(&engine->memory, wavefront);
        if (!self->waves[i]) {
            photograph_destroy(self);
            return NULL;
        }
    }
    return self;
}

void photograph_destroy(photograph *self) {
    if (!self)
        return;
    for (int i = 0; i < ISLET_MAX_THREADS; i++)
        memory_free(self->waves[i]);
    subject_free(&self->seen);
    bloom_free(&self->glare);
    memory_free(self->negative.values);
    memory_free(self);
}

/* ---- Which rows ---- */

static int last_pass(const photograph *self) {
    return self->seen.current.frame.denoise ? DENOISE_PASSES - 1 : 0;
}

/* The strip, and as much round it as the denoiser's later passes will read. */
static row_range rows_for_pass(const photograph *self, int pass) {
    int reach = pass == last_pass(self) ? 0 : denoise_reach_after(pass);
    return (row_range){max_int(self->strip.top - reach, 0),
                       min_int(self->strip.bottom + reach, self->negative.height)};
}

static int strip_rows(const photograph *self) {
    int side = self->glare.cell_side;
    return self->kind == PHOTOGRAPH_STILL ? divide_up(STRIP_ROWS, side) * side
                                          : self->negative.height;
}

static int tiles_across(const photograph *self) {
    return divide_up(self->seen.current.frame.width, TILE_WIDTH);
}

/* ---- Items ---- */

static void trace_item(photograph *self, int item, int worker) {
    tile_samples wanted = {item % tiles_across(self) * TILE_WIDTH,
                           self->traced.top + item / tiles_across(self) * TILE_HEIGHT,
                           self->first_sample, self->end_sample};
    trace_tile_function *trace = KERNEL_FOR(self->engine->cpu, trace_tile);
    trace(self->waves[worker], &self->seen, &self->negative, wanted);
}

static void denoise_item(photograph *self, int item) {
    denoise_row_function *denoise = KERNEL_FOR(self->engine->cpu, denoise_row);
    denoise(&self->negative, &self->denoising,
            rows_for_pass(self, self->denoising.pass).top + item);
}

/* The rows of one row of the bloom's cells. */
static void develop_item(photograph *self, int item) {
    int side = self->glare.cell_side, top = self->strip.top + item * side;
    int bottom = min_int(top + side, self->strip.bottom);
    const bloom_level *level = self->glare.levels;
    vec3s *cells = level->cells + top / side * level->width;
    memset(cells, 0, (size_t)level->width * sizeof *cells);
    developing how = {&self->seen, &self->negative, denoise_output(last_pass(self)), side};
    develop_row_function *develop = KERNEL_FOR(self->engine->cpu, develop_row);
    for (int y = top; y < bottom; y++)
        develop(&how, y, self->pixels + y * self->negative.width, cells);
    spots_paint(&self->points, &self->negative, top, bottom, self->pixels);
}

static void work_until_deadline(void *context, int unused, int worker) {
    (void)unused;
    photograph *self = context;
    int width = self->negative.width;
    do {
        int item = self->next_item++;
        if (item >= self->item_count)
            return;
        if (self->stage == STAGE_TRACING)
            trace_item(self, item, worker);
        else if (self->stage == STAGE_DENOISING)
            denoise_item(self, item);
        else if (self->stage == STAGE_DEVELOPING)
            develop_item(self, item);
        else
            bloom_paint(&self->glare, item, width, self->pixels + item * width);
    } while (system_seconds() < self->deadline);
}

/* ---- Stages ---- */

static void enter(photograph *self, photograph_stage stage, int item_count) {
    self->stage = stage;
    self->item_count = item_count;
    self->next_item = 0;
}

static void start_tracing(photograph *self, int first_sample) {
    int at_once = self->kind == PHOTOGRAPH_STILL ? STILL_SAMPLES_AT_ONCE : WAVE_SAMPLES;
    self->first_sample = first_sample;
    self->end_sample = min_int(first_sample + at_once, self->round_samples);
    int rows = self->traced.bottom - self->traced.top;
    enter(self, STAGE_TRACING, tiles_across(self) * divide_up(rows, TILE_HEIGHT));
}

static void start_denoising(photograph *self, int pass) {
    row_range rows = rows_for_pass(self, pass);
    self->denoising.pass = pass;
    self->denoising.samples = self->round_samples;
    enter(self, STAGE_DENOISING, rows.bottom - rows.top);
}

/* The film still has the rows that the last strip traced beyond itself. */
static void start_strip(photograph *self, int top, int first_sample) {
    self->strip = (row_range){top, min_int(top + strip_rows(self), self->negative.height)};
    self->traced.top = top == 0 ? 0 : self->traced.bottom;
    self->traced.bottom = divide_up(rows_for_pass(self, 0).bottom, TILE_HEIGHT) * TILE_HEIGHT;
    start_tracing(self, first_sample);
}

static void start_picture(photograph *self) {
    int shown = self->samples_shown, more = clamp_int(shown, WAVE_SAMPLES, MAX_SAMPLES_IN_ROUND);
    self->round_samples =
        self->kind == PHOTOGRAPH_STILL ? self->samples : min_int(shown + more, self->samples);
    start_strip(self, 0, shown);
}

static void finish_picture(photograph *self) {
    self->samples_shown = self->round_samples;
    if (self->samples_shown < self->samples)
        start_picture(self);
    else
        enter(self, STAGE_FINISHED, 0);
}

static void next_stage(photograph *self) {
    if (self->stage == STAGE_PREPARING) {
        start_picture(self);
    } else if (self->stage == STAGE_TRACING && self->end_sample < self->round_samples) {
        start_tracing(self, self->end_sample);
    } else if (self->stage == STAGE_TRACING) {
        start_denoising(self, 0);
    } else if (self->stage == STAGE_DENOISING && self->denoising.pass < last_pass(self)) {
        start_denoising(self, self->denoising.pass + 1);
    } else if (self->stage == STAGE_DENOISING) {
        enter(self, STAGE_DEVELOPING,
              divide_up(self->strip.bottom - self->strip.top, self->glare.cell_side));
    } else if (self->stage == STAGE_DEVELOPING && self->strip.bottom < self->negative.height) {
        start_strip(self, self->strip.bottom, 0);
    } else if (self->stage == STAGE_DEVELOPING) {
        bloom_spread(&self->glare);
        enter(self, STAGE_GLARING, self->negative.height);
    } else {
        finish_picture(self);
    }
}

/* ---- The whole ---- */

/* Nothing reads the film before it is written, so it is not cleared, which would cost a window some
 * frames each time that it came to rest. */
static bool load_film(photograph *self, int width, int height) {
    film old = self->negative, *negative = &self->negative;
    *negative = (film){old.values, width, height, .stride = film_stride(width)};
    negative->rows = min_int(strip_rows(self) + 2 * denoise_reach_after(0) + TILE_HEIGHT, height);
    if (old.values && old.rows == negative->rows && old.stride == negative->stride)
        return true;
    memory_free(old.values);
    negative->values = memory_alloc(&self->engine->memory, (size_t)negative->rows * FILM_PLANES,
                                    (size_t)negative->stride * sizeof(float));
    return negative->values != NULL;
}

static denoise_settings denoising_for(const subject *seen) {
    const pinhole *view = &seen->current.pinhole;
    float angle = pixel_angle_of(view, seen->current.frame.height);
    if (seen->current.frame.projection == ISLET_ORTHOGRAPHIC)
        return (denoise_settings){.pixel_width = angle * seen->focus};
    return (denoise_settings){.pixel_angle = angle, .eye = {view->eye.x, view->eye.y, view->eye.z}};
}

bool photograph_begin(photograph *self, const frame_data *current, photograph_kind kind,
                      uint32_t *pixels, islet_error *error) {
    const islet_frame *frame = &current->frame;
    allocator *memory = &self->engine->memory;
    self->kind = kind;
    self->pixels = pixels;
    self->samples = frame->samples > 0 ? frame->samples : USUAL_SAMPLES;
    self->samples_shown = 0;
    enter(self, STAGE_FINISHED, 0);
    if (!subject_begin(&self->seen, current, memory) ||
        !bloom_resize(&self->glare, memory, frame->width, frame->height) ||
        !load_film(self, frame->width, frame->height))
        return fail_memory(error, "the photograph");
    spots_place(&self->points, &self->seen);
    self->denoising = denoising_for(&self->seen);
    enter(self, STAGE_PREPARING, 0);
    return true;
}

bool photograph_advance(photograph *self, double seconds, islet_error *error) {
    job_queue *jobs = self->engine->jobs;
    int shown = self->samples_shown;
    self->deadline = system_seconds() + seconds;
    while (self->stage != STAGE_FINISHED && self->samples_shown == shown) {
        if (self->stage == STAGE_PREPARING && !self->seen.is_ready) {
            if (!subject_step(&self->seen, &self->engine->memory))
                return fail_memory(error, "the photograph");
        } else if (self->next_item < self->item_count) {
            parallel_for(jobs, jobs_thread_count(jobs), work_until_deadline, self);
        } else {
            next_stage(self);
        }
        if (system_seconds() >= self->deadline)
            break;
    }
    return true;
}

/* It goes by the tracing alone, which is nearly all of the work. */
photograph_state photograph_state_of(const photograph *self) {
    photograph_state state = {0, self->samples_shown, self->stage == STAGE_FINISHED};
    if (self->stage == STAGE_PREPARING || state.is_finished) {
        state.progress = state.is_finished;
        return state;
    }
    float share = 1;
    if (self->stage == STAGE_TRACING && self->next_item < self->item_count)
        share = (float)self->next_item / (float)self->item_count;
    float samples = mix((float)self->first_sample, (float)self->end_sample, share);
    float rows =
        mix((float)self->traced.top, (float)self->traced.bottom, samples / (float)self->samples);
    int all_rows = divide_up(self->negative.height, TILE_HEIGHT) * TILE_HEIGHT;
    state.progress = min_float(rows / (float)all_rows, 0.999f);
    return state;
}

vec3s photograph_light_at(const photograph *self, int x, int y) {
    assert(self->stage == STAGE_FINISHED && self->negative.rows == self->negative.height);
    vec3s sum;
    for (int i = 0; i < 3; i++)
        sum.raw[i] = film_row(&self->negative, FILM_SHARP + i, y)[x] +
                     film_row(&self->negative, FILM_NOISY + i, y)[x];
    return sum;
}

/* ---- Depth ---- */

static void measure_item(void *context, int item, int worker) {
    photograph *self = context;
    measure_tile_function *measure = KERNEL_FOR(self->engine->cpu, measure_tile);
    measure(self->waves[worker], &self->seen, item % tiles_across(self) * TILE_WIDTH,
            item / tiles_across(self) * TILE_HEIGHT, self->distances);
}

bool photograph_depth(photograph *self, const frame_data *current, float *distances,
                      islet_error *error) {
    allocator *memory = &self->engine->memory;
    enter(self, STAGE_FINISHED, 0);
    bool has_worked = subject_begin(&self->seen, current, memory);
    while (has_worked && !self->seen.is_ready)
        has_worked = subject_step(&self->seen, memory);
    if (!has_worked)
        return fail_memory(error, "the depth pass");
    bvh_clear(&self->seen.boxes); /* depth leaves them out */
    self->distances = distances;
    parallel_for(self->engine->jobs,
                 tiles_across(self) * divide_up(current->frame.height, TILE_HEIGHT), measure_item,
                 self);
    return true;
}
