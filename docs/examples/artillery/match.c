/* The rules. Islet flies the shells, digs the craters and moves the tanks. The game only reads its
 * events, and keeps the score. */
#include "artillery.h"

#include <string.h>

enum { SIDE = 160, BLAST_RADIUS = 7, STRONGEST_WIND = 14 };

static float random_between(match *game, float low, float high) {
    game->chance = game->chance * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * (float)(game->chance >> 40) / (1 << 24);
}

static float distance(const float a[3], const float b[3]) {
    return hypotf(hypotf(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

/* ---- 1. The tanks: three models each, facing east ---- */

enum { TEAM = 1, TRACK = 0x30343c, STEEL = 0x9aa3ad, LAMP = 0xffe9a8 };

/* Each is mirrored across the model's middle. A list ends with a zeroed one. */
typedef struct block {
    int min[3], max[3];
    uint32_t rgb;
} block;

static const block HULL[] = {{{2, 0, 0}, {22, 5, 4}, TRACK},  {{0, 1, 0}, {24, 4, 4}, TRACK},
                             {{3, 1, 0}, {6, 4, 1}, STEEL},   {{8, 1, 0}, {11, 4, 1}, STEEL},
                             {{13, 1, 0}, {16, 4, 1}, STEEL}, {{18, 1, 0}, {21, 4, 1}, STEEL},
                             {{1, 2, 4}, {23, 6, 9}, TEAM},   {{0, 5, 0}, {23, 6, 9}, TEAM},
                             {{2, 6, 3}, {20, 8, 9}, TEAM},   {{20, 6, 3}, {21, 8, 5}, LAMP},
                             {{0, 6, 5}, {2, 10, 7}, STEEL},  {.rgb = 0}};
static const block TURRET[] = {{{0, 0, 1}, {12, 4, 5}, TEAM},    {{1, 0, 0}, {11, 4, 5}, TEAM},
                               {{1, 4, 1}, {10, 5, 5}, TEAM},    {{2, 5, 3}, {6, 6, 5}, STEEL},
                               {{4, 1, 0}, {8, 3, 1}, 0xffffff}, {.rgb = 0}};
static const block BARREL[] = {
    {{0, 1, 1}, {18, 3, 2}, STEEL}, {{17, 0, 0}, {20, 4, 2}, TRACK}, {.rgb = 0}};

static bool build_model(islet_world **model, islet_engine *engine, const int size[3],
                        const block *blocks, uint32_t team, islet_error *error) {
    *model = islet_world_create(engine, size, error);
    bool built = *model != NULL;
    for (const block *part = blocks; built && part->rgb; part++) {
        islet_voxel what = {.colour = part->rgb == TEAM ? team : part->rgb,
                            .glow = part->rgb == LAMP ? 100 : 0};
        const int *min = part->min, *max = part->max;
        built = islet_world_fill(*model, min, max, what, error) &&
                islet_world_fill(*model, (int[]){min[0], min[1], size[2] - max[2]},
                                 (int[]){max[0], max[1], size[2] - min[2]}, what, error);
    }
    return built;
}

/* A permanent body is thrown by blasts and tips into craters, but never breaks. */
static bool drop_tank(match *game, tank *one, const float at[3], islet_error *error) {
    islet_body_desc desc = islet_body_defaults(islet_instance_defaults(one->hull));
    memcpy(desc.instance.position, at, sizeof desc.instance.position);
    islet_instance_turn(&desc.instance, (float[]){0, 1, 0}, one->aim.bearing);
    desc.instance.scale = 1.0f / 3;
    desc.density = 8;
    desc.is_permanent = true;
    islet_sim_remove_body(game->sim, one->body);
    one->body = islet_sim_add_body(game->sim, &desc, error);
    return one->body != 0;
}

islet_body tank_body(const match *game, const tank *one) {
    islet_body found;
    islet_sim_body(game->sim, one->body, &found);
    return found;
}

/* ---- 2. The island, with a tower for each tank, and stacks of rock to topple ---- */

/* A low island, placed in a world with room above it. */
static bool make_island(match *game, islet_engine *engine, uint64_t seed, islet_error *error) {
    islet_terrain_desc terrain = islet_terrain_defaults();
    terrain.seed = seed;
    terrain.size = SIDE;
    terrain.height = 26;
    islet_world *island = islet_terrain_generate(engine, &terrain, error);
    game->world = island ? islet_world_create(engine, (int[]){SIDE, 64, SIDE}, error) : NULL;
    bool made =
        game->world &&
        islet_world_place(game->world, island, (float[]){SIDE / 2.0f, 0, SIDE / 2.0f}, 0, error) &&
        islet_world_set_sea_level(game->world, islet_world_sea_level(island), error);
    islet_world_destroy(island);
    return made;
}

/* An hourglass of banded rock under turf, on a ring round the middle. `top` gets the place to
 * stand. */
static bool add_stack(match *game, float degrees, float ring, float flare, int bands, float top[3],
                      islet_error *error) {
    islet_primitive band = {.kind = ISLET_PRIMITIVE_CYLINDER,
                            .centre = {SIDE / 2.0f + ring * cosf(RADIANS(degrees)), 1,
                                       SIDE / 2.0f - ring * sinf(RADIANS(degrees))}};
    for (int i = 0; i < bands; i++, band.centre[1] += 2) {
        islet_material kind = i == bands - 1 ? ISLET_MATERIAL_MEADOW
                              : i % 3        ? ISLET_MATERIAL_CHALK
                                             : ISLET_MATERIAL_SLATE;
        float from_waist = 2 * (float)i / (float)bands - 1;
        band.size[0] = 2.4f + random_between(game, 0, 0.9f) + flare * from_waist * from_waist;
        band.size[1] = 1;
        if (!islet_world_edit_primitive(game->world, ISLET_ADD, &band, islet_voxel_of(kind), error))
            return false;
    }
    memcpy(top, band.centre, sizeof band.centre);
    return true;
}

static bool add_side(match *game, islet_engine *engine, tank *one, float degrees,
                     islet_error *error) {
    float top[3];
    for (int i = 0; i < 4; i++) {
        float aside = (i % 2 ? 1.0f : -1.0f) * random_between(game, 19, 26) * (i < 2 ? 1.0f : 3.0f);
        if (!add_stack(game, degrees + aside, random_between(game, 38, 54), 2.5f,
                       (int)random_between(game, 17, 24), top, error))
            return false;
    }
    one->aim = (aim){degrees + 180, 45, 70};
    return add_stack(game, degrees, 50, 7, 15, top, error) &&
           build_model(&one->hull, engine, (int[]){24, 10, 18}, HULL, one->colour, error) &&
           build_model(&one->turret, engine, (int[]){12, 6, 10}, TURRET, one->colour, error) &&
           build_model(&one->barrel, engine, (int[]){20, 4, 4}, BARREL, one->colour, error) &&
           drop_tank(game, one, top, error);
}

bool match_start(match *game, islet_engine *engine, uint64_t seed, int people, islet_error *error) {
    *game =
        (match){.tanks = {{"red", 0xffe0483a, .health = FULL_HEALTH, .is_computer = people < 1},
                          {"blue", 0xff3f7fe0, .health = FULL_HEALTH, .is_computer = people < 2}},
                .turn = 1,
                .phase = WATCHING,
                .chance = seed * 2654435761u};
    if (make_island(game, engine, seed, error))
        game->sim = islet_sim_create(game->world, NULL, error);
    float degrees = random_between(game, 0, 360);
    return game->sim && add_side(game, engine, &game->tanks[0], degrees, error) &&
           add_side(game, engine, &game->tanks[1], degrees + random_between(game, 165, 195), error);
}

void match_end(match *game) {
    islet_sim_destroy(game->sim);
    islet_world_destroy(game->world);
    for (tank *one = game->tanks; one < game->tanks + 2; one++) {
        islet_world_destroy(one->hull);
        islet_world_destroy(one->turret);
        islet_world_destroy(one->barrel);
    }
}

/* ---- 3. Aiming ---- */

islet_shell tank_shell(const match *game, const tank *one, aim toward) {
    float level = toward.power * cosf(RADIANS(toward.elevation));
    islet_shell shell = {.velocity = {level * cosf(RADIANS(toward.bearing)),
                                      toward.power * sinf(RADIANS(toward.elevation)),
                                      -level * sinf(RADIANS(toward.bearing))},
                         .radius = BLAST_RADIUS,
                         .wind = {game->wind[0], 0, game->wind[2]},
                         .ignored_body = one->body};
    islet_instance hull = tank_body(game, one).instance;
    islet_instance_point(&hull, (float[]){11, 10.5f, 9}, shell.position);
    return shell;
}

static aim aim_moved(aim from, aim by) {
    return (aim){from.bearing + by.bearing, fminf(fmaxf(from.elevation + by.elevation, -5), 85),
                 fminf(fmaxf(from.power + by.power, MIN_POWER), MAX_POWER)};
}

static aim aim_astray(match *game, aim from, float amount) {
    aim by = {random_between(game, -amount, amount), 0, 0};
    by.elevation = random_between(game, -amount, amount);
    by.power = random_between(game, -amount, amount);
    return aim_moved(from, by);
}

/* The computer tries shots in its head, and keeps the best. Its hand steadies as the match goes on.
 */
static aim choose_aim(match *game, const tank *self, const tank *enemy) {
    islet_body target = tank_body(game, enemy);
    islet_body own = tank_body(game, self);
    aim best = {atan2f(own.centre[2] - target.centre[2], target.centre[0] - own.centre[0]) /
                    RADIANS(1),
                45, 80};
    best.bearing = self->aim.bearing + remainderf(best.bearing - self->aim.bearing, 360);
    if (target.centre[1] > 28 && self->shots % 2) { /* it goes for the tower's waist */
        target.centre[1] -= 14;
        best.elevation = 20;
    }
    float least_miss = INFINITY;
    for (int attempt = 0; attempt < 400; attempt++) {
        aim tried = aim_astray(game, best, 400 / (25 + (float)attempt));
        islet_shell shell = tank_shell(game, self, tried);
        while (islet_sim_trace(game->sim, &shell) == ISLET_SHELL_FLYING) {
        }
        float miss = distance(shell.position, target.centre);
        best = miss < least_miss ? tried : best;
        least_miss = fminf(miss, least_miss);
    }
    return aim_astray(game, best, 1.2f + 10 / (1.5f + (float)self->shots));
}

static float stick_toward(float from, float to) {
    return fminf(fmaxf(to - from, -1), 1);
}

static controls computer_controls(const match *game, const tank *self) {
    aim change = {stick_toward(self->aim.bearing, self->wanted.bearing),
                  stick_toward(self->aim.elevation, self->wanted.elevation),
                  stick_toward(self->aim.power, self->wanted.power)};
    float left = fabsf(change.bearing) + fabsf(change.elevation) + fabsf(change.power);
    return (controls){change, left < 0.01f && game->seconds_in_phase > 1.5f};
}

/* ---- 4. Turns ---- */

static void enter(match *game, phase next) {
    game->phase = next;
    game->seconds_in_phase = 0;
}

static bool take_aim(match *game, controls pressed, islet_error *error) {
    tank *own = &game->tanks[game->turn];
    controls given = own->is_computer ? computer_controls(game, own) : pressed;
    own->aim = aim_moved(own->aim,
                         (aim){40 * TICK * given.change.bearing, 25 * TICK * given.change.elevation,
                               25 * TICK * given.change.power});
    if (!given.fire)
        return true;
    own->shots++;
    game->shell = tank_shell(game, own, own->aim);
    enter(game, FLYING);
    const float *shot = game->shell.velocity, recoil = -tank_body(game, own).mass / 40;
    return islet_sim_fire(game->sim, &game->shell, error) &&
           islet_sim_push_body(game->sim, own->body,
                               (float[]){recoil * shot[0], 0, recoil * shot[2]},
                               game->shell.position, error);
}

/* A tank is hurt by a blast near it, by a hard fall or a ducking, and by a rock that comes down
 * beside it. */
static float damage_from(const islet_event *event, const tank *one, const float centre[3]) {
    float away = distance(event->position, centre);
    if (event->kind == ISLET_EVENT_IMPACT)
        return fmaxf(45 * (1 - away / (2.5f * event->radius)), 0);
    if (event->kind == ISLET_EVENT_SPLASH)
        return event->body == one->body ? 15 : 0;
    if (event->kind != ISLET_EVENT_LANDING || event->body == 0)
        return 0;
    if (event->body == one->body)
        return fmaxf(event->speed - 22, 0);
    return event->radius > 8 && away < 9 ? 20 : 0;
}

static void take_damage(match *game, tank *one) {
    islet_body body = tank_body(game, one);
    size_t count;
    const islet_event *events = islet_sim_events(game->sim, &count);
    for (size_t i = 0; i < count; i++)
        one->health = fmaxf(one->health - damage_from(&events[i], one, body.centre), 0);
}

static bool next_turn(match *game, islet_error *error) {
    game->turn = 1 - game->turn;
    tank *own = &game->tanks[game->turn], *enemy = &game->tanks[1 - game->turn];
    if (own->health == 0 || enemy->health == 0) { /* if both have gone, the last to fire loses */
        game->turn = enemy->health == 0 ? game->turn : 1 - game->turn;
        enter(game, OVER);
        return islet_sim_blast(game->sim, tank_body(game, &game->tanks[1 - game->turn]).centre, 9,
                               error);
    }
    for (int i = 0; i < 3; i += 2)
        game->wind[i] =
            0.5f * (game->wind[i] + random_between(game, -STRONGEST_WIND, STRONGEST_WIND));
    enter(game, AIMING);
    if (own->is_computer)
        own->wanted = choose_aim(game, own, enemy);
    islet_body body = tank_body(game, own);
    const float *turn = body.instance.rotation;
    bool is_overturned = turn[0] * turn[0] + turn[2] * turn[2] > 0.25f; /* by over 60 degrees */
    body.centre[1] += 2;
    return !is_overturned || drop_tank(game, own, body.centre, error);
}

/* The next turn need not wait for the last pebble. */
static bool dust_has_settled(const match *game) {
    bool is_still = islet_sim_activity(game->sim) <= ISLET_SIM_STIRRING &&
                    tank_body(game, &game->tanks[0]).is_resting &&
                    tank_body(game, &game->tanks[1]).is_resting;
    return game->seconds_in_phase > (is_still ? 1.6f : 5);
}

bool match_tick(match *game, controls pressed, islet_error *error) {
    game->seconds += TICK;
    game->seconds_in_phase += TICK;
    if (game->phase == AIMING && !take_aim(game, pressed, error))
        return false;
    if (game->phase == FLYING && islet_sim_trace(game->sim, &game->shell) != ISLET_SHELL_FLYING)
        enter(game, WATCHING);
    if (!islet_sim_step(game->sim, TICK, error))
        return false;
    for (int i = 0; i < 2 && game->phase != OVER; i++)
        take_damage(game, &game->tanks[i]);
    return game->phase != WATCHING || !dust_has_settled(game) || next_turn(game, error);
}
