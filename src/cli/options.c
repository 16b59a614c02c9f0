/* The table of options, and the parser and help that it drives. */
#include "cli/options.h"

#include "base/error.h"
#include "cli/values.h"
#include "io/heightmap/height_file.h"
#include "io/mesh_export/submesh_stream.h"
#include "platform/process.h"
#include "scene/light.h"
#include "terrain/terrain.h"
#include "viewer/clip.h"
#include "viewer/governor.h"

#include <float.h>
#include <string.h>

typedef enum value_kind {
    FLAG,
    TEXT,
    WHOLE,
    DECIMAL,
    ELEVATION,
    CHOICE,
    OVERRIDE, /* a choice of an enum whose first value, 0, is the default and has no name */
    NO_DATA,
    EXAGGERATION,
    HEIGHT_RANGE,
    CROP,
    KEYFRAME,
    TERRAIN,
    QUALITY,
    LOD,
    TOGGLE,
    SWITCH,
    SECONDS,
    SUN,
    BACKDROP,
    RESOLUTION,
    RAW_SIZE,
    CLOCK,
    CAMERA,
    RANGE,
    EDIT_LINE,
    EDIT_FILE
} value_kind;

typedef struct option_spec {
    const char *name, *value_name;
    unsigned commands;
    value_kind kind;
    size_t field;
    const char *help;
    float low, high;
    const char *const *choices;
} option_spec;

enum { ALL = VIEW | RENDER | INFO | BENCH | EXPORT, DRAWING = VIEW | RENDER | BENCH };

static const char *const passes[] = {"colour", "depth", NULL};
static const char *const gravities[] = {"on", "off", "tumble", NULL};
static const char *const switches[] = {"on", "off", NULL};
static const char *const encodings[] = {"grey", "terrain-rgb", "terrarium", NULL};
static const char *const projections[] = {"perspective", "orthographic", NULL};
static const char *const void_uses[] = {"sea", "empty", "fill", NULL};
static const char *const raw_types[] = {"u8", "u16", "i16", "f32", NULL};
static const char *const byte_orders[] = {"little", "big", NULL};
static const char *const origins[] = {"corner", "centre", "file", NULL};
static const char *const axes[] = {"y", "z", NULL};

#define FIELD(name) offsetof(options, name)

