// The light model, put in front of every shader. Colours are linear until encode().
//
// The usual fragment shaders read no uniforms: llvmpipe fetches each one again for every pixel, at
// some 25 instructions a number, where a flat input costs one. Those that need the light get it as
// a flat varying.

// Shadows are drawn before the uniform blocks are filled, and WebGL counts a declared one as used.
#if (defined(VERTEX_STAGE) && !defined(UNLIT)) || defined(READS_UNIFORMS)
#define HAS_UNIFORM_BLOCKS
#endif

#if defined(LIGHT_AS_VARYING) && !defined(VERTEX_STAGE)
flat in vec4 flat_light[11];
#define light flat_light
#elif defined(HAS_UNIFORM_BLOCKS)
layout(std140) uniform Light {
    vec4 light[11];
    vec4 shallow_water; // its colour, then its murk
    float lamp_level, aurora_strength, aurora_phase;
};
#endif

#ifdef HAS_UNIFORM_BLOCKS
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
    vec4 to_cloud_map[2];
    vec4 to_box_map[3];
    vec4 to_clipmap[3];
    vec4 to_shaded;
    vec4 lights[16]; // a point_light is two
    float box_texel, clipmap_texel;
    int light_count;
};

// The vertices of one triangle that covers the screen.
vec2 screen_corner(int vertex) { return vec2(vertex & 1, vertex >> 1) * 4.0 - 1.0; }
vec3 screen_ray(vec2 at) { return forward + right * at.x + up * at.y; }

// From -1 to 1 each way: six vertices make a square of two triangles.
vec2 square_corner(int vertex) {
    int corner = vertex % 6;
    corner = corner < 3 ? corner : corner - 2;
    return vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
}
#endif

vec3 decode(vec3 encoded) { return encoded * encoded; }

// The root, with a shoulder where bright light rolls off: see colour_encode().
vec3 encode(vec3 colour) {
    const float SHOULDER = 0.72;
    vec3 root = min(sqrt(colour), 2.0 - SHOULDER), over = max(root - SHOULDER, 0.0);
    return root - over * over * (1.0 / (4.0 - 4.0 * SHOULDER));
}

// Close to a sine, with a period of 1.
float fast_sine(float phase) {
    float t = fract(phase) * 2.0 - 1.0;
    return 4.0 * t * (1.0 - abs(t));
}

