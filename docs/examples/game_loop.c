/* An island in your own GLFW loop, with a box of your own over it: game_loop [FRAMES] */
#include <islet/islet.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static GLFWwindow *open_window(void) {
    if (!glfwInit())
        return NULL;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window = glfwCreateWindow(960, 540, "My game", NULL, NULL);
    if (window)
        glfwMakeContextCurrent(window);
    return window;
}

/* With `frames` at 0, it runs until the window is closed. */
static bool play(GLFWwindow *window, islet_renderer *renderer, islet_scene *scene,
                 islet_frame frame, long frames, islet_error *error) {
    islet_box balloon = {{64, 36, 64}, {2, 3, 2}, 0xffe8503a};
    frame.boxes = &balloon;
    frame.box_count = 1;
    do {
        glfwPollEvents();
        glfwGetFramebufferSize(window, &frame.width, &frame.height);
        frame.seconds = glfwGetTime();
        balloon.centre[0] = 64 + 45 * (float)sin(frame.seconds / 2);
        balloon.centre[2] = 64 + 45 * (float)cos(frame.seconds / 2);
        if (frame.width > 0 && !islet_render_gl(renderer, scene, &frame, NULL, error))
            return false;
        glfwSwapBuffers(window);
    } while (--frames != 0 && !glfwWindowShouldClose(window));
    return true;
}

int main(int count, char **arguments) {
    long frames = count > 1 ? strtol(arguments[1], NULL, 10) : 0;
    islet_error error = {.message = "cannot open a window with OpenGL 3.3"};
    islet_terrain_desc desc = islet_terrain_defaults();
    GLFWwindow *window = open_window();
    islet_engine *engine = window ? islet_engine_create(0, &error) : NULL;
    islet_world *world = engine ? islet_terrain_generate(engine, &desc, &error) : NULL;
    islet_scene *scene = world ? islet_scene_create(world, &error) : NULL;
    islet_renderer *gl =
        scene ? islet_renderer_create_gl(engine, glfwGetProcAddress, &error) : NULL;
    bool done =
        gl && play(window, gl, scene, islet_frame_defaults(world, 960, 540), frames, &error);
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    islet_renderer_destroy(gl);
    islet_scene_destroy(scene);
    islet_world_destroy(world);
    islet_engine_destroy(engine);
    glfwTerminate();
    return !done;
}
