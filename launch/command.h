#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "model/scenario/registry.h"

namespace muster {

enum ExitCode : std::uint8_t {
  kExitDone = 0,
  kExitFailed = 1,
  kExitBadInput = 2,
  kExitDegraded = 3
};

/// An option (`--out`) or, without the dashes, a positional argument.
struct Option {
  std::string name;
  std::string value;  ///< What the help calls its value, such as "DIR"; empty for a flag.
  std::string help;   ///< Empty hides it.
  bool required = false;
  bool repeated = false;  ///< An option may be given again; a positional takes all the rest.
  std::vector<std::string> choices;
};

/// A parsed command line, by option name. The number readers throw InputError.
class Arguments {
 public:
  explicit Arguments(std::map<std::string, std::vector<std::string>> given)
      : given_(std::move(given)) {}

  bool has(const std::string& name) const { return given_.contains(name); }
  std::string text(const std::string& name, const std::string& preset = {}) const;
  std::vector<std::string> texts(const std::string& name) const;
  std::size_t count(const std::string& name, std::size_t preset, std::size_t low,
                    std::size_t high) const;
  /// A finite number above 0.
  double positive(const std::string& name, double preset) const;
  /// Warns if the option is given although it does not act. `needs` says what it lacks.
  void warn_unless(bool acts, const std::string& name, const std::string& needs) const;

 private:
  std::map<std::string, std::vector<std::string>> given_;
};

/// A subcommand. Parsing, help and shell completion all come from this declaration.
struct Command {
  std::string name;
  std::string help;
  std::vector<Option> options;
  std::function<ExitCode(const Registry&, const Arguments&)> run;
  std::vector<std::string> examples;  ///< Command lines, which end its help.
};

/// The positionals `scenario` and `overrides`, followed by each of the groups.
std::vector<Option> scenario_options(const std::vector<std::vector<Option>>& groups = {});
/// The scenario that those positionals name.
Settings written_scenario(const Arguments& arguments);

}  // namespace muster
