/* Parses the RIFF-style chunks of a .vox file into a vox_scene. Voxels and lists of children are
 * not copied, but point into the file's bytes. */
#include "io/vox/vox_format.h"

#include "io/tokens.h"

#include <math.h>
#include <string.h>

/* MagicaVoxel stops at 256, which is as far as a voxel's bytes reach. Other programs state more. */
enum { LARGEST_MODEL = 2048, HEADER_BYTES = 12 };

typedef struct vox_parser {
    vox_scene *scene;
    islet_error *error;
    reader in; /* the content of the current chunk */
    size_t at; /* where that chunk starts */
    bool has_size, saw_private_models;
    cell size;
    size_t invalid_voxels, unread_materials;
} vox_parser;

/* ---- Dictionaries ---- */

/* The entries that we use. One that is missing is empty. */
typedef struct vox_attributes {
    span hidden, loop, frame, translation, rotation;
} vox_attributes;

static vox_attributes no_attributes(void) {
    const char *nothing = "";
    span empty = {nothing, nothing};
    return (vox_attributes){empty, empty, empty, empty, empty};
}

static span read_string(reader *in) {
    reader text = read_slice(in, read_u32le(in));
    const char *start = (const char *)reader_rest(&text);
    return (span){start, start + reader_remaining(&text)};
}

static vox_attributes read_dictionary(reader *in) {
    vox_attributes found = no_attributes();
    for (uint32_t left = read_u32le(in); left > 0 && !in->overrun; left--) {
        span key = read_string(in), value = read_string(in);
        if (token_is(key, "_hidden"))
            found.hidden = value;
        else if (token_is(key, "_loop"))
            found.loop = value;
        else if (token_is(key, "_f"))
            found.frame = value;
        else if (token_is(key, "_t"))
            found.translation = value;
        else if (token_is(key, "_r"))
            found.rotation = value;
    }
    return found;
}

static bool read_is_hidden(reader *in) {
    return token_is(read_dictionary(in).hidden, "1");
}

/* One that is missing or makes no sense is the first. */
static int frame_number(span text) {
    double frame;
    return token_to_number(text, &frame) && frame > 0 ? (int)fmin(frame, INT32_MAX - 1) : 0;
}

static bool parse_translation(span text, vox_transform *move, islet_error *error) {
    span rest = text;
    for (int i = 0; span_length(text) > 0 && i < 3; i++) {
        double value;
        if (!token_to_number(take_token(&rest), &value) || !(fabs(value) <= INT32_MAX))
            return fail(error, ISLET_ERROR_CORRUPT,
                        "the translation '%.*s' is not three numbers within +/-%d",
                        SPAN_ARGUMENTS(text), INT32_MAX);
        move->shift[i] = (int64_t)floor(value);
    }
    return true;
}

/* Two bits each say which axis the first two rows take, and three more give the rows' signs. */
static bool parse_rotation(span text, vox_transform *move, islet_error *error) {
    double value;
    if (span_length(text) == 0)
        return true;
    int bits = token_to_number(text, &value) && value >= 0 && value < 256 ? (int)value : 0;
    int first = bits & 3, second = bits >> 2 & 3;
    if (first == 3 || second == 3 || first == second)
        return fail(error, ISLET_ERROR_CORRUPT, "the rotation '%.*s' is none of the 48",
                    SPAN_ARGUMENTS(text));
    const int from[3] = {first, second, 3 - first - second};
    for (int i = 0; i < 3; i++) {
        move->from[i] = (uint8_t)from[i];
        move->sign[i] = bits >> (4 + i) & 1 ? -1 : 1;
    }
    return true;
}

/* ---- Nodes and layers ---- */

static vox_node start_node(vox_parser *parser) {
    vox_node node = {
        .at = parser->at, .layer = UINT32_MAX, .first_keyframe = parser->scene->keyframes.count};
    node.id = read_u32le(&parser->in);
    vox_attributes attributes = read_dictionary(&parser->in);
    node.is_hidden = token_is(attributes.hidden, "1");
    node.loops = token_is(attributes.loop, "1");
    return node;
}

static bool add_node(vox_parser *parser, vox_node node) {
    node.keyframe_count = parser->scene->keyframes.count - node.first_keyframe;
    return APPEND(parser->scene->memory, parser->scene->nodes, node) ||
           fail_memory(parser->error, "the scene graph");
}

static bool add_keyframe(vox_parser *parser, vox_keyframe keyframe) {
    return APPEND(parser->scene->memory, parser->scene->keyframes, keyframe) ||
           fail_memory(parser->error, "the keyframes");
}

