# The benchmarks replace malloc(), as the sanitizers do.
if(LOOKBACK_SANITIZE)
    return()
endif()

add_executable(bench-play
    allocations.c busy_game.c ffmpeg_child.c game.c meters.c play.c recorder_lookback.c
    recorder_readback.c scenarios.c submit_timer.c)
lookback_add_shader(bench-play load_spirv load.comp)
target_compile_definitions(bench-play PRIVATE _GNU_SOURCE)
target_link_libraries(bench-play PRIVATE lookback_cli_common lookback_headless Threads::Threads)
set_target_properties(bench-play PROPERTIES ENABLE_EXPORTS ON)

add_executable(bench-h264 h264.c ${PROJECT_SOURCE_DIR}/tests/h264/driver.c)
target_include_directories(bench-h264 PRIVATE
    ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/shaders ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(bench-h264 PRIVATE lookback_static Vulkan::Headers)

add_library(bench-frame-dump MODULE frame_dump.c)
target_link_libraries(bench-frame-dump PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(bench-frame-dump PROPERTIES PREFIX "")

add_executable(bench-ring meters.c ring.c)
target_compile_definitions(bench-ring PRIVATE _GNU_SOURCE)
target_link_libraries(bench-ring PRIVATE lookback_cli_common lookback_headless)

add_executable(bench-overlay meters.c overlay.c overlay_scenes.c)
target_compile_definitions(bench-overlay PRIVATE _GNU_SOURCE)
target_link_libraries(bench-overlay PRIVATE lookback_cli_common lookback_headless)

# It shares headers with bench-play, but of the graphics libraries it links only EGL.
find_package(OpenGL REQUIRED COMPONENTS EGL)
add_executable(bench-gl ffmpeg_child.c gl.c gl_game.c gl_lookback.c gl_readback.c meters.c
                        overlay_scenes.c ${PROJECT_SOURCE_DIR}/tests/rig/egl_display.c)
target_compile_definitions(bench-gl PRIVATE _GNU_SOURCE)
target_include_directories(bench-gl PRIVATE
    ${PROJECT_SOURCE_DIR}/examples ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(bench-gl PRIVATE
    lookback_cli_common ${OPENGL_egl_LIBRARY} Threads::Threads Vulkan::Headers)

add_executable(bench-effects effects.c meters.c)
target_compile_definitions(bench-effects PRIVATE _GNU_SOURCE)
target_include_directories(bench-effects PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(bench-effects PRIVATE lookback_cli_common lookback_headless)
