file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE assets CONFIGURE_DEPENDS *.gp *.css *.js)
esfera_registry(reports "*/" _report.c)

# The scripts and the style sheet become part of the library, which so needs no data files.
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/assets.c)
add_custom_command(OUTPUT ${embedded} DEPENDS ${assets} embed.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DFILES=${assets}" -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)

# Reports are part of the library, so that its users can ask for one.
add_library(esfera_plot_objects OBJECT ${sources} ${embedded})
target_include_directories(esfera_plot_objects PRIVATE ${PROJECT_SOURCE_DIR}/core)
foreach(library esfera esfera_static)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:esfera_plot_objects>)
endforeach()
