#include "launch/commands/summary.h"

#include <fmt/format.h>

#include "base/error.h"

namespace muster {

Option json_option() { return {.name = "--json", .help = "Print the summary as one JSON object"}; }

std::vector<Option> results_options() {
  return {json_option(),
          {.name = "--out", .value = "DIR", .help = "Keep the results in this folder"},
          {.name = "--resume", .help = "Run only the trials that the folder still lacks"}};
}

std::optional<std::string> out_folder(const Arguments& arguments,
                                      const std::vector<std::string>& needing) {
  if (arguments.has("--out")) {
    return arguments.text("--out");
  }
  for (const std::string& option : needing) {
    if (arguments.has(option)) {
      throw InputError(option + " needs --out DIR");
    }
  }
  return std::nullopt;
}

std::pair<std::vector<std::string>, std::vector<std::string>> names_and_overrides(
    const std::vector<std::string>& words) {
  std::vector<std::string> names;
  std::vector<std::string> overrides;
  for (const std::string& word : words) {
    (word.find('=') == std::string::npos ? names : overrides).push_back(word);
  }
  return {names, overrides};
}

void print_text(const std::string& text) { fmt::print("{}", text); }

}  // namespace muster
