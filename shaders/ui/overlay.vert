// One instance for each overlay_tile: a quad round its rounded box.
layout(location = 0) in vec4 tile_box;
layout(location = 1) in vec4 tile_shape;
layout(location = 2) in vec4 tile_clip;
layout(location = 3) in vec4 tile_texture;
layout(location = 4) in vec4 tile_left;
layout(location = 5) in vec4 tile_right;

uniform vec2 screen;

flat out vec4 box;     // the centre, and half the size
flat out vec4 shape;   // the axis, the corners' radius, the outline's width
flat out vec4 clip;    // its least and greatest corners
flat out vec4 surface; // the offset into the atlas, whether it is used, the edge's softness
flat out vec4 left_colour;
flat out vec4 right_colour;
out vec2 position;

void main() {
    box = tile_box;
    shape = tile_shape;
    clip = tile_clip;
    surface = tile_texture;
    left_colour = tile_left.bgra;
    right_colour = tile_right.bgra;
    vec2 corner = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * (box.zw + surface.w);
    position = box.xy + corner.x * shape.xy + corner.y * vec2(-shape.y, shape.x);
    gl_Position = vec4((2.0 * position / screen - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
