# Embeds files in the program, for base/assets.h. The assembler reads them, which is instant.
file(GLOB_RECURSE asset_paths CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     scenarios/*.toml proto/*.proto viewer/*.html viewer/*.css viewer/*.js)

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

# Debian has Vega as separate modules. Those that the report needs become one script, in the order
# of their dependencies, for viewer/vega/modules.js.
find_path(VEGA_DIR vega-view.min.js PATHS /usr/share/javascript/vega REQUIRED)
# A copy, because slim images of Debian have no /usr/share/doc.
file(READ viewer/vega/NOTICE notice)
string(REPLACE "\n" "\n// " vega "
Vega, under the terms below. It holds parts of D3, copyright Mike Bostock, under the ISC licence.

${notice}")
foreach(module util time format loader dataflow canvas scale scenegraph expression statistics
               selection functions event-selector parser runtime view transforms view-transforms encode)
  file(READ ${VEGA_DIR}/vega-${module}.min.js code)
  string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" code "${code}")
  string(APPEND vega "\nvegaModule(\"vega-${module}\", (define) => {\n${code}});\n")
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/vega.js.new "${vega}")
file(COPY_FILE ${PROJECT_BINARY_DIR}/vega.js.new ${PROJECT_BINARY_DIR}/vega.js ONLY_IF_DIFFERENT)
muster_embed(viewer/vega/vega.js ${PROJECT_BINARY_DIR}/vega.js)

configure_file(cmake/assets.cpp.in assets.cpp @ONLY)
target_sources(muster_base PRIVATE ${PROJECT_BINARY_DIR}/assets.cpp)
