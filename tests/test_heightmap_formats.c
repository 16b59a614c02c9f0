/* The readers, against files that ImageMagick and libtiff write, and other people's. */
#include "support/maps.h"

#include "base/os/file.h"
#include "io/png.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>
#include <unistd.h>

#ifndef _WIN32
#include <sys/wait.h>
#endif

enum { WIDTH = 37, DEPTH = 22 };

/* Lopsided, and from 0 to 255. */
static int pattern(int x, int z) {
    return x == WIDTH - 1 && z == DEPTH - 1 ? 255 : 3 * x + z * z / 3;
}

static void check_pattern(opened_map map, double low, double scale, int tolerance) {
    assert_ok(map.world, map.error);
    assert_int_equal(map.world->size.x, WIDTH);
    assert_int_equal(map.world->size.z, DEPTH);
    assert_between(map.range.min - low, -tolerance, tolerance);
    assert_between(map.range.max - low - 255 * scale, -tolerance, tolerance);
    for (int i = 0; i < WIDTH * DEPTH; i++)
        assert_between(ground_top(map.world, i % WIDTH, i / WIDTH) - 1 -
                           pattern(i % WIDTH, i / WIDTH),
                       -tolerance, tolerance);
    islet_world_destroy(map.world);
}

static void check_refusal(opened_map map, islet_status status, const char *words) {
    assert_null(map.world);
    assert_ok(map.error.status == status && strstr(map.error.message, words), map.error);
}

/* Files end with up to `spare` bytes that nothing needs. */
static void check_truncations(islet_engine *engine, const char *path, size_t spare) {
    uint8_t *bytes;
    size_t size;
    assert_true(file_read(&engine->memory, path, 1 << 20, &bytes, &size, NULL));
    for (size_t length = 0; length + spare < size; length += 1 + length / 16) {
        uint8_t *part = memory_copy(&engine->memory, bytes, length);
        assert_null(open_map_bytes(engine, part, length, path, map_desc(0)).world);
        memory_free(part);
    }
    memory_free(bytes);
}

/* Each pixel is `first` plus `step` times the pattern. */
static void write_png(const char *path, uint32_t first, uint32_t step) {
    uint32_t pixels[WIDTH * DEPTH];
    for (int i = 0; i < WIDTH * DEPTH; i++)
        pixels[i] = first + step * (uint32_t)pattern(i % WIDTH, i / WIDTH);
    assert_true(png_save(&(image){WIDTH, DEPTH, pixels}, path, NULL));
}

#ifndef _WIN32
static bool convert(const char *options) {
    char text[200], *words[20], *rest;
    snprintf(text, sizeof text, "convert formats-source.png %s", options);
    int count = 0, status;
    for (words[0] = strtok_r(text, " ", &rest); words[count];)
        words[++count] = strtok_r(NULL, " ", &rest);
    pid_t child = fork();
    if (child == 0)
        _exit(execvp("convert", words));
    return waitpid(child, &status, 0) == child && status == 0;
}

static void images_of_every_kind_give_the_same_ground(void **state) {
    static const struct {
        const char *options;
        int scale, tolerance;
    } kinds[] = {
        {"-type Grayscale PNG:", 1, 0},
        {"PNG8:", 1, 0},
        {"-interlace PNG PNG32:", 1, 0},
        {"PNG48:", 257, 0},
        {"-depth 16 -evaluate divide 257 -define png:bit-depth=16 -define png:color-type=0 PNG:", 1,
         0},
        {"-quality 100 -type TrueColor JPEG:", 1, 3},
        {"-quality 100 -interlace JPEG JPEG:", 1, 3},
        {"-type TrueColor BMP3:", 1, 0},
        {"-type TrueColorAlpha BMP:", 1, 0},
        {"-treedepth 8 +dither -type Palette -compress None BMP3:", 1, 0},
        {"-treedepth 8 +dither -type Palette -compress RLE BMP:", 1, 0},
        {"-orient TopLeft -type Grayscale TGA:", 1, 0},
        {"-orient TopLeft -type TrueColor -compress RLE TGA:", 1, 0},
        {"-type Grayscale -depth 16 -compress LZW TIFF:", 257, 0},
    };
    write_png("formats-source.png", 0xff000000, 0x010101);
    if (!convert("null:"))
        skip();
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        char options[160];
        snprintf(options, sizeof options, "%sformats.TGA", kinds[i].options);
        assert_true(convert(options));
        check_pattern(open_map_file(*state, "formats.TGA", map_desc(256)), 0, kinds[i].scale,
                      kinds[i].tolerance);
        check_truncations(*state, "formats.TGA", strstr(options, "TIFF") ? 200 : 26);
    }
}
#endif

