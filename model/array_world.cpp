#include "model/array_world.h"

namespace muster {

void ArrayWorld::observe(std::span<Percepts> team) {
  thread_local std::vector<float> numbers;
  numbers.resize(team.size() * (observation_size_ + 1));
  const std::span<float> rewards = std::span(numbers).first(team.size());
  const std::span<float> observations = std::span(numbers).subspan(team.size());
  observe_into(observations, rewards);
  for (std::size_t agent = 0; agent < team.size(); ++agent) {
    team[agent].observations.push_row(
        observations.subspan(agent * observation_size_, observation_size_));
    team[agent].rewards.push_back(rewards[agent]);
  }
}

}  // namespace muster
