/* Deferred shading of a band, a row at a time: first the backdrop wherever it shows, and then the
 * terrain over it, or seen through its water. */
#include "render/cpu/soft_light.inl"

/* What fog needs of a pixel's direction. It changes slowly enough to be interpolated down a band.
 */
typedef struct air_column {
    floats glow, length; /* of the ray; in the band's first row */
    floats glow_step, length_step;
} air_column;

/* A row of a block, on its way to the picture. */
typedef struct row_work {
    pixel_row row;
    float number; /* within the band */
    const float *depths;
    const uint32_t *paints, *shapes, *finishes;
    _Alignas(64) uint32_t colours[BLOCK_PIXELS];
    air_column air[BLOCK_VECTORS];
    soft_light soft;
} row_work;

/* As shaders/terrain.vert: flat triangles cast the shadows, and would shade their neighbours where
 * the light grazes. There the sun fades a little early, and the lookup stands farther off. */
ALWAYS_INLINE floats smooth_facing(const shade_pass *pass, wide_vec3 normal, floats depth,
                                   wide_vec3 *point) {
    const light *lighting = &pass->current->light;
    floats facing = dot3(normal, splat3(lighting->key_direction));
    floats stand_off = 0.25f * (1 - vabs(facing)) + clearance_of_blocks(pass, depth);
    *point =
        muladd3(muladd3(*point, normal, stand_off), splat3(lighting->key_direction), splat(0.3f));
    return vmax(facing, splat(0)) * vsmoothstep(0, 0.15f, facing);
}

ALWAYS_INLINE wide_vec3 point_of(const shade_pass *pass, const row_work *work, int n) {
    return muladd3(splat3(pass->camera.eye), row_rays(pass, &work->row, n, 1),
                   load_floats(work->depths + n * LANES));
}

ALWAYS_INLINE wide_vec3 normal_of_vector(const row_work *work, int n) {
    return normal_in(load_words(work->shapes + n * LANES));
}

ALWAYS_INLINE floats occlusion_of(const row_work *work, int n) {
    return to_floats((ints)(load_words(work->shapes + n * LANES) >> SHAPE_OCCLUSION)) *
           (1.0f / 255);
}

ALWAYS_INLINE ints has_paint(const row_work *work, int n, int flag) {
    return (load_floats(work->depths + n * LANES) < FAR_AWAY) &
           ((load_ints(work->paints + n * LANES) & flag) != 0);
}

/* Only where there is any light left to stop. A pixel's place on their map is linear in its depth,
 * and along a row so is the rate. Pixels with no instance among them need no normal. */
static __attribute__((noinline)) void instances_shade_land(const shade_pass *pass,
                                                           const row_work *work, const int *list,
                                                           int count, floats *facing) {
    const instance_shadows *map = &pass->current->instance_shadows;
    vec3s eye, first, step;
    for (int i = 0; i < 3; i++) {
        eye.raw[i] = map_axis_at(map->axes[i], pass->camera.eye);
        first.raw[i] = glms_vec3_dot(map->axes[i].scale, work->row.first_ray);
        step.raw[i] = glms_vec3_dot(map->axes[i].scale, pass->camera.across);
    }
    clip_sample samples[BATCH];
    int lit[BATCH], lit_count = 0;
    for (int i = 0; i < count; i++) {
        lit[lit_count] = i;
        lit_count +=
            effects_at(&work->row, list[i], 1) & TILE_INSTANCE_SHADOWS && any_lane(facing[i] > 0);
    }
    for (int k = 0; k < lit_count; k++) {
        int n = list[lit[k]];
        wide_vec3 rate =
            muladd3(splat3(first), splat3(step), to_floats(lane_numbers() + n * LANES));
        wide_vec3 place = muladd3(splat3(eye), rate, load_floats(work->depths + n * LANES));
        ints is_instance = (load_ints(work->paints + n * LANES) & PAINT_IS_INSTANCE) != 0;
        if (any_lane(is_instance)) {
            wide_vec3 normal = normal_in(load_words(work->shapes + n * LANES) & (words)is_instance);
            clip_locate(&samples[lit[k]], map, place, &normal);
        } else {
            clip_locate(&samples[lit[k]], map, place, NULL);
        }
    }
    clip_look_up(samples, lit, lit_count, map, facing);
}

