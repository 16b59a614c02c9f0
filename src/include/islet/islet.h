/* Islet: voxel islands, generated, meshed and drawn.
 *
 * Space is right-handed with Y up and north at -Z. Voxel (x, y, z) fills [x, x + 1) on each axis.
 * Colours are sRGB, written 0xAARRGGBB.
 *
 * A function that can fail returns NULL or false and fills in `error`, which may be NULL. Whatever
 * a function creates belongs to the caller, who destroys it before the things it was made from.
 * Destroying NULL does nothing. The library never prints and never exits. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ISLET_VERSION "0.1.0"

enum {
    ISLET_MIN_SIZE = 16,   /* of a generated world's footprint */
    ISLET_MAX_SIZE = 4096, /* of any world's footprint */
    ISLET_MIN_HEIGHT = 8,  /* of a generated world */
    ISLET_MAX_HEIGHT = 1024,
    ISLET_MAX_RESOLUTION = 16384,
    ISLET_MAX_THREADS = 256,
    ISLET_MAX_SAMPLES = 65536,
};

/* ---- Errors ---- */

typedef enum islet_status {
    ISLET_OK,
    ISLET_ERROR_ARGUMENT,
    ISLET_ERROR_LIMIT,
    ISLET_ERROR_MEMORY,
    ISLET_ERROR_FILE,
    ISLET_ERROR_CORRUPT,
    ISLET_ERROR_GRAPHICS,
} islet_status;

typedef struct islet_error {
    islet_status status;
    char message[1024]; /* one line, for a person */
} islet_error;

/* ---- The engine: memory and threads. Any number of threads may share one. ---- */

typedef struct islet_engine islet_engine;

/* `threads` counts the caller's own; 0 means one for each core. */
islet_engine *islet_engine_create(int threads, islet_error *error);
void islet_engine_destroy(islet_engine *engine);

/* ---- Worlds. Any number of threads may read one while none edits it. ---- */

typedef struct islet_world islet_world;

typedef enum islet_terrain_kind {
    ISLET_TERRAIN_ISLAND,
    ISLET_TERRAIN_EMPTY,
    ISLET_TERRAIN_RIDGES,
    ISLET_TERRAIN_ARCHES,
} islet_terrain_kind;

typedef struct islet_terrain_desc {
    uint64_t seed;
    islet_terrain_kind kind;
    int size;        /* along X and Z */
    int height;      /* 0 follows the size */
    float roughness; /* of ridges, from 0 to 1: 0.1 gives meadows and 0.3 alps */
} islet_terrain_desc;

islet_terrain_desc islet_terrain_defaults(void);

/* The same description gives the same world on every machine. */
islet_world *islet_terrain_generate(islet_engine *engine, const islet_terrain_desc *desc,
                                    islet_error *error);
void islet_world_destroy(islet_world *world);

void islet_world_size(const islet_world *world, int size[3]);

/* The voxel's opaque colour, or 0 where there is air, as there is outside the world. */
uint32_t islet_world_colour(const islet_world *world, int x, int y, int z);

/* Depends on the size and on each voxel's colour, not on how they are stored. */
uint64_t islet_world_hash(const islet_world *world);

typedef struct islet_hit {
    int voxel[3];
    int normal[3];  /* of the face that the ray entered by; all 0 if it started inside */
    float distance; /* in lengths of the direction */
} islet_hit;

/* Finds the first voxel that a ray passes through, no farther than `reach`. Merely touching an edge
 * does not count. A ray that is not finite, or starts over a million voxels away, hits nothing. */
bool islet_world_cast(const islet_world *world, const float origin[3], const float direction[3],
                      float reach, islet_hit *hit);

/* ---- Surfaces ---- */

typedef enum islet_surface {
    ISLET_SURFACE_BLOCKS,
    ISLET_SURFACE_MARCHING_CUBES,
    ISLET_SURFACE_DUAL_CONTOURING,
} islet_surface;

/* Gives a world the data that smooth surfaces are made from, out of its generator, and makes every
 * later edit exact. Without it they are guessed from the voxels. It is an edit. */
bool islet_world_smooth(islet_world *world, islet_error *error);

/* ---- Editing ---- */

typedef enum islet_edit_mode {
    ISLET_ADD,   /* fills the shape */
    ISLET_CARVE, /* empties it */
    ISLET_PAINT, /* colours what is solid in it */
} islet_edit_mode;

typedef struct islet_shape {
    /* About the distance to the surface: positive inside, negative outside, never NaN. */
    float (*distance)(const void *context, const float point[3]);
    const void *context;
    float min[3], max[3]; /* no voxel outside these is visited; they may be infinite */
} islet_shape;

/* Changes each voxel whose centre is inside the shape. A failure may leave part of it done. */
bool islet_world_edit(islet_world *world, islet_edit_mode mode, const islet_shape *shape,
                      uint32_t colour, islet_error *error);

/* The same for a shape that is one sample for each of the world's voxels, with X changing fastest,
 * then Z, then Y. */
bool islet_world_edit_samples(islet_world *world, islet_edit_mode mode, const float *samples,
                              uint32_t colour, islet_error *error);

