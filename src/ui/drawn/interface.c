/* ui/interface.h on the overlay: turns the pointer and the keys into actions. The form is new each
 * frame, so a widget is remembered by its name and its option. */
#include "ui/interface.h"

#include "ui/drawn/paint.h"

#include <math.h>
#include <string.h>

static const double TOOLTIP_DELAY = 0.45;

typedef struct widget_id {
    const char *name; /* NULL for none */
    ui_place place;
    int option;
} widget_id;

typedef enum grip {
    GRIP_NONE,
    GRIP_WIDGET,   /* a press on one, or on the close button */
    GRIP_PANEL,    /* a drag that scrolls it */
    GRIP_NOTHING,  /* a press on the interface, that does nothing more */
    GRIP_ELSEWHERE /* a press on the picture, which keeps the pointer until it is released */
} grip;

struct interface {
    pen pen;
    line_editor *editor;
    layout layout;
    ui_place panel;        /* as last laid out */
    float points_per_unit; /* of the pointer's */

    bool has_pointer;
    ui_point pointer;
    grip grip;
    int contacts; /* pressed on the picture */
    widget_id pressed, hovered;
    double hovered_since; /* INFINITY after a press, which ends the tooltip */

    widget_id focused;
    bool shows_focus;  /* since a key moved it */
    widget_id edited;  /* the field whose text is in the editor */
    ui_action entered; /* by leaving a field */
    bool keys_came_last;
    bool ignores_text; /* the key that is down was pressed outside any field */
};

interface *interface_create(islet_engine *engine, window *owner, overlay *list,
                            islet_error *error) {
    interface *self = NEW(&engine->memory, interface);
    if (self)
        self->editor = editor_create(&engine->memory, &self->pen, owner);
    if (!self || !self->editor)
        fail_memory(error, "the interface");
    else if (pen_init(&self->pen, engine, list, error))
        return self;
    interface_destroy(self);
    return NULL;
}

void interface_destroy(interface *self) {
    if (!self)
        return;
    pen_free(&self->pen);
    memory_free(self->editor);
    memory_free(self);
}

float interface_scale(const interface *self) {
    return self->pen.scale;
}

/* ---- Finding widgets ---- */

static const widget *widget_at(const interface *self, int index) {
    return &self->layout.form->widgets[index];
}

static const char *text_of(const interface *self, int index) {
    return widget_at(self, index)->text ? widget_at(self, index)->text : "";
}

static bool is_operable(const widget *shown) {
    return !shown->is_disabled && shown->kind != WIDGET_CHOICE && shown->kind <= WIDGET_FIELD;
}

static widget_id id_of(const interface *self, int index) {
    if (index < 0)
        return (widget_id){.name = index == CLOSE_BUTTON ? ACTION_CLOSE : NULL};
    const widget *shown = widget_at(self, index);
    return (widget_id){shown->name, shown->place, shown->option};
}

static int index_of(const interface *self, widget_id id) {
    if (id.name && id.place == PLACE_NONE)
        return self->panel != PLACE_NONE ? CLOSE_BUTTON : NO_WIDGET;
    for (int i = 0; id.name && i < self->layout.form->count; i++) {
        const widget *each = widget_at(self, i);
        if (each->name == id.name && each->place == id.place && each->option == id.option &&
            is_operable(each))
            return i;
    }
    return NO_WIDGET;
}

/* The uppermost. Clicks go through a notice. */
static ui_place place_under(const interface *self, ui_point at) {
    for (ui_place where = PLACE_COUNT - 1; where > PLACE_NONE; where--)
        if (where != PLACE_NOTICE && ui_box_holds(self->layout.places[where], at))
            return where;
    return PLACE_NONE;
}

static int index_under(const interface *self, ui_point at) {
    ui_place where = place_under(self, at);
    if (place_is_panel(where) && !ui_box_holds(layout_panel_body(&self->layout), at))
        return ui_box_holds(layout_close_button(&self->layout), at) ? CLOSE_BUTTON : NO_WIDGET;
    for (int i = 0; i < self->layout.form->count; i++)
        if (widget_at(self, i)->place == where && is_operable(widget_at(self, i)) &&
            ui_box_holds(self->layout.boxes[i], at))
            return i;
    return NO_WIDGET;
}

