#include "launch/workers.h"

#include "base/machine.h"
#include "launch/runner.h"

namespace muster {
namespace {

/// To a runner, a sweep's `--slurm` would mean something else.
Arguments runner_arguments(const Arguments& all) {
  std::map<std::string, std::vector<std::string>> given;
  for (const Option& option : runner_options()) {
    if (all.has(option.name)) {
      given[option.name] = all.texts(option.name);
    }
  }
  return Arguments(std::move(given));
}

}  // namespace

Workers make_workers(const Arguments& all) {
  const Arguments arguments = runner_arguments(all);
  return {.threads = threads_from(arguments, available_cores()),
          .in_process = make_runner(arguments, Mode::kInProcess),
          .processes = make_runner(arguments, Mode::kProcesses),
          .uses_processes = [arguments, here = !all.has("--slurm")](const Scenario& scenario) {
            const Mode mode = choose_mode(arguments, scenario, Mode::kInProcess);
            if (mode == Mode::kProcesses && here) {
              check_local_policies(arguments, scenario);
            }
            return mode == Mode::kProcesses;
          }};
}

}  // namespace muster
