/* A path at an opaque surface. It looks for the key light, an emitter and one of the frame's lights
 * by shadow rays (next event estimation), and then bounces. */
#pragma once

#include "render/photo/emitters.inl"
#include "render/photo/scattering.inl"
#include "render/photo/shadows.inl"

/* Metal that is smoother than this is a mirror: what it shows is sharp, and costs no bounce. */
static const float MIRROR_ROUGHNESS = 0.02f;
/* The least roughness with which metal takes a point of light, and that which it has after a matt
 * bounce. Below these, glints and caustics would be specks. */
static const float GLINT_ROUGHNESS = 0.05f, CAUSTIC_ROUGHNESS = 0.35f;
/* Nothing is quite black, so the denoiser can always divide by an albedo. */
static const float MIN_ALBEDO = 0.003f;

static const float CREASE_WIDTH = 2; /* in voxels */
static const float FAINT_LIGHT = 0.03f;
/* A path is at risk once its throughput is below one over this. */
static const float ROULETTE_SCALE = 3;

/* A little `metal` is a rough sheen over a matt surface, and from two thirds up it is all metal. */
ALWAYS_INLINE scattering_lobe choose_lobe(const paths *path, const surface *hit, floats random) {
    scattering_lobe lobe = {hit->normal, scale3(path->direction, splat(-1)), hit->albedo,
                            splat_int(0), splat(1)};
    for (int i = 0; i < 3; i++)
        lobe.tint.axis[i] = vclamp(hit->albedo.axis[i], MIN_ALBEDO, 1);
    if (!any_lane(FINISH_OF(hit->finish, metal) > 0))
        return lobe;
    floats polish = to_floats(FINISH_OF(hit->finish, metal)) * (1.0f / 255);
    lobe.is_metal = random * random < 1.5f * polish;
    lobe.roughness =
        vmax((1 - polish) * (1 - polish),
             vselect(has_flag(path, PATH_DIFFUSED), splat(CAUSTIC_ROUGHNESS), splat(0.002f)));
    floats grazing = 1 - vclamp(dot3(lobe.normal, lobe.view), 0, 1); /* Schlick's Fresnel term */
    floats whiteness = grazing * (grazing * grazing) * (grazing * grazing);
    lobe.tint = mix3(lobe.tint, grey3(splat(1)), zero_unless(lobe.is_metal, whiteness));
    return lobe;
}

/* `colour` is what it gives a white, matt face that looks straight at it. */
ALWAYS_INLINE void light_from_point(wavefront *wave, shadow_queue *queue, const paths *path,
                                    const scattering_lobe *lobe, ints mask, shadow_rays *rays,
                                    wide_vec3 colour) {
    floats share = PI * lobe_density(lobe, rays->direction, GLINT_ROUGHNESS);
    rays->radiance =
        without_fireflies(wave->seen, path, scale3(mul3(path->throughput, colour), share));
    queue_shadows(wave, queue, rays, mask);
}

ALWAYS_INLINE void light_from_key(wavefront *wave, const paths *path, const scattering_lobe *lobe,
                                  ints mask) {
    shadow_rays rays;
    start_shadows(&rays, path, path->origin);
    rays.direction = toward_key(wave->seen, path);
    light_from_point(wave, &wave->key_shadows, path, lobe, mask, &rays,
                     splat3(wave->seen->current.light.key_colour));
}

/* Takes one of the frame's lights, by its brightness there: weighted reservoir sampling. */
static void light_from_frame_lights(wavefront *wave, const paths *path, const scattering_lobe *lobe,
                                    ints mask, floats random) {
    const subject *seen = wave->seen;
    wide_vec3 offset = {0}, colour = {0};
    floats total = splat(1e-20f);
    for (int i = 0; i < seen->current.frame.light_count; i++) {
        const islet_light *each = &seen->lights[i];
        wide_vec3 toward = sub3(splat3(vec3_from(each->position)), path->origin);
        floats out = vmin(dot3(toward, toward) / (each->reach * each->reach), splat(1));
        floats fade = point_light_fade(out);
        floats brightness =
            zero_unless(dot3(toward, lobe->normal) > 0,
                        fade * min_float(each->strength, 1e6f) * seen->current.light.exposure);
        total += brightness;
        floats share = brightness / total;
        ints is_taken = random < share;
        random = vselect(is_taken, random / share, (random - share) / (1 - share));
        offset = select3(is_taken, toward, offset);
        colour = select3(is_taken, splat3(colour_to_linear(each->colour)), colour);
    }
    shadow_rays rays;
    start_shadows(&rays, path, path->origin);
    rays.direction = normalise3(offset);
    rays.reach = dot3(offset, rays.direction);
    light_from_point(wave, &wave->lamp_shadows, path, lobe, mask, &rays, scale3(colour, total));
}

