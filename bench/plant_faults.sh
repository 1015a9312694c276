#!/usr/bin/env bash
# Shows, in a scratch copy, that the guard passes a build compared with itself, and catches a
# slowdown of a tenth and a loss of quality. Usage: bench/plant_faults.sh [TIMES]   (default 20)
set -euo pipefail
source "$(dirname "$0")/../.ci/setup.sh"
source "$ESFERA_ROOT/validate/plant.sh"

scratch=$ESFERA_ROOT/build/planted-guard
timed='^kernel/exact.rank/(512x100x16|4096x30x2)/(avx2|neon)/'
misses=0

build_copy() {
    local log
    log=$({ cmake -S copy -B copy/build -G Ninja &&
        cmake --build copy/build --target esfera-bench esfera-guard; } 2>&1) || {
        echo "$log" >&2
        exit 1
    }
}

gate() {
    copy/build/esfera-guard gate baseline.json -o gate "$@" >output.txt 2>&1
}

compare() {
    copy/build/esfera-guard compare clean copy/build --filter "$timed" --rounds 40 -o compare \
        >output.txt 2>&1
}

# caught TITLE PATTERN CHECK: the check must fail, and for this reason.
caught() {
    if ! "$3" && grep -Eq "$2" output.txt; then
        echo "caught: $1: $(grep -Em 1 "$2" output.txt)"
    else
        echo "MISSED: $1"
        cat output.txt
        misses=$((misses + 1))
    fi
}

# passes TITLE CHECK TIMES: the check must pass every time.
passes() {
    local times=$3 run passed=0 verdicts=()
    for ((run = 0; run < times; run++)); do
        ! "$2" || passed=$((passed + 1))
        verdicts+=("$(grep -Eo '^verdict: [a-z]+' output.txt || echo 'no verdict')")
    done
    echo "$1 passed $passed times in $times:" \
        "$(printf '%s\n' "${verdicts[@]#verdict: }" | sort | uniq -c | xargs)"
    [ "$passed" = "$times" ] || misses=$((misses + 1))
}

install_packages "${BUILD_PACKAGES[@]}" valgrind
mkdir -p "$scratch/clean"
cd "$scratch"
scratch_copy copy
build_copy
cp copy/build/esfera-bench clean/
gate --accept || { cat output.txt >&2 && exit 1; }
passes "timing a build against itself" compare "${1:-20}"
passes "the gate on an unchanged build" gate 1 # its figures repeat exactly

# The search does a tenth of its rows twice, with the same results.
rank='static void rank(const esf_pairing *pairing, const esf_ranking *ranking) {'
plant copy/simd/search/exact_vector.c "$rank" "$rank
    esf_pairing tenth = *pairing;
    tenth.n = pairing->n / 160 * 16;
    if (tenth.n)
        rank(&tenth, ranking);"
build_copy
caught "a slowdown, by timing" '^slower ' compare
caught "a slowdown, by the gate" '^slower: kernel/exact.rank/' gate

# Classic mode joins spheres that lie far apart.
scratch_copy copy
plant copy/core/classic/parameters.c '.distance = 0.6,' '.distance = 1.5,'
build_copy
caught "a loss of quality, by the gate" '^worse quality: train/classic' gate

[ "$misses" = 0 ]
