/* Decides which pages of the shadow maps a frame needs and which have gone stale. The renderer
 * paints them. */
#include "render/cpu/shadow_map.h"

#include "scene/mesh_cache.h"

#include <assert.h>
#include <limits.h>

enum {
    STEPS_AN_HOUR = 60, /* a quarter of a degree each */
    RIM_TEXELS = 4,     /* more than a lookup's offset and filter reach together */
    /* Anything this wide fits in a cascade, however it lies on the pages. */
    SPAN_TEXELS = (PAGES_UP - 1) * (PAGE_RAYS - 1) - 4 * RIM_TEXELS - 2,
};

/* Each cascade's part of the view frustum is cut into this many cells. */
enum { CELLS_ACROSS = 8, CELLS_DOWN = 5, CELLS_DEEP = 5 };

static const float FINEST_TEXEL = 0.005f;
static const page_number NO_PAGE = {INT_MIN, INT_MIN};

/* Inclusive. */
typedef struct page_range {
    page_number first, last;
} page_range;

/* ---- Light space ---- */

static void forget_all(shadow_map *map) {
    for (int cascade = 0; cascade < MAX_CASCADES; cascade++)
        for (int slot = 0; slot < CASCADE_PAGES; slot++)
            map->slots[cascade][slot] = NO_PAGE;
}

static bool has_setup(const shadow_map *map, const shadow_setup *setup) {
    const shadow_setup *own = &map->setup;
    return own->scene_id == setup->scene_id && glms_vec3_eqv(own->direction, setup->direction) &&
           own->floor == setup->floor && own->is_exact == setup->is_exact &&
           own->is_tiled == setup->is_tiled && own->mesh_id == setup->mesh_id;
}

static bool set_up(shadow_map *map, const islet_world *world, const shadow_setup *setup) {
    if (has_setup(map, setup))
        return true;
    vec3s size = cell_to_vec3(world->size), sun = setup->direction;
    float diameter = setup->is_tiled ? hypotf(2 * TILED_REACH, size.y) : glms_vec3_norm(size);
    map->setup = (shadow_setup){0};
    map->across = glms_vec3_normalize(VEC3(sun.z, 0, -sun.x));
    map->up = glms_vec3_cross(sun, map->across);
    map->texel = diameter / SPAN_TEXELS;
    map->height_scale = UINT16_MAX / (size.y + 1);
    forget_all(map);
    int count = clamp_int(1 + (int)(log2f(map->texel / FINEST_TEXEL) / 2), 1, MAX_CASCADES);
    if (count != map->cascade_count || !map->heights) {
        memory_free(map->heights);
        map->heights = memory_alloc_sparse(&world->engine->memory, (size_t)count * CASCADE_PAGES,
                                           PAGE_TEXELS * sizeof *map->heights);
        map->cascade_count = count;
    }
    if (!map->heights)
        return false;
    map->setup = *setup;
    return true;
}

static const float PAGE_SIDES[2] = {PAGE_LINES - 1, PAGE_RAYS - 1};

static vec3s to_pages(const shadow_map *map, int axis) {
    return glms_vec3_divs(axis == 0 ? map->across : map->up, map->texel * PAGE_SIDES[axis]);
}

/* In pages of cascade 0. */
static void project_box(const shadow_map *map, vec3s middle, vec3s half, float low[2],
                        float high[2]) {
    for (int axis = 0; axis < 2; axis++) {
        float reach = min_float(glms_vec3_dot(glms_vec3_abs(to_pages(map, axis)), half),
                                SPAN_TEXELS / 2.0f / PAGE_SIDES[axis]);
        low[axis] = glms_vec3_dot(to_pages(map, axis), middle) - reach;
        high[axis] = low[axis] + 2 * reach;
    }
}

