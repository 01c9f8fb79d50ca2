#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "agent/rover/network.h"
#include "model/policy.h"

namespace muster::rover {

/// Drives with one network of a population for each period. Its fitness is the reward collected.
/// A `Population` has an `Options` type, which derives from `Body`, and these members:
///
///   Population(options, key)
///   propose(options, tick, driver)     writes the network to try next
///   report(options, driver, fitness)   takes the result of that try
///   best()                             the network for a frozen rover
///   save(options), load(options, bytes)
template <class Population>
class NetworkLearner : public Policy {
 public:
  using Options = typename Population::Options;

  NetworkLearner(const Options& options, const Seat& seat) : options_(options) {
    lanes_.reserve(seat.keys.size());
    for (const RandomKey key : seat.keys) {
      lanes_.push_back(fresh_lane(key, seat.memory));
    }
  }

  void act(const Percepts& percepts, Replies& replies) override {
    drivers_.resize(percepts.size());
    for (std::size_t row = 0; row < percepts.size(); ++row) {
      Lane& lane = lanes_[percepts.lanes[row]];
      lane.fitness += percepts.rewards[row];
      if (percepts.tick >= lane.end) {
        start_try(lane, percepts.tick);
      }
      drivers_[row] = &lane.driver;
    }
    run(drivers_, percepts.observations.items, {options_.sensor_scale(), 2 * options_.speed},
        replies.actions);
  }

  bool resets() const override { return true; }

  void reset(std::size_t lane, const Seat& seat) override {
    lanes_[lane] = fresh_lane(seat.keys[lane], seat.memory);
  }

  std::string save(std::size_t lane) const override {
    return lanes_[lane].population.save(options_);
  }

 private:
  struct Lane {
    std::uint32_t end = 0;  ///< The tick when the driver's try ends; 0 before the first.
    float fitness = 0;
    Network driver;
    Population population;
  };

  Lane fresh_lane(RandomKey key, std::string_view memory) const {
    Lane lane{.population = Population(options_, key)};
    if (!memory.empty()) {
      lane.population.load(options_, memory);
    }
    return lane;
  }

  void start_try(Lane& lane, std::uint32_t tick) {
    if (options_.frozen) {
      lane.driver = lane.population.best();
      lane.end = std::numeric_limits<std::uint32_t>::max();
      return;
    }
    if (lane.end > 0) {
      lane.population.report(options_, lane.driver, lane.fitness);
    }
    lane.population.propose(options_, tick, lane.driver);
    lane.end = (tick / options_.period + 1) * options_.period;
    lane.fitness = 0;
  }

  Options options_;
  std::vector<Lane> lanes_;
  std::vector<const Network*> drivers_;
};

template <class Population>
PolicyFactory build_network_learner(const Settings& settings) {
  return [options = typename Population::Options(settings)](const Seat& seat) {
    return std::make_unique<NetworkLearner<Population>>(options, seat);
  };
}

}  // namespace muster::rover
