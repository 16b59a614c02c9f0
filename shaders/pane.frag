// A pane's pixel, in two draws. The first tints what is behind it. The second covers that with the
// pane's own murk, and with what it reflects.

in vec3 from_eye;
flat in vec3 normal;
flat in vec4 glass;

out vec4 pixel;

void main() {
    float distance = length(from_eye);
    vec3 direction = from_eye / distance;
    vec4 air = fog(direction, distance);
#ifdef TINT
    pixel = vec4(mix(vec3(1.0), glass.rgb, 0.8 * air.a), 1.0);
#else
    vec3 albedo = decode(glass.rgb), nearby = vec3(0.0);
    float facing = 0.5 * max(dot(normal, key_direction), 0.0); // it has no shadows on it
#ifdef LAMPS
    nearby += lamplight(eye + from_eye + 0.4 * normal) * (exposure * lamp_level);
#endif
#ifdef MOVERS
    nearby += point_lights(eye + from_eye, normal);
#endif
    lit murk = shade(from_eye, normal, albedo, 1.0, facing, 0.0);
    vec3 body = murk.in_shade + murk.from_sun + albedo * nearby * air.a;
    vec3 shine = mirrored_light(reflect(direction, normal), 1.0, 1.0, facing) * air.a + air.rgb;
    float cosine = abs(dot(direction, normal)), grazing = (1.0 - cosine) * (1.0 - cosine);
    float fresnel = 0.07 + 0.6 * grazing * grazing;
    float opacity = fresnel + (1.0 - glass.a) * (1.0 - fresnel);
    pixel = vec4(encode(mix(body, shine, fresnel / opacity)), 1.0) * opacity;
#endif
}
