// The terrain, of blocks or smooth, and instances. Light and fog are worked out at each vertex
// (Gouraud shading), which leaves terrain.frag little to do on a software rasteriser.

uniform sampler2D palette;

#ifdef DEPTH_PASS
out vec3 to_surface;
#else
// Places are not sampled at the centroid. llvmpipe leaves that out of its perspective division,
// which would move a lookup by many texels and draw every triangle's edge.
out vec4 on_map; // in the shadow atlas; then deep water's green
#ifdef GRAIN
out vec4 in_voxel; // the cell that sets the grain; then the grain's strength
#else
vec4 in_voxel;
#endif
#ifdef FINE_GRAIN
out float fine_strength;
#endif
#ifdef NEAR_CASCADE
out vec4 on_near_map; // as on_map; then a number that is positive where it serves
#endif
#ifdef NEAREST_CASCADE
out vec4 on_nearest_map;
#endif

vec3 colour_of_entry(uint entry) {
    return decode(texelFetch(palette, ivec2(entry & 255u, entry >> 8 & 255u), 0).bgr);
}

vec3 colour_of_rgb(uint rgb) { return decode(vec3(ivec3(rgb) >> ivec3(16, 8, 0) & 255) / 255.0); }

// Its glow, and how polished it is. The finishes lie to the right of the colours.
// A window or a beacon glows only while the lamps are lit, and otherwise a window is dark glass.
vec2 finish_of(uint level, uint entry, inout vec3 albedo) {
#if defined(LAMPS) || defined(METAL)
    const float WINDOW = 24.0, BEACON = 26.0;       // src/world/material.h
    const vec3 UNLIT_WINDOW = vec3(0.06, 0.19, 1.3); // src/scene/light.h
    vec4 finish = texelFetch(palette, ivec2(256u + (entry & 255u), entry >> 8 & 255u), 0);
    finish = level == 0u ? finish : vec4(0.0);
    float kind = round(255.0 * finish.a);
    albedo *= kind == WINDOW ? mix(UNLIT_WINDOW, vec3(1.0), lamp_level) : vec3(1.0);
    return vec2(finish.r * (kind == WINDOW || kind == BEACON ? lamp_level : 1.0), finish.b);
#else
    return vec2(0.0);
#endif
}

// Normal offset shadows: a lookup moves as far along the normal as filtering reaches. No face then
// shades itself, however low the light.
vec3 on_cascade(vec4 window, vec3 position, vec3 normal) {
    vec3 at = position + normal * (1.5 * atlas_texel / max(min(window.x, window.y), 1e-9));
    return vec3(at.xy * window.xy + window.zw, at.z);
}

void look_up_shadow(uint level, vec3 from_eye, vec3 normal) {
    vec3 position = (to_light * vec4(eye + from_eye, 1.0)).xyz;
    normal = mat3(to_light) * normal;
    on_map = vec4(on_cascade(windows[level], position, normal), deep_water.g);
#ifdef NEAR_CASCADE
#ifndef SMOOTH
    // In a crease it stands off from both lit faces, or the other would fringe it with teeth.
    normal = mix(normal, mat3(to_light) * sign(key_direction), 0.65);
#endif
    vec2 room = level == 0u ? near_depths.xy - gl_Position.w : vec2(-1.0);
    on_near_map = vec4(on_cascade(windows[CASCADE_NEAR], position, normal), room.x);
#endif
#ifdef NEAREST_CASCADE
    on_nearest_map = vec4(on_cascade(windows[CASCADE_NEAREST], position, normal), room.y);
#endif
}
#endif

#ifdef SMOOTH
layout(location = 0) in vec3 place; // src/mesh/smooth_mesh.h
layout(location = 1) in uvec2 attributes; // the normal and occlusion, then the palette entry

#ifndef DEPTH_PASS
centroid out float dominance;

// Corners of different colours get very different weights, so that one fills most of a triangle
// and the edge between them is crisp. The paler wins, but for a trunk, which always gives way.
float dominance_of(uint entry, vec3 albedo) {
    const float WOOD = 12.0, BIRCH = 13.0; // src/world/material.h
    float kind = round(255.0 * texelFetch(palette, ivec2(256u + (entry & 255u), entry >> 8 & 255u), 0).a);
    return kind == WOOD || kind == BIRCH ? 1.0 : exp2(14.0 * sqrt(albedo.g));
}
#endif

