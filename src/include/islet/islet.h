/* Islet: voxel islands, generated, edited, meshed and drawn. docs/library.md is the guide.
 *
 * Space is right-handed with Y up and north at -Z. Voxel (x, y, z) fills [x, x + 1) on each axis.
 * Colours are sRGB, written 0xAARRGGBB.
 *
 * Errors. A function that can fail returns NULL or false and fills in `error`, which may be NULL.
 * The library never prints and never exits.
 *
 * Ownership. A pointer that a function returns is yours to destroy, before the engine or world that
 * it was made from. Destroying NULL does nothing. A pointer that you pass is borrowed for the call
 * alone, unless the function says otherwise.
 *
 * Threads. Each function is marked with one of these:
 *   [any]    Any thread, at any time.
 *   [reads]  Any number of threads at once, while none edits the world.
 *   [edits]  One thread, while no other uses the world or a scene of it.
 *   [draws]  As [reads], but one thread at a time for each renderer and each scene. With OpenGL it
 *            must be the thread where the renderer's context is current.
 *   [last]   One thread, when all other use of the thing has ended.
 *
 * Start each struct of options from its defaults function, and leave its `reserved` room as that
 * sets it: later versions put new fields there. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ISLET_VERSION "1.0.0"

enum {
    ISLET_MIN_SIZE = 16,   /* of a generated world's footprint */
    ISLET_MAX_SIZE = 4096, /* of any world's footprint */
    ISLET_MIN_HEIGHT = 8,  /* of a generated world */
    ISLET_MAX_HEIGHT = 1024,
    ISLET_MAX_RESOLUTION = 16384,
    ISLET_MAX_THREADS = 256,
    ISLET_MAX_SAMPLES = 65536,
    ISLET_MAX_SUPERSAMPLE = 8,
    ISLET_MAX_BOXES = 4096,
    ISLET_MAX_POINTS = 4096,
    ISLET_MAX_LIGHTS = 8,
    ISLET_MAX_BOUNCES = 64,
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

/* ---- The engine: memory and threads, which all that is made from it shares ---- */

typedef struct islet_engine islet_engine;

/* [any] `threads` counts the caller's own; 0 means one for each core. */
islet_engine *islet_engine_create(int threads, islet_error *error);

/* [last] */
void islet_engine_destroy(islet_engine *engine);

/* ---- Worlds ---- */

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
    uint64_t reserved[13];
} islet_terrain_desc;

/* [any] */
islet_terrain_desc islet_terrain_defaults(void);

/* [any] Fills in `desc` from a world code, such as "42-arches-s256". */
bool islet_terrain_parse(const char *code, islet_terrain_desc *desc, islet_error *error);

/* [any] The same description gives the same world on every machine. */
islet_world *islet_terrain_generate(islet_engine *engine, const islet_terrain_desc *desc,
                                    islet_error *error);

/* [any] All air, with no sea. Each side is 1 or more. */
islet_world *islet_world_create(islet_engine *engine, const int size[3], islet_error *error);

/* [last] */
void islet_world_destroy(islet_world *world);

/* [reads] */
void islet_world_size(const islet_world *world, int size[3]);

/* [reads] The layers below it are flooded. It is 0 with no sea. */
int islet_world_sea_level(const islet_world *world);

/* [reads] The voxel's opaque colour, or 0 where there is air, as there is outside the world. */
uint32_t islet_world_colour(const islet_world *world, int x, int y, int z);

/* [reads] Depends on the size and on each voxel's colour, not on how they are stored. */
uint64_t islet_world_hash(const islet_world *world);

typedef struct islet_hit {
    int voxel[3];
    int normal[3];  /* of the face that the ray entered by; all 0 if it started inside */
    float distance; /* in lengths of the direction */
} islet_hit;

/* [reads] Finds the first voxel that a ray passes through, no farther than `reach`. Merely touching
 * an edge does not count. A ray that is not finite, or starts over a million voxels away, misses.
 */
bool islet_world_cast(const islet_world *world, const float origin[3], const float direction[3],
                      float reach, islet_hit *hit);

/* ---- Editing. An edit that fails may be partly done, but leaves the world sound. ---- */

typedef enum islet_edit_mode {
    ISLET_ADD,   /* fills the shape */
    ISLET_CARVE, /* empties it */
    ISLET_PAINT, /* colours what is solid in it */
} islet_edit_mode;

typedef struct islet_shape {
    /* Positive inside and negative outside. It need have no derivative. NaN or infinity is an
     * error. It is called only on the editing thread. */
    float (*field)(const void *context, const float point[3]);
    const void *context;
    float min[3], max[3]; /* no voxel outside these is changed; they may be infinite */
} islet_shape;

