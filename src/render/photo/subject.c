/* Sets up a photograph's subject from a frame: the studio's light, and the trees for its rays. */
#include "render/photo/subject.h"

enum { CHUNKS_PER_STEP = 64 };

static const float SOFT_BOX_RADIUS = 0.12f;
static const float FILL_LIGHT = 0.7f; /* of the sky's, for deeper shadows */
static const uint32_t FLOOR_COLOUR = 0xd0d0d3;

static vec3s greyed(vec3s colour, float amount) {
    return glms_vec3_lerp(colour, glms_vec3_broadcast(glms_vec3_hadd(colour) / 3), amount);
}

/* A studio is as bright as the hour and has its key light where the sun is, but it is nearly white,
 * so that a model keeps its own colours. */
static void light_studio(light *lighting) {
    lighting->sky_light = glms_vec3_scale(greyed(lighting->sky_light, 0.95f), FILL_LIGHT);
    lighting->ground_light = glms_vec3_scale(greyed(lighting->ground_light, 0.95f), FILL_LIGHT);
    lighting->key_colour = greyed(lighting->key_colour, 0.6f);
    lighting->fog_density = 0;
}

static void set_backdrop(subject *self) {
    light *lighting = &self->current.light;
    islet_backdrop backdrop = self->current.frame.backdrop;
    self->is_outdoors = backdrop == ISLET_BACKDROP_SKY;
    self->has_varied_sky = self->is_outdoors && !glms_vec3_eqv(lighting->zenith, lighting->horizon);
    self->key_radius = self->is_outdoors ? SUN_RADIUS : SOFT_BOX_RADIUS;
    if (!self->is_outdoors)
        light_studio(lighting);
    self->has_floor = backdrop == ISLET_BACKDROP_STUDIO;
    self->leaves_backdrop_out =
        self->current.frame.transparent || backdrop == ISLET_BACKDROP_COLOUR;
    if (self->has_floor) /* a hair up, so that it is there under glass too */
        self->floor_height = (float)world_solid_bounds(self->world).min.y + 0.01f;
    self->floor_albedo = colour_to_linear(FLOOR_COLOUR);
    self->open_floor =
        vec3_muladd(lighting->sky_light, lighting->key_colour, lighting->key_direction.y);
}

static void set_eye(subject *self) {
    const islet_frame *frame = &self->current.frame;
    vec3s eye = self->current.pinhole.eye;
    voxel entry = voxel_holding(self->world, eye);
    bool is_in_glass =
        frame->projection == ISLET_PERSPECTIVE && self->world->palette.finishes[entry].glass > 0;
    self->medium_at_eye = is_in_glass ? entry : AIR;
    self->focus = glms_vec3_distance(vec3_from(frame->camera.target), eye);
}

static bool sort_boxes(subject *self, allocator *memory) {
    bvh_clear(&self->boxes);
    bvh_clear(&self->clouds);
    for (int i = 0; i < self->current.box_count; i++) {
        const scene_box *box = &self->current.boxes[i];
        bvh_box item = {glms_vec3_sub(box->centre, box->half_size),
                        glms_vec3_add(box->centre, box->half_size), (uint32_t)i, 0};
        bool is_cloud = box->softness > 0;
        if (!glms_vec3_isvalid(item.low) || !glms_vec3_isvalid(item.high) ||
            glms_vec3_min(box->half_size) <= 0 || (is_cloud && !self->is_outdoors))
            continue;
        bvh *tree = is_cloud ? &self->clouds : &self->boxes;
        if (!APPEND(memory, tree->items, item))
            return false;
    }
    return bvh_build(&self->boxes, memory, 1) && bvh_build(&self->clouds, memory, 1);
}

static void forget_geometry(subject *self) {
    leap_map_destroy(self->leaps);
    triangles_destroy(self->triangles);
    self->leaps = NULL;
    self->triangles = NULL;
}

static bool follow_world(subject *self) {
    islet_surface surface = self->current.frame.surface;
    islet_surface kept = self->triangles ? self->triangles->mesh->surface : ISLET_SURFACE_BLOCKS;
    bool is_same_scene = self->scene_id == self->current.scene->id;
    if (!is_same_scene || self->world_revision != self->world->revision)
        emitters_restart(&self->emitters);
    if (!is_same_scene || kept != surface)
        forget_geometry(self);
    self->scene_id = self->current.scene->id;
    self->world_revision = self->world->revision;
    self->is_ready = false;
    if (self->leaps || self->triangles)
        return true;
    if (surface == ISLET_SURFACE_BLOCKS)
        self->leaps = leap_map_create(self->world);
    else
        self->triangles = triangles_create(self->world, surface);
    return self->leaps || self->triangles;
}

bool subject_begin(subject *self, const frame_data *current, allocator *memory) {
    self->current = *current;
    self->world = current->scene->world;
    for (int i = 0; i < current->frame.light_count; i++)
        self->lights[i] = current->frame.lights[i];
    for (int i = 0; i < COUNT_OF(self->glow_levels); i++)
        self->glow_levels[i] = glow_radiance((uint8_t)i) * current->light.exposure;
    set_backdrop(self);
    set_eye(self);
    return follow_world(self) && sort_boxes(self, memory) &&
           instances_place(&self->instances, self->world->engine, &current->frame,
                           current->pinhole.eye, current->origin_shift, NULL) &&
           instances_build_tree(&self->instances);
}

static bool step_geometry(subject *self) {
    bool has_worked = true;
    if (self->leaps) {
        int limit = CHUNKS_PER_STEP * jobs_thread_count(self->world->engine->jobs);
        has_worked = leap_map_step(self->leaps, self->current.scene->tree, limit);
    } else if (!triangles_are_current(self->triangles)) {
        has_worked = triangles_step(self->triangles);
    }
    self->is_ready = has_worked && (self->leaps ? dirty_list_is_empty(&self->leaps->changes)
                                                : triangles_are_current(self->triangles));
    return has_worked;
}

bool subject_step(subject *self, allocator *memory) {
    bool has_worked = self->emitters.is_finished
                          ? step_geometry(self)
                          : emitters_step(&self->emitters, self->world, memory);
    if (!has_worked)
        subject_free(self);
    return has_worked;
}

void subject_free(subject *self) {
    bvh_free(&self->boxes);
    bvh_free(&self->clouds);
    instances_free(&self->instances);
    bvh_free(&self->emitters.tree);
    emitters_restart(&self->emitters);
    forget_geometry(self);
}
