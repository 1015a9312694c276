#!/usr/bin/env bash
source "$ESFERA_SOURCE/tests/cli/faults.sh"

on_a_small_disk() {
    set -e
    mount -t tmpfs -o size=64k none disk
    cp -r out disk
    expect_error 1 'No space left on device' "$@"
    diff -r out disk/out
}

test_a_full_disk() {
    earlier_run
    expect_error 1 'results are in new, but .*No space left' \
        bash -c '"$@" >/dev/full' - "${QUICK[@]}" small.csv -o new
    expect_whole new
    unshare -rm true 2>/dev/null || { echo 'no small disk can be mounted here' && return; }
    mkdir disk
    export -f on_a_small_disk expect_error expect_text fail
    unshare -rm bash -c 'on_a_small_disk "$@"' - "${QUICK[@]}" data.csv -o disk/out
}

test_closed_streams_lose_nothing() {
    earlier_run
    exec {pipe}> >(true)
    wait $!
    expect_error 1 'results are in piped, but .*Broken pipe' \
        bash -c "\"\$@\" >&$pipe" - "${QUICK[@]}" small.csv -o piped --json
    "${QUICK[@]}" small.csv -o deaf >/dev/null 2>&"$pipe"
    "${QUICK[@]}" small.csv -o closed >/dev/null <&- 2>&-
    for folder in piped deaf closed; do
        cmp out/labels.csv $folder/labels.csv
        expect_whole $folder
    done
}

test_a_stop_while_waiting_for_input() {
    mkfifo input
    exec {writer}<>input
    "${QUICK[@]}" - -o new <input 2>stderr.txt {writer}>&- &
    wait_until test -d new
    stop TERM $! 143
    expect_text stderr.txt 'interrupted'
    expect_absent new
}

test_a_mapped_file_cut_short() {
    earlier_run
    { npy 4096 2 && head -c 32768 /dev/zero; } >data.npy
    mkfifo truth # which the run opens once it has mapped the data
    { truncate -s 128 data.npy && seq 4096; } >truth &
    expect_error 1 'cut short' "${QUICK[@]}" data.npy --truth truth -o out
    expect_intact
}

test_a_kill_at_every_step_of_writing() {
    earlier_run
    table 60 >data.csv
    "${QUICK[@]}" data.csv -o expected -q
    for ((step = 1; ; step++)); do
        rm -rf killed
        cp -r out killed
        with_fault FAULT_RENAME=$step "${QUICK[@]}" data.csv -o killed -q 2>/dev/null || true
        [ -e fault ] || break
        outcome=expected
        [ -d killed/.esfera-ready ] || { outcome=out && expect_same_results out killed; }
        # Even a run that fails tidies up after the killed one.
        expect_error 1 'absent.csv' "${QUICK[@]}" absent.csv -o killed
        expect_same_results $outcome killed
        expect_whole killed
    done
    [ "$step" -gt 8 ] || fail "only $step steps were tried"
}

# npy ROWS COLUMNS: the header of a float32 array
npy() {
    printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' \
        "{'descr': '<f4', 'fortran_order': False, 'shape': ($1, $2), }"
}

# The sanitizers reserve more address space than any cap allows.
test_under_a_memory_cap() {
    [ "$ESFERA_SANITIZED" = 0 ] || return 0
    earlier_run
    capped=(limited -d 100000)
    npy 4294967297 8 >false.npy
    expect_error 1 'false.npy' "${capped[@]}" "${QUICK[@]}" false.npy -o out
    expect_error 1 'line' "${capped[@]}" "${QUICK[@]}" - -o out < <(tr '\0' 1 </dev/zero)
    expect_error 1 'out of memory' "${capped[@]}" "${QUICK[@]}" - -o out < <(yes 1,2,3,4,5,6,7,8)
    expect_intact
    awk 'BEGIN { print "width,height"; while (i++ < 4000000) print "1.5,2.5" }' |
        limited -d 60000 esfera predict out/model.safetensors - -o long -q --threads 1 --no-report
    expect_json long/summary.json '.rows == 4000000'
}

run_tests
