#include "gpu/opengl/program.h"

enum { LOG_SIZE = LB_MESSAGE_SIZE / 2 };

static const char *version_line(const struct lb_gl *gl, GLenum stage)
{
    if (stage == GL_COMPUTE_SHADER)
        return gl->es ? "#version 310 es\n" : "#version 430\n";
    return gl->es ? "#version 300 es\n" : "#version 330\n";
}

static lookback_result attach(const struct lb_gl *gl, GLuint program,
                              const struct lb_gl_shader *shader)
{
    const char *texts[2 + LB_GL_SHADER_PARTS] = {
        shader->directives ? shader->directives : version_line(gl, shader->stage),
        gl->es ? "precision highp float; precision highp int; precision highp sampler2D;\n" : ""};
    GLsizei count = 2;
    for (size_t i = 0; i < LB_GL_SHADER_PARTS && shader->parts[i]; i++)
        texts[count++] = shader->parts[i];

    const GLuint name = gl->CreateShader(shader->stage);
    gl->ShaderSource(name, count, texts, NULL);
    gl->CompileShader(name);
    GLint compiled = GL_FALSE;
    char log[LOG_SIZE] = "";
    gl->GetShaderiv(name, GL_COMPILE_STATUS, &compiled);
    gl->GetShaderInfoLog(name, sizeof log, NULL, log);
    gl->AttachShader(program, name);
    gl->DeleteShader(name);
    return compiled ? LOOKBACK_OK
                    : LB_FAIL(LOOKBACK_ERROR_GPU, "OpenGL cannot compile a shader: %s", log);
}

lookback_result lb_gl_create_program(const struct lb_gl *gl, const struct lb_gl_shader *shaders,
                                     size_t count, GLuint *program)
{
    *program = gl->CreateProgram();
    if (!*program)
        return LB_GL_LOST();
    for (size_t i = 0; i < count; i++)
        LB_TRY(attach(gl, *program, &shaders[i]));
    gl->LinkProgram(*program);
    GLint linked = GL_FALSE;
    char log[LOG_SIZE] = "";
    gl->GetProgramiv(*program, GL_LINK_STATUS, &linked);
    gl->GetProgramInfoLog(*program, sizeof log, NULL, log);
    return linked ? LOOKBACK_OK
                  : LB_FAIL(LOOKBACK_ERROR_GPU, "OpenGL cannot link a program: %s", log);
}
