/* WebGL 2, offered to the renderer as the part of OpenGL 3.3 that it draws with. */
#pragma once

#include <islet/islet.h>

/* Makes a context on the page's canvas, and makes it current. False if the browser has none. */
bool webgl_open(void);

/* False from the moment that the context is lost until it is restored. */
bool webgl_is_usable(void);

islet_gl_function webgl_find(const char *name);
