// A point sprite's pixel, with premultiplied alpha: a soft disc, a halo, or a rippling streak.

in vec2 offset;
flat in vec4 colour;
flat in vec3 style; // x is 0 for a disc, 1 for a halo or 2 for a streak; y and z are ripples' phases

out vec4 pixel;

void main() {
    float across = offset.x, down = -offset.y, ripples = 1.0;
    if (style.x == 2.0) {
        across += 0.2 * fast_sine(2.7 * down - style.y) * (1.0 - abs(across));
        ripples = 0.6 + 0.4 * fast_sine(4.3 * down + style.z);
    }
    float squared = across * across + down * down, inside = max(1.0 - squared, 0.0);
    pixel = colour * (style.x == 0.0 ? min(1.6 * inside * inside, 1.0)
                                     : ripples * inside * inside / (1.0 + 5.0 * squared));
}
