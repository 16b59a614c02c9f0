/* Picks one frame of a .vox animation, and poses the scene graph at it. A shape keeps its model and
 * a transform its rotation until the next keyframe, while a translation moves evenly toward it. */
#include "io/vox/vox_format.h"

#include <math.h>
#include <stdio.h>

enum { NO_FRAME = INT32_MAX };

static const vox_keyframe *keyframes_of(const vox_scene *scene, const vox_node *node) {
    return &scene->keyframes.items[node->first_keyframe];
}

/* ---- Posing ---- */

/* The keyframes on either side of a frame. Each is NULL if there is none. */
typedef struct keyframe_pair {
    const vox_keyframe *before, *after;
} keyframe_pair;

/* One at the frame itself is before it. Of several at one frame, the first counts. */
static keyframe_pair keyframes_around(const vox_scene *scene, const vox_node *node, int frame) {
    keyframe_pair found = {0};
    for (size_t i = 0; i < node->keyframe_count; i++) {
        const vox_keyframe *each = keyframes_of(scene, node) + i;
        if (each->frame <= frame && (!found.before || each->frame > found.before->frame))
            found.before = each;
        if (each->frame > frame && (!found.after || each->frame < found.after->frame))
            found.after = each;
    }
    return found;
}

/* A node that loops starts again after its last keyframe. */
static int own_frame(const vox_scene *scene, const vox_node *node, int frame) {
    const vox_keyframe *first = keyframes_around(scene, node, -1).after;
    const vox_keyframe *last = keyframes_around(scene, node, NO_FRAME).before;
    if (!node->loops || !first || !last || frame <= last->frame)
        return frame;
    return first->frame + (frame - first->frame) % (last->frame - first->frame + 1);
}

static vox_keyframe pose_at(const vox_scene *scene, const vox_node *node, int frame) {
    keyframe_pair pair = keyframes_around(scene, node, frame);
    if (!pair.before)
        return pair.after ? *pair.after : (vox_keyframe){.move = VOX_IDENTITY};
    vox_keyframe pose = *pair.before;
    for (int i = 0; pair.after && i < 3; i++) {
        double distance = (double)(pair.after->move.shift[i] - pose.move.shift[i]);
        pose.move.shift[i] +=
            llround(distance * (frame - pose.frame) / (pair.after->frame - pose.frame));
    }
    return pose;
}

void vox_pose(vox_scene *scene, int frame) {
    for (size_t i = 0; i < scene->nodes.count; i++) {
        vox_node *node = &scene->nodes.items[i];
        node->pose = pose_at(scene, node, own_frame(scene, node, frame));
    }
}

/* ---- Choosing ---- */

typedef struct timeline {
    int last;         /* the last frame at which anything changes */
    int first_filled; /* the first that has a voxel, or NO_FRAME */
} timeline;

static void add_model(timeline *time, const vox_scene *scene, uint32_t model, int frame) {
    if (model < scene->models.count && !region_is_empty(scene->models.items[model].bounds))
        time->first_filled = min_int(time->first_filled, frame);
}

/* A node's earliest keyframe holds from frame 0. */
static void add_node(timeline *time, const vox_scene *scene, const vox_node *node) {
    if (node->is_shape)
        add_model(time, scene, pose_at(scene, node, 0).model, 0);
    for (size_t i = 0; node->keyframe_count > 1 && i < node->keyframe_count; i++) {
        const vox_keyframe *each = keyframes_of(scene, node) + i;
        time->last = max_int(time->last, each->frame);
        if (node->is_shape)
            add_model(time, scene, each->model, each->frame);
    }
}

static timeline timeline_of(const vox_scene *scene) {
    timeline time = {0, NO_FRAME};
    for (uint32_t model = 0; scene->nodes.count == 0 && model < scene->models.count; model++) {
        time.last = (int)model;
        add_model(&time, scene, model, time.last);
    }
    for (size_t i = 0; i < scene->nodes.count; i++)
        if (scene->nodes.items[i].is_reached && !scene->nodes.items[i].is_hidden)
            add_node(&time, scene, &scene->nodes.items[i]);
    return time;
}

static bool check_frame(const vox_scene *scene, timeline time, int frame) {
    if (frame >= 0 && frame <= time.last)
        return true;
    if (time.last == 0)
        return fail(scene->error, ISLET_ERROR_ARGUMENT,
                    "it is not an animation, so `keyframe` can only be 0, not %d", frame);
    return fail(scene->error, ISLET_ERROR_ARGUMENT,
                "it has %d frames, so `keyframe` must be from 0 to %d, not %d", time.last + 1,
                time.last, frame);
}

static void note_frame(const vox_scene *scene, timeline time, int frame) {
    char advice[64] = "";
    if (scene->desc)
        snprintf(advice, sizeof advice, " (`keyframe` picks one, from 0 to %d)", time.last);
    if (frame > 0)
        note_add(scene->remarks, "the first of its %d frames is empty, so frame %d was read%s",
                 time.last + 1, frame, advice);
    else if (time.last > 0)
        note_add(scene->remarks, "only the first of its %d frames was read%s", time.last + 1,
                 advice);
}

bool vox_choose_frame(const vox_scene *scene, int *frame) {
    timeline time = timeline_of(scene);
    if (scene->desc && scene->desc->has_keyframe) {
        *frame = scene->desc->keyframe;
        return check_frame(scene, time, *frame);
    }
    *frame = time.first_filled == NO_FRAME ? 0 : time.first_filled;
    note_frame(scene, time, *frame);
    return true;
}
