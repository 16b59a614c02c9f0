// The sky's full-screen triangle, at the far plane so that everything else hides it.

out vec3 ray;
flat out vec4 flat_light[11];

void main() {
    vec2 corner = screen_corner(gl_VertexID);
    ray = screen_ray(corner);
    flat_light = light;
#ifdef CLIMATE
    flat_light[3].xy = vec2(aurora_strength, aurora_phase); // see `aurora_now`
#endif
    gl_Position = vec4(corner, 1.0, 1.0);
}
