# shellcheck shell=bash
# The choice of instruction set, on emulated CPUs.
source "$ESFERA_SOURCE/tests/support/check.sh"

test_overrides_are_obeyed_or_refused() {
    ESFERA_ISA=scalar esfera info --json >info.json
    expect_json info.json '.isa == "scalar"'
    local foreign=neon
    [ "$(uname -m)" = x86_64 ] || foreign=sse2
    expect_error 1 "cannot run $foreign" esfera validate --isa $foreign
    ESFERA_ISA=$foreign expect_error 1 "ESFERA_ISA: this CPU cannot run" esfera validate
}

# expect_choice CPU ISA MISSING_ISA
expect_choice() {
    local emulated=(qemu-x86_64 -cpu "$1" "$ESFERA_BUILD/esfera" validate --no-report --quiet)
    "${emulated[@]}" --only exact.rank --effort 0.03 -o "$1" 2>warnings.txt ||
        fail "on $1: $(cat warnings.txt)"
    expect_json "$1/validation.json" ".isa == \"$2\" and .verdict == \"pass\""
    expect_json "$1/validation.json" "[.kernels[].isa] | index(\"$3\") == null"
    expect_error 1 "cannot run $3; its fastest set is $2" "${emulated[@]}" --isa "$3"
}

if [ "$(uname -m)" != x86_64 ] || [ "$ESFERA_SANITIZED" = 1 ] || ! command -v qemu-x86_64; then
    echo "Not run: emulated CPUs need x86-64, qemu-user and a build without sanitizers."
else
    test_a_cpu_with_only_sse2() {
        expect_choice qemu64 sse2 avx
    }

    # CPUID still shows AVX and AVX2, but the system does not save their registers.
    test_avx_masked_by_the_system() {
        expect_choice Haswell,-xsave sse2 avx2
    }

    test_avx2_needs_fma() {
        expect_choice Haswell,-fma avx avx2
        expect_choice Haswell avx2 avx512
    }
fi

run_tests
