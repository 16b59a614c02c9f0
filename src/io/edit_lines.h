/* Edit lines, as docs/edits.md describes them. */
#pragma once

#include "edit/shapes.h"
#include "io/placement.h"
#include "sim/blast.h"

typedef enum edit_kind { EDIT_STAMP, EDIT_BLAST, EDIT_PLACE } edit_kind;

typedef struct edit {
    edit_kind kind;
    int line;
    islet_edit_mode mode;
    primitive body; /* a blast's is a sphere */
    substance what;
    const placement *placed; /* its list owns it */
} edit;

/* A zeroed list is empty. */
typedef struct islet_edit_list {
    edit *items;
    size_t count;
    placement_list placements;
} edit_list;

/* Appends each line's edit. A bad line's message starts "NAME:LINE: ". */
bool edit_list_parse(edit_list *list, allocator *memory, span text, const char *name,
                     islet_error *error);
bool edit_list_read(edit_list *list, allocator *memory, const char *path, islet_error *error);

/* Those two open no file that a line names: placements_load() must come before edit_apply(). Free
 * the list before the engine. */
void edit_list_free(edit_list *list);

/* A blast leaves its consequences in `after`, to be run before the next edit. NULL is no gravity.
 * The edit is only read, so it may serve many worlds and threads. */
bool edit_apply(const edit *change, islet_world *world, collapse *after, islet_error *error);
