// The shadow pass: takes the terrain, of blocks or smooth, into the tile of its level.

uniform mat4 to_light;
uniform vec4 windows[7]; // for each level: a scale, then an offset

#ifdef SMOOTH
layout(location = 0) in vec3 place; // src/mesh/smooth_mesh.h
layout(location = 1) in uvec2 attributes;
#define LEVEL (attributes.y >> 24)
#else
layout(location = 0) in uvec2 vertex; // src/mesh/node_mesh.h
#define LEVEL (vertex.y >> 13 & 7u)
#endif

void main() {
#ifndef SMOOTH
    vec3 place = vec3(vertex.x & 8191u, vertex.x >> 16 & 2047u, vertex.y & 8191u);
#endif
#ifdef LEVELS
    vec4 window = windows[LEVEL];
#else
    vec4 window = windows[0];
#endif
    vec3 lit_at = (to_light * vec4(place, 1.0)).xyz;

    // One step of depth farther, so that rounding cannot make a face shade itself.
    vec3 on_map = vec3(lit_at.xy * window.xy + window.zw, lit_at.z + 1.0 / 65536.0);
    gl_Position = vec4(on_map * 2.0 - 1.0, 1.0);
}
