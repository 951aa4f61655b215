# Reads `lookback --version`, `lookback --help` and each command's help. Then it copies the
# template, calling the format's generate() in place of the line @GENERATED@.
#
# For command c, from 1 to `commands`: name, summary, synopsis, description, operand, options.
# For its option o, from 1 to options[c]: long, letter, value, help, each at [c, o].

NR == 1 { version = $2; next }

/^Usage: lookback [a-z]/ {
    c++
    synopsis[c] = substr($0, length("Usage: lookback " name[c] " ") + 1)
    operand[c] = synopsis[c] ~ /COMMAND/ ? "command" : synopsis[c] ~ /RING|INPUT/ ? "file" : ""
    in_options = 0
    next
}

!c && /^  [a-z]/ {
    name[++commands] = $1
    sub(/^ +[^ ]+ +/, "")
    summary[commands] = $0
}

!c || !NF { next }

/^Options:$/ { in_options = 1; next }

!in_options { description[c] = description[c] $0 "\n"; next }

# "  -o, --output FILE   the clip". Two spaces or more follow an option that takes no value.
/^  (-[a-zA-Z], )?--[a-z]/ {
    o = ++options[c]
    if ($1 !~ /^--/) {
        letter[c, o] = substr($1, 2, 1)
        sub(/-., /, "")
    }
    long[c, o] = substr($1, 3)
    sub(/^  [^ ]+ /, "")
    if ($0 !~ /^ /)
        value[c, o] = $1
    sub(/^[^ ]* */, "")
    help[c, o] = $0
    next
}

/^    / { sub(/^ +/, ""); help[c, o] = (help[c, o] ? help[c, o] " " : "") $0; next }

{
    print "cannot read this line of 'lookback " name[c] " --help': " $0 > "/dev/stderr"
    failed = 1
    exit 1
}

# How a value with this name is completed: "file", "folder", "command", "choice" or "text".
function kind_of(value_name) {
    if (value_name ~ /\|/)
        return "choice"
    if (value_name == "FILE" || value_name ~ /^IMAGE@/)
        return "file"
    if (value_name == "DIR")
        return "folder"
    return value_name == "COMMAND" ? "command" : "text"
}

function choices_of(value_name) {
    return replaced(value_name, "|", " ")
}

# Unlike gsub(), it treats backslashes alike in every awk.
function replaced(text, old, new,    done, at) {
    while ((at = index(text, old)) > 0) {
        done = done substr(text, 1, at - 1) new
        text = substr(text, at + length(old))
    }
    return done text
}

END {
    if (failed)
        exit 1
    while ((getline line < ENVIRON["TEMPLATE"]) > 0) {
        if (line == "@GENERATED@")
            generate()
        else
            print replaced(line, "@VERSION@", version)
    }
}
