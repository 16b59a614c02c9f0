in vec3 from_eye;
flat in vec3 colour;

out vec4 pixel;

void main() {
    pixel = vec4(encode(through_water_or_air(colour, from_eye)), 1.0);
}