/* [edits] Changes each voxel whose centre is inside the shape. The colour is a plain one: for a
 * material or a finish, use islet_world_apply(). */
bool islet_world_edit(islet_world *world, islet_edit_mode mode, const islet_shape *shape,
                      uint32_t colour, islet_error *error);

/* [edits] The same, and much faster, for a field that is one sample for each of the world's voxels,
 * with X changing fastest, then Z, then Y. */
bool islet_world_edit_samples(islet_world *world, islet_edit_mode mode, const float *samples,
                              uint32_t colour, islet_error *error);

/* [edits] Applies edit lines, such as "blast 64 20 64 8": see docs/edits.md. If any line is bad,
 * none is applied: so too if a model misses the world, or the colours do not fit. Only a lack of
 * memory leaves them partly done. */
bool islet_world_apply(islet_world *world, const char *lines, islet_error *error);

/* [edits] Gives a world the data that smooth surfaces are made from, out of its generator or its
 * heightmap, and makes every later edit exact. Without it they are guessed from the voxels. */
bool islet_world_smooth(islet_world *world, islet_error *error);

/* ---- Meshes ---- */

typedef enum islet_surface {
    ISLET_SURFACE_BLOCKS,
    ISLET_SURFACE_MARCHING_CUBES,
    ISLET_SURFACE_DUAL_CONTOURING,
} islet_surface;

typedef enum islet_up { ISLET_UP_USUAL, ISLET_UP_Y, ISLET_UP_Z } islet_up;

/* For a mesh in memory or in a file. */
typedef struct islet_export_desc {
    islet_surface surface;
    float scale;          /* units for a voxel */
    islet_up up;          /* the usual is Z for STL, and Y for the rest */
    bool merge;           /* joins the faces of blocks where it can */
    bool bake_ao;         /* darkens the colours by ambient occlusion */
    bool sea;             /* adds the water, which is translucent, last */
    const char *colormap; /* only for a heightmap: a .png to write beside it, or NULL */
    uint64_t reserved[13];
} islet_export_desc;

/* [any] */
islet_export_desc islet_export_defaults(void);

typedef struct islet_vertex {
    float position[3], normal[3];
    uint32_t colour;
} islet_vertex;

/* It owns both arrays, and needs the world no more. Glass has an alpha, and follows what is opaque.
 */
typedef struct islet_mesh {
    islet_vertex *vertices;
    size_t vertex_count;
    uint32_t *indices; /* three for each triangle, anticlockwise from outside */
    size_t index_count;
} islet_mesh;

/* [reads] `desc` may be NULL, for the defaults. */
islet_mesh *islet_mesh_create(const islet_world *world, const islet_export_desc *desc,
                              islet_error *error);

/* [last] */
void islet_mesh_destroy(islet_mesh *mesh);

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
    uint64_t reserved[27];
} islet_load_desc;

/* [any] */
islet_load_desc islet_load_defaults(void);

/* [any] Opens a .islet file, a MagicaVoxel scene or a heightmap. `desc` may be NULL. */
islet_world *islet_world_load(islet_engine *engine, const char *path, const islet_load_desc *desc,
                              islet_error *error);

/* [reads] The extension picks the format. The file is written whole or not at all. `desc` may be
 * NULL. */
bool islet_world_export(const islet_world *world, const char *path, const islet_export_desc *desc,
                        islet_error *error);

/* ---- Pictures ---- */

typedef struct islet_camera {
    float eye[3];
    float target[3];
    float fov; /* vertical, in degrees */
} islet_camera;

/* A moving, axis-aligned box that is lit like the terrain, and casts a shadow. */
typedef struct islet_box {
    float centre[3];
    float half_size[3];
    uint32_t colour;
} islet_box;

/* A round dot that gives its own light. Its colour's alpha is its opacity. */
typedef struct islet_point {
    float position[3];
    float radius; /* in voxels */
    uint32_t colour;
} islet_point;

/* A moving point light. It casts no shadows, except in a photograph. */
typedef struct islet_light {
    float position[3];
    float reach;    /* in voxels: it has faded to nothing there */
    float strength; /* 1 lights a nearby face about as the sun does */
    uint32_t colour;
} islet_light;

typedef enum islet_projection { ISLET_PERSPECTIVE, ISLET_ORTHOGRAPHIC } islet_projection;

typedef enum islet_backdrop {
    ISLET_BACKDROP_SKY,
    ISLET_BACKDROP_STUDIO, /* a floor under the voxels, which takes their shadows */
    ISLET_BACKDROP_COLOUR,
} islet_backdrop;

