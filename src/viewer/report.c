/* The table of a report's formats, and the one that is a row for each frame. */
#include "viewer/report.h"

#include "io/png.h"
#include "viewer/governor.h"

#include <inttypes.h>

typedef struct report_contents {
    const benchmark *run;
    const cJSON *earlier;
    islet_engine *engine;
} report_contents;

static bool write_json(const report_contents *what, output_file *file, islet_error *error) {
    cJSON *object = report_json(what->run, what->earlier);
    char *text = object ? cJSON_Print(object) : NULL;
    bool has_text = text != NULL;
    if (has_text)
        fprintf(file->stream, "%s\n", text);
    cJSON_free(text);
    cJSON_Delete(object);
    return has_text || fail_memory(error, "JSON");
}

static void write_row(FILE *stream, int number, const frame_sample *frame) {
    quality level = quality_at(frame->level);
    fprintf(stream, "%d,%.3f,", number, frame->ms);
    for (int stage = 0; stage < FRAME_STAGES; stage++)
        fprintf(stream, "%.3f,", frame->stage_ms[stage]);
    if (frame->gpu_ms > 0)
        fprintf(stream, "%.3f", frame->gpu_ms);
    fprintf(stream, ",%s,%.2f,%d,%" PRIu64 ",%" PRIu64 ",%" PRIu64 "\n", level.name, level.scale,
            frame->drawn.draw_calls, frame->drawn.triangles, frame->drawn.rays, frame->allocations);
}

static bool write_csv(const report_contents *what, output_file *file, islet_error *error) {
    (void)error; /* committing the file tells of any write that failed */
    fputs("frame,frame_ms,", file->stream);
    for (int stage = 0; stage < FRAME_STAGES; stage++)
        fprintf(file->stream, "%s_ms,", stage_descriptions[stage].name);
    fputs("gpu_ms,quality,scale,draw_calls,triangles,rays,allocations\n", file->stream);
    for (int i = 0; i < what->run->count; i++)
        write_row(file->stream, i + 1, &what->run->frames[i]);
    return true;
}

static bool write_png(const report_contents *what, output_file *file, islet_error *error) {
    image picture = {0};
    bool written = report_paint(what->run, what->engine, &picture, error);
    if (written) {
        png_rows rows = png_rows_of(&picture);
        written = png_write(&rows, file, (progress_span){0}, error);
    }
    image_free(&picture);
    return written;
}

typedef struct report_format {
    const char *extension;
    bool (*write)(const report_contents *what, output_file *file, islet_error *error);
} report_format;

static const report_format *format_for(const char *path, islet_error *error) {
    static const report_format formats[] = {
        {".json", write_json}, {".csv", write_csv}, {".png", write_png}};
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (path_ends_in(path, formats[i].extension))
            return &formats[i];
    error_set(error, ISLET_ERROR_ARGUMENT, "%s: a report is written as .json, .csv or .png", path);
    return NULL;
}

bool report_check_name(const char *path, islet_error *error) {
    return format_for(path, error) != NULL;
}

bool report_save(const benchmark *run, const cJSON *earlier, islet_engine *engine, const char *path,
                 islet_error *error) {
    const report_format *format = format_for(path, error);
    output_file file;
    if (!format || !output_open(&file, path, error))
        return false;
    report_contents what = {run, earlier, engine};
    return output_close(&file, format->write(&what, &file, error), error);
}
