/* The slow noise that breaks up the borders between materials, and between forest and meadow. */
#include "terrain/landscape.h"

#include "terrain/noise.inl"

void KERNEL(sample_patches)(const landscape *land, uint32_t salt, cell first, int count,
                            float *patches) {
    uint32_t key = noise_key(land->world->seed, salt);
    for (int x = 0; x < count; x += LANES) {
        map_points at = {to_floats(lane_numbers() + first.x + x), splat((float)first.z)};
        at = next_octave(scaled(scaled(at, 1 / land->patch_size), 0.5f));
        store_floats(patches + x, fractal_noise(key, at, 2, 0.6f));
    }
}
