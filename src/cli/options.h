/* The command line, parsed. */
#pragma once

#include "terrain/terrain.h"
#include "viewer/viewer.h"

enum { EXIT_USAGE = 2 };

/* As bits, so that an option can name the commands that take it. */
enum { VIEW = 1, RENDER = 2, INFO = 4, BENCH = 8, EXPORT = 16 };

enum { SWITCH_ON, SWITCH_OFF };
enum { TERRAIN_ANY = TERRAIN_KINDS };

enum { PASS_COLOUR, PASS_DEPTH };

typedef struct edit_source {
    const char *text;
    bool is_path;
} edit_source;

enum { MAX_EDIT_OPTIONS = 4096 };

typedef struct frame_range {
    int first, last;
    bool given;
} frame_range;

typedef struct options {
    const char *world, *seed, *output, *compare;
    const char *size, *height; /* parsed once the kind of world, and so their range, is known */
    int terrain;               /* a kind, TERRAIN_ANY, or -1 where not given */
    bool rolls_by_default;     /* with no world given, it is of any biome */
    int buildings;             /* a switch, or -1 */
    int pass;                  /* PASS_COLOUR or PASS_DEPTH */
    settings settings;
    int threads, frames, samples, turntable, time_lapse;
    int fps; /* 0 where not given */
    double seconds;
    int supersample; /* 0 where not given */
    float aperture;
    float roughness;         /* -1 where not given */
    int gravity;             /* an islet_gravity, or -1 */
    int merge;               /* a switch */
    int up;                  /* into its names; -1 where not given */
    islet_load_desc loading; /* those of its fields that an option sets directly */
    islet_export_desc exporting;
    bool resume;
    path_buffer resumed; /* the autosave that it finds */
    frame_range range;
    edit_source edit_sources[MAX_EDIT_OPTIONS];
    int edit_source_count;
    islet_edit_list *edits; /* read from those once there is an engine */
    uint64_t given[2];      /* a bit for each option that is on the command line */
    bool transparent, json, bench, governor, verbose, help;
} options;

/* `arguments[0]` is the command's name. Any failure is wrong usage. */
bool options_parse(options *out, unsigned subcommand, int count, char **arguments,
                   islet_error *error);
void options_print_help(unsigned subcommand);

/* Whether the option of this name, without its dashes, is on the command line. */
bool options_has(const options *given, const char *name);

/* An option that makes the picture a photograph; NULL if none does. */
const char *options_photograph_flag(const options *given);

/* The library's messages name the fields of its structs, such as `bake_ao`. This changes each to
 * the flag that sets it. */
void options_name_flags(char *message, size_t size);
