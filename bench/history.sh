#!/usr/bin/env bash
# Charts the gate's figures over the commits that changed bench/baseline.json.
# The report goes to build/history/, or to -o DIR.
set -euo pipefail
source "$(dirname "$0")/../.ci/setup.sh"

install_packages jq
build_project esfera-guard
git -C "$ESFERA_ROOT" log --reverse --format='%h %as %s' -- bench/baseline.json |
    while read -r commit title; do
        git -C "$ESFERA_ROOT" show "$commit:./bench/baseline.json" |
            jq --arg commit "$commit $title" '{$commit, figures: .}'
    done |
    jq --slurp --from-file "$ESFERA_ROOT/bench/guard/history.jq" |
    "$ESFERA_ROOT/build/esfera-guard" history /dev/stdin -o "$ESFERA_ROOT/build/history" "$@"
