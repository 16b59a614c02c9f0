/* Loads the models of `place` lines. A town may name one file thousands of times, so a hash
 * table finds the first line with each path, and the rest share its model. */
#include "io/placement.h"

#include "base/hash.h"
#include "base/os/file.h"
#include "base/path.h"
#include "io/save.h"
#include "io/vox.h"

#include <assert.h>
#include <string.h>

placement *placements_add(placement_list *list, allocator *memory, span folder, span name,
                          const char *text_name, int line) {
    char start[3]; /* enough to show a root or a drive, as `name` has no terminator */
    snprintf(start, sizeof start, "%.*s", min_int(span_length(name), 2), name.start);
    int prefix = path_is_rooted(start) ? 0 : span_length(folder);
    size_t path_bytes = (size_t)prefix + (size_t)span_length(name) + 1;
    size_t name_bytes = strlen(text_name) + 1;
    placement *self = memory_alloc_zeroed(memory, 1, sizeof *self + path_bytes + name_bytes);
    if (!self)
        return NULL;
    memcpy(self->path, folder.start, (size_t)prefix);
    memcpy(self->path + prefix, name.start, (size_t)span_length(name));
    self->text_name = memcpy(self->path + path_bytes, text_name, name_bytes);
    self->line = line;
    if (list->last)
        list->last->next = self;
    else
        list->first = self;
    list->last = self;
    list->count++;
    return self;
}

void placements_free(placement_list *list) {
    for (placement *each = list->first, *next; each; each = next) {
        next = each->next;
        if (each->owns_model)
            islet_world_destroy((islet_world *)each->model);
        memory_free(each);
    }
    *list = (placement_list){0};
}

static bool fail_at(const placement *self, islet_error *error) {
    error_prefix(error, "%s:%d: %s", self->text_name, self->line, self->path);
    return false;
}

static const islet_world *model_named(const islet_apply_desc *desc, const char *name) {
    for (int i = 0; i < desc->model_count; i++)
        if (strcmp(desc->models[i].name, name) == 0)
            return desc->models[i].model;
    return NULL;
}

/* A .vox or a .islet, told apart by content. Messages leave out the path. */
static islet_world *read_model_file(islet_engine *engine, const char *path, note *remarks,
                                    islet_error *error) {
    uint8_t *bytes;
    size_t size;
    if (!file_read(&engine->memory, path, INT32_MAX, &bytes, &size, error))
        return NULL;
    islet_world *model = NULL;
    if (save_is_ours(bytes, size))
        model = save_parse(engine, bytes, size, error);
    else if (vox_recognises(bytes, size) || path_ends_in(path, ".vox"))
        model = vox_parse(engine, bytes, size, remarks, error);
    else
        error_set(error, ISLET_ERROR_CORRUPT, "neither a MagicaVoxel file nor an Islet save");
    memory_free(bytes);
    return model;
}

static bool read_model(placement *self, islet_engine *engine, note *remarks, islet_error *error) {
    note own = {0};
    self->model = read_model_file(engine, self->path, &own, error);
    self->owns_model = self->model != NULL;
    if (self->model && own.text[0])
        note_add(remarks, "%s: %s", self->path, own.text);
    return self->model != NULL;
}

static bool find_model(placement *self, islet_engine *engine, const islet_apply_desc *desc,
                       note *remarks, islet_error *error) {
    self->model = model_named(desc, self->path);
    if (!self->model && !desc->open_files)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "no model has this name, and files are not opened");
    if (!self->model && !read_model(self, engine, remarks, error))
        return false;
    self->bounds = world_solid_bounds(self->model);
    return !region_is_empty(self->bounds) || fail(error, ISLET_ERROR_CORRUPT, "it has no voxels");
}

/* In a hash table: the slot of the first placement with this path, or the empty one for it. */
static const placement **slot_for(const placement **slots, size_t count, const char *path) {
    size_t at = hash_text(path) % count;
    while (slots[at] && strcmp(slots[at]->path, path) != 0)
        at = (at + 1) % count;
    return &slots[at];
}

static bool load(placement *self, const placement **first, islet_engine *engine,
                 const islet_apply_desc *desc, note *remarks, islet_error *error) {
    if (!*first)
        *first = self;
    if (self->model)
        return true;
    if (*first == self)
        return find_model(self, engine, desc, remarks, error) || fail_at(self, error);
    assert((*first)->model);
    self->model = (*first)->model;
    self->bounds = (*first)->bounds;
    return true;
}

bool placements_load(placement_list *list, islet_engine *engine, const islet_apply_desc *desc,
                     note *remarks, islet_error *error) {
    size_t count = 2 * list->count;
    if (count == 0)
        return true;
    const placement **slots = NEW_ARRAY(&engine->memory, const placement *, count);
    bool loaded = slots || fail_memory(error, "the edits");
    for (placement *each = list->first; loaded && each; each = each->next)
        loaded = load(each, slot_for(slots, count, each->path), engine, desc, remarks, error);
    memory_free(slots);
    return loaded;
}

bool placements_check(const placement_list *list, islet_world *world, islet_error *error) {
    for (const placement *each = list->first; each; each = each->next)
        if (!place_check(world, each->model, each->bounds, each->pose, error))
            return fail_at(each, error);
    return true;
}

bool placement_apply(const placement *self, islet_world *world, islet_error *error) {
    if (!self->model)
        error_set(error, ISLET_ERROR_ARGUMENT, "the model was not loaded");
    else if (place_model(world, self->model, self->bounds, self->pose, error))
        return true;
    return fail_at(self, error);
}

void placement_remark(const placement *self, const islet_world *world, note *remarks) {
    region whole = place_region(world, self->model, self->bounds, self->pose);
    region inside = region_overlap(whole, world_region(world));
    if (region_is_empty(inside) || region_volume(inside) < region_volume(whole))
        note_add(remarks, "%s reaches outside the world of %dx%dx%d, and is cut off there",
                 self->path, world->size.x, world->size.y, world->size.z);
}
