pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)

# Whatever links this also links Lookback: the program the shared library, the layer the static one.
add_library(lookback_session STATIC clip_layers.c control.c folder.c json_file.c part.c process.c
                                    settings.c socket.c)
target_include_directories(lookback_session PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(lookback_session PUBLIC PkgConfig::CJSON)
