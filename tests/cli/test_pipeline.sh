#!/usr/bin/env bash
source "$ESFERA_SOURCE/tests/cli/runs.sh"

test_help_and_wrong_usage() {
    esfera --help >overview.txt
    for file in "$ESFERA_SOURCE"/cli/commands/*.c; do
        command=$(basename "$file" .c)
        expect_text overview.txt "^  $command "
        esfera "$command" --help >help.txt
        expect_text help.txt "^Usage: esfera $command"
        expect_error 2 'unknown option' esfera "$command" --no-such-option
    done
    table 30 >data.csv
    expect_error 2 'Usage' esfera
    expect_error 2 "'clutser' is not a command" esfera clutser
    expect_error 2 'DATA is missing' esfera predict model
    expect_error 2 "unexpected argument 'more'" esfera info model more
    expect_error 2 'threads takes a whole number' "${QUICK[@]}" data.csv --threads 0
    expect_error 1 'absent.csv.*No such file' "${QUICK[@]}" absent.csv
    expect_equal "$(compgen -G 'esfera-*' || true)" ''
}

test_a_run_says_what_it_did() {
    table 90 | sed '1s/$/,same/; 2,$s/$/,5/; 3s/^[^,]*//; 4s/^[^,]*,[^,]*/,/' >data.csv
    "${TRAIN[@]}" data.csv --truth kind -o out >stdout.txt 2>stderr.txt
    expect_text stderr.txt 'Using 2 columns: width, height'
    expect_text stderr.txt 'Left out \(constant\): same'
    expect_text stderr.txt 'Left out \(the truth\): kind'
    expect_text stderr.txt '^Scaling: '
    expect_text stderr.txt 'Missing cells in 1 row:'
    expect_text stderr.txt 'All cells missing in 1 row:'
    expect_text stdout.txt 'Report: +out/report.html'
    expect_json out/summary.json '.ari == 1 and .nmi > 0.999 and .rows == 90 and .threads == 1'
    expect_json out/summary.json '.left_out.same == "constant" and .settings.seed == "1"'
    expect_json out/summary.json '.seconds | keys == ["label","read","report","scale","train","write"]'
    expect_equal "$(sed -n 4p out/labels.csv | tr -d ,)" 2
    expect_whole out
}

test_json_and_quiet() {
    table 30 >data.csv
    "${QUICK[@]}" data.csv -o out --json >stdout.json 2>/dev/null
    cmp stdout.json out/summary.json
    expect_equal "$("${QUICK[@]}" data.csv -o out --quiet 2>&1)" ''
}

test_a_numeric_truth_is_no_feature_and_may_be_a_file() {
    table 60 | tr -d k | sed '1s/ind/kind/' >data.csv
    "${QUICK[@]}" data.csv --truth kind -o column -q
    expect_json column/summary.json '.columns == ["width", "height"] and .ari == 1'
    cut -d, -f1,2 data.csv >features.csv
    cut -d, -f3 data.csv >headed.txt
    tail -n +2 headed.txt >bare.txt
    for file in headed.txt bare.txt; do
        "${QUICK[@]}" - --truth $file -o file -q <features.csv
        expect_json file/summary.json '.ari == 1'
        cmp column/model.safetensors file/model.safetensors
    done
    head -n 20 bare.txt >short.txt
    expect_error 1 'short.txt' "${QUICK[@]}" features.csv --truth short.txt
    expect_error 1 'knid is neither a file nor a column' "${QUICK[@]}" data.csv --truth knid
}

test_reading_options_reach_the_reader() {
    table 30 >data.csv
    "${QUICK[@]}" data.csv -o plain -q
    { echo '1|2|3' && tr ',.' '|,' <data.csv; } | iconv -t UTF-16LE >odd.txt
    "${QUICK[@]}" odd.txt --encoding UTF-16LE --skip 1 --separator '|' --decimal , --header yes \
        --missing '?' -o odd -q
    cmp plain/labels.csv odd/labels.csv
}

test_predict_matches_columns_by_name() {
    table 60 >data.csv
    "${QUICK[@]}" data.csv -o trained -q
    awk -F, '{ print $3 "," $2 "," $1 }' data.csv >turned.csv
    esfera predict trained/model.safetensors turned.csv --truth kind -o fresh -q
    cmp trained/labels.csv fresh/labels.csv
    expect_json fresh/summary.json '.command == "predict" and .ari == 1'
    expect_whole fresh
    local predict=(esfera predict trained/model.safetensors data.csv --no-report -q)
    "${predict[@]}" --ignore kind --columns height,width --scale none -o agreed
    cmp trained/labels.csv agreed/labels.csv
    expect_error 2 "ignore leaves out 'width'" "${predict[@]}" --ignore width
    expect_error 2 "columns leaves out 'height'" "${predict[@]}" --columns width
    expect_error 2 'whose scale is none' "${predict[@]}" --scale minmax
    expect_error 1 'trained: this is a folder' esfera predict trained data.csv
    cut -d, -f1,3 data.csv >narrow.csv
    expect_error 1 'height' esfera predict trained/model.safetensors narrow.csv
    expect_error 1 'data.csv: not an Esfera model' esfera predict data.csv trained/model.safetensors
    head -c -1 trained/model.safetensors >cut.safetensors
    expect_error 1 'truncated' esfera predict cut.safetensors data.csv
}

# Sorted by class, so that batches number their classes differently.
test_predict_in_batches_equals_one_table() {
    table 30 >small.csv
    for kind in 2 0 1; do
        awk -v row="$(grep -m 1 "k$kind" small.csv)" 'BEGIN { while (i++ < 300000) print row }'
    done | cat small.csv - >data.csv
    "${QUICK[@]}" small.csv -o trained -q
    cut -d, -f3 data.csv >kinds.txt
    esfera predict trained/model.safetensors data.csv --truth kinds.txt -o whole -q --no-report
    esfera predict trained/model.safetensors - --truth kind -o batches -q --no-report <data.csv
    cmp whole/labels.csv batches/labels.csv
    expect_json batches/summary.json '.rows == 900030 and .ari == 1'
    echo 'oops,1,k0' >>data.csv
    expect_error 1 'line 900032' esfera predict trained/model.safetensors data.csv -o broken
    expect_absent broken
}

test_a_terminal_shows_a_bar_and_the_time_left() {
    table 30 >data.csv
    script -qc 'echo $$ >pid; exec esfera som data.csv --epochs 1e6 --grid 40x40 --threads 1' \
        -f screen.txt </dev/null >/dev/null &
    trap 'kill "$(<pid)"; wait' EXIT
    wait_until grep -Eqs 'train \[[# ]+\] [0-9]+%, [0-9.]+ (s|min|h) left' screen.txt
}

test_info() {
    ESFERA_ISA=scalar esfera info --json --threads 3 >machine.json
    expect_json machine.json '.isa == "scalar" and .threads == 3 and (.supported_isas | length > 1)'
    table 30 >data.csv
    "${QUICK[@]}" data.csv -o out -q --seed 010
    esfera info out/model.safetensors >model.txt
    expect_text model.txt 'Columns: width, height'
    expect_text model.txt 'codes +F32, 3 x 2'
    esfera info out/model.safetensors --json >model.json
    expect_json model.json '.network == "compete" and .settings.seed == "10"'
}

run_tests
