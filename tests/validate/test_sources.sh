# shellcheck shell=bash
# What the suite assumes of the rest of the sources.
source "$ESFERA_SOURCE/tests/support/check.sh"
source "$ESFERA_SOURCE/validate/faults.sh"

test_every_kernel_has_a_check() {
    local header kernel kernels=0
    while read -r header; do
        while read -r kernel; do
            grep -Eqr -- "->$kernel\b" "$ESFERA_SOURCE/validate/kernels" ||
                fail "no file in validate/kernels calls $kernel of $header"
            kernels=$((kernels + 1))
        done < <(sed -n '/^typedef struct esf_.*_kernels {/,/^}/s/.*(\*\([a-z_0-9]*\))(.*/\1/p' "$header")
    done < <(grep -rl '^ESF_DECLARE_KERNELS' "$ESFERA_SOURCE/simd")
    [ $kernels -gt 20 ] || fail "only $kernels kernels were found"
}

test_every_fault_can_be_planted_and_removed() {
    local fault folder
    # shellcheck disable=SC2317 # the faults call these
    catches() { [ -n "$(find . -name '*.unplanted')" ] || fail "$fault edits nothing"; }
    # shellcheck disable=SC2317
    passes() { :; }
    cp -r "$ESFERA_SOURCE"/{core,simd} .
    for fault in $(compgen -A function fault_); do
        "$fault"
        remove_faults
    done
    for folder in core simd; do
        diff -r $folder "$ESFERA_SOURCE/$folder"
    done
}

test_planting_needs_exactly_one_match() {
    echo 'a[i] * b & b' >source.c
    plant source.c 'a[i] *' '&x +'
    expect_equal "$(cat source.c)" '&x + b & b'
    (plant source.c b c) 2>errors.txt && fail "two matches were accepted"
    (plant source.c z c) 2>errors.txt && fail "no match was accepted"
    expect_text errors.txt 'exactly once'
}

run_tests
