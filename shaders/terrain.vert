layout(location = 0) in uvec2 vertex; // src/mesh/blocks.h

uniform sampler2D palette;

centroid out vec3 from_eye;
centroid out float openness;
flat out vec3 albedo;
flat out vec3 normal;

void main() {
    vec3 position = vec3(vertex.x & 8191u, vertex.x >> 16 & 2047u, vertex.y & 8191u);
    uint face = vertex.x >> 13 & 7u, entry = vertex.y >> 16;
    vec3 axis = vec3(equal(uvec3(face >> 1), uvec3(0, 1, 2)));
    normal = axis * (float(face & 1u) * 2.0 - 1.0);
    albedo = decode(texelFetch(palette, ivec2(entry & 255u, entry >> 8), 0).bgr);
    openness = float(vertex.x >> 30) / 3.0;

    // Merged quads meet in T-junctions, where rounding could leave a pixel uncovered. Growing each
    // quad by a sliver of a pixel closes them; more of one, the more edge-on it is seen.
    vec2 outward = vec2(vertex.x >> 28 & 1u, vertex.x >> 29 & 1u) * 2.0 - 1.0;
    vec3 u = vec3(1.0 - axis.x, 0.0, axis.x), v = vec3(0.0, 1.0 - axis.y, axis.y);
    from_eye = position - eye;
    float distance = length(from_eye);
    float slant = distance / max(abs(dot(from_eye, axis)), 0.05 * distance + 1e-6);
    from_eye += (u * outward.x + v * outward.y) * min(0.012 * pixel_angle * distance * slant, 0.1);
    gl_Position = to_clip * vec4(from_eye, 1.0);
}
