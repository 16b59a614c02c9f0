/* A program written against release 1 of <islet/islet.h>, which uses every name in it. It must
 * compile and pass with each later release, so it asks only for what is promised: nothing here
 * depends on exact shades, the wording of messages, or the size of a struct of options. */
#include <islet/islet.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <dirent.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ---- What the compiler checks ---- */

#define HOLDS(condition) _Static_assert(condition, #condition)

/* Limits may widen. */
HOLDS(ISLET_MIN_SIZE <= 16 && ISLET_MAX_SIZE >= 4096);
HOLDS(ISLET_MIN_HEIGHT <= 8 && ISLET_MAX_HEIGHT >= 1024);
HOLDS(ISLET_MAX_RESOLUTION >= 16384 && ISLET_MAX_THREADS >= 256 && ISLET_MAX_SAMPLES >= 65536);
HOLDS(ISLET_MAX_BOXES >= 4096);
HOLDS(ISLET_MAX_POINTS >= 4096);

HOLDS(ISLET_OK == 0 && ISLET_ERROR_ARGUMENT == 1 && ISLET_ERROR_LIMIT == 2);
HOLDS(ISLET_ERROR_MEMORY == 3 && ISLET_ERROR_FILE == 4 && ISLET_ERROR_CORRUPT == 5);
HOLDS(ISLET_ERROR_GRAPHICS == 6);
HOLDS(ISLET_TERRAIN_ISLAND == 0 && ISLET_TERRAIN_EMPTY == 1);
HOLDS(ISLET_TERRAIN_RIDGES == 2 && ISLET_TERRAIN_ARCHES == 3);
HOLDS(ISLET_ADD == 0 && ISLET_CARVE == 1 && ISLET_PAINT == 2);
HOLDS(ISLET_SURFACE_BLOCKS == 0 && ISLET_SURFACE_MARCHING_CUBES == 1);
HOLDS(ISLET_SURFACE_DUAL_CONTOURING == 2);
HOLDS(ISLET_UP_USUAL == 0 && ISLET_UP_Y == 1 && ISLET_UP_Z == 2);
HOLDS(ISLET_ENCODING_AUTO == 0 && ISLET_ENCODING_GREY == 1);
HOLDS(ISLET_ENCODING_TERRAIN_RGB == 2 && ISLET_ENCODING_TERRARIUM == 3);

/* Each struct as it was released. Every field must keep its type and its place. */
typedef float released_field(const void *context, const float point[3]);

typedef struct {
    islet_status status;
    char message[1024];
} released_error;

typedef struct {
    int voxel[3], normal[3];
    float distance;
} released_hit;

typedef struct {
    released_field *field;
    const void *context;
    float min[3], max[3];
} released_shape;

typedef struct {
    float position[3], normal[3];
    uint32_t colour;
} released_vertex;

typedef struct {
    islet_vertex *vertices;
    size_t vertex_count;
    uint32_t *indices;
    size_t index_count;
} released_mesh;

typedef struct {
    float eye[3], target[3], fov;
} released_camera;

typedef struct {
    float centre[3], half_size[3];
    uint32_t colour;
} released_box;

typedef struct {
    float position[3], radius;
    uint32_t colour;
} released_point;

typedef struct {
    uint64_t seed;
    islet_terrain_kind kind;
    int size, height;
    float roughness;
} released_terrain_desc;

typedef struct {
    islet_surface surface;
    float scale;
    islet_up up;
    bool merge, bake_ao, sea;
    const char *colormap;
} released_export_desc;

typedef struct {
    int size, height;
    islet_encoding encoding;
    int raw_width, raw_depth;
    double sea_level;
    const char *colormap;
} released_load_desc;

typedef struct {
    int width, height;
    islet_camera camera;
    float hour;
    double seconds;
    float fog;
    islet_surface surface;
    bool clouds, shadows, antialias, wrap, transparent;
    int samples;
    float aperture;
    const islet_box *boxes;
    int box_count;
    const islet_point *points;
    int point_count;
} released_frame;

