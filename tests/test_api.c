/* The parts of the public API that the program itself does not use. */
#include "support/stage.h"

#include "render/gl/gl_renderer.h"

#include <string.h>

enum { WIDTH = 160, HEIGHT = 90 };

/* A new field takes its bytes from `reserved`. A change of size needs a new soname. */
#if UINTPTR_MAX == UINT64_MAX
_Static_assert(sizeof(islet_terrain_desc) == 128, "islet_terrain_desc has changed its size");
_Static_assert(sizeof(islet_export_desc) == 128, "islet_export_desc has changed its size");
_Static_assert(sizeof(islet_load_desc) == 256, "islet_load_desc has changed its size");
_Static_assert(sizeof(islet_engine_desc) == 128, "islet_engine_desc has changed its size");
_Static_assert(sizeof(islet_generator_desc) == 128, "islet_generator_desc has changed its size");
_Static_assert(sizeof(islet_apply_desc) == 128, "islet_apply_desc has changed its size");
_Static_assert(sizeof(islet_sky) == 256, "islet_sky has changed its size");
_Static_assert(sizeof(islet_sim_desc) == 128, "islet_sim_desc has changed its size");
_Static_assert(sizeof(islet_shell) == 64, "islet_shell has changed its size");
_Static_assert(sizeof(islet_body_desc) == 160, "islet_body_desc has changed its size");
_Static_assert(sizeof(islet_body) == 128, "islet_body has changed its size");
_Static_assert(sizeof(islet_event) == 80, "islet_event has changed its size");
_Static_assert(sizeof(islet_character) == 96, "islet_character has changed its size");
_Static_assert(sizeof(islet_instance) == 64, "islet_instance has changed its size");
_Static_assert(sizeof(islet_frame) == 384, "islet_frame has changed its size");
#endif

static void a_mesh_in_memory_has_the_volume_and_colour_of_the_voxels(void **state) {
    stage *set = *state;
    islet_world *world = islet_world_create(set->engine, (int[]){70, 9, 40}, NULL);
    islet_mesh *mesh = islet_mesh_create(world, NULL, NULL);
    assert_int_equal(mesh->index_count, 0);
    islet_mesh_destroy(mesh);
    apply(world, "add box 3 1 2 66 8 37 #123456");
    islet_export_desc desc = islet_export_defaults();
    desc.scale = 2;
    for (desc.surface = ISLET_SURFACE_BLOCKS; desc.surface <= ISLET_SURFACE_DUAL_CONTOURING;
         desc.surface++) {
        mesh = islet_mesh_create(world, &desc, NULL);
        double volume = 0;
        for (const uint32_t *corner = mesh->indices; corner < mesh->indices + mesh->index_count;
             corner += 3) {
            vec3s at[3];
            for (int i = 0; i < 3; i++)
                at[i] = vec3_from(mesh->vertices[corner[i]].position);
            volume += glms_vec3_dot(at[0], glms_vec3_cross(at[1], at[2])) / 6;
            assert_int_equal(mesh->vertices[*corner].colour, 0xff123456);
        }
        assert_between(volume / (8 * 63 * 7 * 35), desc.surface ? 0.97 : 0.9999, 1.0001);
        assert_true(desc.surface || mesh->index_count == 36);
        islet_mesh_destroy(mesh);
    }
    islet_error error;
    assert_null(islet_mesh_create(world, &desc, &error));
    assert_int_equal(error.status, ISLET_ERROR_ARGUMENT);
    assert_null(islet_world_create(set->engine, (int[]){1, 0, 1}, &error));
    islet_world_destroy(world);
}

static void make_a_mess(gl_api gl) {
    gl->Enable(GL_SCISSOR_TEST);
    gl->Scissor(0, 0, 1, 1);
    gl->Enable(GL_RASTERIZER_DISCARD);
    gl->FrontFace(GL_CW);
    gl->ClearDepth(0);
    gl->ColorMask(GL_FALSE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl->BlendEquation(GL_MAX);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, 3);
    gl->Enable(0); /* an error, left lying */
}

