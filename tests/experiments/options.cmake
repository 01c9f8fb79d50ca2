# The end-to-end tests preload it into toy_muster.
add_library(failing_disk MODULE e2e/failing_disk.cpp)
target_compile_options(failing_disk PRIVATE -fno-sanitize=all)
target_link_options(failing_disk PRIVATE -fno-sanitize=all)
add_dependencies(toy_muster failing_disk)
