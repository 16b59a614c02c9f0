// A box's pixel: the colour from box.vert, tinted if it is under water.

flat in vec3 deep;
flat in vec4 lagoon;

out vec4 pixel;

void main() {
    pixel = vec4(encode(under_water(light_pixel(1.0), in_shade.a, deep, lagoon)), 1.0);
}
