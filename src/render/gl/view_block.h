/* What the shaders know of a frame's camera and its shadows. */
#pragma once

#include "render/gl/shadow.h"

/* Some rows of the sea, which all read one cascade. */
typedef struct sea_band {
    float bottom, top; /* on the screen, from -1 to 1 */
    float tile_x, tile_y;
    vec4s window; /* as gl_shadow_window(), but to coordinates that span the tile */
    float tile_side, unused[3];
} sea_band;

/* The std140 block in shaders/light.glsl. */
typedef struct view_block {
    mat4s to_clip; /* from a position relative to the eye */
    mat4s to_light;
    vec3s eye;
    float near_plane;
    vec3s forward;
    float pixel_angle;
    vec3s right; /* `right` and `up` are scaled to reach the edge of the screen */
    float atlas_texel;
    vec3s up;
    float grain_reach;
    float near_depths[4]; /* where the two near cascades end */
    vec4s windows[CASCADE_COUNT];
    sea_band sea_bands[CASCADE_COUNT];
    map_axis to_cloud_map[2], to_box_map[3]; /* to coordinates that run from 0 to 1 */
    map_axis to_clipmap[3]; /* as instance_shadows has them, but the last from 0 to 1 */
    vec4s to_shaded; /* a scale and an offset, from light space to within 1 of 0 where the terrain's
                        shadows can be */
    point_light lights[ISLET_MAX_LIGHTS];
    float box_texel, clipmap_texel;
    int32_t light_count, unused;
} view_block;

/* As far out as it can go without cutting anything, since the precision of depth follows it. A
 * host's own things are not known, so `for_host` it keeps to the world's box. */
float near_plane_for(const frame_data *current, bool for_host);

/* The same for a host that draws first, when nothing is known but the world's box and its sea. */
float near_plane_beforehand(const islet_world *world, const pinhole *camera);

/* A perspective with no far plane, for positions measured from `origin`. */
mat4s camera_matrix(const pinhole *camera, float near, vec3s origin);

/* With levels of detail, each voxel's grain has faded by this distance. Farther off, where a voxel
 * is under three pixels wide, it would only sparkle. */
float grain_reach(const frame_data *current);

/* The row of the picture, counting up, where the sky begins. */
int horizon_row(const frame_data *current);

/* Sets the part that is about the camera. */
void view_block_aim(view_block *block, const pinhole *camera, int height, float near);

/* Returns the number of sea bands. With shadows, the cascades must be aimed. */
int view_block_fill(view_block *block, const frame_data *current, const gl_shadow *shadow,
                    float near);
