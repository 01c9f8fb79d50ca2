find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(muster_python NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
# At -O2, GCC leaves loops of unknown length scalar unless asked.
set_source_files_properties(bindings/episodes_moves.cpp PROPERTIES COMPILE_OPTIONS -ftree-vectorize)
target_link_libraries(muster_python PRIVATE muster_launch)
# Other extensions in the same interpreter must not meet our symbols.
target_link_options(muster_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(muster_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY muster)
add_dependencies(muster_python muster)

if(SKBUILD)
  install(TARGETS muster_python muster DESTINATION muster)
  return()
endif()

# The build folder's python/muster is the whole package, with links to the sources.
set(package ${CMAKE_CURRENT_BINARY_DIR}/muster)
file(MAKE_DIRECTORY ${package})
file(GLOB entries CONFIGURE_DEPENDS muster/*.py muster/*.pyi muster/py.typed)
foreach(entry IN LISTS entries ITEMS ${PROJECT_BINARY_DIR}/muster)
  cmake_path(GET entry FILENAME name)
  file(CREATE_LINK ${entry} ${package}/${name} SYMBOLIC)
endforeach()
file(GLOB domains CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/muster muster/*/__init__.py)
foreach(domain IN LISTS domains)
  cmake_path(GET domain PARENT_PATH name)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/muster/${name} ${package}/${name} SYMBOLIC)
endforeach()

# The interpreter that the program in the build folder starts for Python policies.
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/muster-python CONTENT "#!/bin/sh
PYTHONPATH='${CMAKE_CURRENT_BINARY_DIR}'\${PYTHONPATH:+:$PYTHONPATH} exec '${Python_EXECUTABLE}' \"$@\"
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
