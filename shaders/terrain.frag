// A pixel of the terrain or of an instance: adds the sun by the shadow map, then the grain and the
// water's tint.

in vec4 on_map;
#ifdef SMOOTH
centroid in float dominance;
#endif
#ifdef GRAIN
in vec4 in_voxel;
#endif
#ifdef FINE_GRAIN
in float fine_strength;
#endif
#ifdef NEAR_CASCADE
in vec4 on_near_map;
#endif
#ifdef NEAREST_CASCADE
in vec4 on_nearest_map;
#endif
#ifdef INSTANCE
in vec2 in_shaded;
#endif

out vec4 pixel;

// The grain: a slight change of brightness for each voxel, from its position alone.
float jitter(uvec3 voxel) {
    uint hash = voxel.x * 0x9e3779b1u + voxel.y * 0x85ebca6bu + voxel.z * 0xc2b2ae35u;
    hash = (hash ^ hash >> 15) * 0x2c9277b5u;
    return float(int(hash) >> 24) * (0.11 / 128.0);
}

void main() {
#ifdef MIRROR
    if (in_shade.a > 0.0)
        discard;
#endif
    vec3 lookup = on_map.xyz;
#ifdef NEAR_CASCADE
    lookup = on_near_map.w > 0.0 ? on_near_map.xyz : lookup;
#endif
#ifdef NEAREST_CASCADE
    lookup = on_nearest_map.w > 0.0 ? on_nearest_map.xyz : lookup;
#endif
    float sun = sunlit(lookup);
#ifdef INSTANCE
    sun = max(abs(in_shaded.x), abs(in_shaded.y)) < 1.0 ? sun : 1.0;
#endif
    vec3 colour = light_pixel(sun);
#ifdef SMOOTH
    colour /= max(dominance, 1.0);
#endif
#ifdef GRAIN
    colour *= 1.0 + jitter(uvec3(ivec3(in_voxel))) * clamp(in_voxel.w, 0.0, 1.0);
#endif
#ifdef FINE_GRAIN
    colour *= 1.0 + jitter(uvec3(ivec3(in_voxel * 8.0))) * (0.6 * clamp(fine_strength, 0.0, 1.0));
#endif
#ifdef CLIMATE
    vec3 deep = vec3(deep_red, on_map.w, from_sun.a);
#else
    vec3 deep = vec3(0.014 * on_map.w, on_map.w, from_sun.a); // see set_water_colours()
    vec4 lagoon = vec4(deep * vec3(8.0, 3.6, 1.45), 1.0);
#endif
    pixel = vec4(encode(under_water(colour, in_shade.a, deep, lagoon)), 1.0);
}
