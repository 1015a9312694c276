#!/usr/bin/env bash
# The report as the command writes it.
source "$ESFERA_SOURCE/tests/support/check.sh"

# table ROWS COLUMNS CLASSES: classes 30 apart on a square grid, with their number in column "y".
table() {
    awk -v n="$1" -v d="$2" -v k="$3" 'BEGIN {
        srand(1)
        for (j = 1; j <= d; j++) printf "c%d,", j
        print "y"
        for (i = 0; i < n; i++) {
            for (j = 1; j <= d; j++)
                printf "%.3f,", 30 * (j % 2 ? i % k % 10 : int(i % k / 10)) + rand() + rand()
            print "k" i % k
        }
    }'
}

# expect_charts FOLDER CHART...: each is a well-formed file, and the page needs no other file.
expect_charts() {
    local chart
    ! grep gnuplot stderr.txt || fail "a chart failed"
    for chart in "${@:2}"; do
        xmllint --noout --nonet "$1/$chart.svg"
    done
    expect_equal "$(grep -c '<svg' "$1/report.html")" "$(find "$1" -name '*.svg' | wc -l)"
    ! grep -Eq "<(script|link)|(src|href)=[\"'][^#d]" "$1/report.html" || fail "the page is not alone"
    [ "$(wc -c <"$1/report.html")" -lt 2000000 ] || fail "the page is too large"
}

test_clusters_and_their_prediction() {
    table 300 5 3 >data.csv
    esfera cluster data.csv --truth y --scale none -o out 2>stderr.txt
    expect_charts out rows class_sizes profiles confusion distances agreement
    expect_text out/rows.svg 'principal component 1 \(100% of the variance\)'
    expect_text out/report.html 'esfera cluster, on c1, c2, c3, c4 and c5<'
    expect_text out/class_sizes.svg '100 \(33\.3%\)'
    expect_text out/report.html '<td>k2 \(100%\)</td><td>6[01]\.[0-9]+</td>'
    esfera predict out/model.safetensors data.csv --truth y -o again 2>stderr.txt
    cmp out/rows.svg again/rows.svg
    cmp out/confusion.svg again/confusion.svg
}

test_one_column_many_classes_and_many_columns() {
    local shape
    for shape in "200 1 2" "200 2 1" "6000 2 100" "120 784 3"; do
        # shellcheck disable=SC2086
        table $shape >data.csv
        esfera cluster data.csv --truth y --trials 2 -o "$shape" 2>stderr.txt
        expect_charts "$shape" rows class_sizes profiles confusion
    done
    expect_text "120 784 3/report.html" 'c10, c11 and 773 more columns'
    expect_text "120 784 3/profile_grid.svg" '<image'
}

test_no_row_has_both_cells() {
    printf 'a,b\n1,NA\nNA,2\n3,NA\nNA,5\n' >gaps.csv
    esfera cluster gaps.csv -o out --quiet 2>said.txt
    expect_equal "$(cat said.txt)" ""
}

test_names_stay_text() {
    # shellcheck disable=SC2016
    table 60 2 2 | sed '1s/.*/`touch ran`,<script>%s_é,y/; s/k0$/<script>@x/; s/k1$/it'\''s/' >'<i>.csv'
    esfera cluster '<i>.csv' --truth y -o out 2>stderr.txt
    expect_charts out rows profiles confusion
    # shellcheck disable=SC2016
    expect_text out/rows.svg '`touch ran`'
    expect_text out/rows.svg '&lt;script>%s_é'
    expect_text out/confusion.svg "it's"
    expect_text out/report.html '<h1>&#60;i&#62;.csv'
    expect_equal "$(find . -name ran)" ""
}

test_maps_whose_cells_are_dots() {
    local grid
    table 200 3 2 >data.csv
    for grid in 120x120 300x2 300x1; do
        esfera som data.csv --grid $grid --topology hex --epochs 0 --truth y -o $grid 2>stderr.txt
        expect_charts $grid distances
    done
}

test_without_gnuplot() {
    table 60 2 2 >data.csv
    PATH=$ESFERA_BUILD esfera cluster data.csv -o out 2>stderr.txt
    expect_text stderr.txt 'install gnuplot-nox'
    expect_text out/report.html '<td>50\.0%</td>'
    expect_equal "$(wc -l <out/labels.csv)" 61
}

run_tests
