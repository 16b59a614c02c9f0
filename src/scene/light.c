/* The day cycle. The sun and the moon follow fixed arcs, and the colours of the sky and its light
 * are interpolated between keyframes by the height of the sun. */
#include "scene/light.h"

#include "base/error.h"
#include "scene/climate.h"
#include "terrain/sea_colours.h"

/* A tiled world is seen equally far whatever its size. */
static const float TILED_FOG_SPAN = 400;

/* The colours for one height of the sun, encoded for display. */
typedef struct light_keyframe {
    float sun_height; /* the sine of its elevation */
    uint32_t zenith, horizon, glow, key, sky_light, ground_light;
    float key_strength;
} light_keyframe;

/* The key light is out at the horizon, where the moon takes over from the sun. */
static const light_keyframe keyframes[] = {
    {-0.30f, 0x070e2a, 0x243c6c, 0x000000, 0x9cb8f0, 0x4a5e96, 0x323c5c, 0.40f},
    {-0.14f, 0x101e54, 0x44528e, 0x783020, 0x98a4e0, 0x5664a4, 0x3c4068, 0.22f},
    {-0.03f, 0x223e90, 0xb48ca4, 0xf86410, 0xff7a40, 0x7c84c4, 0x5c5480, 0},
    {0.04f, 0x2c5cb8, 0xe4ac98, 0xff8408, 0xff9440, 0x98a4dc, 0x98809c, 2.2f},
    {0.20f, 0x3078d8, 0xd4d4d4, 0xe08c18, 0xffc474, 0x84a0dc, 0x8c8098, 1.75f},
    {0.45f, 0x2c80e8, 0xacdeff, 0x806030, 0xffe6b4, 0x84a6e4, 0x948c8c, 1.33f},
    {0.90f, 0x2678e4, 0xa8dcff, 0x504838, 0xfff4dc, 0x88a8e2, 0xa09a94, 0.95f},
};

static vec3s blend(uint32_t from, uint32_t to, float amount) {
    return glms_vec3_lerp(colour_to_linear(from), colour_to_linear(to), amount);
}

static void set_colours(light *out, float sun_height) {
    const light_keyframe *low = keyframes;
    while (low + 2 < keyframes + COUNT_OF(keyframes) && low[1].sun_height < sun_height)
        low++;
    const light_keyframe *high = low + 1;
    float t = clamp((sun_height - low->sun_height) / (high->sun_height - low->sun_height), 0, 1);
    out->zenith = blend(low->zenith, high->zenith, t);
    out->horizon = blend(low->horizon, high->horizon, t);
    out->glow = blend(low->glow, high->glow, t);
    out->sky_light = blend(low->sky_light, high->sky_light, t);
    out->ground_light = blend(low->ground_light, high->ground_light, t);
    out->key_colour = glms_vec3_scale(blend(low->key, high->key, t),
                                      mix(low->key_strength, high->key_strength, t));
    out->key_direction =
        sun_height > keyframes[2].sun_height ? out->sun_direction : out->moon_direction;
    out->darkness = smoothstep(0.02f, -0.2f, sun_height);
}

/* Rises due east at 6, passes to the south, and sets due west at 18. */
static vec3s sun_at(float hour) {
    float angle = (hour - 6) * PI / 12, tilt = glm_rad(35);
    return VEC3(cosf(angle), sinf(angle) * cosf(tilt), sinf(angle) * sinf(tilt));
}

/* Both angles are in radians: clockwise from north, and up from the horizon. */
static vec3s direction_at(float bearing, float height) {
    return VEC3(cosf(height) * sinf(bearing), sinf(height), -cosf(height) * cosf(bearing));
}

/* Crosses low through the north, where the default camera looks, and is up all night. */
static vec3s moon_at(float hour) {
    float from_midnight = hour > 12 ? hour - 24 : hour;
    return direction_at(-from_midnight * glm_rad(9), glm_rad(34) * cosf(from_midnight * PI / 14));
}

static void expose(light *out, float stops) {
    vec3s *colours[] = {&out->zenith,    &out->horizon,      &out->glow,
                        &out->sky_light, &out->ground_light, &out->key_colour};
    out->exposure = exp2f(stops);
    for (int i = 0; i < COUNT_OF(colours); i++)
        *colours[i] = glms_vec3_scale(*colours[i], out->exposure);
}

/* Keeps the key light a little above the horizon, or shadows would have no end. */
static vec3s above_horizon(vec3s direction) {
    direction.y = max_float(direction.y, 0.14f);
    return glms_vec3_normalize(direction);
}

static vec3s tinted(vec3s colour, uint32_t tint, float amount) {
    vec3s factor = glms_vec3_div(colour_to_linear(tint), colour_to_linear(0x808080));
    return glms_vec3_lerp(colour, glms_vec3_mul(colour, factor), amount);
}

