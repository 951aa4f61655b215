# Programs that use Lookback through its public API alone.
add_compile_definitions(_GNU_SOURCE)

# How `lookback run` gets the Vulkan loader to load the layer. The manifest is under share/, but
# not where the loader looks by itself: of two installations, some loaders would take the wrong one.
set(LOOKBACK_LAYER_MANIFEST lookback/vulkan/implicit_layer.d/lookback.json)
set(LOOKBACK_LAYER_ENABLE_VARIABLE ENABLE_LOOKBACK_LAYER)

add_subdirectory(session)
add_subdirectory(agent)
add_subdirectory(layer)
add_subdirectory(gl_hook)
add_subdirectory(preload)
add_subdirectory(cli)
add_subdirectory(unity)
