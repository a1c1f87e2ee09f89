# Cuts the cases of corpus/cases into first inputs for each target.
function seed(target, text,    name) {
    name = "corpus/seeds/" target "/" ++count
    printf "%s", text >name
    close(name)
}

function end_file(    parts) {
    if (path == "" || path ~ /^fixed: /) return
    project = project "-- " path " --\n" text
    seed("file", "-- " path " --\n" text)
    if (path ~ /\.ya?ml$/) seed("yaml", text)
    if (path ~ /\.jsonc?$/) seed("json", text)
    if (path ~ /\.toml$/) seed("toml", text)
    if (path ~ /spec-lint\.toml$/ || text ~ /\[kind\./) seed("config", text)
    if (text ~ /^---\n/ && split(text, parts, /---\n/) > 2) seed("yaml", parts[2])
}

function end_case() {
    end_file()
    if (project != "") seed("project", project)
    path = project = ""
}

BEGIN {
    seed("baseline", "{\"version\": 1, \"findings\": [{\"path\": \"a.md\", \"rule\": \"task/fan-out\", \"fingerprint\": \"0123456789abcdef\"}]}")
}
FNR == 1 { end_case() }
/^-- .* --$/ { end_file(); path = substr($0, 4, length($0) - 6); text = ""; next }
{ text = text $0 "\n" }
match($0, /cmd: /) { seed("shell", substr($0, RSTART + RLENGTH)) }
END { end_case() }
