/* A user's program whose own names are also names inside Islet. Each side must keep its own. */
#include <islet/islet.h>

#include <stdlib.h>

int world_create(void), stbi_load(void), gladLoadGLContext(void);

static int calls;

int world_create(void) {
    return ++calls;
}

int stbi_load(void) {
    return ++calls;
}

int gladLoadGLContext(void) {
    return ++calls;
}

static islet_gl_function find_nothing(const char *name) {
    return NULL;
}

/* Takes the path of a heightmap image. */
int main(int count, char **arguments) {
    islet_engine *engine = islet_engine_create(1, NULL);
    islet_world *world = islet_world_load(engine, arguments[1], NULL, NULL);
    bool kept = world && !islet_renderer_create_gl(engine, find_nothing, NULL) && calls == 0;
    islet_world_destroy(world);
    islet_engine_destroy(engine);
    return kept && world_create() + stbi_load() + gladLoadGLContext() == 6 ? 0 : EXIT_FAILURE;
}
