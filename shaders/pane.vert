// Instanced panes of glass or water.

layout(location = 0) in vec3 centre; // src/scene/glass.h
layout(location = 1) in vec3 half_size;
layout(location = 2) in vec4 paint;
layout(location = 3) in float face;

out vec3 from_eye;
flat out vec3 normal;
flat out vec4 glass; // its encoded colour, then how clear it is

void main() {
    vec2 across = square_corner(gl_VertexID);
    vec3 axis = vec3(equal(ivec3(int(face) / 2), ivec3(0, 1, 2)));
    normal = axis * (float(int(face) & 1) * 2.0 - 1.0);
    from_eye = centre - eye + half_size * (axis.zxy * across.x + axis.yzx * across.y);
    glass = paint.bgra;
    gl_Position = to_clip * vec4(from_eye, 1.0);
}
