# A player's machine need have nothing but the C library, so speexdsp is linked in too.
find_library(LOOKBACK_SPEEXDSP_ARCHIVE libspeexdsp.a HINTS ${LOOKBACK_SPEEXDSP_LIBRARY_DIRS})
if(NOT LOOKBACK_SPEEXDSP_ARCHIVE AND NOT LOOKBACK_BUILD_TESTS)
    message(STATUS "The Unity plug-in is left out, because there is no libspeexdsp.a")
    return()
endif()

add_library(lookback_unity MODULE
    console.c overlays.c platform_linux.c plugin.c recorders.c requests.c
    opengl/backend.c opengl/context.c
    vulkan/backend.c vulkan/device.c vulkan/images.c vulkan/progress.c vulkan/sources.c
    $<TARGET_OBJECTS:lookback_objects>)
target_include_directories(lookback_unity PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
target_include_directories(lookback_unity SYSTEM PRIVATE ${LOOKBACK_GL_INCLUDE_DIR})
target_link_libraries(lookback_unity PRIVATE
    ${LOOKBACK_SPEEXDSP_ARCHIVE} Vulkan::Headers Threads::Threads ${CMAKE_DL_LIBS} m)
# Its calls stay within it, whatever other copy of Lookback the process has. It stays loaded because
# a recovery's thread, or an event that Unity has queued, may outlast UnityPluginUnload().
target_link_options(lookback_unity PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(lookback_unity PROPERTIES
    OUTPUT_NAME LookbackUnity
    LIBRARY_OUTPUT_DIRECTORY ${LOOKBACK_MODULE_DIRECTORY}
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_dependencies(lookback_unity lookback_avcodec)
