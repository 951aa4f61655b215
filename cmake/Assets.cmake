# What reads images and fonts: two headers of stb, compiled in, and the built-in font.
find_path(LOOKBACK_STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb REQUIRED)
# The font is data, so a cross build may take the build machine's.
find_file(LOOKBACK_DEFAULT_FONT Vera.ttf
    PATHS ${CMAKE_PREFIX_PATH} /usr/local /usr
    PATH_SUFFIXES
        share/fonts/truetype/ttf-bitstream-vera # Debian and Ubuntu
        share/fonts/bitstream-vera-sans-fonts share/fonts/bitstream-vera # Fedora
        share/fonts/TTF # Arch
        share/fonts/truetype # openSUSE
        share/fonts/ttf-bitstream-vera # Gentoo
    DOC "Vera.ttf of Bitstream Vera, which becomes the built-in font"
    CMAKE_FIND_ROOT_PATH_BOTH REQUIRED)

# lookback_add_assets(TARGET)
# Adds stb's headers, and "lb_default_font.h", which defines `const uint8_t lb_default_font[]`.
function(lookback_add_assets target)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${LOOKBACK_DEFAULT_FONT})
    file(READ ${LOOKBACK_DEFAULT_FONT} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    set(directory ${PROJECT_BINARY_DIR}/font)
    file(CONFIGURE OUTPUT ${directory}/lb_default_font.h
         CONTENT "#include <stdint.h>\nstatic const uint8_t lb_default_font[] = {${bytes}};\n")
    target_include_directories(${target} SYSTEM PRIVATE ${directory} ${LOOKBACK_STB_INCLUDE_DIR})
endfunction()