/* ---- The focus ---- */

static void scroll_to(interface *self, int index) {
    ui_box body = ui_box_inset(layout_panel_body(&self->layout), 30),
           box = self->layout.boxes[index];
    if (place_is_panel(widget_at(self, index)->place))
        self->layout.scrolled +=
            min_float(box.y - body.y, 0) + max_float(box.y + box.height - body.y - body.height, 0);
}

static bool is_typing(const interface *self) {
    return self->edited.name && self->edited.name == self->focused.name;
}

static ui_action enter_text(interface *self) {
    return (ui_action){self->edited.name, 0, editor_text(self->editor)};
}

/* Leaving a field enters any change. The field that a panel is for keeps its text instead, until
 * the panel's primary button is pressed. */
static void leave_field(interface *self) {
    int index = index_of(self, self->edited);
    if (index >= 0 && widget_at(self, index)->style & STYLE_AUTOFOCUS)
        return;
    if (index >= 0 && editor_is_changed(self->editor))
        self->entered = enter_text(self);
    self->edited = (widget_id){0};
}

static void focus_on(interface *self, int index) {
    leave_field(self);
    self->focused = id_of(self, index);
    if (index >= 0 && widget_at(self, index)->kind == WIDGET_FIELD && !is_typing(self)) {
        self->edited = self->focused;
        editor_start(self->editor, text_of(self, index), self->focused.place == PANEL_PATH);
    }
    if (index >= 0 && self->shows_focus)
        scroll_to(self, index);
}

/* The keys stay within an open panel, and else among the bars. */
static bool is_reachable(const interface *self, int index) {
    const widget *shown = widget_at(self, index);
    bool is_in_panel = self->panel != PLACE_NONE && !place_is_bar(self->focused.place);
    return is_operable(shown) &&
           (is_in_panel ? shown->place == self->panel : place_is_bar(shown->place));
}

/* Tab stops once in each choice: at the chosen option, or else the first. */
static bool is_tab_stop(const interface *self, int index) {
    const widget *shown = widget_at(self, index), *end = widget_at(self, self->layout.form->count);
    if (!is_reachable(self, index) || shown->kind != WIDGET_OPTION || shown->is_on)
        return is_reachable(self, index);
    for (const widget *each = shown; each < end && each->kind == WIDGET_OPTION; each++)
        if (each->is_on)
            return false;
    return shown[-1].kind == WIDGET_CHOICE;
}

static void tab(interface *self, int step) {
    int count = self->layout.form->count, from = index_of(self, self->focused);
    int at = from >= 0 ? from : step > 0 ? count - 1 : 0;
    for (int tried = 0; tried < count; tried++) {
        at = (at + step + count) % count;
        if (is_tab_stop(self, at) &&
            (from < 0 || widget_at(self, at)->name != self->focused.name)) {
            focus_on(self, at);
            return;
        }
    }
}

/* To the nearest widget that lies that way, with a strong liking for those in line. */
static void move_focus(interface *self, int from, ui_point way) {
    ui_box start = self->layout.boxes[from];
    float nearest = INFINITY;
    int best = from;
    for (int i = 0; i < self->layout.form->count; i++) {
        ui_box box = self->layout.boxes[i];
        float dx = box.x - start.x, dy = box.y + box.height - start.y - start.height;
        float ahead = dx * way.x + dy * way.y, aside = fabsf(dx * way.y + dy * way.x);
        float distance = way.y != 0 ? 100 * ahead + aside : aside > 1 ? INFINITY : ahead;
        if (is_reachable(self, i) && ahead > 1 && distance < nearest) {
            nearest = distance;
            best = i;
        }
    }
    if (best != from)
        focus_on(self, best);
    else if (way.y != 0)
        self->layout.scrolled += 48 * way.y;
}

void interface_focus_bars(interface *self) {
    self->shows_focus = !place_is_bar(self->focused.place);
    focus_on(self, NO_WIDGET);
    if (self->shows_focus) {
        self->focused.place = PLACE_TITLE;
        tab(self, 1);
    }
}

