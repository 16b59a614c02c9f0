/* A tiled triangle rasteriser. Binning notes where each cluster of triangles lands, and which of
 * them can show. Each tile then visits the clusters that touch it, in the order that they were
 * added, and skips those that it already hides. So the threads share nothing and the picture does
 * not depend on their count. */
#pragma once

#include "mesh/smooth_mesh.h"
#include "render/cpu/raster.h"
#include "render/cpu/visibility.h"

/* The parts of a projected point: x and y times w, then w, then its depth. x and y are whole
 * numbers at the middles of pixels. */
enum { PART_X, PART_Y, PART_W, PART_DEPTH, POINT_PARTS };

/* Each part is its offset, plus its row dotted with the point's position from `origin`. */
typedef struct raster_projection {
    vec3s origin, rows[POINT_PARTS];
    float offsets[POINT_PARTS];
    bool is_y_up; /* as seen from the eye; in a picture, y goes down */
} raster_projection;

/* Of pixels, with both ends. Floats hold them, as they hold projected points. */
typedef struct pixel_box {
    float left, top, right, bottom;
} pixel_box;

typedef struct raster_bounds {
    pixel_box box;
    float nearest; /* depth */
} raster_bounds;

enum { CLUSTER_TRIANGLES = 32 };

typedef struct triangle_cluster {
    raster_bounds bounds;
    uint32_t live; /* a bit for each that faces the eye and may cover a pixel */
} triangle_cluster;

typedef struct raster_mesh {
    const smooth_vertex *vertices;
    const triangle *triangles;
    uint32_t count;
    size_t first_cluster;
    raster_bounds bounds;
} raster_mesh;

typedef struct rasteriser {
    islet_engine *engine;
    raster_projection projection;
    pixel_box window; /* holds every tile */
    LIST(raster_mesh) meshes;
    LIST(triangle_cluster) clusters;
} rasteriser;

raster_projection perspective_projection(const raster_camera *camera);

/* Starts a new list of meshes. */
void rasteriser_begin(rasteriser *self, islet_engine *engine, const raster_projection *projection,
                      pixel_box window);
void rasteriser_free(rasteriser *self);

/* These two fail only for want of memory. The first is for those who must not allocate later. The
 * second borrows its arrays; nearer meshes are best added first. */
bool rasteriser_reserve(rasteriser *self, size_t meshes, size_t triangles);
bool rasteriser_add(rasteriser *self, const smooth_vertex *vertices, const triangle *triangles,
                    uint32_t count);

/* Call it once all meshes are added. Any thread may then draw tiles. */
void rasteriser_bin(rasteriser *self);

static inline bool pixel_boxes_meet(pixel_box a, pixel_box b) {
    return (a.left <= b.right) & (b.left <= a.right) & (a.top <= b.bottom) & (b.top <= a.bottom);
}

static inline pixel_box pixel_box_union(pixel_box a, pixel_box b) {
    return (pixel_box){min_float(a.left, b.left), min_float(a.top, b.top),
                       max_float(a.right, b.right), max_float(a.bottom, b.bottom)};
}

typedef void bin_mesh_function(rasteriser *self, raster_mesh *mesh);
DECLARE_KERNEL(bin_mesh_function, bin_mesh);

/* Fills a band as wide as the window. `colours` is the palette of the vertices' entries. */
typedef void rasterise_band_function(const rasteriser *self, const palette *colours,
                                     const visibility_band *band);
DECLARE_KERNEL(rasterise_band_function, rasterise_band);

/* Fills in only depths, or FAR_AWAY, for a tile whose sides are multiples of MAX_LANES. */
typedef void rasterise_depths_function(const rasteriser *self, pixel_box tile, float *depths);
DECLARE_KERNEL(rasterise_depths_function, rasterise_depths);