static void drawing_in_a_hosts_context_gives_the_same_picture(void **state) {
    stage *set = *state;
    islet_terrain_desc desc;
    assert_true(islet_terrain_parse("8-s64", &desc, NULL));
    islet_frame frame =
        stage_show(set, islet_terrain_generate(set->engine, &desc, NULL), WIDTH, HEIGHT);
    assert_int_equal(islet_world_sea_level(set->world), 4);
    gl_api gl = &as_gl(set->gl)->gl;
    gl_target own = {0};
    assert_true(gl_target_bind(gl, &own, (gl_target_shape){WIDTH, HEIGHT, 0, GL_RGBA8}, NULL));
    make_a_mess(gl);
    mat4s to_clip;
    islet_error error;
    assert_ok(islet_render_gl(set->gl, set->scene, &frame, (float *)to_clip.raw, &error), error);

    /* The depth left at the middle pixel is where the matrix puts what a ray finds there. */
    pinhole view = pinhole_for(&frame.camera, WIDTH, HEIGHT);
    vec3s way = pinhole_ray(&view, 1.0f / WIDTH, -19.0f / HEIGHT);
    islet_hit hit;
    assert_true(islet_world_cast(set->world, view.eye.raw, way.raw, INFINITY, &hit));
    vec4s clip = glms_mat4_mulv(to_clip, glms_vec4(vec3_muladd(view.eye, way, hit.distance), 1));
    float depth;
    gl->ReadPixels(WIDTH / 2, HEIGHT / 2 - 10, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
    assert_between((1 - depth) / (0.5 - 0.5 * clip.z / clip.w), 0.99, 1.01);

    static uint32_t drawn[WIDTH * HEIGHT];
    gl_target_read(gl, &own, GL_BGRA, GL_UNSIGNED_BYTE, drawn);
    uint32_t *wanted = shoot(set->gl, set->scene, &frame);
    assert_true(memcmp(drawn, wanted, sizeof drawn) == 0);
    assert_false(islet_render_gl(set->raytracer, set->scene, &frame, NULL, NULL));
    memory_free(wanted);
    gl_target_free(gl, &own);
}

enum { SETTING_RANGE = 1, SETTING_CLIP, SETTING_PROVOKING, SETTING_FADE };

/* `setting` is one of those, or a switch for glEnable(). Returns whether it was on. */
static bool swap_setting(const gl_renderer *self, GLenum setting, bool on) {
    gl_api gl = &self->gl;
    GLint was[2] = {0};
    switch (setting) {
    case SETTING_RANGE:
        gl->GetIntegerv(GL_DEPTH_RANGE, was);
        gl->DepthRange(on, !on);
        return was[1] == 0;
    case SETTING_CLIP:
        gl->GetIntegerv(CLIP_DEPTH_MODE, was);
        self->clip_control(on ? GL_UPPER_LEFT : GL_LOWER_LEFT,
                           on ? ZERO_TO_ONE : NEGATIVE_ONE_TO_ONE);
        return was[0] == ZERO_TO_ONE;
    case SETTING_PROVOKING:
        gl->GetIntegerv(GL_PROVOKING_VERTEX, was);
        gl->ProvokingVertex(on ? GL_FIRST_VERTEX_CONVENTION : GL_LAST_VERTEX_CONVENTION);
        return was[0] == GL_FIRST_VERTEX_CONVENTION;
    case SETTING_FADE:
        gl->GetIntegerv(GL_POINT_FADE_THRESHOLD_SIZE, was);
        gl->PointParameterf(GL_POINT_FADE_THRESHOLD_SIZE, on ? 50 : 1);
        return was[0] == 50;
    default:
        was[0] = gl->IsEnabled(setting);
        (on ? gl->Enable : gl->Disable)(setting);
        return was[0];
    }
}

static void a_hosts_lasting_settings_spoil_nothing_and_are_kept(void **state) {
    static const GLenum settings[] = {
        SETTING_RANGE,          SETTING_CLIP,       SETTING_PROVOKING, SETTING_FADE,
        GL_COLOR_LOGIC_OP,      GL_DEPTH_CLAMP,     GL_POLYGON_SMOOTH, GL_SAMPLE_ALPHA_TO_COVERAGE,
        GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK,    GL_CLIP_DISTANCE0,
        GL_CLIP_DISTANCE7};
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 8, 64, 0), WIDTH, HEIGHT);
    frame.antialias = true;
    uint32_t *wanted = shoot(set->gl, set->scene, &frame);
    gl_renderer *self = as_gl(set->gl);
    gl_api gl = &self->gl;
    gl->LogicOp(GL_INVERT);
    gl->SampleCoverage(0.5f, GL_FALSE);
    gl->SampleMaski(0, 1);
    int faults = 0;
    for (int i = 0; i < COUNT_OF(settings); i++) {
        if (settings[i] == SETTING_CLIP && !self->clip_control)
            continue;
        gl->BindFramebuffer(GL_FRAMEBUFFER, self->multisampled.framebuffer);
        swap_setting(self, settings[i], true);
        assert_true(islet_render_gl(set->gl, set->scene, &frame, NULL, NULL));
        assert_true(swap_setting(self, settings[i], false));
        static uint32_t drawn[WIDTH * HEIGHT];
        gl_target_copy(gl, &self->multisampled, self->plain.framebuffer, WIDTH, HEIGHT);
        gl_target_read(gl, &self->plain, GL_BGRA, GL_UNSIGNED_BYTE, drawn);
        if (memcmp(drawn, wanted, sizeof drawn) != 0) {
            print_message("setting 0x%04x spoils the picture\n", settings[i]);
            faults++;
        }
    }
    assert_int_equal(faults, 0);
    assert_int_equal(gl->GetError(), GL_NO_ERROR);
    memory_free(wanted);
}

