centroid in vec3 from_eye;

out vec4 pixel;

void main() {
    pixel = vec4(length(from_eye));
}
