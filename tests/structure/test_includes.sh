#!/usr/bin/env bash
# The rules of docs/architecture.md on who may include what.
source "$ESFERA_SOURCE/tests/support/check.sh"

# includes FOLDER...: a line of "INCLUDER INCLUDED" for each include, without the files' endings.
includes() {
    (cd "$ESFERA_SOURCE" && grep -r --include='*.[ch]' --include='*.cc' '^#include "[a-z]*/' "$@") |
        sed -E 's/\.[ch]+:#include "/ /; s/\.h".*//'
}

test_no_files_include_each_other_in_a_circle() {
    includes simd core plots cli validate bench >pairs.txt
    [ -s pairs.txt ] || fail 'no include was found'
    tsort pairs.txt >/dev/null
}

test_no_folders_of_the_library_do() {
    includes simd core | sed -E 's,(core/(networks/)?[a-z_]+|simd)/[^ ]*,\1,g' | tsort >/dev/null
}

test_front_ends_see_only_the_public_headers_and_the_base() {
    expect_equal "$(includes cli plots | grep -E ' (core|simd)/' | grep -Ev ' core/(base|esfera)/')" ''
}

run_tests
