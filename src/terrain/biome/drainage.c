/* Priority-flood (Barnes and others): the land is visited from the sea upward, lowest first, so
 * that every cell has a way out even from a hollow. */
#include "terrain/biome/drainage.h"

#include <string.h>

enum { UNREACHED = -1, QUEUED = -2 };

static const struct {
    int x, z;
} NEIGHBOURS[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

static float step_length(int neighbour) {
    return neighbour < 4 ? 1 : 1.414f;
}

static int neighbour_of(int index, int neighbour, int side) {
    return index + NEIGHBOURS[neighbour].z * side + NEIGHBOURS[neighbour].x;
}

void drainage_free(drainage *self) {
    memory_free(self->order);
    memory_free(self->receiver);
    memory_free(self->catchment);
    memory_free(self->level);
    memory_free(self->queue.items);
}

/* A positive float's bits are in the same order as it is. */
static bool enqueue(drainage *self, allocator *memory, int index, float level) {
    uint32_t bits;
    memcpy(&bits, &level, sizeof bits);
    self->level[index] = level;
    self->receiver[index] = QUEUED;
    return min_heap_push(&self->queue, memory, (uint64_t)bits << 32 | (uint32_t)index);
}

static bool start_from_the_sea(drainage *self, allocator *memory, const grid *heights) {
    int side = heights->side;
    for (int z = 0, i = 0; z < side; z++)
        for (int x = 0; x < side; x++, i++) {
            bool is_sea =
                heights->values[i] <= 0 || min_int(x, z) == 0 || max_int(x, z) == side - 1;
            self->receiver[i] = is_sea ? i : UNREACHED;
            self->level[i] = 0;
            self->catchment[i] = is_sea ? 0 : heights->spacing * heights->spacing;
        }
    for (int i = 0; i < side * side; i++)
        for (int k = 0; k < 4 && self->receiver[i] == UNREACHED; k++)
            if (self->receiver[neighbour_of(i, k, side)] >= 0 &&
                !enqueue(self, memory, i, heights->values[i]))
                return false;
    return true;
}

/* The steepest way down among the cells that are done. Chance weighs them a little, or streams
 * would run straight along the grid's eight directions. */
static int choose_receiver(const drainage *self, int index, int side, uint32_t key) {
    uint32_t chance = lattice_hash(key, index, side);
    int best = index;
    float steepest = -1;
    for (int k = 0; k < COUNT_OF(NEIGHBOURS); k++, chance >>= 4) {
        int other = neighbour_of(index, k, side);
        float slope = (self->level[index] - self->level[other]) * (float)(24 + (chance & 15)) /
                      step_length(k);
        if (self->receiver[other] >= 0 && slope > steepest) {
            steepest = slope;
            best = other;
        }
    }
    return best;
}

bool drainage_find(drainage *self, allocator *memory, const grid *heights, uint32_t key) {
    size_t area = (size_t)grid_area(heights);
    self->count = 0;
    if (!RESERVE(memory, self->order, area) || !RESERVE(memory, self->receiver, area) ||
        !RESERVE(memory, self->catchment, area) || !RESERVE(memory, self->level, area) ||
        !start_from_the_sea(self, memory, heights))
        return false;
    while (self->queue.count > 0) {
        int index = (int)(uint32_t)min_heap_pop(&self->queue);
        self->receiver[index] = choose_receiver(self, index, heights->side, key);
        self->order[self->count++] = index;
        for (int k = 0; k < COUNT_OF(NEIGHBOURS); k++) {
            int other = neighbour_of(index, k, heights->side);
            if (self->receiver[other] == UNREACHED &&
                !enqueue(self, memory, other,
                         max_float(heights->values[other], self->level[index] + 1e-3f)))
                return false;
        }
    }
    for (int n = self->count; n-- > 0;)
        self->catchment[self->receiver[self->order[n]]] += self->catchment[self->order[n]];
    return true;
}

/* Going only part of the way lets divides migrate, until both sides meet at one height. */
void drainage_erode(drainage *self, grid *heights, const grid *uplift, float hillslope) {
    for (int n = 0; n < self->count; n++) {
        int index = self->order[n], below = self->receiver[index];
        point at = grid_point(heights, index);
        float slope =
            grid_sample(uplift, at) * min_float(hillslope / sqrtf(self->catchment[index]), 1);
        self->level[index] =
            self->level[below] + slope * point_distance(at, grid_point(heights, below));
        heights->values[index] = mix(heights->values[index], self->level[index], 0.6f);
    }
}
