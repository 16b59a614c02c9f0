/* .glb, .obj and .ply, read back plainly. test_mesh_readers.sh gives them to other programs. */
#include "support/support.h"

#include "base/os/file.h"
#include "io/export.h"
#include "io/mesh_export/mtl.h"
#include "io/mesh_export/submesh_stream.h"
#include "io/mesh_export/writers.h"
#include "io/reader.h"
#include "io/writer.h"
#include "world/world.h"

#include <cjson/cJSON.h>

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef _WIN32
#include <sys/wait.h>
#endif

#define NAME "test_mesh_files"

/* ---- Reading ---- */

typedef struct corner {
    vec3s position, normal, colour; /* sRGB, from 0 to 255 */
} corner;

typedef struct model {
    allocator *memory;
    int tile;
    float overhang;
    LIST(corner) vertices;
    LIST(corner) corners; /* three for each triangle */
} model;

static void add_corner(model *self, size_t index) {
    assert_true(index < self->vertices.count);
    assert_true(APPEND(self->memory, self->corners, self->vertices.items[index]));
}

static corner read_shape(reader *in) {
    corner next = {0};
    assert_true(reader_remaining(in) >= 24);
    memcpy(next.position.raw, read_bytes(in, 12), 12);
    memcpy(next.normal.raw, read_bytes(in, 12), 12);
    return next;
}

static vec3s to_srgb(vec3s colour) {
    for (int i = 0; i < 3; i++) {
        double linear = colour.raw[i];
        double shown = linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
        colour.raw[i] = (float)(255 * shown);
    }
    return colour;
}

static const cJSON *item(const cJSON *json, const char *list, int number) {
    const cJSON *found = cJSON_GetArrayItem(cJSON_GetObjectItem(json, list), number);
    if (!found)
        give_up(list, "has no such item");
    return found;
}

/* 0 if it is not there. */
static int number_in(const cJSON *object, const char *key) {
    const cJSON *found = cJSON_GetObjectItem(object, key);
    return found ? found->valueint : 0;
}

typedef struct gltf {
    cJSON *json;
    reader binary;
} gltf;

/* Copies the first `bytes` of one element of an accessor. */
static void read_element(const gltf *file, const cJSON *accessor, int index, void *out, int bytes) {
    const cJSON *view = item(file->json, "bufferViews", number_in(accessor, "bufferView"));
    int stride = max_int(number_in(view, "byteStride"), bytes);
    int at = number_in(accessor, "byteOffset") + index * stride;
    assert_true(index < number_in(accessor, "count") &&
                at + bytes <= number_in(view, "byteLength"));
    memcpy(out, reader_rest(&file->binary) + number_in(view, "byteOffset") + at, (size_t)bytes);
}

/* Its stated bounds must be exactly those of its triangles. */
static void read_primitive(model *self, const gltf *file, const cJSON *primitive) {
    const cJSON *attributes = cJSON_GetObjectItem(primitive, "attributes");
    const cJSON *indices = item(file->json, "accessors", number_in(primitive, "indices"));
    const cJSON *positions = item(file->json, "accessors", number_in(attributes, "POSITION"));
    const cJSON *normals = item(file->json, "accessors", number_in(attributes, "NORMAL"));
    const cJSON *colours = item(file->json, "accessors", number_in(attributes, "COLOR_0"));
    assert_int_equal(number_in(colours, "componentType"), 5126); /* floats, for Godot 3 */
    vec3s min = glms_vec3_broadcast(INFINITY), max = glms_vec3_broadcast(-INFINITY);
    for (int i = 0, index; i < number_in(indices, "count"); i++) {
        corner next;
        read_element(file, indices, i, &index, 4);
        read_element(file, positions, index, next.position.raw, 12);
        read_element(file, normals, index, next.normal.raw, 12);
        read_element(file, colours, index, next.colour.raw, 12);
        next.colour = to_srgb(next.colour);
        assert_true(APPEND(self->memory, self->corners, next));
        min = glms_vec3_minv(min, next.position);
        max = glms_vec3_maxv(max, next.position);
    }
    for (int i = 0; i < 3; i++)
        assert_true(item(positions, "min", i)->valuedouble == min.raw[i] &&
                    item(positions, "max", i)->valuedouble == max.raw[i]);
}