/* One that a key has opened shows where the keys will go. */
static void enter_panel(interface *self) {
    self->panel = self->layout.form->panel;
    self->shows_focus = self->keys_came_last && self->panel != PLACE_NONE;
    focus_on(self, NO_WIDGET);
    for (int i = 0; i < self->layout.form->count; i++)
        if (widget_at(self, i)->place == self->panel && widget_at(self, i)->style & STYLE_AUTOFOCUS)
            focus_on(self, i);
    if (self->shows_focus && !self->focused.name && !panel_stays_open(self->panel))
        tab(self, 1);
}

/* ---- Laying out and painting ---- */

void interface_lay_out(interface *self, const form *shown, const window_state *state) {
    enum { MIN_WIDTH = 480, MIN_HEIGHT = 360, TALL_SCREEN = 1200 };
    float width = (float)max_int(state->width, 1), height = (float)max_int(state->height, 1);
    float wanted = shown->scale * max_float(state->density, floorf(4 * height / TALL_SCREEN) / 4);
    float scale = min_float(wanted, min_float(width / MIN_WIDTH, height / MIN_HEIGHT));
    self->pen.scale = scale;
    self->points_per_unit = width / (float)max_int(state->units_wide, 1) / scale;
    if (shown->panel != self->panel)
        self->layout.scrolled = 0;
    layout_form(&self->layout, &self->pen, shown, width / scale, height / scale);
    if (shown->panel != self->panel)
        enter_panel(self);
    if (self->focused.name && index_of(self, self->focused) < 0)
        focus_on(self, NO_WIDGET);
    int edited = index_of(self, self->edited);
    if (edited >= 0)
        editor_follow(self->editor, text_of(self, edited));
}

bool interface_has_pointer(const interface *self) {
    if (self->grip != GRIP_NONE)
        return self->grip != GRIP_ELSEWHERE;
    return self->has_pointer && place_under(self, self->pointer) != PLACE_NONE;
}

bool interface_is_busy(const interface *self, double now) {
    return self->hovered.name && now >= self->hovered_since &&
           now < self->hovered_since + 2 * TOOLTIP_DELAY;
}

static highlights highlights_now(const interface *self, double now) {
    int focused = index_of(self, self->focused);
    highlights marks = {.hovered = index_of(self, self->hovered),
                        .pressed =
                            self->grip == GRIP_WIDGET ? index_of(self, self->pressed) : NO_WIDGET,
                        .focused = self->shows_focus ? focused : NO_WIDGET,
                        .edited = index_of(self, self->edited),
                        .is_typing = is_typing(self),
                        .editor = self->editor};
    int wanted = now >= self->hovered_since + TOOLTIP_DELAY ? marks.hovered : NO_WIDGET;
    if (self->keys_came_last)
        wanted = place_is_bar(self->focused.place) ? marks.focused : NO_WIDGET;
    marks.explained =
        wanted >= 0 && widget_has_tooltip(widget_at(self, wanted)) ? wanted : NO_WIDGET;
    return marks;
}

/* An atlas that has filled up with what is no longer shown is started afresh. */
void interface_paint(interface *self, double now) {
    highlights marks = highlights_now(self, now);
    int first = self->pen.list->count;
    paint_form(&self->pen, &self->layout, &marks);
    if (self->pen.atlas.is_full) {
        atlas_clear(&self->pen.atlas);
        self->pen.list->count = first;
        paint_form(&self->pen, &self->layout, &marks);
    }
}

/* ---- Actions ---- */

static ui_action activate(interface *self, int index) {
    if (index == CLOSE_BUTTON)
        return (ui_action){.name = ACTION_CLOSE};
    const widget *shown = widget_at(self, index);
    if (shown->kind == WIDGET_SLIDER || shown->kind == WIDGET_FIELD)
        return (ui_action){0};
    if (self->edited.name && shown->style & STYLE_PRIMARY)
        return enter_text(self);
    int value = shown->kind == WIDGET_TOGGLE ? !shown->is_on : shown->option;
    return (ui_action){shown->name, (float)value, NULL};
}

