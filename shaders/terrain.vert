layout(location = 0) in uvec2 vertex; // src/mesh/blocks.h

uniform sampler2D palette;

#ifdef DEPTH_PASS
out vec3 to_surface;
#else
centroid out vec4 in_shade;  // the colour with no sun; then the depth of water
centroid out vec4 from_sun;  // what the sun adds; then the share of light that fog lets through
centroid out vec4 on_map;    // in the shadow map; then deep water's green
centroid out vec4 in_voxel;  // half a voxel under the face; then deep water's blue

void shade(vec3 from_eye, vec3 normal) {
    uint entry = vertex.y >> 16;
    vec3 albedo = decode(texelFetch(palette, ivec2(entry & 255u, entry >> 8), 0).bgr);
    float openness = float(vertex.x >> 30) / 3.0, distance = length(from_eye);
    vec3 position = eye + from_eye;
    vec4 air = fog(from_eye / distance, distance);
    float sun = max(dot(normal, key_direction), 0.0) * (0.7 + 0.3 * openness);
    albedo *= air.a;
    in_shade = vec4(albedo * ambient(normal) * (0.25 + 0.75 * openness) + air.rgb,
                    water_depth(position.y));
    from_sun = vec4(albedo * key_colour * sun, air.a);
    on_map = vec4((to_shadow * vec4(position + normal * shadow_lift, 1.0)).xyz, deep_water.g);
    in_voxel = vec4(position - 0.5 * normal, deep_water.b);
}
#endif

void main() {
    vec3 position = vec3(vertex.x & 8191u, vertex.x >> 16 & 2047u, vertex.y & 8191u);
    uint face = vertex.x >> 13 & 7u;
    vec3 axis = vec3(equal(uvec3(face >> 1), uvec3(0, 1, 2)));

    // Merged quads meet in T-junctions, where rounding could leave a pixel uncovered. Growing each
    // quad by a sliver of a pixel closes them; more of one, the more edge-on it is seen.
    vec2 outward = vec2(vertex.x >> 28 & 1u, vertex.x >> 29 & 1u) * 2.0 - 1.0;
    vec3 u = vec3(1.0 - axis.x, 0.0, axis.x), v = vec3(0.0, 1.0 - axis.y, axis.y);
    vec3 from_eye = position - eye;
    float distance = length(from_eye);
    float slant = distance / max(abs(dot(from_eye, axis)), 0.05 * distance + 1e-6);
    from_eye += (u * outward.x + v * outward.y) * min(0.012 * pixel_angle * distance * slant, 0.1);
    gl_Position = to_clip * vec4(from_eye, 1.0);
#ifdef DEPTH_PASS
    to_surface = from_eye;
#else
    shade(from_eye, axis * (float(face & 1u) * 2.0 - 1.0));
#endif
}
