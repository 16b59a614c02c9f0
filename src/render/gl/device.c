/* Compiling and linking shaders, and the small OpenGL objects that passes are made of. */
#include "render/gl/device.h"

#include "base/error.h"

#include <string.h>

/* The shaders are written in what GLSL 3.30 and WebGL 2's GLSL ES 3.00 share. */
static const char *preamble(gl_api gl) {
    const char *language = (const char *)gl->GetString(GL_SHADING_LANGUAGE_VERSION);
    return language && strstr(language, "GLSL ES")
               ? "#version 300 es\nprecision highp float;\nprecision highp int;\n"
                 "precision highp sampler2D;\n"
               : "#version 330 core\n";
}

static bool fail_with_log(islet_error *error, const char *what, const char *name, char *log) {
    log[strcspn(log, "\r\n")] = '\0';
    return fail(error, ISLET_ERROR_GRAPHICS, "OpenGL cannot %s %s: %s", what, name, log);
}

static bool attach_shader(gl_api gl, GLuint program, GLenum type, embedded_file source,
                          const char *defines, islet_error *error) {
    const char *sources[] = {preamble(gl),
                             type == GL_VERTEX_SHADER ? "#define VERTEX_STAGE\n" : "",
                             defines,
                             (const char *)embedded_find(embedded_shaders, "light.glsl").bytes,
                             (const char *)embedded_find(embedded_shaders, "surface.glsl").bytes,
                             "#line 1\n",
                             (const char *)source.bytes};
    GLuint shader = gl->CreateShader(type);
    gl->ShaderSource(shader, COUNT_OF(sources), sources, NULL);
    gl->CompileShader(shader);
    GLint compiled = 0;
    char log[512] = "";
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
    return compiled || fail_with_log(error, "compile", source.name, log);
}

static bool link_program(gl_api gl, GLuint program, const char *name, islet_error *error) {
    gl->LinkProgram(program);
    GLint linked = 0;
    char log[512] = "";
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || fail_with_log(error, "link", name, log);
}

static void bind_inputs(gl_api gl, GLuint program) {
    static const char *const samplers[UNIT_COUNT] = {
        "palette", "shadow_map", "shore_map", "atlas",      "cloud_map",  "box_map",
        "mirror",  "models",     "clipmap",   "lamp_slots", "lamp_bricks"};
    static const char *const blocks[] = {"Light", "View"};
    gl->UseProgram(program);
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        gl->Uniform1i(gl->GetUniformLocation(program, samplers[unit]), unit);
    for (GLuint binding = 0; binding < COUNT_OF(blocks); binding++) {
        GLuint block = gl->GetUniformBlockIndex(program, blocks[binding]);
        if (block != GL_INVALID_INDEX)
            gl->UniformBlockBinding(program, block, binding);
    }
}

GLuint gl_program(gl_api gl, const embedded_file *files, const char *vertex, const char *fragment,
                  const char *defines, islet_error *error) {
    GLuint program = gl->CreateProgram();
    if (!attach_shader(gl, program, GL_VERTEX_SHADER, embedded_find(files, vertex), defines,
                       error) ||
        !attach_shader(gl, program, GL_FRAGMENT_SHADER, embedded_find(files, fragment), defines,
                       error) ||
        !link_program(gl, program, fragment, error)) {
        gl->DeleteProgram(program);
        return 0;
    }
    bind_inputs(gl, program);
    return program;
}

void gl_bind_texture(gl_api gl, int unit, GLuint texture) {
    gl->ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    gl->BindTexture(gl_unit_target(unit), texture);
}

GLuint gl_texture(gl_api gl, int unit, GLint filter) {
    GLuint texture;
    gl->GenTextures(1, &texture);
    gl_bind_texture(gl, unit, texture);
    GLenum target = gl_unit_target(unit);
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_MAX_LEVEL, 0);
    return texture;
}

bool gl_check(gl_api gl, const char *doing, islet_error *error) {
    GLenum code = gl->GetError();
    if (code == GL_OUT_OF_MEMORY)
        return fail(error, ISLET_ERROR_MEMORY, "not enough graphics memory for %s", doing);
    return code == GL_NO_ERROR ||
           fail(error, ISLET_ERROR_GRAPHICS, "OpenGL error 0x%04x in %s", code, doing);
}

void gl_stream_init(gl_api gl, gl_stream *stream, const gl_attribute *attributes, size_t stride,
                    GLuint divisor) {
    gl->GenVertexArrays(1, &stream->vertex_array);
    gl->GenBuffers(1, &stream->buffer);
    gl->BindVertexArray(stream->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, stream->buffer);
    for (GLuint i = 0; attributes[i].count > 0; i++) {
        gl_attribute input = attributes[i];
        gl->EnableVertexAttribArray(i);
        gl->VertexAttribPointer(i, input.count, input.type, input.type == GL_UNSIGNED_BYTE,
                                (GLsizei)stride, gl_offset(input.offset));
        gl->VertexAttribDivisor(i, divisor);
    }
}

void gl_stream_free(gl_api gl, gl_stream *stream) {
    gl->DeleteProgram(stream->program);
    gl->DeleteVertexArrays(1, &stream->vertex_array);
    gl->DeleteBuffers(1, &stream->buffer);
}

void gl_stream_load(gl_api gl, const gl_stream *stream, const void *data, size_t bytes) {
    gl->UseProgram(stream->program);
    gl->BindVertexArray(stream->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, stream->buffer);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, data, GL_STREAM_DRAW);
}