static ui_action slide(const widget *slider, float value) {
    if (slider->step > 0)
        value = slider->low + slider->step * roundf((value - slider->low) / slider->step);
    value = clamp(value, slider->low, slider->high);
    return (ui_action){value != slider->value ? slider->name : NULL, value, NULL};
}

/* ---- The pointer ---- */

static ui_action drag_widget(interface *self, int index, bool is_start) {
    const widget *shown = widget_at(self, index);
    if (shown->kind == WIDGET_FIELD)
        editor_point(self->editor, self->pointer.x - self->layout.boxes[index].x - FIELD_PADDING,
                     !is_start);
    if (shown->kind != WIDGET_SLIDER)
        return (ui_action){0};
    ui_box track = layout_track(&self->layout, index);
    return slide(shown, mix(shown->low, shown->high, (self->pointer.x - track.x) / track.width));
}

/* The first click in a field selects its text, and later ones place the caret. A click that
 * dismisses the panel drops what was typed, as Escape does. */
static void press(interface *self, pointer_event at, ui_action *action) {
    int index = at.button == 0 ? index_under(self, self->pointer) : NO_WIDGET;
    ui_place where = place_under(self, self->pointer);
    bool was_edited = index >= 0 && index == index_of(self, self->edited);
    self->shows_focus = false;
    self->hovered_since = INFINITY;
    self->pressed = id_of(self, index);
    self->grip = where == PLACE_NONE     ? GRIP_ELSEWHERE
                 : index != NO_WIDGET    ? GRIP_WIDGET
                 : place_is_panel(where) ? GRIP_PANEL
                                         : GRIP_NOTHING;
    if (index == CLOSE_BUTTON ||
        (where == PLACE_NONE && !panel_stays_open(self->panel) && self->panel != PANEL_PATH))
        self->edited = (widget_id){0};
    if (!was_edited || !is_typing(self))
        focus_on(self, place_is_panel(where) && index >= 0 ? index : NO_WIDGET);
    if (is_typing(self) && !was_edited)
        self->grip = GRIP_NOTHING;
    else if (index >= 0)
        *action = drag_widget(self, index, true);
}

static void move(interface *self, float moved_down, double now, ui_action *action) {
    int pressed = index_of(self, self->pressed);
    if (self->grip == GRIP_PANEL) {
        bool is_on_thumb = self->pointer.x > layout_close_button(&self->layout).x + 30;
        float ratio = 1 + self->layout.overflow / layout_panel_body(&self->layout).height;
        self->layout.scrolled += is_on_thumb ? ratio * moved_down : -moved_down;
    } else if (self->grip == GRIP_WIDGET && pressed >= 0) {
        *action = drag_widget(self, pressed, false);
    } else if (self->grip == GRIP_NONE) {
        int index = index_under(self, self->pointer);
        if (index != index_of(self, self->hovered))
            self->hovered_since = now;
        self->hovered = id_of(self, index);
    }
}

static void release(interface *self, bool is_meant, ui_action *action) {
    int index = index_of(self, self->pressed);
    if (self->grip == GRIP_WIDGET && is_meant && index != NO_WIDGET &&
        index == index_under(self, self->pointer))
        *action = activate(self, index);
    self->grip = GRIP_NONE;
}

/* The picture sees every move, so that it knows where the cursor is. */
static bool handle_pointer(interface *self, const event *next, double now, ui_action *action) {
    pointer_event at = next->pointer;
    float last_y = self->pointer.y;
    self->pointer = (ui_point){at.x * self->points_per_unit, at.y * self->points_per_unit};
    self->has_pointer = !at.is_touch;
    if (next->kind == EVENT_POINTER_MOVE) {
        move(self, self->pointer.y - last_y, now, action);
        return false;
    }
    bool is_press = next->kind == EVENT_POINTER_PRESS;
    self->keys_came_last = false;
    self->contacts = max_int(self->contacts + (is_press ? 1 : -1), 0);
    if (is_press && self->grip == GRIP_NONE)
        press(self, at, action);
    bool is_ours = self->grip != GRIP_ELSEWHERE && self->grip != GRIP_NONE;
    if (self->contacts == 0)
        release(self, next->kind == EVENT_POINTER_RELEASE, action);
    return is_ours;
}

/* ---- The keys ---- */

