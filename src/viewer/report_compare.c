/* Compares two reports by their JSON, so that one from any release will do: whatever either lacks
 * is left out, or said to be unknown. */
#include "viewer/report.h"

#include <ctype.h>

/* What must be the same for two runs to have done the same work. */
static const char *const work_keys[] = {
    "world",      "edits",  "hash",   "materials",     "resolution",  "surface", "quality",
    "target_fps", "frames", "window", "lod",           "wrap",        "fov",     "time",
    "sun",        "fog",    "clouds", "cloud_shadows", "reflections", "grain",   NULL};

/* What did the work, which is usually what a comparison is for. */
static const char *const setup_keys[] = {"renderer", "device", "cpu", "threads", "version", NULL};

/* A number, or an object of numbers. */
static const char *const figure_keys[] = {
    "frame_ms",  "fps",  "one_percent_low_fps",   "stage_ms",    "gpu_ms",  "draw_calls",
    "triangles", "rays", "allocations_per_frame", "generate_ms", "mesh_ms", "peak_rss_mb",
    NULL};

/* One field, as each report has it. Either may be NULL. */
typedef struct field_pair {
    const cJSON *now, *earlier;
} field_pair;

static field_pair pair_at(field_pair objects, const char *key) {
    return (field_pair){cJSON_GetObjectItemCaseSensitive(objects.now, key),
                        cJSON_GetObjectItemCaseSensitive(objects.earlier, key)};
}

static bool is_unknown(field_pair field) {
    return !field.now || !field.earlier;
}

static bool differs(field_pair field) {
    return !is_unknown(field) && !cJSON_Compare(field.now, field.earlier, true);
}

static int count_keys(field_pair reports, const char *const *keys, bool (*test)(field_pair)) {
    int count = 0;
    for (; *keys; keys++)
        count += test(pair_at(reports, *keys));
    return count;
}

/* A figure that is 0 in both, such as a CPU renderer's draw calls, has nothing to compare. */
static bool is_comparable(field_pair figure) {
    double now = cJSON_GetNumberValue(figure.now), earlier = cJSON_GetNumberValue(figure.earlier);
    return isfinite(earlier) && earlier >= 0 && now + earlier > 0;
}

/* Infinite where the earlier one is 0. */
static double ratio_of(field_pair figure) {
    double earlier = figure.earlier->valuedouble;
    return earlier > 0 ? figure.now->valuedouble / earlier : INFINITY;
}

/* ---- As JSON ---- */

static void add_differences(cJSON *list, field_pair reports, const char *const *keys) {
    for (; *keys; keys++) {
        field_pair field = pair_at(reports, *keys);
        if (!differs(field))
            continue;
        cJSON *both = cJSON_AddObjectToObject(list, *keys);
        cJSON_AddItemToObject(both, "earlier", cJSON_Duplicate(field.earlier, true));
        cJSON_AddItemToObject(both, "now", cJSON_Duplicate(field.now, true));
    }
}

/* cJSON writes infinity as null. */
static void add_ratio(cJSON *ratios, field_pair figure) {
    if (is_comparable(figure))
        cJSON_AddNumberToObject(ratios, figure.now->string, round(1000 * ratio_of(figure)) / 1000);
}

static void add_ratios(cJSON *ratios, field_pair reports) {
    for (const char *const *key = figure_keys; *key; key++) {
        field_pair field = pair_at(reports, *key);
        add_ratio(ratios, field);
        if (!cJSON_IsObject(field.now) || !cJSON_IsObject(field.earlier))
            continue;
        cJSON *group = cJSON_AddObjectToObject(ratios, *key);
        for (const cJSON *each = field.now->child; each; each = each->next)
            add_ratio(group, pair_at(field, each->string));
    }
}

