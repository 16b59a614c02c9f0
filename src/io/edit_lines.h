/* Edit lines, as docs/edits.md describes them. */
#pragma once

#include "edit/shapes.h"
#include "io/words.h"

typedef struct edit {
    islet_edit_mode mode;
    solid body;
    uint32_t colour;
} edit;

/* A zeroed list is empty. */
typedef struct edit_list {
    edit *items;
    int count;
} edit_list;

/* Appends each line's edit. A bad line's message starts "NAME:LINE: ". */
bool edit_list_parse(edit_list *list, allocator *memory, span text, const char *name,
                     islet_error *error);
bool edit_list_read(edit_list *list, allocator *memory, const char *path, islet_error *error);
void edit_list_free(edit_list *list);

bool edit_apply(const edit *change, islet_world *world, islet_error *error);
