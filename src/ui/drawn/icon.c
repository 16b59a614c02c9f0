/* Icons: an SVG path is flattened into segments, and each inks the pixels within half a stroke. */
#include "ui/drawn/pen.h"

#include "base/hash.h"
#include "base/os/text.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>

enum { GRID = 24, CURVE_SEGMENTS = 16 };

static const float STROKE = 1.8f; /* in the grid's units, as on the page */

typedef struct stroker {
    const atlas *atlas;
    const atlas_entry *entry;
    const char *path; /* what is left of it */
    ui_point at, start;
} stroker;

static void line_to(stroker *self, ui_point end) {
    int side = self->entry->width;
    float scale = (float)side / GRID, reach = STROKE * scale / 2 + 0.5f;
    ui_point from = {self->at.x * scale, self->at.y * scale}, to = {end.x * scale, end.y * scale};
    float dx = to.x - from.x, dy = to.y - from.y, squared = max_float(dx * dx + dy * dy, 1e-9f);
    int left = max_int((int)(min_float(from.x, to.x) - reach), 0);
    int right = min_int((int)(max_float(from.x, to.x) + reach), side - 1);
    int foot = min_int((int)(max_float(from.y, to.y) + reach), side - 1);
    for (int y = max_int((int)(min_float(from.y, to.y) - reach), 0); y <= foot; y++)
        for (int x = left; x <= right; x++) {
            float px = (float)x + 0.5f - from.x, py = (float)y + 0.5f - from.y;
            float along = clamp((px * dx + py * dy) / squared, 0, 1);
            float coverage = clamp(reach - hypotf(px - along * dx, py - along * dy), 0, 1);
            uint32_t ink = (uint32_t)(255 * coverage + 0.5f) << 24 | 0xffffff;
            uint32_t *pixel = atlas_row(self->atlas, self->entry, y) + x;
            *pixel = ink > *pixel ? ink : *pixel;
        }
    self->at = end;
}

static void curve_to(stroker *self, ui_point first, ui_point second, ui_point end) {
    ui_point from = self->at;
    for (int i = 1; i <= CURVE_SEGMENTS; i++) {
        float t = (float)i / CURVE_SEGMENTS, u = 1 - t;
        float a = u * u * u, b = 3 * u * u * t, c = 3 * u * t * t, d = t * t * t;
        line_to(self, (ui_point){a * from.x + b * first.x + c * second.x + d * end.x,
                                 a * from.y + b * first.y + c * second.y + d * end.y});
    }
}

/* The centre lies off the chord's middle, on the side that the two flags choose. */
static void arc_to(stroker *self, float radius, bool is_large, bool is_clockwise, ui_point end) {
    ui_point from = self->at, chord = {end.x - from.x, end.y - from.y};
    float length = hypotf(chord.x, chord.y);
    radius = max_float(radius, length / 2);
    float rise = sqrtf(max_float(radius * radius / (length * length) - 0.25f, 0));
    rise = is_large != is_clockwise ? rise : -rise;
    ui_point centre = {from.x + chord.x / 2 - rise * chord.y,
                       from.y + chord.y / 2 + rise * chord.x};
    float start = atan2f(from.y - centre.y, from.x - centre.x);
    float sweep = 2 * asinf(min_float(length / (2 * radius), 1));
    sweep = (is_large ? 2 * PI - sweep : sweep) * (is_clockwise ? 1.0f : -1.0f);
    for (int i = 1; i <= CURVE_SEGMENTS; i++) {
        float angle = start + sweep * (float)i / CURVE_SEGMENTS;
        line_to(self, (ui_point){centre.x + radius * cosf(angle), centre.y + radius * sinf(angle)});
    }
}

/* A sign or a second point starts the next number. */
static float take_number(stroker *self) {
    const char *start = self->path + strspn(self->path, " ,"), *end = start + (*start == '-');
    end += strspn(end, "0123456789");
    if (*end == '.')
        end += 1 + strspn(end + 1, "0123456789");
    double value = 0;
    bool is_number = text_to_double(start, (size_t)(end - start), &value);
    assert(is_number);
    self->path = is_number ? end : "";
    return (float)value;
}

static ui_point take_point(stroker *self, ui_point origin) {
    float x = take_number(self);
    return (ui_point){origin.x + x, origin.y + take_number(self)};
}

static void follow(stroker *self, char command) {
    ui_point origin = islower((unsigned char)command) ? self->at : (ui_point){0, 0};
    switch (toupper((unsigned char)command)) {
    case 'M':
        self->at = self->start = take_point(self, origin);
        break;
    case 'H':
        line_to(self, (ui_point){origin.x + take_number(self), self->at.y});
        break;
    case 'V':
        line_to(self, (ui_point){self->at.x, origin.y + take_number(self)});
        break;
    case 'C': {
        ui_point first = take_point(self, origin), second = take_point(self, origin);
        curve_to(self, first, second, take_point(self, origin));
        break;
    }
    case 'A': {
        float values[5]; /* two radii, a rotation, and the flags */
        for (int i = 0; i < COUNT_OF(values); i++)
            values[i] = take_number(self);
        arc_to(self, values[0], values[3] > 0, values[4] > 0, take_point(self, origin));
        break;
    }
    case 'Z':
        line_to(self, self->start);
        break;
    default:
        assert(toupper((unsigned char)command) == 'L');
        line_to(self, take_point(self, origin));
    }
}

/* A command repeats while numbers follow it, and a move goes on as lines. */
static void stroke(stroker *self) {
    char command = 'M';
    for (self->path += strspn(self->path, " "); *self->path;
         self->path += strspn(self->path, " ")) {
        if (isalpha((unsigned char)*self->path))
            command = *self->path++;
        follow(self, command);
        if (command == 'M' || command == 'm')
            command = command == 'M' ? 'L' : 'l';
    }
}

static const atlas_entry *add_icon(pen *self, const char *path, uint64_t key, int side) {
    const atlas_entry *entry = atlas_add(&self->atlas, key, side, side);
    if (!entry)
        return NULL;
    for (int y = 0; y < side; y++)
        memset(atlas_row(&self->atlas, entry, y), 0, (size_t)side * sizeof(uint32_t));
    stroke(&(stroker){&self->atlas, entry, .path = path});
    return entry;
}

void pen_icon(pen *self, const char *path, ui_point centre, float size, uint32_t colour) {
    float side = roundf(size * self->scale);
    uint64_t key = hash_add(hash_add(2, (uintptr_t)path), (uint64_t)side);
    const atlas_entry *entry = atlas_find(&self->atlas, key);
    if (!entry)
        entry = add_icon(self, path, key, (int)side);
    if (entry)
        overlay_add(self->list,
                    atlas_tile(entry, (int)roundf(centre.x * self->scale - side / 2),
                               (int)roundf(centre.y * self->scale - side / 2), 0, colour));
}
