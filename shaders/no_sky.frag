// Stands in for sky.frag in a transparent picture, and clears what no terrain covers.

out vec4 pixel;

void main() {
    pixel = vec4(0.0);
}
