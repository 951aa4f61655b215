# Decisions that need no Vulkan device, in a library of their own for the tests.
add_library(lookback_layer_policy STATIC color.c damage.c spare_queue.c)
target_include_directories(lookback_layer_policy PUBLIC ${Vulkan_INCLUDE_DIRS})
target_link_libraries(lookback_layer_policy PUBLIC lookback_agent_policy)

target_sources(lookback_agent PRIVATE
    capture.c
    device.c
    entry.c
    instance.c
    present.c
    registry.c
    swapchain.c
    toast.c
)
target_compile_definitions(lookback_agent PRIVATE VK_NO_PROTOTYPES)

# A library of its own, because only a target of this folder can use the shader that is made here.
add_library(lookback_layer_painter OBJECT painter.c painter_passes.c)
lookback_add_shader(lookback_layer_painter erase_shader erase.comp)
target_compile_definitions(lookback_layer_painter PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(lookback_layer_painter PRIVATE lookback_layer_policy)
target_link_libraries(lookback_agent PRIVATE lookback_layer_painter lookback_layer_policy)

set(manifest ${PROJECT_BINARY_DIR}/share/${LOOKBACK_LAYER_MANIFEST})
get_filename_component(manifest_directory ${manifest} DIRECTORY)
file(RELATIVE_PATH layer_from_manifest ${manifest_directory}
     ${LOOKBACK_MODULE_DIRECTORY}/lookback-agent${CMAKE_SHARED_MODULE_SUFFIX})
configure_file(manifest.json.in ${manifest} @ONLY)