/* Russian roulette for the shadow rays that would bring little light, after the first bounce. */
ALWAYS_INLINE ints is_worth_tracing(const subject *seen, const paths *path, shadow_rays *rays) {
    floats chance = greatest3(rays->radiance) * (1 / (FAINT_LIGHT * seen->current.light.exposure));
    chance = vselect(bounces_of(path) > 1, vclamp(chance, 1e-9f, 1), splat(1));
    rays->radiance = scale3(rays->radiance, 1 / chance);
    return to_fraction(scramble(path->seed ^ path->sample)) < chance;
}

static void light_from_emitters(wavefront *wave, const paths *path, const scattering_lobe *lobe,
                                ints mask) {
    emitter_sample found = sample_emitters(wave->seen, mask, path->origin, lobe->normal,
                                           path_random(path, FOR_EMITTER));
    floats density = lobe_density(lobe, found.direction, 0);
    shadow_rays rays;
    start_shadows(&rays, path, path->origin);
    rays.direction = found.direction;
    rays.reach = found.distance;
    floats own_density = wave->seen->triangles ? smooth_density(found.distance) : found.density;
    rays.weight = vselect(path->medium == AIR, mis_weight(own_density, density), splat(1));
    rays.radiance = without_fireflies(
        wave->seen, path, scale3(mul3(path->throughput, found.radiance), density / found.density));
    mask &= (found.density > 0) & is_worth_tracing(wave->seen, path, &rays);
    queue_shadows(wave, &wave->lamp_shadows, &rays, mask);
}

/* Tells the denoiser of a path's first rough surface. `throughput` has that surface's tint. */
static void add_guides(wavefront *wave, const paths *path, const surface *hit, ints mask,
                       floats floor_share) {
    floats weight = sum3(path->throughput), values[6];
    for (int i = 0; i < 3; i++) {
        values[i] = weight * hit->normal.axis[i];
        values[3 + i] = weight * hit->position.axis[i];
    }
    add_to_planes(wave, FILM_ALBEDO, 3, mask, path, path->throughput.axis);
    add_to_planes(wave, FILM_NORMAL, 6, mask, path, values);
    if (wave->seen->has_floor)
        add_to_planes(wave, FILM_FLOOR, 1,
                      mask & (hit->kind == HIT_FLOOR) & ~has_flag(path, PATH_REFLECTED), path,
                      &floor_share);
}

/* True bounce light fills a sunlit crease so well that steps of one colour merge into a slope. So
 * under a natural sky it is dimmed at close range, as dirt would, and voxels read as in real time.
 */
ALWAYS_INLINE floats crease_shade(const paths *path, const surface *hit) {
    return vselect(has_flag(path, PATH_DIFFUSED), vmin(hit->time * (1 / CREASE_WIDTH), splat(1)),
                   splat(1));
}

/* Russian roulette: a dim path mostly ends, and otherwise counts for all those that did. */
ALWAYS_INLINE ints survives(paths *path, floats random) {
    floats chance = vmin(ROULETTE_SCALE * greatest3(path->throughput), splat(1));
    chance = vselect(bounces_of(path) > 1, chance, splat(1));
    path->throughput = scale3(path->throughput, 1 / vmax(chance, splat(1e-9f)));
    return random < chance;
}

ALWAYS_INLINE void scatter_off_opaque(wavefront *wave, paths *path, const surface *hit, ints mask) {
    const subject *seen = wave->seen;
    random_point choices = path_random(path, FOR_CHOICES), random = path_random(path, FOR_BOUNCE);
    scattering_lobe lobe = choose_lobe(path, hit, choices.v);
    ints is_rough = ~lobe.is_metal | (lobe.roughness > MIRROR_ROUGHNESS);
    ints is_guide = mask & is_rough & (bounces_of(path) == 0);
    floats floor_share = least3(path->throughput);
    path->throughput = mul3(path->throughput, lobe.tint);
    if (seen->has_varied_sky)
        path->throughput = scale3(path->throughput, crease_shade(path, hit));
    if (any_lane(is_guide))
        add_guides(wave, path, hit, is_guide, floor_share);
    path->origin = muladd3(hit->position, hit->facing, hit->gap);
    path->flags |= PATH_REFLECTED | (~lobe.is_metal & PATH_DIFFUSED);
    path->flags += is_rough & PATH_BOUNCE;

    if (glms_vec3_max(seen->current.light.key_colour) > 0)
        light_from_key(wave, path, &lobe, mask);
    if (emitters_exist(&seen->emitters) && any_lane(mask & is_rough))
        light_from_emitters(wave, path, &lobe, mask & is_rough);
    if (seen->current.frame.light_count > 0)
        light_from_frame_lights(wave, path, &lobe, mask, choices.w);

    path->direction = sample_lobe(&lobe, random);
    if (seen->triangles) /* what a bent normal sends into the surface is turned back out */
        path->direction = select3(dot3(path->direction, hit->facing) < 0,
                                  reflect3(path->direction, hit->facing), path->direction);
    path->last_normal = lobe.normal;
    path->density =
        vselect(is_rough, zero_unless(path->medium == AIR, lobe_density(&lobe, path->direction, 0)),
                splat(UNRIVALLED));
    mask &= survives(path, random.w);
    queue_paths(wave, path, mask, mask);
}
