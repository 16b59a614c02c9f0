/* Picks the lamps that look brightest, and asks a few rays how much of each is in sight. A depth
 * test alone would let a halo through a thin wall, or cut it where it meets the ground. */
#include "scene/halos.h"

#include "scene/frustum.h"
#include "world/cast.h"

typedef struct halo_work {
    const islet_world *world;
    const light *lighting;
    vec3s eye;
    int count;
    struct candidate {
        const voxel_lamp *source;
        float brightness;
        bool shows_halo, shows_streak; /* as far as the view's edges go */
    } chosen[MAX_HALOS];
    scene_point *points;
} halo_work;

static float halo_radius(const voxel_lamp *source) {
    float voxels = (float)count_bits(source->voxels);
    return 1.5f + 0.9f * cbrtf(glms_vec3_max(source->power) / sqrtf(voxels));
}

/* Its image in the sea. */
static vec3s mirrored(const light *lighting, vec3s point) {
    return VEC3(point.x, 2 * lighting->sea_height - point.y, point.z);
}

/* ---- Choosing ---- */

static bool is_in_view(const frustum *view, vec3s centre, float radius) {
    for (int i = 0; i < 4; i++)
        if (glms_vec3_dot(view->sides[i], glms_vec3_sub(centre, view->eye)) < -2 * radius)
            return false;
    return true;
}

/* The chosen are a min-heap once they are full, so that the dimmest is the one to give way. */
static void sift_down(struct candidate *heap, int at) {
    for (int child; (child = 2 * at + 1) < MAX_HALOS; at = child) {
        child += child + 1 < MAX_HALOS && heap[child + 1].brightness < heap[child].brightness;
        if (heap[at].brightness <= heap[child].brightness)
            return;
        struct candidate parent = heap[at];
        heap[at] = heap[child];
        heap[child] = parent;
    }
}

static void consider(halo_work *work, struct candidate each) {
    if (work->count < MAX_HALOS) {
        work->chosen[work->count++] = each;
        for (int i = MAX_HALOS / 2; work->count == MAX_HALOS && i >= 0; i--)
            sift_down(work->chosen, i);
    } else if (each.brightness > work->chosen[0].brightness) {
        work->chosen[0] = each;
        sift_down(work->chosen, 0);
    }
}

/* ---- Sight ---- */

static int empty_side_but_for_glow(const void *context, cell at) {
    const islet_world *world = context;
    int side = chunk_empty_side(world_chunk(world, chunk_holding(at)), at);
    return side > 0 ? side : world_finish(world, at).glow > 0;
}

/* The share of three points within a lamp that have a clear way to a place. */
static float share_seen_from(const islet_world *world, const voxel_lamp *source, vec3s place) {
    static const vec3s offsets[] = {{{0.4f, 0.4f, 0}}, {{-0.4f, 0, 0.4f}}, {{0, -0.4f, -0.4f}}};
    int seen = 0;
    for (int i = 0; i < COUNT_OF(offsets); i++) {
        vec3s from = glms_vec3_add(source->centre, offsets[i]);
        ray line = ray_from(from.raw, glms_vec3_sub(place, from).raw);
        ray_hit blocker;
        seen += !ray_walk(&line, world->size, 1, empty_side_but_for_glow, world, &blocker);
    }
    return (float)seen / (float)COUNT_OF(offsets);
}

/* ---- Sprites ---- */

static uint32_t halo_colour(const voxel_lamp *source, float strength) {
    uint32_t colour = (uint32_t)(255 * clamp(strength, 0, 1));
    for (int i = 0; i < 3; i++)
        colour = colour << 8 |
                 (uint32_t)(255 * sqrtf(source->power.raw[i] / glms_vec3_max(source->power)));
    return colour;
}

static void make_sprites(void *context, int item, int worker) {
    (void)worker;
    const halo_work *work = context;
    const light *lighting = work->lighting;
    const struct candidate *chosen = &work->chosen[item];
    const voxel_lamp *source = chosen->source;
    float distance = glms_vec3_distance(source->centre, work->eye),
          radius = halo_radius(source) * mix(0.45f, 1, lighting->darkness);
    float strength = mix(0.25f, 0.6f, lighting->darkness) * sqrtf(lighting->exposure) *
                     lighting->lamp_level * expf(-lighting->fog_density * distance) *
                     smoothstep(0.5f * radius, 3 * radius, distance);
    /* A large lamp mostly has others beside it, and their halos add up. */
    strength /= cbrtf((float)count_bits(source->voxels));
    float seen = chosen->shows_halo ? share_seen_from(work->world, source, work->eye) : 0;
    scene_point *points = work->points + 2 * item;
    points[0] =
        (scene_point){source->centre, 1, radius, halo_colour(source, strength * seen), POINT_HALO};
    points[1] = (scene_point){0};
    if (!chosen->shows_streak)
        return;
    vec3s image = mirrored(lighting, source->centre);
    vec3s on_water = glms_vec3_lerp(work->eye, image,
                                    (work->eye.y - lighting->sea_height) / (work->eye.y - image.y));
    /* One that is large enough shows in the sea's reflection, and needs no streak. */
    seen = share_seen_from(work->world, source, on_water) / (float)count_bits(source->voxels);
    points[1] =
        (scene_point){image, 1, radius / 2, halo_colour(source, strength * seen), POINT_STREAK};
}

int halos_list(const lamp_volume *volume, const pinhole *camera, const light *lighting,
               bool on_the_sea, scene_point *points) {
    halo_work work = {volume->changes.world, lighting, camera->eye, .points = points};
    on_the_sea &= work.world->sea_level > 0 && camera->eye.y > lighting->sea_height;
    frustum view = frustum_of(camera, 1);
    for (size_t n = 0; n < volume->listed.count; n++) {
        const chunk_lamps *own = &volume->chunks[volume->listed.items[n]];
        for (int i = 0; own->has_beacon && i < own->count; i++) {
            const voxel_lamp *each = &own->lamps[i];
            if (!lamp_is_beacon(each) || each->centre.y < lighting->sea_height)
                continue;
            float radius = halo_radius(each);
            struct candidate found = {
                each,
                glms_vec3_max(each->power) / (1 + glms_vec3_distance2(each->centre, work.eye)),
                is_in_view(&view, each->centre, radius),
                on_the_sea && is_in_view(&view, mirrored(lighting, each->centre), 2 * radius)};
            if (found.shows_halo || found.shows_streak)
                consider(&work, found);
        }
    }
    parallel_for(work.world->engine->jobs, work.count, make_sprites, &work);
    int count = 0;
    for (int i = 0; i < 2 * work.count; i++)
        if (points[i].colour >> 24 > 0)
            points[count++] = points[i];
    return count;
}
