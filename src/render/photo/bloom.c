/* Halves the bright light down a pyramid, then adds the levels back up it. The sum of those blurs
 * has a tight core and a long skirt, as a lens's glare does. */
#include "render/photo/bloom.h"

enum { MAX_CELLS = 384 }; /* along the longer side */

/* The share of the bright light that each level spreads. */
static const float LEVEL_SHARE = 0.02f;

bool bloom_resize(bloom *self, allocator *memory, int width, int height) {
    self->cell_side = divide_up(max_int(width, height), MAX_CELLS);
    for (int i = 0; i < BLOOM_LEVELS; i++) {
        bloom_level *level = &self->levels[i];
        level->width = divide_up(width, self->cell_side << i);
        level->height = divide_up(height, self->cell_side << i);
        if (!RESERVE(memory, level->cells, (size_t)(level->width * level->height)))
            return false;
    }
    return true;
}

void bloom_free(bloom *self) {
    for (int i = 0; i < BLOOM_LEVELS; i++)
        memory_free(self->levels[i].cells);
    *self = (bloom){0};
}

static vec3s cell_at(const bloom_level *level, int x, int y) {
    return level->cells[clamp_int(y, 0, level->height - 1) * level->width +
                        clamp_int(x, 0, level->width - 1)];
}

/* Bilinear. The middle of the first cell is at 0.5. */
static vec3s between_cells(const bloom_level *level, float x, float y) {
    int left = floor_to_int(x - 0.5f), top = floor_to_int(y - 0.5f);
    float across = x - 0.5f - (float)left, down = y - 0.5f - (float)top;
    return glms_vec3_lerp(
        glms_vec3_lerp(cell_at(level, left, top), cell_at(level, left + 1, top), across),
        glms_vec3_lerp(cell_at(level, left, top + 1), cell_at(level, left + 1, top + 1), across),
        down);
}

/* The mean of four bilinear samples, each `reach` off along both axes. */
static vec3s blurred_at(const bloom_level *level, float x, float y, float reach) {
    vec3s sum = {0};
    for (int i = 0; i < 4; i++)
        sum = glms_vec3_add(sum, between_cells(level, i & 1 ? x + reach : x - reach,
                                               i & 2 ? y + reach : y - reach));
    return glms_vec3_scale(sum, 0.25f);
}

static void halve(const bloom_level *fine, bloom_level *coarse) {
    for (int y = 0; y < coarse->height; y++)
        for (int x = 0; x < coarse->width; x++)
            coarse->cells[y * coarse->width + x] =
                blurred_at(fine, (float)(2 * x + 1), (float)(2 * y + 1), 0.75f);
}

static void add_doubled(const bloom_level *coarse, bloom_level *fine, float own_share) {
    for (int y = 0; y < fine->height; y++)
        for (int x = 0; x < fine->width; x++) {
            vec3s *own = &fine->cells[y * fine->width + x];
            float across = ((float)x + 0.5f) / 2, down = ((float)y + 0.5f) / 2;
            *own = vec3_muladd(own_share > 0 ? blurred_at(coarse, across, down, 0.5f)
                                             : between_cells(coarse, across, down),
                               *own, own_share);
        }
}

/* Level 0 adds nothing of its own, or its cells would show. */
void bloom_spread(bloom *self) {
    bloom_level *levels = self->levels;
    self->is_lit = false;
    for (int i = 0; i < levels->width * levels->height && !self->is_lit; i++)
        self->is_lit = glms_vec3_max(levels->cells[i]) > 0;
    for (int i = 1; self->is_lit && i < BLOOM_LEVELS; i++)
        halve(&levels[i - 1], &levels[i]);
    for (int i = BLOOM_LEVELS - 1; self->is_lit && i > 0; i--)
        add_doubled(&levels[i], &levels[i - 1], i > 1 ? 1 : 0);
}

/* A screen blend in linear light, which nears white and never passes it. */
void bloom_paint(const bloom *self, int y, int width, uint32_t *pixels) {
    float scale = 1 / (float)self->cell_side;
    for (int x = 0; self->is_lit && x < width; x++) {
        vec3s glare =
            between_cells(self->levels, ((float)x + 0.5f) * scale, ((float)y + 0.5f) * scale);
        uint32_t colour = 0, opacity = pixels[x] >> 24;
        for (int i = 0; i < 3; i++) {
            int shift = 16 - 8 * i;
            float own = (float)(pixels[x] >> shift & 255), added = LEVEL_SHARE * glare.raw[i];
            uint32_t byte =
                (uint32_t)(sqrtf(mix(own * own, 255 * 255, added / (1 + added))) + 0.5f);
            colour |= byte << shift;
            opacity = byte > opacity ? byte : opacity;
        }
        pixels[x] = opacity << 24 | colour;
    }
}
