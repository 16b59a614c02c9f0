/* A ring of GL_TIME_ELAPSED queries. Each frame collects those that have finished, and begins one.
 */
#include "render/gl/timer.h"

#include <assert.h>

void gl_timer_init(gl_api gl, gl_timer *timer) {
    GLint bits = 0;
    if (gl->GetQueryiv)
        gl->GetQueryiv(GL_TIME_ELAPSED, GL_QUERY_COUNTER_BITS, &bits);
    *timer = (gl_timer){.works = bits > 0};
    gl->GenQueries(TIMER_QUERIES, timer->queries);
}

void gl_timer_free(gl_api gl, gl_timer *timer) {
    gl->DeleteQueries(TIMER_QUERIES, timer->queries);
}

void gl_timer_collect(gl_api gl, gl_timer *timer) {
    for (; timer->read != timer->begun; timer->read++) {
        GLuint query = timer->queries[timer->read % TIMER_QUERIES], ready = 0, nanoseconds = 0;
        gl->GetQueryObjectuiv(query, GL_QUERY_RESULT_AVAILABLE, &ready);
        if (!ready)
            return;
        gl->GetQueryObjectuiv(query, GL_QUERY_RESULT, &nanoseconds);
        timer->seconds = nanoseconds * 1e-9;
    }
}

void gl_timer_begin(gl_api gl, gl_timer *timer) {
    if (!timer->works)
        return;
    assert(!timer->running);
    gl_timer_collect(gl, timer);
    timer->running = timer->begun - timer->read < TIMER_QUERIES;
    if (timer->running)
        gl->BeginQuery(GL_TIME_ELAPSED, timer->queries[timer->begun++ % TIMER_QUERIES]);
}

void gl_timer_end(gl_api gl, gl_timer *timer) {
    if (timer->running)
        gl->EndQuery(GL_TIME_ELAPSED);
    timer->running = false;
}
