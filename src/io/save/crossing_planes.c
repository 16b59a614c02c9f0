/* Stores a chunk's crossings as a structure of arrays, with delta coding, since zlib compresses
 * like bytes best when they lie together. Decoding checks all that the meshers rely on. */
#include "io/save/save_format.h"

#include "base/error.h"

#include <assert.h>

/* A place is kept as the step from the one before, and `linear` as its difference from `exact`.
 * Both are then mostly small, and repeat for zlib to find. */
enum { STEP_LOW, STEP_HIGH, WAY, EXACT, LINEAR, NORMAL };

enum { PLACES = CHUNK_SIDE * CHUNK_SIDE * CHUNK_SIDE };

/* Rounding each component of a normal changes its length by less than this. */
enum { NORMAL_SLACK = 2 };

size_t crossings_encode(const crossing_list *surface, uint8_t planes[MAX_CROSSINGS_BYTES]) {
    size_t count = surface->count;
    assert(count <= MAX_CROSSINGS);
    for (size_t i = 0; i < count; i++) {
        crossing item = surface->items[i];
        int step = item.place - (i > 0 ? surface->items[i - 1].place : 0);
        planes[STEP_LOW * count + i] = (uint8_t)step;
        planes[STEP_HIGH * count + i] = (uint8_t)(step >> 8);
        planes[WAY * count + i] = item.way;
        planes[EXACT * count + i] = item.exact;
        planes[LINEAR * count + i] = (uint8_t)(item.linear - item.exact);
        for (size_t axis = 0; axis < 3; axis++)
            planes[(NORMAL + axis) * count + i] = (uint8_t)item.normal[axis];
    }
    return PLANE_COUNT * count;
}

static bool is_unit_long(const int8_t normal[3]) {
    enum { SHORTEST = NORMAL_UNIT - NORMAL_SLACK, LONGEST = NORMAL_UNIT + NORMAL_SLACK };
    int squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (normal[axis] < -NORMAL_UNIT)
            return false;
        squared += normal[axis] * normal[axis];
    }
    return squared >= SHORTEST * SHORTEST && squared <= LONGEST * LONGEST;
}

/* NULL for none. */
static const char *fault_of(crossing item, int place, int last_edge) {
    if (place >= PLACES)
        return "lies outside the chunk";
    if (item.way >= FACE_COUNT)
        return "passes through no known face";
    if (crossing_edge(item) <= last_edge)
        return "is out of order";
    if (item.exact == 0 || item.linear == 0)
        return "is at the very end of its edge";
    return is_unit_long(item.normal) ? NULL : "has a normal of the wrong length";
}

/* `first` is its byte in the first plane. */
static crossing gather_crossing(const uint8_t *first, size_t count, int place) {
    crossing item = {.place = (uint16_t)place,
                     .way = first[WAY * count],
                     .exact = first[EXACT * count],
                     .linear = (uint8_t)(first[EXACT * count] + first[LINEAR * count])};
    for (size_t axis = 0; axis < 3; axis++)
        item.normal[axis] = (int8_t)first[(NORMAL + axis) * count];
    return item;
}

static bool read_crossings(const uint8_t *planes, crossing_list *surface, islet_error *error) {
    size_t count = surface->count;
    int place = 0, last_edge = -1;
    for (size_t i = 0; i < count; i++) {
        place += planes[STEP_LOW * count + i] | planes[STEP_HIGH * count + i] << 8;
        surface->items[i] = gather_crossing(planes + i, count, place);
        const char *fault = fault_of(surface->items[i], place, last_edge);
        if (fault)
            return fail(error, ISLET_ERROR_CORRUPT, "crossing %zu %s", i, fault);
        last_edge = crossing_edge(surface->items[i]);
    }
    return true;
}

bool crossings_decode(reader planes, allocator *memory, chunk *part, islet_error *error) {
    assert(!part->surface);
    size_t size = reader_remaining(&planes), count = size / PLANE_COUNT;
    if (count == 0 || count > MAX_CROSSINGS || size % PLANE_COUNT != 0)
        return fail(error, ISLET_ERROR_CORRUPT, "its crossings have an impossible length");
    part->surface = memory_alloc(memory, 1, crossing_list_bytes(count));
    if (!part->surface)
        return fail_memory(error, "the world");
    part->surface->count = (uint32_t)count;
    return read_crossings(reader_rest(&planes), part->surface, error);
}
