// What lies under the sea where there is no terrain, for a picture that was not cleared to it.

out vec4 pixel;

void main() {
    pixel = vec4(encode(deep_water), 1.0);
}
