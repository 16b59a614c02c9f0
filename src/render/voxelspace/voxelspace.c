/* The Voxel Space renderer. The workers march the wedges of the screen, and the pages of shadow
 * that have gone stale. Then each takes a band of rows, which stays in its cache while it is
 * resolved, has its instances put in, is shaded and has its sprites drawn. A smooth surface has no
 * columns to march, so its bands are filled by the rasteriser. What the sea reflects is drawn
 * first, small, in the same way.
 */
#include "base/error.h"
#include "base/image.h"
#include "base/simd.h"
#include "render/cpu/shade.h"
#include "render/cpu/smooth_terrain.h"
#include "render/cpu/sprites.h"
#include "render/instances/draw.h"
#include "render/voxelspace/resolve.h"

/* A larger picture is drawn in strips of rows, to bound the memory for hits. */
enum { STRIP_PIXELS = 1 << 22 };

/* The voxels themselves are drawn while they are over EXACT_PIXELS wide, and however small the
 * picture, as far as EXACT_WITHIN. The gaps under trees are open down to CROWN_PIXELS. A cell that
 * stands for several voxels is at most CELL_PIXELS wide. */
static const float EXACT_PIXELS = 4, EXACT_WITHIN = 320, CROWN_PIXELS = 1.8f, CELL_PIXELS = 2.5f;

/* Shadows are cast by the voxels themselves where a texel is narrower than this. */
static const float EXACT_TEXEL = 0.12f;

/* The sea's reflection has one pixel for this many, each way. */
enum { MIRROR_SHRINK = 4 };
static const float MIRROR_EXACT_PIXELS = 6, MIRROR_CROWN_PIXELS = 1.5f, MIRROR_CELL_PIXELS = 3.5f;

typedef struct worker_space {
    uint32_t *marks, *page_hits;
    uint32_t *band; /* the four arrays of a visibility_band */
} worker_space;

typedef struct voxelspace {
    islet_renderer base;
    wedge_layout layout;
    line_packet view; /* what the packets of all wedges have in common */
    shade_pass pass;
    smooth_terrain smooth;
    cpu_shadows shadows;
    const shadow_page *pages; /* being marched */
    sprite_list sprites;
    instance_sprites instances;
    worker_space workers[ISLET_MAX_THREADS];
    image mirror;
    effect_tiles tiles;
    uint32_t *hits;
    int stride, top, bottom; /* of a band; and the strip's rows */
    uint32_t *pixels;        /* or, for a depth pass: */
    float *distances;
} voxelspace;

/* Below this height, terrain looks like deep water. */
static float lowest_visible(const frame_data *current) {
    return max_float(current->light.sea_height - 1 / current->light.turbidity, 0);
}

/* ---- Shadows ---- */

/* The light's rays lie in parallel vertical planes, so the same march draws a page of shadow. */
static void march_page(void *context, int item, int worker) {
    const voxelspace *self = context;
    const shadow_page *page = &self->pages[item];
    const islet_scene *scene = self->base.current.scene;
    const shadow_map *map = page->map;
    double sine = map->setup.direction.y, cosine = map->up.y;
    /* It starts high enough for all the lines to be under way before any can meet the world. */
    double height = scene->world->size.y + (PACKET_LINES * page->texel + 2) * sine / cosine;
    double u = (double)page->number.across * (PAGE_LINES - 1) * page->texel,
           v = (double)page->number.up * (PAGE_RAYS - 1) * page->texel;
    double along = (v - height * cosine) / sine;
    bool is_exact = map->setup.is_exact || page->texel < EXACT_TEXEL;
    line_packet packet = {
        .height = (float)height,
        .rise = (float)(page->texel / cosine),
        .run = 1,
        .climb = {(float)(-sine / cosine), 0},
        .ray_count = PAGE_RAYS,
        .eye_height = INFINITY,
        .floor = map->setup.floor,
        .reach = INFINITY,
        .cells = {page->texel, .exact_within = is_exact ? INFINITY : 0, .crowns_within = INFINITY},
    };
    for (int i = 0; i < 2; i++) {
        double across = map->across.raw[2 * i], away = -map->setup.direction.raw[2 * i] / cosine;
        packet.origin[i] =
            (by_line){(float)(across * u + away * along), (float)(across * page->texel)};
        packet.direction[i].first = (float)away;
    }
    const worker_space *own = &self->workers[worker];
    packet_hits hits = {.words = own->page_hits};
    KERNEL_FOR(self->base.engine->cpu, march_packet)
    (scene->columns, &packet, &hits, own->marks, worker);
    KERNEL_FOR(self->base.engine->cpu, resolve_page)(&packet, &hits, page);
}

