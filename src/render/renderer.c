/* The public render calls. Each checks its frame, brings the scene up to date, works out the
 * camera, light and scenery once, and hands them to the renderer's table of functions. */
#include "render/renderer.h"

#include "base/error.h"
#include "io/png.h"
#include "render/alpha.h"
#include "render/supersampling.h"

#include <assert.h>
#include <stdio.h>

islet_frame islet_frame_defaults(const islet_world *world, int width, int height) {
    float aspect = (float)max_int(width, 1) / (float)max_int(height, 1);
    return (islet_frame){
        .width = width,
        .height = height,
        .camera = camera_framing(world, aspect, DEFAULT_FOV),
        .hour = DEFAULT_HOUR,
        .fog = 1,
        .clouds = true,
        .shadows = true,
        .antialias = true,
        .grain = !world->is_model,
        .reflections = true,
        .cloud_shadows = true,
        .denoise = true,
        .bounces = 4,
    };
}

static bool check_lights(const islet_frame *frame, islet_error *error) {
    if (frame->light_count < 0 || frame->light_count > ISLET_MAX_LIGHTS)
        return fail(error, ISLET_ERROR_LIMIT, "a frame holds at most %d lights", ISLET_MAX_LIGHTS);
    if (frame->light_count > 0 && !frame->lights)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "a frame's light_count is %d, but its lights are NULL", frame->light_count);
    for (int i = 0; i < frame->light_count; i++) {
        const islet_light *lamp = &frame->lights[i];
        if (!glms_vec3_isvalid(vec3_from(lamp->position)) ||
            !isfinite(lamp->reach + lamp->strength) || lamp->reach < 0 || lamp->strength < 0)
            return fail(error, ISLET_ERROR_ARGUMENT,
                        "a frame's light %d must be finite, with no negative reach or strength", i);
    }
    return true;
}

static bool check_photograph(const islet_frame *frame, islet_error *error) {
    if (frame->bounces < 0 || frame->bounces > ISLET_MAX_BOUNCES)
        return fail(error, ISLET_ERROR_LIMIT, "a frame's bounces is %d, outside 0 to %d",
                    frame->bounces, ISLET_MAX_BOUNCES);
    if ((unsigned)frame->projection > ISLET_ORTHOGRAPHIC ||
        (unsigned)frame->backdrop > ISLET_BACKDROP_COLOUR)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "a frame's projection is %d and its backdrop %d: one is not in its enum",
                    (int)frame->projection, (int)frame->backdrop);
    return true;
}

bool frame_check(const islet_frame *frame, islet_error *error) {
    if (min_int(frame->width, frame->height) < 1 ||
        max_int(frame->width, frame->height) > ISLET_MAX_RESOLUTION)
        return fail(error, ISLET_ERROR_LIMIT, "a %dx%d picture is outside 1 to %d a side",
                    frame->width, frame->height, ISLET_MAX_RESOLUTION);
    if (!light_check(frame, error))
        return false;
    if (frame->box_count < 0 || frame->box_count > ISLET_MAX_BOXES || frame->point_count < 0 ||
        frame->point_count > ISLET_MAX_POINTS)
        return fail(error, ISLET_ERROR_LIMIT, "a frame holds at most %d boxes and %d points",
                    ISLET_MAX_BOXES, ISLET_MAX_POINTS);
    if (frame->box_count > 0 && !frame->boxes)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "a frame's box_count is %d, but its boxes are NULL", frame->box_count);
    if (frame->point_count > 0 && !frame->points)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "a frame's point_count is %d, but its points are NULL", frame->point_count);
    if (frame->samples < 0 || frame->samples > ISLET_MAX_SAMPLES ||
        !(frame->aperture >= 0 && frame->aperture <= 1000))
        return fail(error, ISLET_ERROR_LIMIT,
                    "a photograph takes at most %d samples, through a lens of at most 1000",
                    ISLET_MAX_SAMPLES);
    if ((unsigned)frame->surface > ISLET_SURFACE_DUAL_CONTOURING)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "a frame's surface is %d, which is not an islet_surface", (int)frame->surface);
    if ((unsigned)frame->lod > ISLET_LOD_ON)
        return fail(error, ISLET_ERROR_ARGUMENT, "a frame's lod is %d, which is not an islet_lod",
                    (int)frame->lod);
    if (frame->supersample < 0 || frame->supersample > ISLET_MAX_SUPERSAMPLE)
        return fail(error, ISLET_ERROR_LIMIT, "a frame's supersample is %d, outside 0 to %d",
                    frame->supersample, ISLET_MAX_SUPERSAMPLE);
    return check_lights(frame, error) && check_photograph(frame, error) &&
           instances_check(frame, error) && camera_check(&frame->camera, error);
}

