#pragma once

#include <map>
#include <span>
#include <stdexcept>
#include <vector>

#include "experiment/replay/radio_judge.h"
#include "model/percepts.h"

namespace muster {

/// A recording says something that the rules do not.
class Mismatch : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Follows each message of a recorded trial from its sender to every inbox, by docs/radio.md and
/// without world/radio/. Its checks throw Mismatch. Each tick calls the first four in their order.
class MailAudit {
 public:
  MailAudit(const Scenario& scenario, std::uint64_t trial);

  /// Checks the verdicts on the tick's messages, and puts them on their way.
  void check_sent(const TickRecord& record, const RadioJudge& judge);
  /// For each round: checks what the slots were handed in one lane, if all of them talk.
  void check_inboxes(const TickRecord& record, std::uint32_t round, std::span<const Percepts> team);
  /// Check what the world reports of the tick.
  void check_links(const Rows<FateRun>& links, const RadioJudge& judge) const;
  void check_arrivals(const std::vector<ArrivedMessage>& arrivals) const;
  /// Checks the counts that the trial ended with.
  void check_counts(const TrialResult& result) const;

  /// Pairs of a message and a receiver whose fate is known so far.
  std::uint64_t checked() const;

 private:
  struct InFlight {
    std::uint32_t sent_at;
    SentMessage message;
  };
  using Mail = std::vector<const InFlight*>;

  /// Of the round's messages that reach a receiver, those that fit.
  Mail admit(Mail mail, std::uint32_t receiver, std::uint64_t exchange);
  [[noreturn]] void dispute(const SentMessage& recorded, const FateRuns& ruled) const;
  std::uint64_t& count(Fate fate) { return counts_.fates[static_cast<std::size_t>(fate)]; }

  const Scenario& scenario_;
  RandomKey trial_key_;
  std::uint64_t rounds_;
  std::uint64_t delay_;
  std::size_t max_bytes_;
  std::size_t capacity_;

  /// By the exchange in which they arrive. Exchanges count the rounds from the trial's start.
  std::map<std::uint64_t, std::vector<InFlight>> in_flight_;
  std::vector<std::size_t> room_;         ///< For each receiver, in this tick.
  std::vector<ArrivedMessage> arrivals_;  ///< In this tick.
  TrialResult counts_;
};

}  // namespace muster
