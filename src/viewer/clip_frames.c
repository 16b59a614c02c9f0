/* Moves the camera and the clocks round a loop. Waves, clouds and boats never come back to where
 * they started, so the last frames dissolve into the moments that lead up to the first. */
#include "viewer/clip_frames.h"

static const float DAWN = 4.5f, DAY_HOURS = 15, NIGHT_SPEED = 2.5f;
static const float DISSOLVE_SECONDS = 0.6f;

/* The night goes by faster than the day. `share` is of the whole loop. */
static float hour_after(float hour, float share) {
    float lap = DAY_HOURS + (24 - DAY_HOURS) / NIGHT_SPEED;
    float since_dawn = fmodf(hour + 24 - DAWN, 24);
    float start = min_float(since_dawn, DAY_HOURS + (since_dawn - DAY_HOURS) / NIGHT_SPEED);
    float at = fmodf(start + share * lap, lap);
    return fmodf(DAWN + max_float(at, DAY_HOURS + (at - DAY_HOURS) * NIGHT_SPEED), 24);
}

islet_frame clip_frame(const clip_plan *plan, int number) {
    islet_frame frame = plan->first;
    if (number == 0)
        return frame;
    if (plan->turns) {
        orbit_pose pose = camera_pose(&frame.camera);
        pose.yaw += 2 * PI * (float)number / (float)plan->count;
        frame.camera = camera_at(pose, frame.camera.fov);
    }
    if (plan->passes_day)
        frame.hour = hour_after(frame.hour, (float)number / (float)plan->count);
    if (plan->fps > 0)
        frame.seconds += (double)number / plan->fps;
    return frame;
}

/* How much of a frame is its lead-in, from 0 to 256. The dissolve is at most a third of the loop.
 */
static uint32_t lead_in_share(const clip_plan *plan, int number) {
    int length = min_int((int)(DISSOLVE_SECONDS * (float)plan->fps), plan->count / 3);
    int into = number - (plan->count - length) + 1;
    return into > 0 ? (uint32_t)(256 * into / (length + 1)) : 0;
}

static void dissolve(const image *picture, const image *other, uint32_t share) {
    for (size_t i = 0; i < image_area(picture); i++)
        picture->pixels[i] = pixel_mix(picture->pixels[i], other->pixels[i], share);
}

bool clip_draw(clip_drawing *self, const clip_plan *plan, int number, islet_error *error) {
    islet_frame frame = clip_frame(plan, number);
    uint32_t share = lead_in_share(plan, number);
    if (self->is_on_lead_in)
        frame.seconds -= (double)plan->count / plan->fps;
    if (!shot_step(&self->shot, &frame, self->is_on_lead_in ? &self->lead_in : &self->picture,
                   error))
        return false;

    self->progress =
        share > 0 ? ((float)self->is_on_lead_in + self->shot.progress) / 2 : self->shot.progress;
    if (share == 0 || self->shot.is_tracing)
        return true;
    if (self->is_on_lead_in)
        dissolve(&self->picture, &self->lead_in, share);
    self->is_on_lead_in = !self->is_on_lead_in;
    return true;
}

void clip_drawing_free(clip_drawing *self) {
    shot_free(&self->shot);
    image_free(&self->picture);
    image_free(&self->lead_in);
}
