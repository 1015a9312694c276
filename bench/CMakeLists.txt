find_package(benchmark REQUIRED)
pkg_check_modules(BENCH_LIBRARIES REQUIRED IMPORTED_TARGET jansson)

file(GLOB sources CONFIGURE_DEPENDS tune/*.c guard/*.c)
list(FILTER sources EXCLUDE REGEX "_vector\\.c$")
add_library(esfera_bench_support STATIC ${sources})
target_link_libraries(esfera_bench_support PUBLIC
  esfera_validate PkgConfig::BENCH_LIBRARIES)

# Instruction counts hold for one compiler and one set of flags.
string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
string(STRIP "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${configuration}}" flags)
set(toolchain "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION} ${CMAKE_SYSTEM_PROCESSOR} ${flags}")
target_compile_definitions(esfera_bench_support PUBLIC BENCH_TOOLCHAIN="${toolchain}")

# The peaks are measured with each instruction set's own compiler options.
foreach(isa sse2 avx avx2 avx512 neon)
  if(TARGET esfera_simd_${isa})
    add_library(esfera_peak_${isa} OBJECT tune/peak_vector.c)
    foreach(property COMPILE_OPTIONS COMPILE_DEFINITIONS)
      get_target_property(value esfera_simd_${isa} ${property})
      set_target_properties(esfera_peak_${isa} PROPERTIES ${property} "${value}")
    endforeach()
    target_sources(esfera_bench_support PRIVATE $<TARGET_OBJECTS:esfera_peak_${isa}>)
  endif()
endforeach()

add_executable(esfera-bench programs/bench.c programs/shim.cc)
target_link_libraries(esfera-bench PRIVATE esfera_bench_support benchmark::benchmark)

add_executable(esfera-guard programs/guard.c)
target_link_libraries(esfera-guard PRIVATE esfera_bench_support)

add_executable(esfera-sweep programs/sweep.c)
target_link_libraries(esfera-sweep PRIVATE esfera_bench_support)

add_executable(esfera-calls programs/calls.c)
target_link_libraries(esfera-calls PRIVATE esfera_static)
