// The light model, put in front of every shader. Colours are linear until encode().

layout(std140) uniform Light { // src/render/light.h
    vec3 key_direction;  float fog_density;
    vec3 key_colour;     float sea_height;
    vec3 sky_light;      float murk;
    vec3 ground_light;   float wave_scale;
    vec3 zenith;         float darkness;
    vec3 horizon;        float foam_phase;
    vec3 glow;           float shore_scale_x;
    vec3 sun_direction;  float shore_scale_z;
    vec3 moon_direction; float unused_1;
    vec3 deep_water;     float unused_2;
    vec4 wave_phases;
};

layout(std140) uniform View { // src/render/gl/passes.c
    mat4 to_clip; // from a position relative to the eye
    mat4 to_shadow;
    vec3 eye;     float near_plane;
    vec3 forward; float pixel_angle;
    vec3 right;   float shadow_lift;
    vec3 up;      float unused_3;
};

uniform highp sampler2DShadow shadow_map;

vec3 decode(vec3 shown) { return shown * shown; }
vec3 encode(vec3 colour) { return sqrt(colour); }

// The vertices of one triangle that covers the screen.
vec2 screen_corner(int vertex) { return vec2(vertex & 1, vertex >> 1) * 4.0 - 1.0; }
vec3 screen_ray(vec2 at) { return forward + right * at.x + up * at.y; }

// Faces along X and Z differ a little, so that cubes read even in shade.
vec3 ambient(vec3 normal) {
    return mix(ground_light, sky_light, 0.5 + 0.5 * normal.y) * (1.0 - 0.14 * abs(normal.x));
}

float sunlit(vec3 map_position) {
#ifdef SHADOWS
    return texture(shadow_map, map_position);
#else
    return 1.0;
#endif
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

// Water takes red first, then all. Above the sea, fog does the same for air; below it, the sea's
// surface adds the fog.
vec3 through_water_or_air(vec3 colour, vec3 from_eye) {
    float depth = clamp((sea_height - eye.y - from_eye.y) * murk, 0.0, 1.0);
    vec3 lagoon = deep_water * vec3(8.0, 3.6, 1.45);
    vec3 shallows = mix(colour * vec3(0.5, 0.95, 1.0), lagoon, min(0.2 + 1.3 * depth, 0.78));
    vec3 wet = mix(shallows, deep_water, smoothstep(0.15, 1.0, depth));
    float distance = length(from_eye);
    vec3 dry = mix(haze(from_eye / distance), colour, exp(-fog_density * distance));
    return depth > 0.0 ? wet : dry;
}