/* Level of detail: whether distant land is drawn from coarser copies of the world. */
typedef enum islet_lod {
    ISLET_LOD_AUTO, /* on for Voxel Space, and off for OpenGL */
    ISLET_LOD_OFF,  /* every voxel, however small on screen */
    ISLET_LOD_ON,
} islet_lod;

/* Everything that decides a picture but the world. Every renderer takes the same one. */
typedef struct islet_frame {
    int width, height;
    islet_camera camera;
    float hour;            /* time of day, from 0 to 24 */
    double seconds;        /* moves the waves, clouds and motes */
    float fog;             /* 0 is clear air, 1 the usual haze */
    islet_surface surface; /* the ray tracer's plain picture, and a world that wraps, show blocks */
    bool clouds;
    bool shadows;
    bool antialias;   /* for OpenGL: multisampling */
    bool wrap;        /* for Voxel Space: the world is tiled without end */
    bool transparent; /* leaves out the sky, with its clouds and stars, or any other backdrop */
    int samples;      /* for the ray tracer: above 0, a photograph with that many rays a pixel */
    float aperture;   /* of a photograph's lens, in voxels across; the target is in focus */
    const islet_box *boxes; /* these two arrays may be NULL only with a count of 0 */
    int box_count;
    const islet_point *points;
    int point_count;
    islet_lod lod; /* the ray tracer is always exact */
    /* Above 1, antialiases on any renderer: each pixel is the mean of that many samples squared.
     * Large pictures get fewer: see docs/library.md. Photographs, depth and islet_render_gl() do
     * not heed it. */
    int supersample;
    const islet_light *lights; /* NULL only with a count of 0 */
    int light_count;
    float exposure;                   /* in stops: each doubles the light */
    float sun_azimuth, sun_elevation; /* in degrees, clockwise from north and up from the horizon */
    bool sun_is_placed;               /* by those two; otherwise it follows the hour */
    bool grain;                       /* varies each voxel's brightness a little */
    bool reflections;                 /* of the land, in the sea */
    bool cloud_shadows;               /* if there are both clouds and shadows */
    /* The rest are for the ray tracer's photographs. */
    bool denoise;
    int bounces; /* of light, before it lights what is seen; 0 is direct light only */
    /* Other renderers refuse all but the first value of these two. With no `samples`, the ray
     * tracer takes 32. An orthographic view is as large as the perspective one is at its target. */
    islet_projection projection;
    islet_backdrop backdrop;
    uint32_t backdrop_colour;
    uint64_t reserved[28];
} islet_frame;

/* [reads] The whole world, well framed, in the afternoon. */
islet_frame islet_frame_defaults(const islet_world *world, int width, int height);

/* What renderers derive from a world, built on first use and kept up with its edits. */
typedef struct islet_scene islet_scene;

/* [reads] It borrows the world for as long as it lives. */
islet_scene *islet_scene_create(const islet_world *world, islet_error *error);

/* [last] */
void islet_scene_destroy(islet_scene *scene);

typedef struct islet_renderer islet_renderer;

typedef void (*islet_gl_function)(void);
typedef islet_gl_function (*islet_gl_loader)(const char *name);

/* [draws] Needs a current OpenGL 3.3 core context. `loader` is, for example, glfwGetProcAddress. */
islet_renderer *islet_renderer_create_gl(islet_engine *engine, islet_gl_loader loader,
                                         islet_error *error);

/* [any] These two need no graphics. */
islet_renderer *islet_renderer_create_voxelspace(islet_engine *engine, islet_error *error);
islet_renderer *islet_renderer_create_raytrace(islet_engine *engine, islet_error *error);

/* [last] For OpenGL, its context must be current. */
void islet_renderer_destroy(islet_renderer *renderer);

/* [draws] Fills your `pixels`, which holds width x height colours, top row first. */
bool islet_render(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                  uint32_t *pixels, islet_error *error);

/* [draws] Fills your `distances` likewise with the distance from the eye to the terrain through
 * each pixel's centre, or 0 where there is none. */
bool islet_render_depth(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                        float *distances, islet_error *error);

/* [draws] Writes the picture as a PNG file, whole or not at all. */
bool islet_render_png(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                      const char *path, islet_error *error);

/* [draws] With an OpenGL renderer, clears the bound framebuffer and draws into its lower left
 * corner, depth too. It does not wait. Antialiasing is the framebuffer's own. `to_clip` may be
 * NULL, or gets the column-major matrix that lets you draw into the same picture. docs/library.md
 * says what becomes of OpenGL's state. */
bool islet_render_gl(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                     float to_clip[16], islet_error *error);

#ifdef __cplusplus
}
#endif
