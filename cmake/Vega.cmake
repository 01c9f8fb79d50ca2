# Writes vega.js in the build folder: one script that defines `vega`, under its licence.
find_path(VEGA_DIR NAMES vega.min.js vega-view.min.js
          PATH_SUFFIXES share/javascript/vega lib/node_modules/vega-cli/node_modules/vega/build
          PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH} DOC "The folder with vega.min.js")
if(NOT VEGA_DIR)
  message(FATAL_ERROR "Muster needs Vega (libjs-vega on Debian and Ubuntu, vega-cli on conda-forge). "
                      "Install it, or name the folder of vega.min.js with -DVEGA_DIR.")
endif()

if(EXISTS ${VEGA_DIR}/vega.min.js)
  file(READ ${VEGA_DIR}/vega.min.js code)
else()
  # Debian 12 has only Vega's modules, which declare themselves through AMD's `define`. These are
  # the ones that the report needs, in the order of their dependencies.
  set(code [=[
const vegaModules = {};
const vegaModule = (name, run) => {
  const own = (vegaModules[name === "vega-selection" ? "vega-selections" : name] = {});
  const define = (needs, make) => make(...needs.map((need) => vegaModules[need] ?? own));
  run(Object.assign(define, { amd: true }));
};]=])
  foreach(module util time format loader dataflow canvas scale scenegraph expression statistics
                 selection functions event-selector parser runtime view transforms view-transforms encode)
    file(READ ${VEGA_DIR}/vega-${module}.min.js part)
    string(APPEND code "\nvegaModule(\"vega-${module}\", (define) => {\n${part}\n});\n")
  endforeach()
  string(APPEND code [=[
const vegaParts = (...names) => names.map((name) => vegaModules[`vega-${name}`]);
Object.assign(vegaModules["vega-dataflow"].transforms, ...vegaParts("transforms", "view-transforms", "encode"));
const vega = Object.assign({}, ...vegaParts("util", "parser", "view"));
]=])
endif()
string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" code "${code}")

# A copy, because slim images of Debian have no /usr/share/doc.
file(READ viewer/vega/NOTICE notice)
string(REPLACE "\n" "\n// " notice "
Vega, under the terms below. It holds parts of D3, copyright Mike Bostock, under the ISC licence.

${notice}")
file(WRITE ${PROJECT_BINARY_DIR}/vega.js.new "${notice}\n${code}")
file(COPY_FILE ${PROJECT_BINARY_DIR}/vega.js.new ${PROJECT_BINARY_DIR}/vega.js ONLY_IF_DIFFERENT)
