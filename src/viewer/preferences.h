/* Preferences: what is remembered from one run to the next. They are lines of "name value", where
 * the name is a control's. A line that this version does not know is kept as it is. */
#pragma once

#include "viewer/viewer.h"

struct control;

enum { PREFERENCES_BYTES = 1 << 16 };

/* A zeroed one remembers nothing. */
typedef struct preferences {
    bool is_kept;
    char text[PREFERENCES_BYTES]; /* whole lines, each of them sound */
    note complaint;               /* about what was read */
    double due;                   /* when a change is to be written; 0 with none */
    bool is_being_written;
} preferences;

/* It cannot fail: what is broken is ignored, with a complaint. A file that cannot be read at all is
 * never written over. */
void preferences_read(preferences *self, allocator *memory);

/* Sets all that is remembered, but for what `is_given` says the user has asked for this time. That
 * takes a control's name, and may be NULL. */
void preferences_apply(const preferences *self, settings *wanted,
                       bool (*is_given)(const void *context, const char *name),
                       const void *context);

/* Gives a source the size and the kind that were last chosen, each only if it is asked to. */
void preferences_shape(const preferences *self, world_source *source, bool takes_size,
                       bool takes_kind);

/* The value on the `index`th line of that name, from 0. False if there is none. */
bool preferences_get(const preferences *self, const char *name, int index, path_buffer *value);

/* In place of any other value. */
void preferences_set(preferences *self, const char *name, const char *value);

/* As the first of at most `most` different values. */
void preferences_push(preferences *self, const char *name, const char *value, int most);

/* Sets a control's value, from the settings. */
void preferences_keep(preferences *self, const struct control *row, const settings *from);

/* Call once a frame. A change is written in the background, once it has stood for a moment. */
void preferences_save_when_due(viewer *app);

/* Writes any change now. */
void preferences_flush(preferences *self);
