/* A path at glass or at the sea. One that is still bright and sharp splits, so that both the
 * reflection and what is behind come without noise. Any other takes one way, by chance. */
#pragma once

#include "render/cpu/sea.inl"
#include "render/photo/scattering.inl"
#include "render/photo/shadows.inl"

static const float MIN_TO_SPLIT = 0.15f;

typedef struct boundary {
    wide_vec3 reflected, refracted;
    floats reflectance, transmittance; /* the rest is scattered as by an opaque surface */
    wide_vec3 tint;                    /* of what goes through */
    ints medium, flags;                /* for that */
} boundary;

/* The queue keeps room for one path from each that has yet to be shaded. */
ALWAYS_INLINE ints may_split(const wavefront *wave, const paths *path) {
    if (wave->next->rays.stream.count + wave->unshaded + 2 * LANES > STREAM_RAYS)
        return splat_int(0);
    return (bounces_of(path) == 0) & (greatest3(path->throughput) > MIN_TO_SPLIT);
}

/* Queues what is reflected and refracted, and returns the share that is neither. */
static floats cross_boundary(wavefront *wave, const paths *path, const surface *hit, ints mask,
                             const boundary *way) {
    floats reflectance = way->reflectance, transmittance = way->transmittance;
    floats rest = vmax(1 - reflectance - transmittance, splat(0));
    ints chooses = ~may_split(wave, path);
    if (any_lane(mask & chooses)) {
        floats total = reflectance + transmittance + rest;
        floats random = total * path_random(path, FOR_CHOICES).u;
        ints reflects = random < reflectance, scatters = random >= reflectance + transmittance;
        reflectance = vselect(chooses, zero_unless(reflects, total), reflectance);
        transmittance = vselect(chooses, zero_unless(~reflects & ~scatters, total), transmittance);
        rest = vselect(chooses, zero_unless(scatters, total), rest);
    }
    /* After a rough surface, a shadow ray has already looked through this one for emitters. */
    floats density = zero_unless(bounces_of(path) == 0, splat(UNRIVALLED));
    paths branch;
    branch_off(&branch, path);
    branch.origin = muladd3(hit->position, hit->facing, splat(FLAT_GAP));
    branch.direction = way->reflected;
    branch.throughput = scale3(path->throughput, reflectance);
    branch.density = density;
    branch.flags |=
        ((path->medium == AIR) & PATH_REFLECTED) | ((hit->kind == HIT_SEA) & PATH_OFF_SEA);
    queue_paths(wave, &branch, mask & (reflectance > 0),
                (hit->kind != HIT_SEA) | -wave->seen->current.frame.reflections);

    branch_off(&branch, path);
    branch.origin = muladd3(hit->position, hit->facing, splat(-FLAT_GAP));
    branch.direction = way->refracted;
    branch.throughput = scale3(mul3(path->throughput, way->tint), transmittance);
    branch.density = density;
    branch.medium = way->medium;
    branch.flags |= way->flags;
    queue_paths(wave, &branch, mask & (transmittance > 0), mask);
    return rest;
}

/* ---- Glass ---- */

static void absorb_in_glass(const palette *colours, paths *path, const surface *hit, ints mask) {
    FOR_EACH_BIT (lane, lane_bits(mask)) {
        vec3s share = glass_transmittance(colours, (voxel)path->medium[lane], hit->time[lane]);
        set_lane(&path->throughput, lane, glms_vec3_mul(lane_of(&path->throughput, lane), share));
    }
}

static floats scatter_at_glass(wavefront *wave, const paths *path, const surface *hit, ints mask) {
    const palette *colours = &wave->seen->world->palette;
    boundary way = {.tint = grey3(splat(1)), .medium = hit->entry};
    floats ratio = splat(1), cloudiness = {0};
    FOR_EACH_BIT (lane, lane_bits(mask)) {
        voxel left = (voxel)path->medium[lane], entered = (voxel)hit->entry[lane];
        ratio[lane] = index_of_medium(colours, left) / index_of_medium(colours, entered);
        if (left != AIR || entered == AIR)
            continue;
        cloudiness[lane] = glass_cloudiness(colours->finishes[entered]);
        set_lane(&way.tint, lane, glass_transmittance(colours, entered, GLASS_SKIN_DEPTH));
    }
    /* A ray that rounding has started beyond its medium has no face to bend at. */
    ints is_astray = hit->kind == AXIS_INSIDE;
    refraction bent = refract3(path->direction, hit->normal, vselect(is_astray, splat(1), ratio));
    way.reflected = reflect3(path->direction, hit->normal);
    way.refracted = select3(is_astray, path->direction, bent.direction);
    way.reflectance = zero_unless(~is_astray, bent.reflectance);
    way.transmittance = (1 - way.reflectance) * (1 - cloudiness);
    return cross_boundary(wave, path, hit, mask, &way);
}

/* ---- The sea ---- */

/* sea_patch_at() wants rays from an eye, which for us is at the origin. It calms the waves that are
 * too far off to show in a pixel. */
