#!/usr/bin/env bash
source "$ESFERA_SOURCE/tests/mpi/jobs.sh"

# The determinism matrix has more counts.
test_every_job_on_two_and_five_ranks() {
    local cell=("$ESFERA_SOURCE/validate/matrix/ranks.sh" "$ESFERA_BUILD")
    "${cell[@]}" 0 >plain.json
    expect_json plain.json '.entries | length == 6 and (map(.) | unique | length) == 6'
    for ranks in 2 5; do
        "${cell[@]}" $ranks | diff plain.json -
    done
}

test_text_with_its_scores_and_report() {
    table 100 >data.csv
    export OMP_NUM_THREADS=1 # as many gnuplot processes, for the same charts
    "${TRAIN[@]}" data.csv --truth kind -o plain -q
    on 3 compete -k 3 data.csv --truth kind --threads 2 -o shared --json >printed.json 2>said.txt
    diff -r -x summary.json plain shared
    cmp printed.json shared/summary.json
    expect_json printed.json '.ranks == 3 and .threads == 2 and .ari == 1'
    expect_equal "$(grep -c '^Read 100 rows' said.txt)" 1
    expect_text said.txt 'Every rank has read all'
}

test_wild_cells_in_the_share_of_each_rank() {
    awk 'BEGIN { srand(1); print "a,b"
                 for (i = 0; i < 150000; i++) print (i % 60000 == 9000 ? 1e6 + 1000 * i : rand()) "," 1 / (1.001 - rand()) }' >data.csv
    esfera compete -k 3 data.csv -o plain --no-report -q 2>plain.txt
    on 2 compete -k 3 data.csv -o shared --no-report -q 2>shared.txt
    expect_json shared/summary.json '.wild_cells == 3'
    diff -r -x summary.json plain shared
    expect_equal "$(grep -c 'line 129002, column 1' shared.txt)" 1
}

# left_to_one_rank REASON ARGUMENT...
left_to_one_rank() {
    rm -rf plain shared
    esfera "${@:2}" -o plain --no-report -q <data.csv
    on 2 "${@:2}" -o shared --no-report -q <data.csv 2>said.txt
    expect_equal "$(grep -c "$1.* cannot be split" said.txt)" 1
    expect_json shared/summary.json '.ranks == 1'
    diff -r -x summary.json plain shared
}

test_a_job_that_cannot_be_split_says_so() {
    table 60 >data.csv
    left_to_one_rank online som data.csv --mode online --grid 3x3
    left_to_one_rank pipe compete -k 3 -
    left_to_one_rank perceptron perceptron data.csv --target kind
    mv plain trained
    left_to_one_rank text predict trained/model.safetensors data.csv
}

test_a_rank_with_bound_threads_keeps_all_its_cores() {
    table 60 >data.csv
    esfera compete -k 3 data.csv -o plain --no-report -q
    OMP_PROC_BIND=true on 1 compete -k 3 data.csv -o bound --no-report -q
    expect_equal "$(jq .threads bound/summary.json)" "$(jq .threads plain/summary.json)"
}

test_only_esfera_mpi_links_mpi() {
    ldd "$ESFERA_BUILD/esfera-mpi" >with.txt
    expect_text with.txt libmpi
    ldd "$ESFERA_BUILD/esfera" "$ESFERA_BUILD/libesfera.so" >without.txt
    expect_equal "$(grep -c libmpi without.txt)" 0
}

run_tests
