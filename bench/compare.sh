#!/usr/bin/env bash
set -euo pipefail
source "$(dirname "$0")/../.ci/setup.sh"
source "$ESFERA_ROOT/bench/revisions.sh"

usage() {
    cat <<'END'
Usage: bench/compare.sh BEFORE [AFTER] [--filter REGEX] [--rounds N] [-o DIR]

Times two builds by turns, and says whether AFTER is faster, the same or slower.
Each is a git revision or a build folder; AFTER is the working tree unless given.
Two result files of esfera-bench will do too, if they come from one machine.
The report goes to build/compare/. The exit status is 1 if anything is slower.
END
    exit "$1"
}

# Prints the path for a side. A revision is built once, under build/revisions/.
prepare() {
    local commit
    if [ -x "$1/esfera-bench" ] || [ -f "$1" ]; then
        echo "$1"
        return
    fi
    commit=$(git -C "$ESFERA_ROOT" rev-parse --quiet --verify "$1^{commit}") || {
        echo "$1 is not a git revision, a result file or a folder with esfera-bench in it" >&2
        return 2
    }
    build_revision "$commit" esfera-bench
}

sides=()
while [ $# -gt 0 ] && [[ $1 != -* ]]; do
    sides+=("$1")
    shift
done
[[ ${1:-} != --help && ${1:-} != -h ]] || usage 0
[[ ${#sides[@]} == [12] ]] || usage 2 >&2

build_project esfera-bench esfera-guard
before=$(prepare "${sides[0]}")
after=$(prepare "${sides[1]:-$ESFERA_ROOT/build}")
exec "$ESFERA_ROOT/build/esfera-guard" compare "$before" "$after" \
    -o "$ESFERA_ROOT/build/compare" "$@"
