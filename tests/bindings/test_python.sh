#!/usr/bin/env bash
# The Python package's tests, on the package in the build folder. `./run test` makes the environment.
source "$ESFERA_SOURCE/tests/support/check.sh"
python=${ESFERA_PYTHON:-$ESFERA_BUILD/python-venv/bin/python}
if [ ! -x "$python" ] || [ ! -d "$ESFERA_BUILD/python" ]; then
    echo "there is no $python, or the build has no Python package"
    exit 77
fi
export PYTHONPATH=$ESFERA_BUILD/python PYTHONDONTWRITEBYTECODE=1

test_the_package() {
    "$python" -m pytest --quiet -p no:cacheprovider "$ESFERA_SOURCE/bindings/python/tests"
}

test_the_examples_of_the_manual_run() {
    awk '/^```/ { inside = $0 == "```python"; next } inside' "$ESFERA_SOURCE/docs/python.md" >page.py
    "$python" page.py
    expect_text report.html '<svg|<img'
}

run_tests
