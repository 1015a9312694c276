#!/usr/bin/env bash
# Every command that reads gives the clean file's result for the same table saved another way.
source "$ESFERA_SOURCE/tests/support/check.sh"

make_forms() {
    awk 'BEGIN { srand(1); print "width,mass,kind"
                 for (i = 0; i < 90; i++)
                     printf "%.2f,%s,k%d\n", 5 * (i % 3) + rand(),
                            i == 7 ? "" : 900 * (i % 3) + int(200 * rand()), i % 3 }' >clean.csv
    { printf '\xef\xbb\xbfParts;;\r\n;;\r\n' && sed 's/,/;/g; s/\./,/g; s/$/\r/' clean.csv &&
        printf ';;\r\n'; } >excel.csv
    awk -F, '{ printf "%s%s %s \"%s\"\n", (NR > 1 ? "\"" NR - 1 "\" " : ""),
               (NR > 1 ? $1 : "\"width\""), ($2 == "" ? "NA" : $2), $3 }' clean.csv >r.txt
    awk '{ print (NR > 1 ? NR - 2 : "") "," $0 }' clean.csv | gzip >pandas.csv.gz
}

test_every_command_reads_every_form() {
    make_forms
    local command form words
    for command in "cluster --truth kind" "som --grid 3x3" "compete -k 3" \
        {perceptron,adaline,mlp,counterprop}" --target kind" "predict ../model.safetensors"; do
        read -ra words <<<"$command"
        mkdir "${words[0]}"
        for form in clean.csv excel.csv r.txt pandas.csv.gz; do
            (cd "${words[0]}" && esfera "${words[@]}" - -o "$form" --no-report -q <"../$form")
            cmp "${words[0]}"/{clean.csv,"$form"}/labels.csv
            [ "${words[0]}" = predict ] || cmp "${words[0]}"/{clean.csv,"$form"}/model.safetensors
        done
        expect_equal "$(wc -l <"${words[0]}/clean.csv/labels.csv")" 91
        [ -f model.safetensors ] || cp cluster/clean.csv/model.safetensors .
    done
}

test_the_run_says_what_it_made_of_the_file() {
    make_forms
    esfera compete pandas.csv.gz -k 3 -o out --no-report >/dev/null 2>said.txt
    expect_text said.txt 'separated by commas, header on line 1'
    expect_text said.txt 'Using 2 columns: width, mass'
    expect_text said.txt 'row counter.*x1'
    expect_text said.txt 'text.*kind'
    expect_text said.txt 'Scaling: standard .*mixed units'
    expect_text said.txt 'Missing cells in 1 row'
}

test_a_wholly_missing_row_gets_an_empty_label() {
    printf 'a,b\n1,2\nNA,NA\n8,\n9,7\n' >gaps.csv
    esfera compete gaps.csv -k 2 -o out --no-report -q
    expect_equal "$(sed -n 3p out/labels.csv)" 1,,,
    expect_equal "$(sed -n 4,5p out/labels.csv | cut -d, -f2 | uniq | wc -l)" 1
}

test_a_doubt_is_settled_by_the_option_that_it_names() {
    printf 'a;b\n1.234;5\n2.500;6\n' >doubt.csv
    expect_error 1 'line 2: .*--decimal' esfera compete doubt.csv -k 2 --no-report
    esfera compete doubt.csv -k 2 --decimal , -o out --no-report -q
    expect_text out/codes.csv '^[01],2500,6'
}

test_one_label_typed_in_two_ways_is_pointed_out() {
    local twin
    for twin in 'CAFÉ' 'café.' $'cafe\xcc\x81' 'ｃａｆé'; do
        printf 'a,kind\n1,café\n2,%s\n8,a\n9,A\n' "$twin" >twins.csv
        esfera compete twins.csv -k 2 --truth kind -o out --no-report -q 2>said.txt
        expect_text said.txt "kind has both .*'$twin'"
    done
    sed -i 3d twins.csv
    expect_equal "$(esfera compete twins.csv -k 2 --truth kind -o out --no-report -q 2>&1)" ""
}

test_a_label_is_known_however_its_number_is_written() {
    printf 'a,y\n1,1\n2,1\n8,2\n9,2\n' >train.csv
    printf 'a,y\n1,1.0\n9,02\n' >fresh.csv
    esfera perceptron train.csv --target y --task classify -o out -q --no-report
    esfera predict out/model.safetensors fresh.csv --truth y -o again -q --no-report
    expect_json again/summary.json '.accuracy == 1'
}

run_tests
