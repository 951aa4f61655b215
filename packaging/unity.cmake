# One platform's part of the Unity package, for scripts/unity-package. Only
# `cmake --install BUILD --component unity` installs it.
set(unity_only COMPONENT unity EXCLUDE_FROM_ALL)

install(TARGETS lookback_unity lookback_avcodec
        LIBRARY DESTINATION Plugins/Linux/${CMAKE_SYSTEM_PROCESSOR} ${unity_only})

install(FILES ../LICENSE.bitstream-vera DESTINATION notices RENAME "Bitstream Vera" ${unity_only})
# Those of the very versions that are compiled in.
foreach(library speexdsp stb xxhash)
    install(FILES /usr/share/doc/lib${library}-dev/copyright
            DESTINATION notices RENAME ${library} ${unity_only})
endforeach()