/* The picture's margin counts too. Of the ray through its corner, the part across the view. */
static float half_diagonal(const raster_camera *camera) {
    return camera->pixel_angle * hypotf((float)camera->width / 2 + SHADOW_MARGIN,
                                        (float)camera->height / 2 + SHADOW_MARGIN);
}

/* A cascade serves as deep as its part of the frustum fits in it, whichever way that is turned.
 * In a small picture it stops sooner, where its texels are as fine as pixels: Voxel Space places a
 * wall only to half a pixel, and the normal offset must cover that. */
static void aim(shadow_map *map, const frame_data *current) {
    shadow_view *view = &map->view;
    view->camera =
        raster_camera_for(&current->pinhole, current->frame.width, current->frame.height);
    float radius = half_diagonal(&view->camera);
    float width = max_float(2 * radius, hypotf(1.25f * radius, 1)); /* at a depth of 1 */
    width = max_float(width, view->camera.pixel_angle * SPAN_TEXELS);
    view->by_depth = 8 * width / (map->texel * SPAN_TEXELS);
    view->finest = 2 / (float)(1 << 2 * (map->cascade_count - 1));

    vec3s half = glms_vec3_scale(cell_to_vec3(current->scene->world->size), 0.5f), middle = half;
    if (map->setup.is_tiled) {
        middle = VEC3(view->camera.eye.x, half.y, view->camera.eye.z);
        half = VEC3(TILED_REACH, half.y, TILED_REACH);
    }
    project_box(map, middle, half, view->low, view->high);
    for (int axis = 0; axis < 2; axis++) {
        view->to_pages[axis] = to_pages(map, axis);
        view->low[axis] -= RIM_TEXELS / PAGE_SIDES[axis];
        view->high[axis] += RIM_TEXELS / PAGE_SIDES[axis];
    }
}

static page_number page_at(int cascade, const float place[2], float margin) {
    float scale = (float)(1 << 2 * cascade);
    return (page_number){floor_to_int(place[0] * scale + margin / PAGE_SIDES[0]),
                         floor_to_int(place[1] * scale + margin / PAGE_SIDES[1])};
}

/* The pages that a lookup between two places may read. */
static page_range pages_between(int cascade, const float low[2], const float high[2]) {
    return (page_range){page_at(cascade, low, -RIM_TEXELS), page_at(cascade, high, RIM_TEXELS)};
}

/* ---- What a view needs ---- */

static int slot_of(page_number number) {
    return (number.across & (PAGES_ACROSS - 1)) * PAGES_UP + (number.up & (PAGES_UP - 1));
}

/* Lists the pages that the map lacks, and takes their slots. */
static void require(cpu_shadows *self, shadow_map *map, int cascade, page_range range) {
    for (int across = range.first.across; across <= range.last.across; across++)
        for (int up = range.first.up; up <= range.last.up; up++) {
            int slot = slot_of((page_number){across, up});
            page_number *held = &map->slots[cascade][slot];
            if (held->across == across && held->up == up)
                continue;
            assert(self->stale_count < COUNT_OF(self->stale));
            *held = (page_number){across, up};
            self->stale[self->stale_count++] = (shadow_page){
                map, map->heights + (size_t)(cascade * CASCADE_PAGES + slot) * PAGE_TEXELS, *held,
                map->texel / (float)(1 << 2 * cascade)};
        }
}

/* A point in the world and in light space; or the least or greatest of several. */
typedef struct frustum_point {
    vec3s world;
    float light[2];
} frustum_point;

typedef frustum_point frustum_layer[CELLS_DOWN + 1][CELLS_ACROSS + 1];

