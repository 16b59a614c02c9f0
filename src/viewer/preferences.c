/* Reads, checks, changes and writes the preferences' lines. */
#include "viewer/preferences.h"

#include "base/os/system.h"
#include "platform/config.h"
#include "terrain/terrain.h"
#include "viewer/controls.h"

#include <ctype.h>

static const double SECONDS_BEFORE_WRITING = 0.5;

typedef struct entry {
    span name, value;
} entry;

/* The value is the rest of the line, as a path may have spaces. An equals sign may come before. */
static entry split(span line) {
    entry parts = {.name = take_token(&line)};
    span rest = line;
    if (token_is(take_token(&rest), "="))
        line = rest;
    rest = line;
    parts.value = take_token(&rest);
    for (span token; span_length(token = take_token(&rest)) > 0;)
        parts.value.end = token.end;
    return parts;
}

static span all_lines(const preferences *self) {
    return (span){self->text, self->text + strlen(self->text)};
}

/* ---- Values ---- */

static const control *control_of(span name) {
    control_cursor at = {0};
    const control *row = controls_next(&at);
    while (row && !token_is(name, row->name))
        row = controls_next(&at);
    return row && (row->flags & CONTROL_REMEMBERED || row->options) ? row : NULL;
}

static bool read_value(const control *row, span text, float *value) {
    double number = 0;
    if (row->kind == WIDGET_TOGGLE) {
        *value = token_is(text, "on");
        return token_is(text, "on") || token_is(text, "off");
    }
    for (int i = 0; i < control_option_count(row); i++)
        if (token_is(text, row->options[i].name)) {
            *value = row->low + (float)i;
            return true;
        }
    bool is_sound = row->kind == WIDGET_SLIDER && token_to_number(text, &number) &&
                    number >= row->low && number <= row->high + 1e-3;
    *value = is_sound ? (float)number : 0;
    return is_sound;
}

void preferences_keep(preferences *self, const control *row, const settings *from) {
    float value = control_load(row, from);
    char number[32];
    snprintf(number, sizeof number, "%g", value);
    preferences_set(self, row->name,
                    row->kind == WIDGET_TOGGLE   ? (value != 0 ? "on" : "off")
                    : row->kind == WIDGET_CHOICE ? row->options[(int)(value - row->low)].name
                                                 : number);
}

void preferences_apply(const preferences *self, settings *wanted,
                       bool (*is_given)(const void *context, const char *name),
                       const void *context) {
    for (span text = all_lines(self); span_length(text) > 0;) {
        entry line = split(take_line(&text));
        const control *row = control_of(line.name);
        float value;
        if (row && row->flags & CONTROL_REMEMBERED && !(is_given && is_given(context, row->name)) &&
            read_value(row, line.value, &value))
            control_store(row, wanted, value);
    }
}

void preferences_shape(const preferences *self, world_source *source, bool takes_size,
                       bool takes_kind) {
    path_buffer value;
    double size;
    if (takes_size && preferences_get(self, "size", 0, &value) &&
        text_to_double(value.path, strlen(value.path), &size))
        source->terrain.size = (int)size;
    for (islet_terrain_kind kind = 0; takes_kind && kind < (islet_terrain_kind)TERRAIN_KINDS;
         kind++)
        if (preferences_get(self, "terrain", 0, &value) &&
            strcasecmp(value.path, terrain_name(kind)) == 0) {
            source->terrain.kind = kind;
            source->keeps_kind = true;
        }
}

/* ---- Lines ---- */

static void append(char text[PREFERENCES_BYTES], entry line) {
    size_t used = strlen(text);
    if (used + (size_t)(span_length(line.name) + span_length(line.value)) + 3 <= PREFERENCES_BYTES)
        snprintf(text + used, PREFERENCES_BYTES - used, "%.*s %.*s\n", span_length(line.name),
                 line.name.start, span_length(line.value), line.value.start);
}

bool preferences_get(const preferences *self, const char *name, int index, path_buffer *value) {
    for (span text = all_lines(self); span_length(text) > 0;) {
        entry line = split(take_line(&text));
        if (token_is(line.name, name) && index-- == 0) {
            snprintf(value->path, PATH_BYTES, "%.*s", span_length(line.value), line.value.start);
            return true;
        }
    }
    return false;
}

