# Embeds files in the program, for base/assets.h. The assembler reads them, which is instant.
file(GLOB_RECURSE asset_paths CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     python/muster/_imports.py scenarios/*.toml proto/*.proto viewer/*.html viewer/*.css viewer/*.js)

set(asset_symbols "")
set(asset_rows "")
function(muster_embed name file)
  string(MAKE_C_IDENTIFIER "muster_asset_${name}" symbol)
  # The hash tells a compiler cache that the content changed.
  file(SHA1 ${file} hash)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  string(APPEND asset_symbols "MUSTER_EMBED(${symbol}, \"${file}\", \"${hash}\")\n")
  string(APPEND asset_rows "    Asset{\"${name}\", {${symbol}, ${symbol}_end}},\n")
  return(PROPAGATE asset_symbols asset_rows)
endfunction()

foreach(path IN LISTS asset_paths)
  muster_embed(${path} ${PROJECT_SOURCE_DIR}/${path})
endforeach()

include(cmake/Vega.cmake)
muster_embed(viewer/vega/vega.js ${PROJECT_BINARY_DIR}/vega.js)

configure_file(cmake/assets.cpp.in assets.cpp @ONLY)
target_sources(muster_base PRIVATE ${PROJECT_BINARY_DIR}/assets.cpp)
