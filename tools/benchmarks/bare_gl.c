#include "bare_gl.h"

#include "bench.h"

#include <cglm/struct/cam.h>

static GLuint make_program(gl_api gl) {
    static const char *const sources[] = {
        "#version 330 core\n"
        "layout(location = 0) in vec3 position; layout(location = 1) in vec4 paint;\n"
        "uniform mat4 to_clip; flat out vec4 colour;\n"
        "void main() { colour = paint; gl_Position = to_clip * vec4(position, 1.0); }\n",
        "#version 330 core\n"
        "flat in vec4 colour; out vec4 pixel; void main() { pixel = colour; }\n"};
    GLuint program = gl->CreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = gl->CreateShader(i == 0 ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        gl->ShaderSource(shader, 1, &sources[i], NULL);
        gl->CompileShader(shader);
        gl->AttachShader(program, shader);
        gl->DeleteShader(shader);
    }
    gl->LinkProgram(program);
    return program;
}

static void upload(bare_gl *peer, face_list faces) {
    static const uint32_t pattern[] = {0, 1, 2, 0, 2, 3};
    gl_api gl = peer->gl;
    peer->index_count = (GLsizei)(6 * faces.count);
    uint32_t *indices = take(6 * faces.count, sizeof *indices);
    for (GLsizei i = 0; i < peer->index_count; i++)
        indices[i] = (uint32_t)(i / 6 * 4) + pattern[i % 6];
    gl->BindBuffer(GL_ARRAY_BUFFER, peer->buffers[0]);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(4 * faces.count * sizeof(face_vertex)),
                   faces.vertices, GL_STATIC_DRAW);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, peer->buffers[1]);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)peer->index_count * 4, indices,
                   GL_STATIC_DRAW);
    memory_free(indices);
    memory_free(faces.vertices);
}

bare_gl bare_gl_create(gl_api gl, const islet_world *world, face_list faces) {
    bare_gl peer = {.gl = gl, .program = make_program(gl), .span = world_span(world)};
    gl->GenVertexArrays(1, &peer.layout);
    gl->GenBuffers(2, peer.buffers);
    gl->BindVertexArray(peer.layout);
    upload(&peer, faces);
    gl->EnableVertexAttribArray(0);
    gl->VertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(face_vertex), NULL);
    gl->EnableVertexAttribArray(1);
    gl->VertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(face_vertex),
                            gl_offset(offsetof(face_vertex, colour)));
    return peer;
}

void bare_gl_free(bare_gl *peer) {
    if (!peer->gl)
        return;
    peer->gl->DeleteProgram(peer->program);
    peer->gl->DeleteVertexArrays(1, &peer->layout);
    peer->gl->DeleteBuffers(2, peer->buffers);
    gl_target_free(peer->gl, &peer->target);
}

void bare_gl_begin(bare_gl *peer, const islet_camera *camera) {
    gl_api gl = peer->gl;
    islet_error error;
    require(gl_target_bind(gl, &peer->target,
                           (gl_target_shape){BENCH_WIDTH, BENCH_HEIGHT, 0, GL_RGBA8}, &error),
            &error);
    mat4s to_clip = glms_mat4_mul(
        glms_perspective(glm_rad(camera->fov), (float)BENCH_WIDTH / BENCH_HEIGHT, 1,
                         4 * peer->span),
        glms_lookat(vec3_from(camera->eye), vec3_from(camera->target), VEC3(0, 1, 0)));
    gl->Viewport(0, 0, BENCH_WIDTH, BENCH_HEIGHT);
    gl->Enable(GL_DEPTH_TEST);
    gl->Enable(GL_CULL_FACE);
    gl->Disable(GL_BLEND);
    gl->ClearColor(0, 0, 0, 0);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    gl->UseProgram(peer->program);
    gl->UniformMatrix4fv(gl->GetUniformLocation(peer->program, "to_clip"), 1, GL_FALSE,
                         to_clip.raw[0]);
    gl->BindVertexArray(peer->layout);
}

void bare_gl_draw(bare_gl *peer, const islet_camera *camera) {
    bare_gl_begin(peer, camera);
    peer->gl->DrawElements(GL_TRIANGLES, peer->index_count, GL_UNSIGNED_INT, NULL);
    peer->gl->Finish();
}
