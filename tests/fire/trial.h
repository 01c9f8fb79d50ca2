#pragma once

#include "tests/fire/support.h"
#include "world/radio/radio.h"

namespace muster::fire::test {

/// One world, stepped by hand.
class Trial {
 public:
  explicit Trial(const Words& overrides, std::uint64_t number = 0, const std::string& name = "fire")
      : scenario(scenario_of(name, overrides)),
        world(scenario.rules.make_world(scenario.trial_key(number))),
        radio_(scenario) {}

  void restart(std::uint64_t number) {
    world = scenario.rules.make_world(scenario.trial_key(number));
    tick_ = 0;
  }
  void wait() { step(std::vector<float>(scenario.agents * kActionSize)); }
  void step(const std::vector<float>& actions) {
    world->step({tick_++, actions, std::vector<std::uint8_t>(scenario.agents)}, radio_);
  }
  State state() {
    state_.clear();
    world->describe(state_);
    return State(state_);
  }
  std::vector<float> observation(std::size_t agent) const {
    return observe()[agent].observations.items;
  }
  float reward(std::size_t agent) const { return observe()[agent].rewards[0]; }
  std::vector<std::uint32_t> heard_by(std::size_t agent) {
    radio_.tune(*world, 0, tick_);
    const std::span<const std::uint32_t> heard = radio_.audible()[agent];
    return {heard.begin(), heard.end()};
  }

  Scenario scenario;
  std::unique_ptr<World> world;

 private:
  std::vector<Percepts> observe() const {
    std::vector<Percepts> team(scenario.agents);
    world->observe(team);
    return team;
  }

  Radio radio_;
  std::vector<float> state_;
  std::uint32_t tick_ = 0;
};

/// Two fires that never change, and one fighter at (3, 2), beside the first.
inline Words still(const Words& more) {
  return Words{"agents=1",
               "policy=collaborative",
               "fire.positions=[[3,3],[13,11]]",
               "fire.intensities=[2,3]",
               "fire.fighters=[1,0]",
               "fire.ceiling=[0,0,0,0]",
               "fire.growth=[0,0,0,0]"} +
         more;
}

}  // namespace muster::fire::test
