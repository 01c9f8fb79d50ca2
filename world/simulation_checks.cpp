// What a Simulation refuses, and how it says so.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/machine.h"
#include "world/lane.h"
#include "world/reply_rules.h"
#include "world/simulation.h"

namespace muster {

std::string Simulation::whereabouts(std::size_t slot, std::optional<std::uint32_t> lane) const {
  const std::string who = fmt::format("{} at tick {}", scenario_.slot_name(slot), tick_);
  if (lane && *lane < trials_.size()) {
    return fmt::format("{} of trial {}", who, trials_[*lane]);
  }
  if (live_.size() > 1) {
    return fmt::format("{} of one of the trials {} to {}", who, trials_[live_.front()],
                       trials_[live_.back()]);
  }
  return done() ? who : fmt::format("{} of trial {}", who, trials_[live_.front()]);
}

void Simulation::blame(std::size_t slot, std::string_view offence,
                       std::optional<std::uint32_t> lane) const {
  throw PolicyError(fmt::format("{}: {}", whereabouts(slot, lane), offence));
}

void Simulation::check(std::size_t slot) {
  Replies& replies = inputs_.replies[slot];
  if (!talking() && (has_percepts_ || !replies.actions.empty())) {
    check_actions(slot);
  }
  if (holds_only_actions(replies)) {
    return;
  }
  sort_lists(replies);
  const std::string offence = objection(replies, live_.size(), slot, team_.size());
  if (!offence.empty()) {
    blame(slot, offence);
  }
}

void Simulation::check_actions(std::size_t slot) const {
  const std::span<const float> actions = inputs_.replies[slot].actions;
  const std::size_t row_size = scenario_.reply_size(slot);
  if (actions.size() != live_.size() * row_size) {
    blame(slot, fmt::format("it answered with {} numbers where {} lanes need {} each",
                            actions.size(), live_.size(), row_size));
  }
  const auto odd = std::ranges::find_if(actions, [](float x) { return !std::isfinite(x); });
  if (odd != actions.end()) {
    blame(slot, "its action holds NaN or infinity",
          live_[static_cast<std::size_t>(odd - actions.begin()) / row_size]);
  }
  if (lanes_.front().array_world == nullptr) {
    check_legality(slot);
  }
}

void Simulation::check_legality(std::size_t slot) const {
  const std::span<const float> actions = inputs_.replies[slot].actions;
  const std::size_t row_size = scenario_.reply_size(slot);
  const std::size_t width = scenario_.rules.action_size;
  const std::size_t first = scenario_.is_coordinator(slot) ? 0 : slot;
  for (std::size_t row = 0; row < live_.size(); ++row) {
    const Lane& lane = lanes_[live_[row]];
    for (std::size_t start = 0, agent = first; start < row_size; start += width, ++agent) {
      const std::span<const float> action = actions.subspan(row * row_size + start, width);
      const char* offence = lane.world->objection(agent, action);
      if (offence != nullptr && !lane.crashes.is_down(slot)) {
        blame(slot,
              fmt::format("illegal action [{}] for {}: {}", fmt::join(action, ", "),
                          scenario_.slot_name(agent), offence),
              live_[row]);
      }
    }
  }
}

void Simulation::check_mail_fits(const Lane& lane, std::uint32_t row) const {
  constexpr std::size_t kSamples = 32;
  static const std::size_t memory = available_memory();
  const std::size_t broadcasts = speakers_.size() * live_.size() * copies_;
  if (broadcasts * lane.channel.most_broadcast_bytes() <= memory) {
    return;
  }
  std::size_t sampled = 0;
  for (std::size_t sample = 0; sample < kSamples; ++sample) {
    const std::uint32_t slot = speakers_[sample * speakers_.size() / kSamples];
    const Rows<char>& own = inputs_.replies[slot].messages;
    if (slot < team_.size() && !own.empty() && !own[row].empty()) {
      sampled += lane.channel.broadcast_bytes(slot);
    }
  }
  if (const std::size_t needed = sampled / kSamples * broadcasts; needed > memory) {
    throw InputError(fmt::format(
        "the messages of tick {} in trial {} need about {} MiB of memory, and there are {} MiB; "
        "use fewer {}agents, or a radio that reaches fewer of them",
        tick_, lane.trial, needed >> 20, memory >> 20,
        live_.size() * copies_ > 1 ? "--lanes or " : ""));
  }
}

}  // namespace muster
