/* Between the program and its page. page/islet.d.ts says the same for the other side. */
#pragma once

#include <emscripten/emscripten.h>
#include <stdbool.h>
#include <stdint.h>

/* ---- What the page does for us, through imports.js ---- */

void page_set_title(const char *title);
void page_say(const char *message);

/* Of the world on show, or the one being built. A new code is a new entry in the browser's
 * history, unless it `corrects` the present one. */
void page_set_code(const char *code, bool corrects);

/* Each brings its own canvas to the front. The bytes are red, green, blue and alpha. */
void page_show_pixels(const void *bytes, int width, int height);
void page_show_webgl(void);

/* ---- What the page calls: main.c ---- */

#define FOR_PAGE EMSCRIPTEN_KEEPALIVE

/* If it is false, the page has been told why. */
FOR_PAGE bool app_start(const char *code, int width, int height);
FOR_PAGE bool app_frame(void);

FOR_PAGE void app_open(const char *code);
FOR_PAGE void app_set_webgl(bool usable);

/* For scripts. The first gives JSON, and the second an error's message or "". */
FOR_PAGE const char *app_facts(void);
FOR_PAGE const char *app_edit(const char *lines);

/* ---- window.c, in the units of platform/input.h and platform/window.h ---- */

FOR_PAGE void on_screen(int width, int height, float density, double refresh, bool by_touch);
FOR_PAGE void on_key(int key, unsigned move, bool control, bool shift, bool repeat);
FOR_PAGE void on_moves(unsigned moves);
FOR_PAGE void on_drag(bool pans, bool held, float x, float y);
FOR_PAGE void on_wheel(float notches);
FOR_PAGE void on_click(float x, float y);
FOR_PAGE void on_cursor(bool present, float x, float y);
