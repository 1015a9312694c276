#!/usr/bin/env bash
# Times every kernel and network, and writes JSON results and a report to build/tune/.
# Arguments go to esfera-bench: --benchmark_filter=REGEX, --report=DIR, --help...
set -euo pipefail
source "$(dirname "$0")/../.ci/setup.sh"

build_project esfera-bench
exec "$ESFERA_ROOT/build/esfera-bench" --report="$ESFERA_ROOT/build/tune" "$@"
