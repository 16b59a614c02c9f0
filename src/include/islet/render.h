/* Pictures: frames, scenes and the three renderers. */
#pragma once

#include <islet/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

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

/* A world drawn as a model that moves. The point p of the model is shown at
 * position + rotation * (scale * (p - pivot)). */
typedef struct islet_instance {
    const islet_world *model; /* any number of instances may share one */
    float position[3];
    float rotation[4]; /* a quaternion: x, y, z, w */
    float scale;
    float pivot[3]; /* in the model's voxels */
    /* For a piece cut from the terrain: where its voxel (0, 0, 0) was, so that it keeps its grain.
     */
    int16_t grain_origin[3];
    uint16_t reserved[3];
} islet_instance;

/* [reads] Not turned, at full scale, with its pivot at the middle of the base of the world's box.
 */
islet_instance islet_instance_defaults(const islet_world *model);

/* [any] Turns it further about its position, round an axis of the world: anticlockwise, as seen
 * from the axis's far end. The axis may have any length; one of 0 leaves it as it is. */
void islet_instance_turn(islet_instance *instance, const float axis[3], float degrees);

/* [any] Where a point of its model is shown. The two arrays may be the same. */
void islet_instance_point(const islet_instance *instance, const float in_model[3],
                          float in_world[3]);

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
    /* The next five are for the ray tracer's photographs. */
    bool denoise;
    int bounces; /* of light, before it lights what is seen; 0 is direct light only */
    /* Other renderers refuse all but the first value of these two. With no `samples`, the ray
     * tracer takes 32. An orthographic view is as large as the perspective one is at its target. */
    islet_projection projection;
    islet_backdrop backdrop;
    uint32_t backdrop_colour;
    const islet_instance *instances; /* for any renderer; NULL only with a count of 0 */
    int instance_count;
    uint64_t reserved[26];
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

/* [draws] Fills your `distances` likewise with the distance from the eye to the terrain or an
 * instance through each pixel's centre, or 0 where there is none. */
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

/* [draws] The same, but it clears nothing: what you have drawn with the matrix below, and its
 * depth, hides what is behind it. With the frame's `transparent` set, your own sky stays too. */
bool islet_render_gl_over(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                          islet_error *error);

/* [reads] The column-major matrix that islet_render_gl_over() will use for a scene of this world.
 * It depends only on the frame's size and camera, and on the world's size and sea level. */
bool islet_frame_to_clip(const islet_world *world, const islet_frame *frame, float to_clip[16],
                         islet_error *error);

#ifdef __cplusplus
}
#endif
