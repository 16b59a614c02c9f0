/* Between the program and its page. web/page/islet.d.ts says the same for the other side. */
#pragma once

#include <emscripten/emscripten.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ---- What the page does for us, through web/imports.js ---- */

void page_set_title(const char *title);

/* Unlike a notice, it outlasts the arrival of a world. */
void page_say(const char *message);

/* Each brings its own canvas to the front. The bytes are red, green, blue and alpha. */
void page_show_pixels(const void *bytes, int width, int height);
void page_show_webgl(void);

void page_capture_mouse(bool on);
bool page_has_full_screen(void);
void page_toggle_full_screen(void);

/* Where the browser refuses, the page shows the text for the visitor to copy. */
void page_copy(const char *text);

/* The form, in the terms of ui/form.h: its widgets in order, and then its end. A picture or a graph
 * belongs to the widget before it. Any text may be NULL. */
void page_form_widget(int kind, int place, const char *name, int option, const char *label,
                      const char *text, const char *icon, const char *key, unsigned style,
                      bool is_on, bool is_disabled, float value, float low, float high, float step,
                      int columns, uint32_t colour, const uint32_t *stops, int stop_count);
void page_form_picture(const uint32_t *pixels, int width, int height, uint32_t id);
void page_form_graph(float top, float limit, float dot_mean, const char *unit,
                     const char *limit_name, const char *dot_name, const char *step_name,
                     const char *first_label, const char *last_label);
void page_form_graph_part(int part, const char *name, uint32_t colour, float mean);
void page_form_graph_bar(const float *parts, int count, float dot, int step, const char *step_to);
void page_form_end(int panel, const char *panel_title, float scale, float notice_opacity);

/* ---- Files, which are in Emscripten's memory ---- */

/* Where the page puts those that the visitor opens. */
#define OPENED_FOLDER "/opened/"

/* It answers with on_file() or on_no_file(). */
void page_pick_file(void);

/* Hands a file to the browser, and removes it. */
void page_download(const char *path);

/* The settings. Reading gives their length, and fills in as many bytes as there is room for. Each
 * gives -1 if the browser refuses. */
int page_settings_read(char *text, size_t room);
int page_settings_write(const char *text);

/* ---- Worlds. Each has a name, which web/storage.h describes. ---- */

/* What the world on show was made from. */
typedef enum page_origin { ORIGIN_SOURCE, ORIGIN_RECORD, ORIGIN_LINK } page_origin;

/* Another world is on show. The address follows it, and the saves that follow are of it. */
void page_set_world(const char *name, page_origin origin);

/* No other world is on its way, so an address that asked for one has come to nothing. */
void page_keep_world(void);

/* Offers a link to the world on show. `address` follows the #, and is empty if there can be none.
 * `lack` says why its edits are not in it, and is empty if they are. */
void page_share(const char *address, bool has_edits, const char *lack);

/* The page holds a copy until the browser has stored it. */
void page_save(const void *bytes, size_t size);
bool page_save_has_failed(void);

/* Starts to read a stored version of a world: the one with this key, or else the usual one. */
void page_record_request(const char *name, const char *key);

/* The size of that record in bytes, or one of these. */
enum { RECORD_NONE = -1, RECORD_PENDING = -2 };
int page_record_size(void);
void page_record_take(void *bytes);

/* The key of one of the newest records, and when it was written. False past the last. */
bool page_recent_record(int index, char *key, size_t key_room, char *time, size_t time_room);

/* ---- What the page calls: web/main.c ---- */

#define FOR_PAGE EMSCRIPTEN_KEEPALIVE

/* An address is what follows the #: a name, and then a link, which is all after the first &. The
 * page has undone their percent-encoding. If starting is false, the page has been told why. */
FOR_PAGE bool app_start(const char *name, const char *link, int width, int height);
FOR_PAGE void app_open(const char *name, const char *link);

FOR_PAGE bool app_frame(void);
FOR_PAGE bool app_is_idle(void); /* as viewer_is_idle() */

/* Of the world on show. The untouched one has the key "". */
FOR_PAGE void app_open_version(const char *key);
FOR_PAGE void app_save(bool is_ending);
FOR_PAGE void app_act(const char *name, float value, const char *text); /* as controls_act() */
FOR_PAGE void app_set_webgl(bool usable);
FOR_PAGE void app_free_mouse(void); /* the browser has done so, or refuses to capture it */

/* For scripts. The first gives JSON, and the second an error's message or "". */
FOR_PAGE const char *app_facts(void);
FOR_PAGE const char *app_edit(const char *lines);

/* ---- window.c, in the terms of platform/event.h and platform/window.h ---- */

FOR_PAGE void on_screen(int width, int height, int units_wide, int units_high, float density,
                        double refresh, bool by_touch);
FOR_PAGE void on_key(int kind, int key, int position, bool control, bool shift, bool repeat);
FOR_PAGE void on_pointer(int kind, int id, int button, bool is_touch, float x, float y);
FOR_PAGE void on_wheel(float notches);
FOR_PAGE void on_drop(const char *path);
FOR_PAGE void on_focus_lost(void);
FOR_PAGE void on_expose(void);

/* ---- dialogs.c ---- */

FOR_PAGE void on_file(const char *path);
FOR_PAGE void on_no_file(void);
