// Point sprites, for stars, motes and a frame's own, sized by their distance.

layout(location = 0) in vec4 position; // w is 0 for a star, which is a direction
layout(location = 1) in float radius;
layout(location = 2) in vec4 paint;

flat out vec4 colour;

// A point never shrinks below two pixels, where it would flicker: it dims instead.
void main() {
    gl_Position = to_clip * vec4(position.xyz - eye * position.w, position.w);
    gl_Position.z = min(gl_Position.z, gl_Position.w * 0.9999998);
    float size = 2.0 * radius / (pixel_angle * max(gl_Position.w, 1e-6));
    gl_PointSize = clamp(size, 2.0, 48.0);
    colour = vec4(paint.bgr, 1.0) * paint.a * min(size / 2.0, 1.0);
}
