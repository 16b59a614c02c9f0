/* Opening and writing worlds: see docs/formats.md. */
#pragma once

#include <islet/mesh.h>
#include <islet/render.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum islet_encoding {
    ISLET_ENCODING_AUTO, /* grey, and an image in colour is an error */
    ISLET_ENCODING_GREY,
    ISLET_ENCODING_TERRAIN_RGB,
    ISLET_ENCODING_TERRARIUM,
} islet_encoding;

/* What becomes of samples that have no data. */
typedef enum islet_voids {
    ISLET_VOIDS_AUTO, /* round the land, sea if that is low and else empty; within it, filled */
    ISLET_VOIDS_SEA,
    ISLET_VOIDS_EMPTY,
    ISLET_VOIDS_FILL,
} islet_voids;

/* Of a file that has only samples. Each AUTO goes by its name, its length and its samples. */
typedef enum islet_raw_type {
    ISLET_RAW_AUTO,
    ISLET_RAW_U8,
    ISLET_RAW_U16,
    ISLET_RAW_I16,
    ISLET_RAW_F32
} islet_raw_type;

typedef enum islet_byte_order {
    ISLET_BYTE_ORDER_AUTO,
    ISLET_BYTE_ORDER_LITTLE,
    ISLET_BYTE_ORDER_BIG
} islet_byte_order;

typedef enum islet_file_kind {
    ISLET_FILE_UNKNOWN,
    ISLET_FILE_SAVE,
    ISLET_FILE_VOX,
    ISLET_FILE_HEIGHTMAP
} islet_file_kind;

/* What was found in a file. The numbers are 0 unless it is a heightmap. */
typedef struct islet_load_report {
    double min, max;         /* of its heights: in metres if it has units, else as stored */
    uint64_t voids;          /* samples with no data */
    double metres_per_voxel; /* along the ground; 0 if the file does not say */
    double exaggeration;     /* of its heights; likewise */
    islet_note note;         /* all that was guessed or dropped, and the fields that override it */
    islet_file_kind kind;
    uint64_t reserved[15];
} islet_load_report;

/* All but the progress, the report and the keyframe is about heightmaps. */
typedef struct islet_load_desc {
    int size;   /* to resample the longer side to; 0 for one voxel a sample */
    int height; /* to fit the range of heights to; 0 follows the size */
    islet_encoding encoding;
    int raw_width, raw_depth; /* of a file of bare samples; 0 if it is square */
    double sea_level;         /* in the file's units; NaN for the default */
    const char *colormap;     /* an image to colour it from, or NULL */
    islet_progress progress;
    islet_load_report *report; /* filled in on success, unless it is NULL */
    double nodata;          /* as stored, in place of the file's or a guess; NaN for none at all */
    double exaggeration;    /* of heights over distances, in place of `height`; 0 for none */
    double height_range[2]; /* the heights at the world's floor and top; zeros for the map's own */
    int crop[4];            /* x, y, width and height, in samples; zeros for all of it */
    islet_voids voids;
    islet_raw_type raw_type;
    islet_byte_order byte_order;
    int keyframe;                  /* of a .vox animation, from 0 */
    bool has_nodata, has_keyframe; /* whether those two count */
    bool keep_outliers;  /* a few samples far from all the rest are real, as a tower's are */
    bool bare;           /* with no trees or rocks */
    bool square_samples; /* a voxel for each sample, whatever their shape on the ground */
    uint64_t reserved[15];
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

/* ---- The view that a .islet file keeps, for the viewer to open it with ---- */

/* [reads] False, with nothing filled in, if the world has none that can be drawn. */
bool islet_world_view(const islet_world *world, islet_camera *camera, float *hour);

/* [edits] The hour is from 0 to 24. The revision stays as it is. */
bool islet_world_set_view(islet_world *world, const islet_camera *camera, float hour,
                          islet_error *error);

/* ---- In memory ---- */

/* [any] As islet_world_load(), from a file's bytes. `name` may be NULL. It goes in messages, and
 * its extension tells the kinds that have no signature: .r16, .r32, .raw, .hgt and some .tga. */
islet_world *islet_world_load_bytes(islet_engine *engine, const void *bytes, size_t size,
                                    const char *name, const islet_load_desc *desc,
                                    islet_error *error);

/* It owns the data, and needs the world no more. */
typedef struct islet_bytes {
    void *data;
    size_t size;
} islet_bytes;

/* [reads] The bytes of the world's .islet file. `progress` may be NULL. */
islet_bytes *islet_world_save_bytes(const islet_world *world, const islet_progress *progress,
                                    islet_error *error);

/* [last] */
void islet_bytes_destroy(islet_bytes *bytes);

#ifdef __cplusplus
}
#endif