/* ImageMagick writes neither 4-bit runs nor literal ones. */
static void bmp_runs_of_half_bytes_are_read(void **state) {
    static const uint8_t runs[] = {3, 0x12, 0, 3, 0x30, 0x20, 0, 0, 0, 2, 4, 0, 2, 0x33, 0, 1};
    static const int expected[] = {0, 0, 0, 0, 3, 3, 1, 2, 1, 3, 0, 2};
    uint8_t bmp[70 + sizeof runs] = {
        'B', 'M', [10] = 70, [14] = 40, [18] = 6, [22] = 2, [26] = 1, [28] = 4, [30] = 2};
    for (int i = 0; i < 16; i++)
        bmp[54 + i] = (uint8_t)(i / 4);
    memcpy(bmp + 70, runs, sizeof runs);
    opened_map map = open_map_bytes(*state, bmp, sizeof bmp, "a", map_desc(4));
    assert_ok(map.world, map.error);
    for (int i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(ground_top(map.world, i % 6, i / 6), 1 + expected[i]);
    islet_world_destroy(map.world);
}

static void coded_colours_need_their_encoding(void **state) {
    islet_load_desc desc = map_desc(256);
    write_png("formats.png", 0xff000000 + 100010, 700);
    check_refusal(open_map_file(*state, "formats.png", desc), ISLET_ERROR_CORRUPT, "`encoding`");
    desc.encoding = ISLET_ENCODING_TERRAIN_RGB;
    check_pattern(open_map_file(*state, "formats.png", desc), 1, 70, 0);
    write_png("formats.png", 0xff800180, 64);
    desc.encoding = ISLET_ENCODING_TERRARIUM;
    check_pattern(open_map_file(*state, "formats.png", desc), 1.5, 0.25, 0);
}

static void transparent_pixels_are_voids(void **state) {
    write_png("formats.png", 0x00000000, 0x01010101);
    opened_map map = open_map_file(*state, "formats.png", map_desc(0));
    assert_int_equal(map.range.voids, 2);
    assert_true(map.range.min == 1);
    islet_world_destroy(map.world);
    write_png("formats.png", 0, 0x010101);
    check_refusal(open_map_file(*state, "formats.png", map_desc(0)), ISLET_ERROR_CORRUPT, "void");
}

typedef struct tiff_kind {
    const char *mode;
    int format, bits, compression, predictor;
    bool is_tiled;
    const char *no_data;
} tiff_kind;

static void put_sample(void *block, int i, const tiff_kind *kind, double value) {
    if (kind->bits == 64)
        ((double *)block)[i] = value;
    else if (kind->format == SAMPLEFORMAT_IEEEFP)
        ((float *)block)[i] = (float)value;
    else
        memcpy((char *)block + i * kind->bits / 8, &(int32_t){(int32_t)value}, kind->bits / 8);
}

static void describe_tiff(TIFF *tiff, const tiff_kind *kind) {
    static char name[] = "NoData";
    const TIFFFieldInfo no_data = {42113, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name};
    TIFFMergeFieldInfo(tiff, &no_data, 1);
    if (kind->no_data)
        TIFFSetField(tiff, no_data.field_tag, kind->no_data);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, WIDTH);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, DEPTH);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, kind->bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, kind->format);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, kind->compression);
    if (kind->predictor)
        TIFFSetField(tiff, TIFFTAG_PREDICTOR, kind->predictor);
    TIFFSetField(tiff, kind->is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16);
    if (kind->is_tiled)
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
}

