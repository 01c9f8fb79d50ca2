#include "model/scenario/scenario_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/assets.h"
#include "base/error.h"
#include "base/files.h"
#include "base/names.h"
#include "base/value_path.h"

namespace muster {
namespace {

constexpr std::string_view kFolder = "scenarios/";
constexpr std::string_view kSuffix = ".toml";
constexpr const char* kCommandLine = "command line";

Settings load(const std::string& name) {
  const std::vector<std::string> builtins = builtin_scenarios();
  for (const std::string& builtin : builtins) {
    if (same_name(name, builtin)) {
      return parse_scenario(asset(fmt::format("{}{}{}", kFolder, builtin, kSuffix)), builtin);
    }
  }
  if (std::filesystem::is_directory(name)) {
    throw InputError(fmt::format("{} is a folder; name a scenario file, such as {}", name,
                                 (std::filesystem::path(name) / "scenario.toml").string()));
  }
  if (!name.ends_with(kSuffix) && !std::filesystem::exists(name)) {
    if (name.find('=') != std::string::npos) {
      throw InputError(
          fmt::format("name a scenario before {}: a file, or one from `muster list`", name));
    }
    throw InputError(fmt::format("there is no file or built-in scenario \"{}\"{}", name,
                                 did_you_mean(name, builtins)));
  }
  return parse_scenario(read_file(name), name, std::filesystem::absolute(name).parent_path());
}

/// Adds the keys that the scenario leaves to the built-in one named by `base`.
Settings with_base(Settings settings) {
  if (!settings.has("base")) {
    return settings;
  }
  const std::vector<std::string> builtins = builtin_scenarios();
  const std::string name = settings.at("base").is<std::string>() ? settings.text("base") : "";
  if (std::ranges::none_of(builtins,
                           [&](const auto& builtin) { return same_name(name, builtin); })) {
    settings.reject("base", "must name a built-in scenario" + did_you_mean(name, builtins));
  }
  settings.erase("base");
  const Settings base = load(name);
  for (const auto& [key, entry] : base.entries()) {
    if (!settings.has(key)) {
      settings.set(key, entry);
    }
  }
  return settings;
}

}  // namespace

Settings read_scenario(const std::string& name_or_path, const std::vector<std::string>& overrides) {
  Settings settings = load(name_or_path);
  for (const std::string& word : overrides) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos || equals == 0) {
      throw InputError(fmt::format("{}: \"{}\" is not key=value", kCommandLine, word));
    }
    override_key(settings, word.substr(0, equals), parse_word(word.substr(equals + 1)));
  }
  if (settings.has("base")) {
    settings.reject("base", "only a file has a base; name that scenario in place of this one");
  }
  return settings;
}

Settings parse_scenario(std::string_view toml, const std::string& source,
                        const std::string& folder) {
  Settings settings;
  for (TomlEntry& entry : parse_toml(toml, source)) {
    settings.set(entry.key, Settings::Entry{.value = std::move(entry.value),
                                            .origin = fmt::format("{}:{}", source, entry.line),
                                            .folder = folder});
  }
  return with_base(std::move(settings));
}

void override_key(Settings& settings, const std::string& key, const Value& value) {
  for (std::size_t dot = key.find('.'); dot != std::string::npos; dot = key.find('.', dot + 1)) {
    const std::string owner = key.substr(0, dot);
    if (settings.has(owner)) {
      Settings::Entry entry = settings.entry(owner);
      try {
        part_of(entry.value, std::string_view(key).substr(dot + 1)) = value;
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}: {}", kCommandLine, key, error.what()));
      }
      entry.origin = kCommandLine;
      settings.set(owner, std::move(entry));
      return;
    }
  }
  if (value.is<Value::Table>()) {
    for (const auto& [name, member] : value.table()) {
      // Elsewhere a dot in a name stands for a table, as in `{"radio.loss" = 1}`.
      const bool one_name = key == "params" || key.starts_with("params.");
      override_key(settings, key + '.' + (one_name ? join_key({name}) : name), member);
    }
    return;
  }
  settings.set(key, Settings::Entry{.value = value, .origin = kCommandLine});
}

std::vector<std::string> builtin_scenarios() {
  std::vector<std::string> names;
  for (const Asset& file : assets()) {
    if (file.path.starts_with(kFolder)) {
      names.emplace_back(
          file.path.substr(kFolder.size(), file.path.size() - kFolder.size() - kSuffix.size()));
    }
  }
  return names;
}

}  // namespace muster
