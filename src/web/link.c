/* Writes and reads the edits and the view in an address. A link is a stranger's input, so its
 * length is bounded here, and what it may ask for in io/world_diff.c. */
#include "web/link.h"

#include "io/tokens.h"
#include "io/world_diff.h"
#include "platform/web/page.h"
#include "terrain/terrain.h"
#include "viewer/modes.h"
#include "web/storage.h"

/* In characters. Browsers take far more, but many programs that pass links on do not. */
enum { LONGEST_EDITS = 16000, LONGEST_FIELDS = LONGEST_EDITS + 400 };
enum { MAX_DIFF_BYTES = LONGEST_EDITS / 4 * 3 };

/* ---- Base64url, with no padding (RFC 4648) ---- */

static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/* Returns the end of what it wrote. */
static char *put_base64(char *out, const uint8_t *bytes, size_t size) {
    for (size_t bit = 0; bit < 8 * size; bit += 6) {
        size_t at = bit / 8;
        unsigned pair = (unsigned)bytes[at] << 8 | (at + 1 < size ? bytes[at + 1] : 0);
        *out++ = DIGITS[pair >> (10 - bit % 8) & 63];
    }
    return out;
}

static bool read_base64(span text, uint8_t *bytes, size_t *size, islet_error *error) {
    unsigned bits = 0, count = 0;
    *size = 0;
    for (const char *at = text.start; at < text.end; at++) {
        const char *digit = strchr(DIGITS, *at);
        if (!digit)
            return fail(error, ISLET_ERROR_CORRUPT, "damaged: character %d is not base64url",
                        (int)(at - text.start) + 1);
        bits = bits << 6 | (unsigned)(digit - DIGITS);
        count += 6;
        if (count >= 8) {
            count -= 8;
            bytes[(*size)++] = (uint8_t)(bits >> count);
        }
    }
    return true;
}

/* ---- Sharing ---- */

typedef struct sharing {
    const islet_world *world;
    islet_world *base;
    world_diff diff;
    uint8_t bytes[MAX_DIFF_BYTES];
    const char *lack; /* why there can be no link at all */
} sharing;

static bool make_base(task *work) {
    sharing *self = work->context;
    world_source source = {0};
    bool is_small = max_int(self->world->size.x, self->world->size.z) <= LARGEST_SIZE;
    if (is_small && source_take_name(&source, self->world->code, &work->error))
        return task_delegate(work, islet_generate_task(work->engine, &source.terrain, &self->base));
    self->lack = *self->world->code ? "This island is too large for a link to open."
                                    : "This world came from a file, and no link can carry that.";
    return true;
}

static bool compare(task *work) {
    sharing *self = work->context;
    self->diff = (world_diff){self->bytes, .room = sizeof self->bytes};
    return !self->base ||
           task_delegate(work, world_diff_task(self->base, self->world, &self->diff));
}

static void free_base(void *context) {
    islet_world_destroy(((sharing *)context)->base);
}

static task *start_sharing(viewer *app, const char *path) {
    static const task_stage stages[] = {{make_base, 4}, {compare, 1}, {0}};
    (void)path;
    viewer_note_view(app);
    return task_create(app->engine, stages, &(sharing){.world = app->shown.world}, sizeof(sharing),
                       free_base);
}

static void offer_link(viewer *app, task *work) {
    const sharing *self = work->context;
    const saved_view *view = &app->shown.world->view;
    const float *eye = view->camera.eye, *target = view->camera.target;
    char address[CODE_BYTES + LONGEST_FIELDS];
    if (self->lack) {
        page_share("", false, self->lack);
        return;
    }
    bool has_edits = self->diff.outcome == DIFF_MADE;
    char *end = address + sprintf(address, "%s%s", self->world->code, has_edits ? "&edits=" : "");
    end = put_base64(end, self->bytes, self->diff.size);
    snprintf(end, (size_t)(address + sizeof address - end),
             "&view=%.2f,%.2f,%.2f,%.2f,%.2f,%.2f,%.4g,%.4g", eye[0], eye[1], eye[2], target[0],
             target[1], target[2], view->camera.fov, view->hour);
    page_share(address, has_edits,
               self->diff.outcome == DIFF_TOO_LARGE ? "Your edits are too many to fit in a link."
                                                    : "");
}

