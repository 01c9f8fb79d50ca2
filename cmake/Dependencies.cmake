# The libraries that Muster links with, under any prefix in CMAKE_PREFIX_PATH.

# Stops with the package's name on each system if `found` is false.
function(muster_require found debian conda)
  if(NOT ${found})
    message(FATAL_ERROR "Muster needs ${debian} (Debian, Ubuntu) or ${conda} (conda-forge). "
                        "Install it, or add its prefix to CMAKE_PREFIX_PATH.")
  endif()
endfunction()

macro(muster_find_package name debian conda)
  find_package(${name} QUIET ${ARGN})
  muster_require(${name}_FOUND ${debian} ${conda})
endmacro()

macro(muster_find_module name module debian conda)
  pkg_check_modules(${name} QUIET IMPORTED_TARGET ${module})
  muster_require(${name}_FOUND ${debian} ${conda})
endmacro()

# For a library that is only headers, and that only this build sees.
function(muster_find_header header debian conda)
  string(MAKE_C_IDENTIFIER "${conda}_INCLUDE_DIR" folder)
  find_path(${folder} ${header})
  muster_require(${folder} ${debian} ${conda})
  include_directories(SYSTEM ${${folder}})
endfunction()

find_package(Threads REQUIRED)
muster_find_package(fmt libfmt-dev fmt)
muster_find_package(tomlplusplus libtomlplusplus-dev tomlplusplus)
muster_find_package(hwy libhwy-dev libhwy)
# Only protobuf's own file knows of Abseil, which it needs from version 22. Debian's has no such file.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  muster_find_package(Protobuf libprotobuf-dev libprotobuf MODULE)
endif()
muster_find_package(PkgConfig pkgconf pkg-config)
muster_find_module(xxhash libxxhash libxxhash-dev xxhash)
muster_find_module(zmq libzmq libzmq3-dev zeromq)
muster_find_module(zstd libzstd libzstd-dev zstd)