/* Finds the share of the key light that falls on each pixel. */
ALWAYS_INLINE void find_sunlight(const shade_pass *pass, row_work *work, const int *list, int count,
                                 floats *facing) {
    const light *lighting = &pass->current->light;
    shadow_sample shadows[BATCH];
    floats lit[BATCH];
    /* The sum of the normals that the light falls on. In a crease between blocks, a lookup must
     * stand off from both faces, or the other would fringe it with teeth. Where texels are
     * wider than CREASE_TEXEL, that would cost the shadows of whole steps. */
    static const float CREASE_TEXEL = 0.15f;
    const wide_vec3 outward = splat3(glms_vec3_sign(lighting->key_direction));
    for (int i = 0; i < count; i++) {
        floats depth = load_floats(work->depths + list[i] * LANES);
        wide_vec3 normal = normal_of_vector(work, list[i]), point = point_of(pass, work, list[i]);
        facing[i] = pass->is_smooth ? smooth_facing(pass, normal, depth, &point)
                                    : faces_facing(lighting, normal);
        if (!pass->shadows)
            continue;
        if (!pass->is_smooth)
            normal = select3(shadow_texel(pass->shadows, depth) < CREASE_TEXEL, outward, normal);
        shadow_project(&shadows[i], pass->shadows, point, normal, depth);
    }
    for (int i = 0; pass->current->instances.placed.count > 0 && i < count; i++)
        facing[i] = vselect(has_paint(work, list[i], PAINT_IS_INSTANCE),
                            dot3(normal_of_vector(work, list[i]), splat3(lighting->key_direction)),
                            facing[i]);
    for (int i = 0; pass->is_mirror && i < count; i++)
        facing[i] *= SUN_IN_MIRROR;
    if (!pass->shadows)
        return;
    shadows_look_up(shadows, count, pass->shadows, lit);
    for (int i = 0; i < count; i++)
        facing[i] *= lit[i];
    for (int i = 0; pass->current->box_shadows.width > 0 && i < count; i++)
        facing[i] *= boxes_let_by(pass->current, point_of(pass, work, list[i]),
                                  normal_of_vector(work, list[i]));
    if (pass->current->instance_shadows.is_used)
        instances_shade_land(pass, work, list, count, facing);
}

/* As shaders/terrain.vert: a grain finer than the mesh keeps near ground from looking out of focus.
 * Its cells lie askew, and it fades before they are as small as a pixel. */
ALWAYS_INLINE words smooth_grain(const shade_pass *pass, const row_work *work, int n) {
    static const float GRAINS = 6; /* to a voxel */
    static const vec3s ASKEW[3] = {
        {{0.36f, -0.8f, 0.48f}}, {{0.48f, 0.6f, 0.64f}}, {{-0.8f, 0, 0.6f}}};
    floats depth = load_floats(work->depths + n * LANES);
    floats distance = depth * (work->air[n].length + work->air[n].length_step * work->number);
    floats strength =
        0.55f * vsmoothstep(0, 1, 1 - 0.8f * GRAINS * pass->camera.pixel_angle * distance);
    if (!any_lane(strength > 0))
        return (words)splat_int(PLAIN_GRAIN);
    wide_vec3 point = point_of(pass, work, n);
    words at[3];
    for (int i = 0; i < 3; i++)
        at[i] = (words)to_ints(dot3(point, splat3(ASKEW[i])) * GRAINS);
    floats grain = to_floats((ints)GRAIN_OF(at[0], at[1], at[2]) - PLAIN_GRAIN);
    return (words)to_ints(grain * strength + (PLAIN_GRAIN + 0.5f));
}

ALWAYS_INLINE words colour_of(const islet_world *world, words paint, ints hit) {
    ints is_entry = hit & ~((ints)paint >> 31);
    if (!any_lane(is_entry))
        return paint;
    words listed = look_up(world->palette.colours, is_entry & (ints)paint & 0xffff);
    return (words)vselect_ints(is_entry, (ints)listed, (ints)paint);
}

