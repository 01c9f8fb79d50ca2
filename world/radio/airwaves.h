#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/percepts.h"
#include "model/trial.h"
#include "world/radio/radio.h"

namespace muster {

/// One trial's messages between sending and arrival, and the count of what became of them.
class Airwaves {
 public:
  /// The messages of one tick and the radio's verdicts on them.
  struct Post {
    Rows<char> messages;  ///< A row for each agent.
    std::vector<Delivery> verdicts;
    std::uint64_t passed = 0;  ///< How many of them are `kDelivered`.
  };

  explicit Airwaves(std::uint32_t delay) : posts_(delay + 1) {}

  /// Whether anything may arrive in this tick.
  bool has_mail(std::uint32_t tick) const { return !post(tick).verdicts.empty(); }
  /// Appends what arrives in this tick to each agent's open inbox row.
  void deliver(std::uint32_t tick, std::span<Percepts> team) const;
  /// Counts this tick's arrivals, and frees their post for the messages of this tick.
  Post& turn_over(std::uint32_t tick, std::span<const std::uint8_t> absent, TrialResult& counts);
  /// Judges the messages that were put in this tick's post.
  void send(std::uint32_t tick, Radio& radio, TrialResult& counts);

  /// A post is reused in the tick when its messages arrive.
  const Post& post(std::uint32_t tick) const { return posts_[tick % posts_.size()]; }

 private:
  std::vector<Post> posts_;
};

}  // namespace muster
