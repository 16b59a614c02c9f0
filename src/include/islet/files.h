/* Opening and writing worlds: see docs/formats.md. */
#pragma once

#include <islet/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum islet_encoding {
    ISLET_ENCODING_AUTO, /* grey, and an image in colour is an error */
    ISLET_ENCODING_GREY,
    ISLET_ENCODING_TERRAIN_RGB,
    ISLET_ENCODING_TERRARIUM,
} islet_encoding;

/* All but the progress is about heightmaps. */
typedef struct islet_load_desc {
    int size;   /* to resample the longer side to; 0 for one voxel a sample */
    int height; /* to fit the range of heights to; 0 follows the size */
    islet_encoding encoding;
    int raw_width, raw_depth; /* of a .r16 or .raw file; 0 if it is square */
    double sea_level;         /* in the file's units; NaN for the default */
    const char *colormap;     /* an image to colour it from, or NULL */
    islet_progress progress;
    uint64_t reserved[25];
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

/* ---- In memory ---- */

/* [any] As islet_world_load(), from a file's bytes. `name` may be NULL. It goes in messages, and
 * its extension tells the kinds that have no signature: .r16, .raw, .hgt and some .tga. */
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
