/* Bakes one face straight from the world, for the ray tracer. Ambient occlusion comes from the
 * mesher's own ring of 3 x 3 voxels in front of the face, so that all renderers agree. */
#include "scene/baked_face.h"

#include "mesh/blocks.h"

baked_face bake_face(const islet_world *world, cell at, int face) {
    cell air = cell_add(at, face_normal(face));
    cell u = face_normal(2 * face_u_axis(face) + 1), v = face_normal(2 * face_v_axis(face) + 1);
    const chunk *part = world_chunk(world, chunk_holding(air));
    int ring = 0;
    for (int i = 0; i < 9; i++) {
        int du = i % 3 - 1, dv = i / 3 - 1;
        cell near = cell_add(air, CELL(u.x * du, v.y * dv, u.z * du + v.z * dv));
        bool same_chunk =
            ((near.x ^ air.x) | (near.y ^ air.y) | (near.z ^ air.z)) >> CHUNK_SHIFT == 0;
        uint32_t row = chunk_row(same_chunk ? part : world_chunk(world, chunk_holding(near)),
                                 near.y & CHUNK_MASK, near.z & CHUNK_MASK);
        ring |= (int)(row >> (near.x & CHUNK_MASK) & 1) << i;
    }
    return jittered(world->palette.colours[world_get(world, at)], at) | (uint32_t)ring_ao(ring)
                                                                            << BAKED_AO_SHIFT;
}
