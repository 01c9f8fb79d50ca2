#include "world/rover/scorecard.h"

#include <utility>

namespace muster::rover {

std::uint32_t curve_stride(const Config& config) {
  constexpr std::uint32_t kMostPoints = 1000;
  // A period that leaves few points, as in a world that never changes, would hide the curve.
  const std::uint32_t unit =
      config.period <= config.steps / 10 ? config.period : config.round_steps();
  return unit * ((config.steps - 1) / unit / kMostPoints + 1);
}

Scorecard::Scorecard(const Config& config)
    : rounds_per_point_(curve_stride(config) / config.round_steps()),
      scored_rounds_((config.steps / config.round_steps() + 4) / 5),
      first_scored_(config.steps / config.round_steps() - scored_rounds_) {}

void Scorecard::add_round(double global, double ceiling) {
  const auto add_to = [&](Sums& sums) { sums = {sums.global + global, sums.ceiling + ceiling}; };
  if (rounds_ == (curve_.size() + 1) * rounds_per_point_) {
    curve_.push_back(static_cast<float>(std::exchange(point_, {}).score()));
  }
  add_to(point_);
  if (rounds_ >= first_scored_) {
    add_to(scored_);
  }
  total_ += global;
  ++rounds_;
}

Outcome Scorecard::outcome() const {
  Outcome outcome{.values = {scored_.score(), total_, scored_.global / scored_rounds_},
                  .curve = curve_};
  if (rounds_ > 0) {
    outcome.curve.push_back(static_cast<float>(point_.score()));
  }
  return outcome;
}

}  // namespace muster::rover
