/* All that the user has chosen about how a world is shown. Options and keys both change it. */
#pragma once

#include <islet/islet.h>

typedef enum renderer_kind {
    RENDERER_AUTO,
    RENDERER_GL,
    RENDERER_VOXELSPACE,
    RENDERER_RAYTRACE,
    RENDERER_KINDS,
} renderer_kind;

/* In the order of renderer_kind and of islet_surface. Each ends in NULL. */
extern const char *const renderer_names[], *const surface_names[];

enum { QUALITY_AUTO = -1 };

/* How fast the viewer's day goes by. */
typedef enum day_pace { DAY_STILL, DAY_SLOW, DAY_QUICK } day_pace;

typedef enum toggle { TOGGLE_DEFAULT, TOGGLE_ON, TOGGLE_OFF } toggle;

typedef struct settings {
    int width, height;
    islet_camera camera; /* its field of view always counts; the rest only with `has_camera` */
    bool has_camera;
    bool frames_afresh; /* without the camera that a world was saved with */
    float hour, fog, exposure;
    bool has_hour; /* from the command line, so a save's own does not count */
    float sun[2];  /* azimuth and elevation, only with `has_sun` */
    bool has_sun;
    toggle grain, reflections, cloud_shadows;
    toggle denoise; /* these are for photographs */
    int bounces;    /* -1 for the default */
    islet_projection projection;
    islet_backdrop backdrop;
    uint32_t backdrop_colour;
    bool time_paused, clouds, wrap;
    islet_surface surface;
    islet_lod lod;
    renderer_kind renderer;
    int quality; /* one of the governor's levels, or QUALITY_AUTO to let it choose */
    int target_fps;
    bool show_statistics;
    day_pace day;
    bool captures_mouse; /* while flying or walking */
    int interface_size;  /* in steps from the usual, 0 */
} settings;

settings settings_defaults(int width, int height);

/* Whether their frame starts from the camera that the world was saved with. */
bool settings_take_saved_camera(const settings *wanted, const islet_world *world);

/* The frame that they ask for. */
islet_frame settings_frame(const settings *wanted, const islet_world *world);
