#include "launch/command.h"

#include <fmt/format.h>

#include <limits>

#include "base/error.h"
#include "base/log.h"
#include "model/scenario/scenario_file.h"

namespace muster {
namespace {

Value read_number(const std::string& option, const std::string& word, const Key& key) {
  try {
    return conform(key, parse_word(word));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} {}: {}", option, word, error.what()));
  }
}

}  // namespace

std::string Arguments::text(const std::string& name, const std::string& preset) const {
  return has(name) ? given_.at(name).back() : preset;
}

std::vector<std::string> Arguments::texts(const std::string& name) const {
  return has(name) ? given_.at(name) : std::vector<std::string>();
}

std::size_t Arguments::count(const std::string& name, std::size_t preset, std::size_t low,
                             std::size_t high) const {
  const Key key{
      .kind = Kind::kInteger, .low = static_cast<double>(low), .high = static_cast<double>(high)};
  return has(name) ? read_number(name, text(name), key).integer() : preset;
}

double Arguments::positive(const std::string& name, double preset) const {
  const double number = has(name) ? read_number(name, text(name), {}).number() : preset;
  if (has(name) && number <= 0) {
    throw InputError(fmt::format("{} {}: must be above 0", name, text(name)));
  }
  return number;
}

void Arguments::warn_unless(bool acts, const std::string& name, const std::string& needs) const {
  if (has(name) && !acts) {
    log("muster", fmt::format("warning: {} has no effect here; it needs {}", name, needs));
  }
}

std::vector<Option> scenario_options(const std::vector<std::vector<Option>>& groups) {
  std::vector<Option> options{
      {.name = "scenario",
       .value = "SCENARIO",
       .help = "A TOML file, or a name from `muster list`",
       .required = true},
      {.name = "overrides",
       .value = "KEY=VALUE",
       .help = "Changes to the scenario, with dots for tables",
       .repeated = true},
  };
  for (const std::vector<Option>& group : groups) {
    options.insert(options.end(), group.begin(), group.end());
  }
  return options;
}

Settings written_scenario(const Arguments& arguments) {
  return read_scenario(arguments.text("scenario"), arguments.texts("overrides"));
}

}  // namespace muster