/* The pattern plus `low`, with one void if there is a value for those. */
static void write_tiff(const tiff_kind *kind, int low) {
    TIFF *tiff = TIFFOpen("formats.tif", kind->mode);
    describe_tiff(tiff, kind);
    int across = kind->is_tiled ? 16 : WIDTH, down = kind->is_tiled ? 16 : 1;
    for (int north = 0; north < DEPTH; north += down)
        for (int west = 0; west < WIDTH; west += across) {
            double block[256];
            for (int i = 0; i < across * down; i++)
                put_sample(block, i, kind, low + pattern(west + i % across, north + i / across));
            if (kind->no_data && north == 0 && west == 0)
                put_sample(block, 5, kind, strtod(kind->no_data, NULL));
            assert_true((kind->is_tiled ? TIFFWriteTile(tiff, block, west, north, 0, 0)
                                        : TIFFWriteScanline(tiff, block, north, 0)) > 0);
        }
    TIFFClose(tiff);
}

static void tiffs_of_every_kind_give_the_same_ground(void **state) {
    static const tiff_kind kinds[] = {
        {"wl", SAMPLEFORMAT_UINT, 8, COMPRESSION_PACKBITS, 0, false, NULL},
        {"wb", SAMPLEFORMAT_INT, 8, COMPRESSION_NONE, 0, true, NULL},
        {"wb", SAMPLEFORMAT_INT, 16, COMPRESSION_LZW, 2, false, "-9999"},
        {"w8", SAMPLEFORMAT_UINT, 16, COMPRESSION_ADOBE_DEFLATE, 2, true, "65535"},
        {"wb8", SAMPLEFORMAT_INT, 32, COMPRESSION_NONE, 0, false, " -200 "},
        {"wl", SAMPLEFORMAT_IEEEFP, 32, COMPRESSION_ADOBE_DEFLATE, 3, true, "-3.4e+38"},
        {"wb", SAMPLEFORMAT_IEEEFP, 32, COMPRESSION_LZW, 0, false, "-999.9"},
        {"wl", SAMPLEFORMAT_IEEEFP, 64, COMPRESSION_LZW, 3, true, "nan"},
    };
    islet_load_desc desc = map_desc(256);
    desc.sea_level = -500;
    for (const tiff_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        int low = kind->format == SAMPLEFORMAT_UINT ? 0 : -128;
        write_tiff(kind, low);
        opened_map map = open_map_file(*state, "formats.tif", desc);
        assert_int_equal(map.range.voids, kind->no_data != NULL);
        check_pattern(map, low, 1, kind->no_data != NULL);
        check_truncations(*state, "formats.tif", 100);
    }
}

static void raw_files_and_options_are_checked(void **state) {
    uint16_t samples[WIDTH * DEPTH];
    for (int i = 0; i < WIDTH * DEPTH; i++)
        samples[i] = (uint16_t)(1000 + pattern(i % WIDTH, i / WIDTH));
    islet_load_desc desc = map_desc(256);
    size_t size = sizeof samples;
    check_refusal(open_map_bytes(*state, samples, size, "a.r16", desc), ISLET_ERROR_CORRUPT,
                  "`raw_width`");
    check_refusal(open_map_bytes(*state, samples, size, "a.hgt", desc), ISLET_ERROR_CORRUPT,
                  "1201");
    desc.raw_width = WIDTH;
    desc.raw_depth = DEPTH;
    check_pattern(open_map_bytes(*state, samples, size, "a.RAW", desc), 1000, 1, 0);
    check_refusal(open_map_bytes(*state, samples, size, "a.hgt", desc), ISLET_ERROR_ARGUMENT,
                  "`raw_width`");
    desc.height = ISLET_MAX_HEIGHT + 1;
    check_refusal(open_map_bytes(*state, samples, size, "a.r16", desc), ISLET_ERROR_ARGUMENT,
                  "`height`");
    desc.height = 0;
    desc.encoding = ISLET_ENCODING_TERRARIUM;
    check_refusal(open_map_bytes(*state, samples, size, "a.r16", desc), ISLET_ERROR_ARGUMENT,
                  "`encoding`");
    assert_false(heightmap_recognises((uint8_t *)samples, size, "a.txt"));
}

