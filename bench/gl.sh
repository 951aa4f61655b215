# shellcheck shell=bash
# bench/run's part for OpenGL. It sets the variables used here.
# shellcheck disable=SC2154

part_opengl() {
    local recorder
    unpack neverball 1920x1080 "$fps"
    for recorder in texture overlaid framebuffer itemised read-pixels readback; do
        echo "measuring OpenGL: $recorder" >&2
        "$build/bin/bench-gl" --fps "$fps" --bitrate "$bitrate" --encoder "$encoder" \
            --codec "$codec" --recorder $recorder frames.rgba | note opengl $recorder
    done
    for recorder in texture overlaid framebuffer read-pixels readback; do
        echo "measuring OpenGL after a draw: $recorder" >&2
        "$build/bin/bench-gl" --fps "$fps" --bitrate "$bitrate" --encoder "$encoder" --draws \
            --codec "$codec" --recorder $recorder frames.rgba | note opengl drawn-$recorder
    done
}

report_opengl() {
    awk -v fps="$fps" -f "$here/gl_report.awk" "$readings"
}
