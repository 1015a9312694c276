# The Python package. pip installs it through pyproject.toml. Any other build that finds Python's
# headers lays it out in build/python, for PYTHONPATH.
find_package(Python 3.11 COMPONENTS Interpreter Development.Module)
if(SKBUILD AND NOT Python_FOUND)
  message(FATAL_ERROR "Python's headers are missing; on Debian, install python3-dev")
elseif(NOT Python_FOUND OR ESFERA_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS extension/*.c)
add_library(esfera_python MODULE ${sources})
target_link_libraries(esfera_python PRIVATE esfera_static Python::Module)
target_compile_definitions(esfera_python PRIVATE Py_LIMITED_API=0x030B0000 PY_SSIZE_T_CLEAN)
# Its copy of the library must not meet another in the same process.
target_link_options(esfera_python PRIVATE LINKER:--exclude-libs,ALL)
set(package ${PROJECT_BINARY_DIR}/python/esfera)
set_target_properties(esfera_python PROPERTIES PREFIX "" OUTPUT_NAME _core SUFFIX .abi3.so
                      LINKER_LANGUAGE C LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
  install(TARGETS esfera_python DESTINATION esfera)
else()
  file(GLOB modules CONFIGURE_DEPENDS esfera/*.py)
  file(MAKE_DIRECTORY ${package})
  foreach(module ${modules})
    cmake_path(GET module FILENAME name)
    file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
  endforeach()
endif()
