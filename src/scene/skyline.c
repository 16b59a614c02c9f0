/* Sectors are of equal "diamond angle": the way round the square |x| + |z| = 1, from 0 to 4. That
 * sorts directions as a true angle does, for the price of one division. */
#include "scene/skyline.h"

#include <string.h>

/* A smooth surface may cut into solid voxels, so the ground is taken as this much smaller. */
enum { EROSION = 2 };

static const float SECTORS_PER_SIDE = SKYLINE_SECTORS / 4.0f;

static float diamond_angle(float x, float z) {
    float across = x / (fabsf(x) + fabsf(z));
    return z >= 0 ? 1 - across : 3 + across;
}

/* Of unit length, along the edge where a sector starts. */
static vec3s sector_direction(int sector) {
    float angle = (float)sector / SECTORS_PER_SIDE;
    float x = angle < 2 ? 1 - angle : angle - 3, z = 1 - fabsf(x);
    return glms_vec3_normalize(VEC3(x, 0, angle < 2 ? z : -z));
}

/* A box as it lies from the eye, on the level. */
typedef struct footprint {
    float x[2], z[2];
    float nearest, farthest;
} footprint;

static footprint footprint_of(region box, vec3s eye) {
    footprint made = {.x = {(float)box.min.x - eye.x, (float)box.max.x - eye.x},
                      .z = {(float)box.min.z - eye.z, (float)box.max.z - eye.z}};
    made.nearest =
        glms_vec3_norm(VEC3(clamp(0, made.x[0], made.x[1]), 0, clamp(0, made.z[0], made.z[1])));
    made.farthest =
        glms_vec3_norm(VEC3(max_float(-made.x[0], made.x[1]), 0, max_float(-made.z[0], made.z[1])));
    return made;
}

/* From inside the ground, or under it, the eye sees through: those faces are turned away. */
static bool is_buried(const islet_world *world, vec3s eye, float margin) {
    if (eye.y < margin)
        return true;
    region around;
    for (int i = 0; i < 3; i++) {
        float at = clamp(eye.raw[i], -CHUNK_SIDE, ISLET_MAX_SIZE + CHUNK_SIDE);
        around.min.axis[i] = floor_to_int(at - margin);
        around.max.axis[i] = floor_to_int(at + margin) + 1;
    }
    FOR_EACH_CELL (at, around)
        if (world_get(world, at) != AIR)
            return true;
    return false;
}

void skyline_begin(skyline *self, const ground_map *ground, vec3s eye, float margin) {
    footprint land = footprint_of(world_region(ground->world), eye);
    float depth = land.farthest - land.nearest;
    self->ground = depth >= GROUND_TILE && !is_buried(ground->world, eye, margin) ? ground : NULL;
    self->eye = eye;
    self->ring_count = (int)clamp(2 * depth / GROUND_TILE, 1, SKYLINE_RINGS);
    self->first_radius = land.nearest + 2 * EROSION;
    self->ring_scale = depth / (float)(self->ring_count * self->ring_count);
    memset(self->is_traced, 0, sizeof self->is_traced);
}

/* The height that the ground reaches all along one sector's part of a ring. */
static int ground_along(const skyline *self, const vec3s edges[2], float radius) {
    const float BULGE = 1e-4f; /* of an arc beyond its chord, for each unit of radius */
    float margin = EROSION + BULGE * radius;
    region columns = {0};
    for (int i = 0; i < 3; i += 2) {
        float low = self->eye.raw[i] + radius * min_float(edges[0].raw[i], edges[1].raw[i]);
        float high = self->eye.raw[i] + radius * max_float(edges[0].raw[i], edges[1].raw[i]);
        if (low - margin < 0 || high + margin >= (float)self->ground->world->size.axis[i])
            return 0;
        columns.min.axis[i] = (int)(low - margin);
        columns.max.axis[i] = (int)(high + margin) + 1;
    }
    return ground_lowest(self->ground, columns) - EROSION;
}

static void trace_sector(skyline *self, int sector) {
    const vec3s edges[2] = {sector_direction(sector), sector_direction(sector + 1)};
    float steepest = -INFINITY;
    for (int ring = 0; ring < self->ring_count; ring++) {
        float radius = self->first_radius + self->ring_scale * (float)(ring * ring);
        int height = ground_along(self, edges, radius);
        if (height > 0)
            steepest = max_float(steepest, ((float)height - self->eye.y) / radius);
        self->slopes[sector][ring] = steepest;
    }
    self->is_traced[sector] = true;
}

/* The first and last that a footprint touches. Where it lies across angle 0, they count on past the
 * end. It must not hold the eye. */
static void sectors_over(const footprint *base, int sectors[2]) {
    bool wraps = base->x[0] > 0 && base->z[0] < 0 && base->z[1] >= 0;
    float least = INFINITY, most = 0;
    for (int corner = 0; corner < 4; corner++) {
        float angle = diamond_angle(base->x[corner % 2], base->z[corner / 2]);
        if (wraps && angle < 2)
            angle += 4;
        least = min_float(least, angle);
        most = max_float(most, angle);
    }
    sectors[0] = (int)(least * SECTORS_PER_SIDE);
    sectors[1] = (int)(most * SECTORS_PER_SIDE);
}

bool skyline_hides(skyline *self, region box) {
    assert(box.min.y >= 0); /* or a ray might pass under the ground */
    footprint base = footprint_of(box, self->eye);
    if (!self->ground || base.nearest <= self->first_radius)
        return false;
    float rings_out = sqrtf((base.nearest - self->first_radius) / self->ring_scale);
    int ring = (int)min_float(rings_out, (float)(self->ring_count - 1));
    float rise = (float)box.max.y - self->eye.y;
    float slope = rise / (rise > 0 ? base.nearest : base.farthest);
    int sectors[2];
    sectors_over(&base, sectors);
    for (int i = sectors[0]; i <= sectors[1]; i++) {
        int sector = i % SKYLINE_SECTORS;
        if (!self->is_traced[sector])
            trace_sector(self, sector);
        if (slope >= self->slopes[sector][ring])
            return false;
    }
    return true;
}

bool skyline_buries(const skyline *self, region box) {
    box = region_grow(box, EROSION);
    if (!self->ground || box.min.x < 0 || box.min.z < 0)
        return false;
    cell size = self->ground->world->size;
    return box.max.x <= size.x && box.max.z <= size.z &&
           box.max.y <= ground_lowest(self->ground, box);
}