static void claims_are_checked_before_memory_is_taken(void **state) {
    islet_engine *engine = new_engine(1);
    engine->memory.byte_limit = 1 << 20;
    uint8_t tga[40] = {[2] = 10, [13] = 0x3f, [15] = 0x3f, [16] = 32};
    check_refusal(open_map_bytes(engine, tga, sizeof tga, "a.tga", map_desc(0)),
                  ISLET_ERROR_CORRUPT, "cut short");
    uint8_t bmp[60] = {'B', 'M', [10] = 54, [14] = 40, [20] = 1, [24] = 1, [26] = 1, [28] = 24};
    check_refusal(open_map_bytes(engine, bmp, sizeof bmp, "a", map_desc(0)), ISLET_ERROR_LIMIT,
                  "limit");
    end_engine(engine);
}

static void check_sample(islet_engine *engine, char *row) {
    char *rest, path[1024];
    snprintf(path, sizeof path, "%s/heightmaps/%s", getenv("ISLET_SAMPLES"),
             strtok_r(row, "\t", &rest));
    islet_load_desc desc = map_desc(40);
    desc.square_samples = true;
    if (strcmp(strtok_r(NULL, "\t", &rest), "terrain-rgb") == 0)
        desc.encoding = ISLET_ENCODING_TERRAIN_RGB;
    opened_map map = open_map_file(engine, path, desc);
    assert_ok(map.world, map.error);
    const double facts[] = {map.world->size.x, map.world->size.z, map.range.min, map.range.max,
                            (double)map.range.voids};
    for (int i = 0; i < COUNT_OF(facts); i++)
        assert_between(facts[i] - strtod(strtok_r(NULL, "\tx", &rest), NULL), -0.05, 0.05);
    int x = (int)strtol(rest, &rest, 10), z = (int)strtol(rest + 1, NULL, 10);
    assert_between(map.world->heights[z * map.world->size.x + x], 39.999, 40);
    islet_world_destroy(map.world);
}

static void real_files_agree_with_other_readers(void **state) {
    if (!getenv("ISLET_SAMPLES"))
        skip();
    char line[1024];
    snprintf(line, sizeof line, "%s/heightmaps/expected.tsv", getenv("ISLET_SAMPLES"));
    FILE *table = fopen(line, "r");
    assert_non_null(table);
    int rows = 0;
    while (fgets(line, sizeof line, table))
        if (rows++ > 0)
            check_sample(*state, line);
    fclose(table);
    assert_true(rows > 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
#ifndef _WIN32
        cmocka_unit_test(images_of_every_kind_give_the_same_ground),
#endif
        cmocka_unit_test(bmp_runs_of_half_bytes_are_read),
        cmocka_unit_test(coded_colours_need_their_encoding),
        cmocka_unit_test(transparent_pixels_are_voids),
        cmocka_unit_test(tiffs_of_every_kind_give_the_same_ground),
        cmocka_unit_test(raw_files_and_options_are_checked),
        cmocka_unit_test(claims_are_checked_before_memory_is_taken),
        cmocka_unit_test(real_files_agree_with_other_readers),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
