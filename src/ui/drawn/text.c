/* Type: Inter, rasterised by stb_truetype at the size and the third of a pixel where it is shown.
 */
#include "ui/drawn/pen.h"

#include "base/embedded.h"
#include "base/hash.h"

#include <math.h>
#include <stb_truetype.h>
#include <utf8proc.h>

enum { PHASES = 3, LARGEST_GLYPH = 256, SCRATCH_BYTES = 1 << 18, ELLIPSIS = 0x2026 };
enum { FIRST_QUICK = ' ', QUICK_COUNT = '~' - ' ' + 1, UNKNOWN_KERNING = INT16_MIN };

static const float CAPITAL_HEIGHT = 0.727f, LINE_HEIGHT = 1.4f; /* in ems */

/* Looking a pair up in the font is slow, so those of ASCII are kept. */
typedef struct typeface {
    stbtt_fontinfo font;
    float ems_per_unit;
    int16_t advances[QUICK_COUNT], kerning[QUICK_COUNT][QUICK_COUNT];
} typeface;

struct typefaces {
    typeface regular, bold;
    uint8_t coverage[LARGEST_GLYPH * LARGEST_GLYPH];
    size_t scratch_used;
    _Alignas(16) uint8_t scratch[SCRATCH_BYTES];
};

/* stb_truetype's allocator, as third_party/stb_truetype.c sets it. Each glyph starts it afresh. */
void *islet_truetype_alloc(size_t size, void *faces);

void *islet_truetype_alloc(size_t size, void *faces) {
    typefaces *self = faces;
    size = (size + 15) / 16 * 16;
    if (size > SCRATCH_BYTES - self->scratch_used)
        return NULL;
    self->scratch_used += size;
    return self->scratch + self->scratch_used - size;
}

static int advance_in_units(const typeface *face, int32_t character) {
    int advance;
    stbtt_GetCodepointHMetrics(&face->font, character, &advance, NULL);
    return advance;
}

static void open_typeface(typefaces *all, typeface *face, const char *name) {
    stbtt_InitFont(&face->font, embedded_find(embedded_ui_files, name).bytes, 0);
    face->font.userdata = all;
    face->ems_per_unit = stbtt_ScaleForMappingEmToPixels(&face->font, 1);
    for (int i = 0; i < QUICK_COUNT; i++) {
        face->advances[i] = (int16_t)advance_in_units(face, FIRST_QUICK + i);
        for (int next = 0; next < QUICK_COUNT; next++)
            face->kerning[i][next] = UNKNOWN_KERNING;
    }
}

typefaces *typefaces_create(allocator *memory) {
    typefaces *self = memory_alloc_sparse(memory, 1, sizeof(typefaces));
    if (self) {
        open_typeface(self, &self->regular, "Inter-Regular.otf");
        open_typeface(self, &self->bold, "Inter-SemiBold.otf");
    }
    return self;
}

static typeface *face_of(const pen *self, text_style style) {
    return style.is_bold ? &self->faces->bold : &self->faces->regular;
}

/* ---- Measuring ---- */

static bool is_quick(int32_t character) {
    return character >= FIRST_QUICK && character < FIRST_QUICK + QUICK_COUNT;
}

static bool takes_digit_width(text_style style, int32_t character) {
    return style.is_tabular && character >= '0' && character <= '9';
}

float pen_advance(const pen *self, text_style style, int32_t character, int32_t next) {
    typeface *face = face_of(self, style);
    if (takes_digit_width(style, character))
        character = '0';
    int units = is_quick(character) ? face->advances[character - FIRST_QUICK]
                                    : advance_in_units(face, character);
    if (is_quick(character) && is_quick(next) && !style.is_tabular) {
        int16_t *kerning = &face->kerning[character - FIRST_QUICK][next - FIRST_QUICK];
        if (*kerning == UNKNOWN_KERNING)
            *kerning = (int16_t)stbtt_GetCodepointKernAdvance(&face->font, character, next);
        units += *kerning;
    }
    return (float)units * face->ems_per_unit * style.size;
}

/* Takes a character off the front. A byte that is no UTF-8 shows as a question mark. */
static int32_t take_character(const char **text) {
    utf8proc_int32_t character;
    utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)*text, -1, &character);
    *text += length > 0 ? length : 1;
    return length <= 0 ? '?' : max_int(character, ' ');
}

/* As much of a text as fits a width. */
typedef struct text_run {
    const char *start, *end;
    float width;
} text_run;

static text_run fit(const pen *self, text_style style, const char *text, float width) {
    text_run run = {text, text, 0};
    while (*text && *text != '\n') {
        int32_t character = take_character(&text);
        float advance = pen_advance(self, style, character, *text);
        if (run.width + advance > width + 0.01f && run.end > run.start)
            break;
        run = (text_run){run.start, text, run.width + advance};
    }
    return run;
}

