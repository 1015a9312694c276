#!/usr/bin/env bash
# The outlier score, noise and other levels of classes, as the command gives them.
source "$ESFERA_SOURCE/tests/support/check.sh"

# Four squares in two pairs, then a far row, a wild cell and a row with no cells.
write_table() {
    awk 'BEGIN {
        print "x,y,kind"
        for (i = 0; i < 800; i++)
            printf "%.4f,%.4f,k%d\n", i % 2 * 20 + i % 4 * 2 + i * 0.7548777 % 1, i * 0.5698403 % 1, i % 4
        print "12,0.5,k0\n0.5,1e6,k0\nNA,NA,k0"
    }' >table.csv
}

# cell FOLDER ROW COLUMN
cell() {
    awk -F, -v row="$2" -v name="$3" '
        NR == 1 { for (j = 1; j <= NF; j++) if ($j == name) column = j }
        NR == row + 2 { print $column }' "$1/labels.csv"
}

test_odd_rows_score_above_one_and_predict_agrees() {
    write_table
    esfera cluster table.csv --ignore kind -o found --no-report -q
    expect_text found/labels.csv '^row,class,unit,distance,inside,confidence,outlier$'
    expect_equal "$(sed 1d found/labels.csv | sort -t, -gk7 | tail -2 | cut -d, -f1 | xargs)" "800 801"
    expect_equal "$(awk -F, 'NR > 1 && $7 != "" && ($7 > 1) == $5' found/labels.csv)" ""
    expect_equal "$(cell found 801 confidence | awk '{ print ($1 < 0.01) }')" 1
    expect_text found/labels.csv '^802,,,,,,$'
    esfera predict found/model.safetensors table.csv -o again --no-report -q
    cmp found/labels.csv again/labels.csv
    grep -aq '"format_version":"2"' found/model.safetensors
}

test_noise_is_minus_one_and_counts_in_the_score() {
    write_table
    esfera cluster table.csv --truth kind --noise -o found -q
    expect_equal "$(cell found 800 class),$(cell found 801 class),$(cell found 802 class)" "-1,-1,"
    expect_json found/summary.json '.ari < 1 and .ari > 0.95'
    expect_json found/summary.json ".noise_rows == $(grep -c '^[0-9]*,-1,' found/labels.csv)"
    esfera predict found/model.safetensors table.csv -o again --no-report -q
    cmp found/labels.csv again/labels.csv
    expect_error 2 "noise.*classic" esfera cluster table.csv --noise --classic -o classic
}

test_predict_cuts_another_level() {
    write_table
    esfera cluster table.csv --ignore kind -o found --no-report -q
    local classes
    for classes in 1 2 9; do
        esfera predict found/model.safetensors table.csv --classes "$classes" -o cut -q
        expect_equal "$(sed '1d;$d' cut/labels.csv | cut -d, -f2 | sort -u | wc -l)" "$classes"
    done
    expect_error 2 "--classes must be from 1 to" \
        esfera predict found/model.safetensors table.csv --classes 900 -o cut
    esfera compete table.csv -k 4 -o means --no-report -q
    expect_error 2 "--classes needs a tree" \
        esfera predict means/model.safetensors table.csv --classes 2 -o cut
}

run_tests