ALWAYS_INLINE ints entries_of(const row_work *work, int n) {
    ints paint = load_ints(work->paints + n * LANES);
    return (load_floats(work->depths + n * LANES) < FAR_AWAY) & ~(paint >> 31) & paint & 0xffff;
}

/* The longer way, for pixels that may have a finish or lie near a point light. */
static __attribute__((noinline)) void light_locally(const shade_pass *pass, const row_work *work,
                                                    int n, const wide_vec3 *albedo, floats facing,
                                                    words lamps, wide_vec3 *colour) {
    const frame_data *current = pass->current;
    const uint32_t *finishes = (const uint32_t *)current->scene->world->palette.finishes;
    surface_point at = {point_of(pass, work, n),
                        normal_of_vector(work, n),
                        *albedo,
                        occlusion_of(work, n),
                        facing,
                        look_up(finishes, entries_of(work, n))};
    if (current->instances.has_finishes)
        at.finish |=
            load_words(work->finishes + n * LANES) & (words)has_paint(work, n, PAINT_HAS_FINISH);
    *colour = with_sampled_light(current, pass->camera.eye, &at, lamps, *colour);
}

/* Blends encoded colours into the row: behind the sea's surface where they are under it. */
ALWAYS_INLINE void put_land(const shade_pass *pass, row_work *work, int n, wide_vec3 colour) {
    floats depth = load_floats(work->depths + n * LANES);
    ints hit = depth < FAR_AWAY, is_sunk = hit & (depth > work->row.sea_depth);
    words backdrop = load_words(work->colours + n * LANES);
    if (any_lane(is_sunk)) {
        floats transmittance = to_floats((ints)(backdrop >> 24)) * (1.0f / 255);
        colour = select3(
            is_sunk, seen_through(pass->current, unpack_colour(backdrop), transmittance, colour),
            colour);
    }
    store_words(work->colours + n * LANES,
                (words)vselect_ints(hit, (ints)pack_colour(colour), (ints)backdrop));
}

