/* TIFF heightmaps that GDAL writes, against what GDAL reads from them. */
#include "support/support.h"

#include "base/os/file.h"
#include "io/load.h"

#include <math.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <tiffio.h>
#include <unistd.h>

enum { WIDTH = 300, DEPTH = 210, AREA = WIDTH * DEPTH };

/* ---- Making files ---- */

PRINTF_LIKE(1) static void shell(const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    int status = -1;
    pid_t child = fork();
    if (child == 0)
        _exit(execlp("sh", "sh", "-c", line, (char *)NULL));
    if (waitpid(child, &status, 0) != child || status != 0)
        give_up("a command", line);
}

static void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    fclose(file);
}

static void write_text(const char *path, const char *text) {
    write_file(path, text, strlen(text));
}

/* Lopsided, and from 1 to 250. */
static int pattern(int x, int z) {
    return 1 + x / 2 + z * z / 480 + (x * 7 + z * 3) % 9;
}

/* The bands of source.bsq. */
static float source_band(int band, int x, int z) {
    bool is_hidden = x + 2 * z < 150 || (x > 200 && x < 204);
    int code = 100000 + 37 * pattern(x, z);
    const int bands[] = {pattern(x, z), is_hidden ? 0 : 255, is_hidden ? 0 : pattern(x, z),
                         code >> 16,    code >> 8 & 255,     code & 255};
    return (float)bands[band];
}

#define HEIGHTS "-b 1 "
#define WITH_HOLES "-b 3 "
#define TERRAIN_RGB "-b 4 -b 5 -b 6 -ot Byte "
#define TILES "-co TILED=YES -co BLOCKXSIZE=128 -co BLOCKYSIZE=64 "
#define SMALL_TILES "-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=32 "
#define CORNERS "-a_ullr 5000 9100 8000 7000 "
#define UTM "-a_srs EPSG:32632 " CORNERS

static int start(void **state) {
    static float samples[6 * AREA];
    enter_scratch_folder();
    for (int i = 0; i < COUNT_OF(samples); i++)
        samples[i] = source_band(i / AREA, i % WIDTH, i % AREA / WIDTH);
    write_file("source.bsq", samples, sizeof samples);
    write_text("source.hdr", "ENVI\nsamples = 300\nlines = 210\nbands = 6\ndata type = 4\n"
                             "interleave = bsq\nbyte order = 0\n");
    return engine_open(state);
}

static void make_tiff(const char *options) {
    shell("rm -f map.*; gdal_translate -q %s source.bsq map.tif", options);
}

/* ---- Reading them ---- */

typedef struct opened {
    islet_world *world;
    islet_load_report report;
    islet_error error;
} opened;

static islet_load_desc plain_desc(void) {
    islet_load_desc desc = islet_load_defaults();
    desc.height = 64;
    desc.bare = desc.keep_outliers = true;
    desc.sea_level = -1000;
    return desc;
}

static opened try_map(islet_engine *engine, const char *path, islet_load_desc desc) {
    opened map = {0};
    desc.report = &map.report;
    map.world = islet_world_load(engine, path, &desc, &map.error);
    return map;
}

static opened open_map(islet_engine *engine, islet_load_desc desc) {
    opened map = try_map(engine, "map.tif", desc);
    assert_ok(map.world, map.error);
    return map;
}

static islet_load_report report_of(islet_engine *engine, islet_load_desc desc) {
    opened map = open_map(engine, desc);
    islet_world_destroy(map.world);
    return map.report;
}

static void check_refusal(islet_engine *engine, islet_load_desc desc, islet_status status,
                          const char *words) {
    opened map = try_map(engine, "map.tif", desc);
    assert_fails(map.world, map.error, status, words);
}

/* Heights by rows, with NaN for a void. */
typedef struct answer {
    double heights[AREA];
    int count, lowest, highest, voids;
} answer;

static void summarise(answer *right) {
    right->lowest = right->highest = -1;
    right->voids = 0;
    for (int i = 0; i < right->count; i++) {
        right->voids += isnan(right->heights[i]) != 0;
        if (right->lowest < 0 || isnan(right->heights[right->lowest]))
            right->lowest = right->highest = i;
        right->lowest = right->heights[i] < right->heights[right->lowest] ? i : right->lowest;
        right->highest = right->heights[i] > right->heights[right->highest] ? i : right->highest;
    }
}

