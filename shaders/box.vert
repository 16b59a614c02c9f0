// Instanced boxes, for clouds and a frame's own, lit and fogged at each vertex.

layout(location = 0) in vec3 centre;
layout(location = 1) in vec3 half_size;
layout(location = 2) in vec4 paint;
layout(location = 3) in float softness;

out vec4 colour; // then the depth of water
flat out vec3 deep;

// Eighteen vertices make the three sides that are turned toward the eye.
void main() {
    int corner = gl_VertexID % 6;
    corner = corner < 3 ? corner : corner - 2;
    vec2 across = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
    vec3 axis = vec3(equal(ivec3(gl_VertexID / 6), ivec3(0, 1, 2)));
    vec3 normal = axis * (step(centre, eye) * 2.0 - 1.0);
    vec3 from_eye = centre - eye +
                    half_size * (normal + axis.zxy * across.x + axis.yzx * across.y);
    gl_Position = to_clip * vec4(from_eye, 1.0);

    lit side = shade(from_eye, normal, decode(paint.bgr), 1.0, dot(normal, key_direction), softness);
    colour = vec4(side.in_shade + side.from_sun, water_depth(eye.y + from_eye.y));
    deep = deep_water;
}
