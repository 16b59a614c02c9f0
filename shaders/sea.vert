// The sea's full-screen triangle, which hands sea.frag each pixel's ray and the plane's depth.

out vec3 ray;
out vec3 ray_on_map; // in the shadow map
flat out vec3 eye_on_map;
flat out vec4 viewer; // the eye, and the angle of a pixel
flat out vec4 flat_light[11];

// A plane's depth is linear across the screen, so one triangle carries the sea to the horizon.
void main() {
    vec2 corner = screen_corner(gl_VertexID);
    ray = screen_ray(corner);
    ray_on_map = mat3(to_shadow) * ray;
    eye_on_map = (to_shadow * vec4(eye, 1.0)).xyz;
    viewer = vec4(eye, pixel_angle);
    flat_light = light;
    gl_Position = vec4(corner, 0.9999998 - 2.0 * near_plane * ray.y / (sea_height - eye.y), 1.0);
}
