/* The host's context: its functions, and what it can do. One set of declarations serves OpenGL and
 * OpenGL ES, which agree on every name and value used here. */
#ifndef LB_GL_CONTEXT_H
#define LB_GL_CONTEXT_H

#include "base/error.h"

#include <lookback/opengl.h>

#include <stdbool.h>

/* For their types alone. */
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

/* X(name, when it is loaded, the suffix that it then has) */
#define LB_GL_FUNCTIONS(X)                                                                         \
    X(ActiveTexture, true, "")                                                                     \
    X(AttachShader, true, "")                                                                      \
    X(BindBuffer, true, "")                                                                        \
    X(BindBufferBase, true, "")                                                                    \
    X(BindBufferRange, true, "")                                                                   \
    X(BindFramebuffer, true, "")                                                                   \
    X(BindSampler, true, "")                                                                       \
    X(BindTexture, true, "")                                                                       \
    X(BindVertexArray, true, "")                                                                   \
    X(BlendEquation, true, "")                                                                     \
    X(BlendEquationi, gl->has.indexed_blend_functions, gl->blend_suffix)                           \
    X(BlendEquationSeparate, true, "")                                                             \
    X(BlendEquationSeparatei, gl->has.indexed_blend_functions, gl->blend_suffix)                   \
    X(BlendFuncSeparate, true, "")                                                                 \
    X(BlendFuncSeparatei, gl->has.indexed_blend_functions, gl->blend_suffix)                       \
    X(BlitFramebuffer, true, "")                                                                   \
    X(BufferData, true, "")                                                                        \
    X(BufferStorage, gl->has.buffer_storage, gl->es ? "EXT" : "")                                  \
    X(CheckFramebufferStatus, true, "")                                                            \
    X(ClientWaitSync, true, "")                                                                    \
    X(ClipControl, gl->has.clip_control, gl->es ? "EXT" : "")                                      \
    X(ColorMask, true, "")                                                                         \
    X(ColorMaski, gl->has.indexed_blending, gl->indexed_suffix)                                    \
    X(CompileShader, true, "")                                                                     \
    X(CreateProgram, true, "")                                                                     \
    X(CreateShader, true, "")                                                                      \
    X(DeleteBuffers, true, "")                                                                     \
    X(DeleteFramebuffers, true, "")                                                                \
    X(DeleteProgram, true, "")                                                                     \
    X(DeleteQueries, true, "")                                                                     \
    X(DeleteSamplers, true, "")                                                                    \
    X(DeleteShader, true, "")                                                                      \
    X(DeleteSync, true, "")                                                                        \
    X(DeleteTextures, true, "")                                                                    \
    X(DeleteVertexArrays, true, "")                                                                \
    X(Disable, true, "")                                                                           \
    X(Disablei, gl->has.indexed_blending || gl->has.viewport_arrays, gl->indexed_suffix)           \
    X(DispatchCompute, gl->has.compute, "")                                                        \
    X(DrawArrays, true, "")                                                                        \
    X(DrawBuffers, true, "")                                                                       \
    X(Enable, true, "")                                                                            \
    X(Enablei, gl->has.indexed_blending || gl->has.viewport_arrays, gl->indexed_suffix)            \
    X(FenceSync, true, "")                                                                         \
    X(Flush, true, "")                                                                             \
    X(FramebufferTexture2D, true, "")                                                              \
    X(GenBuffers, true, "")                                                                        \
    X(GenFramebuffers, true, "")                                                                   \
    X(GenQueries, true, "")                                                                        \
    X(GenSamplers, true, "")                                                                       \
    X(GenTextures, true, "")                                                                       \
    X(GenVertexArrays, true, "")                                                                   \
    X(GetBooleanv, true, "")                                                                       \
    X(GetFloatv, true, "")                                                                         \
    X(GetFramebufferAttachmentParameteriv, true, "")                                               \
    X(GetInteger64i_v, true, "")                                                                   \
    X(GetIntegeri_v, true, "")                                                                     \
    X(GetIntegerv, true, "")                                                                       \
    X(GetProgramInfoLog, true, "")                                                                 \
    X(GetProgramPipelineiv, gl->has.subroutines && gl->has.pipelines, "")                          \
    X(GetProgramStageiv, gl->has.subroutines, "")                                                  \
    X(GetProgramiv, true, "")                                                                      \
    X(GetQueryObjectui64v, !gl->es, "")                                                            \
    X(GetShaderInfoLog, true, "")                                                                  \
    X(GetShaderiv, true, "")                                                                       \
    X(GetString, true, "")                                                                         \
    X(GetStringi, true, "")                                                                        \
    X(GetTexLevelParameteriv, gl->has.texture_queries, "")                                         \
    X(GetTexParameteriv, true, "")                                                                 \
    X(GetUniformLocation, true, "")                                                                \
    X(GetUniformSubroutineuiv, gl->has.subroutines, "")                                            \
    X(InvalidateFramebuffer, gl->es, "")                                                           \
    X(IsEnabled, true, "")                                                                         \
    X(IsEnabledi, gl->has.indexed_blending || gl->has.viewport_arrays, gl->indexed_suffix)         \
    X(IsFramebuffer, true, "")                                                                     \
    X(IsTexture, true, "")                                                                         \
    X(LinkProgram, true, "")                                                                       \
    X(MapBufferRange, true, "")                                                                    \
    X(MemoryBarrier, gl->has.compute, "")                                                          \
    X(PauseTransformFeedback, gl->has.feedback_pause, "")                                          \
    X(PixelStorei, true, "")                                                                       \
    X(PixelTransferf, gl->compatibility, "")                                                       \
    X(PolygonMode, !gl->es, "")                                                                    \
    X(QueryCounter, !gl->es, "")                                                                   \
    X(ReadBuffer, true, "")                                                                        \
    X(ReadPixels, true, "")                                                                        \
    X(ResumeTransformFeedback, gl->has.feedback_pause, "")                                         \
    X(SampleMaski, gl->has.multisampled_textures, "")                                              \
    X(SamplerParameteri, true, "")                                                                 \
    X(ShaderSource, true, "")                                                                      \
    X(TexImage2D, true, "")                                                                        \
    X(TexImage2DMultisample, !gl->es, "")                                                          \
    X(TexParameteri, true, "")                                                                     \
    X(TexStorage2DMultisample, gl->es && gl->has.multisampled_textures, "")                        \
    X(TexSubImage2D, true, "")                                                                     \
    X(Uniform1i, true, "")                                                                         \
    X(Uniform2ui, true, "")                                                                        \
    X(Uniform4fv, true, "")                                                                        \
    X(Uniform4uiv, true, "")                                                                       \
    X(UniformSubroutinesuiv, gl->has.subroutines, "")                                              \
    X(UnmapBuffer, true, "")                                                                       \
    X(UseProgram, true, "")                                                                        \
    X(Viewport, true, "")                                                                          \
    X(ViewportIndexedf, gl->has.viewport_arrays, gl->es ? "OES" : "")

