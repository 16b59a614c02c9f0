/* Each thumbnail is a chore: it generates an island of the default size, and draws it on the CPU.
 */
#include "viewer/thumbnails.h"

#include "base/hash.h"
#include "viewer/modes.h"
#include "viewer/portrait.h"

static const float HOUR = 15, CLOSER = 0.9f;

static uint64_t id_for(uint64_t seed) {
    return hash_add(seed, 1) | 1;
}

static bool grow(task *work) {
    portrait *self = work->context;
    self->renderer = islet_renderer_create_voxelspace(work->engine, &work->error);
    return self->renderer &&
           task_delegate(work, document_task(work->engine, &self->doc, ISLET_SURFACE_BLOCKS,
                                             renderer_needs(self->renderer, ISLET_SURFACE_BLOCKS,
                                                            ISLET_LOD_OFF)));
}

static bool draw(task *work) {
    portrait *self = work->context;
    islet_frame frame = islet_frame_defaults(self->doc.world, PORTRAIT_WIDTH, PORTRAIT_HEIGHT);
    orbit_pose pose = camera_pose(&frame.camera);
    pose.distance *= CLOSER;
    frame.camera = camera_at(pose, frame.camera.fov);
    frame.hour = HOUR;
    frame.clouds = false;
    frame.supersample = 2;
    frame.lod = ISLET_LOD_OFF;
    return portrait_draw(self, &frame, &work->error);
}

/* One that fails is not tried again, and its last picture stays. */
static void hang(viewer *app, const task *work) {
    thumbnails *self = &app->thumbnails;
    portrait *made = work->context;
    const islet_terrain_desc *terrain = &made->doc.source.terrain;
    image old = self->pictures[terrain->kind];
    self->ids[terrain->kind] = id_for(terrain->seed);
    self->is_busy = false;
    if (work->state == TASK_DONE) {
        self->pictures[terrain->kind] = made->picture;
        made->picture = old;
    }
}

void thumbnails_update(viewer *app) {
    static const task_stage stages[] = {{grow, 1}, {draw, 1}, {0}};
    thumbnails *self = &app->thumbnails;
    if (app->hud.panel != PANEL_WORLD || self->is_busy || app->mode == MODE_LOADING)
        return;
    islet_terrain_desc terrain = islet_terrain_defaults();
    terrain.seed = viewer_latest_source(app)->terrain.seed;
    for (int i = 0; i < TERRAIN_KINDS; i++) {
        terrain.kind = (islet_terrain_kind)((ISLET_TERRAIN_HIGHLAND + i) % TERRAIN_KINDS);
        if (self->ids[terrain.kind] == id_for(terrain.seed))
            continue;
        portrait start = {.doc.source.terrain = terrain};
        task *work = task_create(app->engine, stages, &start, sizeof start, portrait_release);
        self->is_busy = work != NULL;
        if (work)
            chore_start(app, work, hang);
        app->frames.last_stir = app->frames.start;
        return;
    }
}

void thumbnails_free(thumbnails *self) {
    for (int kind = 0; kind < TERRAIN_KINDS; kind++)
        image_free(&self->pictures[kind]);
}
