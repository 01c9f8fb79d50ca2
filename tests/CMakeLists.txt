muster_find_package(GTest libgmock-dev gmock)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC muster_launch GTest::gmock)
set_source_files_properties(support/scenarios.cpp PROPERTIES
                            COMPILE_DEFINITIONS MUSTER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(toy_muster toy_main.cpp)
target_link_libraries(toy_muster PRIVATE test_support)

add_library(beacon MODULE ${PROJECT_SOURCE_DIR}/examples/domain/beacon.cpp)
target_link_libraries(beacon PRIVATE muster_model)
add_dependencies(toy_muster beacon)

# The *_test.cpp files of each folder make one program, <folder>_test.
file(GLOB all_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM all_tests REPLACE "/.*" "" OUTPUT_VARIABLE areas)
list(REMOVE_DUPLICATES areas)
foreach(area IN LISTS areas)
  file(GLOB sources CONFIGURE_DEPENDS ${area}/*.cpp)
  add_executable(${area}_test ${sources})
  # Tests take longer to optimize than to run.
  target_compile_options(${area}_test PRIVATE -O0)
  target_link_libraries(${area}_test PRIVATE test_support GTest::gmock_main)
  if(MUSTER_SANITIZE)
    target_precompile_headers(${area}_test PRIVATE <gmock/gmock.h>)
  endif()
  include(${area}/options.cmake OPTIONAL)
  add_test(NAME ${area} COMMAND ${area}_test)
endforeach()

add_custom_target(test_programs DEPENDS muster toy_muster)
foreach(area IN LISTS areas)
  add_dependencies(test_programs ${area}_test)
endforeach()

# These need clang; `./dev sanitize` builds and runs them.
foreach(name IN ITEMS frames_fuzz map_fuzz)
  add_executable(${name} EXCLUDE_FROM_ALL fuzz/${name}.cpp)
  target_link_libraries(${name} PRIVATE test_support -fsanitize=fuzzer)
endforeach()
