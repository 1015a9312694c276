#!/usr/bin/env bash
# Times every command by phase, with its default settings, on generated CSV files.
#   bench/phases.sh [ROWSxCOLUMNS...]
# COMMANDS limits the commands ("som predict"), and PATIENCE the seconds that each run may take.
set -euo pipefail
source "$(dirname "$0")/../.ci/setup.sh"
install_packages jq time
build_project esfera_command
esfera=$ESFERA_ROOT/build/esfera

DISTINCT_ROWS=100000 # a longer table repeats them, since awk would take minutes
CLASSES=10
FORMAT='%-13s %-12s %7s %7s %7s %7s %7s %7s %7s %8s %9s %10s\n'
[ $# -gt 0 ] || set -- {1000,100000,10000000}x{4,64}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# table ROWS COLUMNS: Gaussian classes of unit spread, and a column that names them
table() {
    local distinct=$(($1 < DISTINCT_ROWS ? $1 : DISTINCT_ROWS))
    awk -v rows="$distinct" -v columns="$2" -v classes=$CLASSES 'BEGIN {
        srand(1)
        for (cell = 0; cell < classes * columns; cell++)
            centre[cell] = 40 * rand() / sqrt(columns)
        for (i = 0; i < rows; i++) {
            class = int(classes * rand())
            for (j = 0; j < columns; j++) {
                noise = sqrt(-2 * log(1 - rand())) * cos(6.2831853 * rand())
                printf "%.4f,", centre[class * columns + j] + noise
            }
            print "k" class
        }
    }' >rows.csv
    seq -f 'c%.0f' -s , "$2" | sed 's/$/,kind/'
    for _ in $(seq $(($1 / distinct))); do
        cat rows.csv
    done
    head -n $(($1 % distinct)) rows.csv
}

# measure TABLE COMMAND ARGUMENT...
measure() {
    local cells
    rm -rf "$2"
    if ! command time -f '%e %M' -o usage.txt \
        timeout "${PATIENCE:-600}" "$esfera" "${@:2}" -o "$2" --quiet 2>errors.txt; then
        printf '%-13s %-12s %s\n' "$1" "$2" "$(tail -n 1 errors.txt)"
        return
    fi
    mapfile -t cells < <(jq -r --slurpfile usage usage.txt \
        --argjson read "$(stat -c %s data.csv)" --argjson written "$(stat -c %s "$2/labels.csv")" \
        '(.seconds[] * 1000 | round / 1000), $usage[0], ($usage[1] / 1e3 | round),
         ($read / .seconds.read, $written / .seconds.write | . / 1e6 | round)' "$2/summary.json")
    # shellcheck disable=SC2059
    printf "$FORMAT" "$1" "$2" "${cells[@]}"
}

"$esfera" info
# shellcheck disable=SC2059
printf "\n$FORMAT" table command read scale train label write report total 'peak MB' \
    'read MB/s' 'write MB/s'
for size in "$@"; do
    table "${size%x*}" "${size#*x}" >data.csv
    for command in ${COMMANDS:-cluster som compete perceptron adaline mlp counterprop predict}; do
        case $command in
        cluster | som) measure "$size" "$command" data.csv ;;
        compete) measure "$size" compete data.csv -k 100 ;;
        predict)
            head -n $((DISTINCT_ROWS + 1)) data.csv | "$esfera" cluster - -o model --quiet --no-report
            measure "$size" predict model/model.safetensors data.csv
            ;;
        *) measure "$size" "$command" data.csv --target kind ;;
        esac
    done
done
