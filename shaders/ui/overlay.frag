// Shades a tile by its signed distance, as ui/overlay.c does on the CPU.
flat in vec4 box;
flat in vec4 shape;
flat in vec4 clip;
flat in vec4 surface;
flat in vec4 left_colour;
flat in vec4 right_colour;
in vec2 position;

uniform sampler2D atlas;

out vec4 pixel;

void main() {
    vec2 middle = floor(position) + 0.5, offset = middle - box.xy;
    vec2 local = vec2(dot(offset, shape.xy), dot(offset, vec2(-shape.y, shape.x)));
    vec2 past = abs(local) - box.zw + shape.z;
    float gap = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - shape.z;
    if (shape.w > 0.0)
        gap = abs(gap + shape.w / 2.0) - shape.w / 2.0;
    vec4 colour = mix(left_colour, right_colour, clamp(0.5 + 0.5 * local.x / box.z, 0.0, 1.0));
    if (surface.z > 0.0)
        colour *= texelFetch(atlas, ivec2(middle + surface.xy), 0).bgra;
    vec2 inside = step(clip.xy, middle) * step(middle, clip.zw);
    float coverage = clamp(0.5 - gap / surface.w, 0.0, 1.0) * inside.x * inside.y;
    pixel = vec4(colour.rgb, 1.0) * colour.a * coverage;
}
