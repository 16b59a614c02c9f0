/* What this folder's users of GLFW share. */
#pragma once

#include "base/error.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

/* As glfwInit(). */
bool glfw_start(void);

/* Sets the error from GLFW's last, and is false. */
bool fail_glfw(islet_error *error, const char *what);

/* Hints for the next window's context. */
void glfw_ask_for_core(void);
