// What a policy may send, log and note, and when its mail comes.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "base/error.h"
#include "experiment/in_process.h"
#include "model/mind.h"
#include "tests/support/scenarios.h"

namespace muster::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Script = std::function<void(std::size_t slot, const Percept&, Reply)>;

template <class Base>
class Scripted : public Base {
 public:
  Scripted(const Script& script, std::size_t slot) : script_(script), slot_(slot) {}
  void act(const Percept& percept, Reply reply) override { script_(slot_, percept, reply); }

 private:
  const Script& script_;
  std::size_t slot_;
};

class ScriptedTalker : public Scripted<TalkingMind> {
 public:
  using Scripted::Scripted;
  void talk(const Percept& percept, Reply reply) override { act(percept, reply); }
};

struct Played {
  TrialResult result;
  std::vector<TickRecord> ticks;
};

/// One trial of three ants and two ticks. The last ant has no `talk`.
Played play(const Script& script, std::vector<std::string> words = {}, bool recorded = true) {
  words.insert(words.begin(), {"agents=3", "trials=1", "toy.ticks=2", "toy.ragged=false"});
  Scenario scenario = scenario_of("toy", words);
  scenario.squads.back().policy.build = [&](const Settings&) {
    return mind_per_lane([&](const Identity& who) -> std::unique_ptr<Mind> {
      if (who.slot == 2) {
        return std::make_unique<Scripted<Mind>>(script, who.slot);
      }
      return std::make_unique<ScriptedTalker>(script, who.slot);
    });
  };
  Played played;
  run_in_process({.scenario = scenario,
                  .trials = TrialSet(0, 1),
                  .sinks = {.trial = [&](const TrialResult& result) { played.result = result; },
                            .tick = [&](const TickRecord& tick) { played.ticks.push_back(tick); }},
                  .record = recorded ? 1U : 0U});
  return played;
}

/// What a slot reads when ant 0 broadcasts its tick and round in each round.
std::vector<std::string> mail_of(std::size_t reader, const std::vector<std::string>& words) {
  std::vector<std::string> mail;
  play(
      [&](std::size_t slot, const Percept& percept, Reply reply) {
        const std::string now = fmt::format("{}.{}", percept.tick, percept.round);
        reply.message = slot == 0 ? now : "";
        for (const Message& message : slot == reader ? percept.inbox : percept.inbox.first(0)) {
          mail.push_back(fmt::format("{} at {}", message.bytes, now));
        }
      },
      words);
  return mail;
}

TEST(Rounds, AMessageArrivesInTheNextRound) {
  EXPECT_THAT(mail_of(1, {"radio.rounds=3"}),
              ElementsAre("0.0 at 0.1", "0.1 at 0.2", "0.2 at 1.0", "1.0 at 1.1", "1.1 at 1.2"));
  EXPECT_THAT(mail_of(1, {"radio.rounds=3", "radio.delay=1"}),
              ElementsAre("0.0 at 1.1", "0.1 at 1.2"));
}

TEST(Rounds, APolicyWithoutTalkGetsItsMailAtAct) {
  EXPECT_THAT(mail_of(2, {"radio.rounds=3"}),
              ElementsAre("0.0 at 0.2", "0.1 at 0.2", "0.2 at 1.2", "1.0 at 1.2", "1.1 at 1.2"));
}

TEST(Addressed, OnlyTheAddresseeReadsItAndItsBytesCountOnce) {
  std::vector<std::string> mail;
  const TrialResult result =
      play([&](std::size_t slot, const Percept& percept, Reply reply) {
        if (slot == 0 && percept.tick == 0) {
          reply.send("secret", 2);
          reply.message = "all";
        }
        for (const Message& message : percept.inbox) {
          mail.push_back(fmt::format("{} {} {}", slot, message.bytes, message.addressed));
        }
      }).result;
  EXPECT_THAT(mail, ElementsAre("1 all false", "2 all false", "2 secret true"));
  EXPECT_EQ(result.messages_sent, 2);
  EXPECT_EQ(result.bytes_sent, 3 + 6);
  EXPECT_EQ(result.bytes_delivered, 2 * 3 + 6);
}

