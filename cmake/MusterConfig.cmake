# find_package(Muster) gives the target Muster::muster.
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/MusterTargets.cmake)
