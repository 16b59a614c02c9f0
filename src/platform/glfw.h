/* What this folder's users of GLFW share. */
#pragma once

#include "base/error.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

static inline bool fail_glfw(islet_error *error, const char *what) {
    const char *cause = NULL;
    glfwGetError(&cause);
    return fail(error, ISLET_ERROR_GRAPHICS, "%s: %s", what, cause ? cause : "no cause given");
}

/* macOS has a core profile only if it is forward compatible. */
static inline void glfw_ask_for_core(void) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
}