static void place_layer(const shadow_map *map, float depth, frustum_layer layer) {
    const shadow_view *view = &map->view;
    const raster_camera *camera = &view->camera;
    for (int row = 0; row <= CELLS_DOWN; row++)
        for (int i = 0; i <= CELLS_ACROSS; i++) {
            float x = (float)(i * (camera->width - 1 + 2 * SHADOW_MARGIN)) / CELLS_ACROSS,
                  y = (float)(row * (camera->height - 1 + 2 * SHADOW_MARGIN)) / CELLS_DOWN;
            vec3s ray = raster_ray(camera, x - SHADOW_MARGIN, y - SHADOW_MARGIN);
            frustum_point *point = &layer[row][i];
            point->world = vec3_muladd(camera->eye, ray, depth);
            for (int axis = 0; axis < 2; axis++)
                point->light[axis] = clamp(glms_vec3_dot(view->to_pages[axis], point->world),
                                           view->low[axis], view->high[axis]);
        }
}

/* Only a camera under the world sees its underside, and that is never in the light. */
static bool may_hold_faces(const frame_data *current, vec3s low, vec3s high) {
    const float farthest = 1e8f;
    cell corners[2];
    for (int i = 0; i < 2; i++) {
        vec3s at = glms_vec3_clamp(i == 0 ? low : high, -farthest, farthest);
        corners[i] = CELL(floor_to_int(at.x) + 2 * i - 1, floor_to_int(at.y),
                          floor_to_int(at.z) + 2 * i - 1);
    }
    region moving = current->instances.box;
    if (!region_is_empty(
            region_overlap(moving, (region){corners[0], cell_add(corners[1], CELL(1, 1, 1))})))
        return true;
    height_range range = columns_range(current->scene->columns, corners[0], corners[1]);
    return low.y <= (float)(range.top + 1) && high.y >= (float)(range.bottom - 1);
}

static void require_cell(cpu_shadows *self, shadow_map *map, const frame_data *current, int cascade,
                         frustum_layer layers[2], int row, int column) {
    frustum_point low = layers[0][row][column], high = low;
    for (int i = 1; i < 8; i++) {
        const frustum_point *corner = &layers[i & 1][row + (i >> 1 & 1)][column + (i >> 2)];
        low.world = glms_vec3_minv(low.world, corner->world);
        high.world = glms_vec3_maxv(high.world, corner->world);
        for (int axis = 0; axis < 2; axis++) {
            low.light[axis] = min_float(low.light[axis], corner->light[axis]);
            high.light[axis] = max_float(high.light[axis], corner->light[axis]);
        }
    }
    bool meets_sea =
        low.world.y <= current->light.sea_height && high.world.y >= current->light.sea_height;
    if (meets_sea || may_hold_faces(current, low.world, high.world))
        require(self, map, cascade, pages_between(cascade, low.light, high.light));
}

static void require_cascade(cpu_shadows *self, shadow_map *map, const frame_data *current,
                            int cascade) {
    float far = 2 / map->view.by_depth / (float)(1 << 2 * (cascade - 1));
    float near = cascade + 1 < map->cascade_count ? far / 4 : 0;
    frustum_layer layers[2];
    place_layer(map, near, layers[0]);
    for (int deep = 1; deep <= CELLS_DEEP; deep++) {
        place_layer(map, mix(near, far, (float)deep / CELLS_DEEP), layers[deep % 2]);
        for (int i = 0; i < CELLS_DOWN * CELLS_ACROSS; i++)
            require_cell(self, map, current, cascade, layers, i / CELLS_ACROSS, i % CELLS_ACROSS);
    }
}

/* ---- Edits ---- */

static void forget_pages(shadow_map *map, int cascade, page_range range) {
    for (int slot = 0; slot < CASCADE_PAGES; slot++) {
        page_number *held = &map->slots[cascade][slot];
        if (held->across >= range.first.across && held->across <= range.last.across &&
            held->up >= range.first.up && held->up <= range.last.up)
            *held = NO_PAGE;
    }
}

