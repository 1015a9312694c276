#!/usr/bin/env bash
# Runs a test in an empty folder, which is removed afterwards.
set -eu
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
cd "$scratch"
"$@"
