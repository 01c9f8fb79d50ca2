cmake_minimum_required(VERSION 3.25)
project(Beacon LANGUAGES CXX)

find_package(Muster 0.2 REQUIRED)

add_library(beacon MODULE beacon.cpp)
target_link_libraries(beacon PRIVATE Muster::muster)
