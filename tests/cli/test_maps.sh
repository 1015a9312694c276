#!/usr/bin/env bash
# The som and compete commands.
# shellcheck source=tests/cli/runs.sh
source "$ESFERA_SOURCE/tests/cli/runs.sh"
towns=$ESFERA_SOURCE/examples/towns.csv

# run FOLDER COMMAND ARGUMENTS...: with the remarks in said.txt
run() {
    esfera "${@:2}" -o "$1" --no-report >/dev/null 2>said.txt || fail "$(cat said.txt)"
}

# column NAME FILE
column() {
    awk -F, -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) c = i; next }
        c { printf "%s ", $c }' "$2"
}

expect_same_units() {
    expect_text "$1/labels.csv" '^row,.*unit'
    expect_equal "$(column unit "$2/labels.csv")" "$(column unit "$1/labels.csv")"
}

# cloud ROWS: four irregular columns, the third constant
cloud() {
    awk -v rows="$1" 'BEGIN {
        for (i = 0; i < rows; i++)
            print i * 37 % 101 / 7, i * 53 % 113 / 9, 5, sin(i) * 4
    }'
}

test_the_towns_are_named_on_every_chart_of_a_map() {
    esfera som "$towns" --grid 3x3 --classes 3 -o out --quiet
    for chart in rows codes counts neighbours distances classes columns_1; do
        expect_text "out/map_$chart.svg" '</svg>'
    done
    expect_text out/training.svg 'mean distance'
    expect_text out/map_rows.svg Valdenaranja
    # The heat maps' scales are numbered, in kilograms.
    expect_text out/map_columns_1.svg '>30<'
    expect_json out/summary.json '.topographic_error == 0 and .quantisation_error < 2.5'
    read -ra unit <<<"$(column unit out/labels.csv)"
    # Orange and lemon towns lie in opposite corners.
    expect_equal "$((unit[0] + unit[3]))" 8

    printf 'lemons,place,oranges\n13,Fresco,9\n' >fresh.csv
    esfera predict out/model.safetensors fresh.csv -o fresh --quiet
    expect_equal "$(column unit fresh/labels.csv)" "${unit[3]} "
    expect_text fresh/map_rows.svg Fresco
}

test_hexagons_have_six_corners() {
    esfera som "$towns" --grid 3x2 --topology hex -o out --quiet
    local corners
    corners=$(grep -o "<polygon[^>]*>" out/map_neighbours.svg | awk '{ print gsub(/[0-9],[0-9]+\./, "") }')
    [ "$(grep -Ec '^[67]$' <<<"$corners")" -ge 6 ] || fail "corners: $corners"
}

test_x_runs_fastest() {
    run out som "$towns" --grid 3x2
    expect_equal "$(column grid_x out/codes.csv)" "0 1 2 0 1 2 "
    expect_equal "$(column grid_y out/codes.csv)" "0 0 0 1 1 1 "
}

test_a_seed_gives_the_same_files_on_any_threads() {
    cloud 10007 >cloud.txt
    local network file
    for network in "som --start random" "som --mode online --epochs 1" "compete -k 9"; do
        read -ra words <<<"$network"
        run one "${words[@]}" cloud.txt --threads 1
        run four "${words[@]}" cloud.txt --threads 4
        for file in labels.csv codes.csv model.safetensors; do
            cmp one/$file four/$file
        done
        expect_json one/summary.json '.settings.seed == "1"'
        run other "${words[@]}" cloud.txt --threads 1 --seed 2
        ! cmp -s one/codes.csv other/codes.csv || fail "$network ignores its seed"
    done
}

test_a_saved_map_keeps_its_shape_and_winners_in_every_format() {
    cloud 300 >cloud.txt
    run out som cloud.txt --grid 11x7 --topology hex --scale none --sompak --esom
    expect_equal "$(head -n 1 out/map.cod)" "4 hexa 11 7 gaussian"
    expect_equal "$(head -qn 1 out/map.{wts,umx,bm} | sort -u)" "%7 11"
    expect_equal "$(awk 'NR > 2 { printf "%d ", $2 * 11 + $3 }' out/map.bm)" \
        "$(column unit out/labels.csv)"
    for file in model.safetensors map.cod map.wts; do
        run again som cloud.txt --from "out/$file" --epochs 0
        expect_json again/summary.json '.settings.width == 11 and .settings.height == 7'
        expect_same_units out again
    done
    run predicted predict out/model.safetensors cloud.txt
    cmp out/labels.csv predicted/labels.csv
}