/* A sunset keeps most of its own colours, and the night all. */
static void apply_climate(light *out, const climate *weather, double seconds) {
    float day = smoothstep(-0.15f, 0.4f, out->sun_direction.y);
    out->zenith = tinted(out->zenith, weather->zenith_tint, day);
    out->horizon = tinted(out->horizon, weather->horizon_tint, day);
    out->key_colour = tinted(out->key_colour, weather->sun_tint, day);
    out->fog_density *= weather->fog;
    out->lamp_level = smoothstep(0.2f, 0.06f, out->sun_direction.y);
    out->aurora = weather->has_aurora ? smoothstep(0.4f, 1, out->darkness) * out->exposure : 0;
    out->aurora_phase = phase_of(seconds, 60);
}

static void set_water_colours(light *out, const climate *weather, const sea_colours *sea) {
    vec3s daylight =
        vec3_muladd(out->sky_light, out->key_colour, 0.22f + 0.34f * out->key_direction.y);
    if (weather) {
        daylight = glms_vec3_scale(daylight, mix(1, 0.55f, out->darkness));
        out->deep_water = glms_vec3_mul(colour_to_linear(sea->deep_water), daylight);
        out->shallows = glms_vec3_mul(colour_to_linear(sea->shallows), daylight);
        out->murk = sea->murk;
        return;
    }
    /* All follows from two numbers, which are all that shaders/terrain.frag then needs. */
    out->deep_water = glms_vec3_mul(blend(sea->deep_water, 0x104878, out->darkness), daylight);
    out->deep_water.x = 0.014f * out->deep_water.y;
    out->shallows = glms_vec3_mul(out->deep_water, VEC3(8, 3.6f, 1.45f));
    out->murk = 1;
}

static void set_sea(light *out, const islet_world *world, double seconds) {
    static const double periods[] = {9.1, -6.7, 4.3, -3.1};
    out->sea_height = world->sea_level > 0 ? sea_surface(world) : -1e9f;
    out->turbidity = 1 / sea_visibility(world);
    out->wave_scale = sqrtf(128 / max_float(world_span(world), 128));
    out->shore_scale_x = 1 / (float)world->size.x;
    out->shore_scale_z = 1 / (float)world->size.z;
    out->foam_phase = phase_of(seconds, 4.5);
    for (int i = 0; i < COUNT_OF(periods); i++)
        out->wave_phases[i] = phase_of(seconds, periods[i]);
}

/* On a tiled world it is rounded, so that a tile holds a whole number of waves. */
static float wave_frequency(float usual, float tile_side, bool tiled) {
    return tiled ? roundf(usual * tile_side) / tile_side : usual;
}

static void set_waves(light *out, const islet_world *world, bool tiled) {
    static const float east[] = {0.031f, -0.083f, 0.211f, -0.113f},
                       south[] = {0.047f, 0.101f, 0.089f, 0.397f};
    for (int i = 0; i < COUNT_OF(east); i++) {
        out->waves_east[i] = wave_frequency(east[i], out->wave_scale * (float)world->size.x, tiled);
        out->waves_south[i] =
            wave_frequency(south[i], out->wave_scale * (float)world->size.z, tiled);
    }
}

bool light_check(const islet_frame *frame, islet_error *error) {
    if (!isfinite(frame->hour) || !isfinite(frame->seconds) || !isfinite(frame->fog) ||
        frame->fog < 0)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "a frame's hour, seconds and fog must be finite, and its fog not negative");
    if (!(fabsf(frame->exposure) <= MAX_EXPOSURE))
        return fail(error, ISLET_ERROR_LIMIT, "a frame's exposure is %g, outside -%d to %d",
                    (double)frame->exposure, MAX_EXPOSURE, MAX_EXPOSURE);
    if (!isfinite(frame->sun_azimuth) || !(fabsf(frame->sun_elevation) <= 90))
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "a frame's sun_azimuth must be finite, and its sun_elevation from -90 to 90");
    return true;
}

light light_for(const islet_world *world, const islet_frame *frame) {
    float hour = 24 * phase_of(frame->hour, 24);
    light out = {.sun_direction = sun_at(hour), .moon_direction = moon_at(hour), .lamp_level = 1};
    if (frame->sun_is_placed) /* not quite overhead, where shadow maps would have no bearing */
        out.sun_direction = direction_at(glm_rad(fmodf(frame->sun_azimuth, 360)),
                                         glm_rad(min_float(frame->sun_elevation, 89)));
    set_colours(&out, out.sun_direction.y);
    expose(&out, frame->exposure);
    out.key_direction = above_horizon(out.key_direction);
    out.fog_density = frame->fog * 0.028f / (frame->wrap ? TILED_FOG_SPAN : world_span(world));
    out.sea_reach = frame->wrap ? 1e9f : 9 * world_span(world);
    const climate *weather = climate_of(world);
    if (weather)
        apply_climate(&out, weather, frame->seconds);
    set_water_colours(&out, weather, sea_colours_of(world));
    set_sea(&out, world, frame->seconds);
    set_waves(&out, world, frame->wrap);
    return out;
}