/* GDAL's first band of a file, scaled, and with its mask as voids. */
static const answer *ask_gdal(const char *path, const char *options) {
    static answer right;
    static double bands[2 * AREA];
    shell("gdal_translate -q -b 1 -b mask -unscale -ot Float64 -of ENVI -co INTERLEAVE=BSQ %s %s "
          "answer.bin",
          options, path);
    FILE *file = fopen("answer.bin", "rb");
    assert_non_null(file);
    right.count = (int)fread(bands, sizeof *bands, COUNT_OF(bands), file) / 2;
    fclose(file);
    for (int i = 0; i < right.count; i++)
        right.heights[i] = bands[right.count + i] > 0 ? bands[i] : (double)NAN;
    summarise(&right);
    return &right;
}

static const answer *by_formula(double scale) {
    static answer right = {.count = AREA};
    for (int i = 0; i < AREA; i++)
        right.heights[i] = scale * pattern(i % WIDTH, i / WIDTH);
    summarise(&right);
    return &right;
}

/* Each column must stand where its height does, between the lowest and the highest. */
static void check_ground(const islet_world *world, const answer *right, double tolerance) {
    assert_int_equal(world->size.x * world->size.z, right->count);
    double floor = (double)world->heights[right->lowest], low = right->heights[right->lowest];
    double rise = (double)world->heights[right->highest] - floor;
    double range = right->heights[right->highest] - low;
    assert_true(rise > 2);
    for (int i = 0; i < right->count; i++)
        if (!isnan(right->heights[i]))
            assert_between(((double)world->heights[i] - floor) / rise -
                               (right->heights[i] - low) / range,
                           -tolerance, tolerance);
}

static islet_load_report check_map(islet_engine *engine, islet_load_desc desc,
                                   const answer *right) {
    opened map = open_map(engine, desc);
    assert_int_equal(map.report.voids, right->voids);
    assert_between(map.report.min - right->heights[right->lowest], -1e-4, 1e-4);
    assert_between(map.report.max - right->heights[right->highest], -1e-4, 1e-4);
    check_ground(map.world, right, 1e-4);
    islet_world_destroy(map.world);
    return map.report;
}

/* ---- Samples and voids ---- */

static void every_layout_reads_as_in_gdal(void **state) {
    static const char *const kinds[] = {
        HEIGHTS "-scale 0 250 -3.7 811.3 -co NBITS=16 -co COMPRESS=DEFLATE -co PREDICTOR=3",
        HEIGHTS "-ot UInt16 -scale 0 250 0 4000 -co NBITS=12 " SMALL_TILES,
        HEIGHTS "-ot Int64 -scale 0 250 -500 500 -co BIGTIFF=YES -co ENDIANNESS=BIG",
        HEIGHTS "-ot Float64 -co COMPRESS=ZSTD " TILES,
        HEIGHTS "-b 4 -b 5 -co INTERLEAVE=PIXEL -co COMPRESS=LZW " TILES,
        HEIGHTS "-b 4 -ot Int16 -co INTERLEAVE=BAND -co BLOCKYSIZE=11",
        HEIGHTS "-ot Byte -co COMPRESS=JPEG",
        HEIGHTS "-of COG -co BLOCKSIZE=128 -a_scale 0.25 -a_offset -20",
        HEIGHTS "-a_scale -2 -a_offset 600 -co PROFILE=BASELINE",
    };
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        make_tiff(kinds[i]);
        islet_load_report report = check_map(*state, plain_desc(), ask_gdal("map.tif", ""));
        assert_int_equal(strstr(report.note.text, "bands") != NULL,
                         strstr(kinds[i], "-b 4") != NULL);
        assert_int_equal(strstr(report.note.text, "scale of") != NULL,
                         strstr(kinds[i], "-a_scale") != NULL);
    }
}

