#include "experiment/watch.h"

#include <algorithm>
#include <memory>

#include "base/log.h"
#include "experiment/in_process.h"
#include "viewer/live_view.h"
#include "world/server/server.h"

namespace muster {
namespace {

bool is_watched(const Job& job) { return job.watch_port && !job.trials.empty(); }

/// A live view that has told the user where it is.
struct Watch {
  explicit Watch(const Job& job) : view(loop, job.scenario, *job.watch_port, job.pace_hz) {
    log("muster", "watch it at " + view.address());
  }

  EventLoop loop;
  LiveView view;
};

/// The job without its pace, and with the ticks of its first trial going to `show` as well.
Job showing_first_trial(const Job& job, const std::function<void(const TickRecord&)>& show) {
  const std::uint64_t first = job.trials.ranges().begin()->first;
  Job shown = job;
  shown.pace_hz = 0;
  shown.record = std::max(job.record, first + 1);
  shown.sinks.tick = [&job, first, show](const TickRecord& record) {
    if (record.trial < job.record) {
      job.sinks.tick(record);
    }
    if (record.trial == first) {
      show(record);
    }
  };
  return shown;
}

ProcessControls controls_of(Server& server) {
  ProcessControls controls{.list = [&server] {
    Value::List processes;
    for (const auto& [host, pid, state] : server.processes()) {
      processes.emplace_back(Value::Table{{"host", host}, {"pid", pid}, {"state", state}});
    }
    return processes;
  }};
  if (server.survives_kills()) {
    controls.set_killed = std::bind_front(&Server::set_killed, &server);
  }
  return controls;
}

}  // namespace

RunNotes serve_and_show(const Job& job, ServeOptions options) {
  if (!is_watched(job)) {
    return serve(job, options);
  }
  Watch watch(job);
  LiveView& view = watch.view;
  const auto close = [&](const std::string& error) {
    view.set_controls({});
    view.close(error);
  };
  options.started = [&](Server& server) { view.set_controls(controls_of(server)); };
  options.next_tick = [&] { return view.next_tick(); };
  try {
    const RunNotes notes = serve(showing_first_trial(job, std::bind_front(&LiveView::show, &view)),
                                 options, watch.loop);
    close("");
    return notes;
  } catch (const std::exception& error) {
    close(error.what());
    throw;
  }
}

RunNotes run_in_process_and_show(const Job& job) {
  if (!is_watched(job)) {
    return run_in_process(job);
  }
  // There is no other loop here, so browsers are served between the trial's ticks.
  auto watch = std::make_unique<Watch>(job);
  const auto show = [&](const TickRecord& record) {
    auto& [loop, view] = *watch;
    view.show(record);
    do {
      loop.wait(view.next_tick());
      if (loop.interrupted()) {
        throw std::runtime_error("interrupted");
      }
    } while (loop.now() < view.next_tick());
    if (view.over()) {
      view.close("");
      watch.reset();
    }
  };
  try {
    return run_in_process(showing_first_trial(job, show));
  } catch (const std::exception& error) {
    if (watch) {
      watch->view.close(error.what());
    }
    throw;
  }
}

}  // namespace muster
