/* What the viewer has in a browser, in place of viewer/desktop.c. */
#include "viewer/state.h"

static const char KEYS[] = "Drag        orbit           Right-drag  pan\n"
                           "Wheel       zoom            Tab         fly, walk\n"
                           "\n"
                           "Click       use the tool    1 2 3 4     choose one\n"
                           "-  =        its radius      ,  .  P     its colour; pick\n"
                           "Ctrl+Z      undo            Ctrl+Y      redo\n"
                           "\n"
                           "N           a new island    Back        the last one\n"
                           "Send the address to share this one.\n"
                           "\n"
                           "T           pause the day   [  ]        earlier; later\n"
                           "C           clouds          V           the next renderer\n"
                           "G           lock quality    M           the next surface\n"
                           "\n"
                           "F1          help            F3          statistics\n";

static const char GESTURES[] = "Drag         orbit\n"
                               "Pinch        zoom\n"
                               "Two fingers  pan\n"
                               "Tap          use the tool\n"
                               "\n"
                               "The bar chooses the tool, its\n"
                               "size and its colour.\n"
                               "\n"
                               "The dice roll a new island,\n"
                               "and Back returns to the last.\n"
                               "Send the address to share one.\n";

const char *host_help(const viewer *self) {
    return self->window.by_touch ? GESTURES : KEYS;
}

const char *host_greeting(const viewer *self) {
    return self->window.by_touch
               ? "Drag to orbit   Tap to fire"
               : "Drag to orbit   Click to fire   N for a new island   F1 for help";
}

/* The browser has done the waiting. */
input host_wait_for_turn(viewer *self) {
    return window_poll(self->display.window, 0);
}

static void close_help(viewer *self) {
    self->show_help = false;
}

const binding host_bindings[] = {{KEY_ESCAPE, 0, close_help}, {0}};

/* No key offers an export, so there is never one to choose or follow. */
void viewer_choose_export(viewer *self, int key) {
    (void)self, (void)key;
}

void viewer_follow_export(viewer *self, double seconds) {
    (void)self, (void)seconds;
}
