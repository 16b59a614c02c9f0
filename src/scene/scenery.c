/* Places clouds, stars and motes (pollen by day, fireflies by night). Each one's position is a
 * closed formula of a hash and the time, so nothing is simulated and any frame can be drawn alone.
 */
#include "scene/scenery.h"

#include "base/hash.h"
#include "scene/climate.h"
#include "scene/tiling.h"

enum { SALT_CLOUD = 1000, SALT_PUFF, SALT_STAR, SALT_MOTE };

/* ---- Clouds ---- */

static int cloud_count(const islet_world *world) {
    const climate *weather = climate_of(world);
    assert(!weather || weather->clouds <= CLOUD_COUNT);
    return weather ? weather->clouds : CLOUD_COUNT;
}

/* From 0 to 1: a cloud shrinks away as it comes between the eye and the world. */
static float clearance(const islet_world *world, vec3s eye, vec3s cloud, float reach) {
    vec3s ray = glms_vec3_sub(cloud, eye);
    if (ray.y >= 0)
        return 1;
    vec3s centre = VEC3((float)world->size.x / 2, 0, (float)world->size.z / 2);
    float enter = ((float)world->size.y - eye.y) / ray.y, leave = -eye.y / ray.y;
    float nearest = ((centre.x - eye.x) * ray.x + (centre.z - eye.z) * ray.z) /
                    max_float(ray.x * ray.x + ray.z * ray.z, 1e-6f);
    float along = clamp(nearest, enter, leave);
    vec3s passing = vec3_muladd(eye, ray, along);
    float gap = hypotf(passing.x - centre.x, passing.z - centre.z) - hypotf(centre.x, centre.z);
    return smoothstep(0, 2 * reach * along, gap);
}

/* A flat base, with smaller puffs beside it and on top. Sizes are in `unit`s. */
static scene_box puff(random_key chance, int number, vec3s base, float unit) {
    float spread = number == 0 ? 0 : 1,
          bulk = number == 0 ? 1 : random_range(chance, 0, 0.45f, 0.8f);
    vec3s half =
        VEC3(bulk * random_range(chance, 1, 2.2f, 3.2f), random_range(chance, 2, 0.35f, 0.6f),
             bulk * random_range(chance, 3, 1.5f, 2.3f));
    bool on_top = number == 1;
    vec3s offset = VEC3(random_range(chance, 4, -3.4f, 3.4f), half.y + 0.03f * (float)number,
                        random_range(chance, 5, -2.2f, 2.2f));
    if (on_top)
        offset = VEC3(offset.x * 0.25f, half.y + 0.65f, offset.z * 0.25f);
    offset = VEC3(offset.x * spread, offset.y, offset.z * spread);
    return (scene_box){vec3_muladd(base, offset, unit), glms_vec3_scale(half, unit), 0xffffffff, 1,
                       0};
}

/* Returns how many boxes it wrote. */
static int cloud_puffs(const islet_world *world, int cloud, vec3s base, float unit,
                       scene_box *boxes) {
    if (!(unit > 0.01f))
        return 0;
    for (int n = 0; n < PUFFS_PER_CLOUD; n++)
        boxes[n] =
            puff((random_key){world->seed, SALT_PUFF, cloud * PUFFS_PER_CLOUD + n}, n, base, unit);
    return PUFFS_PER_CLOUD;
}

/* Clouds drift east across a square of sky, and grow and shrink at its rim. */
int scenery_clouds(const islet_world *world, vec3s eye, double seconds, scene_box *boxes) {
    float span = world_span(world), radius = 7 * span;
    float floor_height = max_float(1.25f * (float)world->size.y, 0.55f * span);
    int count = 0;
    for (int i = 0, clouds = cloud_count(world); i < clouds; i++) {
        random_key chance = {world->seed, SALT_CLOUD, i};
        double travelled =
            random_range(chance, 0, 0, 1) + seconds * random_range(chance, 1, 0.0005f, 0.0008f);
        float x = 2 * (float)(travelled - floor(travelled)) - 1, z = random_range(chance, 2, -1, 1);
        float out = hypotf(x, z);
        vec3s base = VEC3((float)world->size.x / 2 + x * radius,
                          floor_height + span * random_range(chance, 3, 0, 0.12f + 0.5f * out),
                          (float)world->size.z / 2 + z * radius);
        float unit = span * random_range(chance, 4, 0.035f, 0.065f) * (0.6f + out) *
                     smoothstep(1.05f, 0.9f, out) * smoothstep(1, 0.95f, fabsf(x));
        unit *= clearance(world, eye, base, 7 * unit + 1);
        count += cloud_puffs(world, i, base, unit, boxes + count);
    }
    return count;
}

/* Each cloud is drawn at its copy nearest the eye, and shrinks away far off and very near. They are
 * high enough that land which has faded into the sky never hides one. */
