# Included by ../managed/CMakeLists.txt, which has the tests that run.
lookback_add_managed_test(instant-replay CLASSES InstantReplayTests)

set(offered ${player-6_assemblies})
list(FILTER offered INCLUDE REGEX "/(UnityEngine|Lookback\\.InstantReplay(\\.URP)?)\\.dll$")
set(call_sites ${CMAKE_CURRENT_BINARY_DIR}/InstantReplayCallSites.dll)
lookback_compile_csharp(${call_sites} SOURCES ${CMAKE_CURRENT_LIST_DIR}/CallSites.cs
                        REFERENCES ${netstandard} ${offered})
add_custom_target(unity-call-sites ALL DEPENDS ${call_sites})
add_dependencies(unity-call-sites unity-csharp)

# Each of these leaves the library's names free, and the rest of the package in. Nothing is compiled.
function(expect_no_instant_replay configuration)
    lookback_unity_configuration(${configuration} PLATFORM LinuxStandalone64 ${ARGN})
    if(${configuration}_package MATCHES "InstantReplay[.A-Z]*dll"
       OR NOT ${configuration}_package MATCHES "Lookback\\.URP\\.dll")
        message(FATAL_ERROR "The wrong assemblies for ${configuration}: ${${configuration}_package}")
    endif()
endfunction()
expect_no_instant_replay(beside-it VERSIONS ${packages_6} jp.co.cyberagent.instant-replay=1.6.8)
expect_no_instant_replay(opted-out VERSIONS ${packages_6} DEFINES LOOKBACK_NO_INSTANT_REPLAY)
expect_no_instant_replay(excluded VERSIONS ${packages_6} DEFINES EXCLUDE_INSTANTREPLAY)
