// A box's pixel: the colour from box.vert, tinted if it is under water.

in vec4 colour;
flat in vec3 deep;

out vec4 pixel;

void main() {
    pixel = vec4(encode(under_water(colour.rgb, colour.a, deep)), 1.0);
}