static void list_scenery(frame_data *out) {
    const islet_frame *frame = &out->frame;
    const islet_world *world = out->scene->world;
    vec3s eye = out->pinhole.eye;
    out->box_count = 0;
    if (frame->clouds && !frame->transparent)
        out->box_count = frame->wrap ? scenery_tiled_clouds(world, eye, frame->seconds, out->boxes)
                                     : scenery_clouds(world, eye, frame->seconds, out->boxes);
    int stars = frame->transparent
                    ? 0
                    : scenery_stars(world, &out->light, frame->hour, frame->seconds, out->points);
    int motes = scenery_motes(world, &out->light, frame->seconds, out->points + stars);
    for (int i = 0; frame->wrap && i < motes; i++)
        scenery_tile_mote(world, eye, &out->points[stars + i]);
    out->point_count = stars + motes;
}

/* A staged photograph is of the world alone, and a tiled world has no open sea or single place for
 * anything but its flakes. */
static void list_life(frame_data *out) {
    const islet_scene *scene = out->scene;
    const climate *weather = scene->survey ? climate_of(scene->world) : NULL;
    if (!weather || frame_is_staged(&out->frame))
        return;
    life_frame life = {.world = scene->world,
                       .survey = scene->survey,
                       .weather = weather,
                       .lighting = &out->light,
                       .camera = &out->pinhole,
                       .seconds = out->frame.seconds,
                       .boxes = out->boxes + out->box_count,
                       .points = out->points + out->point_count};
    if (!out->frame.wrap) {
        life_add_boats(&life);
        life_add_gulls(&life);
        life_add_chimney_smoke(&life);
        life_add_plume(&life);
        life_add_beams(&life);
    }
    if (out->frame.clouds && !out->frame.transparent)
        life_add_flakes(&life);
    assert(life.box_count <= MAX_LIFE_BOXES && life.point_count <= MAX_LIFE_POINTS);
    out->box_count += life.box_count;
    out->point_count += life.point_count;
}

static void list_boxes(frame_data *out) {
    const islet_frame *frame = &out->frame;
    int count = out->box_count;
    assert(count + frame->box_count <= MAX_FRAME_BOXES);
    for (int i = 0; i < frame->box_count; i++) {
        const islet_box *box = &frame->boxes[i];
        out->boxes[count++] = (scene_box){glms_vec3_add(vec3_from(box->centre), out->origin_shift),
                                          vec3_from(box->half_size), box->colour, 0, 0};
    }
    out->box_count = count;
}

static void list_points(frame_data *out) {
    const islet_frame *frame = &out->frame;
    int count = out->point_count;
    assert(count + frame->point_count <= MAX_FRAME_POINTS);
    for (int i = 0; i < frame->point_count; i++) {
        const islet_point *point = &frame->points[i];
        out->points[count++] =
            (scene_point){glms_vec3_add(vec3_from(point->position), out->origin_shift), 1,
                          point->radius, point->colour, POINT_DISC};
    }
    out->point_count = count;
}

static void list_lights(frame_data *out) {
    out->light_count = 0;
    for (int i = 0; i < out->frame.light_count; i++) {
        const islet_light *given = &out->frame.lights[i];
        if (given->reach > 1e-3f && given->strength > 0)
            out->lights[out->light_count++] = (point_light){
                .position = glms_vec3_add(vec3_from(given->position), out->origin_shift),
                .inverse_reach_squared = 1 / (given->reach * given->reach),
                .colour = glms_vec3_scale(colour_to_linear(given->colour),
                                          min_float(given->strength, 1e6f) * out->light.exposure)};
    }
}

