#!/usr/bin/env bash
# Holds instruction counts, quality figures and result digests against bench/baseline.json.
# With --accept, it makes this build the baseline. The report goes to build/gate/, or to -o DIR.
set -euo pipefail
source "$(dirname "$0")/../.ci/setup.sh"

install_packages valgrind
build_project esfera-guard
exec "$ESFERA_ROOT/build/esfera-guard" gate "$ESFERA_ROOT/bench/baseline.json" \
    -o "$ESFERA_ROOT/build/gate" "$@"
