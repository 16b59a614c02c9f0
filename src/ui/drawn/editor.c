/* One line of text, edited by stb_textedit. */
#include "ui/drawn/editor.h"

#include "base/path.h"

#include <math.h>
#include <string.h>
#include <utf8proc.h>

#define STB_TEXTEDIT_CHARTYPE int32_t
#define STB_TEXTEDIT_UNDOCHARCOUNT (2 * PATH_BYTES)
#include <stb_textedit.h>

struct line_editor {
    pen *pen;
    window *owner;
    STB_TexteditState state;
    int32_t characters[PATH_BYTES];
    int length;
    float scrolled; /* in points */
    path_buffer original;
    bool is_path;
    char text[4 * PATH_BYTES + 1];
};

/* ---- What stb_textedit asks for ---- */

static float width_between(const line_editor *self, int first, int end) {
    float width = 0;
    for (int i = first; i < end; i++)
        width += pen_advance(self->pen, FIELD_STYLE, self->characters[i],
                             i + 1 < self->length ? self->characters[i + 1] : 0);
    return width;
}

static void remove_characters(line_editor *self, int at, int count) {
    self->length -= count;
    memmove(self->characters + at, self->characters + at + count,
            (size_t)(self->length - at) * sizeof(int32_t));
}

static bool insert_characters(line_editor *self, int at, const int32_t *added, int count) {
    if (self->length + count >= PATH_BYTES)
        return false;
    memmove(self->characters + at + count, self->characters + at,
            (size_t)(self->length - at) * sizeof(int32_t));
    memcpy(self->characters + at, added, (size_t)count * sizeof(int32_t));
    self->length += count;
    return true;
}

/* A key is a character, or one of these. */
enum { EDIT_KEY = 1 << 22, WITH_CONTROL = 1 << 23, WITH_SHIFT = 1 << 24 };

#define STB_TEXTEDIT_STRING line_editor
#define STB_TEXTEDIT_STRINGLEN(self) ((self)->length)
#define STB_TEXTEDIT_GETCHAR(self, at) ((self)->characters[at])
#define STB_TEXTEDIT_GETWIDTH(self, first, at) \
    width_between(self, (first) + (at), (first) + (at) + 1)
#define STB_TEXTEDIT_LAYOUTROW(row, self, first)                                 \
    (*(row) = (StbTexteditRow){.x1 = width_between(self, first, (self)->length), \
                               .baseline_y_delta = 1,                            \
                               .ymax = 1,                                        \
                               .num_chars = (self)->length - (first)})
#define STB_TEXTEDIT_DELETECHARS remove_characters
#define STB_TEXTEDIT_INSERTCHARS insert_characters
#define STB_TEXTEDIT_KEYTOTEXT(key) ((key) < EDIT_KEY ? (key) : -1)
#define STB_TEXTEDIT_IS_SPACE(character) ((character) == ' ' || path_is_separator((int)(character)))
#define STB_TEXTEDIT_NEWLINE '\n'
#define STB_TEXTEDIT_K_SHIFT WITH_SHIFT
#define STB_TEXTEDIT_K_LEFT (EDIT_KEY | KEY_LEFT)
#define STB_TEXTEDIT_K_RIGHT (EDIT_KEY | KEY_RIGHT)
#define STB_TEXTEDIT_K_UP (EDIT_KEY | KEY_UP)
#define STB_TEXTEDIT_K_DOWN (EDIT_KEY | KEY_DOWN)
#define STB_TEXTEDIT_K_PGUP (EDIT_KEY | KEY_PAGE_UP)
#define STB_TEXTEDIT_K_PGDOWN (EDIT_KEY | KEY_PAGE_DOWN)
#define STB_TEXTEDIT_K_LINESTART (EDIT_KEY | KEY_HOME)
#define STB_TEXTEDIT_K_LINEEND (EDIT_KEY | KEY_END)
#define STB_TEXTEDIT_K_TEXTSTART (EDIT_KEY | WITH_CONTROL | KEY_HOME)
#define STB_TEXTEDIT_K_TEXTEND (EDIT_KEY | WITH_CONTROL | KEY_END)
#define STB_TEXTEDIT_K_WORDLEFT (EDIT_KEY | WITH_CONTROL | KEY_LEFT)
#define STB_TEXTEDIT_K_WORDRIGHT (EDIT_KEY | WITH_CONTROL | KEY_RIGHT)
#define STB_TEXTEDIT_K_DELETE (EDIT_KEY | KEY_DELETE)
#define STB_TEXTEDIT_K_BACKSPACE (EDIT_KEY | KEY_BACKSPACE)
#define STB_TEXTEDIT_K_UNDO (EDIT_KEY | WITH_CONTROL | 'z')
#define STB_TEXTEDIT_K_REDO (EDIT_KEY | WITH_CONTROL | 'y')
#define STB_TEXTEDIT_IMPLEMENTATION
#include <stb_textedit.h>