/* A frame's own boxes come last. */
static void draw_moving_shadows(frame_data *out) {
    const islet_world *world = scene_opaque_world(out->scene);
    cloud_map_draw(&out->cloud_shadows, world, frame_land(out), &out->frame, &out->light,
                   out->pinhole.eye);
    box_map_draw(&out->box_shadows, world, &out->light, out->pinhole.eye,
                 pixel_angle_of(&out->pinhole, out->frame.height),
                 out->boxes + out->box_count - out->frame.box_count,
                 out->frame.shadows ? out->frame.box_count : 0);
}

/* The ray tracer follows rays to the light, but for those from boxes. */
static bool draw_instance_shadows(islet_renderer *renderer, islet_error *error) {
    frame_data *out = &renderer->current;
    out->instance_shadows.is_used = false;
    if (out->instances.placed.count == 0 || !out->frame.shadows ||
        (renderer->ops->takes_photographs && out->frame.box_count == 0))
        return true;
    return instance_shadows_draw(&out->instance_shadows, renderer->engine, &out->instances,
                                 out->light.key_direction, &out->pinhole, out->frame.height) ||
           fail_memory(error, "the instances' shadows");
}

/* What a photograph finds by following rays. */
static void add_real_time_light(frame_data *out, islet_scene *scene) {
    list_lights(out);
    if (scene->glass)
        glass_list_in_view(scene->glass, &out->pinhole);
    if (scene->lamps && !out->frame.wrap && out->light.lamp_level > 0)
        out->point_count += halos_list(scene->lamps, &out->pinhole, &out->light,
                                       out->frame.reflections, out->points + out->point_count);
}

pinhole frame_mirror_camera(const frame_data *current) {
    pinhole mirror = current->pinhole;
    mirror.eye.y = 2 * current->light.sea_height - mirror.eye.y;
    mirror.forward.y = -mirror.forward.y;
    mirror.up = VEC3(-mirror.up.x, mirror.up.y, -mirror.up.z);
    return mirror;
}

unsigned renderer_needs(const islet_renderer *renderer, islet_surface kind, islet_lod lod) {
    unsigned needs = renderer->ops->needs;
    bool blocks_are_meshes = needs & NEEDS_MESH;
    if (!renderer->ops->draws_smooth || (kind == ISLET_SURFACE_BLOCKS && !blocks_are_meshes))
        return needs;
    bool has_levels = lod == ISLET_LOD_ON || (lod == ISLET_LOD_AUTO && !blocks_are_meshes);
    return (needs & ~(unsigned)NEEDS_MESH) | surface_needs(kind) | (has_levels ? NEEDS_LEVELS : 0);
}

static bool check_staging(const islet_renderer *renderer, const islet_frame *frame,
                          islet_error *error) {
    return renderer->ops->takes_photographs || !frame_is_staged(frame) ||
           fail(
               error, ISLET_ERROR_ARGUMENT,
               "only the ray tracer draws an orthographic projection, or any backdrop but the sky");
}

