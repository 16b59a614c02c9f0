// Instanced boxes, for clouds and a frame's own, lit and fogged at each vertex.

layout(location = 0) in vec3 centre;
layout(location = 1) in vec3 half_size;
layout(location = 2) in vec4 paint;
layout(location = 3) in float softness;
layout(location = 4) in float shaded_corners;

flat out vec3 deep;
flat out vec4 lagoon;

// Eighteen vertices make the three sides that are turned toward the eye.
void main() {
    vec2 across = square_corner(gl_VertexID);
    vec3 axis = vec3(equal(ivec3(gl_VertexID / 6), ivec3(0, 1, 2)));
    vec3 normal = axis * (step(centre, eye) * 2.0 - 1.0);
    vec3 side = normal + axis.zxy * across.x + axis.yzx * across.y;
    vec3 from_eye = centre - eye + half_size * side;
    gl_Position = to_clip * vec4(from_eye, 1.0);

    int number = int(dot(step(0.0, side), vec3(1.0, 2.0, 4.0)));
    float sun = float(~int(shaded_corners) >> number & 1);
    light_vertex(from_eye, normal, decode(paint.bgr), vec2(0.0), 1.0,
                 dot(normal, key_direction) * sun, softness);
    deep = deep_water;
    lagoon = shallow_water;
}
