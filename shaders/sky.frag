// The sky: a gradient from haze to zenith, with the discs of the sun and the moon.

in vec3 ray;

out vec4 pixel;

void main() {
    vec3 direction = normalize(ray);
    float sun = dot(direction, sun_direction), moon = dot(direction, moon_direction);
    float above_haze = clamp(direction.y * 60.0, 0.0, 1.0);
    vec3 discs = (glow + 0.25) * (smoothstep(0.99945, 0.99955, sun) * 4.0 + lobe(sun, 160.0)) +
                 vec3(0.8, 0.85, 0.95) * darkness *
                     (smoothstep(0.99962, 0.99968, moon) + 0.1 * lobe(moon, 120.0));
    vec3 sky = with_aurora(direction, sky_gradient(direction.y, haze(direction)));
    pixel = vec4(encode(sky + discs * above_haze), 1.0);
}
