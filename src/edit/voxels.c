/* Setting one voxel, and filling, reading and writing a region of them. On a smooth world a filled
 * region is an exact box, and round other voxels the surface is guessed: see world/crossing.h. */
#include "base/error.h"
#include "edit/edit.h"

#include <string.h>

/* Unpacking a chunk and packing it again costs hundreds of times what setting a voxel does. So
 * single voxels, which may come in any order, leave up to this many unpacked: about 40 MB. */
enum { MAX_UNLISTED = 1024 };

/* For a voxel that has been checked. */
static bool find_entry(islet_world *world, islet_voxel what, voxel *entry, islet_error *error) {
    *entry = AIR;
    return what.colour == 0 || world_find_entry(world, substance_from_public(what), entry, error);
}

bool islet_world_set(islet_world *world, int x, int y, int z, islet_voxel what,
                     islet_error *error) {
    cell at = CELL(x, y, z);
    if (!voxel_check(what, error))
        return false;
    if (!region_holds(world_region(world), at))
        return true;
    voxel entry;
    if (!find_entry(world, what, &entry, error))
        return false;
    if (world_get(world, at) == entry)
        return true;
    world->unpacked.unlisted += !chunk_is_unpacked(world_chunk(world, chunk_holding(at)));
    if (!world_set(world, at, entry))
        return fail_memory(error, "the edit");
    world_mark_dirty(world, region_of_cell(at));
    while (world->unpacked.unlisted > MAX_UNLISTED)
        world_repack_step(world);
    return true;
}

/* ---- Regions ---- */

static bool check_region(region box, islet_error *error) {
    for (int i = 0; i < 3; i++) {
        int min = box.min.axis[i], max = box.max.axis[i];
        if (min > max || min < -LARGEST_NUMBER || max > LARGEST_NUMBER)
            return fail(error, ISLET_ERROR_ARGUMENT,
                        "the region runs from %d to %d along %c, and must rise within +/-%d", min,
                        max, "XYZ"[i], LARGEST_NUMBER);
    }
    return true;
}

static coverage full_coverage(const void *context, region voxels) {
    (void)context, (void)voxels;
    return COVERAGE_FULL;
}

bool islet_world_fill(islet_world *world, const int min[3], const int max[3], islet_voxel what,
                      islet_error *error) {
    region box = {cell_from(min), cell_from(max)};
    if (!check_region(box, error) || !voxel_check(what, error))
        return false;
    islet_edit_mode mode = what.colour == 0 ? ISLET_CARVE : ISLET_ADD;
    if (world->is_smooth) {
        primitive body = primitive_of_region(min, max);
        return stamp_primitive(world, mode, &body, substance_from_public(what), error);
    }
    field everywhere = {.coverage = full_coverage};
    return stamp_field(world, mode, &everywhere, box, substance_from_public(what), error);
}

/* ---- Arrays ---- */

static bool check_array(region box, const islet_voxel *voxels, islet_error *error) {
    return check_region(box, error) &&
           (voxels || fail(error, ISLET_ERROR_ARGUMENT, "the array of voxels is NULL"));
}

static size_t index_in(region box, cell at) {
    cell sides = region_sides(box);
    int64_t row = (int64_t)(at.y - box.min.y) * sides.z + at.z - box.min.z;
    return (size_t)(row * sides.x + at.x - box.min.x);
}

bool islet_world_read(const islet_world *world, const int min[3], const int max[3],
                      islet_voxel *voxels, islet_error *error) {
    region box = {cell_from(min), cell_from(max)};
    if (!check_array(box, voxels, error))
        return false;
    memset(voxels, 0, (size_t)region_volume(box) * sizeof *voxels);
    region chunks = world_chunks_over(world, box);
    FOR_EACH_CELL (position, chunks) {
        const chunk *part = world_chunk(world, position);
        if (chunk_is_air(part))
            continue;
        region inside = region_overlap(chunk_region(position), box);
        FOR_EACH_CELL (at, inside) {
            voxel entry = chunk_get(part, at.x & CHUNK_MASK, at.y & CHUNK_MASK, at.z & CHUNK_MASK);
            if (entry != AIR)
                voxels[index_in(box, at)] =
                    substance_to_public(palette_substance(&world->palette, entry));
        }
    }
    return true;
}

static bool are_alike(islet_voxel a, islet_voxel b) {
    return a.colour == b.colour && a.material == b.material && a.glow == b.glow &&
           a.glass == b.glass && a.metal == b.metal && a.flags == b.flags;
}

/* Writes `count` voxels along X within one chunk, a run of like ones at a time. */
static bool write_row(islet_world *world, cell first, int count, const islet_voxel *voxels,
                      islet_error *error) {
    cell position = chunk_holding(first);
    int y = first.y & CHUNK_MASK, z = first.z & CHUNK_MASK;
    for (int start = 0, end = 0; start < count; start = end) {
        while (end < count && are_alike(voxels[end], voxels[start]))
            end++;
        voxel entry;
        if (!find_entry(world, voxels[start], &entry, error))
            return false;
        uint32_t bits = bit_run((first.x & CHUNK_MASK) + start, end - start) &
                        ~chunk_row_of(world_chunk(world, position), y, z, entry);
        if (bits == 0)
            continue;
        chunk *part = world_chunk_for_writing(world, position);
        if (!part || !chunk_set_row(part, &world->engine->memory, y, z, bits, entry))
            return fail_memory(error, "the edit");
    }
    return true;
}

static bool write_chunk(islet_world *world, cell position, region box, const islet_voxel *voxels,
                        islet_error *error) {
    region inside =
        region_overlap(region_overlap(chunk_region(position), box), world_region(world));
    world_mark_dirty(world, inside);
    for (cell at = inside.min; at.y < inside.max.y; at.y++)
        for (at.z = inside.min.z; at.z < inside.max.z; at.z++)
            if (!write_row(world, at, region_sides(inside).x, voxels + index_in(box, at), error))
                return false;
    world_repack_step(world);
    return true;
}

bool islet_world_write(islet_world *world, const int min[3], const int max[3],
                       const islet_voxel *voxels, islet_error *error) {
    region box = {cell_from(min), cell_from(max)};
    if (!check_array(box, voxels, error))
        return false;
    for (size_t i = 0; i < (size_t)region_volume(box); i++)
        if (!voxel_check(voxels[i], error)) {
            error_prefix(error, "voxel %zu", i);
            return false;
        }
    region chunks = world_chunks_over(world, box);
    FOR_EACH_CELL (position, chunks)
        if (!write_chunk(world, position, box, voxels, error))
            return false;
    return true;
}
