# Compiles C# 9 with the .NET SDK's compiler. Sets LOOKBACK_CSHARP_FOUND, and two class libraries
# to refer to: `netstandard` and `mono_libraries`.

find_program(LOOKBACK_DOTNET dotnet HINTS ${PROJECT_SOURCE_DIR}/build-dotnet/lib/dotnet)
find_program(LOOKBACK_MONO mono)
if(LOOKBACK_DOTNET)
    file(REAL_PATH ${LOOKBACK_DOTNET} dotnet_root)
    cmake_path(GET dotnet_root PARENT_PATH dotnet_root)
    file(GLOB sdks ${dotnet_root}/sdk/8.*)
    list(POP_BACK sdks dotnet_sdk)
    set(netstandard ${dotnet_root}/packs/NETStandard.Library.Ref/2.1.0/ref/netstandard2.1/netstandard.dll)
endif()
if(dotnet_sdk AND EXISTS "${netstandard}" AND LOOKBACK_MONO)
    # What runs here is compiled against Mono's own libraries, like a project at Unity's API level
    # ".NET Framework", because Debian has the facade for netstandard only in a far larger package.
    # There a ReadOnlySpan cannot be indexed or pinned directly: use MemoryMarshal.
    cmake_path(GET LOOKBACK_MONO PARENT_PATH mono_bin)
    set(mono_libraries mscorlib System System.Core)
    list(TRANSFORM mono_libraries REPLACE ".+" "${mono_bin}/../lib/mono/4.5/\\0.dll")
    set(LOOKBACK_CSHARP_FOUND TRUE)
endif()

set(run_dotnet ${CMAKE_COMMAND} -E env DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_EnableDiagnostics=0 DOTNET_TieredPGO=0
    DOTNET_gcServer=0 DOTNET_HOST_PATH=${LOOKBACK_DOTNET} ${LOOKBACK_DOTNET})

# lookback_compile_csharp(OUTPUT SOURCES ... [REFERENCES files ...] [DEFINES ...] [OPTIONS ...]
#                         [DEPENDS ...])
function(lookback_compile_csharp output)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;REFERENCES;DEFINES;OPTIONS;DEPENDS")
    set(lines -nologo -nostdlib -langversion:9 -deterministic -optimize -debug:portable
              -target:library "-out:\"${output}\"" ${arg_OPTIONS})
    if(LOOKBACK_WERROR)
        list(APPEND lines -warnaserror)
    endif()
    foreach(reference IN LISTS arg_REFERENCES)
        list(APPEND lines "-reference:\"${reference}\"")
    endforeach()
    foreach(define IN LISTS arg_DEFINES)
        list(APPEND lines -define:${define})
    endforeach()
    foreach(source IN LISTS arg_SOURCES)
        list(APPEND lines "\"${source}\"")
    endforeach()
    list(JOIN lines "\n" text)
    file(GENERATE OUTPUT ${output}.rsp CONTENT "${text}\n")

    # The compiler stays in memory for a few seconds, since starting it costs more than a compile.
    file(RELATIVE_PATH shown ${CMAKE_CURRENT_BINARY_DIR} ${output})
    add_custom_command(OUTPUT ${output}
        COMMAND ${run_dotnet} ${dotnet_sdk}/Roslyn/bincore/csc.dll -noconfig -shared -keepalive:20
                @${output}.rsp
        DEPENDS ${output}.rsp ${arg_SOURCES} ${arg_REFERENCES} ${arg_DEPENDS}
        COMMENT "Compiling C# ${shown}" VERBATIM)
endfunction()
