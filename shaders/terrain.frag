centroid in vec4 in_shade;
centroid in vec4 from_sun;
centroid in vec4 on_map;
centroid in vec4 in_voxel;

out vec4 pixel;

void main() {
    vec3 colour = in_shade.rgb + from_sun.rgb * sunlit(on_map.xyz);
#ifndef SMOOTH
    colour *= 1.0 + jitter(uvec3(ivec3(in_voxel))) * from_sun.a;
#endif
    vec3 deep = vec3(0.014 * on_map.w, on_map.w, in_voxel.w);
    pixel = vec4(encode(under_water(colour, in_shade.a, deep)), 1.0);
}
