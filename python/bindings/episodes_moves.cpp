// How the caller's moves reach the simulations.

#include <algorithm>
#include <cmath>
#include <limits>

#include "python/bindings/episode_group.h"

namespace muster::python {

void Episodes::hand_in(const TeamMoves& moves, Group& group) const {
  Simulation& simulation = group.simulation;
  // Actions that are not finite go the usual way, where the check names the agent.
  const bool needs_actions =
      !simulation.talking() && !(direct_ && hand_in_action_rows(moves.actions, group));
  for (std::size_t agent = 0; agent < agents_; ++agent) {
    simulation.inputs().replies[first_ + agent].reset(0);
    if (needs_actions) {
      hand_in_actions(moves.actions, group, agent);
    }
    if (moves.messages != nullptr) {
      hand_in_messages(moves, group, agent);
    }
    simulation.check(first_ + agent);
  }
}

bool Episodes::hand_in_action_rows(const float* actions, Group& group) const {
  const std::size_t size = agents_ * scenario_.rules.action_size;
  const std::span<const std::uint32_t> live = group.simulation.live_lanes();
  std::vector<float>& rows = group.simulation.inputs().actions_by_row;
  rows.resize(live.size() * size);
  int not_finite = 0;
  for (std::size_t row = 0; row < live.size(); ++row) {
    const std::size_t lane = group.lanes[live[row]];
    float* taken = rows.data() + row * size;
    if (lane == kAbandoned) {
      std::fill_n(taken, size, 0.0F);
      continue;
    }
    for (std::size_t next = 0; next < size; ++next) {
      const float number = actions[lane * size + next];
      taken[next] = without_negative_zero(number);
      not_finite |= std::abs(number) <= std::numeric_limits<float>::max() ? 0 : 1;
    }
  }
  return not_finite == 0;
}

void Episodes::hand_in_actions(const float* actions, Group& group, std::size_t agent) const {
  const std::size_t width = scenario_.rules.action_size;
  const std::span<const std::uint32_t> live = group.simulation.live_lanes();
  std::vector<float>& own = group.simulation.inputs().replies[first_ + agent].actions;
  own.resize(live.size() * width);
  for (std::size_t row = 0; row < live.size(); ++row) {
    const std::size_t lane = group.lanes[live[row]];
    if (lane == kAbandoned) {
      continue;
    }
    const std::size_t place = lane * agents_ + agent;
    if (format_.discrete) {
      format_.decode(group.simulation.team()[first_ + agent].observations[row], actions[place],
                     {&own[row * width], width});
    } else {
      copy_few(actions + place * width, width, &own[row * width]);
    }
  }
}

void Episodes::hand_in_messages(const TeamMoves& moves, Group& group, std::size_t agent) const {
  const std::span<const std::uint32_t> live = group.simulation.live_lanes();
  Replies& replies = group.simulation.inputs().replies[first_ + agent];
  for (std::uint32_t row = 0; row < live.size(); ++row) {
    const std::size_t lane = group.lanes[live[row]];
    const std::size_t place = lane * agents_ + agent;
    if (lane == kAbandoned || !moves.sends[place]) {
      replies.messages.close_row();
      continue;
    }
    const std::string_view bytes(
        reinterpret_cast<const char*>(moves.messages + place * format_.message_size),
        format_.message_size * sizeof(float));
    if (moves.addressees != nullptr && moves.addressees[place] >= 0) {
      const auto to = static_cast<std::uint32_t>(moves.addressees[place]);
      replies.addressed.push_back({row, to, std::string(bytes)});
      replies.messages.close_row();
    } else {
      replies.messages.push_row(bytes);
    }
  }
}

}  // namespace muster::python
