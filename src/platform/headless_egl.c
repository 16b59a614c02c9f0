/* Loads EGL at run time, and tries each real device before Mesa's surfaceless platform. */
#include "platform/headless.h"

#include "base/error.h"
#include "base/os/system.h"

#include <dlfcn.h>
#include <glad/egl.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 16 };

struct headless {
    islet_gl_loader loader;
    EGLDisplay display;
    EGLContext context;
};

/* Calls an EGL function by name. */
#define EGL(self, type, name) ((type)(self)->loader(name))

static bool make_context(headless *self) {
    static const EGLint config_wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                           EGL_OPENGL_BIT, EGL_NONE};
    static const EGLint core_profile[] = {EGL_CONTEXT_MAJOR_VERSION,
                                          3,
                                          EGL_CONTEXT_MINOR_VERSION,
                                          3,
                                          EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                          EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                          EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE,
                                          EGL_TRUE,
                                          EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    if (!EGL(self, PFNEGLINITIALIZEPROC, "eglInitialize")(self->display, NULL, NULL) ||
        !EGL(self, PFNEGLBINDAPIPROC, "eglBindAPI")(EGL_OPENGL_API) ||
        !EGL(self, PFNEGLCHOOSECONFIGPROC, "eglChooseConfig")(self->display, config_wanted, &config,
                                                              1, &count) ||
        count == 0)
        return false;
    self->context = EGL(self, PFNEGLCREATECONTEXTPROC,
                        "eglCreateContext")(self->display, config, EGL_NO_CONTEXT, core_profile);
    return self->context && EGL(self, PFNEGLMAKECURRENTPROC, "eglMakeCurrent")(
                                self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, self->context);
}

static void close_display(headless *self) {
    EGL(self, PFNEGLMAKECURRENTPROC, "eglMakeCurrent")(self->display, NULL, NULL, NULL);
    EGL(self, PFNEGLTERMINATEPROC, "eglTerminate")(self->display);
}

static bool try_platform(headless *self, EGLenum platform, void *native) {
    PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
        EGL(self, PFNEGLGETPLATFORMDISPLAYEXTPROC, "eglGetPlatformDisplayEXT");
    self->display = get_display ? get_display(platform, native, NULL) : EGL_NO_DISPLAY;
    if (self->display == EGL_NO_DISPLAY)
        return false;
    if (make_context(self))
        return true;
    close_display(self);
    return false;
}

static bool try_hardware(headless *self) {
    PFNEGLQUERYDEVICESEXTPROC list = EGL(self, PFNEGLQUERYDEVICESEXTPROC, "eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC describe =
        EGL(self, PFNEGLQUERYDEVICESTRINGEXTPROC, "eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!list || !describe || !list(MAX_DEVICES, devices, &count))
        return false;
    for (int i = 0; i < count; i++) {
        const char *extensions = describe(devices[i], EGL_EXTENSIONS);
        bool software = extensions && strstr(extensions, "EGL_MESA_device_software");
        if (!software && try_platform(self, EGL_PLATFORM_DEVICE_EXT, devices[i]))
            return true;
    }
    return false;
}

/* The library is never unloaded: drivers leave threads and exit handlers behind. */
static bool connect_to_egl(headless *self, islet_error *error) {
    if (!system_has_room(CONTEXT_ROOM))
        return fail(error, ISLET_ERROR_MEMORY, "there is not enough memory for OpenGL");
    setenv("EGL_LOG_LEVEL", "fatal", 0); /* Mesa would warn about each device that we only try */
    void *library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
    void *symbol = library ? dlsym(library, "eglGetProcAddress") : NULL;
    if (!symbol)
        return fail(error, ISLET_ERROR_GRAPHICS, "there is no OpenGL without a display: %s",
                    dlerror());
    memcpy(&self->loader, &symbol, sizeof symbol);
    return (!getenv("LIBGL_ALWAYS_SOFTWARE") && try_hardware(self)) ||
           try_platform(self, EGL_PLATFORM_SURFACELESS_MESA, NULL) ||
           fail(error, ISLET_ERROR_GRAPHICS, "EGL offers no OpenGL 3.3 context");
}

headless *headless_open(allocator *memory, islet_error *error) {
    headless *self = NEW(memory, headless);
    if (!self)
        fail_memory(error, "OpenGL");
    else if (connect_to_egl(self, error))
        return self;
    memory_free(self);
    return NULL;
}

void headless_close(headless *context) {
    if (context)
        close_display(context);
    memory_free(context);
}

islet_gl_loader headless_loader(const headless *context) {
    return context->loader;
}
