/* Makes the page's WebGL 2 context, and gives glad its functions under their desktop names. */
#include "platform/web/webgl.h"

#include "base/maths.h"

#include <GLES3/gl3.h>
#include <emscripten/html5.h>
#include <string.h>

enum { UNMASKED_RENDERER = 0x9246 };

bool webgl_open(void) {
    EmscriptenWebGLContextAttributes wanted;
    emscripten_webgl_init_context_attributes(&wanted);
    wanted.majorVersion = 2;
    wanted.alpha = false;
    wanted.antialias = false; /* the renderer has its own, and cannot copy into the browser's */
    EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context = emscripten_webgl_create_context("#webgl", &wanted);
    return context > 0 &&
           emscripten_webgl_make_context_current(context) == EMSCRIPTEN_RESULT_SUCCESS;
}

bool webgl_is_usable(void) {
    EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context = emscripten_webgl_get_current_context();
    return context > 0 && !emscripten_is_webgl_context_lost(context);
}

/* glad loads functions by version, and OpenGL ES 3.0 has some that OpenGL gained only by 3.3. */
static const GLubyte *get_string(GLenum name) {
    if (name == GL_VERSION)
        return (const GLubyte *)"3.3 (WebGL 2)";
    if (name == GL_RENDERER &&
        emscripten_webgl_enable_extension(emscripten_webgl_get_current_context(),
                                          "WEBGL_debug_renderer_info"))
        return glGetString(UNMASKED_RENDERER);
    return glGetString(name);
}

islet_gl_function webgl_find(const char *name) {
    static const struct {
        const char *name;
        islet_gl_function function;
    } changed[] = {
        {"glGetString", (islet_gl_function)get_string},
        {"glFinish", NULL},     /* a page must not wait */
        {"glGetQueryiv", NULL}, /* so there are no timer queries, which few browsers offer */
        {"glMultiDrawElementsBaseVertex", NULL},
    };
    for (int i = 0; i < COUNT_OF(changed); i++)
        if (strcmp(name, changed[i].name) == 0)
            return changed[i].function;
    return (islet_gl_function)emscripten_webgl_get_proc_address(name);
}
