#include "launch/workers.h"

#include "launch/runner.h"
#include "model/machine.h"

namespace muster {

Workers make_workers(const Registry& registry, const Arguments& arguments) {
  return {
      .threads = arguments.count("--threads", available_cores(), 1, 4096),
      .in_process = make_runner(registry, arguments, Mode::kInProcess),
      .processes =
          [&](const Job& job) { return make_runner(registry, arguments, Mode::kProcesses)(job); },
      .uses_processes =
          [&](const Scenario& scenario) {
            return choose_mode(arguments, scenario, Mode::kInProcess) == Mode::kProcesses;
          }};
}

}  // namespace muster