/* Each step is a short loop, as a processor can look only so far ahead for independent work. */
static __attribute__((noinline)) void shade_land(const shade_pass *pass, row_work *work,
                                                 const int *list, int count) {
    const light own_light = pass->current->light, *lighting = &own_light; /* no store aliases it */
    floats facing[BATCH], clear[BATCH];
    words rgb[BATCH], grain[BATCH], soft[BATCH];
    wide_vec3 albedos[BATCH], colours[BATCH];
    uint32_t has_lamps = 0, is_special = 0; /* a bit for each of the batch */
    const bool has_grain = pass->current->frame.grain;
    const float fine_pixel = has_grain && !pass->is_smooth ? FINE_GRAIN_PIXEL : 0;
    assert(count <= BATCH);
    find_sunlight(pass, work, list, count, facing);
    for (int i = 0; pass->soft_effects && i < count; i++) {
        soft[i] = (words){0};
        if (!(effects_at(&work->row, list[i], 1) & pass->soft_effects))
            continue;
        soft[i] = soft_light_at(&work->soft, work->depths, list[i]);
        facing[i] *= 1 - to_floats((ints)(soft[i] >> 24)) * (1.0f / 255);
        has_lamps |= (uint32_t)any_lane(soft[i] << 8 != 0) << i;
    }
    for (int i = 0; frame_has_local_light(pass->current) && i < count; i++)
        is_special |= (uint32_t)(pass->current->light_count > 0 ||
                                 any_lane(entries_of(work, list[i]) >= FIXED_ENTRIES))
                      << i;
    for (int i = 0; pass->current->instances.has_finishes && i < count; i++)
        is_special |= (uint32_t)any_lane(has_paint(work, list[i], PAINT_HAS_FINISH)) << i;
    for (int i = 0; i < count; i++) {
        const air_column *air = &work->air[list[i]];
        floats depth = load_floats(work->depths + list[i] * LANES);
        clear[i] = clearness(lighting, depth * (air->length + air->length_step * work->number));
        words paint = load_words(work->paints + list[i] * LANES);
        rgb[i] = colour_of(pass->current->scene->world, paint, depth < FAR_AWAY);
        grain[i] = has_grain ? paint >> PAINT_GRAIN : (words)splat_int(PLAIN_GRAIN);
    }
    for (int i = 0; has_grain && pass->is_smooth && i < count; i++)
        grain[i] = (words)vselect_ints(has_paint(work, list[i], PAINT_IS_INSTANCE), (ints)grain[i],
                                       (ints)smooth_grain(pass, work, list[i]));
    for (int i = 0; i < count; i++) {
        int n = list[i];
        floats ao = occlusion_of(work, n),
               pixel = load_floats(work->depths + n * LANES) * pass->camera.pixel_angle;
        wide_vec3 normal = normal_of_vector(work, n), albedo = albedo_of(rgb[i], grain[i]);
        if (any_lane(pixel < fine_pixel))
            albedo = select3(has_paint(work, n, PAINT_IS_INSTANCE), albedo,
                             scale3(albedo, fine_grain(point_of(pass, work, n), normal, pixel)));
        albedos[i] = albedo;
        wide_vec3 around = sky_light_on(lighting, normal, ao);
        if ((has_lamps & ~is_special) >> i & 1)
            around = add3(around, lamplight(lighting, soft[i], ao));
        colours[i] = shade(lighting, albedo, around, ao, facing[i], 0);
    }
    FOR_EACH_BIT (i, is_special)
        light_locally(pass, work, list[i], &albedos[i], facing[i],
                      has_lamps >> i & 1 ? soft[i] : (words){0}, &colours[i]);
    for (int i = 0; i < count; i++) {
        const air_column *air = &work->air[list[i]];
        floats height = pass->camera.eye.y +
                        work->row.first_ray.y * load_floats(work->depths + list[i] * LANES);
        wide_vec3 air_colour = haze_with(lighting, air->glow + air->glow_step * work->number);
        colours[i] = encode(under_water(lighting, mix3(air_colour, colours[i], clear[i]), height));
    }
    for (int i = 0; pass->current->frame.wrap && i < count; i++) {
        view_rays view = view_rays_along(row_rays(pass, &work->row, list[i], 1));
        colours[i] =
            fade_out(lighting, view, load_floats(work->depths + list[i] * LANES), colours[i]);
    }
    for (int i = 0; i < count; i++)
        put_land(pass, work, list[i], colours[i]);
}

static void shade_row(const shade_pass *pass, row_work *work, const sample_row *samples, int width,
                      uint32_t *pixels) {
    int rough[BLOCK_VECTORS], land[BLOCK_VECTORS], rough_count = 0, land_count = 0;
    for (int n = 0; n < divide_up(width, LANES); n++) {
        floats depth = load_floats(work->depths + n * LANES);
        __builtin_prefetch(pixels + n * LANES, 1);
        land[land_count] = rough[rough_count] = n;
        land_count += any_lane(depth < FAR_AWAY);
        if (!any_lane(depth >= work->row.sea_depth))
            continue;
        if (pass->is_mirror)
            store_words(work->colours + n * LANES, (words){0});
        else if (is_rough(samples, n))
            rough_count++;
        else
            store_words(work->colours + n * LANES, between_samples(samples, n));
    }
    shade_backdrop(pass, &work->row, rough, rough_count, 1, work->colours);
    if (pass->soft_effects)
        soft_light_sample(&work->soft, pass,
                          &(soft_row){&work->row, work->number, work->depths, work->shapes, width},
                          land, land_count);
    for (int i = 0; i < land_count; i += BATCH)
        shade_land(pass, work, land + i, min_int(land_count - i, BATCH));

    bool sky_is_clear =
        pass->is_mirror || (pass->current->frame.transparent && !work->row.is_seaward);
    for (int x = 0; x < width; x += LANES) {
        words opaque = load_words(work->colours + x) | 0xff000000u;
        if (sky_is_clear)
            opaque &= (words)(load_floats(work->depths + x) < FAR_AWAY);
        store_partial(pixels + x, opaque, width - x);
    }
}

