# shellcheck shell=bash
# Sourced by the scripts that plant faults in a copy of the sources, to show that checks can fail.
PLANT_SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# scratch_copy FOLDER: the sources as they stand. A build already in FOLDER stays, and files that
# have not changed keep their times, so copying again undoes a fault at little cost.
scratch_copy() {
    local file
    mkdir -p "$1"
    while IFS= read -r -d '' file; do
        [ ! -f "$PLANT_SOURCE/$file" ] || install -D --compare \
            --mode "$(stat -c %a "$PLANT_SOURCE/$file")" "$PLANT_SOURCE/$file" "$1/$file"
    done < <(git -C "$PLANT_SOURCE" ls-files -z --cached --others --exclude-standard)
    [ -f "$1/CMakeLists.txt" ]
}

# plant FILE OLD NEW: replaces plain text, and ends the script unless it occurs exactly once.
plant() {
    local text rest
    text=$(<"$1")
    rest=${text#*"$2"}
    if [ "$rest" = "$text" ] || [[ $rest = *"$2"* ]]; then
        echo "cannot plant the fault: $1 must hold this exactly once: $2" >&2
        exit 1
    fi
    printf '%s\n' "${text%%"$2"*}$3$rest" >"$1"
}
