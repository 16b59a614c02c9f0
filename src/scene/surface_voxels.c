/* Finds exposed voxels 32 layers at a time in the columns of bits. Ambient occlusion comes from the
 * mesher's own ring of 3 x 3 voxels in front of a face, so that all renderers agree. */
#include "scene/surface_voxels.h"

#include "mesh/blocks.h"
#include "scene/tiling.h"

/* ---- A block is the 3 x 3 x 3 voxels round one, as bits ---- */

ALWAYS_INLINE uint32_t block_bit(cell offset) {
    return 1u << (9 * (offset.z + 1) + 3 * (offset.x + 1) + offset.y + 1);
}

/* The nine voxels in front of a face, in whatever order is quickest to gather. */
ALWAYS_INLINE uint32_t pack_ring(uint32_t block, int face) {
    int far_side = face % 2 * 2;
    if (face / 2 == 2)
        return block >> 9 * far_side & 0x1ff;
    if (face / 2 == 0) {
        block >>= 3 * far_side;
        return (block & 07) | (block >> 6 & 070) | (block >> 12 & 0700);
    }
    block = block >> far_side & 0111111111;
    return (block | block >> 8 | block >> 16) & 0x1ff;
}

/* From a voxel to bit `number` of a face's ring, as ring_ao() counts them. */
static cell ring_offset(int face, int number) {
    cell ahead = cell_step(face_normal(face), face_u_axis(face), number % 3 - 1);
    return cell_step(ahead, face_v_axis(face), number / 3 - 1);
}

static void tabulate_corners(surface_finder *self) {
    for (int axis = 0; axis < 3; axis++)
        for (int ring = 0; ring < COUNT_OF(self->corners[0]); ring++) {
            uint32_t block = 0;
            FOR_EACH_BIT (number, ring)
                block |= block_bit(ring_offset(2 * axis, number));
            self->corners[axis][pack_ring(block, 2 * axis)] = ring_ao(ring);
        }
}

uint8_t face_corners(const islet_world *world, cell at, int face) {
    const chunk *own = world_chunk(world, chunk_holding(at));
    int ring = 0;
    for (int number = 0; number < 9; number++) {
        cell near = cell_add(at, ring_offset(face, number));
        bool same_chunk = ((near.x ^ at.x) | (near.y ^ at.y) | (near.z ^ at.z)) >> CHUNK_SHIFT == 0;
        uint32_t row = chunk_row(same_chunk ? own : world_chunk(world, chunk_holding(near)),
                                 near.y & CHUNK_MASK, near.z & CHUNK_MASK);
        ring |= (int)(row >> (near.x & CHUNK_MASK) & 1) << number;
    }
    return ring_ao(ring);
}

/* ---- Columns ---- */

ALWAYS_INLINE uint32_t block_at(const column_bits *bits, const uint32_t *column, int y) {
    uint32_t block = 0;
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++)
        block |=
            three_bits_from(column + (i / 3 - 1) * bits->south + (i % 3 - 1) * bits->east, y - 1)
            << 3 * i;
    return block;
}

ALWAYS_INLINE surface_voxel describe(const surface_finder *self, uint32_t block, cell at,
                                     voxel entry) {
    surface_voxel out = {entry, (uint8_t)grain_at(at), .y = (uint16_t)at.y};
#pragma GCC unroll 6
    for (int face = 0; face < FACE_COUNT; face++) {
        out.exposed |= (uint8_t)(!(block & block_bit(face_normal(face))) << face);
        out.corners[face] = self->corners[face / 2][pack_ring(block, face)];
    }
    return out;
}

/* Of one word of a column. The world's floor does not count as air here. */
ALWAYS_INLINE uint32_t exposed_in(const column_bits *bits, const uint32_t *column, int layer) {
    const uint32_t *own = column + layer;
    uint32_t above = own[0] >> 1 | own[1] << CHUNK_MASK;
    uint32_t below = own[0] << 1 | (layer == 0 ? 1 : own[-1] >> CHUNK_MASK);
    return *own & ~(above & below & own[-bits->east] & own[bits->east] & own[-bits->south] &
                    own[bits->south]);
}

static int ground_height(const column_bits *bits, const uint32_t *column) {
    int layer = bits->first_open;
    while (layer < bits->layers && column[layer] == UINT32_MAX)
        layer++;
    return layer * CHUNK_SIDE + (layer < bits->layers ? lowest_bit(~column[layer]) : 0);
}

/* `at` is the column's lowest cell. Returns the end of what it wrote. */
static surface_voxel *list_column(const surface_finder *self, const islet_world *world,
                                  const chunk *lowest, cell at, surface_voxel *out) {
    const column_bits bits = self->bits; /* a copy, which no store can alias */
    int x = at.x & CHUNK_MASK, z = at.z & CHUNK_MASK;
    const uint32_t *column = column_bits_at(&bits, x, z);
    for (int layer = bits.layers - 1; layer >= max_int(bits.first_open - 1, 0); layer--) {
        const chunk *part = lowest + layer * world_column_count(world);
        for (uint32_t rest = exposed_in(&bits, column, layer); rest != 0;) {
            int y = highest_bit(rest);
            rest ^= 1u << y;
            at.y = layer * CHUNK_SIDE + y;
            *out++ = describe(self, block_at(&bits, column, at.y), at, chunk_get(part, x, y, z));
        }
    }
    return out;
}

/* Enough for `count` voxels, and one more row of columns however many it has. */
static bool make_room(surface_finder *self, const islet_world *world, size_t count) {
    count += (size_t)world->grid.y * CHUNK_COLUMNS;
    size_t bytes = sizeof(chunk_surface) + count * sizeof(surface_voxel);
    return memory_reserve(&world->engine->memory, &self->found, (size_t)2 << highest_bit(bytes), 1);
}

bool surface_finder_init(surface_finder *self, const islet_world *world) {
    tabulate_corners(self);
    return RESERVE(&world->engine->memory, self->bits.words, column_bits_size(world)) &&
           make_room(self, world, 16 * (size_t)CHUNK_COLUMNS);
}

const chunk_surface *find_surface_voxels(surface_finder *self, const islet_world *world,
                                         cell position, bool tiled) {
    column_bits_read(&self->bits, world, position);
    if (tiled && is_by_a_seam(world, position))
        column_bits_wrap(&self->bits, world, position);
    const chunk *lowest = world_chunk(world, position);
    size_t count = 0;
    for (int z = 0; z < CHUNK_SIDE; z++) {
        if (!make_room(self, world, count))
            return NULL;
        surface_voxel *voxels = self->found->voxels;
        for (int x = 0; x < CHUNK_SIDE; x++) {
            cell at = cell_add(chunk_region(position).min, CELL(x, 0, z));
            surface_column *column = &self->found->columns[z * CHUNK_SIDE + x];
            *column = (surface_column){.first = (uint32_t)count};
            if (at.x >= world->size.x || at.z >= world->size.z)
                continue;
            column->ground =
                (uint16_t)ground_height(&self->bits, column_bits_at(&self->bits, x, z));
            column->on_floor = chunk_get(lowest, x, 0, z);
            count = (size_t)(list_column(self, world, lowest, at, voxels + count) - voxels);
        }
    }
    self->found->columns[CHUNK_COLUMNS] = (surface_column){.first = (uint32_t)count};
    return self->found;
}

void surface_finder_free(surface_finder *self) {
    memory_free(self->bits.words);
    memory_free(self->found);
}