/* clang-format off */
static const option_spec specs[] = {
    {"output", "FILE", RENDER | EXPORT | BENCH, TEXT, FIELD(output), .help = "the file to write; its extension gives the format. For a picture, - is stdout"},
    {"seed", "S", ALL, TEXT, FIELD(seed), .help = "a 64-bit number, or any text (default: random)"},
    {"terrain", "NAME", ALL, TERRAIN, FIELD(terrain), .help = "any, for the seed's choice of a biome; or island (default)"},
    {"size", "N", ALL, TEXT, FIELD(size), .help = "the footprint, 16 to 4096 (default 128); resamples a heightmap, to 1 or more"},
    {"height", "N", ALL, TEXT, FIELD(height), .help = "8 to 1024, or from 1 for a heightmap (default: 44, rising with the size to 256)"},
    {"buildings", "on|off", ALL, CHOICE, FIELD(buildings), "off leaves a biome uninhabited", .choices = switches},
    {"roughness", "AMOUNT", ALL, DECIMAL, FIELD(roughness), "of ridges: 0.1 gives meadows, 0.3 alps (default 0.2)", .low = 0, 1},
    {"encoding", "NAME", ALL, OVERRIDE, FIELD(loading.encoding), "of a heightmap: grey, terrain-rgb or terrarium", .choices = encodings},
    {"raw-size", "WxH", ALL, RAW_SIZE, .help = "of a .r16, .r32 or .raw heightmap that is not square"},
    {"raw-type", "TYPE", ALL, OVERRIDE, FIELD(loading.raw_type), "of its samples: u8, u16, i16 or f32 (default: a guess)", .choices = raw_types},
    {"byte-order", "ORDER", ALL, OVERRIDE, FIELD(loading.byte_order), "of its samples: little or big (default: a guess)", .choices = byte_orders},
    {"crop", "X,Y,W,H", ALL, CROP, .help = "a part of a heightmap, in samples from its north-west corner"},
    {"square-samples", NULL, ALL, FLAG, FIELD(loading.square_samples), .help = "a voxel for each sample, whatever their shape on the ground"},
    {"exaggeration", "N", ALL, EXAGGERATION, .help = "of a heightmap's heights; 1 is true scale (default: to suit its size)"},
    {"height-range", "LOW,HIGH", ALL, HEIGHT_RANGE, .help = "the heights at the world's floor and top, so that tiles meet"},
    {"nodata", "VALUE", ALL, NO_DATA, .help = "the sample that means no data, or none (default: the file's, or a guess)"},
    {"voids", "NAME", ALL, OVERRIDE, FIELD(loading.voids), "what samples with no data become: sea, empty or fill (default: a guess)", .choices = void_uses},
    {"keep-outliers", NULL, ALL, FLAG, FIELD(loading.keep_outliers), .help = "keep samples far from all the rest, such as a tower's"},
    {"bare", NULL, ALL, FLAG, FIELD(loading.bare), .help = "put no trees or rocks on a heightmap"},
    {"keyframe", "N", ALL, KEYFRAME, .help = "the frame of a .vox animation, from 0 (default: the first with voxels)"},
    {"sea-level", "LEVEL", ALL, ELEVATION, FIELD(loading.sea_level), .help = "of a heightmap, in the file's own units"},
    {"colormap", "IMAGE", ALL, TEXT, FIELD(loading.colormap), .help = "colours a heightmap"},
    {"resume", NULL, ALL, FLAG, FIELD(resume), .help = "open the world that was last autosaved"},
    {"edit", "LINE", ALL, EDIT_LINE, .help = "such as 'add sphere 64 30 64 8 #ff8800'; may be repeated"},
    {"edits", "FILE", ALL, EDIT_FILE, .help = "a file of edit lines; all edits apply in the order given"},
    {"gravity", "NAME", ALL, CHOICE, FIELD(gravity), "loose pieces tumble, fall straight (on) or float (off)", .choices = gravities},
    {"surface", "NAME", ALL, CHOICE, FIELD(settings.surface), "blocks (default), marching-cubes or dual-contouring", .choices = surface_names},
    {"scale", "UNITS", EXPORT, DECIMAL, FIELD(exporting.scale), "of a mesh, for each voxel (default 1)", .low = MIN_MESH_SCALE, MAX_MESH_SCALE},
    {"up", "y|z", EXPORT, CHOICE, FIELD(up), "a mesh's up axis (default: z for STL, else y)", .choices = axes},
    {"origin", "PLACE", EXPORT, OVERRIDE, FIELD(exporting.origin), "corner (a mesh's default), centre, or file: that of the .vox file it came from", .choices = origins},
    {"tile", "N", EXPORT, WHOLE, FIELD(exporting.tile), "cut a .glb into nodes of N x N voxels, which an engine can cull", .low = SMALLEST_TILE, ISLET_MAX_SIZE},
    {"merge", "on|off", EXPORT, CHOICE, FIELD(merge), "off keeps each face of a block apart", .choices = switches},
    {"bake-ao", NULL, EXPORT, FLAG, FIELD(exporting.bake_ao), .help = "darken a mesh's colours by ambient occlusion"},
    {"sea", NULL, EXPORT, FLAG, FIELD(exporting.sea), .help = "add the water to a mesh"},
    {"colormap-out", "FILE", EXPORT, TEXT, FIELD(exporting.colormap), .help = "a .png of colours, beside a heightmap"},
    {"renderer", "NAME", DRAWING, CHOICE, FIELD(settings.renderer), "auto (default), gl, voxelspace or raytrace", .choices = renderer_names},
    {"wrap", NULL, DRAWING, FLAG, FIELD(settings.wrap), .help = "tile the world without end, in Voxel Space"},
    {"lod", "on|off", DRAWING, LOD, FIELD(settings.lod), .help = "coarser levels in the distance (default: on, but off for render)"},
    {"resolution", "WxH", DRAWING, RESOLUTION, .help = "default 1920x1080; 1280x720 for the window"},
    {"fov", "DEGREES", DRAWING, DECIMAL, FIELD(settings.camera.fov), "the vertical field of view (default 45)", .low = 1, 170},
    {"camera", "EX,EY,EZ,TX,TY,TZ", VIEW | RENDER, CAMERA, .help = "eye and target (default: the whole world)"},
    {"time", "HH:MM", DRAWING, CLOCK, FIELD(settings.hour), .help = "the time of day (default 16:00)"},
    {"seconds", "S", RENDER, SECONDS, FIELD(seconds), .help = "the clock that moves waves, clouds and boats (default 0)"},
    {"fog", "AMOUNT", DRAWING, DECIMAL, FIELD(settings.fog), "0 is clear, 1 the default, 100 the most", .low = 0, 100},
    {"sun", "AZIMUTH,ELEVATION", DRAWING, SUN, FIELD(settings.sun), .help = "in degrees, clockwise from north and up (default: by the time)"},
    {"exposure", "STOPS", DRAWING, DECIMAL, FIELD(settings.exposure), "each doubles the light (default 0)", .low = -MAX_EXPOSURE, MAX_EXPOSURE},
    {"grain", "on|off", DRAWING, TOGGLE, FIELD(settings.grain), .help = "varies each voxel's brightness (default: on, but off for a model)"},
    {"reflections", "on|off", DRAWING, TOGGLE, FIELD(settings.reflections), .help = "of the land, in the sea (default on)"},
    {"clouds", "on|off", DRAWING, SWITCH, FIELD(settings.clouds), .help = "and any snow or ash that falls (default on)"},
    {"cloud-shadows", "on|off", DRAWING, TOGGLE, FIELD(settings.cloud_shadows), .help = "default on"},
    {"pass", "NAME", RENDER, CHOICE, FIELD(pass), "colour (default), or depth: distances as a grey PFM", .choices = passes},
    {"supersample", "N", RENDER, WHOLE, FIELD(supersample), "N x N samples a pixel (default 2; 1 for gl, which multisamples)", .low = 1, ISLET_MAX_SUPERSAMPLE},
    {"samples", "N", RENDER, WHOLE, FIELD(samples), "a path-traced photograph, with N rays a pixel", .low = 1, ISLET_MAX_SAMPLES},
    {"aperture", "VOXELS", RENDER, DECIMAL, FIELD(aperture), "a photograph's lens width: blurs all but the target", .low = 0, 1000},
    {"bounces", "N", VIEW | RENDER, WHOLE, FIELD(settings.bounces), "of a photograph's light (default 4; 0 is direct light only)", .low = 0, ISLET_MAX_BOUNCES},
    {"denoise", "on|off", VIEW | RENDER, TOGGLE, FIELD(settings.denoise), .help = "smooths a photograph's noise (default on)"},
    {"projection", "NAME", RENDER, CHOICE, FIELD(settings.projection), "perspective (default), or orthographic: a photograph, isometric by default", .choices = projections},
    {"backdrop", "NAME", RENDER, BACKDROP, .help = "sky (default); or for a photograph, studio or #rrggbb"},
    {"transparent", NULL, RENDER, FLAG, FIELD(transparent), .help = "leave the backdrop out, but for the shadows on a studio's floor"},
    {"turntable", "N", RENDER, WHOLE, FIELD(turntable), "N frames round the target: a looping .gif or .webp, or FILE-0000.png and on", .low = 1, 100000},
    {"time-lapse", "N", RENDER, WHOLE, FIELD(time_lapse), "N frames through a day, likewise; it can go with a turntable", .low = 1, 100000},
    {"fps", "N", RENDER, WHOLE, FIELD(fps), "of a clip (default 25); it sets waves and boats moving in .png frames too", .low = 1, CLIP_MAX_FPS},
    {"range", "A:B", RENDER, RANGE, FIELD(range), .help = "only frames A to B of the numbered files, both included"},
    {"quality", "LEVEL", VIEW | BENCH, QUALITY, FIELD(settings.quality), .help = "low, medium or high, in place of the governor"},
    {"target-fps", "N", VIEW | BENCH, WHOLE, FIELD(settings.target_fps), "the rate that the governor holds (default 60)", .low = 1, 1000},
    {"governor", NULL, VIEW | BENCH, FLAG, FIELD(governor), .help = "let the governor work during a benchmark"},
    {"bench", NULL, VIEW, FLAG, FIELD(bench), .help = "fly the benchmark path, print the report and end"},
    {"frames", "N", VIEW | BENCH, WHOLE, FIELD(frames), "frames to draw (a benchmark's default is 240)", .low = 1, 10000000},
    {"compare", "FILE", BENCH, TEXT, FIELD(compare), .help = "print the ratios to an earlier report, a .json file"},
    {"json", NULL, INFO | BENCH, FLAG, FIELD(json), .help = "print one JSON object"},
    {"threads", "N", ALL, WHOLE, FIELD(threads), "default: one for each core", .low = 1, ISLET_MAX_THREADS},
    {"verbose", NULL, ALL, FLAG, FIELD(verbose), .help = "say more on stderr"},
    {"help", NULL, ALL, FLAG, FIELD(help), .help = "show this"},
};
/* clang-format on */

