# For ../configure: builds the static library, and writes down what it must be linked with.
cmake_minimum_required(VERSION 3.25)
project(esfera_r LANGUAGES C CXX)
add_subdirectory(library)

get_target_property(names esfera_static ESFERA_LIBRARY_NAMES)
list(JOIN names " -l" flags)
# This copy of the library must not meet another in the same process.
file(WRITE ${PROJECT_BINARY_DIR}/libs.txt "libesfera.a -l${flags} -Wl,--exclude-libs,ALL")
