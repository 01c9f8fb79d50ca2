#include "launch/runner.h"

#include "experiment/in_process.h"
#include "model/limits.h"

namespace muster {

std::vector<Option> runner_options() {
  return {
      {.name = "--mode", .value = "MODE", .help = "Where agents run", .choices = {"in-process"}},
      {.name = "--lanes", .value = "N", .help = "Trials that run side by side in a batch"},
      {.name = "--threads", .value = "N", .help = "Threads of the in-process mode"}};
}

std::vector<Option> placement_options() { return {}; }

Mode choose_mode(const Arguments& /*arguments*/, const Scenario& /*scenario*/, Mode /*usual*/) {
  return Mode::kInProcess;
}

Runner make_runner(const Registry& /*registry*/, const Arguments& arguments, Mode /*mode*/) {
  return [lanes = arguments.count("--lanes", 0, 1, limits::kLanes),
          threads = arguments.count("--threads", 0, 1, 4096)](Job job) {
    job.lanes = job.lanes == 0 ? lanes : job.lanes;
    job.threads = job.threads == 0 ? threads : job.threads;
    return run_in_process(job);
  };
}

}  // namespace muster