enum { SPEC_COUNT = COUNT_OF(specs), FIRST_CODE = 256 };

static bool parse_terrain(const char *text, int *kind, islet_error *error) {
    const char *names[TERRAIN_KINDS + 2] = {[TERRAIN_ANY] = ANY_TERRAIN};
    for (int i = 0; i < TERRAIN_KINDS; i++)
        names[i] = terrain_name((islet_terrain_kind)i);
    return parse_choice(text, names, kind, error);
}

static bool parse_quality(const char *text, int *level, islet_error *error) {
    static const char *const names[] = {"low", "medium", "high", NULL};
    static const int levels[] = {QUALITY_LOW, QUALITY_MEDIUM, QUALITY_HIGH};
    int index;
    if (!parse_choice(text, names, &index, error))
        return false;
    *level = levels[index];
    return true;
}

static bool parse_switch(const char *text, bool *is_on, islet_error *error) {
    int index;
    if (!parse_choice(text, switches, &index, error))
        return false;
    *is_on = index == SWITCH_ON;
    return true;
}

static bool parse_lod(const char *text, islet_lod *lod, islet_error *error) {
    bool is_on;
    if (!parse_switch(text, &is_on, error))
        return false;
    *lod = is_on ? ISLET_LOD_ON : ISLET_LOD_OFF;
    return true;
}

