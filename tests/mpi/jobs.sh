# shellcheck shell=bash
# Sourced by the tests of esfera-mpi, which are skipped where it was not built.
source "$ESFERA_SOURCE/tests/cli/runs.sh"
source "$ESFERA_SOURCE/validate/matrix/launch.sh"
[ -x "$ESFERA_BUILD/esfera-mpi" ] || exit 77

# on RANKS ARGUMENT...: the limit turns a hang into a failure.
on() {
    timeout 300 "${MPIRUN[@]}" -n "$1" esfera-mpi "${@:2}"
}
