# shellcheck shell=bash
# Sourced by the tests that make runs fail.
source "$ESFERA_SOURCE/tests/cli/runs.sh"

FAULTS=$PWD/faults.so
cc -shared -fPIC -D_GNU_SOURCE -o "$FAULTS" "$ESFERA_SOURCE/tests/cli/faults.c" || exit 1

# with_fault VARIABLE=N COMMAND...
with_fault() {
    rm -f fault
    env LD_PRELOAD="$FAULTS" ASAN_OPTIONS=verify_asan_link_order=0 "$@"
}

# Leaves results in out/, and a larger table for the run that is to fail.
earlier_run() {
    table 30 >small.csv
    table 20000 >data.csv
    "${QUICK[@]}" small.csv -o out -q
    before=$(fingerprint out)
}

expect_intact() {
    rm -f out/esfera.checkpoint # which a run keeps once it has taken a second
    expect_equal "$(fingerprint out)" "$before"
}

# limited OPTION AMOUNT COMMAND...
limited() {
    (ulimit "$1" "$2" && exec "${@:3}")
}

# stop SIGNAL PID STATUS
stop() {
    local status=0
    kill "-$1" "$2"
    wait "$2" 2>/dev/null || status=$?
    expect_equal "$status" "$3"
}

expect_same_results() {
    for name in labels.csv codes.csv model.safetensors; do
        cmp "$1/$name" "$2/$name"
    done
}
