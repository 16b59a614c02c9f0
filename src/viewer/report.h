/* A finished benchmark as a file, and its comparison with an earlier one. docs/benchmark.md has the
 * formats. A page has none of the files whose names start with "report". */
#pragma once

#include "base/os/file.h"
#include "viewer/benchmark.h"

#include <cjson/cJSON.h>

/* ---- report.c ---- */

/* Whether the name ends in the extension of a format. */
bool report_check_name(const char *path, islet_error *error);

/* In the format that the name picks. JSON also gets the comparison with `earlier`, unless that is
 * NULL. */
bool report_save(const benchmark *run, const cJSON *earlier, islet_engine *engine, const char *path,
                 islet_error *error);

/* ---- report_json.c. Each returns NULL on failure, and else something for cJSON_Delete(). ---- */

/* `earlier` may be NULL. */
cJSON *report_json(const benchmark *run, const cJSON *earlier);

/* A report of any release. */
cJSON *report_read(allocator *memory, const char *path, islet_error *error);

/* ---- report_compare.c ---- */

/* The ratios of one report's figures to an earlier one's, and how their work differed. NULL when
 * out of memory. */
cJSON *report_compare(const cJSON *now, const cJSON *earlier);

/* The same for a person, to stdout. `name` is the earlier one's. */
void report_print_comparison(const cJSON *now, const cJSON *earlier, const char *name);

/* ---- report_picture.c ---- */

/* The graph with its figures. Free the picture whatever the result. */
bool report_paint(const benchmark *run, islet_engine *engine, image *picture, islet_error *error);
