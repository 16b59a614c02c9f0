// A point sprite's pixel: a soft disc, with premultiplied alpha.

flat in vec4 colour;

out vec4 pixel;

void main() {
    vec2 offset = gl_PointCoord * 2.0 - 1.0;
    float inside = max(1.0 - dot(offset, offset), 0.0);
    pixel = colour * min(1.6 * inside * inside, 1.0);
}
