#!/usr/bin/env bash
# usage: ranks.sh BUILD_FOLDER RANKS
# One cell of the determinism matrix: the digests of several jobs' result files, as JSON. With 0
# ranks they are those of plain esfera.
set -euo pipefail
source "$(dirname "$0")/launch.sh"
ranks=$2 program=("$(realpath "$1")/esfera")
[ "$ranks" = 0 ] || program=("${MPIRUN[@]}" -n "$ranks" "${program[0]}-mpi")
enter_scratch

# job NAME ARGUMENT...
job() {
    "${program[@]}" "${@:2}" -o "$1" --no-report --quiet </dev/null
    # A job that fell back on one rank would prove nothing.
    jq -e ".ranks == ([$ranks, 1] | max)" "$1/summary.json" >/dev/null
    add_entry "$1"
}

# Two ranks take two turns each at the long file, and no team divides it evenly. The short one is a
# single block, and the tiny one has fewer rows than five ranks.
write_array long.npy 31013 8 17
write_array short.npy 1201 3
write_array tiny.npy 3 2
job som som long.npy --grid 5x4 --epochs 2 --classes 3 --scale standard
job compete compete long.npy -k 5 --epochs 2
job predict predict som/model.safetensors long.npy
job cluster cluster short.npy --trials 4
job classic cluster short.npy --classic --trials 4 --iterations 2000
job tiny som tiny.npy --grid 2x1

print_entries files
