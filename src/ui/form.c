/* Adding to a form. */
#include "ui/form.h"

#include <stdarg.h>
#include <stdio.h>

widget *form_add(form *self, widget_kind kind, const char *label) {
    widget *slot = &self->widgets[self->count];
    *slot = (widget){.kind = kind, .place = self->place, .name = self->name, .label = label};
    self->count += self->count < FORM_CAPACITY;
    return slot;
}

void widget_print(widget *self, const char *format, ...) {
    char whole[sizeof self->printed + 1] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(whole, sizeof whole, format, arguments);
    va_end(arguments);
    int length = (int)sizeof self->printed - 1;
    while (length > 0 && (whole[length] & 0xc0) == 0x80) /* within a character */
        length--;
    snprintf(self->printed, sizeof self->printed, "%.*s", length, whole);
    self->text = self->printed;
}
