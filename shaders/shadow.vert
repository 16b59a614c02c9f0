// The shadow pass: takes the terrain, of blocks or smooth, into light space.

uniform mat4 to_map;

#ifdef SMOOTH
layout(location = 0) in vec3 place; // src/mesh/smooth_mesh.h

void main() {
    gl_Position = to_map * vec4(place, 1.0);
}
#else
layout(location = 0) in uvec2 vertex; // src/mesh/blocks.h

void main() {
    gl_Position = to_map * vec4(vertex.x & 8191u, vertex.x >> 16 & 2047u, vertex.y & 8191u, 1.0);
}
#endif