/* A change to a column changes all of a coarse cell, which is at most a texel wide. */
static void forget_columns(shadow_map *map, const islet_world *world, region columns) {
    columns.min.y = 0;
    columns.max.y = world->size.y;
    columns = region_grow(columns, DIRTY_MARGIN);
    vec3s middle = region_centre(columns);
    float low[2], high[2];
    project_box(map, middle, glms_vec3_sub(cell_to_vec3(columns.max), middle), low, high);
    for (int cascade = 0; cascade < map->cascade_count; cascade++)
        forget_pages(map, cascade, pages_between(cascade, low, high));
}

/* In a tiled world a change recurs in every tile. */
static void forget_logged(shadow_map *map, const islet_world *world, const change_log *log,
                          uint64_t *seen) {
    if (*seen != log->count && (map->setup.is_tiled || !change_log_reaches(log, *seen)))
        forget_all(map);
    else
        for (; *seen < log->count; ++*seen)
            forget_columns(map, world, change_log_at(log, *seen));
    *seen = log->count;
}

/* ---- Drawing ---- */

typedef struct shadow_pass {
    cpu_shadows *shadows;
    const frame_data *current;
    page_painter *paint;
    void *context;
} shadow_pass;

/* Brings a map to a setup, and draws as much of what the view lacks as falls to one of `frames`. */
static bool draw_share(const shadow_pass *pass, shadow_map *map, const shadow_setup *setup,
                       int frames) {
    cpu_shadows *self = pass->shadows;
    const islet_scene *scene = pass->current->scene;
    if (!set_up(map, scene->world, setup))
        return false;
    if (frames == 0)
        return true;
    forget_logged(map, scene->world, &scene->columns->log, &map->changes_seen[0]);
    if (setup->mesh_id != 0)
        forget_logged(map, scene->world, &scene->meshes->log, &map->changes_seen[1]);
    aim(map, pass->current);
    for (int cascade = 0; cascade < map->cascade_count; cascade++) {
        self->stale_count = 0;
        if (cascade == 0)
            require(self, map, 0, pages_between(0, map->view.low, map->view.high));
        else
            require_cascade(self, map, pass->current, cascade);
        int count = divide_up(self->stale_count, frames);
        for (int i = count; i < self->stale_count; i++)
            map->slots[cascade][slot_of(self->stale[i].number)] = NO_PAGE;
        if (count > 0 && !pass->paint(pass->context, self->stale, count))
            return false;
    }
    return true;
}

static vec3s direction_at(const frame_data *current, double step) {
    islet_frame stepped = current->frame;
    stepped.hour = (float)(step / STEPS_AN_HOUR);
    return light_for(current->scene->world, &stepped).key_direction;
}

const shadow_map *shadows_update(cpu_shadows *self, const frame_data *current, shadow_setup setup,
                                 page_painter *paint, void *context) {
    shadow_pass pass = {self, current, paint, context};
    double now = (double)current->frame.hour * STEPS_AN_HOUR, step = round(now);
    double pace = now - (double)self->last_hour * STEPS_AN_HOUR; /* in steps a frame */
    self->last_hour = current->frame.hour;
    setup.direction = direction_at(current, step);
    if (has_setup(&self->maps[!self->front], &setup))
        self->front = !self->front;
    if (!draw_share(&pass, &self->maps[self->front], &setup, 1))
        return NULL;

    int frames = 0; /* until the next step, if the light is creeping toward one */
    if (pace != 0 && fabs(pace) < 1)
        frames = 1 + (int)fmin(ceil((step + copysign(0.5, pace) - now) / pace), CASCADE_PAGES);
    setup.direction = direction_at(current, step + (pace < 0 ? -1 : 1));
    return draw_share(&pass, &self->maps[!self->front], &setup, frames) ? &self->maps[self->front]
                                                                        : NULL;
}

void shadows_forget(cpu_shadows *self) {
    for (int i = 0; i < COUNT_OF(self->maps); i++)
        forget_all(&self->maps[i]);
}

void shadows_free(cpu_shadows *self) {
    for (int i = 0; i < COUNT_OF(self->maps); i++)
        memory_free(self->maps[i].heights);
}
