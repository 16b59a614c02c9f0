/* The picture. The simulation shows the hulls, rocks, shells and smoke. The game adds the turrets,
 * the barrels, and some dots. */
#include "artillery.h"

static const float UP[3] = {0, 1, 0};

void view_start(view *screen, const match *game) {
    screen->frame = islet_frame_defaults(game->world, 1280, 720);
    screen->frame.camera.fov = 55;
    screen->frame.clouds = false;
}

/* ---- 5. The camera looks over the gunner's shoulder, and then chases the shell ---- */

void view_follow(view *screen, const match *game) {
    if (game->phase == WATCHING && game->shell.radius == 0) /* it opens on the whole island */
        return;
    const tank *own = &game->tanks[game->turn];
    islet_body body = tank_body(game, own);
    bool is_at_gun = game->phase == AIMING || game->phase == OVER;
    const float *subject = is_at_gun ? body.centre : game->shell.position;
    float bearing = RADIANS(own->aim.bearing), back = is_at_gun ? 30 : 55,
          ahead = is_at_gun ? 24 : 0;
    float way[3] = {cosf(bearing), 0, -sinf(bearing)}, target[3];
    float to_eye[3] = {-back * way[0] - 9 * way[2], 0.5f * back, -back * way[2] + 9 * way[0]};
    float lookout[3] = {subject[0], subject[1] + 4, subject[2]};
    islet_hit hit;
    while (is_at_gun && to_eye[1] < 60 && islet_world_cast(game->world, lookout, to_eye, 1, &hit))
        to_eye[1] += 4;
    islet_camera *camera = &screen->frame.camera;
    for (int i = 0; i < 3; i++) {
        target[i] =
            (i == 1 && !is_at_gun ? 0.7f : 1) * lookout[i] + ahead * way[i] * 15 / to_eye[1];
        camera->eye[i] += 0.04f * (subject[i] + to_eye[i] - camera->eye[i]);
        camera->target[i] += 0.1f * (target[i] - camera->target[i]);
    }
    float ground = (float)islet_world_ground(game->world, (int)camera->eye[0], (int)camera->eye[2]);
    camera->eye[1] += 0.3f * fmaxf(ground + 5 - camera->eye[1], 0);
}

/* ---- 6. Instances ---- */

/* The turret turns on the hull, however that is tilted. The barrel points where the shell will go.
 */
static void place_gun(const match *game, const tank *one, islet_instance parts[2]) {
    islet_instance hull = tank_body(game, one).instance, *turret = &parts[0], *barrel = &parts[1];
    islet_shell shell = tank_shell(game, one, one->aim);
    float corner[3], axes[3][3], along[3] = {0};
    islet_instance_point(&hull, (float[]){0, 0, 0}, corner);
    for (int i = 0; i < 3; i++) {
        float unit[3] = {0};
        unit[i] = 1;
        islet_instance_point(&hull, unit, axes[i]);
        for (int k = 0; k < 3; k++) {
            axes[i][k] -= corner[k];
            along[i] += k == 1 ? 0 : axes[i][k] * shell.velocity[k];
        }
    }
    *turret = (islet_instance){one->turret, .scale = hull.scale, .pivot = {6, 2.5f, 5}};
    *barrel = (islet_instance){one->barrel, .rotation = {0, 0, 0, 1}, .scale = hull.scale,
                               .pivot = {0, 2, 2}};
    for (int i = 0; i < 3; i++)
        turret->position[i] = barrel->position[i] = shell.position[i];
    for (int i = 0; i < 4; i++)
        turret->rotation[i] = hull.rotation[i];
    islet_instance_turn(turret, axes[1], atan2f(-along[2], along[0]) / RADIANS(1));
    islet_instance_turn(barrel, (float[]){0, 0, 1}, one->aim.elevation);
    islet_instance_turn(barrel, UP, one->aim.bearing);
}

/* ---- 7. Points ---- */

static void add_point(view *screen, islet_frame *frame, const float at[3], float radius,
                      uint32_t colour) {
    screen->points[frame->point_count++] = (islet_point){{at[0], at[1], at[2]}, radius, colour};
}

/* A row of ten beads over the tank. Going by the screen keeps it level, and its size readable. */
static void show_health(view *screen, islet_frame *frame, const match *game, const tank *one) {
    islet_body body = tank_body(game, one);
    float pixel[2], eye[3], way[3], size = (float)frame->height / 60;
    body.centre[1] += 8;
    if (!islet_frame_project(frame, body.centre, pixel))
        return;
    for (int i = 0; i < 10; i++)
        if (islet_frame_ray(frame, pixel[0] + size * ((float)i - 4.5f), pixel[1] - size, eye, way))
            add_point(screen, frame,
                      (float[]){eye[0] + 6 * way[0], eye[1] + 6 * way[1], eye[2] + 6 * way[2]},
                      0.05f, one->health > (float)(10 * i) ? 0xffb0ff70 : 0x90202020);
}

/* Only the start of the arc, and without the wind: the rest is the player's to judge. */
static void show_aim(view *screen, islet_frame *frame, const match *game, const tank *own) {
    islet_shell shell = tank_shell(game, own, own->aim);
    shell.wind[0] = shell.wind[2] = 0;
    for (int tick = 1;
         tick <= 3 * AIM_DOTS && islet_sim_trace(game->sim, &shell) == ISLET_SHELL_FLYING; tick++)
        if (tick % 3 == 0)
            add_point(screen, frame, shell.position, 0.3f, 0xe0ffffff);
}

/* Petals drift past the gunner on the wind. */
static void show_wind(view *screen, islet_frame *frame, const match *game) {
    for (int i = 0; i < WIND_SPECKS; i++) {
        float at[3];
        for (int k = 0; k < 3; k++) {
            float drift =
                (float)(i * i * (7 + 4 * k)) * 0.618f + 2 * game->wind[k] * game->seconds_in_phase;
            at[k] = frame->camera.target[k] +
                    remainderf(drift - frame->camera.target[k], k == 1 ? 40 : 100);
        }
        add_point(screen, frame, at, 0.16f, 0xd0ffe0ec);
    }
}

bool view_frame(view *screen, match *game, islet_frame *frame, islet_error *error) {
    *frame = screen->frame;
    frame->seconds = game->seconds;
    frame->instances = screen->parts;
    frame->points = screen->points;
    for (int i = 0; i < 2; i++) {
        if (game->phase == OVER && i != game->turn)
            continue;
        place_gun(game, &game->tanks[i], &screen->parts[frame->instance_count]);
        frame->instance_count += 2;
        show_health(screen, frame, game, &game->tanks[i]);
    }
    if (game->phase == AIMING) {
        show_aim(screen, frame, game, &game->tanks[game->turn]);
        show_wind(screen, frame, game);
    }
    return islet_sim_show(game->sim, frame, error);
}
