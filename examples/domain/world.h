#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "model/domain.h"

namespace beacon {

using Place = std::array<float, 2>;

struct Config {
  explicit Config(const muster::Settings& settings)
      : agents(settings.count("agents")),
        steps(settings.count("beacon.steps")),
        size(static_cast<float>(settings.number("beacon.size"))) {}

  std::size_t agents;
  std::size_t steps;
  float size;
};

/// Seekers on a square look for a beacon that shows only from nearby.
///
/// An observation is x and y of the seeker, and of the beacon or -1. An action is a move of at most
/// 1 along each axis. The state is the beacon's place, and then each seeker's.
class BeaconWorld : public muster::World {
 public:
  static constexpr float kSight = 4;

  BeaconWorld(const Config& config, muster::RandomKey key) : config_(config) {
    muster::Random random(key, muster::purpose("places"));
    const auto anywhere = [&] { return static_cast<float>(random.uniform(0, config.size)); };
    beacon_ = {anywhere(), anywhere()};
    for (std::size_t agent = 0; agent < config.agents; ++agent) {
      seekers_.push_back({anywhere(), anywhere()});
    }
  }

  muster::Point position(std::size_t agent) const override {
    return {seekers_[agent][0], seekers_[agent][1]};
  }

  void observe(std::span<muster::Percepts> team) override {
    for (std::size_t agent = 0; agent < seekers_.size(); ++agent) {
      const Place& own = seekers_[agent];
      const Place seen = distance(own) <= kSight ? beacon_ : Place{-1, -1};
      team[agent].observations.push_row(std::array{own[0], own[1], seen[0], seen[1]});
      team[agent].rewards.push_back(curve_.empty() ? 0 : curve_.back());
    }
  }

  void describe(std::vector<float>& state) const override {
    state.insert(state.end(), beacon_.begin(), beacon_.end());
    for (const Place& seeker : seekers_) {
      state.insert(state.end(), seeker.begin(), seeker.end());
    }
  }

  const char* objection(std::size_t /*agent*/, std::span<const float> action) const override {
    const bool too_far = std::abs(action[0]) > 1 || std::abs(action[1]) > 1;
    return too_far ? "a seeker moves at most 1 along each axis" : nullptr;
  }

  void step(const muster::Moves& moves, muster::Hearing& /*hearing*/) override {
    float arrived = 0;
    for (std::size_t agent = 0; agent < seekers_.size(); ++agent) {
      Place& seeker = seekers_[agent];
      for (std::size_t axis = 0; axis < 2; ++axis) {
        seeker[axis] =
            std::clamp(seeker[axis] + moves.actions[2 * agent + axis], 0.F, config_.size);
      }
      arrived += moves.absent[agent] == 0 && distance(seeker) <= 1 ? 1 : 0;
    }
    curve_.push_back(arrived / static_cast<float>(seekers_.size()));
  }

  void hash(muster::Digest& digest) const override { digest.add_all(beacon_).add_all(seekers_); }
  bool done() const override { return curve_.size() >= config_.steps; }
  muster::Outcome outcome() const override { return {.values = {curve_.back()}, .curve = curve_}; }

 private:
  float distance(Place from) const {
    return std::max(std::abs(from[0] - beacon_[0]), std::abs(from[1] - beacon_[1]));
  }

  Config config_;
  Place beacon_{};
  std::vector<Place> seekers_;
  std::vector<float> curve_;
};

}  // namespace beacon