// Water takes red first, then all. `depth` is 0 at the surface and 1 where the sea bed vanishes.
vec3 under_water(vec3 colour, float depth, vec3 deep, vec4 lagoon) {
    vec3 shallows = mix(colour * vec3(0.5, 0.95, 1.0), lagoon.rgb, min(0.2 + 1.3 * depth, 0.78) * lagoon.a);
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
#define exposure       light[8].w
#define deep_water     light[9].xyz
#define sea_reach      light[9].w
#define wave_phases    light[10]

// The sky's light, the ground's, and the glow round the sun. Faces along X and Z differ a little,
// so that cubes read even in shade.
vec3 ambient(vec3 normal) {
    vec3 glow_side = vec3(0.17 * sun_direction.x, 0.2, 0.17 * sun_direction.z);
    vec3 tone = mix(ground_light, sky_light, 0.5 + 0.5 * normal.y);
    return (tone + glow * (0.25 + dot(normal, glow_side))) * (1.0 - 0.14 * abs(normal.x));
}

// 1 where two directions agree, falling off faster the higher the tightness.
float lobe(float cosine, float tightness) {
    float falloff = 1.0 / (1.0 + tightness * (1.0 - cosine));
    return falloff * falloff;
}

// The colour of the air at the horizon, which fog fades to.
vec3 haze(vec3 direction) { return horizon + glow * lobe(dot(direction, sun_direction), 3.0); }

vec3 sky_gradient(float height, vec3 haze_colour) {
    return mix(zenith, haze_colour, lobe(1.0 - abs(height), 4.0));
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
    vec3 sky = ambient(normal) * (0.2 + 0.8 * ao);
    float sun = mix(max(facing, 0.0) * (0.7 + 0.3 * ao), 0.2 + 0.2 * facing, softness);
    albedo *= air.a;
    return lit(albedo * mix(sky, 0.55 * sky + 0.3 * (horizon + ground_light + glow), softness) + air.rgb,
               albedo * key_colour * sun, air.a);
}

float water_depth(float height) { return (sea_height - height) * turbidity; }

// What a mirror shows: the sky, the ground below the horizon, and the key light's glint.
vec3 mirrored_light(vec3 reflected, float polish, float ao, float facing) {
    vec3 around = mix(0.3 * ground_light, 1.25 * sky_gradient(reflected.y, haze(reflected)),
                      clamp(0.4 + 9.0 * reflected.y, 0.0, 1.0));
    float glint = lobe(dot(reflected, key_direction), 4.0 + 60.0 * polish * polish);
    return around * (0.3 + 0.9 * ao) +
           key_colour * (clamp(4.0 * facing, 0.0, 1.0) * (0.04 + (1.0 + 4.0 * polish) * glint));
}
#endif

// ---- The aurora ----

#if defined(CLIMATE) && defined(LIGHT_AS_VARYING) && !defined(VERTEX_STAGE)
// Its strength and phase. The sea has all 15 varyings that WebGL promises, so they come in place of
// the ground's light, which neither it nor the sky reads.
#define aurora_now light[3].xy

// A curtain hangs all round the sky. It has a sharp green hem that folds, and rays that fade to
// violet above that. `bearing` is on the unit circle, so waves in it have no seam, and `above_hem`
// is in heights of the curtain. Each wave takes a whole multiple of `phase`, which goes from 0 to 1.
vec3 curtain(vec2 bearing, float above_hem, float phase) {
    float fold = fast_sine(dot(bearing, vec2(0.9, 0.5)) + phase) +
                 0.45 * fast_sine(dot(bearing, vec2(-2.7, 1.1)) + 2.0 * phase);
    float rise = above_hem - 0.15 * fold;
    float rays = fast_sine(dot(bearing, vec2(19.0, 11.0)) + 1.5 * fold + 6.0 * phase) *
                 fast_sine(dot(bearing, vec2(5.0, -8.0)) - 4.0 * phase);
    float left = clamp(1.0 - rise, 0.0, 1.0);
    float strength = smoothstep(0.0, 0.12, rise) * left * left * (0.8 + rays * (0.4 - 0.25 * left)) *
                     (0.7 + 0.3 * fast_sine(dot(bearing, vec2(1.7, 1.3)) - 3.0 * phase));
    return mix(vec3(0.02, 0.62, 0.2), vec3(0.55, 0.04, 0.6), smoothstep(0.2, 0.75, rise)) * strength;
}

// One curtain is low enough for an orbit to show, and the sea reflects the other.
vec3 with_aurora(vec3 direction, vec3 sky) {
    vec2 bearing = direction.xz * inversesqrt(dot(direction.xz, direction.xz) + 1e-6);
    float height = abs(direction.y);
    return sky + aurora_now.x * (curtain(bearing, (height - 0.03) * 8.0, aurora_now.y) +
                                 curtain(bearing.yx, (height - 0.24) * 2.2, -aurora_now.y));
}
#else
vec3 with_aurora(vec3 direction, vec3 sky) { return sky; }
#endif

// ---- Light and shade from nearby. Their twins are in src/render/cpu/local_light.inl. ----

#ifdef CLOUD_SHADOWS
uniform sampler2D cloud_map;

float clouds_let_by(vec2 on_clouds) { return 1.0 - texture(cloud_map, on_clouds).r; }

#ifdef HAS_UNIFORM_BLOCKS
vec2 on_cloud_map(vec3 position) {
    return vec2(dot(to_cloud_map[0], vec4(position, 1.0)), dot(to_cloud_map[1], vec4(position, 1.0)));
}
#endif
#endif

#ifdef CLIPMAP
uniform highp sampler2DShadow clipmap; // src/render/instances/shadows.h, in rows of four levels

// A place's level is the exponent of its distance from the middle. `offset` is for level 0.
float instances_let_by(vec3 place, vec3 offset) {
    const float SIDE = 992.0, REACH = 488.0;
    float out_by = clamp(max(abs(place.x), abs(place.y)) * (2.0 / REACH), 1.0, 128.0);
    int level = (floatBitsToInt(out_by) >> 23) - 127;
    vec2 texel = clamp(place.xy * intBitsToFloat(127 - level << 23) + offset.xy + (0.5 * SIDE + 0.5),
                       0.5, SIDE - 0.5);
    vec2 tile = vec2(level & 3, level >> 2) * vec2(0.25, 0.5);
    float nearness = place.z + offset.z * intBitsToFloat(127 + level << 23);
    return texture(clipmap, vec3(tile + texel * (vec2(0.25, 0.5) / SIDE), clamp(nearness, 0.0, 1.0)));
}

#ifdef HAS_UNIFORM_BLOCKS
vec3 on_clipmap(vec4 at) {
    return vec3(dot(to_clipmap[0], at), dot(to_clipmap[1], at), dot(to_clipmap[2], at));
}
#endif
#endif

#ifdef MOVERS
uniform highp sampler2DShadow box_map;

float boxes_let_by(vec3 position, vec3 normal) {
    vec4 at = vec4(position + normal * (1.5 * box_texel), 1.0);
    vec3 on_map = vec3(dot(to_box_map[0], at), dot(to_box_map[1], at), dot(to_box_map[2], at));
    return texture(box_map, vec3(on_map.xy, clamp(on_map.z, 0.0, 1.0)));
}

// Some of it wraps round to faces that are turned away, in place of the bounce.
vec3 point_lights(vec3 position, vec3 normal) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < light_count; i++) {
        vec3 toward = lights[2 * i].xyz - position;
        float squared = dot(toward, toward) + 1e-6, share = min(squared * lights[2 * i].w, 1.0);
        float facing = max(0.15 + 0.85 * dot(toward, normal) * inversesqrt(squared), 0.0);
        sum += lights[2 * i + 1].rgb * (facing * (1.0 - share) * (1.0 - share) / (1.0 + 8.0 * share));
    }
    return sum;
}
#endif

#ifdef LAMPS
// src/scene/lamps.h. Both are laid out as (x, z, y), and there are 16 x 16 bricks to a layer.
uniform highp usampler3D lamp_slots;
uniform highp sampler3D lamp_bricks;

// Before the exposure and `lamp_level`.
vec3 lamplight(vec3 point) {
    const float BRIGHTEST = 3.0;
    vec3 in_bricks = point.xzy / 16.0;
    vec3 held = clamp(in_bricks, vec3(0.0), vec3(textureSize(lamp_slots, 0)) - 0.001);
    uint slot = texelFetch(lamp_slots, ivec3(held), 0).r;
    vec3 texel = vec3(slot & 15u, slot >> 4 & 15u, slot >> 8) * 17.0 + fract(held) * 16.0 + 0.5;
    vec3 root = textureLod(lamp_bricks, texel / vec3(textureSize(lamp_bricks, 0)), 0.0).bgr;
    bool is_inside = all(lessThan(abs(held - in_bricks), vec3(1.0 / 16.0)));
    return is_inside ? root * root * BRIGHTEST : vec3(0.0);
}
#endif
