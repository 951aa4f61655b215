pkg_check_modules(XCB REQUIRED IMPORTED_TARGET xcb)

add_executable(fixture-game game/main.c game/screen.c game/window.c)
target_link_libraries(fixture-game PRIVATE lookback_session lookback lookback_test_support
                                           Vulkan::Vulkan PkgConfig::XCB)
# The support library would bring FFmpeg and X11 into the game.
target_link_options(fixture-game PRIVATE LINKER:--as-needed)

pkg_check_modules(GLX_AND_EGL REQUIRED IMPORTED_TARGET gl egl x11)
add_library(fixture-opengl MODULE game/opengl.c game/opengl_context.c ../support/fixture.c)
target_include_directories(fixture-opengl PRIVATE ..)
target_compile_definitions(fixture-opengl PRIVATE _GNU_SOURCE)
target_link_libraries(fixture-opengl PRIVATE PkgConfig::GLX_AND_EGL Threads::Threads m)
set_target_properties(fixture-opengl PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(fixture-game fixture-opengl)

add_library(limited-driver MODULE limited_driver.c)
target_include_directories(limited-driver PRIVATE ${Vulkan_INCLUDE_DIRS})
set_target_properties(limited-driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
file(GENERATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/vulkan/explicit_layer.d/limited-driver.json
     INPUT ${CMAKE_CURRENT_SOURCE_DIR}/limited_driver.json.in)

add_library(lookback_host_rig STATIC rig.c scenes.c sound_rig.c)
target_link_libraries(lookback_host_rig PUBLIC lookback_test_support)
add_dependencies(lookback_host_rig lookback_cli)

lookback_add_test(cli-values SOURCES cli_values.c LIBRARIES lookback_cli_common)
lookback_add_test(cli-usage SOURCES cli_usage.c LIBRARIES lookback_host_rig)
lookback_add_test(run-command SOURCES run_command.c LIBRARIES lookback_host_rig)
lookback_add_test(recover-command SOURCES recover_command.c
                  LIBRARIES lookback_host_rig lookback_test_rig)
lookback_add_test(endings SOURCES endings.c LIBRARIES lookback_cli_common)
lookback_add_test(layer-policy SOURCES layer_policy.c LIBRARIES lookback_layer_policy)
lookback_add_test(run-game SOURCES run_game.c LIBRARIES lookback_host_rig LABELS gpu
                  DEPENDS fixture-game)
lookback_add_test(save-and-status SOURCES save_and_status.c LIBRARIES lookback_host_rig LABELS gpu
                  DEPENDS fixture-game)
foreach(name game-crashes marks-and-tags post-roll record-option)
    string(REPLACE - _ source ${name}.c)
    lookback_add_test(${name} SOURCES ${source} LIBRARIES lookback_host_rig LABELS gpu
                      DEPENDS fixture-game)
endforeach()
target_link_libraries(test-marks-and-tags PRIVATE lookback_session lookback)

pkg_check_modules(XTEST REQUIRED IMPORTED_TARGET xcb-xtest)
lookback_add_test(sound-mixer SOURCES sound_mixer.c LIBRARIES lookback_cli_common LABELS numeric)
lookback_add_test(sound-listeners SOURCES sound_listeners.c LIBRARIES lookback_cli_common)
lookback_add_test(game-sound SOURCES game_sound.c LIBRARIES lookback_host_rig LABELS gpu
                  DEPENDS fixture-game)
lookback_add_test(sound-sync SOURCES sound_sync.c LIBRARIES lookback_host_rig LABELS gpu slow
                  DEPENDS fixture-game)
lookback_add_test(hotkey SOURCES hotkey.c LABELS gpu DEPENDS fixture-game
                  LIBRARIES lookback_host_rig lookback_cli_common PkgConfig::XTEST)
lookback_add_test(on-save SOURCES on_save.c LIBRARIES lookback_host_rig LABELS gpu numeric
                  DEPENDS fixture-game)
lookback_add_test(recipe SOURCES recipe.c LIBRARIES lookback_host_rig LABELS gpu slow
                  DEPENDS fixture-game)
target_compile_definitions(test-recipe PRIVATE
                           RECIPE_PAGE="${PROJECT_SOURCE_DIR}/docs/automated-tests.md")

lookback_add_test(layer SOURCES layer.c LIBRARIES lookback_host_rig LABELS gpu
                  DEPENDS fixture-game limited-driver TIMEOUT 300)
lookback_add_test(layer-options SOURCES layer_options.c LABELS gpu numeric DEPENDS fixture-game
                  LIBRARIES lookback_host_rig lookback_cli_common)
lookback_add_test(toast SOURCES toast.c LIBRARIES lookback_host_rig m LABELS gpu
                  DEPENDS fixture-game limited-driver)
lookback_add_test(gl-hook SOURCES gl_hook.c LIBRARIES lookback_host_rig LABELS gpu
                  DEPENDS fixture-game TIMEOUT 300)
lookback_add_test(spare-queue SOURCES spare_queue.c LIBRARIES lookback_host_rig LABELS gpu slow
                  DEPENDS fixture-game limited-driver TIMEOUT 300)

# An agent built with a sanitizer cannot be loaded by a program built without it, and the mocks
# replace the very functions that a sanitizer does.
if(NOT LOOKBACK_SANITIZE)
    lookback_add_test(real-games SOURCES real_games.c LIBRARIES lookback_host_rig LABELS gpu)
    target_compile_definitions(test-real-games PRIVATE
                               GODOT_PROJECT="${CMAKE_CURRENT_SOURCE_DIR}/godot")

    # What else a game's process may hold, and a game that nothing can be loaded into.
    add_library(mock-overlay MODULE mocks/overlay.c)
    add_library(mock-ffmpeg MODULE mocks/ffmpeg.c)
    add_library(mock-cjson MODULE mocks/cjson.c)
    add_library(mock-allocator MODULE mocks/allocator.c)
    add_executable(mock-static mocks/static.c)
    target_link_options(mock-static PRIVATE -static)
    set(mocks mock-overlay mock-ffmpeg mock-cjson mock-allocator mock-static)
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
        add_executable(mock-32 mocks/program32.c)
        target_compile_options(mock-32 PRIVATE -m32 -fno-stack-protector)
        target_link_options(mock-32 PRIVATE -m32 -nostdlib)
        target_link_libraries(mock-32 PRIVATE -l:libc.so.6)
        list(APPEND mocks mock-32)
    endif()
    foreach(mock ${mocks})
        target_compile_definitions(${mock} PRIVATE _GNU_SOURCE)
        target_compile_options(${mock} PRIVATE -O2 -fno-builtin)
        set_target_properties(${mock} PROPERTIES C_VISIBILITY_PRESET default
                              LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    endforeach()
    lookback_add_test(preload SOURCES preload.c LIBRARIES lookback_host_rig LABELS gpu
                      DEPENDS fixture-game ${mocks} TIMEOUT 300)
endif()
