# A project of its own, since libFuzzer needs clang and an instrumented library. ./run builds it.
cmake_minimum_required(VERSION 3.25)
project(esfera_fuzz LANGUAGES C CXX)

set(ESFERA_SANITIZE ON)
add_subdirectory(../.. esfera EXCLUDE_FROM_ALL)
# The macro shrinks the text reader's windows, so that short inputs cross their edges.
target_compile_definitions(esfera_objects PRIVATE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
target_compile_options(esfera_objects PRIVATE -fsanitize=fuzzer-no-link)
# The targets use the scalar kernels, and sanitizing the others would take most of the build.
get_directory_property(kernels DIRECTORY ../../simd BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM kernels esfera_simd esfera_simd_scalar)
foreach(target ${kernels})
  target_compile_options(${target} PRIVATE -O0 -g0 -fno-sanitize=all)
endforeach()

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wconversion -Werror -g1 -fsanitize=address,undefined)
add_link_options(-fsanitize=address,undefined)
include_directories(../..)
link_libraries(esfera_static)

add_executable(make_seeds make_seeds.c checks.c ../support/fcs_file.c)
file(GLOB targets CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${targets})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source} checks.c)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
