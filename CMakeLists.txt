cmake_minimum_required(VERSION 4.4)
project(tenon VERSION 0.1.0 LANGUAGES CXX)

include(CTest)
include(cmake/toolchain.cmake)
include(cmake/module.cmake)

file(GLOB modules CONFIGURE_DEPENDS src/*/CMakeLists.txt)
foreach(module IN LISTS modules)
  cmake_path(GET module PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

include(cmake/package.cmake)

if(TENON_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