static bool paint_pages(void *context, const shadow_page *pages, int count) {
    voxelspace *self = context;
    if (self->pass.is_smooth && (pages->map->setup.is_exact || pages->texel < SMOOTH_TEXEL))
        return smooth_terrain_cast(&self->smooth, self->base.current.scene, pages, count);
    self->pages = pages;
    parallel_for(self->base.engine->jobs, count, march_page, self);
    return true;
}

static bool update_shadows(voxelspace *self) {
    const frame_data *current = &self->base.current;
    shadow_setup setup = {.scene_id = current->scene->id,
                          .floor = lowest_visible(current),
                          .is_exact = current->frame.lod == ISLET_LOD_OFF,
                          .is_tiled = current->frame.wrap,
                          .mesh_id = self->pass.is_smooth ? current->scene->meshes->id : 0};
    stage_clock_enter(current->clock, STAGE_SHADOWS);
    self->pass.shadows = shadows_update(&self->shadows, current, setup, paint_pages, self);
    stage_clock_enter(current->clock, STAGE_DRAWING);
    return self->pass.shadows != NULL;
}

/* ---- The view ---- */

static void march_wedge(void *context, int item, int worker) {
    const voxelspace *self = context;
    wedge *slice = &self->layout.wedges.items[item];
    line_packet packet = self->view;
    wedge_aim(&self->layout, slice, &packet);
    KERNEL_FOR(self->base.engine->cpu, march_packet)
    (self->base.current.scene->columns, &packet, &slice->hits, self->workers[worker].marks, worker);
}

static void put_instances(const voxelspace *self, const visibility_band *band) {
    const frame_data *current = &self->base.current;
    draw_instance_function *put = KERNEL_FOR(self->base.engine->cpu, draw_instance);
    float lowest = self->pass.is_mirror ? current->light.sea_height : -INFINITY;
    for (size_t i = 0; i < self->instances.count; i++) {
        const instance_sprite *sprite = &self->instances.items[i];
        if (sprite->bounds.top < band->bottom && sprite->bounds.bottom > band->top)
            put(&current->instances, sprite, &self->pass.camera, lowest, band);
    }
}

static void finish_band(void *context, int item, int worker) {
    const voxelspace *self = context;
    const raster_camera *camera = &self->pass.camera;
    cpu_path cpu = self->base.engine->cpu;
    uint32_t *space = self->workers[worker].band;
    int top = self->top + item * BAND_ROWS, area = BAND_ROWS * self->stride;
    visibility_band band = {(float *)space,  space + area, space + 2 * area,
                            self->stride,    top,          min_int(top + BAND_ROWS, self->bottom),
                            space + 3 * area};
    size_t start = (size_t)top * (size_t)camera->width;
    const palette *colours = &self->base.current.scene->world->palette;
    if (self->pass.is_smooth)
        KERNEL_FOR(cpu, rasterise_band)(&self->smooth.raster, colours, &band);
    else
        KERNEL_FOR(cpu, resolve_band)(&self->layout, &band);
    put_instances(self, &band);
    if (self->distances) {
        KERNEL_FOR(cpu, band_distances)(camera, &band, self->distances + start);
        return;
    }
    KERNEL_FOR(cpu, shade_band)(&self->pass, &band, self->pixels + start);
    if (self->pass.is_mirror)
        return;
    pixel_band rows = {self->pixels + start, band.depths, band.top, band.bottom, band.stride};
    sprites_draw(&self->sprites, &self->base.current, camera, rows);
}

static bool march_strip(voxelspace *self) {
    islet_engine *engine = self->base.engine;
    wedge_layout *layout = &self->layout;
    int width = self->pass.camera.width, rows = self->bottom - self->top;
    if (!lay_out_wedges(layout, &engine->memory, &self->pass.camera, self->top, self->bottom))
        return false;
    /* Lines crowd toward the vanishing point. With room for that, turning allocates nothing. */
    size_t rays = (size_t)(width + 4 * PACKET_LINES) * (size_t)(rows + 4 * PACKET_LINES) * 9 / 4 /
                  PACKET_LINES;
    if (!RESERVE(&engine->memory, self->hits,
                 (rays > layout->ray_count ? rays : layout->ray_count) * WORDS_PER_RAY))
        return false;
    uint32_t *next = self->hits;
    for (size_t i = 0; i < layout->wedges.count; i++) {
        layout->wedges.items[i].hits.words = next;
        next += layout->wedges.items[i].ray_count * WORDS_PER_RAY;
    }
    parallel_for(engine->jobs, (int)layout->wedges.count, march_wedge, self);
    self->base.stats.rays += layout->ray_count * PACKET_LINES;
    return true;
}