int scenery_tiled_clouds(const islet_world *world, vec3s eye, double seconds, scene_box *boxes) {
    double period_x = tiled_period(world->size.x), period_z = tiled_period(world->size.z);
    float floor_height = max_float((float)world->size.y * TILED_CLOUD_REACH / TILED_REACH, 280);
    int count = 0;
    for (int i = 0, clouds = cloud_count(world); i < clouds; i++) {
        random_key chance = {world->seed, SALT_CLOUD, i};
        double x =
            random_range(chance, 0, 0, 1) * period_x + seconds * random_range(chance, 1, 3, 5);
        vec3s offset =
            VEC3((float)remainder(x - eye.x, period_x),
                 floor_height + random_range(chance, 3, 0, 160) - eye.y,
                 (float)remainder(random_range(chance, 2, 0, 1) * period_z - eye.z, period_z));
        float unit = random_range(chance, 4, 22, 44);
        unit *= smoothstep(1, 0.8f, hypotf(offset.x, offset.z) / TILED_CLOUD_REACH) *
                smoothstep(0, 12 * unit, glms_vec3_norm(offset));
        count += cloud_puffs(world, i, glms_vec3_add(eye, offset), unit, boxes + count);
    }
    return count;
}

/* ---- Stars ---- */

int scenery_stars(const islet_world *world, const light *lighting, float hour, double seconds,
                  scene_point *points) {
    static const uint32_t tints[] = {0xffffff, 0xcfdcff, 0xffe9c8, 0xe6eeff};
    int count = 0;
    for (int i = 0; lighting->darkness > 0 && i < STAR_COUNT; i++) {
        random_key chance = {world->seed, SALT_STAR, i};
        /* They crowd toward the horizon, which is all of the sky that an orbit shows. */
        float height = powf(random_range(chance, 0, 0, 1), 1.5f),
              level = sqrtf(1 - height * height);
        float bearing = random_range(chance, 1, 0, 2 * PI) + hour * PI / 12;
        vec3s direction = VEC3(level * sinf(bearing), height, level * cosf(bearing));
        float rank = random_range(chance, 2, 0, 1), size = rank * rank * rank;
        float twinkle = 0.85f + 0.15f * sway(seconds, random_range(chance, 3, 1, 4), (float)i);
        float opacity =
            smoothstep(0.7f * (1 - rank), 1, lighting->darkness) * (0.5f + 0.5f * rank) * twinkle *
            smoothstep(0, 0.035f, height) *
            smoothstep(0.9988f, 0.996f, glms_vec3_dot(direction, lighting->moon_direction));
        if (opacity > 0.01f)
            points[count++] =
                (scene_point){direction, 0, 0.0013f + 0.0014f * size,
                              with_opacity(tints[i % COUNT_OF(tints)], opacity), POINT_DISC};
    }
    return count;
}

/* ---- Motes ---- */

static vec3s mote_place(random_key chance, cell home, double seconds) {
    float rate = random_range(chance, 2, 0.15f, 0.4f), phase = random_range(chance, 3, 0, 2 * PI);
    return VEC3((float)home.x + 2.5f * sway(seconds, rate, phase),
                (float)home.y + random_range(chance, 4, 1.5f, 5) +
                    sway(seconds, 1.7f * rate, 2 * phase),
                (float)home.z + 2.5f * sway(seconds, 0.8f * rate, 3 * phase));
}

/* Pollen fades out as the fireflies, which blink, come in. They keep to the low land. */
int scenery_motes(const islet_world *world, const light *lighting, double seconds,
                  scene_point *points) {
    const climate *weather = climate_of(world);
    if (weather && !weather->has_fireflies)
        return 0;
    bool night = lighting->darkness > 0.3f;
    float presence = night ? smoothstep(0.3f, 0.8f, lighting->darkness)
                           : smoothstep(0.3f, 0, lighting->darkness);
    int count = 0;
    for (int i = 0; world->sea_level > 0 && i < MOTE_COUNT; i++) {
        random_key chance = {world->seed, SALT_MOTE, i};
        cell home = CELL((int)(random_range(chance, 0, 0.12f, 0.88f) * (float)world->size.x), 0,
                         (int)(random_range(chance, 1, 0.12f, 0.88f) * (float)world->size.z));
        home.y = world_column_top(world, home.x, home.z);
        if (home.y <= world->sea_level || home.y > world->size.y * 3 / 5)
            continue;
        float blink = 0.65f + 0.6f * sway(seconds, random_range(chance, 5, 0.8f, 1.8f), (float)i);
        uint32_t colour = night ? with_opacity(0xf0ff8c, presence * blink)
                                : with_opacity(0xfff6d0, presence * 0.7f);
        points[count++] = (scene_point){mote_place(chance, home, seconds), 1, night ? 0.42f : 0.14f,
                                        colour, POINT_DISC};
    }
    return count;
}

void scenery_tile_mote(const islet_world *world, vec3s eye, scene_point *mote) {
    float opacity = (float)(mote->colour >> 24) / 255;
    for (int axis = 0; axis < 3; axis += 2) {
        float side = (float)world->size.axis[axis];
        float offset = remainderf(mote->position.raw[axis] - eye.raw[axis], side);
        mote->position.raw[axis] = eye.raw[axis] + offset;
        opacity *= smoothstep(0.5f, 0.35f, fabsf(offset) / side);
    }
    mote->colour = with_opacity(mote->colour & 0xffffff, opacity);
}
