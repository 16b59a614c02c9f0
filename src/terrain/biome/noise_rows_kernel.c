/* Samples value noise a vector of columns at a time. */
#include "terrain/biome/noise_rows.h"

#include "terrain/noise.inl"

static int octaves_of(const noise_layer *layer) {
    int octaves = 1;
    while (layer->wavelength >= layer->finest * (float)(1 << octaves))
        octaves++;
    return octaves;
}

/* The first octave is turned too, so that no edge follows the voxels' grid. */
void KERNEL(sample_noise)(const noise_layer *layers, int layer_count, cell first, int count,
                          float (*values)[ROW_RUN]) {
    for (int i = 0; i < layer_count; i++)
        for (int x = 0; x < count; x += LANES) {
            map_points at = {to_floats(lane_numbers() + first.x + x), splat((float)first.z)};
            at = next_octave(scaled(at, 0.65f / layers[i].wavelength));
            store_floats(values[i] + x,
                         1.25f * fractal_noise(layers[i].key, at, octaves_of(&layers[i]), 0.52f));
        }
}