static bool parse_toggle(const char *text, toggle *value, islet_error *error) {
    bool is_on;
    if (!parse_switch(text, &is_on, error))
        return false;
    *value = is_on ? TOGGLE_ON : TOGGLE_OFF;
    return true;
}

static bool parse_raw_size(const char *text, islet_load_desc *desc, islet_error *error) {
    return parse_sides(text, MAX_MAP_SIDE, &desc->raw_width, &desc->raw_depth, error) &&
           check_map_size(desc->raw_width, desc->raw_depth, error);
}

static bool parse_override(const char *text, const char *const *names, int *value,
                           islet_error *error) {
    bool is_named = parse_choice(text, names, value, error);
    *value += is_named;
    return is_named;
}

/* GDAL prints a float's no-data value as large as -3.4e+38, or as nan. */
static bool parse_no_data(const char *text, islet_load_desc *desc, islet_error *error) {
    desc->has_nodata = true;
    desc->nodata = NAN;
    return strcasecmp(text, "none") == 0 || strcasecmp(text, "nan") == 0 ||
           parse_precise(text, DBL_MAX, &desc->nodata, error);
}

static bool parse_exaggeration(const char *text, double *value, islet_error *error) {
    float checked;
    return parse_decimal(text, 0.001f, 10000, &checked, error) &&
           parse_precise(text, 1e6, value, error);
}

static bool parse_height_range(const char *text, double range[2], islet_error *error) {
    return parse_list(text, "LOW,HIGH, such as 0,2500", 2, range, error) &&
           (range[0] < range[1] || fail(error, ISLET_ERROR_ARGUMENT,
                                        "the low height comes first, and the two must differ"));
}

static bool parse_crop(const char *text, int crop[4], islet_error *error) {
    double values[4];
    if (!parse_list(text, "X,Y,W,H, such as 0,0,512,512", 4, values, error))
        return false;
    for (int i = 0; i < 4; i++) {
        if (values[i] != floor(values[i]) || values[i] < (i >= 2) || values[i] > MAX_MAP_SIDE)
            return fail(error, ISLET_ERROR_ARGUMENT,
                        "%c must be a whole number from %d to %d, not %g", "XYWH"[i], i >= 2,
                        MAX_MAP_SIDE, values[i]);
        crop[i] = (int)values[i];
    }
    return true;
}

