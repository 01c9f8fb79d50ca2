cmake_minimum_required(VERSION 3.25)
project(MyMuster LANGUAGES CXX)

find_package(Muster 0.1 REQUIRED)

add_executable(my_muster main.cpp)
target_link_libraries(my_muster PRIVATE Muster::muster)
