#include "cycles_scene.h"

#include "bench.h"
#include "faces.h"

#include "base/hash.h"
#include "render/photo/subject.h"

#include <cjson/cJSON.h>

static void add_vector(cJSON *scene, const char *name, vec3s value) {
    cJSON_AddItemToObject(scene, name, cJSON_CreateFloatArray(value.raw, 3));
}

static void add_materials(cJSON *list, const palette *colours) {
    for (int entry = 0; entry < colours->count; entry++) {
        vec3s colour = colour_to_linear(colours->colours[entry]);
        float values[] = {colour.r, colour.g, colour.b,
                          glow_radiance(colours->finishes[entry].glow)};
        cJSON_AddItemToArray(list, cJSON_CreateFloatArray(values, COUNT_OF(values)));
    }
}

static void add_quads(cJSON *list, const islet_world *world) {
    merged_face_list merged = merge_faces(world);
    for (const merged_face *side = merged.items; side < merged.items + merged.count; side++) {
        face_vertex corners[4];
        write_face(corners, side->voxels, side->face, 0);
        int values[13] = {side->entry};
        for (int i = 0; i < 12; i++)
            values[1 + i] = (int)corners[i / 3].position.raw[i % 3];
        cJSON_AddItemToArray(list, cJSON_CreateIntArray(values, COUNT_OF(values)));
    }
    memory_free(merged.items);
}

uint64_t write_cycles_scene(const frame_data *current, const char *path) {
    cJSON *scene = cJSON_CreateObject();
    cJSON_AddNumberToObject(scene, "width", current->frame.width);
    cJSON_AddNumberToObject(scene, "height", current->frame.height);
    cJSON_AddNumberToObject(scene, "bounces", current->frame.bounces);
    cJSON_AddNumberToObject(scene, "fov", current->frame.camera.fov);
    add_vector(scene, "eye", current->pinhole.eye);
    add_vector(scene, "right", current->pinhole.right);
    add_vector(scene, "up", current->pinhole.up);
    add_vector(scene, "forward", current->pinhole.forward);
    add_vector(scene, "sky", current->light.sky_light);
    add_vector(scene, "sun", current->light.key_direction);
    add_vector(scene, "sun_colour", current->light.key_colour);
    cJSON_AddNumberToObject(scene, "sun_radius", SUN_RADIUS);
    add_materials(cJSON_AddArrayToObject(scene, "materials"), &current->scene->world->palette);
    add_quads(cJSON_AddArrayToObject(scene, "quads"), current->scene->world);
    char *text = cJSON_PrintUnformatted(scene);
    FILE *file = fopen(path, "w");
    if (!text || !file || fputs(text, file) < 0 || fclose(file) != 0)
        give_up("cannot write %s", path);
    uint64_t hash = hash_text(text);
    cJSON_free(text);
    cJSON_Delete(scene);
    return hash;
}