static line_packet view_of(const voxelspace *self) {
    const frame_data *current = &self->base.current;
    const islet_world *world = scene_opaque_world(current->scene);
    vec3s eye = self->pass.camera.eye;
    cell at = cell_holding(eye);
    if (current->frame.wrap)
        at = tiled_cell(world, at);
    line_packet view = {
        .eye_height = eye.y,
        .reach = current->frame.wrap ? TILED_REACH : INFINITY,
        .cells.exact_within = INFINITY,
        .is_buried = eye.y <= 0 || islet_world_colour(world, at.x, at.y, at.z) != 0,
    };
    if (!self->distances && eye.y > lowest_visible(current))
        view.floor = lowest_visible(current);
    float pixel = self->pass.camera.pixel_angle;
    if (self->pass.is_mirror) {
        view.is_buried = true;
        view.lowest = world->sea_level;
        view.floor = (float)world->sea_level;
        view.cells = (cell_limit){0, MIRROR_CELL_PIXELS * pixel, 1 / (MIRROR_EXACT_PIXELS * pixel),
                                  1 / (MIRROR_CROWN_PIXELS * pixel)};
        return view;
    }
    if (current->frame.lod != ISLET_LOD_OFF)
        view.cells = (cell_limit){0, CELL_PIXELS * pixel,
                                  max_float(1 / (EXACT_PIXELS * pixel), EXACT_WITHIN),
                                  1 / (CROWN_PIXELS * pixel)};
    return view;
}

static bool reserve_workers(voxelspace *self) {
    allocator *memory = &self->base.engine->memory;
    const raster_camera *camera = &self->pass.camera;
    size_t marks =
        (size_t)(max_int(max_int(camera->width, camera->height), PAGE_RAYS) + 1) * WORDS_PER_RAY;
    self->stride = odd_cache_lines(camera->width + 2 + MAX_LANES, sizeof(uint32_t));
    for (int i = 0; i < jobs_thread_count(self->base.engine->jobs); i++) {
        worker_space *own = &self->workers[i];
        if (!RESERVE(memory, own->marks, marks) ||
            !RESERVE(memory, own->page_hits, (size_t)PAGE_RAYS * WORDS_PER_RAY) ||
            !RESERVE(memory, own->band, 4 * (size_t)BAND_ROWS * (size_t)self->stride))
            return false;
        memset(own->marks, 0, marks * sizeof *own->marks);
    }
    return true;
}

/* Fills `pixels`, or else `distances`, for the pass's camera. */
static bool draw_strips(voxelspace *self) {
    const raster_camera *camera = &self->pass.camera;
    const frame_data *current = &self->base.current;
    self->pass.tiles = &self->tiles;
    self->pass.soft_effects =
        (current->scene->lamps ? TILE_LAMPS : 0u) |
        (current->cloud_shadows.shades_land && self->pass.shadows ? TILE_LAND_CLOUDS : 0u);
    if (self->pixels && !effect_tiles_mark(&self->tiles, current, camera, &self->pass.mirror))
        return false;
    if (!instances_in_view(&current->instances, camera, &self->instances))
        return false;
    int rows = STRIP_PIXELS / camera->width / BAND_ROWS * BAND_ROWS;
    for (self->top = 0; self->top < camera->height; self->top = self->bottom) {
        self->bottom = min_int(self->top + rows, camera->height);
        if (!self->pass.is_smooth && !march_strip(self))
            return false;
        parallel_for(self->base.engine->jobs, divide_up(self->bottom - self->top, BAND_ROWS),
                     finish_band, self);
    }
    return true;
}

/* It is always of blocks. Its storage is kept even while the sea is out of view, so that no frame
 * allocates. */
