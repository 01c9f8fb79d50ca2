// However a batch is cut into parts, the agents and the user see the same.
#include "world/server/batch.h"

#include <gmock/gmock.h>

#include <cmath>

#include "agent/actor.h"
#include "base/error.h"
#include "proto/convert_bus.h"
#include "tests/support/scenarios.h"

namespace muster::test {
namespace {

constexpr std::size_t kLanes = 7;
using Mischief = std::function<void(wire::Answer&)>;

/// Plays one batch, and keeps all that comes out of it.
class Played {
 public:
  Played(const Scenario& scenario, std::size_t parts, Mischief mischief = {})
      : job_{.scenario = scenario,
             .sinks = {.tick =
                           [this](const TickRecord& tick) { records[tick.trial].push_back(tick); }},
             .record = 5},
        threads_(parts, ThreadPool::Order::kSameThread),
        batch_(job_, {0, 1, 2, 3, 4, 5, 6}, parts, threads_),
        mischief_(std::move(mischief)) {
    factories_.reserve(scenario.slots());
    for (std::size_t slot = 0; slot < scenario.slots(); ++slot) {
      factories_.push_back(scenario.policy_of(slot).build(scenario.shared));
      wire::Tick tick;
      batch_.write_mind_keys(slot, tick);
      actors_.emplace_back(factories_.back(), slot,
                           std::vector<RandomKey>(tick.keys().begin(), tick.keys().end()), "",
                           scenario.reply_size(slot));
      batch_.set_talks(slot, abilities_of(factories_.back(), slot, "").talks);
    }
    while (!batch_.done()) {
      play_tick();
    }
    results = batch_.ended();
    std::ranges::sort(results, {}, &TrialResult::trial);
  }

  std::vector<std::string> frames;
  std::map<std::uint64_t, std::vector<TickRecord>> records;
  std::vector<TrialResult> results;

 private:
  void play_tick() {
    if (job_.scenario.central) {
      batch_.survey();
      ask(job_.scenario.agents);
    }
    for (batch_.observe(); batch_.talking(); batch_.exchange()) {
      ask_team();
    }
    ask_team();
    batch_.step();
  }

  void ask_team() {
    for (std::size_t slot = 0; slot < job_.scenario.radio_slots(); ++slot) {
      if (batch_.asks(slot)) {
        ask(slot);
      }
    }
  }

  void ask(std::size_t slot) {
    wire::Tick tick;
    batch_.write_percepts(slot, tick);
    frames.push_back(tick.ShortDebugString());
    Percepts percepts;
    from_wire(tick, percepts);
    Replies replies;
    std::invoke(tick.talk() ? &Actor::talk : &Actor::act, actors_[slot], percepts, replies);
    wire::Answer answer;
    to_wire(replies, answer);
    if (mischief_) {
      mischief_(answer);
    }
    batch_.take_replies(slot, answer);
  }

  Job job_;
  ThreadPool threads_;
  Batch batch_;
  Mischief mischief_;
  std::vector<PolicyFactory> factories_;
  std::vector<Actor> actors_;
};

TEST(Batch, PartsChangeNoFrameRecordOrResult) {
  for (const Scenario& scenario :
       {scenario_of("toy", {"radio.loss=0.9"}),
        scenario_of("toy", {"policy=parley", "coordinator.policy=relay", "radio.rounds=3",
                            "radio.loss=0.7", R"(faults=[{crash="agents", rate=0.2, down=2}])"}),
        scenario_of("toy", {"policy=herd", "toy.fallback=parley", "radio.rounds=2",
                            R"(faults=[{crash="coordinator", rate=0.4, down=2}])"}),
        scenario_of("fire", {"policy=claims", "agents=3", "fire.count=2"})}) {
    const Played whole(scenario, 1);
    ASSERT_EQ(whole.results.size(), kLanes);
    for (const std::size_t parts : {std::size_t{2}, std::size_t{3}, kLanes}) {
      const Played cut(scenario, parts);
      EXPECT_EQ(cut.frames, whole.frames);
      EXPECT_EQ(cut.records, whole.records);
      EXPECT_EQ(cut.results, whole.results);
    }
  }
}

TEST(Batch, PartsChangeNoError) {
  const Scenario scenario = scenario_of("toy");
  const auto error_of = [&](std::size_t parts, const Mischief& mischief) -> std::string {
    try {
      Played(scenario, parts, mischief);
    } catch (const PolicyError& error) {
      return error.what();
    }
    return "no error";
  };
  const std::map<std::string, Mischief> offences{
      {"of trial 5: its action holds NaN", [](auto& answer) { answer.set_actions(5, NAN); }},
      {"of trial 6: illegal action", [](auto& answer) { answer.set_actions(6, 7); }},
      {"trials 0 to 6: it answered with 8 numbers", [](auto& answer) { answer.add_actions(0); }},
      {"do not match the lanes", [](auto& answer) { answer.add_messages("one too many"); }},
      {"a row that the tick does not have", [](auto& answer) { answer.add_logs()->set_row(7); }}};
  for (const auto& [text, mischief] : offences) {
    EXPECT_THAT(error_of(3, mischief), testing::HasSubstr(text));
    EXPECT_EQ(error_of(3, mischief), error_of(1, mischief));
  }
}

}  // namespace
}  // namespace muster::test