bool renderer_begin(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                    islet_error *error) {
    bool tiled = frame->wrap && renderer->ops->wraps;
    bool is_photograph = renderer->ops->takes_photographs && frame_is_photograph(frame);
    bool heeds_surface = is_photograph || (renderer->ops->draws_smooth && !tiled);
    islet_surface surface = heeds_surface ? frame->surface : ISLET_SURFACE_BLOCKS;
    unsigned needs = renderer_needs(renderer, surface, frame->lod) &
                     (is_photograph ? ~(unsigned)NEEDS_LAMPS : ~0u);
    stage_clock_enter(renderer->clock, STAGE_SCENE);
    if (!frame_check(frame, error) || !check_staging(renderer, frame, error) ||
        !scene_update_tiled(scene, needs, tiled, error))
        return false;
    frame_data *out = &renderer->current;
    out->scene = scene;
    out->clock = renderer->clock;
    out->frame = *frame;
    out->pinhole = pinhole_for(&frame->camera, frame->width, frame->height);
    out->frame.wrap = tiled;
    out->frame.surface = surface;
    out->origin_shift = tiled ? tiled_origin_shift(scene->world, out->pinhole.eye) : VEC3(0, 0, 0);
    out->pinhole.eye = glms_vec3_add(out->pinhole.eye, out->origin_shift);
    out->light = light_for(scene->world, &out->frame);
    out->encoded_deep_water = colour_encode(out->light.deep_water);
    out->is_reflecting = frame->reflections && scene->world->sea_level > 0 &&
                         out->pinhole.eye.y > out->light.sea_height &&
                         pinhole_horizon(&out->pinhole) > -1;
    list_scenery(out);
    list_life(out);
    list_boxes(out);
    list_points(out);
    if (is_photograph) /* it places them for itself, as it outlives the frame */
        instances_free(&out->instances);
    else if (!instances_place(&out->instances, renderer->engine, frame, out->pinhole.eye,
                              out->origin_shift, error))
        return false;
    if (!is_photograph)
        add_real_time_light(out, scene);
    renderer->stats = (render_stats){0};
    stage_clock_enter(renderer->clock, STAGE_SHADOWS);
    if (!is_photograph)
        draw_moving_shadows(out);
    bool has_shadows = draw_instance_shadows(renderer, error);
    stage_clock_enter(renderer->clock, STAGE_DRAWING);
    return has_shadows;
}

static bool render_premultiplied(islet_renderer *renderer, islet_scene *scene,
                                 const islet_frame *frame, uint32_t *pixels, islet_error *error) {
    if (pixels && supersampling_factor(renderer, frame) > 1)
        return supersampling_render(renderer, scene, frame, pixels, error);
    return renderer_begin(renderer, scene, frame, error) &&
           renderer->ops->render(renderer, pixels, error);
}

bool islet_render(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                  uint32_t *pixels, islet_error *error) {
    if (!pixels && !renderer->ops->draws_on_device)
        return fail(error, ISLET_ERROR_ARGUMENT, "the array for the pixels is NULL");
    if (!frame_check(frame, error) || !render_premultiplied(renderer, scene, frame, pixels, error))
        return false;
    for (int i = 0; pixels && frame->transparent && i < frame->width * frame->height; i++)
        pixels[i] = pixel_unpremultiply(pixels[i]);
    return true;
}

bool islet_render_png(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                      const char *path, islet_error *error) {
    if (!frame_check(frame, error))
        return false;
    image picture = {0};
    bool written =
        image_resize(&picture, &renderer->engine->memory, frame->width, frame->height, error) &&
        islet_render(renderer, scene, frame, picture.pixels, error) &&
        png_save(&picture, path, error);
    image_free(&picture);
    return written;
}

bool islet_render_depth(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                        float *distances, islet_error *error) {
    if (!distances)
        return fail(error, ISLET_ERROR_ARGUMENT, "the array for the distances is NULL");
    return renderer_begin(renderer, scene, frame, error) &&
           renderer->ops->render_depth(renderer, distances, error);
}

islet_renderer *renderer_create_on_cpu(islet_engine *engine, const renderer_ops *ops, size_t size,
                                       islet_error *error) {
    assert(size >= sizeof(islet_renderer));
    islet_renderer *renderer = memory_alloc_zeroed(&engine->memory, 1, size);
    if (!renderer) {
        fail_memory(error, "the renderer");
        return NULL;
    }
    renderer->ops = ops;
    renderer->engine = engine;
    snprintf(renderer->device, sizeof renderer->device, "the CPU (%s, %d thread%s)",
             cpu_name(engine->cpu), jobs_thread_count(engine->jobs),
             jobs_thread_count(engine->jobs) > 1 ? "s" : "");
    return renderer;
}

void islet_renderer_destroy(islet_renderer *renderer) {
    if (!renderer)
        return;
    instances_free(&renderer->current.instances);
    instance_shadows_free(&renderer->current.instance_shadows);
    renderer->ops->destroy(renderer);
}