static void press_arrow(interface *self, int index, key_event press, ui_action *action) {
    ui_point way = {(float)((press.key == KEY_RIGHT) - (press.key == KEY_LEFT)),
                    (float)((press.key == KEY_DOWN) - (press.key == KEY_UP))};
    if (index < 0) {
        tab(self, way.x + way.y > 0 ? 1 : -1);
        if (!self->focused.name)
            self->layout.scrolled += 48 * way.y;
    } else if (widget_at(self, index)->kind == WIDGET_SLIDER && way.x != 0) {
        const widget *slider = widget_at(self, index);
        float step =
            max_float(slider->step, (slider->high - slider->low) / (press.shift ? 400.0f : 48.0f));
        *action = slide(slider, slider->value + way.x * step);
    } else {
        move_focus(self, index, way);
    }
}

static bool is_arrow(int key) {
    return key >= KEY_UP && key <= KEY_RIGHT;
}

/* Function keys, and shortcuts that a field has no use for, stay the viewer's. */
static bool press_in_field(interface *self, key_event press, ui_action *action) {
    bool is_shortcut = press.control && press.key < KEY_ESCAPE && !strchr("acvxyz", press.key);
    if (press.key >= KEY_F1 || is_shortcut)
        return false;
    if (press.key == KEY_ENTER && !press.repeat)
        *action = enter_text(self);
    else
        editor_press(self->editor, press);
    return true;
}

/* A panel that stays open takes no key but Tab, until that has been pressed. */
static bool handle_key(interface *self, key_event press, ui_action *action) {
    int index = index_of(self, self->focused), key = press.key;
    bool is_modal = self->panel != PLACE_NONE && !panel_stays_open(self->panel);
    bool has_keys = is_modal || (self->shows_focus && index >= 0);
    self->keys_came_last = true;
    if (key == KEY_ESCAPE && place_is_bar(self->focused.place) && index >= 0) {
        focus_on(self, NO_WIDGET);
    } else if (key == KEY_TAB && !press.alt && (has_keys || self->panel != PLACE_NONE)) {
        self->shows_focus = true;
        tab(self, press.shift ? -1 : 1);
    } else if (is_typing(self) && key != KEY_ESCAPE && key != KEY_UP && key != KEY_DOWN) {
        return press_in_field(self, press, action);
    } else if (has_keys && is_arrow(key)) {
        self->shows_focus = true;
        press_arrow(self, index, press, action);
    } else if (has_keys && (key == KEY_PAGE_UP || key == KEY_PAGE_DOWN)) {
        self->layout.scrolled += (key == KEY_PAGE_UP ? -0.7f : 0.7f) * self->layout.height;
    } else if (has_keys && (key == KEY_ENTER || key == ' ')) {
        if (index >= 0 && !press.repeat)
            *action = activate(self, index);
    } else {
        return false;
    }
    return true;
}

static bool handle(interface *self, const event *next, double now, ui_action *action) {
    switch (next->kind) {
    case EVENT_KEY_PRESS:
        self->ignores_text = !is_typing(self);
        return handle_key(self, next->key, action);
    case EVENT_KEY_RELEASE:
        self->ignores_text = false;
        return false;
    case EVENT_TEXT:
        if (is_typing(self) && !self->ignores_text)
            editor_type(self->editor, next->character);
        return is_typing(self);
    case EVENT_POINTER_PRESS:
    case EVENT_POINTER_MOVE:
    case EVENT_POINTER_RELEASE:
    case EVENT_POINTER_CANCEL:
        return handle_pointer(self, next, now, action);
    case EVENT_POINTER_LEAVE:
        self->has_pointer = false;
        self->hovered = (widget_id){0};
        return false;
    case EVENT_WHEEL:
        if (place_is_panel(place_under(self, self->pointer)))
            self->layout.scrolled -= 48 * next->notches;
        return interface_has_pointer(self);
    default:
        return false;
    }
}

bool interface_handle(interface *self, const event *next, double now, ui_action *action) {
    *action = self->entered = (ui_action){0};
    bool is_taken = handle(self, next, now, action);
    if (self->entered.name)
        *action = self->entered;
    return is_taken;
}