void link_share(viewer *app) {
    static const viewer_job job = {"Making a link", start_sharing, offer_link, false};
    viewer_request_job(app, &job, "");
}

/* ---- Opening ---- */

/* One character longer than is allowed, so that too many show. */
static char held[LONGEST_FIELDS + 2];

void link_hold(const char *fields) {
    snprintf(held, sizeof held, "%s", fields);
}

typedef struct opening {
    document *doc;
    char fields[sizeof held];
    uint8_t bytes[MAX_DIFF_BYTES];
    task *patching;
    islet_world *world;
} opening;

/* Its start is NULL if there is none. Other fields are passed over, as sites add their own. */
static span find_field(const char *fields, const char *name) {
    size_t length = strlen(name);
    for (const char *at = fields; *at; at += *at == '&') {
        const char *end = at + strcspn(at, "&");
        if (strncmp(at, name, length) == 0 && at[length] == '=')
            return (span){at + length + 1, end};
        at = end;
    }
    return (span){0};
}

static bool generate(task *work) {
    opening *self = work->context;
    return task_delegate(
        work, islet_generate_task(work->engine, &self->doc->source.terrain, &self->world));
}

/* It gives true, as the island is still worth showing. */
static bool do_without_edits(islet_error why) {
    error_prefix(&why, "This is the untouched island. The link's edits cannot be read");
    page_say(why.message);
    return true;
}

static bool decode_edits(task *work) {
    opening *self = work->context;
    span text = find_field(self->fields, "edits");
    islet_error why;
    size_t size;
    if (!text.start)
        return true;
    bool is_read = span_length(text) <= LONGEST_EDITS
                       ? read_base64(text, self->bytes, &size, &why)
                       : fail(&why, ISLET_ERROR_LIMIT, "they are over the limit of %d characters",
                              LONGEST_EDITS);
    if (!is_read)
        return do_without_edits(why);
    self->patching = world_patch_task(&self->world, reader_of(self->bytes, size), LARGEST_SIZE);
    return self->patching || fail_memory(&work->error, "the link");
}

/* It is not delegated, as its failure would then be ours. */
static bool apply_edits(task *work) {
    task *patching = ((opening *)work->context)->patching;
    if (patching && task_step(patching))
        task_continue(work, patching->progress);
    if (!patching || patching->state != TASK_FAILED)
        return true;
    return patching->error.status == ISLET_ERROR_MEMORY ? fail_memory(&work->error, "the link")
                                                        : do_without_edits(patching->error);
}

static bool read_view(span text, islet_world *world) {
    float n[8];
    for (int i = 0; i < COUNT_OF(n); i++) {
        size_t length = strcspn(text.start, ",&");
        bool is_last = i == COUNT_OF(n) - 1;
        double number;
        if (!text_to_double(text.start, length, &number) ||
            (text.start + length == text.end) != is_last)
            return false;
        n[i] = (float)number;
        text.start += length + 1;
    }
    islet_camera camera = {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, n[6]};
    return islet_world_set_view(world, &camera, n[7], NULL);
}

static bool hand_over(task *work) {
    opening *self = work->context;
    span text = find_field(self->fields, "view");
    if (text.start && !read_view(text, self->world))
        note_add(&self->doc->report.note, "The link's view is damaged, so this is the usual one");
    self->doc->world = self->world;
    self->world = NULL;
    return true;
}

static void release(void *context) {
    opening *self = context;
    task_destroy(self->patching);
    islet_world_destroy(self->world);
}

task *link_open_task(islet_engine *engine, document *doc) {
    static const task_stage stages[] = {
        {generate, 4}, {decode_edits, 0}, {apply_edits, 1}, {hand_over, 0}, {0}};
    opening start = {.doc = doc};
    memcpy(start.fields, held, sizeof held);
    return task_create(engine, stages, &start, sizeof start, release);
}
