/* What the sources of io/vox/ share. Everything here is in the file's space, where Z is up. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "io/reader.h"
#include "world/grid.h"
#include "world/material.h"

/* ---- Materials: what a MATL chunk says of a colour index ---- */

typedef enum vox_type {
    VOX_DIFFUSE,
    VOX_METAL,
    VOX_GLASS,
    VOX_EMIT,
    VOX_BLEND,
    VOX_MEDIA,
    VOX_TYPE_COUNT
} vox_type;

typedef enum vox_key {
    KEY_WEIGHT, /* in older files, the amount of whatever its type is */
    KEY_EMIT,
    KEY_FLUX,
    KEY_TRANS,
    KEY_ALPHA, /* some files' name for KEY_TRANS */
    KEY_METAL,
    KEY_ROUGH,
    KEY_IOR,
    KEY_GLOWING_GLASS, /* these two are Islet's own: MagicaVoxel's emitters can be nothing else */
    KEY_GLOWING_METAL,
    VOX_KEY_COUNT,
} vox_key;

typedef struct vox_material {
    vox_type type;
    double values[VOX_KEY_COUNT]; /* NaN where there is none */
} vox_material;

/* As the file spells them. */
const char *vox_type_name(vox_type type);
const char *vox_key_name(vox_key key);

vox_material vox_material_blank(void);
vox_material vox_material_of(voxel_finish finish);

/* Only the keys of its type count, since files keep stale ones. */
voxel_finish vox_material_finish(const vox_material *from);

/* ---- Reading: what a file holds, between parsing its chunks and making a world of them ---- */

/* Coordinate i of the result is sign[i] * point[from[i]] + shift[i]. */
typedef struct vox_transform {
    uint8_t from[3];
    int8_t sign[3];
    int64_t shift[3];
} vox_transform;

#define VOX_IDENTITY ((vox_transform){.from = {0, 1, 2}, .sign = {1, 1, 1}})

typedef struct vox_model {
    cell size;
    region bounds;          /* of its valid voxels; empty if it has none */
    const uint8_t *records; /* x, y, z and a colour index each; in the file's bytes */
    uint32_t count;
} vox_model;

/* What a transform or a shape is from one frame of an animation on. */
typedef struct vox_keyframe {
    int frame;
    uint32_t model;     /* of a shape */
    vox_transform move; /* of a transform */
} vox_keyframe;

/* A transform is a node with one child, and a group is one that moves nothing. */
typedef struct vox_node {
    uint32_t id;
    size_t at; /* its offset in the file */
    bool is_hidden, is_shape, loops;
    bool is_reached; /* from the root, through nothing hidden */
    uint32_t layer;
    reader children;                       /* their ids */
    size_t first_keyframe, keyframe_count; /* among the scene's, in any order */
    vox_keyframe pose;                     /* at the frame that is being read */
} vox_node;

typedef struct vox_instance {
    const vox_model *model;
    vox_transform move; /* about the model's middle */
} vox_instance;

typedef struct vox_scene {
    allocator *memory;
    note *remarks;
    islet_error *error;
    const islet_load_desc *desc; /* may be NULL */
    uint32_t colours[256];       /* 0xRRGGBB, by colour index */
    voxel_finish finishes[256];
    LIST(vox_model) models;
    LIST(vox_node) nodes;
    LIST(vox_keyframe) keyframes;
    LIST(uint32_t) hidden_layers;
    LIST(vox_instance) instances; /* the visible ones; where they overlap, the later wins */
} vox_scene;

/* Fills in all but the instances. `in` starts after the signature. */
bool vox_read_chunks(vox_scene *scene, reader in);

/* Walks the scene graph at the chosen frame, once it is known to be within the limits. */
bool vox_list_instances(vox_scene *scene);

/* ---- Animation ---- */

/* Sets the pose of every node. */
void vox_pose(vox_scene *scene, int frame);

/* Chooses the frame to read, and notes it. It goes by the nodes that are reached, or else, with no
 * scene graph, takes each model as a frame. */
bool vox_choose_frame(const vox_scene *scene, int *frame);

/* ---- Voxels ---- */

static inline cell vox_record_cell(const uint8_t *record) {
    return CELL(record[0], record[1], record[2]);
}

/* Colour index 0 is empty, and a model ends at its size. */
static inline bool vox_record_is_valid(const vox_model *model, const uint8_t *record) {
    return record[3] != 0 && region_holds((region){.max = model->size}, vox_record_cell(record));
}

/* ---- Writing: choosing the few colours that a file holds ---- */

enum { VOX_COLOURS = 255 };

/* A colour with its finish: substance_levels(), and a byte above those that is 1 for water. */
enum { VOX_LEVELS = 7, VOX_WATER_SHIFT = 48 };

static inline uint64_t vox_levels(substance what) {
    bool is_water =
        what.finish.kind == MATERIAL_WATER && what.finish.glass > 0 && !what.finish.glow;
    return (uint64_t)is_water << VOX_WATER_SHIFT | substance_levels(what);
}

typedef struct weighted_colour {
    uint64_t levels; /* see vox_levels() */
    uint32_t weight; /* how much it is used; above 0 */
    int owner;       /* the caller's, to know it again by */
    int choice;      /* the result: an index into the chosen colours */
} weighted_colour;

/* Reorders the colours, of which there must be some, and returns how many distinct colours they
 * have. If that is VOX_COLOURS or fewer, each keeps its own. None gains or wholly loses glow, glass
 * or metal. Unused choices are left alone. */
int quantise(weighted_colour *used, int count, uint64_t chosen[VOX_COLOURS]);
