pkg_check_modules(CLI_LIBRARIES REQUIRED IMPORTED_TARGET popt jansson ncursesw)

file(GLOB sources CONFIGURE_DEPENDS commands/*.c frame/*.c pipeline/*.c sim/*.c)
esfera_registry(commands commands/ .c)

add_library(esfera_cli STATIC ${sources})
target_link_libraries(esfera_cli
  PUBLIC esfera_plots $<TARGET_NAME_IF_EXISTS:esfera_validate> esfera_static m
  PRIVATE PkgConfig::CLI_LIBRARIES)
set_source_files_properties(commands/info.c PROPERTIES COMPILE_DEFINITIONS
  "CLI_BUILD_TEXT=\"${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}, ${CMAKE_SYSTEM_PROCESSOR}, $<CONFIG>\"")

add_executable(esfera_command EXCLUDE_FROM_ALL main.c)
target_link_libraries(esfera_command PRIVATE esfera_cli)
set_target_properties(esfera_command PROPERTIES OUTPUT_NAME esfera LINKER_LANGUAGE C)
