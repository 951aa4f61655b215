# Turns the readings of gl.sh, "opengl RECORDER NAME VALUE...", into a Markdown table.

$1 != "opengl" { next }
{ reading[$2, $3] = $4 }
$3 ~ /^gl/ && $4 >= 500 { calls = calls sprintf(", `%s` %.1f", $3, $4 / 1e3) }
$3 == "device" {
    sub(/^[^ ]+ [^ ]+ [^ ]+ /, "")
    device = $0
}

function row(label, who) {
    printf "| %s | %.1f | %.1f | %.1f | %.1f | %d of %d |\n", label, reading[who, "median_ns"] / 1e3,
        reading[who, "p99_ns"] / 1e3, reading["drawn-" who, "median_ns"] / 1e3,
        reading[who, "gpu_ns"] / 1e3, reading[who, "dropped"],
        reading[who, "dropped"] + reading[who, "captured"]
}

END {
    print "\n" device "; 1920x1080 at " fps " fps"
    print "\n| A captured frame | Render thread: median, µs | p99, µs | Median after a draw, µs |" \
        " GPU: mean, µs | Dropped |"
    print "|---|--:|--:|--:|--:|--:|"
    row("Lookback, from a texture", "texture")
    row("the same, with a still overlay", "overlaid")
    row("Lookback, from a framebuffer", "framebuffer")
    row("plain `glReadPixels`, with no encoder", "read-pixels")
    row("readback pipeline", "readback")
    print "\nThe target for Lookback's median is 60 µs on an H100."
    if (calls)
        print "Median µs of it in the driver, from a framebuffer: " substr(calls, 3) "."
}
