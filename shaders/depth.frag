in vec3 to_surface;

out vec4 pixel;

void main() {
    pixel = vec4(length(to_surface));
}
