out vec3 ray;

void main() {
    vec2 corner = screen_corner(gl_VertexID);
    ray = screen_ray(corner);
    gl_Position = vec4(corner, 1.0, 1.0);
}
