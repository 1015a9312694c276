# shellcheck shell=bash
# The determinism matrix's judgement and its search of compiled code; not its builds.
source "$ESFERA_SOURCE/tests/support/check.sh"
matrix=$ESFERA_SOURCE/validate/matrix

# judge STATE...: a digit is a cell that ran and gave that digest.
judge() {
    jq -n '$ARGS.positional | to_entries | map({row: "build", column: "c\(.key)"} + (.value
        | if test("^[0-9]$") then {state: "ran", digest: (. * 16), entries: {a: "1", b: .}}
          else {state: ., reason: "because"} end))' --args "$@" |
        jq --from-file "$matrix/verdict.jq" >results.json
    jq --raw-output --from-file "$matrix/table.jq" results.json >table.txt
}

test_a_cell_that_cannot_run_is_never_a_pass() {
    judge 1 1 unsupported
    expect_json results.json '.verdict == "pass" and .same == 2'
    expect_text table.txt '11111111 +11111111 +not run'
    judge 1 1 skipped
    expect_json results.json '.verdict == "incomplete" and .same == 2'
    judge 1 unsupported
    expect_json results.json '.verdict == "fail"'
    judge skipped skipped
    expect_json results.json '.verdict == "fail"'
    judge 1 1 failed
    expect_json results.json '.verdict == "fail"'
}

test_a_difference_names_its_entries() {
    judge 1 2 1
    expect_json results.json '.verdict == "fail" and .cells[1].reason == "differs in b"'
    expect_text table.txt '22222222!'
    esfera-matrix-report results.json report
    expect_text report/report.html 'differs in b'
}

test_result_files_are_compared_with_result_files() {
    jq -n '[{}, {}, {subject: "files", digest: "2"}, {subject: "files", digest: ("2", "3")}]
        | map({state: "ran", digest: "1"} + . | .entries = {a: .digest})' |
        jq --from-file "$matrix/verdict.jq" >results.json
    expect_json results.json '.verdict == "fail" and .same == 4 and .cells[4].state == "different"'
}

test_the_library_has_no_inexact_arithmetic() {
    "$matrix/inspect.sh" "$ESFERA_BUILD/libesfera.a"
}

# Any CPU can see this, while only one with VNNI would notice the lost speed.
test_the_vnni_kernels_hold_vnni_instructions() {
    [ "$(uname -m)" = x86_64 ] || return 0
    local isa object
    for isa in avx2 avx512; do
        object=$(find "$ESFERA_BUILD/simd" -path "*_${isa}vnni.dir/*" -name 'screen_vector*.o')
        [ "$isa" = avx2 ] || ! grep -q 'ESFERA_EMULATE_AVX512:BOOL=ON' "$ESFERA_BUILD/CMakeCache.txt" ||
            continue
        expect_equal "$(objdump -d "$object" | grep -oE 'vpdp(busd|wssd)' | sort -u | xargs)" \
            'vpdpbusd vpdpwssd'
    done
}

test_inexact_arithmetic_is_found() {
    echo 'double tanh(double), floor(double); double f(double x) { return floor(tanh(x)); }' >libm.c
    cc -c libm.c
    "$matrix/inspect.sh" libm.o >findings.txt && fail "tanh was missed"
    expect_equal "$(cat findings.txt)" 'calls inexact functions of libm: tanh'
    [ "$(uname -m)" = x86_64 ] || return 0
    echo 'void g(void); void turn(void) { g(); __asm__("vfmaddsub132pd %xmm0,%xmm1,%xmm2"); }' >fused.c
    cc -c fused.c
    "$matrix/inspect.sh" fused.o >findings.txt && fail "vfmaddsub was missed"
    expect_text findings.txt 'fused .* in: turn$'
}

run_tests
