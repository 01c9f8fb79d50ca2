#include "launch/fire/map_command.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>

#include "base/error.h"
#include "launch/processes/own_program.h"
#include "launch/python_policies.h"

namespace muster::fire {
namespace {

constexpr std::string_view kAdvice =
    "Run `./dev python` in Muster's source folder, or `pip install '.[maps]'` there; MUSTER_PYTHON "
    "names another interpreter";

/// Its arguments are the advice, and then the options.
constexpr std::string_view kScript = R"(import sys
try:
    from muster.maps._command import main
except ModuleNotFoundError as error:
    print(f"[muster] error: `muster map` needs the Python package with its extra `maps`, and "
          f"{sys.executable} cannot import {error.name}. {sys.argv[1]}", file=sys.stderr)
    sys.exit(2)
sys.exit(main(sys.argv[2:])))";

std::string interpreter() {
  const bool under_python = own_program().size() > 1;
  return under_python ? own_program().front() : outside_python().interpreter;
}

ExitCode run_importer(const Registry& /*registry*/, const Arguments& arguments) {
  Words words{interpreter(), "-P", "-c", std::string(kScript), std::string(kAdvice)};
  for (const Option& option : map_command().options) {
    if (arguments.has(option.name)) {
      words.push_back(option.name);
      words.push_back(option.value == "METRES" ? fmt::to_string(arguments.positive(option.name, 0))
                                               : arguments.text(option.name));
    }
  }
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) {
    argv.push_back(word.data());
  }
  argv.push_back(nullptr);
  execvp(argv[0], argv.data());
  throw InputError(fmt::format("`muster map` needs Python, and cannot start {}: {}. {}", words[0],
                               std::strerror(errno), kAdvice));
}

}  // namespace

Command map_command() {
  return {
      .name = "map",
      .help = "Make a city for fire.map from an OpenStreetMap extract, a ROS map or an image",
      .options = {{.name = "input",
                   .value = "FILE",
                   .help = "An .osm or .osm.pbf extract, a ROS map's .yaml, or a PNG or PGM image",
                   .required = true},
                  {.name = "--out",
                   .value = "FILE",
                   .help = "The Moving AI map to write",
                   .required = true},
                  {.name = "--cell",
                   .value = "METRES",
                   .help = "Side of a cell; by default 5 for an extract, and otherwise a pixel's"},
                  {.name = "--preview", .value = "FILE", .help = "Also draw the map as a PNG"},
                  {.name = "--pixel",
                   .value = "METRES",
                   .help = "Side of a plain image's pixel; by default 1"},
                  {.name = "--invert",
                   .help = "In a plain image, the buildings are the light parts"}},
      .run = run_importer,
      .examples = {"muster map town.osm.pbf --out town.map --cell 4 --preview town.png",
                   "muster map office.yaml --out office.map --cell 0.25"}};
}

}  // namespace muster::fire
