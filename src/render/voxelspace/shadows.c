/* Draws the CPU's shadow map by marching a line for each column of texels. It is double-buffered
 * and time-sliced, so a moving sun costs each frame only a fraction of a map. */
#include "render/voxelspace/shadows.h"

#include "scene/light.h"

#include <assert.h>
#include <string.h>

enum { FRAMES_PER_MAP = 32, SPARE_COLUMNS = 4, MOST_TILES_MARKED = 8 };

/* In radians. A light that has moved farther than this has jumped, and cannot wait. */
static const float LONGEST_LAG = 0.06f;

typedef struct shadow_pass {
    const shadow_map *map;
    const column_map *columns;
    const march_buffers *buffers;
    islet_engine *engine;
    uint16_t lines[MAX_SHADOW_SIDE];
} shadow_pass;

/* The step in the world for a change of 1 in a map coordinate. */
static vec3s unit_of(const sun_view *view, int axis) {
    return glms_vec3_divs(view->axes[axis], glms_vec3_norm2(view->axes[axis]));
}

static ray_fan line_through(const shadow_map *map, float behind, vec3s point) {
    const sun_view *view = &map->view;
    vec3s along = glms_vec3_normalize(VEC3(-view->direction.x, 0, -view->direction.z));
    vec3s start = VEC3(point.x, 0, point.z);
    start = vec3_muladd(start, along, -glms_vec3_dot(start, along) - behind);
    vec3s upward = glms_vec3_scale(view->axes[1], (float)map->side);
    affine_form number = {glms_vec3_dot(upward, start) + view->offset.y * (float)map->side - 0.5f,
                          upward.y, glms_vec3_dot(upward, along)};
    return (ray_fan){start.x,
                     start.z,
                     along.x,
                     along.z,
                     .eye_height = 1e9f,
                     number,
                     {.constant = 1},
                     .last = map->side,
                     .far_distance = INFINITY,
                     .coarse_distance = INFINITY};
}

/* How far over the ground a shadow may fall. */
static float longest_shadow(const shadow_pass *pass, const shadow_map *map) {
    vec3s sun = map->view.direction;
    return min_float((float)pass->columns->highest * hypotf(sun.x, sun.z) / sun.y, WRAP_AREA_SIDE);
}

/* The map holds one tile, in the shade of those toward the light. So along each axis, the tile lies
 * at the wrap area's far end from the light. */
static int area_start(int side, float toward_light) {
    int margin = min_int(SPARE_COLUMNS, (WRAP_AREA_SIDE - side) / 2);
    return toward_light < 0 ? side + margin - WRAP_AREA_SIDE : -margin;
}

static ray_fan line_over_tiles(const shadow_pass *pass, wrap_area *area, vec3s point) {
    const shadow_map *map = pass->map;
    vec3s sun = map->view.direction, half = glms_vec3_scale(cell_to_vec3(map->tile), 0.5f);
    *area = wrap_area_at(pass->columns->changes.world, area_start(map->tile.x, sun.x),
                         area_start(map->tile.z, sun.z));
    float shadow = longest_shadow(pass, map);
    float behind = (float)(map->tile.x + map->tile.z + 2 * SPARE_COLUMNS) + shadow;
    ray_fan fan = line_through(map, behind, point);
    float middle = behind + half.x * fan.step_x + half.z * fan.step_z;
    float reach = half.x * fabsf(fan.step_x) + half.z * fabsf(fan.step_z) + SPARE_COLUMNS;
    fan_over_tiles(&fan, area, middle - reach - shadow, middle + reach);
    return fan;
}

static void draw_line(void *context, int item, int worker) {
    const shadow_pass *pass = context;
    const shadow_map *map = pass->map;
    const march_buffers *own = &pass->buffers[worker];
    int number = pass->lines[item];
    float texel = 1 / (float)map->side;
    vec3s place = glms_vec3_sub(VEC3(((float)number + 0.5f) * texel, 0.5f * texel, 0),
                                map->view.offset),
          origin = {0};
    for (int i = 0; i < 3; i++)
        origin = vec3_muladd(origin, unit_of(&map->view, i), place.raw[i]);
    cell size = pass->columns->changes.world->size;
    wrap_area area = {0};
    ray_fan fan = map->tile.x ? line_over_tiles(pass, &area, origin)
                              : line_through(map, (float)(size.x + size.z), origin);
    KERNEL_FOR(pass->engine->cpu, march_line)(pass->columns, &fan, own->hits, own->floating);
    write_shadow_function *write = KERNEL_FOR(pass->engine->cpu, write_shadow_line);
    write(own->hits, map->side, glms_vec3_sub(origin, area.corner),
          glms_vec3_scale(unit_of(&map->view, 1), texel), unit_of(&map->view, 2),
          map->depths + (size_t)number * (size_t)map->stride);
}

