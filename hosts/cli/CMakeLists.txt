pkg_check_modules(PULSE REQUIRED IMPORTED_TARGET libpulse)
pkg_check_modules(KEYBOARD REQUIRED IMPORTED_TARGET xcb xcb-xinput xcb-xkb xkbcommon xkbcommon-x11)

# What every command shares, and what the tests call directly.
add_library(lookback_cli_common STATIC arguments.c ending.c hotkey_name.c layer_options.c progress.c
                                       report.c sound/listeners.c sound/mixer.c values.c)
target_include_directories(lookback_cli_common PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(lookback_cli_common PUBLIC lookback_session lookback m PkgConfig::KEYBOARD)

add_executable(lookback_cli
    main.c
    crash_watch.c
    demo.c
    encode.c
    encoders.c
    errands.c
    footage.c
    hotkey.c
    injection.c
    mark.c
    on_save.c
    output.c
    post_roll.c
    raw_input.c
    record_files.c
    recover.c
    run.c
    save.c
    sessions.c
    sound/capture.c
    sound/chime.c
    sound/owner.c
    sound/taps.c
    status.c
    steam.c
    supervisor.c
    tags.c
    toast.c
    unreachable.c
    uploader.c
)
set_target_properties(lookback_cli PROPERTIES OUTPUT_NAME lookback)
target_link_libraries(lookback_cli PRIVATE lookback_session lookback_cli_common lookback_demo
                                           lookback_agent_policy lookback_headless PkgConfig::PULSE)
target_compile_definitions(lookback_cli PRIVATE
    LAYER_MANIFEST="${LOOKBACK_LAYER_MANIFEST}"
    LAYER_ENABLE_VARIABLE="${LOOKBACK_LAYER_ENABLE_VARIABLE}")
add_dependencies(lookback_cli lookback_agent lookback_preload)
