#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/array_world.h"
#include "model/trial.h"
#include "world/crashes.h"
#include "world/radio/channel.h"

namespace muster {

/// One trial of a `Simulation`.
struct Lane {
  Lane(const Scenario& scenario, std::uint64_t number, const ChannelRules& rules, Radio& radio);

  /// Hands the channel what a slot sends in its row of checked replies.
  void send(std::uint32_t slot, const Replies& replies, std::uint32_t row);
  /// Keeps what it logs and notes there. False if the trial has too many log names.
  bool annotate(std::uint32_t slot, const Replies& replies, std::uint32_t row);
  /// Of a trial that has ended.
  TrialResult result(std::uint32_t steps, bool degraded) const;

  struct Sum {
    double total = 0;
    std::uint64_t count = 0;
  };

  std::uint64_t trial;
  std::unique_ptr<World> world;
  ArrayWorld* array_world;  ///< The same, or null if it is of another kind.
  Channel channel;
  Crashes crashes;
  Digest digest;
  std::map<std::string, Sum> logs;
  std::vector<std::uint8_t> down;      ///< What the world was last told by `set_down`.
  std::unique_ptr<TickRecord> record;  ///< Of this tick, if the trial is recorded.
  std::uint32_t coordinator_absent = 0;
  bool ended = false;

 private:
  Lane(const Scenario& scenario, std::uint64_t number, RandomKey key, const ChannelRules& rules,
       Radio& radio);
};

}  // namespace muster
