#!/usr/bin/env bash
# The R package's tests, on a copy of it that links the build folder's library.
source "$ESFERA_SOURCE/tests/support/check.sh"
if [ "$ESFERA_SANITIZED" = 1 ] || ! Rscript -e 'library(testthat)' 2>/dev/null; then
    echo 'the library is sanitized, or R or its testthat is missing'
    exit 77
fi
export R_LIBS=$PWD/library ESFERA_LIBS="-L$ESFERA_BUILD -lesfera -Wl,-rpath,$ESFERA_BUILD"
mkdir library
cp -RL "$ESFERA_SOURCE/bindings/r" package
R CMD INSTALL --install-tests package >install.log 2>&1 || fail "$(cat install.log)"

test_the_package() {
    Rscript -e 'testthat::test_package("esfera", reporter = "check")'
}

test_its_version_is_the_librarys() {
    expect_text "$R_LIBS/esfera/DESCRIPTION" "^Version: $(esfera --version | grep -Eo '[0-9.]+' | head -n 1)\$"
}

test_the_examples_of_the_manual_run() {
    awk '/^```/ { inside = $0 == "```r"; next } inside' "$ESFERA_SOURCE/docs/r.md" >page.R
    Rscript page.R >/dev/null
    expect_text report.html '<svg|<img'
}

run_tests