static void assert_refused(bool succeeded, const islet_error *error, const char *words) {
    assert_false(succeeded);
    assert_int_equal(error->status, ISLET_ERROR_ARGUMENT);
    assert_ok(strstr(error->message, words), *error);
}

static void a_missing_array_is_an_error(void **state) {
    stage *set = *state;
    islet_frame good = stage_show_cubes(set), boxes = good, points = good;
    boxes.box_count = points.point_count = 1;
    static uint32_t pixels[64 * 64];
    islet_error error;
    islet_renderer *renderers[] = {set->gl, set->voxelspace, set->raytracer};
    for (int i = 0; i < COUNT_OF(renderers); i++) {
        islet_renderer *each = renderers[i];
        assert_refused(islet_render(each, set->scene, &boxes, pixels, &error), &error, "boxes");
        assert_refused(islet_render(each, set->scene, &points, pixels, &error), &error, "points");
        assert_refused(islet_render_depth(each, set->scene, &good, NULL, &error), &error,
                       "distances");
        if (each != set->gl)
            assert_refused(islet_render(each, set->scene, &good, NULL, &error), &error, "pixels");
    }
    assert_refused(islet_render_gl(set->gl, set->scene, &boxes, NULL, &error), &error, "boxes");
    assert_refused(islet_world_edit_samples(set->world, ISLET_ADD, NULL, 0, &error), &error,
                   "samples");
    islet_shape shape = {.max = {1, 1, 1}};
    assert_refused(islet_world_edit(set->world, ISLET_ADD, &shape, 0, &error), &error, "field");
    good.transparent = true;
    assert_ok(islet_render(set->gl, set->scene, &good, NULL, &error), error);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_in_memory_has_the_volume_and_colour_of_the_voxels),
        cmocka_unit_test(drawing_in_a_hosts_context_gives_the_same_picture),
        cmocka_unit_test(a_hosts_lasting_settings_spoil_nothing_and_are_kept),
        cmocka_unit_test(a_missing_array_is_an_error),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
