#!/usr/bin/env bash
source "$ESFERA_SOURCE/tests/mpi/jobs.sh"

MAP=(som --grid 4x4 --no-report -q -o out)

# fails_with PATTERN COMMAND...
fails_with() {
    expect_error 1 "$@"
    expect_equal "$(grep -c '^esfera: ' stderr.txt)" 1
    expect_absent out
}

# two_jobs ARGUMENT... : ARGUMENT...: rank 0 gets the first arguments, and rank 1 the others.
two_jobs() {
    local word words=()
    for word in "$@"; do
        [ "$word" = : ] && words+=(: -n 1 esfera-mpi "${MAP[@]}") || words+=("$word")
    done
    on 1 "${MAP[@]}" "${words[@]}"
}

test_a_bad_cell_in_the_last_rank_s_share() {
    write_array data.npy 5000 8 20
    printf '\x00\x7c' | dd of=data.npy bs=1 seek=$((128 + 2 * (99990 * 8 + 3))) conv=notrunc status=none
    expect_error 1 infinite esfera "${MAP[@]}" data.npy
    mv stderr.txt alone.txt
    fails_with infinite on 3 "${MAP[@]}" data.npy
    expect_equal "$(grep '^esfera: ' stderr.txt)" "$(cat alone.txt)"
}

test_ranks_that_see_different_things() {
    write_array data.npy 500 4
    write_array stale.npy 100 4 5
    fails_with 'rank 1, on .*: cannot read absent.npy' two_jobs data.npy : absent.npy
    fails_with 'data is not the same' two_jobs data.npy : stale.npy
    fails_with 'out of step' two_jobs data.npy --scale minmax : data.npy --scale standard
    fails_with 'options is not the same' two_jobs data.npy --radius 2 : data.npy --radius 3
    for k in 2 3; do esfera compete -k $k data.npy -o k$k --no-report -q; done
    fails_with 'model is not the same' on 1 predict k2/model.safetensors data.npy -o out : \
        -n 1 esfera-mpi predict k3/model.safetensors data.npy
}

test_wrong_usage_is_told_once() {
    expect_error 2 'DATA is missing' on 3 som
    expect_equal "$(grep -c "^esfera: \|^Try" stderr.txt)" 2
}

test_a_killed_rank_ends_the_job() {
    write_array data.npy 2000 4
    local status=0
    # shellcheck disable=SC2016 # each rank expands it
    timeout 300 "${MPIRUN[@]}" -n 2 bash -c 'echo $$ >"pid-$OMPI_COMM_WORLD_RANK" && exec "$@"' - \
        esfera-mpi "${MAP[@]}" data.npy --epochs 1000000 2>stderr.txt &
    wait_until test -e out/esfera.checkpoint
    kill -KILL "$(cat pid-1)"
    wait $! || status=$?
    expect_equal $status 137
    [ "$(grep -c '^esfera: ' stderr.txt)" -le 1 ] || fail "$(cat stderr.txt)"
    expect_equal "$(ls out)" esfera.checkpoint
}

test_a_failed_write_loses_nothing_and_other_ranks_resume() {
    write_array data.npy 5000 2 100
    local job=("${MAP[@]}" data.npy --epochs 3)
    esfera "${job[@]}"
    cp -r out unbroken
    late_labels labels.fifo 500000
    # The limit must spare Open MPI's shared memory, which is a file of 4 MB.
    expect_error 1 'labels.csv: File too large' timeout 300 "${MPIRUN[@]}" -n 2 \
        prlimit --fsize=6000000 esfera-mpi "${job[@]}" --truth labels.fifo
    expect_equal "$(grep -c '^esfera: ' stderr.txt)" 1
    expect_equal "$(diff -r unbroken out)" 'Only in out: esfera.checkpoint'
    on 3 "${job[@]}" --resume 2>stderr.txt
    expect_equal "$(cat stderr.txt)" ''
    expect_json out/summary.json '.ranks == 3'
    diff -r -x summary.json unbroken out
}

run_tests
