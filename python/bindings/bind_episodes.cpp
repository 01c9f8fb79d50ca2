#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <mutex>

#include "base/error.h"
#include "base/machine.h"
#include "launch/muster.h"
#include "launch/python_policies.h"
#include "model/scenario/scenario_file.h"
#include "python/bindings/bindings.h"
#include "python/bindings/episodes.h"
#include "python/bindings/values.h"

namespace muster::python {
namespace {

/// The caller plays the agents, so all that counts of a scenario's policy is the defaults it sets.
Registry registry_of_defaults() {
  Registry registry = builtin_registry();
  for (PolicySpec& policy : registry.policies) {
    policy.central = false;
    policy.check = nullptr;
  }
  registry.loaders = {[](const std::string& domain, const std::string& name) {
    return split_python_name(name) ? std::optional(PolicySpec{domain, name}) : std::nullopt;
  }};
  return registry;
}

Settings written_of(const std::string& name, const nb::dict& keys) {
  Settings written = read_scenario(name);
  for (const auto [key, value] : keys) {
    override_key(written, nb::str(key).c_str(), from_python(value));
  }
  written.erase("load");  // It is for a policy, and none runs here.
  for (auto [key, entry] : written.entries()) {
    if (entry.origin == "command line") {
      entry.origin = "keyword";
      written.set(key, std::move(entry));
    }
  }
  return written;
}

/// A row of `trials.csv`.
nb::dict row_of(const TrialResult& result, const DomainSpec& domain) {
  nb::dict row;
  row["trial"] = result.trial;
  row["status"] = result.finished ? "ok" : "unfinished";
  for (std::size_t column = 0; column < domain.columns.size(); ++column) {
    row[domain.columns[column].c_str()] = result.values[column];
  }
  row["steps"] = result.steps;
  row["messages_sent"] = result.messages_sent;
  row["messages_delivered"] = result.fates[0];
  for (std::size_t fate = 1; fate < kFateNames.size(); ++fate) {
    row[("dropped_" + std::string(kFateNames[fate])).c_str()] = result.fates[fate];
  }
  row["digest"] = to_hex(result.digest);
  return row;
}

class BoundEpisodes {
 public:
  BoundEpisodes(const std::string& name, const nb::dict& keys, std::size_t lanes,
                std::size_t threads)
      : BoundEpisodes(written_of(name, keys), lanes, threads) {}

  BoundEpisodes(Settings written, std::size_t lanes, std::size_t threads)
      : written_(std::move(written)),
        episodes_(Scenario(registry_of_defaults(), written_), lanes, threads) {
    for (const auto& [key, entry] : scenario().settings.entries()) {
      if (entry.file) {
        written_.set(key, entry);
      }
    }
  }

  /// Reads no file again: they may have changed, and so may the current folder.
  std::unique_ptr<BoundEpisodes> sibling(std::int64_t seed, std::size_t lanes,
                                         std::size_t threads) const {
    Settings written = written_;
    override_key(written, "seed", seed);
    auto other = std::make_unique<BoundEpisodes>(std::move(written), lanes, threads);
    other->format_ = format_;
    return other;
  }

  const Scenario& scenario() const { return episodes_.scenario(); }

  void set_format(std::size_t observation_size, std::size_t message_size, std::size_t inbox_size) {
    const double floats = 1.0 * observation_size + 1.0 * inbox_size * (message_size + 3.0);
    if (floats * sizeof(float) * episodes_.lanes() * scenario().agents > available_memory() / 2.0) {
      throw InputError("one step's observations do not fit the memory; lower lanes or inbox_size");
    }
    format_ = {observation_size, message_size, inbox_size};
  }

  nb::dict start(const std::vector<std::size_t>& lanes, const std::vector<std::uint64_t>& trials) {
    const PerceptArrays percepts({lanes.size(), scenario().agents}, format_);
    without_gil([&] { episodes_.start(lanes, trials, percepts); });
    return percepts.observations();
  }

  nb::tuple step(const Input<float>& actions, const std::optional<Input<float>>& messages,
                 const std::optional<Input<bool>>& sends) {
    const PerceptArrays percepts({episodes_.lanes(), scenario().agents}, format_);
    const TeamMoves moves{actions.data(), messages ? messages->data() : nullptr,
                          sends ? sends->data() : nullptr, format_.message_size};
    nb::dict results;
    for (const Ending& ending : without_gil([&] { return episodes_.step(moves, percepts); })) {
      results[nb::int_(ending.lane)] = row_of(ending.result, scenario().domain);
    }
    return nb::make_tuple(percepts.observations(), percepts.rewards(), results);
  }

  nb::object state(std::size_t lane) {
    return to_array<float>(without_gil([&] { return episodes_.state(lane); })).object();
  }

 private:
  template <class Work>
  std::invoke_result_t<Work> without_gil(const Work& work) {
    const nb::gil_scoped_release release;
    const std::scoped_lock lock(mutex_);
    return work();
  }

  Settings written_;
  Episodes episodes_;
  Format format_;
  std::mutex mutex_;
};

}  // namespace

void bind_episodes(nb::module_& module) {
  nb::class_<BoundEpisodes>(module, "Episodes")
      .def(nb::init<const std::string&, const nb::dict&, std::size_t, std::size_t>())
      .def("sibling", &BoundEpisodes::sibling)
      .def("settings", [](const BoundEpisodes& self) { return self.scenario().settings; })
      .def("action_size",
           [](const BoundEpisodes& self) { return self.scenario().rules.action_size; })
      .def("agent_name", [](const BoundEpisodes& self,
                            std::size_t slot) { return self.scenario().slot_name(slot); })
      .def("set_format", &BoundEpisodes::set_format)
      .def("start", &BoundEpisodes::start)
      .def("step", &BoundEpisodes::step, nb::arg("actions"), nb::arg("messages").none(),
           nb::arg("sends").none())
      .def("state", &BoundEpisodes::state);
}

}  // namespace muster::python
