#include "launch/commands/completion.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "launch/commands.h"
#include "model/scenario/scenario_file.h"

namespace muster {
namespace {

using Words = std::vector<std::string>;

// Each script asks the program what may come next, and offers files if the answer is nothing.
constexpr const char* kBash = R"(_muster() {
  local line=${COMP_LINE:0:COMP_POINT}
  local word=${line##* }
  mapfile -t COMPREPLY < <(command "${1/#\~/$HOME}" completion bash --line "$line" 2>/dev/null)
  [[ ${COMPREPLY[0]-} == *= ]] && compopt -o nospace 2>/dev/null
  # Bash replaces only what follows the equals sign.
  [[ $word == *=* ]] && COMPREPLY=("${COMPREPLY[@]#*=}")
  return 0
}
complete -o default -F _muster muster
)";

constexpr const char* kZsh = R"zsh(#compdef muster
_muster() {
  local -a found=(${(f)"$(${~words[1]} completion zsh --line "${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
  compadd -Q -S '' -- ${(M)found:#*=}
  compadd -Q -- ${found:#*=}
  (( $#found )) || { compset -P '*='; _files }
}
if [[ $funcstack[1] == _muster ]]; then _muster; else compdef _muster muster; fi
)zsh";

constexpr const char* kFish =
    "complete -c muster -a '(muster completion fish --line (commandline -cp) 2>/dev/null)'\n";

Words values_of(const Registry& registry, const std::string& domain, const Key& key) {
  Words values = key.kind == Kind::kFlag ? Words{"true", "false"} : key.choices;
  const auto add = [&](const auto& specs) {
    for (const auto& spec : specs) {
      if (spec.domain.empty() || spec.domain == domain) {
        values.push_back(spec.name);
      }
    }
  };
  if (key.name == "policy" || key.name == domain + ".fallback") {
    add(registry.policies);
  } else if (key.name == "radio.model") {
    add(registry.radios);
  }
  return values;
}

/// The scenario's keys, or the values of the one that `word` has named already.
Words overrides_of(const Registry& registry, const std::string& scenario, const std::string& word) {
  const Settings settings = read_scenario(scenario);
  const std::string& domain = registry.domain(settings.text("domain")).name;
  Words found;
  for (const Key& key : registry.keys(domain)) {
    const std::string start = key.name + "=";
    if (!word.starts_with(start)) {
      found.push_back(start);
      continue;
    }
    for (const std::string& value : values_of(registry, domain, key)) {
      found.push_back(start + value);
    }
  }
  return found;
}

/// What may stand in the place of `word`, after the command and its `arguments`.
Words arguments_of(const Registry& registry, const Command& command, const Words& arguments,
                   const std::string& word) {
  Words positionals;
  for (auto argument = arguments.begin(); argument != arguments.end(); ++argument) {
    const auto option = std::ranges::find(command.options, *argument, &Option::name);
    if (!argument->starts_with('-')) {
      positionals.push_back(*argument);
    } else if (option != command.options.end() && !option->value.empty() &&
               ++argument == arguments.end()) {
      return option->choices;
    }
  }
  if (word.starts_with('-')) {
    Words names{"--help"};
    for (const Option& option : command.options) {
      if (!option.help.empty()) {
        names.push_back(option.name);
      }
    }
    return names;
  }
  if (command.options.empty() || command.options[0].name.starts_with('-')) {
    return {};
  }
  if (command.options[0].name != "scenario") {
    return command.options[0].choices;
  }
  return positionals.empty() ? builtin_scenarios() : overrides_of(registry, positionals[0], word);
}

/// `words` follow the program's name, and come before the `word` that is being typed.
Words candidates(const Registry& registry, const Words& words, const std::string& word) {
  Words names{"--help", "--version"};
  for (const Command& command : all_commands(registry)) {
    if (!words.empty() && words[0] == command.name) {
      return arguments_of(registry, command, {words.begin() + 1, words.end()}, word);
    }
    names.push_back(command.name);
  }
  return words.empty() ? names : Words();
}

void print_candidates(const Registry& registry, const std::string& line) {
  const std::size_t start = line.rfind(' ') + 1;
  const std::string word = line.substr(start);
  std::istringstream earlier(line.substr(0, start));
  std::string program;
  earlier >> program;
  const Words words{std::istream_iterator<std::string>(earlier), {}};
  for (const std::string& candidate : candidates(registry, words, word)) {
    if (candidate.starts_with(word)) {
      fmt::print("{}\n", candidate);
    }
  }
}

ExitCode complete(const Registry& registry, const Arguments& arguments) {
  if (arguments.has("--line")) {
    print_candidates(registry, arguments.text("--line"));
  } else {
    const std::string shell = arguments.text("shell");
    fmt::print("{}", shell == "bash" ? kBash : shell == "zsh" ? kZsh : kFish);
  }
  return kExitDone;
}

}  // namespace

std::vector<Command> completion_commands() {
  return {{"completion",
           "Print a shell's script that completes commands, options, keys and values",
           {{.name = "shell",
             .value = "SHELL",
             .help = "As in: source <(muster completion bash)",
             .required = true,
             .choices = {"bash", "zsh", "fish"}},
            {.name = "--line", .value = "TEXT"}},
           complete}};
}

}  // namespace muster
