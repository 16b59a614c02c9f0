/* The vector code of the CPU's shadow map: turning a marched line into 16-bit depths, and a lookup
 * at one point, for sprites. */
#include "render/voxelspace/pcf.inl"
#include "render/voxelspace/unpack_hits.inl"

#include <assert.h>

void KERNEL(write_shadow_line)(const packed_hit *hits, int count, vec3s origin, vec3s step,
                               vec3s ray, uint16_t *depths) {
    typedef uint16_t shorts __attribute__((vector_size(2 * LANES)));
    assert(count % LANES == 0);
    for (int i = 0; i < count; i += LANES) {
        ints numbers = lane_numbers() + i;
        hit_words found = load_hits(hits + i);
        floats depth = splat(1);
        if (any_lane(found.low != 0)) {
            surface_hits face =
                unpack_hits(found, muladd3(splat3(origin), splat3(step), to_floats(numbers)),
                            splat3(glms_vec3_adds(ray, 1e-9f)), false);
            depth = vselect(face.hit, vmin(face.depth, depth), depth);
        }
        shorts packed = __builtin_convertvector(to_ints(depth * SHADOW_DEPTH_SCALE), shorts);
        memcpy(depths + i, &packed, sizeof packed);
    }
}

float KERNEL(read_shadow)(const void *map, vec3s point) {
    shadow_lookup lookup = shadow_lookup_for(map);
    if (!lookup.depths)
        return 1;
    pcf_sample at;
    pcf_project_wrapped(&at, &lookup, splat3(point));
    pcf_fetch(&at, &lookup);
    return pcf_filter(&at)[0];
}
