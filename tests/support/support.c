#include "support.h"

#include "base/os/file.h"
#include "base/os/system.h"
#include "platform/folders.h"
#include "scene/mesh_cache.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void give_up(const char *what, const char *why) {
    fail_msg("%s: %s", what, why);
    abort();
}

void check_between(const char *what, double value, double low, double high, int line) {
    if (!(value >= low && value <= high))
        fail_msg("line %d: %s is %g, outside %g to %g", line, what, value, low, high);
}

static uint32_t next(uint64_t *state) {
    return hash_at((*state)++, 0, 0, 0);
}

bool is_slowed(void) {
    return getenv("ISLET_SLOWED") != NULL;
}

int random_int(uint64_t *state, int low, int high) {
    return low + (int)(next(state) % (uint32_t)(high - low + 1));
}

float random_float(uint64_t *state, float low, float high) {
    return hash_between(next(state), low, high);
}

region random_region(uint64_t *state, cell size, int longest_side) {
    region box;
    for (int i = 0; i < 3; i++) {
        box.min.axis[i] = random_int(state, -longest_side / 2, size.axis[i] - 1);
        box.max.axis[i] = box.min.axis[i] + random_int(state, 1, longest_side);
    }
    return region_overlap(box, (region){.max = size});
}

islet_camera random_camera(uint64_t *state, const islet_world *world) {
    vec3s size = cell_to_vec3(world->size);
    orbit_pose pose;
    pose.target.x = size.x * random_float(state, 0.25f, 0.75f);
    pose.target.y = size.y * random_float(state, 0.1f, 0.6f);
    pose.target.z = size.z * random_float(state, 0.25f, 0.75f);
    pose.yaw = random_float(state, 0, 2 * PI);
    pose.pitch = min_float(random_float(state, -0.3f, 1.7f), PI / 2);
    pose.distance = size.x * random_float(state, 0.15f, 1.2f);
    islet_camera camera = camera_at(pose, random_float(state, 30, 80));
    int ground = world_column_top(world, floor_to_int(camera.eye[0]), floor_to_int(camera.eye[2]));
    camera.eye[1] = max_float(camera.eye[1], (float)max_int(ground, world->sea_level) + 2.3f);
    return camera;
}

islet_engine *new_engine(int threads) {
    islet_error error;
    islet_engine *engine = islet_engine_create(threads, &error);
    assert_ok(engine, error);
    return engine;
}

void end_engine(islet_engine *engine) {
    jobs_destroy(engine->jobs);
    engine->jobs = NULL;
    assert_int_equal(engine->memory.bytes, 0);
    islet_engine_destroy(engine);
}

int engine_open(void **state) {
    *state = new_engine(2);
    return 0;
}

int engine_close(void **state) {
    end_engine(*state);
    return 0;
}

uint64_t hash_of_file(islet_engine *engine, const char *path) {
    islet_error error;
    islet_world *world = islet_world_load(engine, path, NULL, &error);
    assert_ok(world, error);
    uint64_t hash = islet_world_hash(world);
    islet_world_destroy(world);
    return hash;
}

void apply(islet_world *world, const char *lines) {
    islet_error error;
    assert_ok(islet_world_apply(world, lines, &error), error);
}

islet_world *new_island(islet_engine *engine, uint64_t seed, int size, int height) {
    islet_error error;
    islet_terrain_desc desc = islet_terrain_defaults();
    desc.seed = seed;
    desc.size = size;
    desc.height = height;
    islet_world *world = islet_terrain_generate(engine, &desc, &error);
    assert_ok(world, error);
    return world;
}

islet_world *new_world(islet_engine *engine, cell size) {
    islet_error error;
    islet_world *world = world_create(engine, size, &error);
    assert_ok(world, error);
    return world;
}

void fill_region(islet_world *world, region box, voxel value) {
    FOR_EACH_CELL (at, box)
        assert_true(world_set(world, at, value));
    world_mark_dirty(world, box);
}

islet_world *new_rubble(islet_engine *engine, uint64_t seed, cell size, int colours) {
    islet_world *world = new_world(engine, size);
    islet_error error;
    voxel entry;
    for (uint32_t rgb = 1; world->palette.count <= colours; rgb += 0x010305)
        assert_ok(palette_entry(&world->palette, &engine->memory, rgb & 0xffffff, &entry, &error),
                  error);
    uint64_t state = hash_mix(seed);
    for (int i = 0; i < 240; i++) {
        region box = random_region(&state, size, i < 4 ? 90 : i < 40 ? 12 : 2);
        /* Colours 256 apart share a low byte. */
        int colour = colours > 300 ? random_int(&state, 1, 2) + 256 * (i % 2)
                                   : random_int(&state, 1, colours);
        fill_region(world, box, (voxel)(i % 3 == 2 ? AIR : colour));
    }
    world_compact(world, world_region(world));
    return world;
}