static void every_kind_of_void_reads_as_in_gdal(void **state) {
    static const char *const kinds[] = {
        WITH_HOLES "-a_nodata 0",
        WITH_HOLES "-a_nodata 0 -co PROFILE=BASELINE", /* in map.tif.aux.xml */
        WITH_HOLES "-a_nodata 0 -co SPARSE_OK=YES " SMALL_TILES,
        HEIGHTS "-b 2 -ot Byte -co ALPHA=YES",
        HEIGHTS "-b 2 -ot UInt16 -scale 0 1 0 257 -co ALPHA=YES -co INTERLEAVE=BAND " TILES,
        HEIGHTS "-mask 2 --config GDAL_TIFF_INTERNAL_MASK YES",
        HEIGHTS "-mask 2 --config GDAL_TIFF_INTERNAL_MASK NO", /* in map.tif.msk */
        HEIGHTS "-mask 2 -of COG -co BLOCKSIZE=128",
    };
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        make_tiff(kinds[i]);
        assert_true(check_map(*state, plain_desc(), ask_gdal("map.tif", "")).voids > 5000);
    }
}

static void blocks_left_out_are_zero(void **state) {
    make_tiff(WITH_HOLES "-co SPARSE_OK=YES " SMALL_TILES);
    TIFFSetWarningHandler(NULL);
    TIFF *tiff = TIFFOpen("map.tif", "r");
    assert_int_equal(TIFFGetStrileByteCount(tiff, 0), 0);
    TIFFClose(tiff);
    assert_int_equal(check_map(*state, plain_desc(), ask_gdal("map.tif", "")).voids, 0);
}

static void half_floats_keep_their_no_data(void **state) {
    shell("rm -f map.*; gdal_translate -q " UTM WITH_HOLES "-a_nodata 0 source.bsq holes.tif && "
          "gdalwarp -q -dstnodata -9999 -co NBITS=16 holes.tif map.tif");
    check_map(*state, plain_desc(), ask_gdal("holes.tif", ""));
}

static void sidecars_count_only_for_a_file(void **state) {
    make_tiff(WITH_HOLES "-a_nodata 0 -co PROFILE=BASELINE");
    uint8_t *bytes;
    size_t size;
    islet_engine *engine = *state;
    assert_true(file_read(&engine->memory, "map.tif", SIZE_MAX, &bytes, &size, NULL));
    islet_load_report report;
    islet_load_desc desc = plain_desc();
    desc.report = &report;
    islet_world *world = islet_world_load_bytes(engine, bytes, size, "map.tif", &desc, NULL);
    assert_non_null(world);
    assert_int_equal(report.voids, 0);
    islet_world_destroy(world);
    memory_free(bytes);

    write_text("map.tif.aux.xml",
               "<PAMDataset><PAMRasterBand band=\"1\"><NoDataValue>0</NoDataValue>");
    report = report_of(engine, plain_desc());
    assert_true(report.voids == 0 && strstr(report.note.text, "map.tif.aux.xml cannot be read"));
    write_text("map.tif.msk", "no mask");
    check_refusal(engine, plain_desc(), ISLET_ERROR_CORRUPT, "map.tif.msk");
}

/* ---- Colours ---- */

static void colours_are_read_by_their_encoding(void **state) {
    islet_load_desc desc = plain_desc();
    make_tiff("-b 1 -b 1 -b 1 -ot UInt16 -scale 0 1 0 200 -co PHOTOMETRIC=RGB");
    check_map(*state, desc, by_formula(200));
    make_tiff(TERRAIN_RGB);
    check_refusal(*state, desc, ISLET_ERROR_CORRUPT, "`encoding`");
    desc.encoding = ISLET_ENCODING_TERRAIN_RGB;
    check_map(*state, desc, by_formula(3.7));
    make_tiff(TERRAIN_RGB "-co INTERLEAVE=BAND " TILES);
    check_map(*state, desc, by_formula(3.7));
    make_tiff(HEIGHTS);
    check_refusal(*state, desc, ISLET_ERROR_ARGUMENT, "needs RGB");

    make_tiff("-b 1 -b 1 -b 1 -ot Byte -co COMPRESS=JPEG -co PHOTOMETRIC=YCBCR " TILES);
    check_map(*state, plain_desc(), ask_gdal("map.tif", ""));
}

static void a_palette_is_brightness_unless_the_file_is_placed(void **state) {
    make_tiff(HEIGHTS "-ot Byte");
    uint16_t ramp[256];
    for (int i = 0; i < 256; i++)
        ramp[i] = (uint16_t)(257 * (255 - i));
    TIFF *tiff = TIFFOpen("map.tif", "r+");
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE);
    TIFFSetField(tiff, TIFFTAG_COLORMAP, ramp, ramp, ramp);
    TIFFClose(tiff);
    shell("gdal_translate -q -expand gray map.tif grey.tif");
    check_map(*state, plain_desc(), ask_gdal("grey.tif", ""));
    shell("gdal_translate -q " UTM "map.tif placed.tif && mv placed.tif map.tif");
    assert_non_null(strstr(check_map(*state, plain_desc(), by_formula(1)).note.text, "palette"));
}