float pen_measure(const pen *self, text_style style, const char *text) {
    return fit(self, style, text, INFINITY).width;
}

/* ---- Drawing ---- */

/* Light type on a dark ground looks thin when it is blended in sRGB, so its edges are lifted. */
static uint32_t ink_of(uint8_t coverage) {
    return (uint32_t)(255 * powf((float)coverage / 255, 0.75f) + 0.5f) << 24 | 0xffffff;
}

static const atlas_entry *add_glyph(pen *self, text_style style, int32_t character, int phase,
                                    uint64_t key) {
    const typeface *face = face_of(self, style);
    float scale = face->ems_per_unit * style.size * self->scale, shift = (float)phase / PHASES;
    int left, top, right, foot;
    stbtt_GetCodepointBitmapBoxSubpixel(&face->font, character, scale, scale, shift, 0, &left, &top,
                                        &right, &foot);
    int width = min_int(right - left, LARGEST_GLYPH), height = min_int(foot - top, LARGEST_GLYPH);
    atlas_entry *entry = atlas_add(&self->atlas, key, width, height);
    if (!entry)
        return NULL;
    entry->left = left;
    entry->top = top;
    uint8_t *coverage = self->faces->coverage;
    memset(coverage, 0, (size_t)width * (size_t)height);
    self->faces->scratch_used = 0;
    stbtt_MakeCodepointBitmapSubpixel(&face->font, coverage, width, height, width, scale, scale,
                                      shift, 0, character);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            atlas_row(&self->atlas, entry, y)[x] = ink_of(coverage[y * width + x]);
    return entry;
}

static void draw_glyph(pen *self, text_style style, ui_point at, int32_t character) {
    if (takes_digit_width(style, character)) {
        text_style natural = {style.size, style.is_bold, 0, false};
        at.x += (pen_advance(self, style, '0', 0) - pen_advance(self, natural, character, 0)) / 2;
    }
    float thirds = roundf(at.x * self->scale * PHASES), x = floorf(thirds / PHASES);
    int phase = (int)(thirds - x * PHASES);
    uint64_t key = hash_add(hash_add(style.is_bold, (uint64_t)(64 * style.size * self->scale)),
                            (uint64_t)character * PHASES + (uint64_t)phase);
    const atlas_entry *entry = atlas_find(&self->atlas, key);
    if (!entry)
        entry = add_glyph(self, style, character, phase, key);
    int baseline = (int)roundf((at.y + CAPITAL_HEIGHT * style.size / 2) * self->scale);
    if (entry)
        overlay_add(self->list, atlas_tile(entry, (int)x + entry->left, baseline + entry->top, 0,
                                           style.colour));
}

static void draw_run(pen *self, text_style style, ui_point at, text_run run) {
    for (const char *text = run.start; style.colour != 0 && text < run.end;) {
        int32_t character = take_character(&text);
        draw_glyph(self, style, at, character);
        at.x += pen_advance(self, style, character, *text);
    }
}

void pen_text(pen *self, text_style style, ui_point at, const char *text) {
    draw_run(self, style, at, fit(self, style, text, INFINITY));
}

void pen_label(pen *self, text_style style, ui_box box, float align, const char *text) {
    text_run run = fit(self, style, text, box.width);
    float ending = *run.end ? pen_advance(self, style, ELLIPSIS, 0) : 0;
    if (ending > 0)
        run = fit(self, style, text, box.width - ending);
    ui_point at = {box.x + align * (box.width - run.width - ending), box.y + box.height / 2};
    draw_run(self, style, at, run);
    if (ending > 0)
        draw_glyph(self, style, (ui_point){at.x + run.width, at.y}, ELLIPSIS);
}

/* A word that is longer than the line, such as a path, breaks anywhere. */
static text_run take_line(const pen *self, text_style style, const char **text, float width) {
    text_run line = fit(self, style, *text, width);
    const char *space = line.end;
    while (*space && *space != '\n' && *space != ' ' && space > line.start)
        space--;
    if (space > line.start)
        line.end = space;
    line.width = 0;
    for (const char *at = line.start; at < line.end;) {
        int32_t character = take_character(&at);
        line.width += pen_advance(self, style, character, *at);
    }
    *text = line.end + (*line.end == ' ' || *line.end == '\n');
    return line;
}

float pen_paragraph(pen *self, text_style style, ui_box box, float align, const char *text) {
    float height = 0, leading = roundf(LINE_HEIGHT * style.size);
    for (; *text; height += leading) {
        text_run line = take_line(self, style, &text, box.width);
        ui_point at = {box.x + align * (box.width - line.width), box.y + height + leading / 2};
        draw_run(self, style, at, line);
    }
    return height;
}