ALWAYS_INLINE sea_patch sea_patch_of(const wavefront *wave, const paths *path, wide_vec3 position) {
    const frame_data *current = &wave->seen->current;
    raster_camera camera = wave->camera;
    wide_vec3 from_eye = sub3(position, splat3(camera.eye));
    view_rays view = {position, path->direction, vsqrt(dot3(from_eye, from_eye))};
    if (current->frame.projection == ISLET_ORTHOGRAPHIC)
        view.length = splat(wave->seen->focus);
    camera.eye = VEC3(0, 0, 0);
    camera.pixel_angle /= 2; /* as a pixel has many samples */
    return sea_patch_at(&current->light, &camera, &view, splat(1));
}

/* Indoors, the paths that meet the block of water below its top meet a flat side. */
ALWAYS_INLINE ints meet_tank_sides(const subject *seen, const paths *path, ints mask, surface *hit,
                                   wide_vec3 *normal) {
    ints is_on_side = mask & (hit->position.y < seen->current.light.sea_height - TANK_INSET);
    vec3s middle = glms_vec3_scale(cell_to_vec3(seen->world->size), 0.5f);
    ints along_x =
        vabs(hit->position.x - middle.x) - middle.x > vabs(hit->position.z - middle.z) - middle.z;
    wide_vec3 side = normal_of(along_x, splat_int(0), path->direction);
    hit->facing = select3(is_on_side, side, hit->facing);
    *normal = select3(is_on_side, side, *normal);
    return is_on_side;
}

/* The waves, the Fresnel terms, the glint and the foam are those of the real-time sea. */
static void scatter_at_sea(wavefront *wave, paths *path, surface *hit, ints mask) {
    const subject *seen = wave->seen;
    const light *lighting = &seen->current.light;
    hit->facing = select3(mask, splat3(VEC3(0, 1, 0)), hit->facing);
    sea_patch sea = sea_patch_of(wave, path, keep3(mask, hit->position));
    sea.reflected.y = vabs(sea.reflected.y);
    sea.toward_land.y = vabs(sea.toward_land.y);
    wide_vec3 normal = normalise3(sub3(sea.reflected, path->direction));
    ints is_on_top =
        seen->is_outdoors ? mask : mask & ~meet_tank_sides(seen, path, mask, hit, &normal);
    hit->position.y = vselect(is_on_top, splat(lighting->sea_height), hit->position.y);

    floats cover =
        zero_unless(is_on_top, foam(lighting, &sea, shore_proximity(&seen->current, &sea)));
    floats fresnel = vselect(is_on_top, sea.fresnel, splat(0.04f));
    floats glint = sea_glint(lighting, &sea);
    floats sunlit = vmix(zero_unless(is_on_top & ~has_flag(path, PATH_DIFFUSED), glint),
                         splat(0.2f + lighting->key_direction.y), cover);
    add_light(wave, mask & (cover > 0), light_slot(path),
              scale3(mul3(path->throughput, splat3(lighting->sky_light)), 1.4f * cover));
    add_if_sunlit(wave, path, mask & (sunlit > 1e-3f), hit->position,
                  scale3(splat3(lighting->key_colour), sunlit));

    path->throughput = scale3(path->throughput, 1 - cover);
    floats reflectance = vselect(is_on_top, vmax(sea.land_fresnel, fresnel), fresnel);
    path->sky_share = fresnel / reflectance;
    boundary way = {select3(is_on_top,
                            normalise3(mix3(sea.toward_land, sea.reflected, splat(0.2f))),
                            reflect3(path->direction, normal)),
                    refract3(path->direction, normal,
                             splat(1 / refractive_index((voxel_finish){.kind = MATERIAL_WATER})))
                        .direction,
                    reflectance,
                    1 - fresnel,
                    .tint = grey3(splat(1)),
                    .medium = splat_int(AIR),
                    .flags = splat_int(PATH_DIVING)};
    cross_boundary(wave, path, hit, mask, &way);
}

/* under_water() mixes a colour with the water's own by depth, so black and white show what it takes
 * away and what it adds. Returns the light that it adds even in shadow. */
static wide_vec3 absorb_in_sea(wavefront *wave, paths *path, const surface *hit, ints mask) {
    const light *lighting = &wave->seen->current.light;
    ints is_lost = (hit->kind == HIT_NOTHING) & (path->direction.y < 0);
    floats height = vselect(hit->kind == HIT_NOTHING, splat(lighting->sea_height), hit->position.y);
    wide_vec3 added = under_water(lighting, grey3(splat(0)), height);
    wide_vec3 kept = sub3(under_water(lighting, grey3(splat(1)), height), added);
    added = select3(is_lost, splat3(lighting->deep_water), added);
    float sunlit = sea_shadow_share(lighting);
    ints is_seen = mask & ~has_flag(path, PATH_DIFFUSED);
    add_if_sunlit(wave, path, is_seen, path->origin, scale3(added, splat(sunlit)));
    added = scale3(mul3(added, path->throughput), 1 - zero_unless(is_seen, splat(sunlit)));
    path->throughput =
        select3(mask, keep3(~is_lost, mul3(path->throughput, kept)), path->throughput);
    path->flags &= ~PATH_DIVING;
    return keep3(mask, added);
}
