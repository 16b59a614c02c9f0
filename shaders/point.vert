// Point sprites, for stars, motes, halos and a frame's own, sized by their distance.

layout(location = 0) in vec4 position; // w is 0 for a star, which is a direction
layout(location = 1) in float radius;
layout(location = 2) in vec4 paint;
layout(location = 3) in vec4 kind_bytes;

out vec2 offset;
flat out vec4 colour;
flat out vec3 style; // its point_kind; then the phases of a streak's ripples

const float DISC = 0.0, HALO = 1.0, STREAK = 2.0;
const float STREAK_LENGTH = 4.0, HALO_LEAD = 1.5; // src/render/cpu/sprites.h

// A point never shrinks below two pixels, where it would flicker: it dims instead. A small one that
// comes close does not fill the screen.
void main() {
    float kind = round(kind_bytes.r * 255.0);
    vec4 centre = to_clip * vec4(position.xyz - eye * position.w, position.w);
    float depth = max(centre.w, 1e-6), pixels = radius / (pixel_angle * depth);
    float widest = kind == DISC ? min(24.0 * pow(max(2.0 * radius, 1.0), 3.0), 1e5) : 1e5;
    offset = square_corner(gl_VertexID);
    vec2 half_size = vec2(1.0 / length(right), (kind == STREAK ? STREAK_LENGTH : 1.0) / length(up));
    vec2 corner = centre.xy / depth + offset * half_size * pixel_angle * clamp(pixels, 1.0, widest);

    float z = centre.z / depth;
    if (kind == HALO)
        z = max(1.0 - 2.0 * near_plane / max(depth - HALO_LEAD * radius, 0.5 * depth), -1.0);
    if (kind == STREAK) // just in front of the sea: see sea.vert
        z = 0.999999 - 2.002 * near_plane * screen_ray(corner).y / (sea_height - eye.y);
    else
        z = min(z, 0.9999998);
    gl_Position = centre.w > 0.05 ? vec4(corner, z, 1.0) : vec4(0.0, 0.0, 2.0, 1.0);
    colour = vec4(paint.bgr, kind == DISC) * paint.a * min(pixels, 1.0);
    style = vec3(kind, wave_phases.zw);
}