/* Lists the vectors of samples that serve some pixel where the backdrop shows. */
static int list_samples(const shade_pass *pass, const visibility_band *band, int left, int width,
                        int *list) {
    bool shows[BLOCK_VECTORS] = {0}, is_needed[SAMPLE_VECTORS] = {0};
    for (int y = band->top; y < band->bottom; y++) {
        const float *depths = band->depths + (y - band->top) * band->stride + left;
        float sea = pixel_row_at(pass, left, y).sea_depth;
        for (int n = 0; n < divide_up(width, LANES); n++)
            shows[n] |= any_lane(load_floats(depths + n * LANES) >= sea);
    }
    for (int n = 0; n < BLOCK_VECTORS; n++) {
        is_needed[n / SAMPLE_SPACING] |= shows[n];
        is_needed[(n + 1) / SAMPLE_SPACING] |= shows[n];
    }
    int count = 0;
    for (int n = 0; n < SAMPLE_VECTORS; n++)
        if (is_needed[n])
            list[count++] = n;
    return count;
}

static void sample_air(const shade_pass *pass, int left, int top, int width, air_column *air) {
    const light *lighting = &pass->current->light;
    pixel_row first = pixel_row_at(pass, left, top),
              last = pixel_row_at(pass, left, top + BAND_ROWS);
    for (int n = 0; n < divide_up(width, LANES); n++) {
        view_rays above = view_rays_along(row_rays(pass, &first, n, 1)),
                  below = view_rays_along(row_rays(pass, &last, n, 1));
        floats glow = glow_toward(lighting, above.direction);
        air[n] = (air_column){glow, above.length,
                              (glow_toward(lighting, below.direction) - glow) * (1.0f / BAND_ROWS),
                              (below.length - above.length) * (1.0f / BAND_ROWS)};
    }
}

static void shade_block(const shade_pass *pass, const visibility_band *band, int left, int width,
                        uint32_t *pixels) {
    sample_row grid[BAND_ROWS + 1];
    int list[SAMPLE_VECTORS],
        count = pass->is_mirror ? 0 : list_samples(pass, band, left, width, list);
    int rows = band->bottom - band->top;
    for (int y = 0; y <= rows; y += 2) {
        pixel_row row = pixel_row_at(pass, left, band->top + y);
        sample_backdrop(pass, &row, list, count, &grid[y]);
        if (y > 0)
            interpolate_row(&grid[y - 2], list, count);
    }
    row_work work;
    sample_air(pass, left, band->top, width, work.air);
    if (pass->soft_effects)
        soft_light_begin(&work.soft);
    for (int y = 0; y < rows; y++) {
        work.row = pixel_row_at(pass, left, band->top + y);
        work.number = (float)y;
        work.depths = band->depths + y * band->stride + left;
        work.paints = band->paints + y * band->stride + left;
        work.shapes = band->shapes + y * band->stride + left;
        work.finishes = band->finishes + y * band->stride + left;
        shade_row(pass, &work, &grid[y], width, pixels + y * pass->camera.width + left);
    }
}

void KERNEL(shade_band)(const shade_pass *pass, const visibility_band *band, uint32_t *pixels) {
    assert(band->bottom - band->top <= BAND_ROWS);
    for (int left = 0; left < pass->camera.width; left += BLOCK_PIXELS)
        shade_block(pass, band, left, min_int(pass->camera.width - left, BLOCK_PIXELS), pixels);
}

void KERNEL(band_distances)(const raster_camera *camera, const visibility_band *band,
                            float *distances) {
    for (int y = 0; y < band->bottom - band->top; y++)
        for (int x = 0; x < camera->width; x += LANES) {
            floats depth = load_floats(band->depths + y * band->stride + x);
            wide_vec3 ray =
                raster_rays(camera, to_floats(lane_numbers() + x), splat((float)(band->top + y)));
            store_partial(distances + y * camera->width + x,
                          (words)zero_unless(depth < FAR_AWAY, depth * view_rays_along(ray).length),
                          camera->width - x);
        }
}

float KERNEL(read_shadow)(const void *map, vec3s point) {
    if (!map)
        return 1;
    /* Only the widest cascade is sure to have pages for a point in the air. */
    shadow_sample at;
    shadow_project(&at, map, splat3(point), (wide_vec3){0}, splat(FAR_AWAY));
    floats lit;
    shadows_look_up(&at, 1, map, &lit);
    return lit[0];
}