/* A tile's name says where it is. A smooth triangle may reach a little outside. */
static void check_tile(const model *self, const char *name, size_t first) {
    char *end = strchr(name, '_');
    assert_int_equal(end != NULL, self->tile > 0);
    for (int axis = 0; end && axis < 3; axis += 2) {
        float low = (float)(strtol(end + 1, &end, 10) * self->tile);
        for (size_t i = first; i < self->corners.count; i++)
            assert_between(self->corners.items[i].position.raw[axis] - low, -self->overhang,
                           (float)self->tile + self->overhang);
    }
}

static void read_glb(model *self, reader *in) {
    reader_skip(in, 8);
    assert_int_equal(read_u32le(in), in->end);
    uint32_t length = read_u32le(in);
    gltf file = {.json = cJSON_ParseWithLength((const char *)reader_rest(in) + 4, length)};
    reader_skip(in, 4 + length + 8);
    file.binary = read_slice(in, number_in(item(file.json, "buffers", 0), "byteLength"));
    const cJSON *node, *primitive;
    const char *last_name = "";
    cJSON_ArrayForEach(node, cJSON_GetObjectItem(file.json, "nodes")) {
        const cJSON *mesh = item(file.json, "meshes", number_in(node, "mesh"));
        const char *name = cJSON_GetObjectItem(node, "name")->valuestring;
        size_t first = self->corners.count;
        cJSON_ArrayForEach(primitive, cJSON_GetObjectItem(mesh, "primitives"))
            read_primitive(self, &file, primitive);
        check_tile(self, name, first);
        assert_string_not_equal(name, last_name);
        last_name = name;
    }
    cJSON_Delete(file.json);
}

static const char *after(const void *text, const char *words) {
    const char *found = strstr(text, words);
    if (!found)
        give_up(words, "is not in the file");
    return found + strlen(words);
}

static void read_ply(model *self, reader *in) {
    const char *text = (const char *)in->bytes;
    bool has_alpha = strstr(text, "uchar alpha") != NULL;
    reader_skip(in, after(text, "end_header\n") - text);
    for (long i = strtol(after(text, "element vertex"), NULL, 10); i > 0; i--) {
        corner next = read_shape(in);
        for (int channel = 0; channel < 3; channel++)
            next.colour.raw[channel] = read_u8(in);
        reader_skip(in, has_alpha);
        assert_true(APPEND(self->memory, self->vertices, next));
    }
    for (long i = strtol(after(text, "element face"), NULL, 10); i > 0; i--) {
        assert_int_equal(read_u8(in), 3);
        for (int k = 0; k < 3; k++)
            add_corner(self, read_u32le(in));
    }
}

/* With a zero after it. */
static reader read_whole(allocator *memory, const char *path) {
    uint8_t *bytes;
    size_t size;
    islet_error error;
    assert_ok(file_read(memory, path, SIZE_MAX, &bytes, &size, &error), error);
    assert_true(RESERVE(memory, bytes, size + 1));
    bytes[size] = 0;
    return reader_of(bytes, size);
}

static vec3s parse_triple(const char *text, float scale, char **end) {
    vec3s found;
    for (int i = 0; i < 3; i++, text = *end)
        found.raw[i] = strtof(text, end) * scale;
    return found;
}

