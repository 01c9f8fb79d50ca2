#include "launch/commands/catalogue.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "base/assets.h"
#include "model/scenario/idle_keys.h"
#include "model/scenario/scenario.h"
#include "model/scenario/scenario_file.h"

namespace muster {
namespace {

void print_entry(const std::string& name, const std::string& help) {
  fmt::print("  {:<30} {}\n", name, help);
}

/// Its `name`, or else the first sentence of the comment that opens its file.
std::string describe_scenario(const std::string& name) {
  const Settings scenario = read_scenario(name);
  if (scenario.has("name")) {
    return scenario.text("name");
  }
  std::istringstream file{std::string(asset("scenarios/" + name + ".toml"))};
  std::string comment;
  for (std::string line; std::getline(file, line) && line.starts_with("# ");) {
    comment += line.substr(2) + ' ';
  }
  return comment.substr(0, std::min(comment.find(". "), comment.find("; ")));
}

void print_scenarios(bool of_papers) {
  std::vector<std::string> names = builtin_scenarios();
  std::ranges::sort(names, [](const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  for (const std::string& name : names) {
    if (name.starts_with("papers/") == of_papers) {
      const bool is_sweep = !of_papers && !read_scenario(name).take("sweep").entries().empty();
      print_entry(name + (is_sweep ? " (sweep)" : ""), describe_scenario(name));
    }
  }
}

ExitCode list(const Registry& registry, const Arguments& /*arguments*/) {
  fmt::print("Scenarios\n");
  print_scenarios(false);
  for (const DomainSpec& domain : registry.domains) {
    fmt::print("\nPolicies of the domain {} ({})\n", domain.name, domain.help);
    for (const PolicySpec& policy : registry.policies) {
      if (policy.domain == domain.name) {
        print_entry(policy.name + (policy.central ? " (coordinator)" : ""), policy.help);
      }
    }
  }
  fmt::print("\nRadio models\n");
  for (const RadioSpec& radio : registry.radios) {
    print_entry(radio.name, radio.help);
  }
  fmt::print("\nThe papers' experiments, for `muster reproduce`\n");
  print_scenarios(true);
  return kExitDone;
}

ExitCode show(const Registry& registry, const Arguments& arguments) {
  const Scenario scenario(registry, written_scenario(arguments));
  warn_of_idle_keys(registry, scenario);
  Settings undeclared = scenario.settings;
  for (const Key& key : registry.keys(scenario.domain.name)) {
    const std::string choices =
        key.choices.empty() ? "" : fmt::format(" ({})", fmt::join(key.choices, ", "));
    fmt::print("# {}{}\n", key.help, choices);
    if (scenario.settings.has(key.name)) {
      fmt::print("{} = {}\n\n", key.name, to_toml(scenario.settings.at(key.name)));
    } else if (key.name.ends_with(".*")) {
      const std::string table = key.name.substr(0, key.name.size() - 1);
      const Settings taken = undeclared.take(key.name.substr(0, key.name.size() - 2));
      Settings members;
      for (const auto& [name, entry] : taken.entries()) {
        members.set(table + name, entry);
      }
      fmt::print("{}\n", members.to_toml());
    } else {
      fmt::print("# {} is not set\n\n", key.name);
    }
    undeclared.erase(key.name);
  }
  fmt::print("{}", undeclared.to_toml());
  return kExitDone;
}

}  // namespace

Command list_command() {
  return {"list", "List the built-in scenarios, policies and radio models", {}, list};
}

Command show_command() {
  return {"show", "Print a scenario with every default filled in and explained", scenario_options(),
          show};
}

}  // namespace muster
