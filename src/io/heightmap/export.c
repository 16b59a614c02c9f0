/* Writing a world as seen from above: its heights, and their colours. */
#include "io/heightmap/heightmap.h"

#include "base/os/file.h"
#include "base/path.h"
#include "io/heightmap/fit.h"
#include "io/png.h"
#include "io/writer.h"
#include "world/world.h"

typedef struct overhead {
    const islet_world *world;
    uint16_t *tops; /* one row of each */
    char *heights;
    uint32_t *colours;
} overhead;

/* Of the 32 columns from `west`. */
static void find_tops(const overhead *view, int west, int z) {
    const islet_world *world = view->world;
    uint32_t open = bit_run(0, min_int(CHUNK_SIDE, world->size.x - west));
    for (int y = world->size.y - 1; y >= 0 && open; y--) {
        const chunk *part = world_chunk(world, chunk_holding(CELL(west, y, z)));
        uint32_t found = chunk_row(part, y & CHUNK_MASK, z & CHUNK_MASK) & open;
        FOR_EACH_BIT (x, found)
            view->tops[west + x] = (uint16_t)(y + 1);
        open &= ~found;
    }
    FOR_EACH_BIT (x, open)
        view->tops[west + x] = 0;
}

static void survey_row(const overhead *view, int z) {
    for (int west = 0; west < view->world->size.x; west += CHUNK_SIDE)
        find_tops(view, west, z);
}

static const void *height_row(const void *context, int z) {
    const overhead *view = context;
    int layer = layer_units(view->world->size.y);
    survey_row(view, z);
    for (int x = 0; x < view->world->size.x; x++)
        put_little_endian(view->heights + 2 * x, (uint16_t)(view->tops[x] * layer), 2);
    return view->heights;
}

static const void *colour_row(const void *context, int z) {
    const overhead *view = context;
    survey_row(view, z);
    for (int x = 0; x < view->world->size.x; x++)
        view->colours[x] = islet_world_colour(view->world, x, view->tops[x] - 1, z);
    return view->colours;
}

static bool write_heights(const overhead *view, output_file *file, progress_span progress,
                          islet_error *error) {
    cell size = view->world->size;
    if (path_ends_in(file->path, ".png"))
        return png_write(&(png_rows){size.x, size.z, PNG_GREY_16, height_row, view}, file, progress,
                         error);
    for (int z = 0; z < size.z && !ferror(file->stream); z++) {
        fwrite(height_row(view, z), 2, (size_t)size.x, file->stream);
        if (!progress_report(progress, (uint64_t)z + 1, (uint64_t)size.z))
            return false;
    }
    return true;
}

static bool write_alone(const overhead *view, const char *path, task *work, islet_error *error) {
    output_file heights;
    return output_open(&heights, path, error) &&
           output_close(&heights, write_heights(view, &heights, progress_of(work), error), error);
}

static bool write_with_colours(const overhead *view, const char *path, const char *colormap_path,
                               task *work, islet_error *error) {
    png_rows rows = {view->world->size.x, view->world->size.z, PNG_OPAQUE, colour_row, view};
    output_file heights, colours;
    if (!output_pair_open(&heights, path, &colours, colormap_path, error))
        return false;
    progress_span rest = progress_of(work), first = progress_take(&rest, 0.4f);
    bool whole =
        write_heights(view, &heights, first, error) && png_write(&rows, &colours, rest, error);
    return output_pair_close(&heights, &colours, whole, error);
}

bool heightmap_check_paths(const char *path, const char *colormap_path, islet_error *error) {
    if (colormap_path && !path_ends_in(colormap_path, ".png"))
        return fail(error, ISLET_ERROR_ARGUMENT, "%s: the export's `colormap` writes .png",
                    colormap_path);
    return !colormap_path || !file_is_same(path, colormap_path) ||
           fail(error, ISLET_ERROR_ARGUMENT,
                "%s: the export's `colormap` names the heightmap itself", path);
}

static void explain(const islet_world *world, const char *path, note *remarks) {
    char raw_size[40] = "";
    if (!path_ends_in(path, ".png") && world->size.x != world->size.z)
        snprintf(raw_size, sizeof raw_size, " " RAW_SIZE_FIELDS " %dx%d", world->size.x,
                 world->size.z);
    note_add(remarks, "a voxel is %d of 65535; to open it at the same scale, give `height` %d%s",
             layer_units(world->size.y), world->size.y, raw_size);
}

bool heightmap_save(const islet_world *world, const islet_export_desc *desc, const char *path,
                    task *work, islet_error *error) {
    uint16_t tops[ISLET_MAX_SIZE] = {0};
    char heights[2 * ISLET_MAX_SIZE];
    uint32_t colours[ISLET_MAX_SIZE];
    overhead view = {world, tops, heights, colours};
    if (!(desc->colormap ? write_with_colours(&view, path, desc->colormap, work, error)
                         : write_alone(&view, path, work, error)))
        return false;
    explain(world, path, desc->note);
    return true;
}
