/* ui/interface.h in a page. It hands each form that differs from the last to page/form.js, which
 * makes HTML of it. The browser then has the layout, the focus and the events, and the page sends
 * what the visitor does to app_act(). */
#include "ui/interface.h"

#include "base/engine.h"
#include "base/hash.h"
#include "platform/web/page.h"

#include <string.h>

struct interface {
    uint64_t hash; /* of the form that the page has */
    float scale;
};

interface *interface_create(islet_engine *engine, window *owner, overlay *list,
                            islet_error *error) {
    (void)owner, (void)list;
    interface *self = NEW(&engine->memory, interface);
    if (!self)
        fail_memory(error, "the interface");
    return self;
}

void interface_destroy(interface *self) {
    memory_free(self);
}

/* ---- Whether the form has changed ---- */

/* Padding can only make a form seem new, and the page then finds nothing to change. */
static uint64_t hash_widget(uint64_t hash, const widget *shown) {
    const char *texts[] = {shown->label, shown->text, shown->icon};
    for (int i = 0; i < COUNT_OF(texts); i++)
        hash = hash_bytes(hash, texts[i], texts[i] ? strlen(texts[i]) : 0);
    const graph *plot = shown->graph;
    if (plot)
        hash = hash_bytes(hash_bytes(hash, plot, sizeof *plot), plot->bars,
                          (size_t)plot->count * sizeof *plot->bars);
    return hash_bytes(hash, shown, offsetof(widget, printed));
}

static uint64_t hash_form(const form *shown) {
    uint64_t hash = hash_bytes(0, shown, offsetof(form, place));
    for (int i = 0; i < shown->count; i++)
        hash = hash_widget(hash, &shown->widgets[i]);
    return hash;
}

/* ---- Handing it over ---- */

static void send_graph(const graph *plot) {
    page_form_graph(plot->top, plot->limit, plot->dot_mean, plot->unit, plot->limit_name,
                    plot->dot_name, plot->step_name, plot->first_label, plot->last_label);
    for (int part = 0; part < GRAPH_PARTS; part++)
        if (plot->names[part])
            page_form_graph_part(part, plot->names[part], plot->colours[part], plot->means[part]);
    for (const graph_bar *bar = plot->bars; bar < plot->bars + plot->count; bar++)
        page_form_graph_bar(bar->parts, GRAPH_PARTS, bar->dot, bar->step, bar->step_to);
}

static void send_widget(const widget *shown) {
    page_form_widget(shown->kind, shown->place, shown->name, shown->option, shown->label,
                     shown->text, shown->icon, shown->key.text, shown->style, shown->is_on,
                     shown->is_disabled, shown->value, shown->low, shown->high, shown->step,
                     shown->columns, shown->colour, shown->stops, widget_stop_count(shown));
    if (shown->picture)
        page_form_picture(shown->picture->pixels, shown->picture->width, shown->picture->height,
                          (uint32_t)hash_add(0, shown->picture_id));
    if (shown->graph)
        send_graph(shown->graph);
}

void interface_lay_out(interface *self, const form *shown, const window_state *state) {
    uint64_t hash = hash_form(shown);
    self->scale = state->density * shown->scale;
    if (hash == self->hash)
        return;
    self->hash = hash;
    for (int i = 0; i < shown->count; i++)
        send_widget(&shown->widgets[i]);
    page_form_end(shown->panel, shown->panel_title, shown->scale, shown->notice_opacity);
}

float interface_scale(const interface *self) {
    return self->scale;
}

/* ---- What the browser does for us. Events on a widget never reach the program. ---- */

void interface_paint(interface *self, double now) {
    (void)self, (void)now;
}

bool interface_handle(interface *self, const event *next, double now, ui_action *action) {
    (void)self, (void)next, (void)now;
    *action = (ui_action){0};
    return false;
}

bool interface_has_pointer(const interface *self) {
    (void)self;
    return false;
}

bool interface_is_busy(const interface *self, double now) {
    (void)self, (void)now;
    return false;
}
