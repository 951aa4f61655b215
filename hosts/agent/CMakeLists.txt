# Decisions that need no GPU, in a library of their own for the tests.
add_library(lookback_agent_policy STATIC clip_size.c window_choice.c)
target_include_directories(lookback_agent_policy PUBLIC .. ${PROJECT_SOURCE_DIR}/include)

# All that records inside a game's process. The Vulkan layer and the OpenGL hook add their files to
# it, so that a game that uses both has one recorder.
add_library(lookback_agent MODULE
    clip_overlay.c
    control_server.c
    focus.c
    metadata.c
    own_cjson.c
    own_ffmpeg.c
    problem.c
    record_file.c
    recording.c
    remote.c
    sound_receiver.c
    toast.c
    worker.c
)
target_link_libraries(lookback_agent PRIVATE lookback_agent_policy lookback_session lookback_static
                                             Threads::Threads)
# The loader unloads layers with each instance, while our threads and footage live on.
target_link_options(lookback_agent PRIVATE LINKER:-z,nodelete
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(lookback_agent PROPERTIES
    PREFIX ""
    OUTPUT_NAME lookback-agent
    LIBRARY_OUTPUT_DIRECTORY ${LOOKBACK_MODULE_DIRECTORY}
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# It names the encoder module as a dependency, which CMake does not allow for a MODULE target.
add_library(lookback_isolator MODULE isolator.c)
target_compile_options(lookback_isolator PRIVATE -fno-sanitize=all -fno-builtin)
target_link_options(lookback_isolator PRIVATE -fno-sanitize=all LINKER:--no-as-needed)
target_link_libraries(lookback_isolator PRIVATE -L$<TARGET_FILE_DIR:lookback_avcodec>
                      -l:$<TARGET_FILE_NAME:lookback_avcodec> ${CMAKE_DL_LIBS})
set_target_properties(lookback_isolator PROPERTIES
    PREFIX ""
    OUTPUT_NAME lookback-isolator
    LIBRARY_OUTPUT_DIRECTORY ${LOOKBACK_MODULE_DIRECTORY}
    BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH $ORIGIN)
add_dependencies(lookback_isolator lookback_avcodec)
add_dependencies(lookback_agent lookback_isolator)
target_compile_definitions(lookback_agent PRIVATE
    ISOLATOR_FILE="$<TARGET_FILE_NAME:lookback_isolator>")
