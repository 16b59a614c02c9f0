layout(location = 0) in vec4 corner; // on the screen, then in the font
layout(location = 1) in vec4 paint;

out vec2 texel;
flat out vec4 colour;

void main() {
    texel = corner.zw;
    colour = vec4(paint.bgr, 1.0) * paint.a;
    gl_Position = vec4(corner.xy, 0.0, 1.0);
}
