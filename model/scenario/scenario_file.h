#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/scenario/settings.h"

// A scenario as the user wrote it, before defaults and checks. `Scenario` takes it from there.
namespace muster {

/// Reads a TOML file, or the built-in scenario of that name, and applies `key=value` overrides.
Settings read_scenario(const std::string& name_or_path,
                       const std::vector<std::string>& overrides = {});

/// `source` names the document in errors, and paths in it are relative to `folder`.
Settings parse_scenario(std::string_view toml, const std::string& source,
                        const std::string& folder = {});

/// Sets a dotted key as the command line does. A number in it indexes a list: `faults.0.back`.
void override_key(Settings& settings, const std::string& key, const Value& value);

/// The files under scenarios/, without that folder and without `.toml`.
std::vector<std::string> builtin_scenarios();

}  // namespace muster