static bool read_transform(vox_parser *parser) {
    reader *in = &parser->in;
    vox_node node = start_node(parser);
    node.children = read_slice(in, 4);
    reader_skip(in, 4);
    node.layer = read_u32le(in);
    for (uint32_t left = read_u32le(in); left > 0 && !in->overrun; left--) {
        vox_attributes given = read_dictionary(in);
        vox_keyframe keyframe = {frame_number(given.frame), .move = VOX_IDENTITY};
        if (!parse_translation(given.translation, &keyframe.move, parser->error) ||
            !parse_rotation(given.rotation, &keyframe.move, parser->error) ||
            !add_keyframe(parser, keyframe))
            return false;
    }
    return add_node(parser, node);
}

static bool read_group(vox_parser *parser) {
    vox_node node = start_node(parser);
    node.children = read_slice(&parser->in, 4 * (uint64_t)read_u32le(&parser->in));
    return add_node(parser, node);
}

/* One with no models is left as an empty group. */
static bool read_shape(vox_parser *parser) {
    reader *in = &parser->in;
    vox_node node = start_node(parser);
    for (uint32_t left = read_u32le(in); left > 0 && !in->overrun; left--) {
        uint32_t model = read_u32le(in);
        int frame = frame_number(read_dictionary(in).frame);
        if (!add_keyframe(parser, (vox_keyframe){frame, model, VOX_IDENTITY}))
            return false;
        node.is_shape = true;
    }
    return add_node(parser, node);
}

static bool read_layer(vox_parser *parser) {
    uint32_t id = read_u32le(&parser->in);
    return !read_is_hidden(&parser->in) || id == UINT32_MAX ||
           APPEND(parser->scene->memory, parser->scene->hidden_layers, id) ||
           fail_memory(parser->error, "the layers");
}

/* ---- Models and colours ---- */

static bool read_size(vox_parser *parser) {
    for (int i = 0; i < 3; i++) {
        uint32_t side = read_u32le(&parser->in);
        if (side > LARGEST_MODEL)
            return fail(parser->error, ISLET_ERROR_LIMIT,
                        "a model's side of %u is over the limit of %d", side, LARGEST_MODEL);
        parser->size.axis[i] = (int)side;
    }
    parser->has_size = true;
    return true;
}

/* Returns how many of its voxels are not valid. */
static size_t measure_model(vox_model *model) {
    size_t invalid_voxels = 0;
    region box = {.min = model->size};
    for (size_t i = 0; i < model->count; i++) {
        const uint8_t *record = model->records + 4 * i;
        bool is_valid = vox_record_is_valid(model, record);
        for (int axis = 0; is_valid && axis < 3; axis++) {
            box.min.axis[axis] = min_int(box.min.axis[axis], record[axis]);
            box.max.axis[axis] = max_int(box.max.axis[axis], record[axis] + 1);
        }
        invalid_voxels += !is_valid;
    }
    model->bounds = box;
    return invalid_voxels;
}

static bool read_voxels(vox_parser *parser) {
    if (!parser->has_size)
        return fail(parser->error, ISLET_ERROR_CORRUPT, "no SIZE chunk comes before it");
    vox_model model = {.size = parser->size, .count = read_u32le(&parser->in)};
    model.records = read_bytes(&parser->in, 4 * (uint64_t)model.count);
    if (!model.records)
        return fail(parser->error, ISLET_ERROR_CORRUPT,
                    "it is too short for the %u voxels it claims", model.count);
    parser->invalid_voxels += measure_model(&model);
    return APPEND(parser->scene->memory, parser->scene->models, model) ||
           fail_memory(parser->error, "the models");
}

static bool read_private_model(vox_parser *parser) {
    parser->saw_private_models = true;
    return true;
}

/* No index reaches the last entry. */
static bool read_colours(vox_parser *parser) {
    for (int index = 1; index < 256; index++) {
        uint32_t abgr = read_u32le(&parser->in);
        parser->scene->colours[index] = (abgr & 0xff) << 16 | (abgr & 0xff00) | (abgr >> 16 & 0xff);
    }
    return true;
}

/* A cube of six levels without its black, then ramps of the levels that the cube skips. */
static void set_default_colours(uint32_t colours[256]) {
    static const uint32_t ramps[] = {0x110000, 0x001100, 0x000011, 0x111111};
    uint32_t *next = colours + 1;
    for (uint32_t i = 215; i > 0; i--)
        *next++ = 0x33 * (i / 36 << 16 | i / 6 % 6 << 8 | i % 6);
    for (int ramp = 0; ramp < COUNT_OF(ramps); ramp++)
        for (uint32_t level = 14; level > 0; level--)
            if (level % 3 != 0)
                *next++ = level * ramps[ramp];
}

/* ---- Materials ---- */

