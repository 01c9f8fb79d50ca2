#include "launch/muster.h"

#include <fcntl.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "base/error.h"
#include "base/log.h"
#include "base/names.h"
#include "base/version.h"
#include "launch/commands.h"
#include "launch/commands/examples.h"
#include "launch/processes/own_program.h"

namespace muster {
namespace {

void declare(CLI::App& parser, const Option& option) {
  CLI::Option* declared = option.value.empty()
                              ? parser.add_flag(option.name)
                              : parser.add_option(option.name)->type_name(option.value);
  declared->description(option.help)->required(option.required);
  if (option.help.empty()) {
    declared->group("");
  }
  if (option.repeated) {
    declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
  if (option.repeated && !option.name.starts_with('-')) {
    declared->expected(1, CLI::detail::expected_max_vector_size)->allow_extra_args();
  }
  if (!option.choices.empty()) {
    declared->check(CLI::IsMember(option.choices));
  }
}

Arguments arguments_of(const CLI::App& parser, const Command& command) {
  std::map<std::string, std::vector<std::string>> given;
  for (const Option& option : command.options) {
    if (parser.count(option.name) > 0) {
      given[option.name] = parser.get_option(option.name)->results();
      // Most likely a shell variable that is not set.
      if (!option.help.empty() && option.name.starts_with('-') &&
          given[option.name].back().empty()) {
        throw InputError(option.name + ": its value is empty");
      }
    }
  }
  return Arguments(std::move(given));
}

/// If a standard stream were closed, a results file would get its number, and its text.
void plug_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) {
      open("/dev/null", O_RDWR);
    }
  }
}

int dispatch(int argc, const char* const* argv, const Registry& registry) {
  CLI::App app("Runs teams of agents, one process each, in a world that limits who hears whom.",
               "muster");
  app.set_version_flag("--version", "muster " + muster_version());
  app.require_subcommand(0, 1);
  app.footer(examples_text(examples_for("")));
  const std::vector<Command> commands = all_commands(registry);
  std::vector<std::string> names;
  for (const Command& command : commands) {
    names.push_back(command.name);
    CLI::App* parser = app.add_subcommand(command.name, command.help)->ignore_case();
    parser->footer(examples_text(command.examples));
    for (const Option& option : command.options) {
      declare(*parser, option);
    }
  }
  if (argc > 1 && same_name(argv[1], "help")) {
    const CLI::App* topic =
        argc > 2 ? app.get_subcommand(names[match_name(argv[2], names, "command")]) : &app;
    std::fputs(topic->help(argc > 2 ? "muster" : "").c_str(), stdout);
    return kExitDone;
  }
  if (argc > 1 && argv[1][0] != '-') {
    match_name(argv[1], names, "command");
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ExtrasError& error) {
    throw InputError(
        std::string(error.what()) +
        ". --help lists the options; a scenario's keys take no dashes, as in trials=5");
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kExitDone : kExitBadInput;
  }
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) {
      return command.run(registry, arguments_of(*app.get_subcommand(command.name), command));
    }
  }
  std::fputs(app.help().c_str(), stderr);
  return kExitBadInput;
}

}  // namespace

int main(int argc, const char* const* argv, const Registry& registry,
         const std::vector<std::string>& own_program) {
  plug_closed_streams();
  try {
    if (!own_program.empty()) {
      set_own_program(own_program);
    }
    const int code = dispatch(argc, argv, registry);
    if (std::fflush(stdout) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write the results");
    }
    return code;
  } catch (const InputError& error) {
    log("muster", std::string("error: ") + error.what());
    return kExitBadInput;
  } catch (const std::filesystem::filesystem_error& error) {
    log("muster", "error: cannot use " + error.path1().string() + ": " + error.code().message());
    return kExitFailed;
  } catch (const std::bad_alloc&) {
    log("muster", "error: out of memory");
    return kExitFailed;
  } catch (const std::exception& error) {
    log("muster", std::string("error: ") + error.what());
    return kExitFailed;
  }
}

}  // namespace muster
