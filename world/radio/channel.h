#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "model/percepts.h"
#include "model/trial.h"
#include "world/radio/radio.h"

namespace muster {

/// The keys of the radio that concern messages, and not links.
struct ChannelRules {
  explicit ChannelRules(const Scenario& scenario);

  std::size_t slots;
  std::uint32_t rounds;
  std::uint32_t delay;
  std::size_t max_bytes;
  std::size_t capacity;  ///< 0 for no limit.
};

/// One round of one tick.
struct Round {
  std::uint32_t tick = 0;
  std::uint32_t number = 0;
};

/// Takes a message, and those who get it, ascending.
using Courier = std::function<void(const Message&, std::span<const std::uint32_t> receivers)>;

/// The radio of one trial: it holds the messages between sending and arrival, and counts what
/// becomes of them. docs/radio.md has its rules. The calls of a tick are:
///
///   deliver(), tune(), send()...             in each round but the last
///   deliver(), settle(), tune(), send()...   in the last
///
/// Rounds in which nobody listens may be left out.
class Channel {
 public:
  /// All three must outlive it.
  Channel(const ChannelRules& rules, Radio& radio, const Space& space, RandomKey trial_key)
      : rules_(&rules), radio_(&radio), space_(&space), key_(trial_key) {}

  /// Points the batch's radio at this trial and round, until another channel does the same.
  Radio& tune(Round round);
  /// Judges a message of the tuned round. Senders come in ascending order, each with its broadcast
  /// first. With a record, the message is added to it.
  void send(std::uint32_t sender, std::uint32_t to, std::span<const char> bytes,
            TickRecord* record);

  /// About the memory that a broadcast of the tuned round takes, on its way and in inboxes.
  std::size_t broadcast_bytes(std::uint32_t sender) const;
  /// The most that can be.
  std::size_t most_broadcast_bytes() const;

  bool is_empty() const { return in_the_air_ == 0; }
  /// Hands the courier what arrives in this round for the slots that talk, and in the
  /// last round all the tick's mail for those that do not.
  void deliver(Round round, std::span<const std::uint8_t> talks, const Courier& courier);
  /// Counts the tick's arrivals, now that it is known who was absent, and frees their bytes.
  void settle(std::uint32_t tick, std::span<const std::uint8_t> absent, TickRecord* record);

  /// Fills in the counts of messages and bytes.
  void report(TrialResult& result) const;

 private:
  /// The messages of one round on their way, each with the receivers that the radio let it reach.
  struct Packets {
    struct Header {
      std::uint32_t sender;
      std::uint32_t to;
    };

    Round sent;
    std::vector<Header> headers;
    Rows<char> bytes;
    Rows<std::uint32_t> receivers;
    /// For each item of `receivers`, once the capacity has been applied; else empty.
    std::vector<std::uint8_t> congested;

    bool fits(std::size_t item) const { return congested.empty() || congested[item] == 0; }
  };

  /// Null if nothing arrives.
  Packets* arriving(Round round);
  /// Marks what does not fit its receivers, in all the tick's rounds up to this one.
  void apply_capacity(Round last);
  void fill_receivers(Packets& packets, Round round);
  /// Only to the slots that talk, or only to those that do not, if `talking` says which.
  static void hand_out(const Packets& packets, std::span<const std::uint8_t> talks,
                       std::optional<bool> talking, const Courier& courier);
  void count_arrivals(const Packets& packets, std::span<const std::uint8_t> absent,
                      TickRecord* record);
  std::uint64_t& count(Fate fate) { return fates_[static_cast<std::size_t>(fate)]; }

  const ChannelRules* rules_;
  Radio* radio_;
  const Space* space_;
  RandomKey key_;

  Round now_;
  LossMemory losses_;
  /// A ring with a place for each round of the last `delay` + 1 ticks. Empty until the first send.
  std::vector<Packets> ring_;
  std::size_t in_the_air_ = 0;
  std::vector<std::size_t> taken_;  ///< Bytes that each receiver has taken in this tick.

  std::uint64_t messages_sent_ = 0;
  std::uint64_t bytes_sent_ = 0;
  std::uint64_t bytes_delivered_ = 0;
  FateCounts fates_{};
};

}  // namespace muster
