// The light model, put in front of every shader. Colours are linear until encode().
//
// Fragment shaders read no uniforms: llvmpipe fetches each one again for every pixel, at some 25
// instructions a number, where a flat input costs one. Those that need the light get it as a
// flat varying.

// Shadows are drawn before the uniform blocks are filled, and WebGL counts a declared one as used.
#if defined(VERTEX_STAGE) && !defined(UNLIT)
#define HAS_UNIFORM_BLOCKS
#endif

#ifdef HAS_UNIFORM_BLOCKS
layout(std140) uniform Light { vec4 light[11]; };

// src/scene/cascades.h
const int CASCADE_NEAR = 7, CASCADE_NEAREST = 8, CASCADE_COUNT = 9;

layout(std140) uniform View { // src/render/gl/view_block.h
    mat4 to_clip; // from a position relative to the eye
    mat4 to_light;
    vec3 eye;     float near_plane;
    vec3 forward; float pixel_angle;
    vec3 right;   float atlas_texel;
    vec3 up;      float grain_reach;
    vec4 near_depths;
    vec4 windows[CASCADE_COUNT];
    vec4 sea_bands[3 * CASCADE_COUNT];
};

// The vertices of one triangle that covers the screen.
vec2 screen_corner(int vertex) { return vec2(vertex & 1, vertex >> 1) * 4.0 - 1.0; }
vec3 screen_ray(vec2 at) { return forward + right * at.x + up * at.y; }
#elif defined(LIGHT_AS_VARYING)
flat in vec4 flat_light[11];
#define light flat_light
#endif

vec3 decode(vec3 encoded) { return encoded * encoded; }
vec3 encode(vec3 colour) { return sqrt(colour); }

// Water takes red first, then all. `depth` is 0 at the surface and 1 where the sea bed vanishes.
vec3 under_water(vec3 colour, float depth, vec3 deep) {
    vec3 lagoon = deep * vec3(8.0, 3.6, 1.45);
    vec3 shallows = mix(colour * vec3(0.5, 0.95, 1.0), lagoon, min(0.2 + 1.3 * depth, 0.78));
    return depth > 0.0 ? mix(shallows, deep, smoothstep(0.15, 1.0, depth)) : colour;
}

uniform highp sampler2DShadow shadow_map;

float sunlit(vec3 map_position) {
#ifdef SHADOWS
    return texture(shadow_map, map_position);
#else
    return 1.0;
#endif
}

#if defined(HAS_UNIFORM_BLOCKS) || defined(LIGHT_AS_VARYING)
// src/scene/light.h
#define key_direction  light[0].xyz
#define fog_density    light[0].w
#define key_colour     light[1].xyz
#define sea_height     light[1].w
#define sky_light      light[2].xyz
#define turbidity      light[2].w
#define ground_light   light[3].xyz
#define wave_scale     light[3].w
#define zenith         light[4].xyz
#define darkness       light[4].w
#define horizon        light[5].xyz
#define foam_phase     light[5].w
#define glow           light[6].xyz
#define shore_scale_x  light[6].w
#define sun_direction  light[7].xyz
#define shore_scale_z  light[7].w
#define moon_direction light[8].xyz
#define deep_water     light[9].xyz
#define wave_phases    light[10]

// Faces along X and Z differ a little, so that cubes read even in shade.
vec3 ambient(vec3 normal) {
    return mix(ground_light, sky_light, 0.5 + 0.5 * normal.y) * (1.0 - 0.14 * abs(normal.x));
}

// 1 where two directions agree, falling off faster the higher the tightness.
float lobe(float cosine, float tightness) {
    float falloff = 1.0 / (1.0 + tightness * (1.0 - cosine));
    return falloff * falloff;
}

// The colour of the air at the horizon, which fog fades to.
vec3 haze(vec3 direction) { return horizon + glow * lobe(dot(direction, sun_direction), 3.0); }

vec3 sky_gradient(vec3 direction) {
    return mix(zenith, haze(direction), lobe(1.0 - abs(direction.y), 5.0));
}

// What the air adds on the way from the eye, and the share of light that it lets through.
vec4 fog(vec3 direction, float distance) {
    float clear = exp(-fog_density * distance);
    return vec4(haze(direction) * (1.0 - clear), clear);
}

// The light on a surface, as it reaches the eye.
struct lit {
    vec3 in_shade; // with no sun
    vec3 from_sun; // what the sun adds, where no shadow falls
    float clear;   // the share that fog lets through
};

// Every surface is lit here: ambient times occlusion, plus Lambert, then fog. `facing` is the share
// of the sun that falls on it. With a `softness` of 1, light passes through as it does a cloud, so
// that its far side glows too.
lit shade(vec3 from_eye, vec3 normal, vec3 albedo, float ao, float facing, float softness) {
    float distance = length(from_eye);
    vec4 air = fog(from_eye / distance, distance);
    vec3 sky = ambient(normal) * (0.25 + 0.75 * ao);
    float sun = mix(max(facing, 0.0) * (0.7 + 0.3 * ao), 0.2 + 0.2 * facing, softness);
    albedo *= air.a;
    return lit(albedo * mix(sky, 0.7 * sky + 0.42 * horizon, softness) + air.rgb,
               albedo * key_colour * sun, air.a);
}

float water_depth(float height) { return (sea_height - height) * turbidity; }
#endif
