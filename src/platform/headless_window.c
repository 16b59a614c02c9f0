/* platform/headless.h from a window that is never shown, for systems that have no EGL. */
#include "platform/headless.h"

#include "platform/glfw.h"

struct headless {
    GLFWwindow *handle;
};

/* GLFW has one set of windows for the process, and ending it would close them all. */
static int open_count;

static bool create(headless *self, islet_error *error) {
    glfwInitHint(GLFW_COCOA_MENUBAR, GLFW_FALSE);
    if (!glfw_start())
        return fail_glfw(error, "there is no OpenGL without a desktop");
    glfwDefaultWindowHints();
    glfw_ask_for_core();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    self->handle = glfwCreateWindow(16, 16, "", NULL, NULL);
    if (!self->handle)
        return fail_glfw(error, "there is no OpenGL 3.3");
    glfwMakeContextCurrent(self->handle);
    return true;
}

headless *headless_open(allocator *memory, islet_error *error) {
    headless *self = NEW(memory, headless);
    if (!self) {
        fail_memory(error, "OpenGL");
        return NULL;
    }
    open_count++;
    if (create(self, error))
        return self;
    headless_close(self);
    return NULL;
}

void headless_close(headless *context) {
    if (!context)
        return;
    glfwDestroyWindow(context->handle);
    if (--open_count == 0)
        glfwTerminate();
    memory_free(context);
}

islet_gl_loader headless_loader(const headless *context) {
    (void)context;
    return glfwGetProcAddress;
}
