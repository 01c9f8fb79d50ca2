#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <numeric>

#include "launch/pettingzoo/pettingzoo.h"
#include "model/pettingzoo/agents.h"
#include "python/bindings/bindings.h"
#include "python/bindings/calls.h"

namespace muster::python {
namespace {

template <class Number>
void copy_bytes(nb::handle from, std::vector<Number>& to) {
  const auto bytes = nb::cast<nb::bytes>(from);
  const auto* first = static_cast<const Number*>(bytes.data());
  to.assign(first, first + bytes.size() / sizeof(Number));
}

/// Holds the last `View` of an `Episode` of muster/pettingzoo/_world.py, so that a tick takes one
/// call into Python.
class EpisodeWorld : public World {
 public:
  EpisodeWorld(const nb::object& episode, std::vector<std::size_t> row_sizes, bool has_sight)
      : episode_(hold(episode)), row_sizes_(std::move(row_sizes)), has_sight_(has_sight) {
    take(episode.attr("view"));
  }

  Point position(std::size_t agent) const override {
    return places_.empty() ? Point() : Point{places_[2 * agent], places_[2 * agent + 1]};
  }

  bool in_sight(std::size_t from, std::size_t to) const override {
    return !has_sight_ ||
           in_python([&] { return nb::cast<bool>(episode_->attr("in_sight")(from, to)); });
  }

  void observe(std::span<Percepts> team) override {
    const float* row = rows_.data();
    for (std::size_t agent = 0; agent < row_sizes_.size(); row += row_sizes_[agent++]) {
      team[agent].observations.push_row({row, row_sizes_[agent]});
      team[agent].rewards.push_back(static_cast<float>(rewards_[agent]));
    }
  }

  void describe(std::vector<float>& state) const override {
    std::vector<float> landmarks;
    in_python([&] { copy_bytes(episode_->attr("landmarks")(), landmarks); });
    state.insert(state.end(), places_.begin(), places_.end());
    state.insert(state.end(), landmarks.begin(), landmarks.end());
  }

  /// Only Python knows the spaces, so it checks the actions where it reads them.
  const char* objection(std::size_t /*agent*/, std::span<const float> /*action*/) const override {
    return nullptr;
  }

  void step(const Moves& moves, Hearing& /*hearing*/) override {
    in_python([&] {
      take(episode_->attr("step")(nb::bytes(moves.actions.data(), moves.actions.size_bytes()),
                                  nb::bytes(moves.absent.data(), moves.absent.size())));
    });
    const double sum = std::accumulate(rewards_.begin(), rewards_.end(), 0.0);
    curve_.push_back(static_cast<float>(sum / static_cast<double>(rewards_.size())));
  }

  void hash(Digest& digest) const override { digest.add_all(rows_).add_all(rewards_); }
  bool done() const override { return done_; }

  Outcome outcome() const override {
    return in_python([&] {
      return Outcome{.finished = nb::cast<bool>(episode_->attr("finished")),
                     .values = nb::cast<std::vector<double>>(episode_->attr("columns")()),
                     .curve = curve_};
    });
  }

 private:
  void take(const nb::object& view) {
    copy_bytes(view[0], rows_);
    copy_bytes(view[1], rewards_);
    copy_bytes(view[2], places_);
    done_ = nb::cast<bool>(view[3]);
  }

  Held episode_;
  std::vector<std::size_t> row_sizes_;
  bool has_sight_;
  std::vector<float> rows_;
  std::vector<double> rewards_;
  std::vector<float> places_;
  bool done_ = false;
  std::vector<float> curve_;
};

pettingzoo::Episodes open_episodes(const Settings& settings) {
  std::vector<std::size_t> row_sizes;
  for (const pettingzoo::Agent& agent : pettingzoo::read_agents(settings)) {
    row_sizes.push_back(agent.row_size);
  }
  const Held start = in_python([&] {
    const nb::module_ world = nb::module_::import_("muster.pettingzoo._world");
    return hold(world.attr("episodes")(nb::cast(settings, nb::rv_policy::copy)));
  });
  return [start, row_sizes, has_sight = settings.has("pettingzoo.sight")](std::uint32_t seed) {
    return in_python(
        [&] { return std::make_unique<EpisodeWorld>((*start)(seed), row_sizes, has_sight); });
  };
}

/// Lets the domain play its environments in this interpreter.
void install_runtime(nb::module_& /*helpers*/) {
  const auto python = nb::cast<std::string>(nb::module_::import_("sys").attr("executable"));
  pettingzoo::runtime() = {
      .interpreter = python,
      .program = [python] { return std::vector<std::string>{python, "-P", "-m", "muster"}; },
      .open = open_episodes};
}

const DomainHelpers kHelpers("pettingzoo", install_runtime);

}  // namespace
}  // namespace muster::python
