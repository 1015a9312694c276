#!/usr/bin/env bash
# build_wheel.sh FOLDER [SOURCE]: leaves there a wheel that holds the libraries that it needs. It
# serves Python 3.11 and later, on any Linux whose glibc is as new as this one's. SOURCE is whatever
# pip takes, and by default this checkout.
set -euo pipefail
source "$(dirname "$0")/../../.ci/setup.sh"
folder=${1:?usage: $0 FOLDER [SOURCE]}
install_packages "${BUILD_PACKAGES[@]}" python3-dev python3-venv

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
python3 -m venv "$scratch/tools"
export PATH=$scratch/tools/bin:$PATH
pip install --quiet auditwheel patchelf
pip wheel --quiet --no-deps --wheel-dir "$scratch" "${2:-$ESFERA_ROOT}"
auditwheel repair --wheel-dir "$folder" "$scratch"/esfera-*.whl
