/* Preloaded into the viewer, this stands in for a quick GPU on a 30 Hz display under Mesa and X11:
 * drawing takes no time, the swap returns at once, and the wait for the display comes with the next
 * clear, draw or blit in the window's framebuffer. */
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <dlfcn.h>
#include <glad/gl.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>

static PFNGLBINDFRAMEBUFFERPROC real_bind;
static PFNGLGETSTRINGPROC real_get_string;
static bool window_is_bound = true, must_wait;

void glfwSwapBuffers(GLFWwindow *window) {
    must_wait = true;
}

static void draw(void) {
    if (!window_is_bound || !must_wait)
        return;
    must_wait = false;
    nanosleep(&(struct timespec){.tv_nsec = 1000000000 / 30}, NULL);
}

static void bind(GLenum target, GLuint framebuffer) {
    if (target != GL_READ_FRAMEBUFFER)
        window_is_bound = framebuffer == 0;
    real_bind(target, framebuffer);
}

static const GLubyte *get_string(GLenum name) {
    return name == GL_RENDERER ? (const GLubyte *)"A quick GPU" : real_get_string(name);
}

/* Every timer is ready, and reads a millisecond. */
static void get_query(GLuint query, GLenum name, GLuint *value) {
    *value = name == GL_QUERY_RESULT_AVAILABLE ? GL_TRUE : 1000000;
}

GLFWglproc glfwGetProcAddress(const char *name) {
    GLFWglproc (*look_up)(const char *);
    *(void **)&look_up = dlsym(RTLD_NEXT, "glfwGetProcAddress");
    real_bind = (PFNGLBINDFRAMEBUFFERPROC)look_up("glBindFramebuffer");
    real_get_string = (PFNGLGETSTRINGPROC)look_up("glGetString");
    if (strcmp(name, "glBindFramebuffer") == 0)
        return (GLFWglproc)bind;
    if (strcmp(name, "glGetString") == 0)
        return (GLFWglproc)get_string;
    if (strcmp(name, "glGetQueryObjectuiv") == 0)
        return (GLFWglproc)get_query;
    bool draws = strcmp(name, "glClear") == 0 || strcmp(name, "glBlitFramebuffer") == 0 ||
                 strstr(name, "DrawArrays") || strstr(name, "DrawElements");
    return draws ? draw : look_up(name);
}