static uint64_t hash_draped(islet_engine *engine, const char *colours) {
    islet_load_desc desc = plain_desc();
    desc.colormap = colours;
    opened map = open_map(engine, desc);
    uint64_t hash = islet_world_hash(map.world);
    islet_world_destroy(map.world);
    return hash;
}

static void a_tiff_drapes_as_its_png_does(void **state) {
    static const char *const kinds[] = {
        ("-b 1 -b 5 -b 6 -ot Byte " SMALL_TILES),
        "-b 6 -b 5 -b 1 -ot UInt16 -scale 0 1 0 257 -co INTERLEAVE=BAND",
        "-b 1 -b 5 -b 3 -ot Byte -co COMPRESS=JPEG -co PHOTOMETRIC=YCBCR",
        "-b 6 -ot Byte",
    };
    make_tiff(HEIGHTS);
    uint64_t before = 0;
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        shell("gdal_translate -q %s source.bsq colours.tif && "
              "gdal_translate -q colours.tif colours.png",
              kinds[i]);
        uint64_t hash = hash_draped(*state, "colours.tif");
        assert_true(hash == hash_draped(*state, "colours.png") && hash != before);
        before = hash;
    }
}

/* ---- Georeferencing ---- */

static void check_ground_size(islet_engine *engine, int width, int depth, double metres) {
    opened map = open_map(engine, plain_desc());
    assert_between(map.world->size.x, width, width);
    assert_between(map.world->size.z, depth, depth);
    assert_between(map.report.metres_per_voxel, 0.996 * metres, 1.004 * metres);
    islet_world_destroy(map.world);
}

#define AT_60_NORTH "-a_ullr 10 60.105 10.3 59.895 "
#define MERCATOR_60_NORTH "-a_ullr 0 8400788 3000 8398688 "

/* At 60 degrees north, a degree is 111.41 km northward and 55.80 km eastward. */
static void spacing_gives_the_true_proportions(void **state) {
    static const struct {
        const char *options;
        int width, depth;
        double metres;
    } kinds[] = {
        {UTM, WIDTH, DEPTH, 10},
        {"-a_srs EPSG:32632 -a_ullr 0 2100 9000 0", WIDTH, DEPTH / 3, 30},
        {"-a_ullr 0 2100 9000 0", WIDTH, DEPTH / 3, 0},
        {"-a_srs EPSG:2263 -a_ullr 0 2100 3000 0", WIDTH, DEPTH, 3.048},
        {"-a_srs EPSG:2263+5703 -a_ullr 0 2100 3000 0", WIDTH, DEPTH, 3.048},
        {"-a_srs EPSG:2263 -a_ullr 0 2100 3000 0 -co PROFILE=BASELINE", WIDTH, DEPTH, 3.048},
        {"-a_srs EPSG:3857 " MERCATOR_60_NORTH, WIDTH, DEPTH, 5},
        {"-a_srs EPSG:3857 -co GEOTIFF_KEYS_FLAVOR=ESRI_PE " MERCATOR_60_NORTH, WIDTH, DEPTH, 5},
        {"-a_srs EPSG:4326 -mo AREA_OR_POINT=Point " AT_60_NORTH, WIDTH / 2, DEPTH, 111.41},
        {"-a_srs EPSG:4326 -co PROFILE=BASELINE " AT_60_NORTH, WIDTH / 2, DEPTH, 111.41},
        {"-a_srs EPSG:4326 -a_ullr 10 -60.105 10.3 -59.895", WIDTH / 2, DEPTH, 111.41},
        {"-co PROFILE=BASELINE -co TFW=YES --config GDAL_PAM_ENABLED NO " AT_60_NORTH, WIDTH / 2,
         DEPTH, 111.41},
    };
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        shell("rm -f map.*; gdal_translate -q -b 1 %s source.bsq map.tif", kinds[i].options);
        check_ground_size(*state, kinds[i].width, kinds[i].depth, kinds[i].metres);
    }
}

