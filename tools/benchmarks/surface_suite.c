#include "bench.h"
#include "peer_process.h"

#include "base/os/system.h"
#include "mesh/smooth_mesh.h"
#include "terrain/noise.inl"
#include "viewer/benchmark.h"

#include <limits.h>
#include <unistd.h>

enum { SIDE = 256, ROUNDS = 15 };

/* ---- The field: hills with ledges and hollows, closed on every side ---- */

typedef float volume[SIDE][SIDE][SIDE]; /* [y][z][x] */

static void sample_terrain(volume values) {
    FOR_EACH_CELL (at, ((region){.max = CELL(SIDE / LANES, SIDE, SIDE)})) {
        floats x = to_floats(lane_numbers() + at.x * LANES);
        float y = (float)at.y, z = (float)at.z;
        map_points over = scaled((map_points){x, splat(z)}, 1.0f / 64);
        floats height = 120 + 55 * fractal_noise(1, over, 5, 0.5f);
        floats ledges =
            value_noise(2, scaled((map_points){x + y, splat(z - 0.6f * y)}, 1.0f / 19)) *
            value_noise(3, scaled((map_points){x - z, splat(1.7f * y)}, 1.0f / 23));
        floats inland = vmin(vmin(x, SIDE - 1 - x), splat(min_float(z, SIDE - 1 - z))) - 1.3f;
        store_floats(&values[at.y][at.z][at.x * LANES],
                     vmin(height - y + 24 * ledges, vmin(inland, splat(y - 60.4f))));
    }
}

/* ---- The two sides ---- */

typedef struct outcome {
    double ms, triangles, volume;
} outcome;

static double enclosed_by(const smooth_mesh *mesh) {
    double sum = 0;
    for (const smooth_chunk *part = mesh->chunks; part < mesh->chunks + mesh->changes.count; part++)
        for (const triangle *each = part->triangles; each < part->triangles + part->triangle_count;
             each++) {
            vec3s a = vec3_from(part->vertices[each->corners[0]].position);
            vec3s b = glms_vec3_sub(vec3_from(part->vertices[each->corners[1]].position), a);
            vec3s c = glms_vec3_sub(vec3_from(part->vertices[each->corners[2]].position), a);
            sum += glms_vec3_dot(a, glms_vec3_cross(b, c));
        }
    return sum / 6;
}

/* From nothing: the world, its voxels, its surface data, and the mesh with colour and occlusion. */
static outcome run_islet(islet_engine *engine, const void *values, islet_surface surface) {
    islet_error error;
    double start = system_seconds();
    islet_world *world = world_create(engine, CELL(SIDE, SIDE, SIDE), &error);
    require(world, &error);
    require(islet_world_smooth(world, &error) &&
                islet_world_edit_samples(world, ISLET_ADD, values, 0x808080, &error),
            &error);
    smooth_mesh *mesh = smooth_mesh_create(world, surface);
    if (!mesh || !smooth_mesh_step(mesh, INT_MAX))
        give_up("not enough memory");
    double ms = 1000 * (system_seconds() - start);
    outcome made = {ms, (double)mesh->triangle_count, enclosed_by(mesh)};
    smooth_mesh_destroy(mesh);
    islet_world_destroy(world);
    return made;
}

/* It times itself, so the pipe costs it nothing. */
static outcome run_peer(const peer *other) {
    outcome made = {0};
    fputs("\n", other->requests);
    fflush(other->requests);
    if (fscanf(other->answers, "%lf %lf %lf", &made.ms, &made.triangles, &made.volume) != 3)
        give_up("VTK gave no answer: is python3-vtk9 installed?");
    return made;
}

void suite_surface(void) {
    void *values = take(1, sizeof(volume));
    sample_terrain(values);
    char path[] = "/tmp/islet-bench-XXXXXX";
    int file = mkstemp(path);
    if (file < 0 || write(file, values, sizeof(volume)) != sizeof(volume) || close(file))
        give_up("cannot write %s", path);
    /* Debian's own Python is the one that sees its VTK. */
    peer other = peer_start((char *[]){"/usr/bin/python3", FLYING_EDGES_SCRIPT, path, "256", NULL});
    outcome last[3] = {run_peer(&other)};
    unlink(path);
    islet_engine *engine = bench_engine(1);
    float ms[3][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int side = 0; side < 3; side++) {
            last[side] = side ? run_islet(engine, values, (islet_surface)side) : run_peer(&other);
            ms[side][round] = (float)last[side].ms;
        }
    if (fabs(last[1].triangles / last[0].triangles - 1) > 0.001 ||
        fabs(last[1].volume / last[0].volume - 1) > 0.001 ||
        fabs(last[2].volume / last[0].volume - 1) > 0.002)
        give_up("the surfaces differ: %.0f triangles against VTK's %.0f; volumes %.0f and %.0f "
                "against %.0f",
                last[1].triangles, last[0].triangles, last[1].volume, last[2].volume,
                last[0].volume);
    double vtk = percentiles_of(ms[0], ROUNDS).p50, cubes = percentiles_of(ms[1], ROUNDS).p50,
           contours = percentiles_of(ms[2], ROUNDS).p50;
    result("triangles", 0, last[1].triangles);
    result("flying_edges_ms", 0, vtk);
    result("marching_cubes_ms", 0, cubes);
    result("dual_contouring_ms", 0, contours);
    result("marching_cubes_vs_flying_edges", 0, vtk / cubes);
    result("dual_contouring_vs_flying_edges", 0, vtk / contours);
    peer_stop(&other);
    islet_engine_destroy(engine);
    memory_free(values);
}
