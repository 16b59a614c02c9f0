/* Stream-power erosion: at rest, a stream's slope is the uplift over a root of its basin's area. */
#include "valley.h"

enum { SALT_COURSE = 100 };

static const float STEEPEST = 1.5f;

typedef struct drainage {
    int heap[AREA], waiting;
    int order[AREA], drained; /* each cell comes after the one that it flows to */
    int outlet[AREA];         /* -1 until it is reached; itself for water */
    uint8_t is_drained[AREA];
} drainage;

static void push(drainage *flow, const float *height, int cell) {
    int at = flow->waiting++;
    for (; at > 0 && height[flow->heap[(at - 1) / 2]] > height[cell]; at = (at - 1) / 2)
        flow->heap[at] = flow->heap[(at - 1) / 2];
    flow->heap[at] = cell;
}

static int pop_lowest(drainage *flow, const float *height) {
    int lowest = flow->heap[0], last = flow->heap[--flow->waiting], at = 0;
    for (int child = 1; child < flow->waiting; at = child, child = 2 * child + 1) {
        child +=
            child + 1 < flow->waiting && height[flow->heap[child + 1]] < height[flow->heap[child]];
        if (height[flow->heap[child]] >= height[last])
            break;
        flow->heap[at] = flow->heap[child];
    }
    flow->heap[at] = last;
    return lowest;
}

static float step_length(int side, int from, int to) {
    return (from % side != to % side && from / side != to / side ? 1.414f : 1) * SIDE / (float)side;
}

/* Takes the steepest way down, with some chance in it so that streams do not follow the grid. */
static void drain_cell(drainage *flow, const valley *land, int cell, int round) {
    float best = 0;
    for (int i = 0; i < 9; i++) {
        int next =
            cell_at(land->side, cell % land->side + i % 3 - 1, cell / land->side + i / 3 - 1);
        if (flow->outlet[next] < 0) {
            flow->outlet[next] = cell;
            push(flow, land->height, next);
        }
        float slope = (land->height[cell] - land->height[next]) /
                      step_length(land->side, cell, next) *
                      hash_between(hash_at(SEED, SALT_COURSE, cell, 9 * round + i), 0.4f, 1);
        if (flow->is_drained[next] && flow->outlet[cell] != cell && slope > best)
            best = slope, flow->outlet[cell] = next;
    }
    flow->is_drained[cell] = 1;
    flow->order[flow->drained++] = cell;
}

/* Floods upward from the water, lowest first, so that even a hollow finds its way out. */
static void find_drainage(drainage *flow, const valley *land, int round) {
    flow->waiting = flow->drained = 0;
    for (int cell = 0; cell < land->side * land->side; cell++) {
        flow->is_drained[cell] = 0;
        flow->outlet[cell] = land->inland[cell] < 0 ? cell : -1;
        if (land->inland[cell] < 0)
            push(flow, land->height, cell);
    }
    while (flow->waiting > 0)
        drain_cell(flow, land, pop_lowest(flow, land->height), round);
}

void erode(valley *land, const float *uplift, int round) {
    static drainage flow;
    static float at_rest[AREA];
    find_drainage(&flow, land, round);
    for (int cell = 0; cell < flow.drained; cell++)
        land->basin[cell] = (float)AREA / (float)flow.drained;
    for (int i = flow.drained - 1; i >= 0; i--)
        if (flow.outlet[flow.order[i]] != flow.order[i])
            land->basin[flow.outlet[flow.order[i]]] += land->basin[flow.order[i]];
    for (int i = 0; i < flow.drained; i++) {
        int cell = flow.order[i], outlet = flow.outlet[cell];
        float slope = min_float(uplift[cell] / sqrtf(land->basin[cell] + 40), STEEPEST);
        at_rest[cell] =
            outlet == cell ? 0 : at_rest[outlet] + slope * step_length(land->side, cell, outlet);
        land->height[cell] = mix(land->height[cell], at_rest[cell], 0.35f);
    }
}
