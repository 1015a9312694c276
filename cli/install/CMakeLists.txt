# What `cmake --install` and CPack ship. Nothing installed names its own place, so it can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS esfera esfera_static EXPORT esfera
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${PROJECT_SOURCE_DIR}/core/esfera.h TYPE INCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/core/esfera TYPE INCLUDE)

# The C++ shims leave template symbols, and the reports have the prefix plot_. Either would meet a
# program's own in a static link.
install(CODE "
  set(folder \"${CMAKE_INSTALL_LIBDIR}\")
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
  set(archive \"\$ENV{DESTDIR}\${folder}/libesfera.a\")
  execute_process(COMMAND \"${CMAKE_NM}\" -g --defined-only \${archive} OUTPUT_VARIABLE symbols)
  string(REGEX MATCHALL \" plot_[a-z0-9_]+\" renames \"\${symbols}\")
  list(TRANSFORM renames REPLACE \" (.+)\" \"--redefine-sym=\\\\1=esf_\\\\1\")
  execute_process(COMMAND \"${CMAKE_OBJCOPY}\" --remove-section=.group \${renames} --wildcard
                  --keep-global-symbol=esf_* \${archive})")

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/esfera)
install(EXPORT esfera NAMESPACE esfera:: FILE esfera-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(esfera-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/esfera-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
get_target_property(private_flags esfera_static ESFERA_LIBRARY_NAMES)
list(JOIN private_flags " -l" private_flags)
configure_file(esfera.pc.in esfera.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/esfera.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/licenses TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples TYPE DOC
        PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE)

if(TARGET esfera_command)
  install(TARGETS esfera_command)
endif()
# Only on request, so that the package does not depend on MPI.
if(TARGET esfera-mpi)
  install(TARGETS esfera-mpi COMPONENT mpi EXCLUDE_FROM_ALL)
endif()
if(TARGET esfera_manual)
  install(FILES ${PROJECT_BINARY_DIR}/cli/esfera.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${PROJECT_BINARY_DIR}/cli/esfera.bash RENAME esfera
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Esfera authors")
  set(CPACK_PACKAGE_DESCRIPTION "The esfera command and its C library, which cluster, map and classify
the rows of a table, with the same results on every machine.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot-x11 | gnuplot-qt")
  # Only a static link needs these.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
      "libjansson-dev, libsleef-dev, libunistring-dev, libxxhash-dev, zlib1g-dev")
  include(CPack)
endif()