#define KEPT(name, field)                                                                       \
    _Static_assert(offsetof(islet_##name, field) == offsetof(released_##name, field) &&         \
                       __builtin_types_compatible_p(__typeof__(((islet_##name *)0)->field),     \
                                                    __typeof__(((released_##name *)0)->field)), \
                   "islet_" #name "." #field " has moved, or changed its type")

/* Programs make these by position, or hold arrays of them, so they cannot grow either. */
#define SAME_SIZE(name) HOLDS(sizeof(islet_##name) == sizeof(released_##name))

KEPT(error, status);
KEPT(error, message);
SAME_SIZE(error);
KEPT(hit, voxel);
KEPT(hit, normal);
KEPT(hit, distance);
SAME_SIZE(hit);
KEPT(shape, field);
KEPT(shape, context);
KEPT(shape, min);
KEPT(shape, max);
SAME_SIZE(shape);
KEPT(vertex, position);
KEPT(vertex, normal);
KEPT(vertex, colour);
SAME_SIZE(vertex);
KEPT(mesh, vertices);
KEPT(mesh, vertex_count);
KEPT(mesh, indices);
KEPT(mesh, index_count);
KEPT(camera, eye);
KEPT(camera, target);
KEPT(camera, fov);
SAME_SIZE(camera);
KEPT(box, centre);
KEPT(box, half_size);
KEPT(box, colour);
SAME_SIZE(box);
KEPT(point, position);
KEPT(point, radius);
KEPT(point, colour);
SAME_SIZE(point);

/* These come from a defaults function, and may gain fields at the end. */
KEPT(terrain_desc, seed);
KEPT(terrain_desc, kind);
KEPT(terrain_desc, size);
KEPT(terrain_desc, height);
KEPT(terrain_desc, roughness);
KEPT(export_desc, surface);
KEPT(export_desc, scale);
KEPT(export_desc, up);
KEPT(export_desc, merge);
KEPT(export_desc, bake_ao);
KEPT(export_desc, sea);
KEPT(export_desc, colormap);
KEPT(load_desc, size);
KEPT(load_desc, height);
KEPT(load_desc, encoding);
KEPT(load_desc, raw_width);
KEPT(load_desc, raw_depth);
KEPT(load_desc, sea_level);
KEPT(load_desc, colormap);
KEPT(frame, width);
KEPT(frame, height);
KEPT(frame, camera);
KEPT(frame, hour);
KEPT(frame, seconds);
KEPT(frame, fog);
KEPT(frame, surface);
KEPT(frame, clouds);
KEPT(frame, shadows);
KEPT(frame, antialias);
KEPT(frame, wrap);
KEPT(frame, transparent);
KEPT(frame, samples);
KEPT(frame, aperture);
KEPT(frame, boxes);
KEPT(frame, box_count);
KEPT(frame, points);
KEPT(frame, point_count);

/* ---- Helpers ---- */

enum { WIDTH = 96, HEIGHT = 64, PIXELS = WIDTH * HEIGHT, MIDDLE = HEIGHT / 2 * WIDTH + WIDTH / 2 };

static const uint32_t RED = 0xffff0000, GREEN = 0xff00ff00, BLUE = 0xff0000ff;

static islet_engine *engine;
static islet_error error;
static const char *stage = "start";
static int passed;

/* The first failure ends the program, since what follows builds on it. */
static void check(bool holds, const char *what, int line) {
    if (!holds) {
        printf("FAILED in %s, line %d: %s\nlast error: %s\n", stage, line, what, error.message);
        exit(EXIT_FAILURE);
    }
    passed++;
}

#define CHECK(condition) check(condition, #condition, __LINE__)

static bool error_is(islet_status status) {
    return error.status == status && error.message[0] && !strchr(error.message, '\n');
}

/* The call returns NULL or false, with that status and one line of message. */
#define REFUSED(call, status) \
    check((error = (islet_error){ISLET_OK, ""}, !(call) && error_is(status)), #call, __LINE__)

static bool near(float value, float wanted, float tolerance) {
    return fabsf(value - wanted) <= tolerance;
}

static void write_file(const char *path, const void *bytes, size_t count) {
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(bytes, 1, count, file) == count && fclose(file) == 0);
}

static bool file_has(const char *path, size_t offset, const char *bytes, size_t count) {
    char start[64];
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    size_t length = fread(start, 1, sizeof start, file);
    fclose(file);
    return length >= offset + count && memcmp(start + offset, bytes, count) == 0;
}

static bool size_is(const islet_world *world, int x, int y, int z) {
    int size[3];
    islet_world_size(world, size);
    return size[0] == x && size[1] == y && size[2] == z;
}

static int column_height(const islet_world *world, int x, int z) {
    int size[3];
    islet_world_size(world, size);
    while (size[1] > 0 && !islet_world_colour(world, x, size[1] - 1, z))
        size[1]--;
    return size[1];
}

static int count_voxels(const islet_world *world, uint32_t colour) {
    int size[3], count = 0;
    islet_world_size(world, size);
    for (int y = 0; y < size[1]; y++)
        for (int z = 0; z < size[2]; z++)
            for (int x = 0; x < size[0]; x++)
                count += islet_world_colour(world, x, y, z) == colour;
    return count;
}

/* A world of 32 a side that holds nothing but these edits. */
static islet_world *world_of(const char *lines) {
    islet_world *world = islet_world_create(engine, (const int[3]){32, 32, 32}, &error);
    CHECK(world && islet_world_apply(world, lines, &error));
    return world;
}

static islet_world *generate(const char *code) {
    islet_terrain_desc desc = islet_terrain_defaults();
    CHECK(islet_terrain_parse(code, &desc, &error));
    islet_world *world = islet_terrain_generate(engine, &desc, &error);
    CHECK(world);
    return world;
}

static uint64_t hash_and_destroy(islet_world *world) {
    CHECK(world);
    uint64_t hash = islet_world_hash(world);
    islet_world_destroy(world);
    return hash;
}

/* ---- Worlds ---- */

static void test_terrain(void) {
    stage = __func__;
    islet_terrain_desc desc = islet_terrain_defaults();
    CHECK(desc.kind == ISLET_TERRAIN_ISLAND && desc.size == 128 && desc.height == 0);
    CHECK(desc.roughness == 0.2f);
    desc.seed = 42;
    islet_world *world = islet_terrain_generate(engine, &desc, &error);
    CHECK(world && size_is(world, 128, 44, 128) && islet_world_sea_level(world) == 7);
    CHECK(hash_and_destroy(world) == 0xd35e8cbed994a580u);

    CHECK(islet_terrain_parse("7-ridges-s64-h40-r30", &desc, &error));
    CHECK(desc.seed == 7 && desc.kind == ISLET_TERRAIN_RIDGES && desc.size == 64);
    CHECK(desc.height == 40 && near(desc.roughness, 0.3f, 1e-6f));
    CHECK(hash_and_destroy(islet_terrain_generate(engine, &desc, NULL)) == 0x086c6822be7a9177u);
    CHECK(islet_terrain_parse("18446744073709551615-arches-s64", &desc, NULL));
    CHECK(desc.seed == UINT64_MAX && desc.kind == ISLET_TERRAIN_ARCHES);
    CHECK(hash_and_destroy(islet_terrain_generate(engine, &desc, NULL)) == 0xd623e62f004513d2u);

    desc.kind = ISLET_TERRAIN_EMPTY;
    desc.size = 16;
    desc.height = 8;
    world = islet_terrain_generate(engine, &desc, &error);
    CHECK(world && count_voxels(world, 0) == 16 * 8 * 16 && islet_world_sea_level(world) == 0);
    islet_world_destroy(world);

    desc.size = ISLET_MAX_SIZE + 1;
    REFUSED(islet_terrain_generate(engine, &desc, &error), ISLET_ERROR_LIMIT);
    REFUSED(islet_terrain_parse("not a code", &desc, &error), ISLET_ERROR_ARGUMENT);
    CHECK(!islet_terrain_parse("not a code", &desc, NULL));
}

static void test_queries(void) {
    stage = __func__;
    islet_world *world = islet_world_create(engine, (const int[3]){5, 6, 7}, &error);
    CHECK(world && size_is(world, 5, 6, 7) && islet_world_sea_level(world) == 0);
    CHECK(islet_world_apply(world, "add box 1 2 3 2 3 4 #123456", &error));
    CHECK(islet_world_colour(world, 1, 2, 3) == 0xff123456 && count_voxels(world, 0) == 209);
    CHECK(islet_world_colour(world, -1, 2, 3) == 0 && islet_world_colour(world, 1, 99, 3) == 0);

    const float above[3] = {1.5f, 10, 3.5f}, inside[3] = {1.5f, 2.5f, 3.5f}, down[3] = {0, -2, 0};
    islet_hit hit;
    CHECK(islet_world_cast(world, above, down, 100, &hit) && near(hit.distance, 3.5f, 1e-4f));
    CHECK(hit.voxel[0] == 1 && hit.voxel[1] == 2 && hit.voxel[2] == 3);
    CHECK(hit.normal[0] == 0 && hit.normal[1] == 1 && hit.normal[2] == 0);
    CHECK(islet_world_cast(world, inside, down, 100, &hit) && hit.distance == 0);
    CHECK(hit.normal[0] == 0 && hit.normal[1] == 0 && hit.normal[2] == 0);
    CHECK(!islet_world_cast(world, above, down, 3, &hit));
    CHECK(!islet_world_cast(world, above, (const float[3]){0, NAN, 0}, 100, &hit));
    islet_world_destroy(world);

    REFUSED(islet_world_create(engine, (const int[3]){1, ISLET_MAX_HEIGHT + 1, 1}, &error),
            ISLET_ERROR_LIMIT);
}

/* A ball in the middle of a world of 32. The context is its radius. */
static float ball(const void *context, const float point[3]) {
    float x = point[0] - 16, y = point[1] - 16, z = point[2] - 16;
    return *(const float *)context - sqrtf(x * x + y * y + z * z);
}

static void test_edits(void) {
    stage = __func__;
    float radius = 6;
    islet_shape shape = {ball, &radius, {-INFINITY, -INFINITY, -INFINITY}, {32, 32, INFINITY}};
    islet_world *world = world_of("");
    CHECK(islet_world_edit(world, ISLET_ADD, &shape, RED, &error));
    CHECK(count_voxels(world, RED) == 912);
    uint64_t whole = islet_world_hash(world);
    CHECK(hash_and_destroy(world_of("add sphere 16 16 16 6 #ff0000")) == whole);

    radius = 100;
    shape.min[1] = 16;
    CHECK(islet_world_edit(world, ISLET_PAINT, &shape, BLUE, &error));
    CHECK(count_voxels(world, RED) == 456 && count_voxels(world, BLUE) == 456);
    shape.max[0] = 16;
    islet_edit_mode mode = ISLET_CARVE;
    CHECK(islet_world_edit(world, mode, &shape, 0, &error));
    CHECK(count_voxels(world, RED) == 456 && count_voxels(world, BLUE) == 228);
    radius = NAN;
    REFUSED(islet_world_edit(world, ISLET_ADD, &shape, RED, &error), ISLET_ERROR_ARGUMENT);

    uint64_t before = islet_world_hash(world);
    CHECK(!islet_world_apply(world, "carve half-space 0 32 0\nadd nonsense", &error));
    CHECK(error.status != ISLET_OK && before != whole && hash_and_destroy(world) == before);

    /* X changes fastest, then Z, then Y. */
    float samples[3][4][2];
    for (int i = 0; i < 24; i++)
        samples[i / 8][i / 2 % 4][i % 2] = -1;
    samples[1][3][0] = 1;
    world = islet_world_create(engine, (const int[3]){2, 3, 4}, &error);
    CHECK(world && islet_world_edit_samples(world, ISLET_ADD, &samples[0][0][0], GREEN, &error));
    CHECK(islet_world_colour(world, 0, 1, 3) == GREEN && count_voxels(world, 0) == 23);
    islet_world_destroy(world);

    world = world_of("add box 15 0 15 17 30 17 #ff0000\nblast 16 10 16 4");
    CHECK(column_height(world, 16, 16) == 22);
    islet_world_destroy(world);
}

/* ---- Meshes ---- */

typedef struct survey {
    size_t triangles, translucent;
    float volume;       /* above 0 if the triangles are anticlockwise from outside */
    float max[3];       /* the far corner */
    float ball_error;   /* the farthest that a vertex lies from a ball of radius 6 */
    uint32_t least_red; /* of any vertex, from 0 to 255 */
} survey;

static survey survey_mesh(const islet_world *world, const islet_export_desc *desc) {
    islet_mesh *mesh = islet_mesh_create(world, desc, &error);
    CHECK(mesh && mesh->vertex_count > 0 && mesh->index_count % 3 == 0);
    survey out = {.triangles = mesh->index_count / 3, .least_red = 255};
    bool sound = true;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const islet_vertex *vertex = &mesh->vertices[i];
        const float *n = vertex->normal;
        sound = sound && near(n[0] * n[0] + n[1] * n[1] + n[2] * n[2], 1, 0.01f);
        for (int axis = 0; axis < 3; axis++)
            out.max[axis] = fmaxf(out.max[axis], vertex->position[axis]);
        out.ball_error = fmaxf(out.ball_error, fabsf(ball(&(float){6}, vertex->position)));
        out.translucent += vertex->colour >> 24 != 255;
        if ((vertex->colour >> 16 & 255) < out.least_red)
            out.least_red = vertex->colour >> 16 & 255;
    }
    for (size_t i = 0; i < mesh->index_count; i++)
        sound = sound && mesh->indices[i] < mesh->vertex_count;
    CHECK(sound);
    double volume = 0;
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        const float *a = mesh->vertices[mesh->indices[i]].position;
        const float *b = mesh->vertices[mesh->indices[i + 1]].position;
        const float *c = mesh->vertices[mesh->indices[i + 2]].position;
        for (int x = 0, y = 1, z = 2; x < 3; x++, y = z, z = (z + 1) % 3)
            volume += a[x] * ((double)b[y] * c[z] - (double)b[z] * c[y]);
    }
    out.volume = (float)(volume / 6);
    islet_mesh_destroy(mesh);
    return out;
}

static void test_block_meshes(void) {
    stage = __func__;
    islet_export_desc desc = islet_export_defaults();
    CHECK(desc.surface == ISLET_SURFACE_BLOCKS && desc.scale == 1 && desc.up == ISLET_UP_USUAL);
    CHECK(desc.merge && !desc.bake_ao && !desc.sea && !desc.colormap);
    islet_world *world = world_of("add box 0 0 0 2 3 4 #ff0000");
    survey box = survey_mesh(world, NULL);
    CHECK(box.triangles == 12 && near(box.volume, 24, 0.01f) && box.least_red == 255);
    CHECK(box.max[0] == 2 && box.max[1] == 3 && box.max[2] == 4);

    desc.merge = false;
    desc.scale = 2;
    desc.up = ISLET_UP_Y;
    box = survey_mesh(world, &desc);
    CHECK(box.triangles == 104 && near(box.volume, 192, 0.01f) && box.max[1] == 6);
    desc.up = ISLET_UP_Z;
    box = survey_mesh(world, &desc);
    CHECK(near(box.volume, 192, 0.01f) && box.max[1] == 64 && box.max[2] == 6);

    CHECK(islet_world_apply(world, "add box 0 0 0 8 1 8 #ff0000", &error));
    CHECK(survey_mesh(world, &desc).least_red == 255);
    desc.bake_ao = true;
    CHECK(survey_mesh(world, &desc).least_red < 255);
    desc.scale = -1;
    CHECK(!islet_mesh_create(world, &desc, NULL));
    islet_world_destroy(world);

    world = generate("42-s32");
    desc = islet_export_defaults();
    CHECK(survey_mesh(world, &desc).translucent == 0);
    desc.sea = true;
    CHECK(survey_mesh(world, &desc).translucent > 0);
    islet_world_destroy(world);
}

static void test_smooth_meshes(void) {
    stage = __func__;
    islet_world *world = world_of("");
    CHECK(islet_world_smooth(world, &error));
    CHECK(islet_world_apply(world, "add sphere 16 16 16 6 #ff0000", &error));
    islet_export_desc desc = islet_export_defaults();
    CHECK(survey_mesh(world, &desc).ball_error > 0.5f);
    desc.surface = ISLET_SURFACE_MARCHING_CUBES;
    survey marched = survey_mesh(world, &desc);
    CHECK(marched.ball_error < 0.05f && near(marched.volume, 905, 25));
    desc.surface = ISLET_SURFACE_DUAL_CONTOURING;
    survey dual = survey_mesh(world, &desc);
    CHECK(dual.ball_error < 0.1f && near(dual.volume, 905, 25) && dual.volume != marched.volume);
    islet_world_destroy(world);
}

/* ---- Files ---- */

static void test_exports(void) {
    stage = __func__;
    islet_world *world = generate("42-s32");
    CHECK(islet_world_export(world, "a.islet", NULL, &error));
    islet_world *loaded = islet_world_load(engine, "a.islet", NULL, &error);
    CHECK(loaded && islet_world_sea_level(loaded) == islet_world_sea_level(world));
    CHECK(hash_and_destroy(loaded) == islet_world_hash(world));
    CHECK(islet_world_export(world, "a.glb", NULL, &error) && file_has("a.glb", 0, "glTF", 4));
    CHECK(islet_world_export(world, "a.ply", NULL, &error) && file_has("a.ply", 0, "ply\n", 4));
    CHECK(islet_world_export(world, "a.obj", NULL, &error) && access("a.mtl", R_OK) == 0);
    REFUSED(islet_world_export(world, "a.unknown", NULL, &error), ISLET_ERROR_ARGUMENT);
    REFUSED(islet_world_export(world, "absent/a.islet", NULL, &error), ISLET_ERROR_FILE);
    islet_world_destroy(world);

    CHECK(truncate("a.islet", 100) == 0);
    REFUSED(islet_world_load(engine, "a.islet", NULL, &error), ISLET_ERROR_CORRUPT);
    REFUSED(islet_world_load(engine, "absent.islet", NULL, &error), ISLET_ERROR_FILE);

    world = islet_world_create(engine, (const int[3]){6, 9, 4}, &error);
    CHECK(world && islet_world_apply(world, "add box 0 0 0 6 2 4 #ff0000", &error));
    CHECK(islet_world_apply(world, "add box 1 0 2 2 9 3 #0000ff", &error));
    uint64_t hash = islet_world_hash(world);
    CHECK(islet_world_export(world, "a.stl", NULL, &error) && access("a.stl", R_OK) == 0);
    CHECK(islet_world_export(world, "a.vox", NULL, &error) && file_has("a.vox", 0, "VOX ", 4));
    CHECK(hash_and_destroy(islet_world_load(engine, "a.vox", NULL, &error)) == hash);

    islet_export_desc writing = islet_export_defaults();
    writing.colormap = "colours.png";
    CHECK(islet_world_export(world, "heights.png", &writing, &error));
    islet_world_destroy(world);
    islet_load_desc reading = islet_load_defaults();
    reading.height = 9;
    reading.sea_level = -1;
    reading.colormap = "colours.png";
    world = islet_world_load(engine, "heights.png", &reading, &error);
    CHECK(world && column_height(world, 1, 2) == 9 && column_height(world, 2, 1) == 2);
    CHECK(islet_world_colour(world, 1, 8, 2) == BLUE && islet_world_colour(world, 2, 1, 1) == RED);
    islet_world_destroy(world);
}

/* Whether the eastern of two columns is the higher. */
static bool rises_eastward(const char *path, const islet_load_desc *desc) {
    islet_world *world = islet_world_load(engine, path, desc, &error);
    CHECK(world);
    bool rises = column_height(world, 1, 0) > column_height(world, 0, 0);
    islet_world_destroy(world);
    return rises;
}

static int sea_level_of(const char *path, const islet_load_desc *desc) {
    islet_world *world = islet_world_load(engine, path, desc, &error);
    CHECK(world);
    int level = islet_world_sea_level(world);
    islet_world_destroy(world);
    return level;
}

static void test_heightmaps(void) {
    stage = __func__;
    islet_load_desc desc = islet_load_defaults();
    CHECK(desc.size == 0 && desc.height == 0 && desc.encoding == ISLET_ENCODING_AUTO);
    CHECK(desc.raw_width == 0 && desc.raw_depth == 0 && isnan(desc.sea_level) && !desc.colormap);

    unsigned char ramp[4][8][2];
    for (int i = 0; i < 32; i++)
        memset(ramp[i / 8][i % 8], 1 + i % 8, 2);
    write_file("ramp.r16", ramp, sizeof ramp);
    CHECK(!islet_world_load(engine, "ramp.r16", &desc, NULL));
    desc.raw_width = 8;
    desc.raw_depth = 4;
    desc.size = 16;
    desc.height = 20;
    desc.sea_level = 1000;
    islet_world *world = islet_world_load(engine, "ramp.r16", &desc, &error);
    CHECK(world);
    int size[3];
    islet_world_size(world, size);
    CHECK(size[0] == 16 && size[1] >= 20 && size[2] == 8 && islet_world_sea_level(world) > 0);
    CHECK(column_height(world, 0, 0) < 5 && column_height(world, 15, 0) >= 20);
    islet_world_destroy(world);

    /* Two pixels of a TGA, as blue, green and red. The west is the brighter, and the east is the
     * higher in both encodings: above the sea in Terrain-RGB, and below it in Terrarium. */
    static const unsigned char tga[] = {0, 0, 2, 0, 0,  0,    0, 0,   0, 0, 0, 0,
                                        2, 0, 1, 0, 24, 0x20, 0, 200, 1, 0, 4, 2};
    write_file("two.tga", tga, sizeof tga);
    desc = islet_load_defaults();
    desc.height = 20;
    CHECK(!islet_world_load(engine, "two.tga", &desc, NULL));
    desc.encoding = ISLET_ENCODING_GREY;
    CHECK(!rises_eastward("two.tga", &desc));
    desc.encoding = ISLET_ENCODING_TERRAIN_RGB;
    CHECK(rises_eastward("two.tga", &desc) && sea_level_of("two.tga", &desc) == 0);
    desc.encoding = ISLET_ENCODING_TERRARIUM;
    CHECK(rises_eastward("two.tga", &desc) && sea_level_of("two.tga", &desc) > 0);
}

/* ---- Pictures ---- */

typedef enum renderer_kind { VOXELSPACE, RAYTRACE, OPENGL } renderer_kind;

static uint32_t pixels[PIXELS];

/* A red cube of 8 a side, a little above the middle of the picture and 20 from the eye. */
#define CUBE "add box 12 14 12 20 22 20 #ff0000"

static islet_frame facing_cube(const islet_world *world) {
    islet_frame frame = islet_frame_defaults(world, WIDTH, HEIGHT);
    frame.camera = (islet_camera){{16, 16, 40}, {16, 16, 20}, 45};
    frame.hour = 12;
    frame.fog = 0;
    return frame;
}

/* Whether the channel that is full in a primary colour is the pixel's strongest. */
static bool looks(uint32_t pixel, uint32_t primary) {
    uint32_t r = pixel >> 16 & 255, g = pixel >> 8 & 255, b = pixel & 255;
    return primary == RED ? r > g && r > b : primary == GREEN ? g > r && g > b : b > r && b > g;
}

static void draw(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame) {
    memset(pixels, 0, sizeof pixels);
    CHECK(islet_render(renderer, scene, frame, pixels, &error));
}

static bool differ(islet_renderer *renderer, islet_scene *scene, const islet_frame *one,
                   const islet_frame *other) {
    static uint32_t first[PIXELS];
    draw(renderer, scene, one);
    memcpy(first, pixels, sizeof first);
    draw(renderer, scene, other);
    return memcmp(first, pixels, sizeof first) != 0;
}

static void test_drawing(islet_renderer *renderer) {
    islet_world *world = world_of(CUBE);
    islet_scene *scene = islet_scene_create(world, &error);
    CHECK(scene);
    islet_frame frame = facing_cube(world);
    draw(renderer, scene, &frame);
    CHECK(looks(pixels[MIDDLE], RED) && pixels[MIDDLE] >> 24 == 255 && pixels[0] >> 24 == 255);
    frame.transparent = true;
    draw(renderer, scene, &frame);
    CHECK(pixels[0] >> 24 == 0 && pixels[MIDDLE - 16 * WIDTH] >> 24 == 255);
    CHECK(pixels[MIDDLE + 16 * WIDTH] >> 24 == 0);

    static float distances[PIXELS];
    CHECK(islet_render_depth(renderer, scene, &frame, distances, &error));
    CHECK(near(distances[MIDDLE], 20, 0.5f) && distances[0] == 0);
    CHECK(distances[MIDDLE - 16 * WIDTH] > 20 && distances[MIDDLE + 16 * WIDTH] == 0);

    remove("picture.png");
    CHECK(islet_render_png(renderer, scene, &frame, "picture.png", &error));
    CHECK(file_has("picture.png", 1, "PNG", 3));
    CHECK(file_has("picture.png", 16, (const char[]){0, 0, 0, WIDTH, 0, 0, 0, HEIGHT}, 8));
    REFUSED(islet_render_png(renderer, scene, &frame, "absent/a.png", &error), ISLET_ERROR_FILE);

    frame = facing_cube(world);
    frame.boxes = &(islet_box){{16, 16, 25}, {1, 1, 1}, GREEN};
    frame.box_count = 1;
    draw(renderer, scene, &frame);
    CHECK(looks(pixels[MIDDLE], GREEN));
    frame.points = &(islet_point){{16, 16, 30}, 1, BLUE};
    frame.point_count = 1;
    draw(renderer, scene, &frame);
    CHECK(looks(pixels[MIDDLE], BLUE));

    /* A scene follows its world's edits. */
    frame = facing_cube(world);
    CHECK(islet_world_apply(world, "paint half-space 0 32 0 #00ff00", &error));
    draw(renderer, scene, &frame);
    CHECK(looks(pixels[MIDDLE], GREEN));
    frame.width = 0;
    CHECK(!islet_render(renderer, scene, &frame, pixels, NULL));
    islet_scene_destroy(scene);
    islet_world_destroy(world);
}

/* With this one field changed from `usual`, the picture is another. */
#define SHOWS(field, value)                    \
    (changed = usual, changed.field = (value), \
     check(differ(renderer, scene, &usual, &changed), #field " shows", __LINE__))

static void test_settings(islet_renderer *renderer, renderer_kind kind) {
    islet_world *world = generate("42-s64");
    islet_scene *scene = islet_scene_create(world, &error);
    CHECK(scene);
    islet_frame usual = islet_frame_defaults(world, WIDTH, HEIGHT), changed;
    CHECK(usual.width == WIDTH && usual.height == HEIGHT && usual.camera.fov == 45);
    CHECK(usual.camera.eye[1] > usual.camera.target[1] && usual.hour == 16 && usual.fog == 1);
    CHECK(usual.surface == ISLET_SURFACE_BLOCKS && usual.clouds && usual.shadows);
    CHECK(!usual.wrap && !usual.transparent && usual.samples == 0 && usual.aperture == 0);
    CHECK(usual.box_count == 0 && usual.point_count == 0);
    CHECK(!differ(renderer, scene, &usual, &usual));
    SHOWS(camera.fov, 20);
    SHOWS(hour, 0);
    SHOWS(seconds, usual.seconds + 10.3);
    SHOWS(fog, 50);
    SHOWS(shadows, false);
    if (kind == VOXELSPACE)
        SHOWS(wrap, true);
    if (kind == OPENGL) {
        SHOWS(antialias, !usual.antialias);
        SHOWS(surface, ISLET_SURFACE_MARCHING_CUBES);
        SHOWS(surface, ISLET_SURFACE_DUAL_CONTOURING);
    }
    if (kind == RAYTRACE) {
        SHOWS(samples, 2);
        usual.samples = 2;
        SHOWS(aperture, 10);
        usual.samples = 0;
    }
    usual.camera = (islet_camera){{32, 30, 100}, {32, 50, 32}, 100};
    SHOWS(clouds, false);
    islet_scene_destroy(scene);
    islet_world_destroy(world);
}

static void test_renderer(islet_renderer *renderer, renderer_kind kind) {
    stage = (const char *[]){"Voxel Space", "the ray tracer", "OpenGL"}[kind];
    CHECK(renderer);
    test_drawing(renderer);
    test_settings(renderer, kind);
    islet_renderer_destroy(renderer);
}

/* ---- In a program's own OpenGL context ---- */

#define GL(type, name) ((type)eglGetProcAddress(#name))

static EGLDisplay open_context(void) {
    static const EGLint wanted[] = {EGL_CONTEXT_MAJOR_VERSION,
                                    3,
                                    EGL_CONTEXT_MINOR_VERSION,
                                    3,
                                    EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                    EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                    EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    CHECK(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
    CHECK(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    return display;
}

/* It is larger than the picture. */
static GLuint bind_new_framebuffer(void) {
    GLuint framebuffer, buffers[2];
    GL(PFNGLGENFRAMEBUFFERSPROC, glGenFramebuffers)(1, &framebuffer);
    GL(PFNGLBINDFRAMEBUFFERPROC, glBindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
    GL(PFNGLGENRENDERBUFFERSPROC, glGenRenderbuffers)(2, buffers);
    PFNGLRENDERBUFFERSTORAGEPROC store = GL(PFNGLRENDERBUFFERSTORAGEPROC, glRenderbufferStorage);
    PFNGLFRAMEBUFFERRENDERBUFFERPROC attach =
        GL(PFNGLFRAMEBUFFERRENDERBUFFERPROC, glFramebufferRenderbuffer);
    for (int i = 0; i < 2; i++) {
        GL(PFNGLBINDRENDERBUFFERPROC, glBindRenderbuffer)(GL_RENDERBUFFER, buffers[i]);
        store(GL_RENDERBUFFER, i ? GL_DEPTH_COMPONENT24 : GL_RGBA8, 2 * WIDTH, 2 * HEIGHT);
        attach(GL_FRAMEBUFFER, i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
               buffers[i]);
    }
    return framebuffer;
}

static GLint gl_state(GLenum name, int index) {
    GLint values[4] = {0};
    GL(PFNGLGETINTEGERVPROC, glGetIntegerv)(name, values);
    return values[index];
}

static void test_own_framebuffer(void) {
    stage = __func__;
    islet_renderer *renderer = islet_renderer_create_gl(engine, eglGetProcAddress, &error);
    islet_world *world = world_of(CUBE);
    islet_scene *scene = islet_scene_create(world, &error);
    CHECK(renderer && scene);
    islet_frame frame = facing_cube(world);
    GLint framebuffer = (GLint)bind_new_framebuffer();
    GL(PFNGLENABLEPROC, glEnable)(GL_BLEND);
    GL(PFNGLENABLEPROC, glEnable)(GL_SCISSOR_TEST);
    float to_clip[16];
    CHECK(islet_render_gl(renderer, scene, &frame, to_clip, &error));

    CHECK(gl_state(GL_DRAW_FRAMEBUFFER_BINDING, 0) == framebuffer);
    CHECK(gl_state(GL_READ_FRAMEBUFFER_BINDING, 0) == framebuffer);
    CHECK(gl_state(GL_VIEWPORT, 2) == WIDTH && gl_state(GL_VIEWPORT, 3) == HEIGHT);
    CHECK(!gl_state(GL_BLEND, 0) && !gl_state(GL_SCISSOR_TEST, 0) && !gl_state(GL_DEPTH_TEST, 0));
    CHECK(!gl_state(GL_CULL_FACE, 0) && !gl_state(GL_CURRENT_PROGRAM, 0));
    CHECK(!gl_state(GL_VERTEX_ARRAY_BINDING, 0) && !gl_state(GL_ARRAY_BUFFER_BINDING, 0));
    CHECK(gl_state(GL_ACTIVE_TEXTURE, 0) == GL_TEXTURE0);

    /* The camera's target is on the cube: the matrix takes it to the middle, at the depth drawn. */
    const float *target = frame.camera.target;
    float clip[4], depth = 0;
    for (int row = 0; row < 4; row++)
        clip[row] = to_clip[row] * target[0] + to_clip[4 + row] * target[1] +
                    to_clip[8 + row] * target[2] + to_clip[12 + row];
    CHECK(clip[3] > 0 && near(clip[0], 0, 0.01f) && near(clip[1], 0, 0.01f));
    PFNGLREADPIXELSPROC read_pixels = GL(PFNGLREADPIXELSPROC, glReadPixels);
    read_pixels(WIDTH / 2, HEIGHT / 2, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
    CHECK(near(depth, 0.5f + 0.5f * clip[2] / clip[3], 1e-4f));
    read_pixels(0, 0, WIDTH, HEIGHT, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, pixels);
    CHECK(looks(pixels[MIDDLE], RED) && looks(pixels[MIDDLE + 16 * WIDTH], RED));
    CHECK(islet_render_gl(renderer, scene, &frame, NULL, NULL));
    CHECK(GL(PFNGLGETERRORPROC, glGetError)() == GL_NO_ERROR);
    islet_renderer_destroy(renderer);

    renderer = islet_renderer_create_raytrace(engine, &error);
    REFUSED(islet_render_gl(renderer, scene, &frame, NULL, &error), ISLET_ERROR_ARGUMENT);
    islet_renderer_destroy(renderer);
    islet_scene_destroy(scene);
    islet_world_destroy(world);
}

static islet_gl_function no_function(const char *name) {
    (void)name;
    return NULL;
}

static void test_opengl(void) {
    stage = __func__;
    islet_gl_loader loader = no_function;
    REFUSED(islet_renderer_create_gl(engine, loader, &error), ISLET_ERROR_GRAPHICS);
    EGLDisplay display = open_context();
    test_renderer(islet_renderer_create_gl(engine, eglGetProcAddress, &error), OPENGL);
    test_own_framebuffer();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
}

/* ---- The whole run, in a scratch folder ---- */

static char scratch[4096];

static void remove_scratch(void) {
    DIR *folder = opendir(scratch);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(scratch);
}

int main(void) {
    const char *temporary = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/islet-compat-XXXXXX",
             temporary && temporary[0] == '/' ? temporary : P_tmpdir);
    CHECK(mkdtemp(scratch) && atexit(remove_scratch) == 0 && chdir(scratch) == 0);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);

    engine = islet_engine_create(0, NULL);
    CHECK(engine);
    islet_engine_destroy(engine);
    CHECK(!islet_engine_create(ISLET_MAX_THREADS + 1, NULL));
    engine = islet_engine_create(2, &error);
    CHECK(engine);

    test_terrain();
    test_queries();
    test_edits();
    test_block_meshes();
    test_smooth_meshes();
    test_exports();
    test_heightmaps();
    test_renderer(islet_renderer_create_voxelspace(engine, &error), VOXELSPACE);
    test_renderer(islet_renderer_create_raytrace(engine, &error), RAYTRACE);
    test_opengl();
    islet_engine_destroy(engine);

    islet_renderer_destroy(NULL);
    islet_scene_destroy(NULL);
    islet_mesh_destroy(NULL);
    islet_world_destroy(NULL);
    islet_engine_destroy(NULL);
    printf("%d passed, with Islet " ISLET_VERSION "\n", passed);
    return EXIT_SUCCESS;
}
