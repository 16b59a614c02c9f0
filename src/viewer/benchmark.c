/* Flying the benchmark path in the window. */
#include "viewer/flight.h"
#include "viewer/state.h"

void viewer_start_flight(viewer *self) {
    islet_error error;
    int frames = self->desc.benchmark && self->desc.frames > 0 ? self->desc.frames : FLIGHT_FRAMES;
    if (!report_start(&self->flight, &self->engine->memory, frames, &error)) {
        viewer_notify(self, "%s", error.message);
        return;
    }
    self->flight_warm = false;
    self->show_statistics = true;
    self->show_help = false;
    window_set_vsync(self->display.window, false);
}

void viewer_end_flight(viewer *self) {
    report_free(&self->flight);
    governor_discount(&self->governor);
    window_set_vsync(self->display.window, true);
}

void viewer_time_flight(viewer *self, double seconds, uint64_t allocations) {
    if (self->flight_warm)
        report_add(&self->flight, seconds, self->display.renderer->stats, allocations);
    self->flight_warm = true;
    if (self->flight.count < self->flight.wanted)
        return;
    report_finish(&self->flight, self->display.renderer, &self->loader.shown);
    snprintf(self->panel, sizeof self->panel, "%s", report_describe(&self->flight).text);
    fputs(self->panel, stdout);
    fflush(stdout);
    viewer_end_flight(self);
}