static void mirrored_files_are_put_north_up(void **state) {
    static const char *const corners[] = {"0 0 3000 2100", "3000 2100 0 0", "3000 0 0 2100"};
    islet_load_desc desc = plain_desc();
    memcpy(desc.crop, (int[]){20, 30, 150, 100}, sizeof desc.crop);
    for (int i = 0; i < COUNT_OF(corners); i++) {
        shell("rm -f map.*; gdal_translate -q -b 1 -a_srs EPSG:32632 -a_ullr %s " TILES
              "source.bsq "
              "map.tif && gdalwarp -q -overwrite -te 0 0 3000 2100 -tr 10 10 map.tif upright.tif",
              corners[i]);
        check_map(*state, desc, ask_gdal("upright.tif", "-srcwin 20 30 150 100"));
    }
}

static void a_turned_grid_keeps_its_spacing(void **state) {
    make_tiff(HEIGHTS);
    write_text("map.tfw", "8\n6\n6\n-8\n1000\n2000\n");
    shell("gdal_translate -q -a_srs EPSG:32632 map.tif turned.tif && rm map.* && mv turned.tif "
          "map.tif");
    check_ground_size(*state, WIDTH, DEPTH, 10);
    assert_non_null(strstr(check_map(*state, plain_desc(), by_formula(1)).note.text, "37 degrees"));
}

static void feet_become_metres(void **state) {
    make_tiff(HEIGHTS CORNERS "-a_srs EPSG:32632+6360");
    assert_non_null(
        strstr(check_map(*state, plain_desc(), by_formula(1200.0 / 3937)).note.text, "feet"));
    make_tiff(HEIGHTS CORNERS "-a_srs EPSG:32632+8228 -a_scale 3 -co GEOTIFF_VERSION=1.0");
    check_map(*state, plain_desc(), by_formula(3 * 0.3048));
    make_tiff(HEIGHTS UTM);
    write_text("map.tif.aux.xml", "<PAMDataset><PAMRasterBand band=\"1\"><UnitType>ft</UnitType>"
                                  "</PAMRasterBand></PAMDataset>");
    check_map(*state, plain_desc(), by_formula(0.3048));
    shell("gdal_translate -q map.tif tagged.tif && rm map.* && mv tagged.tif map.tif");
    check_map(*state, plain_desc(), by_formula(0.3048));
}

/* ---- Mosaics ---- */

static void shrinking_averages_as_gdal_does(void **state) {
    static const char *const kinds[] = {HEIGHTS TILES, HEIGHTS, WITH_HOLES "-a_nodata 0 " TILES};
    uint64_t chance = 20;
    for (int i = 0; i < 2 * COUNT_OF(kinds); i++) {
        if (i % 2 == 0)
            make_tiff(kinds[i / 2]);
        islet_load_desc desc = plain_desc();
        int *crop = desc.crop;
        crop[2] = random_int(&chance, 150, WIDTH);
        crop[3] = random_int(&chance, 100, DEPTH);
        crop[0] = random_int(&chance, 0, WIDTH - crop[2]);
        crop[1] = random_int(&chance, 0, DEPTH - crop[3]);
        desc.size = random_int(&chance, 20, 149);
        opened map = open_map(*state, desc);
        shell(
            "gdalwarp -q -overwrite -to SRC_METHOD=NO_GEOTRANSFORM -to DST_METHOD=NO_GEOTRANSFORM "
            "-r average -te %d %d %d %d -ts %d %d map.tif small.tif",
            crop[0], crop[1], crop[0] + crop[2], crop[1] + crop[3], map.world->size.x,
            map.world->size.z);
        check_ground(map.world, ask_gdal("small.tif", ""), 1e-4);
        islet_world_destroy(map.world);
    }
}

