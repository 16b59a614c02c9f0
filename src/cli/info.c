/* islet info: prints facts about a world, as text or JSON. */
#include "cli/cli.h"

#include "base/os/system.h"
#include "mesh/mesh_count.h"
#include "terrain/terrain.h"

#include <inttypes.h>

typedef struct facts {
    const char *code; /* empty if the world was not generated */
    islet_name name;  /* the same */
    cell size, bounds;
    int sea_level;
    uint64_t solid_voxels, exposed_faces, quads, triangles;
    material_counts materials;
    char hash[17];
    const islet_load_report *elevation; /* NULL unless it is a heightmap */
} facts;

static facts gather(const document *doc, islet_surface surface, uint64_t triangles) {
    const islet_world *world = doc->world;
    facts out = {
        .code = world->code,
        .name = terrain_name_of(world),
        .elevation = doc->report.kind == ISLET_FILE_HEIGHTMAP ? &doc->report : NULL,
        .size = world->size,
        .bounds = region_sides(world_solid_bounds(world)),
        .sea_level = world->sea_level,
        .solid_voxels = world_count_solid(world),
        .exposed_faces = world_count_exposed_faces(world),
        .triangles = triangles,
        .materials = world_count_materials(world),
    };
    out.quads = surface == ISLET_SURFACE_MARCHING_CUBES ? 0 : out.triangles / 2;
    snprintf(out.hash, sizeof out.hash, "%016" PRIx64, islet_world_hash(world));
    return out;
}

static void print_text(const facts *about) {
    if (*about->code)
        printf("code           %s\n", about->code);
    if (*about->name.text)
        printf("name           %s\n", about->name.text);
    printf("size           %d x %d x %d\n", about->size.x, about->size.y, about->size.z);
    printf("sea level      %d\n", about->sea_level);
    printf("solid voxels   %" PRIu64 "\n", about->solid_voxels);
    printf("bounds         %d x %d x %d\n", about->bounds.x, about->bounds.y, about->bounds.z);
    printf("exposed faces  %" PRIu64 "\n", about->exposed_faces);
    printf("quads          %" PRIu64 "\n", about->quads);
    printf("triangles      %" PRIu64 "\n", about->triangles);
    const material_counts *of = &about->materials;
    if (of->glow + of->glass + of->metal + of->water > 0)
        printf("materials      %" PRIu64 " glow, %" PRIu64 " glass, %" PRIu64 " metal, %" PRIu64
               " water\n",
               of->glow, of->glass, of->metal, of->water);
    printf("hash           %s\n", about->hash);
    const islet_load_report *heights = about->elevation;
    if (heights)
        printf("elevation      %.9g to %.9g, with %" PRIu64 " voids\n", heights->min, heights->max,
               heights->voids);
    if (heights && heights->metres_per_voxel > 0)
        printf("a voxel        %.4g m\n", heights->metres_per_voxel);
    if (heights && heights->exaggeration > 0)
        printf("exaggeration   %.3g\n", heights->exaggeration);
}

static void add_if_known(cJSON *object, const char *name, double value) {
    cJSON_AddItemToObject(object, name, value > 0 ? cJSON_CreateNumber(value) : cJSON_CreateNull());
}

static cJSON *as_json(const facts *about) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToObject(object, "code",
                          *about->code ? cJSON_CreateString(about->code) : cJSON_CreateNull());
    cJSON_AddItemToObject(object, "name",
                          *about->name.text ? cJSON_CreateString(about->name.text)
                                            : cJSON_CreateNull());
    cJSON_AddItemToObject(object, "size", cJSON_CreateIntArray(about->size.axis, 3));
    cJSON_AddNumberToObject(object, "sea_level", about->sea_level);
    cJSON_AddNumberToObject(object, "solid_voxels", (double)about->solid_voxels);
    cJSON_AddItemToObject(object, "bounds", cJSON_CreateIntArray(about->bounds.axis, 3));
    cJSON_AddNumberToObject(object, "exposed_faces", (double)about->exposed_faces);
    cJSON_AddNumberToObject(object, "quads", (double)about->quads);
    cJSON_AddNumberToObject(object, "triangles", (double)about->triangles);
    cJSON_AddStringToObject(object, "hash", about->hash);
    cJSON *materials = cJSON_AddObjectToObject(object, "materials");
    cJSON_AddNumberToObject(materials, "glow", (double)about->materials.glow);
    cJSON_AddNumberToObject(materials, "glass", (double)about->materials.glass);
    cJSON_AddNumberToObject(materials, "metal", (double)about->materials.metal);
    cJSON_AddNumberToObject(materials, "water", (double)about->materials.water);
    if (about->elevation) {
        cJSON *range = cJSON_AddObjectToObject(object, "elevation");
        cJSON_AddNumberToObject(range, "min", about->elevation->min);
        cJSON_AddNumberToObject(range, "max", about->elevation->max);
        cJSON_AddNumberToObject(range, "voids", (double)about->elevation->voids);
        add_if_known(range, "metres_per_voxel", about->elevation->metres_per_voxel);
        add_if_known(range, "exaggeration", about->elevation->exaggeration);
    }
    return object;
}

static bool count_triangles(document *doc, islet_surface surface, uint64_t *triangles,
                            islet_error *error) {
    double started = system_seconds();
    task *work = mesh_count_task(doc->world, surface, triangles);
    bool counted = finish_with_progress(work, "counting", error);
    doc->mesh_ms += 1000 * (system_seconds() - started);
    return counted;
}

/* The times are printed here, as they include the counting. */
bool run_info(islet_engine *engine, const options *given, islet_error *error) {
    options quiet = *given;
    quiet.verbose = false;
    document doc = {0};
    uint64_t triangles = 0;
    bool done = choose_source(given, NULL, &doc.source, error) &&
                open_document(&doc, engine, &quiet, 0, error) &&
                count_triangles(&doc, given->settings.surface, &triangles, error);
    if (done && given->verbose)
        print_times(&doc);
    if (done) {
        facts about = gather(&doc, given->settings.surface, triangles);
        if (given->json)
            done = print_json(as_json(&about), error);
        else
            print_text(&about);
    }
    document_free(&doc);
    return done;
}
