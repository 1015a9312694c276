#!/usr/bin/env bash
# Runs the `sh` blocks of each page in order, in an empty folder beside a copy of examples/.
# Commands that cannot run there belong in `console` blocks.
source "$ESFERA_SOURCE/tests/support/check.sh"

test_the_examples_of_every_page_run() {
    local page name pages=0 failed=()
    for page in "$ESFERA_SOURCE"/*.md "$ESFERA_SOURCE"/{docs,examples}/*.md; do
        [ -f "$page" ] || continue
        name=$(realpath --relative-to "$ESFERA_SOURCE" "$page" | tr / -)
        awk '/^```/ { inside = $0 == "```sh"; next } inside' "$page" >"$name.sh"
        [ -s "$name.sh" ] || continue
        mkdir "$name"
        cp -r "$ESFERA_SOURCE/examples" "$name"
        if ! (cd "$name" && bash -eux "../$name.sh") </dev/null >"$name.log" 2>&1; then
            tail -n 15 "$name.log"
            failed+=("$name")
        fi
        pages=$((pages + 1))
    done
    expect_equal "${failed[*]}" ''
    [ "$pages" -gt 0 ] || fail 'no page has an example'
}

run_tests
