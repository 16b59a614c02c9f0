/* Greedy meshing on rows of bits: a run along U grows along V for as long as the rows have it. */
#include "render/instances/outline.h"

#include "mesh/blocks.h"

#include <string.h>

/* [layer][v], bit u. The last row of each is empty. */
typedef uint32_t face_layers[OUTLINE_SIDE][OUTLINE_SIDE + 1];

static void mark_faces(const islet_world *world, region bounds, int face, face_layers layers) {
    cell sides = region_sides(bounds);
    memset(layers, 0, sizeof(face_layers));
    FOR_EACH_CELL (row, ((region){.max = CELL(1, sides.y, sides.z)})) {
        cell start = cell_add(bounds.min, row);
        FOR_EACH_BIT (x, world_bits(world, start) &
                             ~world_bits(world, cell_add(start, face_normal(face)))) {
            cell at = CELL(x, row.y, row.z);
            layers[at.axis[face / 2]][at.axis[face_v_axis(face)]] |= 1u
                                                                     << at.axis[face_u_axis(face)];
        }
    }
}

/* Takes the first one that starts in a row out of the rows. It has yet to get its plane. */
static uint32_t take_rectangle(uint32_t *rows, int v) {
    int u = lowest_bit(rows[v]), width = lowest_bit(~((uint64_t)rows[v] >> u)), end = v;
    for (uint32_t run = bit_run(u, width); (rows[end] & run) == run; end++)
        rows[end] &= ~run;
    return (uint32_t)(u << OUTLINE_BITS | (u + width) << 2 * OUTLINE_BITS | v << 3 * OUTLINE_BITS |
                      end << 4 * OUTLINE_BITS);
}

bool outline_find(const islet_world *world, region bounds, uint32_t rectangles[MAX_RECTANGLES],
                  uint32_t first[FACE_COUNT + 1]) {
    cell sides = region_sides(bounds);
    if (max_int(sides.x, max_int(sides.y, sides.z)) > OUTLINE_SIDE)
        return false;
    uint32_t count = first[0] = 0;
    for (int face = 0; face < FACE_COUNT; face++) {
        face_layers layers;
        mark_faces(world, bounds, face, layers);
        for (int row = 0; row < sides.axis[face / 2] * OUTLINE_SIDE; row++) {
            int layer = row / OUTLINE_SIDE, v = row % OUTLINE_SIDE;
            while (layers[layer][v] != 0) {
                if (count == MAX_RECTANGLES)
                    return false;
                rectangles[count++] =
                    take_rectangle(layers[layer], v) | (uint32_t)(layer + face % 2);
            }
        }
        first[face + 1] = count;
    }
    return true;
}
