#include "experiment/replay/verify.h"

#include <gmock/gmock.h>

#include <numeric>

#include "base/error.h"
#include "experiment/replay/replay_page.h"
#include "model/scenario/scenario_file.h"
#include "tests/recordings/recorded.h"
#include "world/simulation.h"

namespace muster::test {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

class Verify : public Recorded {
 protected:
  Verification summary(const Registry& known = registry()) const {
    return verify_recordings(known, folder_, {}, 1);
  }
  std::string report(const Registry& known = registry()) const {
    return verification_text(summary(known));
  }
  bool passes() const { return summary().ok; }
};

Scenario eventful() {
  return scenario_of("toy", {"trials=1", "agents=7", "toy.ragged=false", "policy=herd",
                             "radio.model=radius", "radio.range=6", "radio.loss=0.3",
                             R"(faults=[{kill="coordinator", at=2, back=12}, {kill=1, at=6, back=9},
                                        {cut=[[0, 2]], at=8, back=11}])"});
}

TEST_F(Verify, AgreesWithEveryKindOfRadio) {
  const std::vector<Words> radios{
      {"radio.model=all"},
      {"radio.model=none"},
      {"radio.model=radius", "radio.range=0"},
      {"radio.model=radius", "radio.range=3", "agents=120"},
      {"radio.model=line-of-sight", "radio.loss=1"},
      {"radio.loss=0.4", "radio.burst=5", "radio.delay=3"},
      {"radio.max_bytes=3"},
      {"agents=1"},
      {"radio.delay=1", "faults=[{kill=2, at=3, back=7}, {cut=[[0, 1]], at=5}]"}};
  for (const Words& radio : radios) {
    const Scenario scenario = scenario_of("toy", radio);
    record(scenario, ticks_of(scenario));
    std::uint64_t fates = 0;
    for (const TrialResult& result : run_all_trials(scenario, 0, 1)) {
      fates = std::reduce(result.fates.begin(), result.fates.end(), fates);
    }
    EXPECT_TRUE(passes()) << radio[0] << report();
    EXPECT_EQ(summary().deliveries, fates) << radio[0];
  }
}

TEST_F(Verify, AcceptsEveryPolicyOfEveryDomain) {
  const std::map<std::string, Words> small{{"rover", {"rover.steps=30"}},
                                           {"fire", {"fire.count=3", "fire.max_steps=30"}}};
  for (const PolicySpec& policy : registry().policies) {
    if (registry().domain(policy.domain).program) {
      continue;  // Its world is the user's own.
    }
    Words words = small.contains(policy.domain) ? small.at(policy.domain) : Words();
    words.insert(words.end(), {(policy.on_radio ? "coordinator.policy=" : "policy=") + policy.name,
                               "agents=5", "trials=2", "radio.loss=0.2"});
    if (policy.on_radio && policy.domain == "fire") {
      words.emplace_back("policy=claims");
    }
    const Scenario scenario = scenario_of(policy.domain, words);
    record(scenario, ticks_of(scenario));
    EXPECT_TRUE(passes()) << policy.name << report();
  }
}

TEST_F(Verify, RecomputesADegradedTrial) {
  const Scenario scenario = scenario_of("toy", {"trials=1", "policy=herd", "on_fault=continue"});
  Ticks ticks;
  Simulation simulation(scenario, {0},
                        {.trial = [](const TrialResult&) {},
                         .tick = [&](const TickRecord& tick) { ticks.push_back(tick); }},
                        1);
  while (!simulation.done()) {
    Inputs& inputs = simulation.inputs();
    for (std::size_t slot = 0; slot < scenario.slots(); ++slot) {
      inputs.replies[slot].reset(scenario.reply_size(slot));
      inputs.replies[slot].actions[0] = 0.5F;
      inputs.replies[slot].messages.push_row(std::string_view("hello"));
    }
    inputs.absences[simulation.tick() % scenario.slots()] = Absence::kMissed;
    simulation.observe();
    simulation.step();
  }
  record(scenario, ticks);
  EXPECT_TRUE(passes()) << report();
  EXPECT_EQ(summary().degraded, 1);
}

TEST_F(Verify, CatchesTampering) {
  struct Case {
    std::function<void(Ticks&)> tamper;
    std::string finding;
  };
  const auto flip = [](FateRun& run) {
    run.fate = run.fate == Fate::kDelivered ? Fate::kLoss : Fate::kDelivered;
  };
  const std::vector<Case> cases{
      {[](Ticks& t) { t[4].actions[2] += t[4].actions[2] > 0 ? -0.01F : 0.01F; },
       "tick 4: the recorded actions lead to another digest"},
      {[](Ticks& t) { t[4].actions[2] = 7; }, "ant_2 at tick 4 of trial 0: illegal action"},
      {[](Ticks& t) { t[4].actions.pop_back(); }, "tick 4: the recorded team"},
      {[](Ticks& t) { t[7].actions[1] = 1; }, "tick 7: one who is absent acts"},
      {[](Ticks& t) { t[5].state[0] += 1; }, "tick 5: the recorded state"},
      {[](Ticks& t) { t[5].digest ^= 1; }, "tick 5: the recorded actions lead"},
      {[&](Ticks& t) { flip(t[3].messages[0].verdicts[0]); }, "tick 3: from ant_"},
      {[](Ticks& t) { t[3].messages[0].verdicts.pop_back(); }, "the recording has \"no verdict\""},
      {[](Ticks& t) { t[3].messages[0].verdicts.push_back({900, 1}); }, "rules \"no verdict\""},
      {[](Ticks& t) { t[3].messages[0].bytes.clear(); }, "tick 3: from ant_"},
      {[](Ticks& t) { t[3].messages[0].to = 50; }, "tick 3: the recorded team"},
      {[&](Ticks& t) { flip(t[4].arrivals[0].fates[0]); }, "tick 4: the recorded arrivals"},
      {[&](Ticks& t) { flip(t[4].links.items[0]); }, "tick 4: the recorded arrivals or links"},
      {[](Ticks& t) { t[4].rewards[1] += 1; }, "tick 4: the recorded positions, observations"},
      {[](Ticks& t) { t.back().end->result.values[0] += 1; }, "the recorded result"},
      {[](Ticks& t) { t[3].logs.push_back({0, "extra", 1}); }, "the recorded result"},
      {[](Ticks& t) { t[1].absences[2] = Absence::kCrashed; }, "disagree about ant_2"},
      {[](Ticks& t) { t[7].absences[1] = Absence::kNone; }, "disagree about ant_1"},
      {[](Ticks& t) { t[0].absences[7] = Absence::kPlanned; }, "disagree about coordinator"},
      {[](Ticks& t) { t[0].orders.clear(); }, "coordinator at tick 0"},
      {[](Ticks& t) { t[3].orders = t[0].orders; }, "tick 3: one who is absent acts"},
      {[](Ticks& t) { t.erase(t.begin() + 6); }, "tick 6: this tick is missing"},
      {[](Ticks& t) { t[9].last = true; }, "tick 9: the trial ends at another tick"},
      {[](Ticks& t) { t.push_back(t.back()); }, "goes on after the trial's end"}};
  const Scenario scenario = eventful();
  const Ticks honest = ticks_of(scenario);
  record(scenario, honest);
  ASSERT_TRUE(passes()) << report();
  for (const auto& [tamper, finding] : cases) {
    Ticks ticks = honest;
    tamper(ticks);
    record(scenario, ticks);
    EXPECT_FALSE(passes()) << finding;
    EXPECT_THAT(report(), HasSubstr(finding));
  }
}

TEST_F(Verify, CatchesAnotherScenarioInTheHeader) {
  const Ticks ticks = ticks_of(eventful());
  for (const auto& [key, value] :
       Value::Table{{"seed", 2}, {"radio.range", 9}, {"radio.loss", 0}}) {
    Settings settings = eventful().settings;
    override_key(settings, key, value);
    record(Scenario(registry(), settings), ticks);
    EXPECT_FALSE(passes()) << key;
  }
}

TEST_F(Verify, CatchesARadioThatIsWrongInTheRunAndInTheReplay) {
  Registry faulty = registry();
  std::ranges::find(faulty.radios, "radius", &RadioSpec::name)->reach = Reach::kEveryone;
  const Scenario scenario(faulty, eventful().settings);
  record(scenario, ticks_of(scenario));
  EXPECT_THAT(report(faulty), HasSubstr("the links of ant_0 differ from the radio's rules"));
}

TEST_F(Verify, NeedsNeitherThePoliciesNorTheirLoaders) {
  const Scenario scenario = eventful();
  record(scenario, ticks_of(scenario));
  Registry bare = registry();
  std::erase_if(bare.policies, [](const PolicySpec& policy) { return policy.name == "herd"; });
  bare.loaders.emplace_back([](const std::string&, const std::string&) {
    ADD_FAILURE() << "a loader may run the user's code";
    return std::nullopt;
  });
  EXPECT_TRUE(summary(bare).ok);
}

TEST_F(Verify, NamesARecordingThatWasCutShort) {
  const Scenario scenario = eventful();
  Ticks ticks = ticks_of(scenario);
  ticks.resize(8);
  record(scenario, ticks);
  EXPECT_TRUE(passes());
  EXPECT_THAT(report(), HasSubstr("trial-0.pb.zst was cut short after 8 ticks"));
  std::filesystem::resize_file(path(), 10);
  EXPECT_FALSE(passes()) << "nothing was verified";
}

TEST_F(Verify, APageNeedsNoAgreementWithTheRulesButNamesAMissingTick) {
  const Scenario scenario = eventful();
  Ticks ticks = ticks_of(scenario);
  ticks[5].state[0] += 1;
  record(scenario, ticks);
  EXPECT_FALSE(passes());
  EXPECT_NO_THROW(replay_page(registry(), folder_, {}));
  ticks.erase(ticks.begin() + 6);
  record(scenario, ticks);
  EXPECT_THAT([&] { replay_page(registry(), folder_, {}); },
              testing::ThrowsMessage<InputError>(HasSubstr("trial-0.pb.zst: tick 6 is missing")));
}

TEST_F(Verify, TellsEarlierRulesFromAFailure) {
  const Scenario scenario = eventful();
  Ticks ticks = ticks_of(scenario);
  Registry later = registry();
  ++std::ranges::find(later.domains, "toy", &DomainSpec::name)->rules_version;
  record(scenario, ticks);
  EXPECT_THAT(report(later), HasSubstr("Verified 1 of 1"));
  ticks[5].state[0] += 1;
  record(scenario, ticks);
  EXPECT_THAT(report(later), HasSubstr("was made under earlier rules"));
  EXPECT_THAT(report(), testing::Not(HasSubstr("earlier rules")));
}

TEST_F(Verify, APageEndsAtItsLimitAndSaysHowToGoOn) {
  const Scenario scenario = eventful();
  record(scenario, ticks_of(scenario));
  testing::internal::CaptureStderr();
  replay_page(registry(), folder_, {.first_tick = 3, .bytes_per_trial = 1});
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("--from 4 shows what follows"));
}

}  // namespace
}  // namespace muster::test
