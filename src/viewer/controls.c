/* Reads the table of controls: makes a form of it, and runs the row that a key or a widget names.
 */
#include "viewer/controls.h"

#include <ctype.h>

static const struct {
    const control *rows;
    const char *heading; /* in the help; NULL to go on under the last */
} topics[] = {
    {world_controls, "Islands"},
    {file_controls, "Files"},
    {export_controls, NULL},
    {look_controls, "Look"},
    {camera_controls, "Moving"},
    {tool_controls, "Tools"},
    {colour_controls, NULL},
    {model_controls, NULL},
    {stroke_controls, NULL},
    {photo_controls, "Pictures"},
#ifndef ISLET_WEB
    {clip_controls, NULL},
#endif
    {benchmark_controls, "The window"},
    {host_controls, NULL},
    {window_controls, NULL},
};

const control *controls_next(control_cursor *at) {
    for (; at->topic < COUNT_OF(topics); at->topic++, at->row = 0)
        if (topics[at->topic].rows[at->row].name)
            return &topics[at->topic].rows[at->row++];
    return NULL;
}

const control *control_named(const char *name) {
    control_cursor at = {0};
    const control *row = controls_next(&at);
    while (row && strcmp(row->name, name) != 0)
        row = controls_next(&at);
    return row;
}

/* ---- Values ---- */

float control_load(const control *row, const settings *from) {
    const void *field = (const char *)from + row->setting - 1;
    if (row->kind == WIDGET_TOGGLE)
        return *(const bool *)field;
    return row->kind == WIDGET_CHOICE ? (float)*(const int *)field : *(const float *)field;
}

void control_store(const control *row, settings *to, float value) {
    void *field = (char *)to + row->setting - 1;
    if (row->kind == WIDGET_TOGGLE)
        *(bool *)field = value != 0;
    else if (row->kind == WIDGET_CHOICE)
        *(int *)field = (int)value;
    else
        *(float *)field = value;
}

int control_option_count(const control *row) {
    int count = 0;
    while (row->options && row->options[count].name)
        count++;
    return count;
}

static float value_of(const viewer *self, const control *row) {
    return row->get ? row->get(self) : row->setting ? control_load(row, &self->settings) : 0;
}

/* A row that is tied to some modes needs a world, too. */
static bool works_now(const viewer *self, const control *row) {
    return row->modes == 0 || (row->modes >> self->mode & 1 && viewer_has_world(self));
}

/* ---- The form ---- */

key_label key_label_of(int key, unsigned flags) {
    static const struct {
        int key;
        const char *name;
    } named[] = {{KEY_ESCAPE, "Esc"}, {KEY_TAB, "Tab"},       {KEY_ENTER, "Enter"},
                 {KEY_HOME, "Home"},  {KEY_DELETE, "Delete"}, {' ', "Space"},
                 {'=', "+"},          {KEY_PAGE_UP, "PgUp"},  {KEY_PAGE_DOWN, "PgDn"}};
    char name[8] = {(char)(key < KEY_ESCAPE ? toupper(key) : 0)};
    if (key >= KEY_F1)
        snprintf(name, sizeof name, "F%d", (key - KEY_F1) % 24 + 1);
    for (int i = 0; i < COUNT_OF(named); i++)
        if (named[i].key == key)
            snprintf(name, sizeof name, "%s", named[i].name);
    key_label label = {""};
    if (key != 0)
        snprintf(label.text, sizeof label.text, "%s%s%s", flags & CONTROL_CTRL ? "Ctrl+" : "",
                 flags & CONTROL_SHIFT ? "Shift+" : "", name);
    return label;
}

static widget widget_for(const viewer *self, const control *row) {
    float value = value_of(self, row);
    widget shown = {.kind = row->kind,
                    .place = row->place,
                    .name = row->name,
                    .label = row->label,
                    .icon = row->icon,
                    .key = key_label_of(row->key, row->flags),
                    .style = row->style,
                    .is_on = row->opens ? self->hud.panel == row->opens : value != 0,
                    .value = value,
                    .low = row->low,
                    .high = row->high,
                    .step = row->step,
                    .columns = row->columns};
    shown.is_on &= row->kind <= WIDGET_TOGGLE;
    return shown;
}

/* Lets the row change the form's newest widget, and takes that out again if it is hidden. */
static bool keep_if_shown(const viewer *self, const control *row, form *shown, widget *added) {
    if (row->show)
        row->show(self, added);
    if (added->is_hidden)
        shown->count = (int)(added - shown->widgets);
    return !added->is_hidden;
}

static void describe_options(const viewer *self, const control *row, form *shown) {
    int value = (int)value_of(self, row);
    for (int i = 0; i < control_option_count(row); i++) {
        const control_option *option = &row->options[i];
        widget *added = form_add(shown, WIDGET_OPTION, option->label);
        added->option = (int)row->low + i;
        added->icon = option->icon;
        added->text = option->text;
        added->key =
            option->key ? key_label_of(option->key, 0) : key_label_of(row->key, row->flags);
        added->is_on = added->option == value;
        keep_if_shown(self, row, shown, added);
    }
}

/* A note with no label is only the start of what its row lists. */
static void describe_row(const viewer *self, const control *row, form *shown) {
    widget *added = form_add(shown, row->kind, NULL);
    *added = widget_for(self, row);
    if (!keep_if_shown(self, row, shown, added))
        return;
    shown->place = row->place;
    shown->name = row->name;
    if (row->kind == WIDGET_NOTE && !added->label)
        shown->count = (int)(added - shown->widgets);
    describe_options(self, row, shown);
    if (row->list)
        row->list(self, shown);
}