void main() {
    vec3 from_eye = place - eye;
    gl_Position = to_clip * vec4(from_eye, 1.0);
#ifdef DEPTH_PASS
    to_surface = from_eye;
#else
#ifdef LEVELS
    uint level = attributes.y >> 24;
#else
    const uint level = 0u;
#endif
    vec3 normal = vec3(ivec3(uvec3(attributes.x) << uvec3(24, 16, 8)) >> 24) / 127.0;

    // Flat triangles cast the shadows, and would shade their neighbours where the light grazes.
    // There the sun fades a little early, and the lookup stands farther off.
    float facing = dot(normal, key_direction);
    vec3 albedo = level == 0u ? colour_of_entry(attributes.y) : colour_of_rgb(attributes.y);
    vec2 finish = finish_of(level, attributes.y, albedo);
    in_voxel.w = light_vertex(from_eye, normal, albedo, finish,
                              float(attributes.x >> 24) / 255.0,
                              facing * smoothstep(0.0, 0.15, facing), 0.0);
    dominance = level == 0u ? dominance_of(attributes.y, albedo) : 1.0;
    scale_light(dominance);
    vec3 stand_off = normal * 0.25 * (1.0 - abs(facing)) + 0.3 * key_direction;
    look_up_shadow(level, from_eye + stand_off * float(1u << level), normal);

    // A grain finer than the mesh keeps near ground from looking out of focus. Its cells lie askew,
    // so that no flat face runs between two, and it fades before they are as small as a pixel.
    const float GRAINS = 6.0; // to a voxel
    const mat3 ASKEW = mat3(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6);
    in_voxel.xyz = ASKEW * place * GRAINS;
    in_voxel.w *= 0.55 * smoothstep(0.0, 1.0, 1.0 - 0.8 * GRAINS * pixel_angle * length(from_eye));
#endif
}
#else
vec3 position_of(uvec2 vertex) { return vec3(vertex.x & 8191u, vertex.x >> 16 & 2047u, vertex.y & 8191u); }
vec3 axis_of(uvec2 vertex) { return vec3(equal(uvec3(vertex.x >> 14 & 3u), uvec3(0, 1, 2))); }
vec3 normal_of(uvec2 vertex) { return axis_of(vertex) * (float(vertex.x >> 13 & 1u) * 2.0 - 1.0); }

// Merged quads meet in T-junctions, where rounding could leave a pixel uncovered. Growing each
// quad by a sliver of a pixel closes them; more of one, the more edge-on it is seen.
vec3 growth_of(uvec2 vertex, vec3 from_eye, float most_growth) {
    vec3 axis = axis_of(vertex);
    vec2 outward = vec2(vertex.x >> 28 & 1u, vertex.x >> 29 & 1u) * 2.0 - 1.0;
    vec3 u = vec3(1.0 - axis.x, 0.0, axis.x), v = vec3(0.0, 1.0 - axis.y, axis.y);
    float distance = length(from_eye);
    float slant = distance / max(abs(dot(from_eye, axis)), 0.05 * distance + 1e-6);
    return (u * outward.x + v * outward.y) * min(0.012 * pixel_angle * distance * slant, most_growth);
}

#ifndef DEPTH_PASS
// `distance` and `depth` are in voxels of its own.
void place_grain(vec3 position, vec3 normal, float distance, float depth) {
    in_voxel.xyz = position - 7.0 / 16.0 * normal; // within a fine grain, too
#ifdef FINE_GRAIN
    const float FINE_GRAIN_PIXEL = 0.03; // src/scene/surface_voxels.h
    fine_strength = 2.0 - depth * pixel_angle * (2.0 / FINE_GRAIN_PIXEL);
#endif
#ifdef LEVELS
    in_voxel.w *= clamp(2.5 - 2.5 * distance / grain_reach, 0.0, 1.0);
#endif
}
#endif

#ifdef INSTANCE
layout(location = 0) in mat3 turn;    // src/render/gl/instances.h
layout(location = 3) in vec4 origin;  // from the eye; then the width of a cell
layout(location = 4) in float cascade;
layout(location = 5) in vec4 grain;   // its origin, then whether there is any
layout(location = 6) in vec3 batch;   // its first row and column of `models`, and how many quads

