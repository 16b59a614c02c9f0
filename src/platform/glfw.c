/* Starting GLFW, for the window and for headless OpenGL alike. */
#include "platform/glfw.h"

#ifdef _WIN32
#include <windows.h>
#endif

bool glfw_start(void) {
#ifdef _WIN32
    /* GLFW loads this and later frees it, which under Wine leaves its thread without code. */
    LoadLibraryExA("xinput1_4.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
#endif
    return glfwInit();
}

bool fail_glfw(islet_error *error, const char *what) {
    const char *cause = NULL;
    glfwGetError(&cause);
    return fail(error, ISLET_ERROR_GRAPHICS, "%s: %s", what, cause ? cause : "no cause given");
}

/* macOS has a core profile only if it is forward compatible. */
void glfw_ask_for_core(void) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
}
