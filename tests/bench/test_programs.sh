#!/usr/bin/env bash
# esfera-bench and esfera-guard. Nothing here depends on how long anything takes.
source "$ESFERA_SOURCE/tests/support/check.sh"

KERNEL=kernel/exact.rank/512x100x16

bench() {
    esfera-bench --benchmark_min_time=0.0001 "$@" >stdout.txt 2>stderr.txt
}

test_results_and_charts() {
    local chart
    OMP_NUM_THREADS=2 bench --report=out --benchmark_filter="$KERNEL"
    expect_json out/results.json '.context.machine and (.benchmarks | all(.ns_per_row > 0))'
    expect_json out/results.json '.benchmarks[-1] | .over_scalar and .arithmetic_percent and .memory_percent'
    for chart in speed_up_exact roofline; do
        expect_text "out/$chart.svg" '</svg>'
        expect_text "out/$chart.png" PNG
    done
    bench --report=out --times-only --benchmark_filter="$KERNEL"
    expect_text out/before_after.svg 'exact.rank/512x100x16'
    ! grep warning stderr.txt || fail "a chart failed"
}

test_wrong_usage() {
    expect_error 2 'unknown option --speed' esfera-bench --speed
    expect_error 2 'no benchmark matches' esfera-bench --benchmark_filter=nothing --report=out
    expect_equal "$(ls out)" ""
    expect_error 2 'not a build folder' esfera-guard compare . . -o out
    expect_error 2 'whole number' esfera-guard compare . . -o out --rounds 1.5
    expect_error 1 'cannot read the baseline' esfera-guard gate absent.json -o out
}

test_too_few_rounds_give_no_verdict() {
    esfera-guard compare "$ESFERA_BUILD" "$ESFERA_BUILD" --filter "$KERNEL/scalar" --rounds 2 -o out
    expect_json out/results.json '.verdict == "inconclusive" and .interleaved'
    expect_json out/results.json '.benchmarks[0] | .low == null and (.after_ns_per_row | length) == 2'
}

# fake_build FOLDER SLOW_RUNS: its one benchmark takes a fifth longer in so many first runs.
fake_build() {
    mkdir -p "$1" && : >"$1/runs"
    cat >"$1/esfera-bench" <<END
#!/bin/sh
[ "\$1" != --benchmark_list_tests ] || exec echo only
echo >>$1/runs
[ "\$(wc -l <$1/runs)" -le $2 ] && time=120 || time=100
echo '{"context": {"machine": "m", "host_name": "h", "num_cpus": 1},
       "benchmarks": [{"run_name": "only", "ns_per_row": '\$time'}]}'
END
    chmod +x "$1/esfera-bench"
}

test_a_change_must_show_twice() {
    fake_build before 0
    fake_build after 8
    esfera-guard compare before after --filter only -o out
    expect_json out/results.json '.verdict == "same"'
    fake_build after 16
    expect_error 1 'timing again' esfera-guard compare before after --filter only -o out
    expect_json out/results.json '.verdict == "slower" and .benchmarks[0].ratio == 1.2'
}

test_result_files() {
    local compare=(esfera-guard compare before.json after.json --filter "$KERNEL" -o out)
    bench --times-only --benchmark_filter="$KERNEL/scalar" --benchmark_repetitions=8 \
        --benchmark_out=before.json
    cp before.json after.json
    "${compare[@]}"
    expect_json out/results.json '.verdict == "same" and (.interleaved | not)'

    jq '.benchmarks[].ns_per_row *= 1.1' before.json >after.json
    expect_error 1 report "${compare[@]}"
    expect_text stdout.txt '^slower +\+10\.0%'

    rm -r out
    jq '.context.machine = "another processor"' before.json >after.json
    expect_error 1 'no verdict.*different machines' "${compare[@]}"
    [ ! -e out ] || fail "a verdict was written"
}

run_tests