/* ---- Editing ---- */

line_editor *editor_create(allocator *memory, pen *measurer, window *owner) {
    line_editor *self = memory_alloc_sparse(memory, 1, sizeof(line_editor));
    if (self) {
        self->pen = measurer;
        self->owner = owner;
        editor_start(self, "", false);
    }
    return self;
}

/* Its first line, as far as it is UTF-8. */
static void paste(line_editor *self, const char *text) {
    int32_t characters[PATH_BYTES];
    int count = 0;
    while (count < PATH_BYTES - 1) {
        utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)text, -1, &characters[count]);
        if (size <= 0 || characters[count] < ' ')
            break;
        text += size;
        count++;
    }
    stb_textedit_paste(self, &self->state, characters, count);
}

static void select_between(line_editor *self, int first, int end) {
    self->state.select_start = first;
    self->state.select_end = self->state.cursor = end;
}

void editor_start(line_editor *self, const char *text, bool is_path) {
    self->is_path = is_path;
    self->original = path_copy(text);
    self->length = 0;
    self->scrolled = 0;
    stb_textedit_initialize_state(&self->state, true);
    paste(self, text);
    stb_textedit_initialize_state(&self->state, true);
    int first = is_path ? self->length : 0, end = self->length;
    for (; first > 0 && !path_is_separator((int)self->characters[first - 1]); first--)
        if (self->characters[first - 1] == '.' && end == self->length)
            end = first - 1;
    select_between(self, first, end);
}

static const char *text_between(line_editor *self, int first, int end) {
    char *at = self->text;
    for (int i = first; i < end; i++)
        at += utf8proc_encode_char(self->characters[i], (uint8_t *)at);
    *at = '\0';
    return self->text;
}

const char *editor_text(line_editor *self) {
    return text_between(self, 0, self->length);
}

void editor_follow(line_editor *self, const char *text) {
    if (strncmp(text, self->original.path, PATH_BYTES - 1) != 0)
        editor_start(self, text, self->is_path);
}

bool editor_is_changed(line_editor *self) {
    return strcmp(editor_text(self), self->original.path) != 0;
}

void editor_type(line_editor *self, uint32_t character) {
    if (character >= ' ' && utf8proc_codepoint_valid((int32_t)character))
        stb_textedit_key(self, &self->state, (int)character);
}

void editor_press(line_editor *self, key_event press) {
    STB_TexteditState *state = &self->state;
    press.control &= !press.alt; /* Windows reports AltGr, which types, as Ctrl and Alt */
    int first = min_int(state->select_start, state->select_end);
    int end = max_int(state->select_start, state->select_end),
        shortcut = press.control ? press.key : 0;
    if ((shortcut == 'c' || shortcut == 'x') && first < end)
        window_copy(self->owner, text_between(self, first, end));
    if (shortcut == 'x')
        stb_textedit_cut(self, state);
    else if (shortcut == 'v')
        paste(self, window_paste(self->owner));
    else if (shortcut == 'a')
        select_between(self, 0, self->length);
    else
        stb_textedit_key(self, state,
                         EDIT_KEY | press.key | (press.control ? WITH_CONTROL : 0) |
                             (press.shift ? WITH_SHIFT : 0));
}

void editor_point(line_editor *self, float x, bool extends) {
    if (extends)
        stb_textedit_drag(self, &self->state, x + self->scrolled, 0);
    else
        stb_textedit_click(self, &self->state, x + self->scrolled, 0);
}

void editor_paint(line_editor *self, ui_box box) {
    const STB_TexteditState *state = &self->state;
    float caret = width_between(self, 0, state->cursor);
    float anchor = width_between(self, 0, state->select_start);
    float moving = width_between(self, 0, state->select_end);
    self->scrolled = clamp(self->scrolled, caret + 2 - box.width, caret);
    float x = box.x - self->scrolled, middle = box.y + box.height / 2;
    ui_box selection = {x + min_float(anchor, moving), middle - 10, fabsf(moving - anchor), 20};
    pen_box(self->pen, selection, 2, faded(ACCENT, 0.35f));
    pen_text(self->pen, FIELD_STYLE, (ui_point){x, middle}, editor_text(self));
    pen_box(self->pen, (ui_box){x + caret, middle - 9, 1.5f, 18}, 0, ACCENT);
}
