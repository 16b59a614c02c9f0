// The terrain, of blocks or smooth. Light and fog are worked out at each vertex (Gouraud shading),
// which leaves terrain.frag little to do on a software rasteriser.

uniform sampler2D palette;

#ifdef DEPTH_PASS
out vec3 to_surface;
#else
centroid out vec4 in_shade;  // the colour with no sun; then the depth of water
centroid out vec4 from_sun;  // what the sun adds; then the strength of the grain
centroid out vec4 on_map;    // in the shadow map; then deep water's green
centroid out vec4 in_voxel;  // the cell that sets the grain; then deep water's blue

vec3 paint(uint entry) {
    return decode(texelFetch(palette, ivec2(entry & 255u, entry >> 8), 0).bgr);
}

// `facing` is the share of the sun that falls here, and `shadow_offset` moves the shadow's lookup.
void shade(vec3 from_eye, vec3 normal, vec3 albedo, float ao, float facing, vec3 shadow_offset) {
    float distance = length(from_eye);
    vec3 position = eye + from_eye;
    vec4 air = fog(from_eye / distance, distance);
    float sun = max(facing, 0.0) * (0.7 + 0.3 * ao);
    albedo *= air.a;
    in_shade = vec4(albedo * ambient(normal) * (0.25 + 0.75 * ao) + air.rgb,
                    water_depth(position.y));
    from_sun = vec4(albedo * key_colour * sun, air.a);
    on_map = vec4((to_shadow * vec4(position + shadow_offset, 1.0)).xyz, deep_water.g);
    in_voxel = vec4(position - 0.5 * normal, deep_water.b);
}
#endif

#ifdef SMOOTH
layout(location = 0) in vec3 place; // src/mesh/smooth_mesh.h
layout(location = 1) in uvec2 attributes; // the normal and occlusion, then the palette entry

void main() {
    vec3 from_eye = place - eye;
    gl_Position = to_clip * vec4(from_eye, 1.0);
#ifdef DEPTH_PASS
    to_surface = from_eye;
#else
    vec3 normal = vec3(ivec3(uvec3(attributes.x) << uvec3(24, 16, 8)) >> 24) / 127.0;

    // Flat triangles cast the shadows, and would shade their neighbours where the light grazes.
    // There the sun fades a little early, and the lookup stands farther off.
    float facing = dot(normal, key_direction);
    vec3 shadow_offset =
        normal * (normal_offset + 0.25 * (1.0 - abs(facing))) + 0.3 * key_direction;
    shade(from_eye, normal, paint(attributes.y), float(attributes.x >> 24) / 255.0,
          facing * smoothstep(0.0, 0.15, facing), shadow_offset);

    // A grain finer than the mesh keeps near ground from looking out of focus. Its cells lie askew,
    // so that no flat face runs between two, and it fades before they are as small as a pixel.
    const float GRAINS = 6.0; // to a voxel
    const mat3 ASKEW = mat3(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6);
    in_voxel.xyz = ASKEW * place * GRAINS;
    from_sun.a *= 0.55 * smoothstep(0.0, 1.0, 1.0 - 0.8 * GRAINS * pixel_angle * length(from_eye));
#endif
}
#else
layout(location = 0) in uvec2 vertex; // src/mesh/blocks.h

void main() {
    vec3 position = vec3(vertex.x & 8191u, vertex.x >> 16 & 2047u, vertex.y & 8191u);
    uint face = vertex.x >> 13 & 7u;
    vec3 axis = vec3(equal(uvec3(face >> 1), uvec3(0, 1, 2)));

    // Merged quads meet in T-junctions, where rounding could leave a pixel uncovered. Growing each
    // quad by a sliver of a pixel closes them; more of one, the more edge-on it is seen.
    vec2 outward = vec2(vertex.x >> 28 & 1u, vertex.x >> 29 & 1u) * 2.0 - 1.0;
    vec3 u = vec3(1.0 - axis.x, 0.0, axis.x), v = vec3(0.0, 1.0 - axis.y, axis.y);
    vec3 from_eye = position - eye;
    float distance = length(from_eye);
    float slant = distance / max(abs(dot(from_eye, axis)), 0.05 * distance + 1e-6);
    from_eye += (u * outward.x + v * outward.y) * min(0.012 * pixel_angle * distance * slant, 0.1);
    gl_Position = to_clip * vec4(from_eye, 1.0);
#ifdef DEPTH_PASS
    to_surface = from_eye;
#else
    vec3 normal = axis * (float(face & 1u) * 2.0 - 1.0);
    shade(from_eye, normal, paint(vertex.y >> 16), float(vertex.x >> 30) / 3.0,
          dot(normal, key_direction), normal * normal_offset);
#endif
}
#endif