void controls_describe(const viewer *self, form *shown) {
    control_cursor at = {0};
    for (const control *row; (row = controls_next(&at));)
        if (hud_shows(self, row->place))
            describe_row(self, row, shown);
}

/* ---- The help ---- */

static void add_key_help(form *shown, key_label key, const char *label) {
    if (!*key.text)
        return;
    widget *line = form_add(shown, WIDGET_NOTE, NULL);
    line->key = key;
    line->label = line->key.text;
    line->text = label;
}

/* A finger has no keys, so it is told only of its gestures. */
static void list_row_help(const control *row, bool by_touch, form *shown) {
    if (row->flags & (CONTROL_UNLISTED | CONTROL_LOCAL_KEY) ||
        (bool)(row->flags & CONTROL_BY_TOUCH) != by_touch)
        return;
    if (row->gesture)
        form_add(shown, WIDGET_NOTE, row->gesture)->text = row->label;
    else if (row->label)
        add_key_help(shown, key_label_of(row->key, row->flags), row->label);
    for (int i = 0; i < control_option_count(row); i++)
        add_key_help(shown, key_label_of(row->options[i].key, 0), row->options[i].label);
}

static void drop_empty_heading(form *shown) {
    if (shown->count > 0 && shown->widgets[shown->count - 1].style & STYLE_HEADING)
        shown->count--;
}

void controls_list_help(const viewer *self, form *shown) {
    for (int topic = 0; topic < COUNT_OF(topics); topic++) {
        if (topics[topic].heading) {
            drop_empty_heading(shown);
            form_add(shown, WIDGET_NOTE, topics[topic].heading)->style =
                STYLE_HEADING | STYLE_NEW_GROUP;
        }
        for (const control *row = topics[topic].rows; row->name; row++)
            list_row_help(row, self->display.state.by_touch, shown);
    }
    drop_empty_heading(shown);
}

/* ---- Acting ---- */

static bool takes_value(const control *row, float value) {
    if (row->kind == WIDGET_SLIDER)
        return value >= row->low && value <= row->high;
    if (row->kind == WIDGET_CHOICE && row->options)
        return value >= row->low && value < row->low + (float)control_option_count(row);
    return value >= 0 && value < FORM_CAPACITY;
}

static void change(viewer *self, const control *row, float value) {
    if (!takes_value(row, value))
        return;
    if (row->setting)
        control_store(row, &self->settings, value);
    if (row->set)
        row->set(self, value);
    bool is_forced = self->settings.wrap &&
                     (row->setting == SETTING(renderer) || row->setting == SETTING(surface));
    if (row->flags & CONTROL_REMEMBERED && !is_forced)
        preferences_keep(&self->preferences, row, &self->settings);
}

/* Whatever was said before is no longer news. */
static bool begin(viewer *self, const control *row) {
    hud_end_notice(&self->hud);
    if (!works_now(self, row))
        viewer_notify(self, "That must wait until this is done");
    return works_now(self, row);
}

static void push_button(viewer *self, const control *row) {
    if (row->opens)
        hud_open(self, self->hud.panel == row->opens ? PLACE_NONE : row->opens);
    else if (row->place == PANEL_MENU && self->hud.panel == PANEL_MENU)
        hud_open(self, PLACE_NONE);
    if (row->run)
        row->run(self);
}

void controls_act(viewer *self, ui_action action) {
    const control *row = control_named(action.name);
    if (!row || row->kind > WIDGET_FIELD || !begin(self, row))
        return;
    if (row->kind == WIDGET_BUTTON)
        push_button(self, row);
    else if (row->kind == WIDGET_FIELD)
        row->enter(self, action.text ? action.text : "");
    else
        change(self, row, action.value);
}

/* ---- Keys ---- */

static bool matches(int key, unsigned flags, key_event press) {
    return key != 0 && key == press.key && (bool)(flags & CONTROL_CTRL) == press.control &&
           (press.shift || !(flags & CONTROL_SHIFT)) && (!press.repeat || flags & CONTROL_REPEATS);
}

static void press_row(viewer *self, const control *row) {
    float value = value_of(self, row);
    if (row->kind == WIDGET_BUTTON)
        push_button(self, row);
    else if (row->run)
        row->run(self);
    else if (row->kind == WIDGET_TOGGLE)
        change(self, row, (float)(value == 0));
    else
        change(self, row, takes_value(row, value + 1) ? value + 1 : row->low);
}

static bool try_row(viewer *self, const control *row, key_event press) {
    if (matches(row->key, row->flags, press)) {
        if (begin(self, row))
            press_row(self, row);
        return true;
    }
    for (int i = 0; i < control_option_count(row); i++)
        if (matches(row->options[i].key, 0, press)) {
            if (!begin(self, row))
                return true;
            change(self, row, row->low + (float)i);
            if (row->run)
                row->run(self);
            return true;
        }
    return false;
}

/* Keys that belong to what is on show come first. After that, the first row that matches. */
bool controls_press(viewer *self, key_event press) {
    for (int local = 1; local >= 0 && !press.alt; local--) {
        control_cursor at = {0};
        for (const control *row; (row = controls_next(&at));)
            if ((bool)(row->flags & CONTROL_LOCAL_KEY) == local &&
                (!local || hud_shows(self, row->place)) && try_row(self, row, press))
                return true;
    }
    return false;
}
