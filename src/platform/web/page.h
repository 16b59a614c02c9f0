/* Between the program and its page. web/page/islet.d.ts says the same for the other side. */
#pragma once

#include <emscripten/emscripten.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ---- What the page does for us, through web/imports.js ---- */

void page_set_title(const char *title);
void page_say(const char *message);

/* Of the world on show, or the one being built. A new code is a new entry in the browser's
 * history, unless it `corrects` the present one. */
void page_set_code(const char *code, bool corrects);

void page_share(void);

/* Makes a button that runs a command. The icon is an SVG path. */
void page_add_button(const char *name, const char *title, const char *key, const char *icon);

/* Each brings its own canvas to the front. The bytes are red, green, blue and alpha. */
void page_show_pixels(const void *bytes, int width, int height);
void page_show_webgl(void);

/* Another world is on show, and the saves that follow are of it. */
void page_set_world(const char *code, bool is_from_record);

/* A save is handed over in parts. The page holds it until the browser has stored it. */
void page_save_append(const void *bytes, size_t size);
void page_save_commit(void);
bool page_save_has_failed(void);

/* Starts to read a stored version of a world: the one with this key, or else the usual one. */
void page_record_request(const char *code, const char *key);

/* The size of that record in bytes, or one of these. */
enum { RECORD_NONE = -1, RECORD_PENDING = -2 };
int page_record_size(void);
void page_record_take(void *bytes);

/* ---- What the page calls: web/main.c ---- */

#define FOR_PAGE EMSCRIPTEN_KEEPALIVE

/* If it is false, the page has been told why. */
FOR_PAGE bool app_start(const char *code, int width, int height);
FOR_PAGE bool app_frame(void);
FOR_PAGE bool app_is_idle(void); /* as viewer_is_idle() */

FOR_PAGE void app_open(const char *code);
/* Of the world on show. The untouched one has the key "". */
FOR_PAGE void app_open_version(const char *key);
FOR_PAGE void app_save(bool is_ending);
FOR_PAGE void app_run(const char *name); /* a command */
FOR_PAGE void app_set_webgl(bool usable);

/* For scripts. The first gives JSON, and the second an error's message or "". */
FOR_PAGE const char *app_facts(void);
FOR_PAGE const char *app_edit(const char *lines);

/* ---- window.c, in the terms of platform/event.h and platform/window.h ---- */

FOR_PAGE void on_screen(int width, int height, int units_wide, int units_high, float density,
                        double refresh, bool by_touch);
FOR_PAGE void on_key(int kind, int key, int position, bool control, bool shift, bool repeat);
FOR_PAGE void on_text(uint32_t character);
FOR_PAGE void on_pointer(int kind, int id, int button, bool is_touch, float x, float y);
FOR_PAGE void on_wheel(float notches);
FOR_PAGE void on_focus_lost(void);
FOR_PAGE void on_expose(void);
