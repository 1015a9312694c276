cmake_minimum_required(VERSION 3.25)
project(esfera_example C)

# Uses an installed Esfera, or builds the one at -DESFERA_GIT_URL=...
if(ESFERA_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(esfera GIT_REPOSITORY ${ESFERA_GIT_URL} GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(esfera)
else()
  find_package(esfera 0.1 REQUIRED)
endif()

add_executable(cluster_table cluster_table.c)
target_link_libraries(cluster_table PRIVATE esfera::esfera)

add_executable(cluster_table_static cluster_table.c)
target_link_libraries(cluster_table_static PRIVATE esfera::esfera_static)

add_executable(label_and_report label_and_report.c)
target_link_libraries(label_and_report PRIVATE esfera::esfera)
