// The depth pass: writes the distance from the eye to the terrain.

in vec3 to_surface;

out vec4 pixel;

void main() {
    pixel = vec4(length(to_surface));
}
