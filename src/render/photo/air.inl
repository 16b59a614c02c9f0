/* What a path finds in the air and beyond it: haze, clouds, and the sky or a backdrop. */
#pragma once

#include "render/photo/shadows.inl"

/* Scattered light passes clouds by, as the sky's light allows for them. So does the sea's
 * reflection, in which the waves would break them into specks. */
ALWAYS_INLINE void meet_clouds(const subject *seen, const paths *path, ints mask, surface *hit) {
    mask &= ~has_flag(path, PATH_DIFFUSED | PATH_DIVING | PATH_OFF_SEA) & (path->medium == AIR);
    if (seen->clouds.nodes.count == 0 || !any_lane(mask))
        return;
    floats reach = vselect(hit->kind == HIT_NOTHING, splat(FAR_AWAY), hit->time);
    bvh_rays rays = bvh_rays_from(path->origin, path->direction, zero_unless(mask, reach));
    find_boxes(&seen->clouds, &rays);
    ints is_hit = rays.found[0] >= 0;
    hit->kind = vselect_ints(is_hit, splat_int(HIT_CLOUD), hit->kind);
    hit->time = vselect(is_hit, rays.time, hit->time);
    hit->at[0] = vselect_ints(is_hit, rays.found[0], hit->at[0]);
}

/* A cloud is lit as in real time, but for the shadows that fall on it. */
static wide_vec3 light_of_cloud(wavefront *wave, const paths *path, const surface *hit, ints mask) {
    const light *lighting = &wave->seen->current.light;
    wide_vec3 sky = sky_light_on(lighting, hit->normal, splat(1));
    floats facing = dot3(hit->normal, splat3(lighting->key_direction));
    wide_vec3 lit = shade(lighting, hit->albedo, sky, splat(1), facing, 1);
    wide_vec3 shaded = shade(lighting, hit->albedo, sky, splat(1), vmin(facing, splat(0)), 1);
    add_if_sunlit(wave, path, mask, muladd3(hit->position, hit->normal, splat(0.1f)),
                  sub3(lit, shaded));
    return keep3(mask, mul3(path->throughput, shaded));
}

/* Dims the paths by the air that they have come through, and returns the light that it adds. */
ALWAYS_INLINE wide_vec3 pass_through_haze(const light *lighting, paths *path, const surface *hit,
                                          ints mask) {
    floats air =
        vselect(hit->kind == HIT_SEA, vmin(hit->time, splat(lighting->sea_reach)), hit->time);
    floats clear = vselect(mask, clearness(lighting, air), splat(1));
    wide_vec3 toward = path->direction; /* the sea takes the haze of the sky that it mirrors */
    toward.y = vselect(hit->kind == HIT_SEA, -toward.y, toward.y);
    wide_vec3 added = scale3(mul3(path->throughput, haze(lighting, toward)), 1 - clear);
    path->throughput = scale3(path->throughput, clear);
    return added;
}

/* On open ground it comes to the real-time picture's ambient light, which is less blue than the sky
 * looks. More of it is from overhead and from the sun's side, so that cubes read even in shade. */
ALWAYS_INLINE wide_vec3 ambient_light(const subject *seen, wide_vec3 direction) {
    const light *lighting = &seen->current.light;
    wide_vec3 above = splat3(lighting->sky_light);
    if (seen->has_varied_sky) {
        vec3s sun = lighting->sun_direction;
        floats sunward = direction.x * sun.x + direction.z * sun.z;
        above = muladd3(above, splat3(lighting->glow), 0.5f + 0.3f * sunward);
        above = scale3(above,
                       0.35f + 1.2f * direction.y * direction.y + 0.5f * direction.z * direction.z);
    }
    return select3(direction.y > 0, above, splat3(lighting->ground_light));
}

/* As in real time. The sun is not in it, since the sea has its glint. */
ALWAYS_INLINE wide_vec3 sky_in_sea(const light *lighting, wide_vec3 direction) {
    wide_vec3 raised = WIDE_VEC3(direction.x, direction.y + 0.1f, direction.z);
    return with_aurora(lighting, direction,
                       sky_gradient(lighting, raised, haze(lighting, direction)));
}

/* A studio's wall is as bright as its open floor, so that no horizon shows. */
ALWAYS_INLINE wide_vec3 seen_beyond(const subject *seen, wide_vec3 direction) {
    if (seen->is_outdoors)
        return sky_colour(&seen->current.light, direction);
    return splat3(seen->has_floor ? glms_vec3_mul(seen->floor_albedo, seen->open_floor)
                                  : colour_to_linear(seen->current.frame.backdrop_colour));
}

/* The light of the paths that meet nothing. Where the backdrop is to be left out, so is the grey
 * part of what shows through glass. */
ALWAYS_INLINE wide_vec3 light_from_beyond(wavefront *wave, const paths *path, ints mask) {
    const subject *seen = wave->seen;
    ints is_ambient = has_flag(path, seen->is_outdoors ? PATH_DIFFUSED : PATH_REFLECTED);
    ints is_off_sea = has_flag(path, PATH_OFF_SEA);
    wide_vec3 radiance = {0};
    wide_vec3 throughput = scale3(path->throughput, vselect(is_off_sea, path->sky_share, splat(1)));
    if (any_lane(mask & is_ambient))
        radiance = ambient_light(seen, path->direction);
    if (any_lane(mask & ~is_ambient & is_off_sea))
        radiance = select3(is_ambient, radiance, sky_in_sea(&seen->current.light, path->direction));
    if (any_lane(mask & ~is_ambient & ~is_off_sea))
        radiance = select3(is_ambient | is_off_sea, radiance, seen_beyond(seen, path->direction));
    if (seen->leaves_backdrop_out) {
        floats clear = zero_unless(~has_flag(path, PATH_REFLECTED), least3(throughput));
        add_to_planes(wave, FILM_CLEAR, 1, mask & (clear > 0), path, &clear);
        throughput = sub3(throughput, grey3(clear));
    }
    return keep3(mask, mul3(throughput, radiance));
}