static bool store(options *out, const option_spec *spec, const char *text, islet_error *error) {
    void *field = (char *)out + spec->field;
    switch (spec->kind) {
    case FLAG:
        *(bool *)field = true;
        return true;
    case TEXT:
        *(const char **)field = text;
        return *text || fail(error, ISLET_ERROR_ARGUMENT, "the value is empty");
    case WHOLE:
        return parse_whole(text, (int)spec->low, (int)spec->high, field, error);
    case DECIMAL:
        return parse_decimal(text, spec->low, spec->high, field, error);
    case ELEVATION:
        return parse_precise(text, LARGEST_HEIGHT, field, error);
    case RAW_SIZE:
        return parse_raw_size(text, &out->loading, error);
    case CHOICE:
        return parse_choice(text, spec->choices, field, error);
    case OVERRIDE:
        return parse_override(text, spec->choices, field, error);
    case NO_DATA:
        return parse_no_data(text, &out->loading, error);
    case EXAGGERATION:
        return parse_exaggeration(text, &out->loading.exaggeration, error);
    case HEIGHT_RANGE:
        return parse_height_range(text, out->loading.height_range, error);
    case CROP:
        return parse_crop(text, out->loading.crop, error);
    case KEYFRAME:
        out->loading.has_keyframe = true;
        return parse_whole(text, 0, INT32_MAX, &out->loading.keyframe, error);
    case TERRAIN:
        return parse_terrain(text, field, error);
    case QUALITY:
        return parse_quality(text, field, error);
    case LOD:
        return parse_lod(text, field, error);
    case TOGGLE:
        return parse_toggle(text, field, error);
    case SWITCH:
        return parse_switch(text, field, error);
    case SECONDS:
        return parse_precise(text, 1e9, field, error);
    case SUN:
        out->settings.has_sun = true;
        return parse_sun(text, field, error);
    case BACKDROP:
        return parse_backdrop(text, &out->settings.backdrop, &out->settings.backdrop_colour, error);
    case RESOLUTION:
        return parse_sides(text, ISLET_MAX_RESOLUTION, &out->settings.width, &out->settings.height,
                           error);
    case CLOCK:
        out->settings.has_hour = true;
        return parse_time(text, field, error);
    case RANGE:
        out->range.given = true;
        return parse_range(text, &out->range.first, &out->range.last, error);
    case EDIT_LINE:
    case EDIT_FILE:
        if (out->edit_source_count == MAX_EDIT_OPTIONS)
            return fail(error, ISLET_ERROR_ARGUMENT, "more than %d edits need a file",
                        MAX_EDIT_OPTIONS);
        out->edit_sources[out->edit_source_count++] = (edit_source){text, spec->kind == EDIT_FILE};
        return true;
    case CAMERA:
        out->settings.has_camera = true;
        return parse_camera(text, &out->settings.camera, error);
    }
    return false;
}

static const option_spec *spec_for(int code) {
    if (code == 'o' || code == 'h')
        return &specs[code == 'o' ? 0 : SPEC_COUNT - 1];
    return &specs[code - FIRST_CODE];
}

/* getopt_long takes any unique prefix, which a later option could make ambiguous under a script. */
static bool is_abbreviated(const char *word, const option_spec *spec) {
    return strncmp(word, "--", 2) == 0 && strcspn(word + 2, "=") != strlen(spec->name);
}

/* `word` is the argument that getopt_long made `code` of. */
static bool take(options *out, unsigned subcommand, int code, const char *word,
                 islet_error *error) {
    if (code == 1) {
        bool first = !out->world;
        out->world = word;
        return first ||
               fail(error, ISLET_ERROR_ARGUMENT, "'%s': only one WORLD can be given", word);
    }
    if (code == ':')
        return fail(error, ISLET_ERROR_ARGUMENT, "%s needs a value", word);
    if (code == '?' || is_abbreviated(word, spec_for(code)))
        return fail(error, ISLET_ERROR_ARGUMENT, "unknown option '%.60s'", word);
    const option_spec *spec = spec_for(code);
    if (!(spec->commands & subcommand))
        return fail(error, ISLET_ERROR_ARGUMENT, "--%s does not go with this command", spec->name);
    out->given[(spec - specs) / 64] |= 1ull << (spec - specs) % 64;
    if (store(out, spec, optarg, error))
        return true;
    error_prefix(error, "--%s", spec->name);
    return false;
}