/* Applies edit lines, such as "add sphere 64 30 64 8 #ff8800": see docs/edits.md. If any line is
 * bad, none is applied. */
bool islet_world_apply(islet_world *world, const char *lines, islet_error *error);

/* ---- Files: see docs/formats.md ---- */

typedef enum islet_encoding {
    ISLET_ENCODING_AUTO, /* grey, and an image in colour is an error */
    ISLET_ENCODING_GREY,
    ISLET_ENCODING_TERRAIN_RGB,
    ISLET_ENCODING_TERRARIUM,
} islet_encoding;

/* All of it is about heightmaps. */
typedef struct islet_load_desc {
    int size;   /* to resample the longer side to; 0 for one voxel a sample */
    int height; /* to fit the range of heights to; 0 follows the size */
    islet_encoding encoding;
    int raw_width, raw_depth; /* of a .r16 or .raw file; 0 if it is square */
    double sea_level;         /* in the file's units; NaN for the default */
    const char *colormap;     /* an image to colour it from, or NULL */
} islet_load_desc;

islet_load_desc islet_load_defaults(void);

/* Opens a .islet file, a MagicaVoxel scene or a heightmap. `desc` may be NULL, for the defaults. */
islet_world *islet_world_load(islet_engine *engine, const char *path, const islet_load_desc *desc,
                              islet_error *error);

typedef enum islet_up { ISLET_UP_USUAL, ISLET_UP_Y, ISLET_UP_Z } islet_up;

/* All but the last are about meshes. */
typedef struct islet_export_desc {
    islet_surface surface;
    float scale;          /* units for a voxel */
    islet_up up;          /* the usual is Z for STL, and Y for the rest */
    bool merge;           /* joins the faces of blocks where it can */
    bool bake_ao;         /* darkens the colours by ambient occlusion */
    bool sea;             /* adds the water */
    const char *colormap; /* a .png to write beside a heightmap, or NULL */
} islet_export_desc;

islet_export_desc islet_export_defaults(void);

/* The extension picks the format. The file is written whole or not at all. `desc` may be NULL. */
bool islet_world_export(const islet_world *world, const char *path, const islet_export_desc *desc,
                        islet_error *error);

/* ---- Pictures ---- */

typedef struct islet_camera {
    float eye[3];
    float target[3];
    float fov; /* vertical, in degrees */
} islet_camera;

/* A moving, axis-aligned box that is lit like the terrain. */
typedef struct islet_box {
    float centre[3];
    float half_size[3];
    uint32_t colour;
} islet_box;

/* A round dot that gives its own light. */
typedef struct islet_point {
    float position[3];
    float radius; /* in voxels */
    uint32_t colour;
} islet_point;

enum { ISLET_MAX_BOXES = 4096, ISLET_MAX_POINTS = 4096 };

/* Everything that decides a picture but the world. Every renderer takes the same one. */
typedef struct islet_frame {
    int width, height;
    islet_camera camera;
    float hour;            /* time of day, from 0 to 24 */
    double seconds;        /* moves the waves, clouds and motes */
    float fog;             /* 0 is clear air, 1 the usual haze */
    islet_surface surface; /* for OpenGL; the others draw blocks */
    bool clouds;
    bool shadows;
    bool antialias;   /* for OpenGL */
    bool wrap;        /* for Voxel Space: the world is tiled without end */
    bool transparent; /* leaves out the sky, with its clouds and stars */
    int samples;      /* for the ray tracer: above 0, a photograph with that many rays a pixel */
    float aperture;   /* of a photograph's lens, in voxels across; the target is in focus */
    const islet_box *boxes;
    int box_count;
    const islet_point *points;
    int point_count;
} islet_frame;

/* The whole world, well framed, in the afternoon. */
islet_frame islet_frame_defaults(const islet_world *world, int width, int height);

/* A world with what renderers derive from it, built on first use and kept up with its edits.
 * One thread at a time may use a scene. */
typedef struct islet_scene islet_scene;

islet_scene *islet_scene_create(const islet_world *world, islet_error *error);
void islet_scene_destroy(islet_scene *scene);

/* One thread at a time may use a renderer; for OpenGL, the thread where its context is current. */
typedef struct islet_renderer islet_renderer;

typedef void (*islet_gl_function)(void);
typedef islet_gl_function (*islet_gl_loader)(const char *name);

/* Needs a current OpenGL 3.3 core context. `loader` is, for example, glfwGetProcAddress. */
islet_renderer *islet_renderer_create_gl(islet_engine *engine, islet_gl_loader loader,
                                         islet_error *error);
islet_renderer *islet_renderer_create_voxelspace(islet_engine *engine, islet_error *error);
islet_renderer *islet_renderer_create_raytrace(islet_engine *engine, islet_error *error);
void islet_renderer_destroy(islet_renderer *renderer);

/* Fills `pixels`, which holds width x height colours, top row first. */
bool islet_render(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                  uint32_t *pixels, islet_error *error);

/* Fills `distances` likewise with the distance from the eye to the terrain through each pixel's
 * centre, or 0 where there is none. */
bool islet_render_depth(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                        float *distances, islet_error *error);

#ifdef __cplusplus
}
#endif
