// The sea's bands of rows, which hand sea.frag each pixel's ray and the plane's depth.

out vec4 ray;
out vec4 ray_on_map; // in the band's shadow tile
flat out vec4 eye_on_map;
flat out vec4 viewer; // the eye, and the angle of a pixel
flat out vec4 flat_light[11];

// A plane's depth is linear across the screen, so two triangles carry a band to the horizon.
void main() {
    int band = 3 * (gl_VertexID / 6), nth = gl_VertexID % 6;
    nth = nth < 3 ? nth : nth - 2;
    vec4 rows = sea_bands[band], window = sea_bands[band + 1]; // src/render/gl/view_block.h
    vec2 corner = vec2(float(nth & 1) * 2.0 - 1.0, nth < 2 ? rows.x : rows.y);
    vec3 scale = vec3(window.xy, 1.0);
    ray = vec4(screen_ray(corner), rows.z);
    ray_on_map = vec4(mat3(to_light) * ray.xyz * scale, rows.w);
    eye_on_map = vec4((to_light * vec4(eye, 1.0)).xyz * scale + vec3(window.zw, 0.0),
                      sea_bands[band + 2].x);
    viewer = vec4(eye, pixel_angle);
    flat_light = light;
#ifdef CLIMATE
    flat_light[3].xy = vec2(aurora_strength, aurora_phase); // see `aurora_now`
#endif

    // Where the depth buffer cannot tell a beach from the sea, the beach must win, or it would be
    // all foam. So the sea lies a step or two of that buffer farther off than it is.
    float depth = 1.0000002 - 2.0 * near_plane * ray.y / (sea_height - eye.y);
    gl_Position = vec4(corner, min(depth, 1.0), 1.0);
}
