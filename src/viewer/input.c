/* Recognises clicks, drags and pinches, and keeps track of the keys that are held. */
#include "viewer/input.h"

#include "base/maths.h"

#include <math.h>

/* How far a click may slip, in the desktop's units. */
static const float MOUSE_SLACK = 4, FINGER_SLACK = 10;

static const double DOUBLE_CLICK_SECONDS = 0.3;

enum { MIDDLE_BUTTON = 2 };

/* ---- Keys. `held_keys` has a bit for each of these. ---- */

static const struct {
    int position;
    unsigned move;
} tracked_keys[] = {
    {KEY_CONTROL, 0},
    {KEY_SHIFT, MOVE_FAST},
    {' ', MOVE_JUMP},
    {'w', MOVE_FORWARD},
    {KEY_UP, MOVE_FORWARD | MOVE_ARROW},
    {'s', MOVE_BACK},
    {KEY_DOWN, MOVE_BACK | MOVE_ARROW},
    {'a', MOVE_LEFT},
    {KEY_LEFT, MOVE_LEFT | MOVE_ARROW},
    {'d', MOVE_RIGHT},
    {KEY_RIGHT, MOVE_RIGHT | MOVE_ARROW},
    {'r', MOVE_UP},
    {'f', MOVE_DOWN},
    {KEY_PAGE_UP, MOVE_IN},
    {KEY_PAGE_DOWN, MOVE_OUT},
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
static float pinch_width(const viewer_input *self) {
    const pointer_event *contacts = self->contacts;
    if (self->contact_count < 2 || contacts[0].id == contacts[1].id)
        return 1;
    return max_float(distance_between(contacts[0], contacts[1]), 1);
}

/* Round the middle of the first two fingers; 0 if there are fewer. */
static float pinch_angle(const viewer_input *self) {
    const pointer_event *contacts = self->contacts;
    return pinch_width(self) > 1
               ? atan2f(contacts[1].y - contacts[0].y, contacts[1].x - contacts[0].x)
               : 0;
}

static bool button_pans(int button) {
    return button != 0 && button != MIDDLE_BUTTON;
}

static gesture press(viewer_input *self, pointer_event at, const window_state *state) {
    if (self->contact_count == MAX_POINTERS)
        return GESTURE_NONE;
    bool was_grabbed = self->is_grabbed;
    self->contacts[self->contact_count++] = at;
    self->pans = self->contact_count > 1 || button_pans(at.button);
    self->may_click = self->contact_count == 1 && at.button == 0;
    self->is_grabbed = false;
    if (!self->may_click)
        return was_grabbed ? GESTURE_CANCEL : GESTURE_NONE;
    self->cursor = on_screen(at, state);
    self->aims_at_centre = state->is_captured;
    return GESTURE_PRESS;
}

/* The mouse turns the view with no button held. Its first position is only a start. */
static gesture move_captured(viewer_input *self, pointer_event to, const window_state *state) {
    float share = 1 / (float)max_int(state->units_high, 1);
    if (self->has_captured_at) {
        self->camera.turn.x += (to.x - self->captured_at.x) * share;
        self->camera.turn.y += (to.y - self->captured_at.y) * share;
    }
    self->captured_at = to;
    self->has_captured_at = self->aims_at_centre = true;
    return GESTURE_NONE;
}

/* A drag follows the middle of all the contacts. Two fingers also pinch and twist. */
static gesture move(viewer_input *self, pointer_event to, const window_state *state) {
    float slack = state->by_touch ? FINGER_SLACK : MOUSE_SLACK;
    float width = pinch_width(self), angle = pinch_angle(self);
    self->has_cursor = !to.is_touch;
    self->has_captured_at = self->aims_at_centre = false;
    self->cursor = on_screen(to, state);
    for (pointer_event *from = self->contacts; from < self->contacts + self->contact_count;
         from++) {
        if (from->id != to.id || (self->may_click && distance_between(*from, to) <= slack))
            continue;
        self->may_click = false;
        if (self->is_grabbed) {
            from->x = to.x;
            from->y = to.y;
            return GESTURE_DRAG;
        }
        drag *hand = self->pans ? &self->camera.pan : &self->camera.turn;
        float share = 1 / (float)(max_int(state->units_high, 1) * self->contact_count);
        hand->x += (to.x - from->x) * share;
        hand->y += (to.y - from->y) * share;
        from->x = to.x;
        from->y = to.y;
    }
    self->camera.zoom += logf(width / pinch_width(self)) / logf(ZOOM_PER_NOTCH);
    self->camera.twist += remainderf(pinch_angle(self) - angle, 2 * PI);
    return GESTURE_NONE;
}

/* A browser reports only the first press and the last release of a mouse, which may be of different
 * buttons. */
static pointer_event *contact_of(viewer_input *self, pointer_event at) {
    pointer_event *found = NULL;
    for (pointer_event *each = self->contacts; each < self->contacts + self->contact_count; each++)
        if (each->id == at.id && (!found || each->button == at.button))
            found = each;
    return found;
}

static gesture click(viewer_input *self, pointer_event at, const window_state *state, double now) {
    float slack = 2 * (state->by_touch ? FINGER_SLACK : MOUSE_SLACK);
    bool is_second = now < self->last_click_time + DOUBLE_CLICK_SECONDS &&
                     distance_between(at, self->last_click) <= slack && !state->is_captured;
    self->cursor = on_screen(at, state);
    self->last_click = at;
    self->last_click_time = is_second ? 0 : now;
    return is_second ? GESTURE_DOUBLE_CLICK : GESTURE_CLICK;
}

/* The finger that is left after a pinch goes on panning. */
static gesture release(viewer_input *self, const event *next, const window_state *state,
                       double now) {
    pointer_event *contact = contact_of(self, next->pointer);
    if (!contact)
        return GESTURE_NONE;
    bool is_meant = next->kind == EVENT_POINTER_RELEASE;
    gesture made = !self->is_grabbed ? GESTURE_NONE : is_meant ? GESTURE_RELEASE : GESTURE_CANCEL;
    if (self->may_click && is_meant)
        made = click(self, *contact, state, now);
    *contact = self->contacts[--self->contact_count];
    if (!next->pointer.is_touch && self->contact_count == 1)
        self->pans = button_pans(self->contacts[0].button);
    self->may_click = self->is_grabbed = false;
    return made;
}

gesture input_handle(viewer_input *self, const event *next, const window_state *state, double now) {
    switch (next->kind) {
    case EVENT_KEY_PRESS:
        if (next->key.key == KEY_ENTER && !next->key.alt && !next->key.repeat) {
            self->aims_at_centre = true;
            return GESTURE_CLICK;
        }
        if (!next->key.control || next->key.position == KEY_CONTROL)
            self->held_keys |= key_bit(next->key.position);
        self->aims_at_centre |= input_move_at(next->key.position) & MOVE_ARROW && !self->has_cursor;
        break;
    case EVENT_KEY_RELEASE:
        self->held_keys &= ~key_bit(next->key.position);
        break;
    case EVENT_FOCUS_LOST:
        self->held_keys = 0;
        break;
    case EVENT_POINTER_PRESS:
        return press(self, next->pointer, state);
    case EVENT_POINTER_MOVE:
        return state->is_captured ? move_captured(self, next->pointer, state)
                                  : move(self, next->pointer, state);
    case EVENT_POINTER_RELEASE:
    case EVENT_POINTER_CANCEL:
        return release(self, next, state, now);
    case EVENT_POINTER_LEAVE:
        self->has_cursor = false;
        break;
    case EVENT_WHEEL:
        self->camera.zoom += next->notches;
        break;
    default:
        break;
    }
    return GESTURE_NONE;
}

/* A pinch closes in on the middle of its fingers. */
static screen_point zoom_point(const viewer_input *self, const window_state *state) {
    const pointer_event *contacts = self->contacts;
    if (pinch_width(self) > 1)
        return on_screen((pointer_event){.x = (contacts[0].x + contacts[1].x) / 2,
                                         .y = (contacts[0].y + contacts[1].y) / 2},
                         state);
    return self->has_cursor && !self->aims_at_centre ? self->cursor : (screen_point){0, 0};
}

camera_input input_take_camera(viewer_input *self, const window_state *state) {
    camera_input all = self->camera;
    all.moves = self->held_keys & key_bit(KEY_CONTROL) ? 0 : moves_of(self->held_keys);
    all.turn.held = self->contact_count > 0 && !self->pans && !self->is_grabbed;
    all.pan.held = self->contact_count > 0 && self->pans;
    all.toward = zoom_point(self, state);
    all.aspect = (float)max_int(state->width, 1) / (float)max_int(state->height, 1);
    self->camera = (camera_input){0};
    return all;
}
