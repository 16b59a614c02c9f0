/* Edit lines, as docs/edits.md describes them. */
#pragma once

#include "edit/blast.h"
#include "edit/shapes.h"
#include "io/words.h"

typedef enum edit_kind { EDIT_STAMP, EDIT_BLAST } edit_kind;

typedef struct edit {
    edit_kind kind;
    islet_edit_mode mode;
    solid body; /* a blast's is a sphere */
    uint32_t colour;
} edit;

/* A zeroed list is empty. */
typedef LIST(edit) edit_list;

/* Appends each line's edit. A bad line's message starts "NAME:LINE: ". */
bool edit_list_parse(edit_list *list, allocator *memory, span text, const char *name,
                     islet_error *error);
bool edit_list_read(edit_list *list, allocator *memory, const char *path, islet_error *error);
void edit_list_free(edit_list *list);

/* A blast leaves its consequences in `after`, to be run before the next edit. NULL is no gravity.
 */
bool edit_apply(const edit *change, islet_world *world, collapse *after, islet_error *error);