static bool draw_mirror(voxelspace *self) {
    const frame_data *current = &self->base.current;
    if (!current->frame.reflections || current->scene->world->sea_level == 0)
        return true;
    pinhole camera = frame_mirror_camera(current);
    int width = divide_up(current->frame.width, MIRROR_SHRINK) + 2,
        height = divide_up(current->frame.height, MIRROR_SHRINK) + 2;
    camera.spread_y *= (float)(height * MIRROR_SHRINK) / (float)current->frame.height;
    camera.spread_x = camera.spread_y * (float)width / (float)height;
    if (!image_resize(&self->mirror, &self->base.engine->memory, width, height, NULL))
        return false;
    if (!current->is_reflecting)
        return true;
    shade_pass picture = self->pass;
    uint32_t *pixels = self->pixels;
    picture.mirror = (sea_mirror){self->mirror.pixels, raster_camera_for(&camera, width, height)};
    self->pass = (shade_pass){current, picture.mirror.camera, .is_mirror = true};
    self->pixels = self->mirror.pixels;
    self->view = view_of(self);
    bool drawn = draw_strips(self);
    self->pass = picture;
    self->pixels = pixels;
    return drawn;
}

static bool draw(voxelspace *self) {
    const frame_data *current = &self->base.current;
    int width = current->frame.width, height = current->frame.height;
    bool is_smooth = current->frame.surface != ISLET_SURFACE_BLOCKS;
    self->pass = (shade_pass){current, raster_camera_for(&current->pinhole, width, height),
                              .is_smooth = is_smooth};
    surface_cache_next_frame(&current->scene->columns->cache);
    if (!reserve_workers(self) || (self->pixels && !draw_mirror(self)))
        return false;
    self->view = view_of(self);
    stage_clock_enter(current->clock, STAGE_SCENE);
    if (is_smooth && !smooth_terrain_select(&self->smooth, current, self->base.patience))
        return false;
    stage_clock_enter(current->clock, STAGE_DRAWING);
    self->base.stats.is_streaming = is_smooth && self->smooth.selection.is_waiting;
    if (self->pixels) {
        if (current->frame.shadows && !update_shadows(self))
            return false;
        self->sprites.sun_at = KERNEL_FOR(self->base.engine->cpu, read_shadow);
        self->sprites.sun_context = self->pass.shadows;
        self->sprites.mirror = self->pass.mirror;
        if (!sprites_place(&self->sprites, current, &self->pass.camera))
            return false;
    }
    if (is_smooth &&
        !smooth_terrain_bin(&self->smooth, current->scene, &self->pass.camera, self->view.floor))
        return false;
    for (size_t i = 0; is_smooth && i < self->smooth.raster.meshes.count; i++)
        self->base.stats.triangles += self->smooth.raster.meshes.items[i].count;
    return draw_strips(self);
}

static bool draw_into(islet_renderer *renderer, uint32_t *pixels, float *distances,
                      islet_error *error) {
    voxelspace *self = (voxelspace *)renderer;
    column_map *map = renderer->current.scene->columns;
    self->pixels = pixels;
    self->distances = distances;
    map->lacked_memory = false;
    if (draw(self) && !map->lacked_memory)
        return true;
    shadows_forget(&self->shadows);
    return fail_memory(error, "Voxel Space");
}

static bool render(islet_renderer *renderer, uint32_t *pixels, islet_error *error) {
    return draw_into(renderer, pixels, NULL, error);
}

static bool render_depth(islet_renderer *renderer, float *distances, islet_error *error) {
    return draw_into(renderer, NULL, distances, error);
}

static void destroy(islet_renderer *renderer) {
    voxelspace *self = (voxelspace *)renderer;
    for (int i = 0; i < ISLET_MAX_THREADS; i++) {
        memory_free(self->workers[i].marks);
        memory_free(self->workers[i].page_hits);
        memory_free(self->workers[i].band);
    }
    smooth_terrain_free(&self->smooth);
    shadows_free(&self->shadows);
    sprites_free(&self->sprites);
    memory_free(self->instances.items);
    image_free(&self->mirror);
    memory_free(self->tiles.flags);
    memory_free(self->layout.wedges.items);
    memory_free(self->hits);
    memory_free(self);
}

islet_renderer *islet_renderer_create_voxelspace(islet_engine *engine, islet_error *error) {
    static const renderer_ops ops = {"voxelspace",
                                     NEEDS_SHORE | NEEDS_LAMPS | NEEDS_COLUMNS,
                                     render,
                                     render_depth,
                                     destroy,
                                     .wraps = true,
                                     .draws_smooth = true};
    return renderer_create_on_cpu(engine, &ops, sizeof(voxelspace), error);
}
