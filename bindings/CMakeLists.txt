add_subdirectory(python)

# R compiles these itself. Here they only meet the project's warnings and linters.
pkg_check_modules(R_LIBRARY QUIET IMPORTED_TARGET libR)
if(R_LIBRARY_FOUND AND ESFERA_BUILD_SUITE AND NOT CMAKE_CROSSCOMPILING)
  file(GLOB sources CONFIGURE_DEPENDS r/src/*.c)
  add_library(esfera_r OBJECT ${sources})
  target_link_libraries(esfera_r PRIVATE esfera_static PkgConfig::R_LIBRARY)
endif()
