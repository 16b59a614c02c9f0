#include "render/voxelspace/shadows.h"

#include "scene/light.h"

#include <assert.h>
#include <string.h>

enum { FRAMES_PER_MAP = 32, SPARE_COLUMNS = 4, MOST_TILES_MENDED = 8 };

/* In radians. A light that has moved farther than this has jumped, and cannot wait. */
static const float LONGEST_LAG = 0.06f;

typedef struct shadow_job {
    const shadow_map *map;
    const column_map *columns;
    const workspace *spaces;
    islet_engine *engine;
    uint16_t lines[MAX_SHADOW_SIDE];
} shadow_job;

/* The world's move for a change of 1 in a map coordinate. */
static vec3s unit_of(const sun_view *view, int axis) {
    return glms_vec3_divs(view->axes[axis], glms_vec3_norm2(view->axes[axis]));
}

static line line_through(const shadow_map *map, float behind, vec3s point) {
    const sun_view *view = &map->view;
    vec3s along = glms_vec3_normalize(VEC3(-view->direction.x, 0, -view->direction.z));
    vec3s start = VEC3(point.x, 0, point.z);
    start = vec3_muladd(start, along, -glms_vec3_dot(start, along) - behind);
    vec3s upward = glms_vec3_scale(view->axes[1], (float)map->side);
    affine number = {glms_vec3_dot(upward, start) + view->offset.y * (float)map->side - 0.5f,
                     upward.y, glms_vec3_dot(upward, along)};
    return (line){start.x,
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
static float longest_shadow(const shadow_job *job, const shadow_map *map) {
    vec3s sun = map->view.direction;
    return min_float((float)job->columns->highest * hypotf(sun.x, sun.z) / sun.y, WINDOW_SIDE);
}

/* The map holds one tile, in the shade of those toward the light. So along each axis, the tile
 * lies at the window's far end from the light. */
static int window_start(int side, float toward_light) {
    int margin = min_int(SPARE_COLUMNS, (WINDOW_SIDE - side) / 2);
    return toward_light < 0 ? side + margin - WINDOW_SIDE : -margin;
}

static line line_over_tiles(const shadow_job *job, tile_window *window, vec3s point) {
    const shadow_map *map = job->map;
    vec3s sun = map->view.direction, half = glms_vec3_scale(cell_to_vec3(map->tile), 0.5f);
    *window = window_at(job->columns->changes.world, window_start(map->tile.x, sun.x),
                        window_start(map->tile.z, sun.z));
    float shadow = longest_shadow(job, map);
    float behind = (float)(map->tile.x + map->tile.z + 2 * SPARE_COLUMNS) + shadow;
    line fan = line_through(map, behind, point);
    float middle = behind + half.x * fan.step_x + half.z * fan.step_z;
    float reach = half.x * fabsf(fan.step_x) + half.z * fabsf(fan.step_z) + SPARE_COLUMNS;
    line_through_tiles(&fan, window, middle - reach - shadow, middle + reach);
    return fan;
}

static void draw_line(void *context, int item, int worker) {
    const shadow_job *job = context;
    const shadow_map *map = job->map;
    const workspace *space = &job->spaces[worker];
    int number = job->lines[item];
    float texel = 1 / (float)map->side;
    vec3s place = glms_vec3_sub(VEC3(((float)number + 0.5f) * texel, 0.5f * texel, 0),
                                map->view.offset),
          origin = {0};
    for (int i = 0; i < 3; i++)
        origin = vec3_muladd(origin, unit_of(&map->view, i), place.raw[i]);
    cell size = job->columns->changes.world->size;
    tile_window window = {0};
    line fan = map->tile.x ? line_over_tiles(job, &window, origin)
                           : line_through(map, (float)(size.x + size.z), origin);
    KERNEL_FOR(job->engine->cpu, march_line)(job->columns, &fan, space->entries, space->floaters);
    shadow_writer *write = KERNEL_FOR(job->engine->cpu, write_shadow_line);
    write(space->entries, map->side, glms_vec3_sub(origin, window.corner),
          glms_vec3_scale(unit_of(&map->view, 1), texel), unit_of(&map->view, 2),
          map->depths + (size_t)number * (size_t)map->stride);
}

static bool size_maps(shadows *self, allocator *memory, const islet_world *world) {
    int side = world_span(world) > 256 ? MAX_SHADOW_SIDE : 1536;
    self->shown.stride = self->next.stride = odd_cache_lines(side, sizeof(uint16_t));
    size_t texels = (size_t)side * (size_t)self->next.stride;
    self->shown.side = self->next.side = side;
    return RESERVE(memory, self->shown.depths, texels) &&
           RESERVE(memory, self->next.depths, texels);
}

static void mark_lines(const shadow_map *map, region box, bool *stale) {
    region texels = sun_view_texels(&map->view, map->side, box);
    for (int number = texels.min.x; number < texels.max.x; number++)
        stale[number] = true;
}

/* For each copy of the box whose shadow may reach the map's tile. */
static void mark_tiled_lines(const shadow_job *job, const shadow_map *map, region box,
                             bool *stale) {
    int most = 1 + (int)longest_shadow(job, map) / min_int(map->tile.x, map->tile.z);
    if (most > MOST_TILES_MENDED) {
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
static void mend_lines(shadow_job *job, const shadow_map *map, int drawn, uint64_t seen) {
    const change_log *log = &job->columns->log;
    bool stale[MAX_SHADOW_SIDE] = {0};
    for (; seen < log->count; seen++)
        if (map->tile.x)
            mark_tiled_lines(job, map, change_log_at(log, seen), stale);
        else
            mark_lines(map, change_log_at(log, seen), stale);
    int count = 0;
    for (int number = 0; number < drawn; number++)
        if (stale[number])
            job->lines[count++] = (uint16_t)number;
    job->map = map;
    parallel_for(job->engine->jobs, count, draw_line, job);
}

/* Draws more of the next map, and shows it once it is whole. */
static void advance(shadows *self, shadow_job *job, int count) {
    assert(self->lines_done + count <= self->next.side);
    for (int i = 0; i < count; i++)
        job->lines[i] = (uint16_t)(self->lines_done + i);
    self->lines_done += count;
    job->map = &self->next;
    parallel_for(job->engine->jobs, count, draw_line, job);
    if (self->lines_done < self->next.side)
        return;
    shadow_map spare = self->shown;
    self->shown = self->next;
    self->next = spare;
    self->lines_done = 0;
}

bool shadows_update(shadows *self, islet_engine *engine, const islet_scene *scene, vec3s direction,
                    const workspace *spaces) {
    const change_log *log = &scene->columns->log;
    shadow_job job = {.columns = scene->columns, .spaces = spaces, .engine = engine};
    cell tile = scene->columns->seams.joined ? scene->world->size : CELL(0, 0, 0);
    bool urgent = self->scene_id != scene->id || self->shown.tile.x != tile.x ||
                  !change_log_reaches(log, self->changes_seen) ||
                  glms_vec3_distance(self->shown.view.direction, direction) > LONGEST_LAG;
    if (urgent) {
        self->scene_id = 0;
        self->shown.tile = self->next.tile = tile;
        self->lines_done = 0;
        if (!size_maps(self, &engine->memory, scene->world))
            return false;
    } else if (self->changes_seen != log->count) {
        mend_lines(&job, &self->shown, self->shown.side, self->changes_seen);
        mend_lines(&job, &self->next, self->lines_done, self->changes_seen);
    }
    self->scene_id = scene->id;
    self->changes_seen = log->count;
    if (!urgent && self->lines_done == 0 && !sun_view_is_stale(&self->shown.view, direction, true))
        return true;
    if (self->lines_done == 0)
        self->next.view = sun_view_for(scene->world, direction, self->next.side);
    advance(self, &job, self->next.side / (urgent ? 1 : FRAMES_PER_MAP));
    return true;
}

void shadows_free(shadows *self) {
    memory_free(self->shown.depths);
    memory_free(self->next.depths);
}