/* A value that would not read back the same, such as a name with a line's end in it, is not kept.
 */
void preferences_push(preferences *self, const char *name, const char *value, int most) {
    size_t length = strlen(value);
    if (!self->is_kept || length == 0 || strpbrk(value, "\r\n") ||
        isspace((unsigned char)value[length - 1]))
        return;
    char changed[PREFERENCES_BYTES] = "";
    entry added = {{name, name + strlen(name)}, {value, value + length}};
    int count = 0;
    for (span text = all_lines(self); span_length(text) > 0;) {
        entry line = split(take_line(&text));
        bool is_named = token_is(line.name, name);
        bool is_same = (size_t)span_length(line.value) == length &&
                       memcmp(line.value.start, value, length) == 0;
        if (is_named && count == 0) {
            append(changed, added);
            count++;
        }
        if (!is_named || (!is_same && count++ < most))
            append(changed, line);
    }
    if (count == 0)
        append(changed, added);
    if (strcmp(changed, self->text) != 0)
        self->due = system_seconds() + SECONDS_BEFORE_WRITING;
    memcpy(self->text, changed, strlen(changed) + 1);
}

void preferences_set(preferences *self, const char *name, const char *value) {
    preferences_push(self, name, value, 1);
}

/* ---- Reading and writing ---- */

static bool is_name(span name) {
    for (const char *at = name.start; at < name.end; at++)
        if (!isalnum((unsigned char)*at) && *at != '-')
            return false;
    return true;
}

/* NULL if nothing is wrong with it. */
static const char *fault_of(entry line) {
    const control *row = control_of(line.name);
    float value;
    if (!is_name(line.name) || span_length(line.value) == 0 ||
        memchr(line.value.start, '\0', (size_t)span_length(line.value)))
        return "is not a name and a value";
    return !row || read_value(row, line.value, &value) ? NULL
                                                       : "has a value that Islet does not know";
}

/* A line that is wrong becomes a comment, so that it is neither lost nor complained of for ever. */
static void take_lines(preferences *self, span text) {
    static const char hash[] = "#";
    for (int number = 1; span_length(text) > 0; number++) {
        span whole = take_line(&text);
        entry line = split(whole);
        if (span_length(line.name) == 0)
            continue;
        const char *fault = *line.name.start == '#' ? NULL : fault_of(line);
        append(self->text, fault ? (entry){{hash, hash + 1}, {line.name.start, whole.end}} : line);
        if (fault && !*self->complaint.text)
            snprintf(self->complaint.text, sizeof self->complaint.text,
                     "%.120s: line %d %s. The default is used", config_name().path, number, fault);
    }
}

void preferences_read(preferences *self, allocator *memory) {
    void *block;
    span text;
    islet_error error;
    *self = (preferences){0};
    if (!config_read(memory, &block, &text, &error)) {
        snprintf(self->complaint.text, sizeof self->complaint.text,
                 "%.200s. The default settings are used", error.message);
    } else if (text.end - text.start >= PREFERENCES_BYTES) {
        snprintf(self->complaint.text, sizeof self->complaint.text,
                 "%.120s is too large to be settings. The defaults are used", config_name().path);
    } else {
        self->is_kept = true;
        take_lines(self, text);
    }
    memory_free(block);
}

static bool write_text(task *work) {
    return config_write(work->context, &work->error);
}

/* One failure is said, and then it stops trying. */
static void report_written(viewer *app, const task *work) {
    app->preferences.is_being_written = false;
    if (work->state != TASK_FAILED)
        return;
    app->preferences.is_kept = false;
    if (app->hud.panel != PLACE_NONE)
        viewer_notify(app, "The settings cannot be remembered: %s", work->error.message);
}

void preferences_save_when_due(viewer *app) {
    static const task_stage stages[] = {{write_text, 1}, {0}};
    preferences *self = &app->preferences;
    if (self->due == 0 || self->is_being_written || system_seconds() < self->due)
        return;
    task *work = task_create(app->engine, stages, self->text, strlen(self->text) + 1, NULL);
    if (!work)
        return;
    self->due = 0;
    self->is_being_written = true;
    chore_start(app, work, report_written);
}

void preferences_flush(preferences *self) {
    if (self->due > 0)
        config_write(self->text, NULL);
    self->due = 0;
}
