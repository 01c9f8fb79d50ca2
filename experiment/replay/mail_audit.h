#pragma once

#include <array>
#include <deque>
#include <span>
#include <stdexcept>

#include "experiment/replay/umpire.h"
#include "model/percepts.h"

namespace muster {

/// A recording says something that the rules do not.
class Mismatch : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Follows each message of a recorded trial from its sender to every inbox, by the umpire's
/// rulings. Its checks throw Mismatch.
class MailAudit {
 public:
  explicit MailAudit(const Scenario& scenario);

  /// For each tick in turn: checks what the agents were handed, and the verdicts on what they sent.
  void check(const TickRecord& record, std::span<const Percepts> team, const Umpire& umpire);
  /// Checks the counts that the trial ended with.
  void check(const TrialResult& result) const;

  /// Pairs of a broadcast and a receiver whose fate is known so far.
  std::uint64_t checked() const;

 private:
  struct Post {
    std::uint32_t tick = 0;
    Rows<char> messages;
    std::vector<Delivery> through;
  };

  void check_arrivals(const TickRecord& record, std::span<const Percepts> team);
  void check_departures(const TickRecord& record, const Umpire& umpire);
  [[noreturn]] void dispute(std::span<const Delivery> recorded,
                            std::span<const Delivery> ruled) const;
  std::uint64_t& count(Fate fate) { return fates_[static_cast<std::size_t>(fate)]; }

  const Scenario& scenario_;
  std::size_t delay_;
  std::size_t max_bytes_;
  std::deque<Post> in_the_air_;
  std::uint64_t sent_ = 0;
  std::array<std::uint64_t, kFateNames.size()> fates_{};
};

}  // namespace muster