cJSON *report_compare(const cJSON *now, const cJSON *earlier) {
    field_pair reports = {now, earlier};
    cJSON *comparison = cJSON_CreateObject();
    bool is_different = count_keys(reports, work_keys, differs) > 0;
    if (is_different || count_keys(reports, work_keys, is_unknown) == 0)
        cJSON_AddBoolToObject(comparison, "same_work", !is_different);
    else
        cJSON_AddNullToObject(comparison, "same_work");
    add_differences(cJSON_AddObjectToObject(comparison, "different_work"), reports, work_keys);
    cJSON *unknown = cJSON_AddArrayToObject(comparison, "unknown_work");
    for (const char *const *key = work_keys; *key; key++)
        if (is_unknown(pair_at(reports, *key)))
            cJSON_AddItemToArray(unknown, cJSON_CreateString(*key));
    add_differences(cJSON_AddObjectToObject(comparison, "different_setup"), reports, setup_keys);
    add_ratios(cJSON_AddObjectToObject(comparison, "ratios"), reports);
    return comparison;
}

/* ---- For a person ---- */

/* A file's text must not drive the terminal. */
static void print_plainly(const char *text) {
    enum { LONGEST = 120 };
    for (int i = 0; text && text[i] && i < LONGEST; i++)
        putchar(iscntrl((unsigned char)text[i]) ? '?' : text[i]);
}

static void print_value(const cJSON *value) {
    char *json = cJSON_PrintUnformatted(value);
    if (cJSON_IsBool(value))
        fputs(cJSON_IsTrue(value) ? "on" : "off", stdout);
    else
        print_plainly(cJSON_IsString(value) ? value->valuestring
                      : cJSON_IsNull(value) ? "none"
                                            : json);
    cJSON_free(json);
}

static void print_differences(field_pair reports, const char *const *keys, const char *heading) {
    if (count_keys(reports, keys, differs) > 0)
        printf("\n%s\n", heading);
    for (; *keys; keys++) {
        field_pair field = pair_at(reports, *keys);
        if (!differs(field))
            continue;
        printf("  %-14s was ", *keys);
        print_value(field.earlier);
        fputs(", is ", stdout);
        print_value(field.now);
        putchar('\n');
    }
}

static void print_ratio(const char *group, field_pair figure) {
    if (!is_comparable(figure))
        return;
    char name[64];
    double now = figure.now->valuedouble, earlier = figure.earlier->valuedouble;
    int decimals = now == floor(now) && earlier == floor(earlier) ? 0 : 2;
    snprintf(name, sizeof name, "%s%s%s", group, *group ? "." : "", figure.now->string);
    printf("  %-22s %11.*f %11.*f", name, decimals, earlier, decimals, now);
    if (isfinite(ratio_of(figure)))
        printf(" %7.2f", ratio_of(figure));
    putchar('\n');
}

static void print_ratios(field_pair reports) {
    printf("  %-22s %11s %11s %7s\n", "", "earlier", "now", "ratio");
    for (const char *const *key = figure_keys; *key; key++) {
        field_pair field = pair_at(reports, *key);
        print_ratio("", field);
        for (const cJSON *each = field.now ? field.now->child : NULL; each; each = each->next)
            print_ratio(*key, pair_at(field, each->string));
    }
}

static void print_unknown(field_pair reports) {
    int unknown = count_keys(reports, work_keys, is_unknown);
    if (unknown == COUNT_OF(work_keys) - 1) {
        puts("\nThe earlier report does not say what it measured, so the work may have differed.");
    } else if (unknown > 0) {
        fputs("\nThe work may have differed in what the earlier report leaves out:", stdout);
        for (const char *const *key = work_keys; *key; key++)
            if (is_unknown(pair_at(reports, *key)))
                printf(" %s%c", *key, --unknown > 0 ? ',' : '.');
        putchar('\n');
    } else if (count_keys(reports, work_keys, differs) == 0) {
        puts("\nThe two runs did the same work.");
    }
}

void report_print_comparison(const cJSON *now, const cJSON *earlier, const char *name) {
    field_pair reports = {now, earlier};
    const char *date = cJSON_GetStringValue(pair_at(reports, "date").earlier);
    fputs("\nCompared with ", stdout);
    print_plainly(name);
    fputs(date ? ", of " : "", stdout);
    print_plainly(date);
    puts(":");
    print_ratios(reports);
    print_differences(reports, setup_keys, "The setup has changed:");
    print_differences(reports, work_keys,
                      "The two runs did different work, so the ratios are not of like with like:");
    print_unknown(reports);
}
