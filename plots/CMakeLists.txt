file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE assets CONFIGURE_DEPENDS *.gp *.css)
esfera_registry(reports "*/" _report.c)

# The scripts and the style sheet become part of the program, which so needs no data files.
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/assets.c)
add_custom_command(OUTPUT ${embedded} DEPENDS ${assets} embed.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DFILES=${assets}" -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)

add_library(esfera_plots STATIC ${sources} ${embedded})
find_library(UNISTRING_LIBRARY unistring REQUIRED)
target_link_libraries(esfera_plots PUBLIC esfera_static m PRIVATE ${UNISTRING_LIBRARY})
