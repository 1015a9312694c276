#!/usr/bin/env bash
# An installation of this build, moved elsewhere. check.sh proves what needs a fresh build.
source "$ESFERA_SOURCE/tests/cli/runs.sh"

PREFIX=$PWD/moved
cmake --install "$ESFERA_BUILD" --prefix "$PWD/first" >/dev/null && mv first "$PREFIX" || exit 1
LIBRARIES=$(dirname "$(find "$PREFIX" -name libesfera.a)")
export PKG_CONFIG_PATH=$LIBRARIES/pkgconfig
FLAGS=(-std=c11 -Wall -Wextra -pedantic -Werror)
[ "$ESFERA_SANITIZED" = 0 ] || FLAGS+=("-fsanitize=address,undefined")

test_the_libraries_export_only_what_the_headers_declare() {
    nm -D --defined-only -j "$LIBRARIES/libesfera.so" | sort >exported.txt
    cat "$PREFIX"/include/esfera/*.h | grep -v '^#' | tr '\n' ' ' |
        grep -oP 'ESF_API [^;(]*?\Kesf_\w+(?=\()' | sort >declared.txt
    diff declared.txt exported.txt
    expect_text exported.txt '^esf_nearest$'
    # OpenMP puts a prefix of its own before the name of a lock.
    expect_equal "$(nm -g --defined-only -j "$LIBRARIES/libesfera.a" |
        grep -Ev '^(\.gomp_critical_user_)?esf_|:$|^$')" ''
    [ "$ESFERA_SANITIZED" = 0 ] || return 0 # the sanitizers need libstdc++
    expect_equal "$(readelf -d "$LIBRARIES/libesfera.so" | grep -c 'stdc++\|PATH')" 0
}

test_no_file_names_its_old_place() {
    expect_equal "$(grep -rlF -e "$(dirname "$PREFIX")" -e "$ESFERA_BUILD" \
        "$LIBRARIES"/{cmake,pkgconfig})" ''
}

# build EXAMPLE: makes ./shared and ./static
build() {
    local example=$ESFERA_SOURCE/examples/c/$1.c
    read -ra shared < <(pkg-config --cflags --libs esfera)
    read -ra static < <(pkg-config --cflags --libs --static esfera | sed 's/-lesfera/-l:libesfera.a/')
    compiler=$(sed -n 's/^CMAKE_C_COMPILER:[A-Z]*=//p' "$ESFERA_BUILD/CMakeCache.txt")
    "$compiler" "${FLAGS[@]}" "$example" -o shared "${shared[@]}" -Wl,-rpath,"$LIBRARIES"
    "$compiler" "${FLAGS[@]}" "$example" -o static "${static[@]}"
}

test_the_examples_build_with_pkg_config_and_agree_with_the_command() {
    table 300 >data.csv
    "$PREFIX/bin/esfera" cluster data.csv -o out -q
    tail -n +2 out/labels.csv | cut -d, -f2 >classes.txt
    build cluster_table
    for program in shared static; do
        ./$program data.csv $program.safetensors | diff - classes.txt
        cmp $program.safetensors out/model.safetensors
    done
    build label_and_report
    for program in shared static; do
        ./$program out/model.safetensors data.csv $program.html | diff - classes.txt
        cmp $program.html out/report.html
    done
}

test_the_header_is_also_cpp() {
    c++ -fsyntax-only -Wall -Wextra -pedantic -Werror -x c++ "$PREFIX/include/esfera.h"
}

# offers WORD...: what bash completes the last word to
offers() {
    COMP_WORDS=(esfera "$@")
    COMP_CWORD=$#
    _esfera
    echo "${COMPREPLY[*]}"
}

test_the_manual_and_the_completion_know_every_option() {
    MANWIDTH=200 man --warnings -l "$PREFIX/share/man/man1/esfera.1" >page.txt 2>warnings.txt
    expect_equal "$(cat warnings.txt)" ''
    source "$PREFIX/share/bash-completion/completions/esfera"
    for command in $(offers '' | sed 's/ --.*//'); do
        expect_text page.txt "esfera $command "
        listed=$(esfera "$command" --help | grep -oP '^  (-., )?\K--[a-z0-9-]+' | xargs)
        expect_equal "$(offers "$command" --)" "$listed"
        for option in $listed; do
            [[ $(<page.txt) = *"$option"* ]] || fail "the manual lacks $option"
        done
    done
    expect_equal "$(offers pre)" predict
    expect_equal "$(offers cluster --scale m)" minmax
    expect_equal "$(offers cluster --scale = st)" standard
    expect_equal "$(offers cluster da)" ''
}

run_tests