uniform highp usampler2D models; // src/render/instances/model_mesh.h

#ifndef DEPTH_PASS
out vec2 in_shaded; // within 1 of 0 where the terrain can shade it
#endif

void main() {
    const int ROW = 2040;
    int column = int(batch.y) + gl_VertexID, wraps = int(column >= ROW);
    uvec4 vertex = texelFetch(models, ivec2(column - wraps * ROW, int(batch.x) + wraps), 0);
    vec3 position = position_of(vertex.xy), own_from_eye = origin.xyz * turn / origin.w + position;
    position += growth_of(vertex.xy, own_from_eye, 0.1);
    vec3 from_eye = origin.xyz + turn * position * origin.w;
    bool is_spare = gl_VertexID >= 4 * int(batch.z);
    gl_Position = is_spare ? vec4(0.0, 0.0, 2.0, 1.0) : to_clip * vec4(from_eye, 1.0);
#ifdef DEPTH_PASS
    to_surface = from_eye;
#else
    vec3 normal = turn * normal_of(vertex.xy);
    vec2 finish = vec2(vertex.w & 255u, vertex.w >> 16 & 255u) / 255.0;
    in_voxel.w = grain.w * light_vertex(from_eye, normal, colour_of_rgb(vertex.z), finish,
                                        float(vertex.x >> 30) / 3.0, dot(normal, key_direction), 0.0);
    look_up_shadow(uint(cascade), from_eye, normal);
    in_shaded = (to_light * vec4(eye + from_eye, 1.0)).xy * to_shaded.xy + to_shaded.zw;
    place_grain(position + grain.xyz, normal_of(vertex.xy), length(own_from_eye),
                grain.w > 0.0 ? gl_Position.w / origin.w : 1e9);
#endif
}
#else
#ifdef LEVELS
layout(location = 0) in uvec3 vertex; // src/mesh/node_mesh.h
#else
layout(location = 0) in uvec2 vertex; // src/mesh/blocks.h
#endif

#if defined(LEVELS) && !defined(DEPTH_PASS)
// A coarse cell shows the eye its faces along each axis, by their area and how they are turned.
// This is their mean normal, whose parts add up to 1.
vec3 mean_normal(vec3 from_eye) {
    uvec3 pairs = uvec3(vertex.y >> 16, vertex.y >> 24, vertex.z >> 24);
    vec3 areas = vec3(pairs >> 4u * uvec3(lessThan(from_eye, vec3(0.0))) & 15u);
    vec3 shown = -from_eye * (areas + 0.01);
    return shown / dot(abs(shown), vec3(1.0));
}
#endif

void main() {
#ifdef LEVELS
    uint level = vertex.y >> 13 & 7u;
    float most_growth = (vertex.x >> 27 & 1u) == 1u ? 0.0 : 0.1 * float(1 << level);
#else
    const uint level = 0u;
    const float most_growth = 0.1;
#endif
    vec3 from_eye = position_of(vertex.xy) - eye;
    float distance = length(from_eye);
    from_eye += growth_of(vertex.xy, from_eye, most_growth);
    gl_Position = to_clip * vec4(from_eye, 1.0);
#ifdef DEPTH_PASS
    to_surface = from_eye;
#else
    vec3 normal = normal_of(vertex.xy);
#ifdef LEVELS
    vec3 seen = level == 0u ? normal : mean_normal(from_eye);
    vec3 albedo = colour_of_rgb(vertex.z);
#else
    vec3 seen = normal, albedo = colour_of_entry(vertex.y >> 16);
#endif
    vec2 finish = finish_of(level, vertex.y >> 16, albedo);
    in_voxel.w = light_vertex(from_eye, seen, albedo, finish,
                              float(vertex.x >> 30) / 3.0,
                              dot(max(seen * key_direction, 0.0), vec3(1.0)), 0.0);
    look_up_shadow(level, from_eye, normal);
    in_voxel.w = level == 0u ? in_voxel.w : 0.0;
    place_grain(eye + from_eye, normal, distance, gl_Position.w);
#endif
}
#endif
#endif
