#include "launch/pettingzoo/inspection.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "base/digest.h"
#include "launch/pettingzoo/pettingzoo.h"
#include "launch/processes/child.h"
#include "model/pettingzoo/agents.h"
#include "model/scenario/resolve.h"

namespace muster::pettingzoo {
namespace {

void attach_function(PythonCode& code, Settings& settings, const std::string& key) {
  if (!settings.has(key)) {
    return;
  }
  const std::string name = blaming(settings, key, [&] {
                             return conform({.kind = Kind::kText}, settings.at(key));
                           }).text();
  const std::size_t colon = name.rfind(':');
  if (colon == std::string::npos) {
    settings.reject(key, fmt::format("name the function too, as in {}:{}", name,
                                     is_python_file(name) ? "make" : "parallel_env"));
  }
  if (is_python_file(name.substr(0, colon))) {
    blaming(settings, key, [&] { code.attach(settings, key, name.substr(0, colon)); });
  }
}

std::vector<std::string> function_keys(const Settings& settings) {
  std::vector<std::string> keys{"pettingzoo.env", "pettingzoo.position", "pettingzoo.sight"};
  for (const auto& [key, entry] : settings.entries()) {
    if (key.starts_with("pettingzoo.landmarks.")) {
      keys.push_back(key);
    }
  }
  return keys;
}

/// What python/muster/pettingzoo/__main__.py finds. A sweep asks the same for many cells.
Value findings_of(const Settings& settings) {
  Settings own;
  Words files;
  Digest contents;
  for (const auto& [key, entry] : settings.entries()) {
    if (key.starts_with("pettingzoo.")) {
      own.set(key, entry);
    } else if (key.starts_with("code.") && entry.file) {
      files = std::move(files) + Words{key, entry.value.text()};
      contents.add_all(*entry.file);
    }
  }
  runtime().program();  // Says what to do if the package is missing.
  const Words command = Words{"env", "PYTHONHASHSEED=0",  runtime().interpreter, "-P",
                              "-m",  "muster.pettingzoo", own.to_toml()} +
                        files;
  struct Answer {
    std::mutex mutex;
    Value findings;
  };
  static std::mutex mutex;
  static std::map<std::pair<Words, std::uint64_t>, Answer> known;
  std::unique_lock lock(mutex);
  Answer& answer = known[{command, contents.value()}];
  lock.unlock();
  const std::scoped_lock asking(answer.mutex);
  if (answer.findings.empty()) {
    answer.findings = parse_json(output_of(command), "the environment's description");
  }
  return answer.findings;
}

/// Faults may call an agent by the environment's name for it.
void number_agents(Value& value, const std::vector<Agent>& agents) {
  if (value.is<Value::List>()) {
    std::ranges::for_each(value.list(), [&](Value& item) { number_agents(item, agents); });
  } else if (value.is<Value::Table>()) {
    std::ranges::for_each(value.table(), [&](auto& item) { number_agents(item.second, agents); });
  } else if (value.is<std::string>()) {
    const auto found = std::ranges::find(agents, value.text(), &Agent::name);
    if (found != agents.end()) {
      value = found - agents.begin();
    }
  }
}

}  // namespace

void inspect_environment(PythonCode& code, Settings& settings) {
  if (!settings.has("pettingzoo.env")) {
    settings.reject("pettingzoo.env",
                    "name the environment, as in \"mpe2.simple_spread_v4:parallel_env\"");
  }
  // A stored scenario holds what was found then, and its arguments may have changed since.
  if (settings.has(kAgentsKey) && settings.has("agents") &&
      settings.entry("agents").origin != "command line" &&
      settings.count("agents") == settings.at(kAgentsKey).list().size()) {
    settings.erase("agents");
  }
  settings.erase(kAgentsKey);
  settings.erase("pettingzoo.package");
  for (const std::string& key : function_keys(settings)) {
    attach_function(code, settings, key);
  }
  const Value findings = findings_of(settings);
  if (const Value* error = findings.find("error")) {
    settings.reject(findings.find("key")->text(), error->text());
  }
  for (const auto& [key, value] : findings.table()) {
    settings.set(key, value);
  }
  const std::size_t count = settings.at(kAgentsKey).list().size();
  settings.suggest("agents", count);
  if (settings.count("agents") != count) {
    settings.reject("agents", fmt::format("the environment has {}; its own arguments, under "
                                          "pettingzoo.args, change that",
                                          count));
  }
  if (settings.has("faults")) {
    Value faults = settings.at("faults");
    number_agents(faults, read_agents(settings));
    settings.set("faults", faults);
  }
}

std::string without_folder(const std::string& function) {
  return function.substr(function.rfind('/') + 1);
}

}  // namespace muster::pettingzoo
