#!/usr/bin/env bash
source "$ESFERA_SOURCE/tests/cli/runs.sh"

test_without_a_name_each_run_gets_a_new_folder() {
    table 30 >'my table.csv'
    "${QUICK[@]}" 'my table.csv' -q
    before=$(fingerprint esfera-my-table)
    "${QUICK[@]}" 'my table.csv' -q --seed 2
    expect_equal "$(fingerprint esfera-my-table)" "$before"
    expect_whole esfera-my-table-2
    "${QUICK[@]}" - -q <'my table.csv'
    expect_whole esfera-stdin
}

test_parents_are_made_and_taken_back() {
    table 30 >data.csv
    expect_error 1 'No such file' "${QUICK[@]}" absent.csv -o a/b/c
    expect_absent a
    "${QUICK[@]}" data.csv -o a/b/c/ -q
    expect_whole a/b/c
    expect_error 1 'data.csv: Not a directory' "${QUICK[@]}" data.csv -o data.csv
}

test_a_rerun_removes_its_own_files_and_no_others() {
    table 30 >data.csv
    "${TRAIN[@]}" data.csv -o out -q
    cp out/model.safetensors .
    echo mine >out/notes.svg
    esfera predict model.safetensors data.csv -o out -q --no-report
    expect_equal "$(cat out/notes.svg)" mine
    rm out/notes.svg
    expect_whole out
    expect_json out/summary.json '.files == ["labels.csv", "summary.json"]'
}

test_a_file_of_the_user_is_never_replaced() {
    table 30 >data.csv
    for name in labels.csv codes.csv model.safetensors summary.json report.html; do
        mkdir "$name.d"
        echo '{"files": ["labels.csv", "summary.json"]}' >"$name.d/$name"
        before=$(fingerprint "$name.d")
        expect_error 1 "will not overwrite $name.d/$name" "${TRAIN[@]}" data.csv -o "$name.d"
        expect_equal "$(fingerprint "$name.d")" "$before"
    done
    "${TRAIN[@]}" data.csv -o first -q
    chart=$(jq -r '[.files[] | select(endswith(".svg"))][0]' first/summary.json)
    echo mine >"$chart"
    "${TRAIN[@]}" data.csv -o . -q 2>stderr.txt
    expect_equal "$(cat "$chart")" mine
    expect_text stderr.txt "called esfera-$chart"
    cmp "first/$chart" "esfera-$chart"
}

test_a_summary_cannot_claim_files_elsewhere() {
    table 30 >data.csv
    mkdir out
    echo '{"program": "esfera", "files": ["../data.csv", "summary.json"]}' >out/summary.json
    "${QUICK[@]}" - -o out -q < <(cat data.csv)
    cmp data.csv <(table 30)
}

test_an_input_is_never_overwritten() {
    table 30 >data.csv
    "${QUICK[@]}" data.csv -o out -q
    ln -s out/codes.csv link.csv
    before=$(fingerprint out)
    expect_error 1 'input out/labels.csv' "${QUICK[@]}" out/labels.csv -o out
    expect_error 1 'input link.csv' "${QUICK[@]}" link.csv -o ./out/
    expect_error 1 'input -' "${QUICK[@]}" - -o out <out/labels.csv
    expect_error 1 'input out/labels.csv' "${QUICK[@]}" data.csv --truth out/labels.csv -o out
    expect_error 1 'input out/model' esfera predict out/model.safetensors data.csv -o out
    expect_equal "$(fingerprint out)" "$before"
}

test_two_runs_cannot_share_a_folder() {
    table 30 >data.csv
    mkdir out
    expect_error 1 'another run is writing to out' flock out "${QUICK[@]}" data.csv -o out
}

run_tests
