// What the terrain, instances and boxes share: light and fog are worked out at each vertex, and
// each pixel adds shadows and the light from nearby.
#ifdef SURFACE

#ifdef VERTEX_STAGE
#define VARYING out
#else
#define VARYING in
#endif

centroid VARYING vec4 in_shade; // the colour with no sun; then the depth of water
centroid VARYING vec4 from_sun; // what the sun adds; then deep water's blue
#ifdef CLIMATE
flat VARYING float deep_red;
flat VARYING vec4 lagoon;
#endif
#ifdef CLOUD_SHADOWS
VARYING vec2 on_clouds;
#endif
#ifdef CLIPMAP
VARYING vec3 clipmap_place;
#ifdef INSTANCE
VARYING vec3 clipmap_lift; // only an instance can shade itself, and must stand off
#else
const vec3 clipmap_lift = vec3(0.0);
#endif
#endif
#ifdef LAMPS
centroid VARYING vec3 by_lamps; // what it makes of their light
VARYING vec3 lamp_place;
#endif
#if defined(MOVERS) || defined(METAL)
centroid VARYING vec4 tint; // its colour, less the fog; then its occlusion
VARYING vec4 surface_place;  // then the share of nearby light that it takes
VARYING vec4 surface_normal; // then how polished it is
#endif

#ifdef VERTEX_STAGE
// `finish` is its glow and how polished it is; the rest are as for shade(). Returns the share of
// light that the fog lets through.
float light_vertex(vec3 from_eye, vec3 normal, vec3 albedo, vec2 finish, float ao, float facing,
                   float softness) {
#ifdef MIRROR
    facing *= 0.8; // SUN_IN_MIRROR, in src/render/renderer.h
#endif
    vec3 position = eye + from_eye;
    lit surface = shade(from_eye, normal, albedo * (1.0 - 0.85 * finish.y) * (1.0 - finish.x), ao,
                        facing, softness);
    albedo *= surface.clear;

    // What glows shows its own colour, and not the light that it sheds. It is a little dimmer
    // in creases and on its sides, or lava would have no shape.
    float relief = 0.3 + 0.6 * ao + 0.3 * normal.y;
    vec3 own = albedo * (finish.x * (1.6 + 1.4 * finish.x) * max(relief, 0.3) * exposure);
    float share = (0.5 + 0.5 * ao) * max(1.0 - 4.0 * finish.x, 0.0) * (1.0 - softness);
    in_shade = vec4(surface.in_shade + own, water_depth(position.y));
    from_sun = vec4(surface.from_sun, deep_water.b);
#ifdef CLIMATE
    deep_red = deep_water.r;
    lagoon = shallow_water;
#endif
#ifdef CLOUD_SHADOWS
    on_clouds = softness > 0.0 ? vec2(0.0) : on_cloud_map(position);
#endif
#ifdef CLIPMAP
    clipmap_place = softness > 0.0 ? vec3(0.0, 0.0, 1.0) : on_clipmap(vec4(position, 1.0));
#ifdef INSTANCE
    clipmap_lift = on_clipmap(vec4(normal * (1.5 * clipmap_texel), 0.0));
#endif
#endif
#ifdef LAMPS
    by_lamps = albedo * (share * exposure * lamp_level);
    lamp_place = position + 0.4 * normal;
#endif
#if defined(MOVERS) || defined(METAL)
    tint = vec4(albedo, ao);
    surface_place = vec4(position, share);
    surface_normal = vec4(normal, finish.y);
#endif
    return surface.clear;
}

// Scales all that light_pixel() will give.
void scale_light(float factor) {
    in_shade.rgb *= factor;
    from_sun.rgb *= factor;
#ifdef LAMPS
    by_lamps *= factor;
#endif
#if defined(MOVERS) || defined(METAL)
    tint.rgb *= factor;
#endif
}
#else
// `sun` is the share of the key light that the terrain lets by.
vec3 light_pixel(float sun) {
#ifdef CLOUD_SHADOWS
    sun *= clouds_let_by(on_clouds);
#endif
#ifdef MOVERS
    sun *= boxes_let_by(surface_place.xyz, surface_normal.xyz);
#endif
#ifdef CLIPMAP
    sun *= instances_let_by(clipmap_place, clipmap_lift);
#endif
    vec3 colour = in_shade.rgb + from_sun.rgb * sun;
#ifdef LAMPS
    colour += by_lamps * lamplight(lamp_place);
#endif
#ifdef MOVERS
    colour += tint.rgb * surface_place.w * point_lights(surface_place.xyz, surface_normal.xyz);
#endif
#ifdef METAL
    vec3 reflected = reflect(normalize(surface_place.xyz - eye), surface_normal.xyz);
    float facing = sun * dot(surface_normal.xyz, key_direction);
    colour += tint.rgb * surface_normal.w * mirrored_light(reflected, surface_normal.w, tint.a, facing);
#endif
    return colour;
}
#endif

#endif