test_esom_files_keep_their_keys_and_their_torus() {
    printf '%% 4\n%% 3\n%% 9 1 1\n%% Key a b\n101 1 2\n205 2 5\n300 4 1\n400 8 8\n' >data.lrn
    { printf '%%3\t4\t1\n%%\t2\n%%\t1\t1\t1\t1\n%%\t1\t1\n' && seq 24 | paste - -; } >torus.wts
    run out som data.lrn --from torus.wts --epochs 0 --esom
    expect_json out/summary.json '.settings.surface == "torus"'
    expect_equal "$(awk 'NR > 2 { printf "%s ", $1 }' out/map.bm)" "101 205 300 400 "
}

test_training_goes_on_from_a_codebook() {
    cloud 300 >cloud.txt
    run rough som cloud.txt --grid 6x4 --torus --final-radius 1.2 --scale none --sompak
    local error
    error=$(jq .quantisation_error rough/summary.json)
    run finer som cloud.txt --from rough/model.safetensors
    expect_json finer/summary.json ".quantisation_error < $error and .settings.surface == \"torus\""
    run online som cloud.txt --from rough/map.cod --torus --mode online
    expect_json online/summary.json ".quantisation_error < $error and .scale == \"none\""
    expect_error 1 "4 columns, but 2" esfera som "$towns" --from rough/map.cod
    expect_error 2 "6x4 map, not 5x5" esfera som cloud.txt --from rough/map.cod --grid 5x5
    run scaled som cloud.txt --scale standard --sompak
    expect_text said.txt "cannot hold the standard scaling"
}

test_missing_cells_spoil_no_code() {
    awk 'BEGIN {
        print "a,b,c"
        for (i = 0; i < 40; i++) print i * 7 % 13 "," (i % 2 ? "NA" : 10) "," i * 5 % 11
        print "NA,NA,NA"
    }' >gaps.csv
    local network
    for network in "som --grid 2x2" "som --grid 2x2 --mode online" "compete -k 4"; do
        read -ra words <<<"$network"
        run out "${words[@]}" gaps.csv --columns a,b,c
        expect_equal "$(column b out/codes.csv)" "10 10 10 10 "
        expect_equal "$(tail -n 1 out/labels.csv)" "40,,,"
    done
}

test_empty_units_are_counted_and_still_give_a_class() {
    table 75 >first.csv
    table 150 >all.csv
    run out som first.csv --grid 6x5 --classes 3
    expect_json out/summary.json '.empty_units > 0 and .classes == 3'
    run fresh predict out/model.safetensors all.csv --truth kind
    expect_json fresh/summary.json '.ari == 1'
}

test_compete_finds_groups_by_either_metric_in_either_mode() {
    table 90 >table.csv
    awk 'BEGIN {
        print "x,y,kind"
        for (i = 0; i < 90; i++)
            print (1 + i) * cos(i % 3 + i / 900) "," (1 + i) * sin(i % 3 + i / 900) ",k" i % 3
    }' >rays.csv
    for mode in batch online; do
        run out compete table.csv -k 3 --mode $mode --truth kind
        expect_json out/summary.json '.ari == 1'
        run out compete rays.csv -k 3 --mode $mode --metric dot --truth kind
        expect_json out/summary.json '.ari == 1 and .scale == "unit"'
    done
}

test_options_that_cannot_work_are_refused() {
    expect_error 2 "even number of rows" esfera som "$towns" --grid 4x5 --topology hex --torus
    expect_error 2 "needs online" esfera som "$towns" --neighbourhood mexican-hat --mode batch
    expect_error 2 "needs --mode online" esfera som "$towns" --rate 0.5
    expect_error 2 "more than the map's 4 units" esfera som "$towns" --grid 2x2 --classes 5
    expect_error 1 "past the limit" esfera som "$towns" --grid 100000x100000
    expect_error 2 "more than the data's 14 rows" esfera compete "$towns" -k 15
    expect_error 2 "unit length" esfera compete "$towns" -k 2 --metric dot --scale standard
}

run_tests
