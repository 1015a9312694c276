#!/usr/bin/env bash
source "$ESFERA_SOURCE/tests/cli/runs.sh"

FAULTS=$PWD/faults.so
cc -shared -fPIC -D_GNU_SOURCE -o "$FAULTS" "$ESFERA_SOURCE/tests/cli/faults.c" || exit 1

# with_fault VARIABLE=N COMMAND...
with_fault() {
    rm -f fault
    env LD_PRELOAD="$FAULTS" ASAN_OPTIONS=verify_asan_link_order=0 "$@"
}

# Leaves results in out/, and a larger table for the run that is to fail.
earlier_run() {
    table 30 >small.csv
    table 20000 >data.csv
    "${QUICK[@]}" small.csv -o out -q
    before=$(fingerprint out)
}

expect_intact() {
    expect_equal "$(fingerprint out)" "$before"
}

# limited OPTION AMOUNT COMMAND...
limited() {
    (ulimit "$1" "$2" && exec "${@:3}")
}

test_a_file_size_limit() {
    earlier_run
    expect_error 1 'labels.csv: File too large' limited -f 16 "${QUICK[@]}" data.csv -o out
    expect_intact
    expect_error 1 'File too large' limited -f 16 "${QUICK[@]}" data.csv
    expect_absent esfera-data
}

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

test_a_read_only_folder_is_found_before_the_work() {
    earlier_run
    chmod a-w out
    local plain=()
    [ "$(id -u)" != 0 ] || plain=(setpriv --bounding-set=-dac_override --inh-caps=-dac_override)
    expect_error 1 'folder out: Permission denied' "${plain[@]}" "${QUICK[@]}" data.csv -o out
    expect_equal "$(wc -l <stderr.txt)" 1
    expect_error 1 'out/new: Permission denied' "${plain[@]}" "${QUICK[@]}" data.csv -o out/new
    expect_intact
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

# stop SIGNAL PID STATUS
stop() {
    local status=0
    kill "-$1" "$2"
    wait "$2" 2>/dev/null || status=$?
    expect_equal "$status" "$3"
}

test_ctrl_c_while_training() {
    earlier_run
    "${QUICK[@]}" data.csv -o out --mode online --epochs 100000 2>stderr.txt &
    wait_until grep -q Scaling stderr.txt
    stop INT $! 130
    expect_equal "$(tail -n 2 stderr.txt | cut -c 1-7 | xargs)" 'Scaling esfera:'
    expect_text stderr.txt 'interrupted'
    expect_intact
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

expect_same_results() {
    for name in labels.csv codes.csv model.safetensors; do
        cmp "$1/$name" "$2/$name"
    done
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

# fail_allocations STRIDE COMMAND...: each run gives the right results, or an error and no change.
fail_allocations() {
    local status failures=0 stride=${FAULT_STRIDE:-$1}
    [ "$ESFERA_SANITIZED" = 0 ] || stride=$((3 * stride))
    "${@:2}" -o expected -q
    for ((allocation = 1; ; allocation += stride)); do
        rm -rf trial
        cp -r out trial
        status=0
        with_fault FAULT_ALLOCATION=$allocation "${@:2}" -o trial -q 2>stderr.txt || status=$?
        [ -e fault ] || break
        if [ "$status" = 0 ]; then
            diff -r -x summary.json expected trial || fail "allocation $allocation changed a result"
        else
            [[ $status = 1 && $(<stderr.txt) = *memory* && $(<stderr.txt) != *Sanitizer* ]] ||
                fail "allocation $allocation: status $status, $(<stderr.txt)"
            diff -r out trial
            failures=$((failures + 1))
        fi
    done
    [ "$failures" -gt 5 ] || fail "only $failures allocations failed"
}

test_failed_allocations_in_training() {
    earlier_run
    fail_allocations 23 "${QUICK[@]}" small.csv --truth kind --seed 2
}

test_failed_allocations_in_predict() {
    earlier_run
    fail_allocations 23 esfera predict out/model.safetensors small.csv --threads 1 --no-report
}

test_without_gnuplot() {
    earlier_run
    env PATH="$ESFERA_BUILD" "${TRAIN[@]}" small.csv -o bare -q 2>stderr.txt
    expect_text stderr.txt 'install.*gnuplot'
    expect_same_results out bare
    expect_whole bare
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
