#!/usr/bin/env bash
# Names from a file cannot command the terminal.
source "$ESFERA_SOURCE/tests/support/check.sh"

test_control_characters_in_names_are_not_printed() {
    local csi=$'\xc2\x9b' file=$'data\x9b.csv'
    awk -v csi="$csi" 'BEGIN { srand(1); print "größe" csi "2J,b\033[2J,kind" csi
        for (i = 0; i < 60; i++) print i % 3 + rand() "," rand() ",k" csi i % 3 }' >"$file"
    {
        esfera perceptron "$file" --target "kind$csi" --truth "kind$csi" -o "out$csi" --no-report
        esfera predict "out$csi/model.safetensors" "$file" -o again --no-report --json
        esfera info "out$csi/model.safetensors"
        esfera info "out$csi/model.safetensors" --json
        expect_error 2 'unknown option' esfera info "--$csi"
        esfera som "$file" --columns "none$csi" || true
    } >screen.txt 2>&1
    expect_text screen.txt 'größe\?2J'
    expect_equal "$(LC_ALL=C grep -ac $'[\x9b\x1b]' screen.txt || true)" 0
}

run_tests
