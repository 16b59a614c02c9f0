/* Finds a world's emitters, a few chunks at a time, and builds their tree. */
#include "render/photo/emitters.h"

#include "scene/camera.h"
#include "scene/light.h"

/* About a millisecond's worth, in bytes of chunks or in voxels. */
enum { SEARCH_EFFORT = 1 << 18, SORT_EFFORT = 1 << 16 };

void emitters_restart(emitter_tree *self) {
    bvh_clear(&self->tree);
    self->chunks_searched = 0;
    self->is_finished = false;
}

static bool glows(voxel_finish finish) {
    return finish.glow > 0;
}

static uint32_t open_faces(const islet_world *world, cell at, voxel entry) {
    uint32_t faces = 0;
    for (int face = 0; face < FACE_COUNT; face++) {
        voxel next = world_get(world, cell_add(at, face_normal(face)));
        bool is_clear = next == AIR || (next != entry && world->palette.finishes[next].glass > 0);
        faces |= (uint32_t)is_clear << face;
    }
    return faces;
}

static bool add_voxel(bvh *tree, const islet_world *world, cell at, allocator *memory) {
    voxel entry = world_get(world, at);
    uint8_t glow = world->palette.finishes[entry].glow;
    uint32_t faces = glow > 0 ? open_faces(world, at, entry) : 0;
    if (faces == 0)
        return true;
    float brightness = glms_vec3_hadd(colour_to_linear(world->palette.colours[entry]));
    float power = brightness * glow_radiance(glow) * (float)min_int(count_bits(faces), 3);
    vec3s low = cell_to_vec3(at);
    return power == 0 || APPEND(memory, tree->items,
                                (bvh_box){low, glms_vec3_adds(low, 1),
                                          faces | (uint32_t)entry << EMITTER_ENTRY_SHIFT, power});
}

/* The solid voxels of a row, less those that are sure to be walled in. */
static uint32_t may_show(const palette *colours, const chunk *part, int y, int z) {
    uint32_t row = chunk_row(part, y, z);
    bool is_on_side = min_int(y, z) == 0 || max_int(y, z) == CHUNK_MASK;
    if (is_on_side || (part->cells && colours->strongest.glass > 0))
        return row;
    return row & ~(row << 1 & row >> 1 & chunk_row(part, y - 1, z) & chunk_row(part, y + 1, z) &
                   chunk_row(part, y, z - 1) & chunk_row(part, y, z + 1));
}

static bool add_chunk(bvh *tree, const islet_world *world, int index, allocator *memory) {
    cell origin = chunk_region(world_chunk_position(world, index)).min;
    for (int row = 0; row < CHUNK_SIDE * CHUNK_SIDE; row++) {
        int y = row / CHUNK_SIDE, z = row % CHUNK_SIDE;
        FOR_EACH_BIT (x, may_show(&world->palette, &world->chunks[index], y, z))
            if (!add_voxel(tree, world, cell_add(origin, CELL(x, y, z)), memory))
                return false;
    }
    return true;
}

static bool search(emitter_tree *self, const islet_world *world, allocator *memory) {
    int count = world_chunk_count(world);
    for (size_t effort = 0; self->chunks_searched < count && effort < SEARCH_EFFORT;) {
        int index = self->chunks_searched++;
        const chunk *part = &world->chunks[index];
        effort += part->cells ? cells_size(part->cells) : 1;
        if (!chunk_has_finish(part, &world->palette, glows))
            continue;
        effort += SEARCH_EFFORT / 4;
        if (!add_chunk(&self->tree, world, index, memory))
            return false;
    }
    return self->chunks_searched < count || bvh_start(&self->tree, memory, 1);
}

bool emitters_step(emitter_tree *self, const islet_world *world, allocator *memory) {
    if (world->palette.strongest.glow > 0 && self->chunks_searched < world_chunk_count(world))
        return search(self, world, memory);
    self->is_finished = bvh_step(&self->tree, SORT_EFFORT);
    return true;
}
