/* Sends pictures to an X server with XShmPutImage, or XPutImage. */
#include "platform/present_native.h"

#include "platform/glfw.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/extensions/XShm.h>
#include <sys/shm.h>

/* From glfw3native.h. Weak, because a GLFW built for Wayland alone lacks them. */
__attribute__((weak)) Display *glfwGetX11Display(void);
__attribute__((weak)) Window glfwGetX11Window(GLFWwindow *handle);

struct native_presenter {
    Display *display;
    Window target;
    GC context;
    int depth;
    bool may_share;
    XShmSegmentInfo segment; /* attached while it has an address */
};

native_presenter *native_create(allocator *memory, window *target) {
    Display *display = glfwGetX11Display && glfwGetX11Window ? glfwGetX11Display() : NULL;
    XWindowAttributes about;
    if (!display ||
        !XGetWindowAttributes(display, glfwGetX11Window(window_handle(target)), &about) ||
        about.visual->red_mask != 0xff0000 || about.visual->blue_mask != 0xff)
        return NULL;
    native_presenter *self = NEW(memory, native_presenter);
    if (!self)
        return NULL;
    self->display = display;
    self->target = glfwGetX11Window(window_handle(target));
    self->context = XCreateGC(display, self->target, 0, NULL);
    self->depth = about.depth;
    self->may_share = XShmQueryExtension(display);
    return self;
}

static void stop_sharing(native_presenter *self) {
    if (!self->segment.shmaddr)
        return;
    XShmDetach(self->display, &self->segment);
    XSync(self->display, False);
    shmdt(self->segment.shmaddr);
    self->segment.shmaddr = NULL;
}

void native_destroy(native_presenter *self) {
    if (!self)
        return;
    stop_sharing(self);
    XFreeGC(self->display, self->context);
    memory_free(self);
}

/* Xlib's error handler takes no context. */
static bool refused;

static int note_refusal(Display *display, XErrorEvent *report) {
    (void)display, (void)report;
    refused = true;
    return 0;
}

/* A server on another machine, or outside our container, offers the extension and then refuses. */
static bool attach(native_presenter *self) {
    refused = false;
    XErrorHandler usual = XSetErrorHandler(note_refusal);
    XShmAttach(self->display, &self->segment);
    XSync(self->display, False);
    XSetErrorHandler(usual);
    return !refused;
}

uint32_t *native_share(native_presenter *self, int width, int height) {
    stop_sharing(self);
    int id = self->may_share
                 ? shmget(IPC_PRIVATE, (size_t)width * (size_t)height * 4, IPC_CREAT | 0600)
                 : -1;
    if (id < 0)
        return NULL;
    void *address = shmat(id, NULL, 0);
    self->segment = (XShmSegmentInfo){.shmid = id, .shmaddr = address, .readOnly = True};
    self->may_share = (intptr_t)address != -1 && attach(self);
    shmctl(id, IPC_RMID, NULL); /* it now goes when we do, however we end */
    if (self->may_share)
        return address;
    shmdt(address);
    self->segment.shmaddr = NULL;
    return NULL;
}

void native_show(native_presenter *self, const image *picture) {
    XImage view = {
        .width = picture->width,
        .height = picture->height,
        .format = ZPixmap,
        .data = (char *)picture->pixels,
        .byte_order = LSBFirst,
        .bitmap_unit = 32,
        .bitmap_bit_order = LSBFirst,
        .bitmap_pad = 32,
        .depth = self->depth,
        .bits_per_pixel = 32,
        .obdata = (char *)&self->segment,
    };
    XInitImage(&view);
    unsigned width = (unsigned)picture->width, height = (unsigned)picture->height;
    if (self->segment.shmaddr)
        XShmPutImage(self->display, self->target, self->context, &view, 0, 0, 0, 0, width, height,
                     False);
    else
        XPutImage(self->display, self->target, self->context, &view, 0, 0, 0, 0, width, height);
    XSync(self->display, False);
}

const char *native_method(const native_presenter *self) {
    return self->segment.shmaddr ? "MIT-SHM" : "XPutImage";
}
