/* The `place` lines of a list of edits: the file that each names, and the model read from it. */
#pragma once

#include "base/error.h"
#include "edit/place.h"
#include "io/tokens.h"

typedef struct placement {
    struct placement *next;
    model_pose pose;
    const islet_world *model; /* NULL until loaded */
    bool owns_model;          /* the first line to name a file does, and the rest share it */
    region bounds;            /* of the model's voxels */
    int line;
    const char *text_name; /* the name of the text that holds the line; stored after `path` */
    char path[];
} placement;

/* A zeroed list is empty. */
typedef struct placement_list {
    placement *first, *last;
    size_t count;
} placement_list;

/* A relative `name` is put after `folder`. Opens nothing. NULL when out of memory. */
placement *placements_add(placement_list *list, allocator *memory, span folder, span name,
                          const char *text_name, int line);
void placements_free(placement_list *list);

/* Gives each its model from where `desc` allows, reading a path only once. Messages of all three
 * start "NAME:LINE: PATH: ". */
bool placements_load(placement_list *list, islet_engine *engine, const islet_apply_desc *desc,
                     note *remarks, islet_error *error);
bool placements_check(const placement_list *list, islet_world *world, islet_error *error);
bool placement_apply(const placement *self, islet_world *world, islet_error *error);

/* Says so if the world would cut some of the model off. */
void placement_remark(const placement *self, const islet_world *world, note *remarks);
