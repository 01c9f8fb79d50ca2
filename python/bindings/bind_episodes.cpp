#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <mutex>

#include "base/error.h"
#include "base/machine.h"
#include "python/bindings/bindings.h"
#include "python/bindings/episodes.h"
#include "python/bindings/values.h"
#include "results/statistics/columns.h"

namespace muster::python {
namespace {

/// A row of `trials.csv`.
nb::dict row_of(const TrialResult& result, const DomainSpec& domain) {
  nb::dict row;
  row["trial"] = result.trial;
  row["status"] = result.finished ? "ok" : "unfinished";
  for (std::size_t column = 0; column < domain.columns.size(); ++column) {
    row[domain.columns[column].c_str()] = result.values[column];
  }
  static const std::vector<Column> counts = count_columns(true);
  for (const Column& count : counts) {
    row[count.name.c_str()] = static_cast<std::uint64_t>(count.read(result).value_or(0));
  }
  for (const LogMean& log : result.logs) {
    row[("log." + log.name).c_str()] = log.mean;
  }
  row["digest"] = to_hex(result.digest);
  return row;
}

/// The arrays behind a TeamView.
class ViewArrays {
 public:
  /// `senders` is 0 if nobody asks who hears whom.
  ViewArrays(std::size_t lanes, const Episodes& episodes, const Format& format, std::size_t senders)
      : percepts_({lanes, episodes.agents()}, format), view_{percepts_} {
    const std::size_t agents = episodes.agents();
    view_.absent = add<bool>("absent", {lanes, agents}, false);
    if (format.discrete) {
      view_.masks = add<std::int8_t>("action_mask", {lanes, agents, episodes.choices()}, 1);
    }
    if (senders > 0) {
      view_.hears = add<bool>("hears", {lanes, agents, senders}, false);
    }
  }

  const TeamView& view() const { return view_; }
  nb::tuple objects() const {
    return nb::make_tuple(percepts_.observations(), percepts_.rewards(), facts_);
  }

 private:
  template <class Number>
  Number* add(const char* name, const std::vector<std::size_t>& shape, Number usual) {
    const Array<Number> array(shape);
    std::fill_n(array.data(), element_count(shape), usual);
    facts_[name] = array.object();
    return array.data();
  }

  PerceptArrays percepts_;
  nb::dict facts_;
  TeamView view_;
};

class BoundEpisodes {
 public:
  BoundEpisodes(const CallerScenario& source, nb::handle format, bool hearing, std::size_t lanes,
                std::size_t threads)
      : scenario_(source.scenario()),
        format_(Format::of(format)),
        senders_(hearing ? scenario_.radio_slots() : 0),
        episodes_(source, format_, lanes, threads) {
    const double floats =
        1.0 * format_.observation_size + senders_ / 4.0 +
        (format_.message_size > 0 ? 1.0 * format_.inbox_size : 0) * (format_.message_size + 3.0);
    if (floats * sizeof(float) * lanes * episodes_.agents() > available_memory() / 2.0) {
      throw InputError("one step's observations do not fit the memory; lower lanes or inbox_size");
    }
  }

  std::size_t running_lanes() const { return episodes_.running_lanes(); }

  nb::tuple start(const std::vector<std::tuple<std::size_t, std::int64_t, std::uint64_t>>& listed) {
    std::vector<Episode> episodes;
    episodes.reserve(listed.size());
    for (const auto& [lane, seed, trial] : listed) {
      episodes.push_back({lane, seed, trial});
    }
    const ViewArrays arrays(episodes.size(), episodes_, format_, senders_);
    without_gil([&] { episodes_.start(episodes, arrays.view()); });
    return arrays.objects();
  }

