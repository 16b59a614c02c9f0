#include "render/cpu/face_look.h"

#include "mesh/blocks.h"

#include <math.h>

/* As jitter() in shaders/terrain.frag. It scales linear light, so the shown colour by its root. */
uint32_t jittered_colour(const islet_world *world, cell at) {
    uint32_t hash =
        (uint32_t)at.x * 0x9e3779b1u + (uint32_t)at.y * 0x85ebca6bu + (uint32_t)at.z * 0xc2b2ae35u;
    hash = (hash ^ hash >> 15) * 0x2c9277b5u;
    float scale = sqrtf(1 + (float)((int32_t)hash >> 24) * (0.11f / 128));
    uint32_t plain = world->palette.colours[world_get(world, at)], colour = 0;
    for (int shift = 0; shift < 24; shift += 8)
        colour |= (uint32_t)min_int((int)((float)(plain >> shift & 255) * scale + 0.5f), 255)
                  << shift;
    return colour;
}

face_look face_look_with(const islet_world *world, cell at, int face, uint32_t colour) {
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
    return colour | (uint32_t)ring_light(ring) << LOOK_LIGHT_SHIFT;
}
