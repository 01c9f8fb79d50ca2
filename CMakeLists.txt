cmake_minimum_required(VERSION 3.25)
project(Muster VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Testbed for teams of agents with limited communication")

option(MUSTER_TESTS "Build the tests and the benchmarks" OFF)
option(MUSTER_PYTHON "Build the Python package" OFF)
option(MUSTER_WERROR "Treat warnings as errors" OFF)
set(MUSTER_SANITIZE "" CACHE STRING "A value for -fsanitize, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-semantic-interposition
                    -fno-math-errno $<$<BOOL:${MUSTER_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 raises these inside std::string and std::variant, on correct code.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
else()
  # Clang raises this inside libstdc++ 12's own std::stable_sort.
  add_compile_options(-Wno-deprecated-declarations)
endif()
if(MUSTER_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only")
  add_compile_options(-fsanitize=${MUSTER_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${MUSTER_SANITIZE})
endif()

include(cmake/Dependencies.cmake)
muster_find_header(boost/asio.hpp libboost-dev libboost-headers)
muster_find_header(CLI/CLI.hpp libcli11-dev cli11)
muster_find_header(nlohmann/json.hpp nlohmann-json3-dev nlohmann_json)
muster_find_header(zmq.hpp cppzmq-dev cppzmq)

# Each folder is a library of all its sources. scripts/check_layers.py holds includes to the same order.
function(muster_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(muster_${name} STATIC ${sources} ${PROJECT_BINARY_DIR}/empty.cpp)
  target_link_libraries(muster_${name} PUBLIC ${ARGN})
  set_property(GLOBAL APPEND PROPERTY muster_layers muster_${name})
endfunction()

muster_layer(base fmt::fmt tomlplusplus::tomlplusplus PkgConfig::xxhash hwy::hwy Threads::Threads)
muster_layer(model muster_base)
muster_layer(planning muster_model)
muster_layer(proto muster_model protobuf::libprotobuf PkgConfig::zmq)
muster_layer(world muster_proto)
muster_layer(agent muster_planning muster_proto)
muster_layer(coordinator muster_planning muster_proto)
muster_layer(results muster_proto PkgConfig::zstd)
muster_layer(viewer muster_results)
muster_layer(experiment muster_world muster_agent muster_coordinator muster_viewer)
muster_layer(launch muster_experiment ${CMAKE_DL_LIBS})

target_include_directories(muster_base PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(muster_base PUBLIC cxx_std_20)
set_source_files_properties(base/version.cpp PROPERTIES COMPILE_DEFINITIONS
                            MUSTER_VERSION="${PROJECT_VERSION}")
# Otherwise GCC copies a table to the stack in each call of Highway 1.0's Compress.
set_source_files_properties(world/radio/range_scan.cpp PROPERTIES COMPILE_OPTIONS -fmerge-all-constants)
# A fused multiply-add rounds differently, and only some processors have one.
target_compile_options(muster_base PUBLIC -ffp-contract=off)
if(MUSTER_SANITIZE)
  # Parsing these is nearly half of such a build. The plain build proves each file's own includes.
  target_precompile_headers(muster_model PUBLIC <algorithm> <chrono> <filesystem> <mutex> <numeric>
                            <ranges> <set> <fmt/format.h> model/job.h)
endif()

include(cmake/Assets.cmake)
include(cmake/Schemas.cmake)

add_executable(muster launch/main.cpp)
target_link_libraries(muster PRIVATE muster_launch)

if(MUSTER_PYTHON)
  add_subdirectory(python)
endif()
if(NOT SKBUILD)
  include(cmake/Install.cmake)
endif()

if(MUSTER_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
