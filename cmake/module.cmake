find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

# A target that only holds precompiled headers, for other targets to reuse.
function(tenon_precompiled name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${PROJECT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PUBLIC fmt::fmt Threads::Threads)
  target_precompile_headers(${name} PRIVATE
    <algorithm> <array> <atomic> <chrono> <cstring> <deque> <expected> <filesystem> <functional> <map> <memory> <mutex>
    <optional> <ranges> <set> <span> <string> <string_view> <unordered_map> <variant> <vector> <fmt/format.h>
    <fmt/ranges.h> cmake/unused_format.h ${ARGN})
endfunction()

tenon_precompiled(source_headers)
if(BUILD_TESTING)
  find_package(GTest REQUIRED)
  tenon_precompiled(test_headers <gtest/gtest.h>)
  target_compile_options(test_headers PRIVATE -O0)
  target_link_libraries(test_headers PRIVATE GTest::gtest)
endif()

# tenon_module(NAME [RARELY_HOT] [BATCHED] [USES module...] [PACKAGES pkg-config-name...] [LIBRARIES library...])
# Builds the current folder as the library tenon_NAME, and its *_test.cpp files as the program NAME_test.
# RARELY_HOT is for code that does not run for each row, where the time to build counts for more than speed.
# BATCHED compiles several sources as one, so no two may have a private name in common.
function(tenon_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "RARELY_HOT;BATCHED" "" "USES;PACKAGES;LIBRARIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  set(tests ${sources})
  list(FILTER tests INCLUDE REGEX "_test\\.cpp$")
  list(FILTER sources EXCLUDE REGEX "(_test|/main)\\.cpp$")
  list(TRANSFORM module_USES PREPEND tenon_)

  add_library(tenon_${name} STATIC ${sources})
  target_include_directories(tenon_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(tenon_${name} PUBLIC fmt::fmt Threads::Threads ${module_USES} PRIVATE ${module_LIBRARIES})
  target_precompile_headers(tenon_${name} REUSE_FROM source_headers)
  set_target_properties(tenon_${name} PROPERTIES UNITY_BUILD ${module_BATCHED})
  if(module_RARELY_HOT)
    target_compile_options(tenon_${name} PRIVATE ${light_optimisation})
  endif()
  foreach(package IN LISTS module_PACKAGES)
    string(MAKE_C_IDENTIFIER ${package} prefix)
    pkg_check_modules(${prefix} REQUIRED QUIET IMPORTED_TARGET ${package})
    target_link_libraries(tenon_${name} PRIVATE PkgConfig::${prefix})
  endforeach()

  if(BUILD_TESTING AND tests)
    add_executable(${name}_test ${tests})
    target_compile_options(${name}_test PRIVATE -O0)
    target_link_libraries(${name}_test PRIVATE tenon_${name} GTest::gtest_main)
    target_precompile_headers(${name}_test REUSE_FROM test_headers)
    add_test(NAME ${name} COMMAND ${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endfunction()
