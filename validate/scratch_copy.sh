# shellcheck shell=bash
# Sourced by plant_faults and mutate: a scratch copy of the sources, and the checks to run in it.
unset ESFERA_ISA
TESTED='search.*|layers|dataset|compete|som'

check_validate() {
    build/esfera validate --no-report -o results
}

# The unit tests of the kernels, the search and the sums.
check_tests() {
    ctest --test-dir build --stop-on-failure --timeout 100 --output-on-failure -R "/($TESTED)\$" ||
        return 1
}

check_threads() {
    validate/matrix/threads.sh build 3 | diff unplanted/threads.json -
}

check_matrix() {
    validate/determinism --only '^$' --no-report
}

check_gate() {
    build/esfera-guard gate unplanted/baseline.json -o gate "$@"
}

build_copy() {
    ESFERA_ROOT=$PWD build_project esfera_command esfera-bench esfera-guard esfera-split "${TEST_PROGRAMS[@]}"
}

# Builds a copy and stays in it. Timing, digests and the gate are held against it as it is now.
enter_copy() {
    install_packages jq valgrind
    mkdir -p "$ESFERA_ROOT/build"
    scratch=$(mktemp -d "$ESFERA_ROOT/build/planted.XXXXXX")
    trap 'rm -rf "$scratch"' EXIT
    tar -c -C "$ESFERA_ROOT" --exclude=./build --exclude=./.git . | tar -x -C "$scratch"
    cd "$scratch" || exit
    if command -v ccache >/dev/null; then
        export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$scratch
    fi
    mapfile -t TEST_PROGRAMS < <(find tests -name 'test_*.c' | sed -En "s,tests/(.*)/test_($TESTED)\.c,test_\1_\2,p")
    build_copy
    install -D -t unplanted build/esfera-bench
    validate/matrix/threads.sh build 1 >unplanted/threads.json
    check_gate --accept >output.txt 2>&1 || { cat output.txt && exit 1; }
}
