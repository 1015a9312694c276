#!/usr/bin/env bash
# Proves the R package's source tarball, from a clone of the latest commit: it must stand alone and
# pass R CMD check without errors or warnings. Its tests compare it with the command.
set -euo pipefail
source "$(dirname "$0")/common.sh"
install_packages r-base-dev r-cran-kohonen r-cran-testthat
build_project esfera_command

quietly git clone "file://$ESFERA_SOURCE" clone
quietly R CMD build clone/bindings/r
rm -rf clone
PATH=$ESFERA_ROOT/build:$PATH LC_ALL=C.UTF-8 quietly R CMD check --no-manual esfera_*.tar.gz
grep -Eq '^Status: (OK|[0-9]+ NOTEs?)$' esfera.Rcheck/00check.log || fail "$(cat log.txt)"
expect_notices esfera.Rcheck/esfera/licenses
echo "The R package passes its check. $(tail -n 1 esfera.Rcheck/00check.log)"
