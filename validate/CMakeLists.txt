# The registry needs the core alone, so that the determinism matrix can build it for any target.
file(GLOB sources CONFIGURE_DEPENDS *.c kernels/*.c workloads/*.c)
esfera_registry(kernel_checks kernels/ .c)
esfera_registry(workloads workloads/ .c)

add_library(esfera_validate STATIC ${sources})
target_compile_definitions(esfera_validate PRIVATE XXH_INLINE_ALL)
# An entry names only the fields that it needs.
target_compile_options(esfera_validate PRIVATE -Wno-missing-field-initializers)
target_link_libraries(esfera_validate PUBLIC esfera_static m)
