#include "launch/processes/world_process.h"

#include <fmt/format.h>

#include "base/log.h"
#include "experiment/watch.h"
#include "launch/processes/own_program.h"
#include "model/scenario/resolve.h"
#include "proto/convert_bus.h"
#include "proto/convert_results.h"
#include "proto/launch.pb.h"

namespace muster {
namespace {

constexpr std::size_t kDeathsInARow = 3;

/// Sends the world's reports to the launcher.
class Reporter {
 public:
  explicit Reporter(Link& launcher) : launcher_(launcher) {}

  /// `fill` sets the body. Recorded ticks wait for a later report, to share its system call.
  void operator()(const std::function<void(wire::Report&)>& fill) const {
    wire::Report report;
    fill(report);
    launcher_.queue(report.SerializeAsString());
    if (!report.has_tick()) {
      launcher_.flush();
    }
  }

 private:
  Link& launcher_;
};

Sinks sinks_for(const wire::Assignment& assignment, const Reporter& report) {
  Sinks sinks;
  sinks.trial = [&](const TrialResult& result) {
    report([&](wire::Report& body) { *body.mutable_trial() = to_wire(result); });
  };
  sinks.tick = [&](const TickRecord& record) {
    report([&](wire::Report& body) { *body.mutable_tick() = to_wire(record); });
  };
  sinks.progress = [&](double trials) {
    report([&](wire::Report& body) { body.set_progress(trials); });
  };
  sinks.fault = [&](const std::string& line) {
    report([&](wire::Report& body) { body.set_fault(line); });
  };
  if (assignment.save()) {
    sinks.learned = [&](const SavedPolicy& saved) {
      report([&](wire::Report& body) { body.set_learned(encode(saved)); });
    };
  }
  return sinks;
}

void serve_assignment(const Registry& registry, const wire::Assignment& assignment,
                      const Reporter& report) {
  const Scenario scenario(without_attaching(registry), from_wire(assignment.scenario()));
  Job job{.scenario = scenario,
          .sinks = sinks_for(assignment, report),
          .lanes = assignment.lanes(),
          .record = assignment.record(),
          .pace_hz = assignment.pace_hz()};
  for (int index = 0; index < assignment.trial_ranges_size(); index += 2) {
    job.trials.add(assignment.trial_ranges(index), assignment.trial_ranges(index + 1));
  }
  if (assignment.has_watch_port()) {
    job.watch_port = assignment.watch_port();
  }
  serve_and_show(job,
                 {.endpoint = Endpoint(assignment.endpoint()),
                  .keys = Keys::from_toml(assignment.keys(), "the launcher's keys"),
                  .listening =
                      [&](const std::string& endpoint) {
                        report([&](wire::Report& body) { body.set_listening(endpoint); });
                      },
                  .retried = [&] { report([](wire::Report& body) { body.set_retried(true); }); }});
}

}  // namespace

void run_assigned_world(const Registry& registry) {
  Link launcher(STDIN_FILENO);
  const Reporter report(launcher);
  wire::Assignment assignment;
  if (!assignment.ParseFromString(launcher.await())) {
    throw std::runtime_error("the launcher sent a damaged assignment");
  }
  try {
    serve_assignment(registry, assignment, report);
    report([](wire::Report& body) { body.set_done(true); });
  } catch (const std::exception& error) {
    report([&](wire::Report& body) { *body.mutable_failure() = to_wire(error); });
  }
}

WorldProcess::WorldProcess(EventLoop& loop, const Job& job, std::size_t lanes, std::string endpoint,
                           Keys keys)
    : loop_(loop),
      job_(job),
      lanes_(lanes),
      requested_endpoint_(std::move(endpoint)),
      keys_(std::move(keys)),
      remaining_(job.trials) {
  start();
}

WorldProcess::~WorldProcess() {
  loop_.forget(link_->descriptor());
  if (!socket_file_.empty()) {
    unlink(socket_file_.c_str());  // A world that we kill cannot.
  }
}

void WorldProcess::start() {
  wire::Assignment assignment;
  *assignment.mutable_scenario() = to_wire(job_.scenario.settings);
  for (const auto& [begin, end] : remaining_.ranges()) {
    assignment.add_trial_ranges(begin);
    assignment.add_trial_ranges(end);
  }
  assignment.set_lanes(lanes_);
  assignment.set_record(job_.sinks.tick ? job_.record : 0);
  assignment.set_pace_hz(job_.pace_hz);
  if (job_.watch_port) {
    assignment.set_watch_port(*job_.watch_port);
  }
  assignment.set_save(static_cast<bool>(job_.sinks.learned));
  assignment.set_endpoint(listening_.value_or(requested_endpoint_));
  assignment.set_keys(keys_.to_toml());

  link_.emplace();
  const auto& program = job_.scenario.domain.program;
  child_.emplace((program ? program() : own_program()) + Words{"world", "--launched"},
                 Child::Options{.input = link_->far_end()});
  link_->close_far_end();
  link_->queue(assignment.SerializeAsString());
  link_->flush();
  loop_.watch(link_->descriptor());
}

void WorldProcess::poll() {
  if (child_->poll() && child_->stopped()) {
    log("muster", fmt::format("waiting for the world (process {} is stopped)", child_->pid()));
  }
  const bool open = link_->fill(false);
  while (const std::optional<std::string_view> message = link_->next()) {
    handle(*message);
  }
  if (!open && !done_) {
    restart();
  }
}

void WorldProcess::restart() {
  child_->wait();
  done_ = remaining_.empty();
  if (done_) {
    return;
  }
  const auto left = static_cast<double>(remaining_.size());
  deaths_in_a_row_ = std::exchange(died_at_, left) == left ? deaths_in_a_row_ + 1 : 1;
  if (deaths_in_a_row_ >= kDeathsInARow) {
    throw std::runtime_error(
        fmt::format("the world {}, {} times in a row without finishing a trial", child_->fate(),
                    kDeathsInARow));
  }
  report_fault(job_, "muster",
               fmt::format("the world {}; starting it again, and the unfinished trials with it",
                           child_->fate()));
  ++retries_;
  progress_ = done_before_ = static_cast<double>(job_.trials.size() - remaining_.size());
  loop_.forget(link_->descriptor());
  start();
}

void WorldProcess::handle(std::string_view bytes) {
  wire::Report report;
  if (!report.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    throw std::runtime_error("the world sent a damaged report");
  }
  if (report.has_listening()) {
    listening_ = report.listening();
    socket_file_ = Endpoint(*listening_).path;
  } else if (report.has_trial()) {
    remaining_.remove(report.trial().trial());
    job_.sinks.trial(from_wire(report.trial()));
  } else if (report.has_tick()) {
    job_.sinks.tick(from_wire(report.tick()));
  } else if (report.has_learned()) {
    job_.sinks.learned(decode_saved_policy(report.learned()));
  } else if (report.has_progress()) {
    progress_ = done_before_ + report.progress();
    if (job_.sinks.progress) {
      job_.sinks.progress(progress_);
    }
  } else if (report.has_fault() && job_.sinks.fault) {
    job_.sinks.fault(report.fault());
  } else if (report.has_failure()) {
    throw_failure(report.failure());
  }
  retries_ += report.retried() ? 1 : 0;
  done_ = done_ || report.done();
}

}  // namespace muster
