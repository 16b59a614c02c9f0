/* Recognises clicks, drags and pinches, and keeps track of the keys that are held. */
#include "viewer/input.h"

#include <math.h>

/* How far a click may slip, in the desktop's units. */
static const float MOUSE_SLACK = 4, FINGER_SLACK = 10;

/* ---- Keys. `held_keys` has a bit for each of these. ---- */

static const struct {
    int position;
    unsigned move;
} tracked_keys[] = {
    {KEY_CONTROL, 0},        {'w', MOVE_FORWARD}, {KEY_UP, MOVE_FORWARD}, {'s', MOVE_BACK},
    {KEY_DOWN, MOVE_BACK},   {'a', MOVE_LEFT},    {KEY_LEFT, MOVE_LEFT},  {'d', MOVE_RIGHT},
    {KEY_RIGHT, MOVE_RIGHT}, {'r', MOVE_UP},      {'f', MOVE_DOWN},       {KEY_SHIFT, MOVE_FAST},
    {' ', MOVE_JUMP},
};

static unsigned key_bit(int position) {
    for (int i = 0; i < COUNT_OF(tracked_keys); i++)
        if (tracked_keys[i].position == position)
            return 1u << i;
    return 0;
}

static unsigned moves_of(unsigned keys) {
    unsigned moves = 0;
    FOR_EACH_BIT (i, keys)
        moves |= tracked_keys[i].move;
    return moves;
}

unsigned input_move_at(int position) {
    return moves_of(key_bit(position));
}

/* ---- Pointers ---- */

static screen_point on_screen(pointer_event at, const window_state *state) {
    return (screen_point){2 * at.x / (float)max_int(state->units_wide, 1) - 1,
                          1 - 2 * at.y / (float)max_int(state->units_high, 1)};
}

static float distance_between(pointer_event a, pointer_event b) {
    return hypotf(a.x - b.x, a.y - b.y);
}

/* Between the first two fingers; 1 if there are fewer. */
static float pinch_width(const input *self) {
    const pointer_event *contacts = self->contacts;
    if (self->contact_count < 2 || contacts[0].id == contacts[1].id)
        return 1;
    return max_float(distance_between(contacts[0], contacts[1]), 1);
}

static void press(input *self, pointer_event at) {
    if (self->contact_count == MAX_CONTACTS)
        return;
    self->contacts[self->contact_count++] = at;
    self->pans = self->contact_count > 1 || at.button != 0;
    self->may_click = !self->pans;
}

/* A drag follows the middle of all the contacts. */
static void move(input *self, pointer_event to, const window_state *state) {
    self->has_cursor = !to.is_touch;
    self->cursor = on_screen(to, state);
    float slack = state->by_touch ? FINGER_SLACK : MOUSE_SLACK, width = pinch_width(self);
    for (pointer_event *from = self->contacts; from < self->contacts + self->contact_count;
         from++) {
        if (from->id != to.id || (self->may_click && distance_between(*from, to) <= slack))
            continue;
        self->may_click = false;
        drag *hand = self->pans ? &self->camera.pan : &self->camera.turn;
        float share = 1 / (float)(max_int(state->units_high, 1) * self->contact_count);
        hand->x += (to.x - from->x) * share;
        hand->y += (to.y - from->y) * share;
        from->x = to.x;
        from->y = to.y;
    }
    self->camera.zoom += logf(width / pinch_width(self)) / logf(ZOOM_PER_NOTCH);
}

/* A browser reports only the first press and the last release of a mouse, which may be of different
 * buttons. */
static pointer_event *contact_of(input *self, pointer_event at) {
    pointer_event *found = NULL;
    for (pointer_event *each = self->contacts; each < self->contacts + self->contact_count; each++)
        if (each->id == at.id && (!found || each->button == at.button))
            found = each;
    return found;
}

/* The finger that is left after a pinch goes on panning. Returns whether it was a click. */
static bool release(input *self, pointer_event at, const window_state *state) {
    pointer_event *contact = contact_of(self, at);
    bool is_click = contact && self->may_click;
    if (is_click)
        self->cursor = on_screen(*contact, state);
    if (contact)
        *contact = self->contacts[--self->contact_count];
    if (!at.is_touch && self->contact_count == 1)
        self->pans = self->contacts[0].button != 0;
    self->may_click = false;
    return is_click;
}

bool input_handle(input *self, const event *next, const window_state *state) {
    switch (next->kind) {
    case EVENT_KEY_PRESS:
        if (!next->key.control || next->key.position == KEY_CONTROL)
            self->held_keys |= key_bit(next->key.position);
        break;
    case EVENT_KEY_RELEASE:
        self->held_keys &= ~key_bit(next->key.position);
        break;
    case EVENT_FOCUS_LOST:
        self->held_keys = 0;
        break;
    case EVENT_POINTER_PRESS:
        press(self, next->pointer);
        break;
    case EVENT_POINTER_MOVE:
        move(self, next->pointer, state);
        break;
    case EVENT_POINTER_RELEASE:
    case EVENT_POINTER_CANCEL:
        return release(self, next->pointer, state) && next->kind == EVENT_POINTER_RELEASE;
    case EVENT_POINTER_LEAVE:
        self->has_cursor = false;
        break;
    case EVENT_WHEEL:
        self->camera.zoom += next->notches;
        break;
    default:
        break;
    }
    return false;
}

camera_input input_take_camera(input *self) {
    camera_input all = self->camera;
    all.moves = self->held_keys & key_bit(KEY_CONTROL) ? 0 : moves_of(self->held_keys);
    all.turn.held = self->contact_count > 0 && !self->pans;
    all.pan.held = self->contact_count > 0 && self->pans;
    self->camera = (camera_input){0};
    return all;
}
