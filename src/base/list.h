/* Arrays that grow. A zeroed one is empty; free it with memory_free(list.items). */
#pragma once

#include "base/maths.h"
#include "base/memory.h"

#define LIST(type)    \
    struct {          \
        type *items;  \
        size_t count; \
    }

/* Makes room for `extra` more. Room doubles, so appending takes constant time on average. */
#define LIST_RESERVE(memory, list, extra) \
    RESERVE(memory, (list).items, (size_t)2 << highest_bit((list).count + (extra) + 7))

/* False, with nothing changed, when out of memory. */
#define APPEND(memory, list, ...) \
    (LIST_RESERVE(memory, list, 1) && ((list).items[(list).count++] = (__VA_ARGS__), true))
