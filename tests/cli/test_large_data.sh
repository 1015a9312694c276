#!/usr/bin/env bash
source "$ESFERA_SOURCE/tests/cli/runs.sh"
source "$ESFERA_SOURCE/validate/matrix/launch.sh"
# The sanitizers reserve more address space than any cap allows.
[ "$ESFERA_SANITIZED" = 0 ] || exit 77

# The file takes 64 MB, and its scaled rows would take twice that.
write_array "$PWD/data.npy" 10000 16 200

same_under_a_cap() {
    esfera "$@" ../data.npy -o free --no-report -q
    prlimit --data=48000000 esfera "$@" ../data.npy -o capped --no-report -q --threads 1
    diff -r -x summary.json free capped
}

test_cluster() {
    same_under_a_cap cluster --trials 1
}

test_compete() {
    same_under_a_cap compete -k 4 --epochs 1
}

test_som_and_predict() {
    same_under_a_cap som --grid 3x2 --epochs 1
    mv free trained
    same_under_a_cap predict trained/model.safetensors
}

run_tests