struct lb_gl {
    bool es, compatibility;
    int version; /* 33 for 3.3 */
    struct {
        bool buffer_storage, compute, feedback_pause, float32_filtering, indexed_blending;
        bool clip_control, framebuffer_fetch, indexed_blend_functions, multisample_switches;
        bool multisampled_textures, pack_invert, pipelines, query_buffers, srgb_switch;
        bool subroutines, tessellation, texture_queries, viewport_arrays;
    } has;
    const char *indexed_suffix, *blend_suffix;
    GLint clip_distances, max_texture_size;

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration */
#define LB_GL_DECLARE(name, wanted, suffix) __typeof__(gl##name) *name;
    LB_GL_FUNCTIONS(LB_GL_DECLARE)
#undef LB_GL_DECLARE
};

/* Reads the current context, and changes nothing in it. */
lookback_result lb_gl_load(struct lb_gl *gl, lookback_opengl_get_proc_fn get_proc_address);

/* Our commands would go into the host's display list. */
lookback_result lb_gl_check_not_in_list(const struct lb_gl *gl);

/* A lost context answers nothing, which gives zero. */
static inline GLint lb_gl_integer(const struct lb_gl *gl, GLenum name)
{
    GLint value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}

#define LB_GL_LOST()                                                                               \
    LB_FAIL(LOOKBACK_ERROR_GPU, "The OpenGL context is lost, or is not current on this thread.")

#endif
