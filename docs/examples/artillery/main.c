/* The window, the keys, and the loop; or with -o, a match with no display. */
#include "artillery.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char USAGE[] =
    "Usage: islet-artillery [--seed N] [--friend | --demo [-o FILE.png]]\n"
    "  --friend  two people share the keys; otherwise blue is the computer\n"
    "  --demo    the computer plays both tanks; with -o, to the end and with no window\n"
    "Arrows aim, W and S set the power, Shift is slower, Space fires, N starts a new match.\n";

typedef struct app {
    islet_engine *engine;
    islet_renderer *renderer;
    islet_scene *scene;
    match game;
    view screen;
    uint64_t seed;
    int people;
    islet_error error;
} app;

static void end_match(app *self) {
    islet_scene_destroy(self->scene);
    self->scene = NULL;
    match_end(&self->game);
}

static bool start_match(app *self) {
    end_match(self);
    if (!match_start(&self->game, self->engine, self->seed, self->people, &self->error))
        return false;
    view_start(&self->screen, &self->game);
    self->scene = islet_scene_create(self->game.world, &self->error);
    return self->scene != NULL;
}

static bool tick(app *self, controls pressed) {
    phase before = self->game.phase;
    if (!match_tick(&self->game, pressed, &self->error))
        return false;
    view_follow(&self->screen, &self->game);
    if (self->game.phase == OVER && before != OVER)
        printf("winner: %s\n", self->game.tanks[self->game.turn].name);
    return true;
}

/* ---- 8. With no display, Voxel Space draws the picture ---- */

static bool play_unseen(app *self, const char *path) {
    self->renderer = islet_renderer_create_voxelspace(self->engine, &self->error);
    bool fine = self->renderer && start_match(self);
    while (fine && (self->game.phase != OVER || self->game.seconds_in_phase < 1.5f))
        fine = tick(self, (controls){0});
    islet_frame frame;
    self->screen.frame.supersample = 2;
    return fine && view_frame(&self->screen, &self->game, &frame, &self->error) &&
           islet_render_png(self->renderer, self->scene, &frame, path, &self->error);
}

/* ---- 9. In a window, OpenGL does ---- */

static float key(GLFWwindow *window, int which) {
    return glfwGetKey(window, which) == GLFW_PRESS ? 1.0f : 0.0f;
}

static controls read_keys(GLFWwindow *window) {
    float rate =
        key(window, GLFW_KEY_LEFT_SHIFT) + key(window, GLFW_KEY_RIGHT_SHIFT) > 0 ? 0.2f : 1;
    return (controls){{rate * (key(window, GLFW_KEY_LEFT) - key(window, GLFW_KEY_RIGHT)),
                       rate * (key(window, GLFW_KEY_UP) - key(window, GLFW_KEY_DOWN)),
                       rate * (key(window, GLFW_KEY_W) - key(window, GLFW_KEY_S))},
                      key(window, GLFW_KEY_SPACE) > 0};
}

static void set_title(GLFWwindow *window, const match *game) {
    static char shown[160];
    const tank *own = &game->tanks[game->turn];
    char title[sizeof shown];
    if (game->phase == OVER)
        snprintf(title, sizeof title, "Artillery: %s wins! N starts a new match", own->name);
    else if (game->phase != AIMING)
        snprintf(title, sizeof title, "Artillery");
    else
        snprintf(title, sizeof title,
                 "Artillery: %s, angle %.0f, power %.0f, wind %.0f. Arrows aim, W and S power, "
                 "Space fires",
                 own->name, own->aim.elevation, own->aim.power,
                 hypotf(game->wind[0], game->wind[2]));
    if (strcmp(title, shown) != 0)
        glfwSetWindowTitle(window, memcpy(shown, title, sizeof shown));
}

static bool draw(app *self, GLFWwindow *window) {
    islet_frame frame, *base = &self->screen.frame;
    glfwGetFramebufferSize(window, &base->width, &base->height);
    if (base->width > 0 && base->height > 0 &&
        !(view_frame(&self->screen, &self->game, &frame, &self->error) &&
          islet_render_gl(self->renderer, self->scene, &frame, NULL, &self->error)))
        return false;
    set_title(window, &self->game);
    glfwSwapBuffers(window);
    return true;
}

static GLFWwindow *open_window(void) {
    if (!glfwInit())
        return NULL;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window = glfwCreateWindow(1280, 720, "Artillery", NULL, NULL);
    if (window) {
        glfwMakeContextCurrent(window);
        glfwSwapInterval(1);
        glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE); /* so that no tap is missed */
    }
    return window;
}

/* The game ticks with the simulation, as many times as each frame took. */
static bool play_in_window(app *self) {
    GLFWwindow *window = open_window();
    if (!window) {
        snprintf(self->error.message, sizeof self->error.message,
                 "cannot open a window with OpenGL 3.3");
        return false;
    }
    self->renderer = islet_renderer_create_gl(self->engine, glfwGetProcAddress, &self->error);
    bool fine = self->renderer && start_match(self);
    double played = glfwGetTime();
    while (fine && !glfwWindowShouldClose(window) && key(window, GLFW_KEY_ESCAPE) == 0) {
        glfwPollEvents();
        if (key(window, GLFW_KEY_N) > 0 && self->game.seconds > 0.5f) {
            self->seed++;
            fine = start_match(self);
        }
        double now = glfwGetTime();
        played = fmax(played, now - 0.25);
        controls pressed = played < now ? read_keys(window) : (controls){0};
        while (fine && played < now) {
            fine = tick(self, pressed);
            played += TICK;
        }
        fine = fine && draw(self, window);
    }
    return fine;
}

int main(int count, char **arguments) {
    static app self = {.people = 1};
    const char *path = NULL, *seed = NULL;
    bool is_understood = true;
    for (int i = 1; i < count; i++)
        if (strcmp(arguments[i], "--friend") == 0)
            self.people = 2;
        else if (strcmp(arguments[i], "--demo") == 0)
            self.people = 0;
        else if (strcmp(arguments[i], "--seed") == 0 && i + 1 < count)
            seed = arguments[++i];
        else if (strcmp(arguments[i], "-o") == 0 && i + 1 < count)
            path = arguments[++i];
        else
            is_understood = false;
    if (!is_understood || (path && self.people > 0) || (seed && seed[strspn(seed, "0123456789")])) {
        fputs(USAGE, stderr);
        return 2;
    }
    self.seed = seed ? strtoull(seed, NULL, 10) : path ? 1 : (uint64_t)time(NULL);
    self.engine = islet_engine_create(0, &self.error);
    bool done = self.engine && (path ? play_unseen(&self, path) : play_in_window(&self));
    if (!done)
        fprintf(stderr, "islet-artillery: %s\n", self.error.message);
    islet_renderer_destroy(self.renderer);
    end_match(&self);
    islet_engine_destroy(self.engine);
    glfwTerminate();
    return !done;
}