/* A vertex's colour counts if it has one, and else the material's. */
static void read_obj(model *self, reader *in) {
    reader library = read_whole(self->memory, NAME ".mtl");
    LIST(vec3s) normals = {0};
    vec3s paint = {0};
    for (char *rest, *end, *line = strtok_r((char *)in->bytes, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        if (strncmp(line, "usemtl ", 7) == 0)
            paint = to_srgb(parse_triple(after(after(library.bytes, line + 7), "Kd"), 1, &end));
        if (strncmp(line, "vn ", 3) == 0)
            assert_true(APPEND(self->memory, normals, parse_triple(line + 2, 1, &end)));
        if (strncmp(line, "v ", 2) == 0) {
            corner next = {parse_triple(line + 1, 1, &end), .colour = {{-1, -1, -1}}};
            next.colour = *end ? parse_triple(end, 255, &end) : next.colour;
            assert_true(APPEND(self->memory, self->vertices, next));
        }
        for (end = line + 1; line[0] == 'f' && *end;) {
            add_corner(self, strtoul(end, &end, 10) - 1);
            corner *last = &self->corners.items[self->corners.count - 1];
            size_t normal = strtoul(end + 2, &end, 10) - 1;
            if (normal >= normals.count)
                give_up(line, "has no such normal");
            last->normal = normals.items[normal];
            last->colour = last->colour.x < 0 ? paint : last->colour;
        }
    }
    reader_skip(in, in->end);
    memory_free(normals.items);
    memory_free((void *)library.bytes);
}

typedef struct format {
    const char *path;
    bool (*save)(const islet_world *, const islet_export_desc *, const char *, task *,
                 islet_error *);
    void (*read)(model *, reader *);
} format;

static const format formats[] = {{NAME ".glb", glb_save, read_glb},
                                 {NAME ".ply", ply_save, read_ply},
                                 {NAME ".obj", obj_save, read_obj}};

#define FOR_EACH_FORMAT(kind) \
    for (const format *kind = formats; kind < formats + COUNT_OF(formats); kind++)

static const islet_export_desc plain = {.scale = 1, .merge = true};

/* ---- Measuring ---- */

typedef struct measures {
    size_t triangles;
    double area, volume, centre[3];
    double colour[3], facing; /* means over the area; `facing` is 1 where normals are the faces' */
} measures;

static void measure_triangle(const corner at[3], measures *sum) {
    vec3s cross = glms_vec3_cross(glms_vec3_sub(at[1].position, at[0].position),
                                  glms_vec3_sub(at[2].position, at[0].position));
    double area = glms_vec3_norm(cross) / 2, volume = glms_vec3_dot(cross, at[0].position) / 6;
    sum->triangles++;
    sum->area += area;
    sum->volume += volume;
    for (int k = 0; k < 3; k++) {
        assert_between(glms_vec3_norm(at[k].normal), 0.9998, 1.0002);
        sum->facing += glms_vec3_dot(cross, at[k].normal) / 6;
        for (int i = 0; i < 3; i++) {
            sum->centre[i] += volume * at[k].position.raw[i] / 4;
            sum->colour[i] += area * at[k].colour.raw[i] / 3;
        }
    }
}

static model read_model(allocator *memory, const format *kind, islet_export_desc desc) {
    model found = {.memory = memory, desc.tile, desc.surface == ISLET_SURFACE_BLOCKS ? 0 : 2};
    reader in = read_whole(memory, kind->path);
    kind->read(&found, &in);
    assert_true(reader_remaining(&in) == 0 && !in.overrun);
    memory_free(found.vertices.items);
    memory_free((void *)in.bytes);
    return found;
}

static measures measure_file(allocator *memory, const format *kind, islet_export_desc desc) {
    model found = read_model(memory, kind, desc);
    measures sum = {0};
    for (size_t i = 0; i < found.corners.count; i += 3)
        measure_triangle(&found.corners.items[i], &sum);
    for (int i = 0; i < 3; i++) {
        sum.centre[i] /= sum.volume;
        sum.colour[i] /= sum.area;
    }
    sum.facing /= sum.area;
    memory_free(found.corners.items);
    return sum;
}

static measures exported(const islet_world *world, const format *kind, islet_export_desc desc) {
    islet_error error;
    assert_ok(kind->save(world, &desc, kind->path, NULL, &error), error);
    return measure_file(&world->engine->memory, kind, desc);
}

static measures measure_voxels(const islet_world *world) {
    measures sum = {.area = (double)world_count_exposed_faces(world),
                    .volume = (double)world_count_solid(world)};
    FOR_EACH_CELL (at, world_region(world)) {
        uint32_t colour = islet_world_colour(world, at.x, at.y, at.z);
        int faces = 0;
        for (int face = 0; colour && face < FACE_COUNT; face++)
            faces += world_get(world, cell_add(at, face_normal(face))) == AIR;
        for (int i = 0; colour && i < 3; i++) {
            sum.centre[i] += (at.axis[i] + 0.5) / sum.volume;
            sum.colour[i] += faces * (double)(colour >> (16 - 8 * i) & 255) / sum.area;
        }
    }
    return sum;
}

/* ---- Shapes and colours ---- */

static islet_world *new_lopsided(islet_engine *engine) {
    islet_world *world = new_world(engine, CELL(70, 40, 50));
    world->is_smooth = true;
    apply(world, "add box 2 0 3 66 8 12 #c86432\nadd box 2 0 3 10 36 12 #030a80\n"
                 "add sphere 14.2 11.1 22.3 10.6 #20e0f0");
    return world;
}

/* `slack` is a share. */
static void assert_matches(measures found, measures voxels, islet_export_desc desc, double slack) {
    const double *at = voxels.centre, turned[3] = {at[0], 50 - at[2], at[1]};
    assert_between(found.volume / pow(desc.scale, 3) / voxels.volume, 1 - slack, 1 + slack);
    assert_between(found.area / pow(desc.scale, 2) / voxels.area, 1 - 10 * slack, 1 + slack);
    assert_between(found.facing, 1 - slack, 1.001);
    for (int i = 0; i < 3; i++) {
        double centre = (desc.up == ISLET_UP_Z ? turned : at)[i];
        assert_between(found.centre[i] / desc.scale / centre, 1 - slack, 1 + slack);
        assert_between(found.colour[i] - voxels.colour[i], -0.04 - 600 * slack, 0.04 + 600 * slack);
    }
}

static void each_surface_has_the_voxels_shape_and_colour(void **state) {
    islet_world *world = new_lopsided(*state);
    measures voxels = measure_voxels(world);
    FOR_EACH_FORMAT(kind)
    for (int i = 0; i < 12; i++) {
        const float scales[] = {1, 0.001f, 1000, 0.37f};
        islet_export_desc desc = {i % 3, scales[i / 3], i % 2 ? ISLET_UP_Z : ISLET_UP_USUAL,
                                  .merge = i < 6};
        measures found = exported(world, kind, desc);
        assert_matches(found, voxels, desc, desc.surface == ISLET_SURFACE_BLOCKS ? 1e-5 : 0.03);
        if (desc.surface == ISLET_SURFACE_BLOCKS)
            assert_int_equal(found.triangles == 2 * world_count_exposed_faces(world), !desc.merge);
    }
    islet_world_destroy(world);
}

static void occlusion_darkens_each_format_alike(void **state) {
    islet_world *world = new_island(*state, 4, 48, 0);
    for (islet_surface surface = 0; surface <= ISLET_SURFACE_DUAL_CONTOURING; surface++) {
        islet_export_desc desc = {surface, 1, .merge = true};
        double open = exported(world, formats, desc).colour[1];
        desc.bake_ao = true;
        double baked = exported(world, formats, desc).colour[1];
        assert_between(baked / open, 0.8, 0.995);
        FOR_EACH_FORMAT(kind)
        assert_between(exported(world, kind, desc).colour[1] - baked, -0.3, 0.3);
    }
    islet_world_destroy(world);
}

static void many_colours_share_materials_and_stay_exact_in_the_vertices(void **state) {
    islet_world *world = new_world(*state, CELL(70, 1, 50));
    allocator *memory = &world->engine->memory;
    FOR_EACH_CELL (at, world_region(world)) {
        voxel entry;
        assert_true(
            palette_entry(&world->palette, memory, hash_at(1, 1, at.x, at.z) >> 8, &entry, NULL));
        assert_true(world_set(world, at, entry));
    }
    FOR_EACH_FORMAT(kind)
    assert_matches(exported(world, kind, plain), measure_voxels(world), plain, 1e-5);
    note remarks = {0};
    islet_export_desc noted = plain;
    noted.note = &remarks;
    assert_true(obj_save(world, &noted, NAME ".obj", NULL, NULL));
    assert_between(strtol(after(remarks.text, "rounded to"), NULL, 10), 300, MAX_MATERIALS);
    islet_world_destroy(world);
}

/* ---- Tiles, origins and the sea ---- */

static void tiles_are_together_the_whole_mesh(void **state) {
    islet_world *world = new_lopsided(*state);
    apply(world,
          "add box 20 8 4 50 14 11 #c8dcff glass 0.8\nadd box 30 9 6 42 12 9 #ff8000 glow 1");
    world->sea_level = 9;
    for (int i = 0; i < 5; i++) {
        islet_export_desc desc = {i < 3 ? i : 0, 1, .merge = i < 4, .bake_ao = i == 3, .sea = true};
        measures whole = exported(world, formats, desc);
        const int sides[] = {11, 32, 45, 4096};
        for (int k = 0; k < COUNT_OF(sides); k++) {
            desc.tile = sides[k];
            measures tiled = exported(world, formats, desc);
            assert_between(tiled.area / whole.area, 1 - 1e-6, 1 + 1e-6);
            assert_between(tiled.volume / whole.volume, 1 - 1e-5, 1 + 1e-5);
            assert_between(tiled.colour[1] - whole.colour[1], -0.05, 0.05);
            assert_between(tiled.facing - whole.facing, -1e-6, 1e-6);
        }
    }
    islet_world_destroy(world);
}

static void the_origin_moves_every_format_alike(void **state) {
    islet_world *world = new_world(*state, CELL(40, 20, 30));
    apply(world, "add box 4 2 10 9 6 12 stone\nadd box 9 2 10 15 6 12 water");
    world->origin = (model_origin){true, CELL(-3, 5, 20)};
    const vec3s origins[] = {VEC3(0, 0, 0), VEC3(0, 0, 0), VEC3(9.5f, 2, 11), VEC3(-3, 5, 20)};
    FOR_EACH_FORMAT(kind)
    for (int i = 0; i < 8; i++) {
        islet_export_desc desc = {.scale = 2, i < 4 ? ISLET_UP_Y : ISLET_UP_Z, .origin = i % 4};
        assert_true(kind->save(world, &desc, kind->path, NULL, NULL));
        model found = read_model(&world->engine->memory, kind, desc);
        vec3s min = glms_vec3_broadcast(INFINITY), max = glms_vec3_broadcast(-INFINITY);
        for (size_t k = 0; k < found.corners.count; k++) {
            vec3s at = glms_vec3_scale(found.corners.items[k].position, 0.5f);
            at = i < 4 ? at : VEC3(at.x, at.z, (i < 6 ? 30.f : 0) - at.y);
            min = glms_vec3_minv(min, glms_vec3_add(at, origins[i % 4]));
            max = glms_vec3_maxv(max, glms_vec3_add(at, origins[i % 4]));
        }
        assert_true(glms_vec3_eqv(min, VEC3(4, 2, 10)) && glms_vec3_eqv(max, VEC3(15, 6, 12)));
        memory_free(found.corners.items);
    }
    islet_world_destroy(world);
}

/* The bed is a flight of steps, from 1 voxel under the sea at x = 0 to 20 at x = 19. */
static void the_sea_goes_from_turquoise_to_blue_with_depth(void **state) {
    islet_world *world = new_world(*state, CELL(20, 24, 40));
    for (int x = 0; x < 20; x++)
        fill_region(world, (region){CELL(x, 0, 0), CELL(x + 1, 20 - x, 40)}, MATERIAL_SAND);
    world->sea_level = 21;
    FOR_EACH_FORMAT(kind) {
        islet_export_desc desc = {.scale = 1, .merge = true, .sea = true};
        assert_true(kind->save(world, &desc, kind->path, NULL, NULL));
        model found = read_model(&world->engine->memory, kind, desc);
        measures sea = {0};
        for (const corner *at = found.corners.items; at < found.corners.items + found.corners.count;
             at += 3) {
            if (at->position.y < 20.5f)
                continue;
            measure_triangle(at, &sea);
            float x = (at[0].position.x + at[1].position.x + at[2].position.x) / 3;
            assert_true(x > 2 || (at->colour.y > 190 && at->colour.y > at->colour.z));
            assert_true(x < 15 || (at->colour.y < 120 && at->colour.z > 150));
        }
        assert_true(sea.area == 20 * 40 && sea.triangles == 2 * 16);
        memory_free(found.corners.items);
    }
    islet_world_destroy(world);
}

static void numbers_read_back(void **state) {
    uint64_t chance = 3;
    for (int i = 0; i < 20000; i++) {
        float value = ldexpf(random_float(&chance, -1, 1), random_int(&chance, -12, 22));
        char text[MAX_EXACT_BYTES + 1];
        *put_exact(text, value) = '\0';
        assert_true(strtod(text, NULL) == value);
        *put_decimal(text, value, i % 8) = '\0';
        assert_between((strtod(text, NULL) - value) * pow(10, i % 8), -0.51, 0.51);
    }
}

/* ---- Names, pipes and failures ---- */

static void any_name_gives_a_library_of_one_word(void **state) {
    const char *const awkward[] = {"a b.obj", "a#b.obj", "a\nb.obj", "a\\b.OBJ", "a\u2028b.obj"};
    path_buffer name = {""}, last = {""};
    for (int i = 0; i < COUNT_OF(awkward); i++, last = name) {
        if (path_folder_length(awkward[i]) > 0) /* as the backslash gives on Windows */
            continue;
        assert_false(mtl_name(awkward[i], &name));
        assert_int_equal(strspn(name.path, "0123456789abcdef_-.mtl"), strlen(name.path));
        assert_string_not_equal(name.path, last.path);
    }
    assert_true(mtl_name("my #1/остров.v2.obj", &name));
    assert_string_equal(name.path, "my #1/остров.v2.mtl");
}

static void remove_files(void) {
    FOR_EACH_FORMAT(kind)
    remove(kind->path);
    remove(NAME ".mtl");
}

static void assert_refused(const islet_world *world, const format *kind, islet_export_desc desc,
                           const char *words) {
    islet_error error;
    assert_false(kind->save(world, &desc, kind->path, NULL, &error));
    if (!strstr(error.message, words) || !strstr(error.message, NAME))
        give_up(words, error.message);
}

#ifndef _WIN32
static void neither_obj_nor_mtl_is_written_unless_both_are(void **state) {
    islet_world *world = new_lopsided(*state);
    const char *const paths[] = {NAME ".obj", NAME ".mtl"};
    int ends[2];
    assert_true(pipe(ends) == 0 && close(ends[0]) == 0);
    signal(SIGPIPE, SIG_IGN);
    char closed_pipe[32];
    snprintf(closed_pipe, sizeof closed_pipe, "/proc/self/fd/%d", ends[1]);
    for (int i = 0; i < 4; i++) {
        remove_files();
        assert_int_equal(i < 2 ? mkdir(paths[i], 0700) : symlink(closed_pipe, paths[i % 2]), 0);
        assert_refused(world, &formats[2], plain, i < 2 ? "Is a directory" : "Broken pipe");
        assert_int_not_equal(access(paths[1 - i % 2], F_OK), 0);
    }
    close(ends[1]);
    remove_files();
    islet_world_destroy(world);
}

static void a_pipe_will_do(void **state) {
    islet_engine *engine = new_engine(1);
    islet_world *world = new_lopsided(engine);
    FOR_EACH_FORMAT(kind) {
        size_t count = exported(world, kind, plain).triangles;
        int status = -1;
        assert_true(remove(kind->path) == 0 && mkfifo(kind->path, 0600) == 0);
        pid_t child = fork();
        if (child == 0)
            _exit(!kind->save(world, &plain, kind->path, NULL, NULL));
        assert_int_equal(measure_file(&engine->memory, kind, plain).triangles, count);
        assert_true(waitpid(child, &status, 0) == child && status == 0);
        remove_files();
    }
    islet_world_destroy(world);
    end_engine(engine);
}
#endif

static void an_empty_world_or_a_wild_option_is_refused(void **state) {
    islet_world *world = new_world(*state, CELL(40, 40, 40));
    world->sea_level = 5;
    remove_files();
    FOR_EACH_FORMAT(kind) {
        assert_refused(world, kind, (islet_export_desc){.scale = 1, .sea = true},
                       "the world is empty");
        assert_refused(world, kind, (islet_export_desc){.scale = NAN}, "the scale must be");
        assert_refused(world, kind, (islet_export_desc){.scale = 1, .surface = 3},
                       "no such surface");
        assert_int_not_equal(access(kind->path, F_OK), 0);
    }
    islet_world_destroy(world);
}

static void a_glb_over_4_gb_is_refused(void **state) {
    islet_world *world = new_world(*state, CELL(4096, 32, 4096));
    for (int i = 0; i < world_chunk_count(world); i++)
        chunk_fill(&world->chunks[i], MATERIAL_STONE);
    assert_refused(world, formats, (islet_export_desc){.scale = 1}, "4 GB");
    assert_int_not_equal(access(formats->path, F_OK), 0);
    islet_world_destroy(world);
}

static void any_allocation_may_fail(void **state) {
    islet_engine *engine = new_engine(1);
    islet_world *world = new_world(engine, CELL(34, 2, 2));
    fill_region(world, (region){CELL(31, 0, 0), CELL(33, 1, 1)}, MATERIAL_STONE);
    world->sea_level = 1;
    FOR_EACH_FORMAT(kind)
    for (int i = 0; i < 4; i++) {
        islet_export_desc desc = {i % 3, 1, .merge = i < 3, .sea = true, .tile = i / 2 * 20};
        bool written = false;
        islet_error error;
        for (uint64_t allowed = 0; !written; allowed++) {
            engine->memory.count_limit = engine->memory.count + allowed;
            written = kind->save(world, &desc, kind->path, NULL, &error);
            assert_true(written ? allowed > 5 : error.status == ISLET_ERROR_MEMORY);
            assert_int_equal(unlink(kind->path) == 0, written);
        }
    }
    remove_files();
    islet_world_destroy(world);
    end_engine(engine);
}

static void bad_options_are_refused_before_there_is_a_world(void **state) {
    islet_error error;
    islet_export_desc desc = islet_export_defaults();
    assert_true(export_check("early.glb", &desc, &error));
    desc.scale = 0;
    assert_false(export_check("early.glb", &desc, &error));
    assert_string_equal(error.message, "early.glb: the scale must be from 0.001 to 1000");
    desc = islet_export_defaults();
    desc.colormap = "early.jpg";
    assert_false(export_check("early.png", &desc, &error));
    assert_true(strstr(error.message, "early.jpg: ") && strstr(error.message, " writes .png"));
    desc = islet_export_defaults();
    desc.tile = 7;
    assert_false(export_check("early.glb", &desc, &error));
    assert_string_equal(error.message, "early.glb: `tile` must be from 8 to 4096, not 7");
    desc.tile = 8;
    assert_false(export_check("early.obj", &desc, &error));
    assert_non_null(strstr(error.message, "goes with .glb"));
    desc.tile = 0;
    desc.origin = ISLET_ORIGIN_FILE;
    assert_true(export_check("early.vox", &desc, &error));
    assert_false(export_check("early.png", &desc, &error));
}

static void an_option_that_the_format_cannot_use_is_named(void **state) {
    static const struct {
        islet_export_desc desc;
        const char *message;
    } cases[] = {
        {{.scale = 2, .merge = true}, "early.vox: `scale` goes with a mesh"},
        {{.scale = 1, .merge = true, .up = ISLET_UP_Y}, "early.vox: `up` goes with a mesh"},
        {{.scale = 1}, "early.vox: `merge` goes with a mesh"},
        {{.scale = 1, .merge = true, .bake_ao = true}, "early.vox: `bake_ao` goes with a mesh"},
        {{.scale = 1, .merge = true, .sea = true}, "early.vox: `sea` goes with a mesh"},
        {{.scale = 1, .merge = true, .colormap = "c.png"},
         "early.vox: the export's `colormap` goes with a heightmap"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        islet_error error;
        assert_false(export_check("early.vox", &cases[i].desc, &error));
        assert_ok(strstr(error.message, cases[i].message) == error.message, error);
        assert_int_equal(export_check("early.ply", &cases[i].desc, NULL), !cases[i].desc.colormap);
        assert_int_equal(export_check("early.r16", &cases[i].desc, NULL), !!cases[i].desc.colormap);
    }
}

static void an_obj_changes_material_once_for_each_colour_of_a_chunk(void **state) {
    islet_world *world = new_world(*state, CELL(8, 1, 8));
    FOR_EACH_CELL (at, world_region(world))
        assert_true(world_set(world, at, (voxel)(1 + (at.x + at.z) % 3)));
    assert_true(obj_save(world, &(islet_export_desc){.scale = 1}, NAME ".obj", NULL, NULL));
    reader in = read_whole(&world->engine->memory, NAME ".obj");
    int changes = 0;
    for (const char *at = (const char *)in.bytes; strstr(at, "usemtl"); at = after(at, "usemtl"))
        changes++;
    assert_int_equal(changes, 3);
    memory_free((void *)in.bytes);
    remove_files();
    islet_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_surface_has_the_voxels_shape_and_colour),
        cmocka_unit_test(occlusion_darkens_each_format_alike),
        cmocka_unit_test(many_colours_share_materials_and_stay_exact_in_the_vertices),
        cmocka_unit_test(tiles_are_together_the_whole_mesh),
        cmocka_unit_test(the_origin_moves_every_format_alike),
        cmocka_unit_test(the_sea_goes_from_turquoise_to_blue_with_depth),
        cmocka_unit_test(numbers_read_back),
        cmocka_unit_test(any_name_gives_a_library_of_one_word),
#ifndef _WIN32
        cmocka_unit_test(neither_obj_nor_mtl_is_written_unless_both_are),
        cmocka_unit_test(a_pipe_will_do),
#endif
        cmocka_unit_test(an_empty_world_or_a_wild_option_is_refused),
        cmocka_unit_test(bad_options_are_refused_before_there_is_a_world),
        cmocka_unit_test(a_glb_over_4_gb_is_refused),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(an_option_that_the_format_cannot_use_is_named),
        cmocka_unit_test(an_obj_changes_material_once_for_each_colour_of_a_chunk),
    };
    remove_files();
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
