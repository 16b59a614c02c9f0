// The sea: each pixel's ray meets a plane, whose normal is tilted by waves. It reflects the sky and
// the land by Fresnel terms, and is blended over the sea bed. Its twin is
// src/render/cpu/sea.inl.

// The last part of each of these three places the shadow tile in its atlas: x, y and its side.
in vec4 ray;
in vec4 ray_on_map;
flat in vec4 eye_on_map;
flat in vec4 viewer;

uniform sampler2D shore_map;

out vec4 pixel;

// Four crossing trains of waves. Each bends the next, which hides their repeats.
vec4 waves(vec2 at) {
    float a = fast_sine(dot(at, vec2(0.031, 0.047)) + wave_phases.x);
    float b = fast_sine(dot(at, vec2(-0.083, 0.101)) + wave_phases.y + 0.23 * a);
    float c = fast_sine(dot(at, vec2(0.211, 0.089)) + wave_phases.z + 0.27 * b);
    float d = fast_sine(dot(at, vec2(-0.113, 0.397)) + wave_phases.w + 0.31 * c - 0.4 * a);
    return vec4(a, b, c, d);
}

// A rim on the land, and lines that roll in toward it.
float foam(vec2 at, vec4 wave) {
    vec2 place = at * vec2(shore_scale_x, shore_scale_z);
    bool on_map = all(lessThan(abs(place - 0.5), vec2(0.5)));
    float proximity = on_map ? texture(shore_map, place).r : 0.0;
    float rim = clamp((proximity + 0.04 * wave.z - 0.72) * 12.0, 0.0, 1.0);
    float crest = fast_sine(proximity * 2.2 - foam_phase + 0.2 * wave.y);
    float line = clamp(crest * 4.0 - 2.8, 0.0, 1.0);
    return max(0.85 * rim, line * proximity * (0.6 + 0.3 * wave.w));
}

#ifdef MIRROR
uniform sampler2D mirror;

// The land in a direction: its linear colour times its cover, and then the cover.
vec4 look_in_mirror(vec3 direction) {
    vec3 on_screen = (mat3x4(to_clip) * vec3(direction.x, -direction.y, direction.z)).xyw;
    vec4 seen = texture(mirror, vec2(0.5, -0.5) * on_screen.xy / on_screen.z + 0.5);
    return vec4(decode(seen.rgb) / (seen.a + 1e-4), seen.a);
}
#else
vec4 look_in_mirror(vec3 direction) { return vec4(0.0); }
#endif

void main() {
    float to_unit = inversesqrt(dot(ray.xyz, ray.xyz));
    vec3 direction = ray.xyz * to_unit;
    float steepness = max(-direction.y, 1e-5);
    float distance = (viewer.y - sea_height) / steepness;
    vec3 position = viewer.xyz + direction * distance;
    vec4 wave = waves(position.xz * wave_scale);

    // Waves calm down where a pixel would span them.
    float calm = 1.0 / (1.0 + 1.2 * viewer.w * wave_scale * distance / steepness);
    vec2 tilt = calm * vec2(dot(wave, vec4(0.008, -0.016, 0.026, -0.009)),
                            dot(wave, vec4(0.012, 0.02, 0.012, 0.03)));
    vec3 normal = vec3(tilt.x, 1.0 - 0.5 * dot(tilt, tilt), tilt.y);
    float facing = max(-dot(direction, normal), 0.0);
    vec3 reflected = direction + 2.0 * facing * normal;
    float grazing = (1.0 - facing) * (1.0 - facing);
    float fresnel = 0.02 + 0.55 * grazing * grazing * grazing;

    vec3 on_map = eye_on_map.xyz + ray_on_map.xyz * (distance * to_unit);
    vec2 on_tile = clamp(on_map.xy, 0.002, 0.998); // a tile's rim is lit
    float sun = sunlit(vec3(on_tile * eye_on_map.w + vec2(ray.w, ray_on_map.w), on_map.z));
#ifdef CLOUD_SHADOWS
    sun *= clouds_let_by(on_cloud_map(position));
#endif
#ifdef MOVERS
    sun *= boxes_let_by(position, vec3(0.0, 1.0, 0.0));
#endif
#ifdef CLIPMAP
    sun *= instances_let_by(on_clipmap(vec4(position, 1.0)), vec3(0.0));
#endif

    // The land's reflection is calmer and stronger than real water's, so that it reads.
    vec4 land = look_in_mirror(mix(vec3(direction.x, steepness, direction.z), reflected, 0.2));
    float land_fresnel = 0.1 + 0.7 * grazing * (1.0 - facing);
    float foam_cover = foam(position.xz, wave);
    vec4 air = fog(reflected, min(distance, sea_reach));

    // A low sun puts little light into the water, so its shadows there are faint.
    float shadow = 0.45 * min(key_direction.y, 0.7);
    float through = (1.0 - mix(fresnel, land_fresnel, land.a)) * (1.0 - shadow + shadow * sun);
    float glint = sun * (1.0 - land.a) * (0.25 + darkness + 3.0 * fresnel) *
                  lobe(dot(reflected, key_direction), 220.0);

    // Far waves show the eye their near slopes, which see the sky higher up.
    vec3 sky = with_aurora(reflected, sky_gradient(abs(reflected.y) + 0.1, haze(reflected)));
    sky *= fresnel * (1.0 - land.a);
    vec3 colour = deep_water * through + sky + land.rgb * land_fresnel + key_colour * glint;
    vec3 white = sky_light * 1.4 + key_colour * (sun * (0.2 + key_direction.y));
    colour = mix(colour, white, foam_cover);
    colour = colour * air.a + air.rgb;

    // That is the colour over deep water. Blending adds how the sea bed differs from deep water.
    through *= (1.0 - foam_cover) * air.a;
    pixel = vec4(encode(colour) - through * encode(deep_water), 1.0 - through);
}