/* A BigTIFF of 100,000 square, with one tile. The file has a hole of 5 GB before that. */
static void write_mosaic(void) {
    enum { SIDE = 100000, TILE = 512 };
    static float tile[TILE * TILE];
    for (int i = 0; i < TILE * TILE; i++)
        tile[i] = (float)pattern(i % TILE, i / TILE);
    shell("rm -f map.*");
    TIFF *tiff = TIFFOpen("map.tif", "w8");
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, SIDE);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, SIDE);
    TIFFSetField(tiff, TIFFTAG_TILEWIDTH, TILE);
    TIFFSetField(tiff, TIFFTAG_TILELENGTH, TILE);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 32);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    assert_int_equal(ftruncate(TIFFFileno(tiff), (off_t)5 << 30), 0);
    assert_true(TIFFWriteTile(tiff, tile, 51200, 76800, 0, 0) > 0);
    assert_true(TIFFWriteRawTile(tiff, 0, tile, 1000) > 0); /* which cannot be decoded */
    TIFFClose(tiff);
}

static bool stop_once_begun(void *context, float progress) {
    *(float *)context = progress;
    return progress < 0.1f;
}

static void a_mosaic_opens_in_little_memory(void **state) {
    write_mosaic();
    islet_engine *engine = new_engine(2);
    engine->memory.byte_limit = 48 << 20;
    islet_load_desc desc = plain_desc();
    check_refusal(engine, desc, ISLET_ERROR_LIMIT, "`crop`");
    memcpy(desc.crop, (int[]){51200, 76800, WIDTH, DEPTH}, sizeof desc.crop);
    check_map(engine, desc, by_formula(1));
    memcpy(desc.crop, (int[]){0, 0, WIDTH, DEPTH}, sizeof desc.crop);
    check_refusal(engine, desc, ISLET_ERROR_CORRUPT, "cannot be read");

    float progress = 0;
    memcpy(desc.crop, (int[]){1000, 1000, 17000, 17000}, sizeof desc.crop);
    desc.size = 64;
    desc.progress = (islet_progress){stop_once_begun, &progress};
    check_refusal(engine, desc, ISLET_ERROR_CANCELLED, "cancelled");
    assert_between(progress, 0.1, 0.15);
    end_engine(engine);
}

static void one_huge_strip_is_read_by_rows(void **state) {
    make_tiff(HEIGHTS "-b 2 -ot Float64 -outsize 2400 2100 -co BLOCKYSIZE=2100 -co INTERLEAVE=BAND "
                      "-co COMPRESS=ZSTD -co ZSTD_LEVEL=1");
    islet_engine *engine = new_engine(2);
    engine->memory.byte_limit = 24 << 20;
    islet_load_desc desc = plain_desc();
    memcpy(desc.crop, (int[]){900, 700, 200, 150}, sizeof desc.crop);
    check_map(engine, desc, ask_gdal("map.tif", "-srcwin 900 700 200 150"));
    end_engine(engine);
}

static void threads_change_nothing(void **state) {
    make_tiff(WITH_HOLES "-a_nodata 0 -co COMPRESS=DEFLATE " TILES);
    islet_load_desc desc = plain_desc();
    desc.size = 77;
    islet_engine *engines[2] = {new_engine(1), new_engine(3)};
    islet_world *worlds[2] = {open_map(engines[0], desc).world, open_map(engines[1], desc).world};
    assert_memory_equal(worlds[0]->heights, worlds[1]->heights,
                        sizeof(float) * (size_t)(worlds[0]->size.x * worlds[0]->size.z));
    for (int i = 0; i < 2; i++) {
        islet_world_destroy(worlds[i]);
        end_engine(engines[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_reads_as_in_gdal),
        cmocka_unit_test(every_kind_of_void_reads_as_in_gdal),
        cmocka_unit_test(blocks_left_out_are_zero),
        cmocka_unit_test(half_floats_keep_their_no_data),
        cmocka_unit_test(sidecars_count_only_for_a_file),
        cmocka_unit_test(colours_are_read_by_their_encoding),
        cmocka_unit_test(a_palette_is_brightness_unless_the_file_is_placed),
        cmocka_unit_test(a_tiff_drapes_as_its_png_does),
        cmocka_unit_test(spacing_gives_the_true_proportions),
        cmocka_unit_test(mirrored_files_are_put_north_up),
        cmocka_unit_test(a_turned_grid_keeps_its_spacing),
        cmocka_unit_test(feet_become_metres),
        cmocka_unit_test(shrinking_averages_as_gdal_does),
        cmocka_unit_test(a_mosaic_opens_in_little_memory),
        cmocka_unit_test(one_huge_strip_is_read_by_rows),
        cmocka_unit_test(threads_change_nothing),
    };
    return cmocka_run_group_tests(tests, start, engine_close);
}
