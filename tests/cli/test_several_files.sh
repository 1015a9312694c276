#!/usr/bin/env bash
source "$ESFERA_SOURCE/tests/cli/runs.sh"

# Cuts all.csv in three. The second part has its columns in another order, and the third is zipped.
make_parts() {
    table 600 >all.csv
    head -n 101 all.csv >a.csv
    awk -F, 'NR == 1 || (NR > 101 && NR <= 400) { print $3 ";" $2 ";" $1 }' all.csv >b.txt
    sed 2,400d all.csv | gzip >c.gz
}

# fcs READING...: an event for each, in two channels of one byte and a clock. The first dye
# spills half its light into the second detector.
# shellcheck disable=SC2016
fcs() {
    local text='/$DATATYPE/I/$BYTEORD/1,2/$PAR/3/$P1B/8/$P2B/8/$P3B/8/$P1N/FL1/$P1S/CD4/$P2N/FL2/'
    text+='$P3N/Time/SPILL/2,FL1,FL2,1,0.5,0,1/'
    printf 'FCS3.0    %8d%8d%8d%8d%16s%s' 58 $((57 + ${#text})) $((58 + ${#text})) \
        $((57 + ${#text} + 3 * $#)) '' "$text"
    for first in "$@"; do
        printf '%b' "$(printf '\\x%02x' "$first" $((first / 2 + first % 4 + 1)) $((first + 1)))"
    done
}

test_several_files_give_the_model_of_their_rows() {
    make_parts
    "${QUICK[@]}" all.csv --truth kind -o whole -q
    "${TRAIN[@]}" a.csv b.txt c.gz --truth kind -o parts -q
    cmp whole/model.safetensors parts/model.safetensors
    expect_equal "$(sed 's/,[^,]*$//' parts/labels.csv)" "$(cat whole/labels.csv)"
    expect_equal "$(sed 's/.*,//' parts/labels.csv | uniq -c | xargs)" \
        '1 sample 100 a.csv 299 b.txt 201 c.gz'
    expect_equal "$(sed -n '1p;4p' parts/counts.csv | xargs)" 'sample,0,1,2 c.gz,67,67,67'
    esfera predict parts/model.safetensors a.csv b.txt c.gz -o again -q --no-report
    cmp parts/labels.csv again/labels.csv
    cmp parts/counts.csv again/counts.csv
}

test_a_sample_of_the_rows_trains_and_all_are_labelled() {
    make_parts
    "${TRAIN[@]}" a.csv b.txt c.gz --train-rows 60 --truth kind -o out 2>said.txt >/dev/null
    expect_text said.txt 'Learning from 60 rows'
    expect_json out/summary.json '.rows == 600 and .ari == 1 and .left_out.kind == "the truth"'
    expect_equal "$(tail -n 1 out/counts.csv)" 'c.gz,67,67,67'
    expect_whole out
}

test_a_file_that_lacks_a_column_is_named() {
    make_parts
    cut -d, -f1,3 all.csv >narrow.csv
    expect_error 1 "narrow.csv has no column 'height'" "${QUICK[@]}" a.csv narrow.csv -o out
    expect_error 1 "narrow.csv has no column 'height'" "${QUICK[@]}" narrow.csv a.csv -o out
    "${QUICK[@]}" narrow.csv a.csv --ignore height -o out -q
}

test_the_model_keeps_compensation_and_transform() {
    fcs 10 12 14 100 102 104 200 202 204 >a.fcs
    "${QUICK[@]}" a.fcs -o out 2>said.txt >/dev/null
    expect_text said.txt '2 channels compensated'
    expect_text said.txt 'asinh.CD4 / 10.'
    expect_text said.txt 'Left out .time.: Time'
    awk -F, 'NR > 1 && $3 > 3.01 { exit 1 }' out/codes.csv || fail 'the spillover is still there'
    "${QUICK[@]}" a.fcs --no-compensate --cofactor 150 --columns FL1,FL2 -o raw 2>said.txt >/dev/null
    expect_text said.txt 'asinh.CD4 / 150.'
    awk -F, '$3 > 100 && NR > 1 { found = 1 } END { exit !found }' raw/codes.csv || fail 'compensated'
    for model in out raw; do
        esfera predict $model/model.safetensors a.fcs -o again -q --no-report
        cmp $model/labels.csv again/labels.csv
    done
}

run_tests