  nb::tuple step(const Input<float>& actions, const std::optional<Input<float>>& messages,
                 const std::optional<Input<bool>>& sends,
                 const std::optional<Input<std::int64_t>>& addressees) {
    const ViewArrays arrays(episodes_.lanes(), episodes_, format_, senders_);
    const TeamMoves moves{actions.data(), messages ? messages->data() : nullptr,
                          sends ? sends->data() : nullptr,
                          addressees ? addressees->data() : nullptr};
    nb::dict results;
    for (const Ending& ending : without_gil([&] { return episodes_.step(moves, arrays.view()); })) {
      results[nb::int_(ending.lane)] = row_of(ending.result, scenario_.domain);
    }
    return nb::make_tuple(arrays.objects(), results);
  }

  nb::tuple show() {
    const ViewArrays arrays(episodes_.lanes(), episodes_, format_, senders_);
    without_gil([&] { episodes_.show(arrays.view()); });
    return arrays.objects();
  }

  nb::object state(std::size_t lane) {
    std::vector<float> state;
    without_gil([&] { world(lane).describe(state); });
    return to_array<float>(state).object();
  }

  std::vector<std::pair<double, double>> positions(std::size_t lane) {
    std::vector<std::pair<double, double>> places;
    without_gil([&] {
      for (std::size_t agent = 0; agent < scenario_.agents; ++agent) {
        const Point place = world(lane).position(agent);
        places.emplace_back(place.x, place.y);
      }
    });
    return places;
  }

 private:
  const World& world(std::size_t lane) const {
    const World* world = episodes_.world(lane);
    if (world == nullptr) {
      throw std::runtime_error("no episode has started: call reset()");
    }
    return *world;
  }

  template <class Work>
  std::invoke_result_t<Work> without_gil(const Work& work) {
    const nb::gil_scoped_release release;
    const std::scoped_lock lock(mutex_);
    return work();
  }

  const Scenario& scenario_;
  Format format_;
  std::size_t senders_;
  Episodes episodes_;
  std::mutex mutex_;
};

std::vector<std::string> agent_names(const CallerScenario& source) {
  std::vector<std::string> names;
  for (std::size_t slot = source.first_slot(); slot < source.scenario().agents; ++slot) {
    names.push_back(source.scenario().slot_name(slot));
  }
  return names;
}

std::size_t first_state_size(const CallerScenario& source) {
  std::vector<float> state;
  source.scenario().rules.make_world(0)->describe(state);
  return state.size();
}

void bind_scenario(nb::module_& module) {
  using Source = CallerScenario;
  nb::class_<Source>(module, "Scenario")
      .def("__init__",
           [](Source* self, const std::string& name, const nb::dict& keywords) {
             new (self) Source(registry_under_python(), name, from_python(keywords, "").table());
           })
      .def("settings", [](const Source& self) { return self.scenario().settings; })
      .def("settings",
           [](const Source& self, std::int64_t seed) {
             Settings settings = self.scenario().settings;
             settings.set("seed", seed);
             return settings;
           })
      .def("has_seed", [](const Source& self) { return self.scenario().settings.given("seed"); })
      .def("is_external", [](const Source& self) { return self.scenario().rules.external; })
      .def("action_size", [](const Source& self) { return self.scenario().rules.action_size; })
      .def("agent_names", agent_names)
      .def("first_state_size", first_state_size)
      .def("idle_keywords", &Source::idle_keywords);
}

}  // namespace

void bind_episodes(nb::module_& module) {
  bind_scenario(module);
  nb::class_<BoundEpisodes>(module, "Episodes")
      .def(nb::init<const CallerScenario&, nb::handle, bool, std::size_t, std::size_t>(),
           nb::keep_alive<1, 2>(), nb::keep_alive<1, 3>())
      .def("running_lanes", &BoundEpisodes::running_lanes)
      .def("start", &BoundEpisodes::start)
      .def("step", &BoundEpisodes::step, nb::arg("actions"), nb::arg("messages").none(),
           nb::arg("sends").none(), nb::arg("addressees").none())
      .def("show", &BoundEpisodes::show)
      .def("state", &BoundEpisodes::state)
      .def("positions", &BoundEpisodes::positions);
}

}  // namespace muster::python
