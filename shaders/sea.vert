out vec3 ray;

// A plane's depth is linear across the screen, so one triangle carries the sea to the horizon.
void main() {
    vec2 corner = screen_corner(gl_VertexID);
    ray = screen_ray(corner);
    gl_Position = vec4(corner, 0.9999998 - 2.0 * near_plane * ray.y / (sea_height - eye.y), 1.0);
}