static options defaults(unsigned subcommand) {
    options out = {
        .terrain = -1,
        .buildings = -1,
        .gravity = -1,
        .roughness = -1,
        .up = -1,
        .loading = islet_load_defaults(),
        .exporting = islet_export_defaults(),
        .settings =
            subcommand == VIEW ? settings_defaults(1280, 720) : settings_defaults(1920, 1080),
    };
    out.rolls_by_default = subcommand == VIEW;
    if (subcommand == RENDER)
        out.settings.lod = ISLET_LOD_OFF;
    return out;
}

const char *options_photograph_flag(const options *given) {
    if (given->settings.projection != ISLET_PERSPECTIVE)
        return "--projection orthographic";
    if (given->settings.backdrop != ISLET_BACKDROP_SKY)
        return "--backdrop";
    return given->samples > 0 ? "--samples" : NULL;
}

static bool take_voxel_space(options *out, islet_error *error) {
    if ((out->settings.renderer != RENDERER_AUTO &&
         out->settings.renderer != RENDERER_VOXELSPACE) ||
        options_photograph_flag(out) || out->settings.surface != ISLET_SURFACE_BLOCKS)
        return fail(error, ISLET_ERROR_ARGUMENT, "--wrap is drawn only by Voxel Space, as blocks");
    out->settings.renderer = RENDERER_VOXELSPACE;
    return true;
}

bool options_parse(options *out, unsigned subcommand, int count, char **arguments,
                   islet_error *error) {
    struct option table[SPEC_COUNT + 1] = {0};
    for (int i = 0; i < SPEC_COUNT; i++)
        table[i] = (struct option){specs[i].name, specs[i].kind != FLAG, NULL, FIRST_CODE + i};
    *out = defaults(subcommand);
    for (;;) {
        int at = optind, code = getopt_long(count, arguments, "-:o:h", table, NULL);
        if (code == -1)
            break;
        if (!take(out, subcommand, code, arguments[at], error))
            return false;
    }
    for (int at = optind; at < count; at++) /* those after "--" */
        if (!take(out, subcommand, 1, arguments[at], error))
            return false;
    return !out->settings.wrap || take_voxel_space(out, error);
}

bool options_has(const options *given, const char *name) {
    _Static_assert(SPEC_COUNT <= 8 * sizeof given->given, "each option has a bit");
    for (int i = 0; i < SPEC_COUNT; i++)
        if (strcmp(specs[i].name, name) == 0)
            return given->given[i / 64] >> i % 64 & 1;
    return false;
}

void options_print_help(unsigned subcommand) {
    for (const option_spec *spec = specs; spec < specs + SPEC_COUNT; spec++) {
        char usage[64];
        const char *letter = spec == spec_for('o') ? "-o, " : spec == spec_for('h') ? "-h, " : "";
        snprintf(usage, sizeof usage, "%s--%s %s", letter, spec->name,
                 spec->value_name ? spec->value_name : "");
        if (!(spec->commands & subcommand))
            continue;
        printf("  %-27s %s", usage, spec->help);
        for (int kind = 1; spec->kind == TERRAIN && kind < TERRAIN_KINDS; kind++)
            printf("%s%s", kind + 1 < TERRAIN_KINDS ? ", " : " or ",
                   terrain_name((islet_terrain_kind)kind));
        putchar('\n');
    }
}

static void replace_all(char *message, size_t size, const char *old, const char *flag) {
    for (char *at = strstr(message, old); at; at = strstr(at, old)) {
        char rest[2 * sizeof(islet_error)];
        snprintf(rest, sizeof rest, "%s", at + strlen(old));
        snprintf(at, size - (size_t)(at - message), "--%s%s", flag, rest);
    }
}

/* Most fields have their flag's name, with underscores for its dashes. */
void options_name_flags(char *message, size_t size) {
    replace_all(message, size, "the export's `colormap`", "colormap-out");
    replace_all(message, size, RAW_SIZE_FIELDS, "raw-size");
    for (const option_spec *spec = specs; spec < specs + SPEC_COUNT; spec++) {
        char field[32];
        snprintf(field, sizeof field, "`%s`", spec->name);
        for (char *dash = strchr(field, '-'); dash; dash = strchr(dash, '-'))
            *dash = '_';
        replace_all(message, size, field, spec->name);
    }
}