size_t count_faces(const islet_scene *scene, region chunks) {
    size_t count = 0;
    FOR_EACH_CELL (position, chunks)
        count += mesh_cache_get(scene->meshes, (octree_node){position, 0}).first[MESH_GROUPS];
    return count;
}

size_t count_mesh_bytes(const islet_scene *scene, region chunks) {
    const mesh_cache *cache = scene->meshes;
    size_t bytes = 0;
    FOR_EACH_CELL (position, chunks) {
        node_mesh mesh = mesh_cache_get(cache, (octree_node){position, 0});
        bytes += mesh.vertex_count * vertex_size(cache->surface, cache->with_levels);
        bytes += mesh.triangles ? mesh.first[MESH_GROUPS] * sizeof(triangle) : 0;
    }
    return bytes;
}

uint32_t *shoot(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame) {
    islet_error error;
    uint32_t *pixels = NEW_ARRAY(&renderer->engine->memory, uint32_t, frame->width * frame->height);
    assert_ok(islet_render(renderer, scene, frame, pixels, &error), error);
    return pixels;
}

float *shoot_depth(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame) {
    islet_error error;
    float *distances = NEW_ARRAY(&renderer->engine->memory, float, frame->width * frame->height);
    assert_ok(islet_render_depth(renderer, scene, frame, distances, &error), error);
    return distances;
}

int pixel_of(const islet_frame *frame, vec3s point) {
    pinhole view = pinhole_for(&frame->camera, frame->width, frame->height);
    vec3s offset = glms_vec3_sub(point, view.eye);
    float depth = glms_vec3_dot(offset, view.forward);
    float x = glms_vec3_dot(offset, view.right) / (depth * view.spread_x);
    float y = glms_vec3_dot(offset, view.up) / (depth * view.spread_y);
    assert_true(depth > 0 && fabsf(x) < 1 && fabsf(y) < 1);
    return (int)((1 - y) / 2 * (float)frame->height) * frame->width +
           (int)((1 + x) / 2 * (float)frame->width);
}

int brightness(uint32_t colour) {
    return (int)((colour >> 16 & 255) + (colour >> 8 & 255) + (colour & 255)) / 3;
}

int colour_distance(uint32_t a, uint32_t b) {
    int most = 0;
    for (int shift = 0; shift < 24; shift += 8)
        most = max_int(most, abs((int)(a >> shift & 255) - (int)(b >> shift & 255)));
    return most;
}

int run_task(task *work) {
    assert_non_null(work);
    int steps = 0;
    for (bool running = true; running; steps++) {
        float before = work->progress;
        running = task_step(work);
        assert_between(work->progress, before, 1);
    }
    assert_ok(work->state == TASK_DONE, work->error);
    assert_true(work->progress == 1);
    task_destroy(work);
    return steps;
}

static bool matches(const char *name, const char *pattern) {
    const char *star = NULL, *retry = NULL;
    while (*name) {
        if (*pattern == '*') {
            star = ++pattern;
            retry = name;
        } else if (*pattern == *name) {
            pattern++, name++;
        } else if (star) {
            pattern = star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

static int visit_matching(const char *pattern, bool removing) {
    int folder_length = path_folder_length(pattern), count = 0;
    path_buffer name;
    snprintf(name.path, PATH_BYTES, "%.*s.", folder_length, pattern);
    DIR *folder = opendir(name.path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const char *leaf = entry->d_name;
        if (!leaf[strspn(leaf, ".")] || !matches(leaf, path_leaf(pattern)))
            continue;
        count++;
        snprintf(name.path, PATH_BYTES, "%.*s%s", folder_length, pattern, leaf);
        if (removing)
            remove(name.path);
    }
    if (folder)
        closedir(folder);
    return count;
}

int count_matching(const char *pattern) {
    return visit_matching(pattern, false);
}

int remove_matching(const char *pattern) {
    return visit_matching(pattern, true);
}

static folder_name scratch_folder;

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *where) {
    return kind == FTW_DP ? rmdir(path) : remove(path);
}

static void remove_scratch_folder(void) {
    if (chdir("..") == 0)
        nftw(scratch_folder.path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void enter_scratch_folder(void) {
#ifdef _WIN32
    const char *temporary = getenv("TEMP"), *variables[] = {"LOCALAPPDATA", "APPDATA"};
#else
    const char *temporary = "/tmp", *variables[] = {"XDG_STATE_HOME", "XDG_CONFIG_HOME"};
#endif
    snprintf(scratch_folder.path, sizeof scratch_folder.path, "%s" SEPARATOR "islet-test-%016llx",
             temporary, (unsigned long long)system_entropy());
    if (file_exists(scratch_folder.path) || !folder_make(&scratch_folder, NULL) ||
        chdir(scratch_folder.path) != 0)
        abort();
    static char settings[COUNT_OF(variables)][PATH_BYTES];
    for (int i = 0; i < COUNT_OF(variables); i++) {
        snprintf(settings[i], PATH_BYTES, "%s=%s", variables[i], scratch_folder.path);
        putenv(settings[i]);
    }
    atexit(remove_scratch_folder);
}