/* False if it is one that we use, and its value makes no sense. */
static bool read_property(vox_material *out, span key, span value) {
    for (vox_key each = 0; each < VOX_KEY_COUNT; each++)
        if (token_is(key, vox_key_name(each)))
            return token_to_number(take_token(&value), &out->values[each]);
    if (!token_is(key, "_type"))
        return true;
    for (vox_type each = 0; each < VOX_TYPE_COUNT; each++)
        if (token_is(value, vox_type_name(each))) {
            out->type = each;
            return true;
        }
    return false;
}

/* A model is still worth opening without its materials, so a bad one is only counted. */
static bool read_material(vox_parser *parser) {
    reader in = parser->in;
    uint32_t index = read_u32le(&in);
    vox_material found = vox_material_blank();
    bool is_sound = true;
    for (uint32_t left = read_u32le(&in); left > 0 && !in.overrun; left--) {
        span key = read_string(&in), value = read_string(&in);
        is_sound &= read_property(&found, key, value);
    }
    if (!is_sound || in.overrun)
        parser->unread_materials++;
    else if (index < COUNT_OF(parser->scene->finishes))
        parser->scene->finishes[index] = vox_material_finish(&found);
    return true;
}

/* ---- The file ---- */

static bool read_content(vox_parser *parser, const uint8_t *id) {
    static const struct {
        const char *id;
        bool (*read)(vox_parser *parser);
    } kinds[] = {{"SIZE", read_size},      {"XYZI", read_voxels},   {"RGBA", read_colours},
                 {"nTRN", read_transform}, {"nGRP", read_group},    {"nSHP", read_shape},
                 {"LAYR", read_layer},     {"MATL", read_material}, {"TDCZ", read_private_model}};
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        if (memcmp(id, kinds[i].id, 4) != 0)
            continue;
        if (kinds[i].read(parser) &&
            (!parser->in.overrun || fail(parser->error, ISLET_ERROR_CORRUPT, "it ends too soon")))
            return true;
        error_prefix(parser->error, "the %s chunk at byte %zu", kinds[i].id, parser->at);
        return false;
    }
    return true;
}

/* Takes a chunk's header and content, and returns the size of its children. */
static uint32_t start_chunk(vox_parser *parser, reader *file) {
    parser->at = file->at;
    reader_skip(file, 4);
    uint32_t content = read_u32le(file), children = read_u32le(file);
    parser->in = read_slice(file, content);
    return children;
}

static bool fail_cut_short(const vox_parser *parser, const reader *file) {
    return fail(parser->error, ISLET_ERROR_CORRUPT,
                "the file is cut short or damaged: the chunk at byte %zu runs past its end, at %zu",
                parser->at, file->end);
}

/* Some programs understate the size of MAIN, or leave it 0, and some pad the file. So what comes
 * after `promised` is read only as far as it is whole. */
static bool read_children(vox_parser *parser, reader *file, size_t promised) {
    while (reader_remaining(file) > 0) {
        reader_skip(file, start_chunk(parser, file));
        if (file->overrun)
            return parser->at >= promised || fail_cut_short(parser, file);
        if (!read_content(parser, file->bytes + parser->at))
            return false;
    }
    return true;
}

static bool read_main(vox_parser *parser, reader *file) {
    if (reader_remaining(file) < 4 + HEADER_BYTES)
        return fail(parser->error, ISLET_ERROR_CORRUPT, "the file is cut short in its header");
    uint32_t version = read_u32le(file);
    if (memcmp(reader_rest(file), "MAIN", 4) != 0)
        return fail(parser->error, ISLET_ERROR_CORRUPT, "there is no MAIN chunk at byte %zu",
                    file->at);
    if (version != 150 && version != 200)
        note_add(parser->scene->remarks, "version %u was read as if it were 200", version);
    uint32_t children = start_chunk(parser, file);
    if (file->overrun || children > reader_remaining(file))
        return fail_cut_short(parser, file);
    return read_children(parser, file, children ? file->at + children : file->end);
}

bool vox_read_chunks(vox_scene *scene, reader in) {
    vox_parser parser = {.scene = scene, .error = scene->error};
    set_default_colours(scene->colours);
    if (!read_main(&parser, &in))
        return false;
    if (parser.saw_private_models && scene->models.count == 0)
        return fail(parser.error, ISLET_ERROR_CORRUPT,
                    "it has no standard voxels: its models are in Teardown's private TDCZ chunks");
    if (parser.invalid_voxels > 0)
        note_add(scene->remarks,
                 "voxels outside their model or with colour index 0 were left out (%zu)",
                 parser.invalid_voxels);
    if (parser.unread_materials > 0)
        note_add(scene->remarks,
                 "materials that are damaged or of no known type were left matt (%zu)",
                 parser.unread_materials);
    return scene->models.count > 0 ||
           fail(parser.error, ISLET_ERROR_CORRUPT, "it has no voxels: there is no XYZI chunk");
}