static bool size_maps(cpu_shadows *self, allocator *memory, const islet_world *world) {
    int side = world_span(world) > 256 ? MAX_SHADOW_SIDE : 1536;
    self->front.stride = self->back.stride = odd_cache_lines(side, sizeof(uint16_t));
    size_t texels = (size_t)side * (size_t)self->back.stride;
    self->front.side = self->back.side = side;
    return RESERVE(memory, self->front.depths, texels) &&
           RESERVE(memory, self->back.depths, texels);
}

static void mark_lines(const shadow_map *map, region box, bool *stale) {
    region texels = sun_view_texels(&map->view, map->side, box);
    for (int number = texels.min.x; number < texels.max.x; number++)
        stale[number] = true;
}

/* For each copy of the box whose shadow may reach the map's tile. */
static void mark_tiled_lines(const shadow_pass *pass, const shadow_map *map, region box,
                             bool *stale) {
    int most = 1 + (int)longest_shadow(pass, map) / min_int(map->tile.x, map->tile.z);
    if (most > MOST_TILES_MARKED) {
        memset(stale, true, (size_t)map->side);
        return;
    }
    vec3s sun = map->view.direction;
    region copies = {CELL(sun.x < 0 ? -most : -1, 0, sun.z < 0 ? -most : -1),
                     CELL(sun.x < 0 ? 2 : most + 1, 1, sun.z < 0 ? 2 : most + 1)};
    FOR_EACH_CELL (copy, copies) {
        cell by = CELL(copy.x * map->tile.x, 0, copy.z * map->tile.z);
        mark_lines(map, region_moved(box, by), stale);
    }
}

/* Of the map's first `drawn` lines, draws again those that cross a change from number `seen` on. */
static void redraw_lines(shadow_pass *pass, const shadow_map *map, int drawn, uint64_t seen) {
    const change_log *log = &pass->columns->log;
    bool stale[MAX_SHADOW_SIDE] = {0};
    for (; seen < log->count; seen++)
        if (map->tile.x)
            mark_tiled_lines(pass, map, change_log_at(log, seen), stale);
        else
            mark_lines(map, change_log_at(log, seen), stale);
    int count = 0;
    for (int number = 0; number < drawn; number++)
        if (stale[number])
            pass->lines[count++] = (uint16_t)number;
    pass->map = map;
    parallel_for(pass->engine->jobs, count, draw_line, pass);
}

/* Draws more of the back map, and swaps the two once it is whole. */
static void draw_back_lines(cpu_shadows *self, shadow_pass *pass, int count) {
    assert(self->lines_done + count <= self->back.side);
    for (int i = 0; i < count; i++)
        pass->lines[i] = (uint16_t)(self->lines_done + i);
    self->lines_done += count;
    pass->map = &self->back;
    parallel_for(pass->engine->jobs, count, draw_line, pass);
    if (self->lines_done < self->back.side)
        return;
    shadow_map spare = self->front;
    self->front = self->back;
    self->back = spare;
    self->lines_done = 0;
}

bool shadows_update(cpu_shadows *self, islet_engine *engine, const islet_scene *scene,
                    vec3s direction, const march_buffers *buffers) {
    const change_log *log = &scene->columns->log;
    shadow_pass pass = {.columns = scene->columns, .buffers = buffers, .engine = engine};
    cell tile = scene->columns->seams.joined ? scene->world->size : CELL(0, 0, 0);
    bool urgent = self->scene_id != scene->id || self->front.tile.x != tile.x ||
                  !change_log_reaches(log, self->changes_seen) ||
                  glms_vec3_distance(self->front.view.direction, direction) > LONGEST_LAG;
    if (urgent) {
        self->scene_id = 0;
        self->front.tile = self->back.tile = tile;
        self->lines_done = 0;
        if (!size_maps(self, &engine->memory, scene->world))
            return false;
    } else if (self->changes_seen != log->count) {
        redraw_lines(&pass, &self->front, self->front.side, self->changes_seen);
        redraw_lines(&pass, &self->back, self->lines_done, self->changes_seen);
    }
    self->scene_id = scene->id;
    self->changes_seen = log->count;
    if (!urgent && self->lines_done == 0 && !sun_view_is_stale(&self->front.view, direction, true))
        return true;
    if (self->lines_done == 0)
        self->back.view = sun_view_for(scene->world, direction, self->back.side);
    draw_back_lines(self, &pass, self->back.side / (urgent ? 1 : FRAMES_PER_MAP));
    return true;
}

void shadows_free(cpu_shadows *self) {
    memory_free(self->front.depths);
    memory_free(self->back.depths);
}
