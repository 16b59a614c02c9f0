#include "textbook.h"

#include "bench.h"

textbook textbook_create(const islet_world *world) {
    size_t area = (size_t)world->size.x * (size_t)world->size.z;
    textbook peer = {take(area, 2), take(area, 4), take((size_t)BENCH_WIDTH * BENCH_HEIGHT, 4),
                     world->size};
    for (int i = 0; i < (int)area; i++) {
        int x = i % world->size.x, z = i / world->size.x;
        peer.heights[i] = (uint16_t)world_column_top(world, x, z);
        peer.colours[i] = islet_world_colour(world, x, peer.heights[i] - 1, z);
    }
    return peer;
}

void textbook_free(textbook *peer) {
    memory_free(peer->heights);
    memory_free(peer->colours);
    memory_free(peer->pixels);
}

static void draw_column(const textbook *peer, const pinhole *view, vec3s step, float horizon,
                        uint32_t *pixels) {
    float focal = BENCH_HEIGHT / (2 * view->spread_y);
    int filled = BENCH_HEIGHT;
    for (int distance = 1; distance < 3 * peer->size.x / 2 && filled > 0; distance++) {
        int x = (int)(view->eye.x + step.x * (float)distance),
            z = (int)(view->eye.z + step.z * (float)distance);
        if (x < 0 || z < 0 || x >= peer->size.x || z >= peer->size.z)
            continue;
        int index = z * peer->size.x + x;
        int top = max_int(
            (int)(horizon + (view->eye.y - (float)peer->heights[index]) * focal / (float)distance),
            0);
        for (uint32_t colour = peer->colours[index]; filled > top;)
            pixels[--filled] = colour;
    }
    while (filled > 0)
        pixels[--filled] = 0xff88bbee;
}

void textbook_draw(const textbook *peer, const islet_camera *camera) {
    pinhole view = pinhole_for(camera, BENCH_WIDTH, BENCH_HEIGHT);
    vec3s ahead = VEC3(view.right.z, 0, -view.right.x);
    float horizon = BENCH_HEIGHT / 2.0f * (1 + view.forward.y / (view.up.y * view.spread_y));
    for (int x = 0; x < BENCH_WIDTH; x++) {
        vec3s step =
            vec3_muladd(ahead, view.right, view.spread_x * (2 * (float)x / BENCH_WIDTH - 1));
        draw_column(peer, &view, step, horizon, peer->pixels + x * BENCH_HEIGHT);
    }
}
