# shellcheck shell=bash
# The builds of the determinism matrix. Each is the project's own CMake build of esfera-digest.

ARM_TOOLS=aarch64-linux-gnu-
# shellcheck disable=SC2034 # for the scripts that source this one
ARM_LIBC=/usr/aarch64-linux-gnu

# Unpacks SLEEF for arm64 into a folder, with apt's state kept there too: the system is unchanged.
fetch_arm_sleef() {
    local sysroot=$1 state=$1/apt
    [ ! -e "$sysroot/usr/lib/aarch64-linux-gnu/libsleef.so" ] || return 0
    mkdir -p "$state/lists/partial" "$state/cache" && touch "$state/status" || return
    local apt=(apt-get -qq -o "Dir::State::Lists=$state/lists" -o "Dir::State::status=$state/status"
        -o "Dir::Cache=$state/cache" -o APT::Architecture=arm64 -o APT::Architectures=arm64)
    "${apt[@]}" update && (cd "$state" && "${apt[@]}" download libsleef3 libsleef-dev) || return
    local package
    for package in "$state"/*.deb; do
        dpkg-deb --extract "$package" "$sysroot" || return
    done
    rm -r "$state"
}

# build_digest FOLDER COMPILER FLAGS [CMAKE_OPTION...]: the flags stand where a user's CFLAGS would.
build_digest() {
    local folder=$1 options=("${@:4}")
    if command -v ccache >/dev/null; then
        options+=(-DCMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache)
    fi
    cmake -S "$ESFERA_ROOT" -B "$folder" -G Ninja -DCMAKE_C_COMPILER="$2" -DCMAKE_C_FLAGS="$3" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE=-DNDEBUG -DESFERA_BUILD_SUITE=OFF \
        -DESFERA_DIGEST_ONLY=ON "${options[@]}" &&
        CCACHE_BASEDIR=$ESFERA_ROOT nice cmake --build "$folder" --target esfera-digest \
            --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" -- -k 0
}

# build_arm_digest FOLDER FLAGS SYSROOT. CMake may find the host's libraries for the other targets,
# which are never built.
build_arm_digest() {
    local sleef=$3/usr/lib/aarch64-linux-gnu
    build_digest "$1" "${ARM_TOOLS}gcc" "$2 -isystem $3/usr/include/aarch64-linux-gnu" \
        -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
        -DCMAKE_CXX_COMPILER="${ARM_TOOLS}g++" -DCMAKE_LIBRARY_PATH="/usr/lib/$(cc -print-multiarch)" \
        -DCMAKE_EXE_LINKER_FLAGS="-L$sleef -Wl,-rpath,$sleef"
}
