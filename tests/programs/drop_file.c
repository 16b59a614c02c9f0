/* drop_file WINDOW PATH: drops a file on an X11 window, as a file manager would, by XDND. */
#include <X11/Xlib.h>

#include <stdio.h>
#include <stdlib.h>

static Display *display;

static long atom(const char *name) {
    return (long)XInternAtom(display, name, False);
}

static void tell(Window target, Window source, const char *type, long first, long second) {
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = target,
                                .message_type = (Atom)atom(type),
                                .format = 32,
                                .data.l = {(long)source, first, second}}};
    XSendEvent(display, target, False, NoEventMask, &event);
}

static void hand_over(const XSelectionRequestEvent *request, const char *path) {
    char uri[16384] = "file://";
    int length = 7;
    for (; *path && length < 16000; path++)
        length += sprintf(uri + length, *path == '/' ? "%c" : "%%%02X", (unsigned char)*path);
    length += sprintf(uri + length, "\r\n");
    XChangeProperty(display, request->requestor, request->property, request->target, 8,
                    PropModeReplace, (unsigned char *)uri, length);
    XEvent reply = {.xselection = {.type = SelectionNotify,
                                   .requestor = request->requestor,
                                   .selection = request->selection,
                                   .target = request->target,
                                   .property = request->property}};
    XSendEvent(display, request->requestor, False, NoEventMask, &reply);
}

int main(int count, char **arguments) {
    if (count != 3 || !(display = XOpenDisplay(NULL)))
        return 2;
    Window target = strtoul(arguments[1], NULL, 10);
    Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, (Atom)atom("XdndSelection"), source, CurrentTime);
    tell(target, source, "XdndEnter", 5 << 24, atom("text/uri-list"));
    tell(target, source, "XdndDrop", 0, CurrentTime);
    XEvent event;
    do {
        XNextEvent(display, &event);
        if (event.type == SelectionRequest)
            hand_over(&event.xselectionrequest, arguments[2]);
    } while (event.type != ClientMessage ||
             event.xclient.message_type != (Atom)atom("XdndFinished"));
    return XCloseDisplay(display);
}