TEST(Replies, BreakingARuleNamesTheAgentTheTickAndTheTrial) {
  const std::vector<std::pair<std::function<void(Reply)>, std::string>> cases{
      {[](Reply reply) { reply.send("x", 1); }, "to itself"},
      {[](Reply reply) { reply.send("x", 3); }, "to slot 3, and the radio has slots 0 to 2"},
      {[](Reply reply) { reply.send("x", 0), reply.send("y", 2), reply.send("z", 0); },
       "two messages to slot 0"},
      {[](Reply reply) { reply.send(std::string(70'000, 'x'), 0); }, "64 KiB"},
      {[](Reply reply) { reply.log("", 1); }, "1 to 64 bytes"},
      {[](Reply reply) { reply.log("a\nb", 1); }, "control characters"},
      {[](Reply reply) { reply.log("caf\xe9", 1); }, "UTF-8"},
      {[](Reply reply) { reply.log("size", std::nan("")); }, "NaN or infinity under \"size\""},
      {[](Reply reply) {
         for (int name = 0; name <= 64; ++name) {
           reply.log(std::to_string(name), 1);
         }
       },
       "more than 64 names"},
      {[](Reply) { throw std::runtime_error("no sugar"); }, "no sugar"}};
  for (const auto& offence : cases) {
    const Script script = [&](std::size_t slot, const Percept& percept, Reply reply) {
      if (slot == 1 && percept.tick == 1) {
        offence.first(reply);
      }
    };
    EXPECT_THAT([&] { play(script); },
                ThrowsMessage<PolicyError>(testing::AllOf(HasSubstr("ant_1 at tick 1 of trial 0"),
                                                          HasSubstr(offence.second))));
  }
}

TEST(Logs, AreTheMeanOfAllThatTheTeamLogged) {
  const Script script = [](std::size_t slot, const Percept& percept, Reply reply) {
    reply.log("slot", static_cast<double>(slot));
    if (percept.tick == 1 && slot > 0) {
      reply.log("größe", 10.0 * static_cast<double>(slot));
    }
  };
  EXPECT_THAT(play(script).result.logs, ElementsAre(LogMean{"größe", 15}, LogMean{"slot", 1}));
}

TEST(Notes, AreCutToTheirLimitsAndNeverAnError) {
  const Script script = [](std::size_t slot, const Percept& /*percept*/, Reply reply) {
    if (slot == 1) {
      reply.note(std::string(255, 'x') + "é");
      reply.mark(std::nan(""), 0);
      for (int count = 0; count < 100; ++count) {
        reply.mark(1, 2, "here");
      }
    }
  };
  const std::vector<RecordedNote> notes = play(script).ticks[0].notes;
  ASSERT_EQ(notes.size(), 63);
  EXPECT_EQ(notes[0], (RecordedNote{1, std::string(255, 'x')}));
  EXPECT_EQ(notes[1], (RecordedNote{1, "here", Point{1, 2}}));
}

TEST(Notes, AreWantedOnlyInARecordedTrial) {
  for (const bool recorded : {false, true}) {
    play([&](std::size_t, const Percept&, Reply reply) { EXPECT_EQ(reply.watched(), recorded); },
         {}, recorded);
  }
}

TEST(Crashes, RefuseAPolicyThatCannotResetOneLane) {
  struct Rigid : Policy {
    void act(const Percepts& /*percepts*/, Replies& /*replies*/) override {}
  };
  Scenario scenario = scenario_of("toy", {"faults=[{crash=2, rate=0.1}]"});
  scenario.squads.back().policy.build = [](const Settings&) -> PolicyFactory {
    return [](const Seat&) { return std::make_unique<Rigid>(); };
  };
  EXPECT_THAT([&] { run_all_trials(scenario); },
              ThrowsMessage<InputError>(HasSubstr("wander of ant_2 cannot")));
}

}  // namespace
}  // namespace muster::test
