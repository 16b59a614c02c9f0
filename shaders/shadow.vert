layout(location = 0) in uvec2 vertex; // src/mesh/blocks.h

uniform mat4 to_map;

void main() {
    gl_Position = to_map * vec4(vertex.x & 8191u, vertex.x >> 16 & 2047u, vertex.y & 8191u, 1.0);
}
