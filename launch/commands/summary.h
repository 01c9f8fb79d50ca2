#pragma once

#include <optional>
#include <string>

#include "base/described.h"
#include "launch/command.h"

// What the commands that produce results share.
namespace muster {

Option json_option();
/// `--json`, `--out` and `--resume`.
std::vector<Option> results_options();

/// The value of `--out`. Throws InputError if it is missing and one of `needing` is given.
std::optional<std::string> out_folder(const Arguments& arguments,
                                      const std::vector<std::string>& needing);

/// Parts words into those without an equals sign and those with one.
std::pair<std::vector<std::string>, std::vector<std::string>> names_and_overrides(
    const std::vector<std::string>& words);

void print_text(const std::string& text);

/// Prints the summary as JSON or through `as_text`. Degraded trials in it give their exit code.
template <class Described>
ExitCode print_summary(const Arguments& arguments, const Described& summary,
                       std::string (*as_text)(const Described&)) {
  print_text(arguments.has("--json") ? to_json(to_value(summary)) + '\n' : as_text(summary));
  if constexpr (requires { summary.degraded; }) {
    return summary.degraded > 0 ? kExitDegraded : kExitDone;
  }
  return kExitDone;
}

}  // namespace muster
