#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "model/mind.h"
#include "model/scenario/scenario_file.h"
#include "tests/fire/support.h"

namespace muster::fire::test {
namespace {

const Words kWalkers{"policy=constrained", "policy=dispatcher",   "policy=claims",
                     "policy=hierarchy",   "policy=headquarters", "policy=nearest",
                     "policy=cbba",        "policy=dsa"};

double damage(const Words& overrides) { return mean(run(overrides)); }

/// The first 200 trials of the usual scenario, which several tests share.
const std::vector<TrialResult>& usual(const std::string& policy) {
  static std::map<std::string, std::vector<TrialResult>> results;
  if (!results.contains(policy)) {
    results[policy] = run({"policy=" + policy, "trials=200"});
  }
  return results[policy];
}

bool all_finish(const std::vector<TrialResult>& results) {
  return std::ranges::all_of(results, &TrialResult::finished);
}

TEST(Teams, DamageRisesAsTheThesisTakesKnowledgeAndSpeedAway) {
  EXPECT_NEAR(damage({"policy=approx", "trials=500"}), 180, 12);
  EXPECT_NEAR(damage({"policy=decoupled", "trials=500"}), 220, 14);
  EXPECT_NEAR(damage({"policy=collaborative", "trials=500"}), 260, 16);
  EXPECT_NEAR(mean(usual("constrained")), 400, 25);
}

TEST(Teams, MoreVisionHelpsAndThenLevelsOff) {
  // Paired trials of `constrained` differ far less.
  for (const Words& team :
       {Words{"policy=collaborative", "trials=300"}, Words{"policy=constrained", "trials=30"}}) {
    const auto seeing = [&](const std::string& cells) {
      return damage(team + Words{"fire.vision.obstructed=1", "fire.vision.unobstructed=" + cells});
    };
    const double little = seeing("1");
    const double much = seeing("10");
    EXPECT_LT(much, 0.95 * little) << team[0];
    EXPECT_NEAR(seeing("14"), much, 0.03 * much) << team[0];
  }
}

TEST(Teams, TravelAddsDamage) {
  for (const char* policy : {"policy=approx", "policy=decoupled", "policy=collaborative"}) {
    const Words words{policy, "agents=7", "trials=300"};
    EXPECT_GT(mean(run(words, "fire-travel")), 1.1 * damage(words)) << policy;
  }
}

TEST(Teams, ATinyC1SendsEveryoneToTheBestRatedFire) {
  const Words words{"policy=decoupled", "trials=100"};
  const double greedy = damage(words + Words{"fire.c1=0.001"});
  EXPECT_GT(greedy, 1.3 * damage(words));
  EXPECT_EQ(damage(words + Words{"fire.c1=1e-300"}), greedy);
}

TEST(Teams, ClaimsAndHierarchyComeCloseToTheDispatcher) {
  const double central = mean(usual("dispatcher"));
  const std::vector<TrialResult>& claims = usual("claims");
  const std::vector<TrialResult>& hierarchy = usual("hierarchy");
  EXPECT_LT(central, 0.77 * mean(usual("constrained")));
  EXPECT_LT(mean(claims), 1.11 * central);
  EXPECT_LT(mean(hierarchy), 1.13 * central);
  const auto sent = [](const std::vector<TrialResult>& results) {
    return std::transform_reduce(results.begin(), results.end(), 0.0, std::plus(),
                                 std::mem_fn(&TrialResult::messages_sent));
  };
  EXPECT_LT(sent(hierarchy), 0.7 * sent(claims));
}

TEST(Teams, ClaimsStaysAheadOfConstrained) {
  // The wider the lead, the fewer trials show it.
  for (const Words& change : std::vector<Words>{{"agents=7", "trials=40"},
                                                {"agents=25", "trials=12"},
                                                {"fire.law=stubborn", "trials=8"},
                                                {"radio.loss=0.3", "trials=12"},
                                                {"radio.max_bytes=200", "trials=40"}}) {
    EXPECT_LT(damage(change + Words{"policy=claims"}),
              0.92 * damage(change + Words{"policy=constrained"}))
        << change[0];
  }
}

TEST(Teams, WalkersFinishInAwkwardScenarios) {
  for (const Words& change : std::vector<Words>{
           {"agents=1"},
           {"agents=60", "fire.count=1"},
           {"radio.model=none"},
           {"radio.model=all"},
           {"radio.delay=4"},
           {"radio.max_bytes=0"},
           {"fire.vision.obstructed=0"},
           {"fire.vision.range=4"},
           {"fire.positions=[[0,0],[4,4],[10,5]]", "fire.vision.obstructed=1"},
           {"fire.speed=1"},
           {"fire.size=3", "fire.count=3"},
           {"fire.damage=[0,0,0,0]"},
           {"fire.discount=0"},
           {"radio.max_bytes=3"},
           {"radio.rounds=2", "radio.delay=1", "radio.capacity=20"},
           {"fire.scouts=14", "fire.count=3"},
           {"fire.stations=[[2,2]]", "fire.spread.chance=0.1", "fire.fuel=60"},
           {"fire.ignition.rate=0.2", "fire.ignition.until=30"},
           {"faults=[{crash='agents',rate=0.1,down=3}]"},
           {"faults=[{kill=0,at=2},{kill=1,at=3,back=9},{kill=2,at=0}]"},
           {"team=[{agents=5,policy='constrained'},{agents=5,policy='hierarchy'}]"}}) {
    for (const std::string& policy : kWalkers) {
      EXPECT_TRUE(all_finish(run(change + Words{policy, "trials=3"})))
          << policy << ' ' << change[0];
    }
  }
}

TEST(Teams, ATeamIsDenseIfItHasAFighterToEachSquareAndStartsAllOverTheCity) {
  const auto is_dense = [](const Words& words) {
    return scenario_of("fire", words + Words{"policy=claims"}).shared.flag("fire.dense_team");
  };
  EXPECT_TRUE(is_dense({"agents=9"}));
  EXPECT_FALSE(is_dense({"agents=8"}));
  EXPECT_FALSE(is_dense({"fire.stations=[[2,2]]"}));
  EXPECT_FALSE(is_dense({"fire.start=fires"}));
  EXPECT_FALSE(is_dense({"fire.ignition.rate=0.2", "fire.ignition.until=30"}));
  EXPECT_TRUE(is_dense({"agents=8", "fire.dense_team=true"}));
}

TEST(Teams, ACrowdThatMindsWhatIsNearDoesAsWellWithFewerBytes) {
  const Words crowd{"policy=claims", "fire.size=40", "agents=105", "fire.count=70", "trials=8"};
  const std::vector<TrialResult> near = run(crowd);
  const std::vector<TrialResult> all = run(crowd + Words{"fire.dense_team=false"});
  const auto bytes = [](const std::vector<TrialResult>& results) {
    return std::transform_reduce(results.begin(), results.end(), 0.0, std::plus(),
                                 std::mem_fn(&TrialResult::bytes_sent));
  };
  EXPECT_LT(mean(near), 1.03 * mean(all));
  EXPECT_LT(bytes(near), 0.8 * bytes(all));
}

TEST(Teams, ACrowdFindsTheFireThatNobodyIsNear) {
  for (const char* policy : {"policy=claims", "policy=hierarchy", "policy=headquarters"}) {
    EXPECT_TRUE(all_finish(
        run({policy, "agents=30", "fire.size=60", "fire.positions=[[58,58]]", "radio.model=all",
             "fire.stations=[[2,2]]", "fire.dense_team=true", "trials=2"})))
        << policy;
  }
}

TEST(Teams, ATeamThatNamesOnePolicyIsNotMixed) {
  const auto digest = [](const Words& words) {
    return run(words + Words{"policy=claims", "radio.max_bytes=8", "trials=1"})[0].digest;
  };
  EXPECT_EQ(digest({"team=[{agents=5,policy='Claims'}]"}), digest({}));
  EXPECT_EQ(digest({"team=[]"}), digest({}));
  EXPECT_NE(digest({"fire.mixed_team=true"}), digest({}));
  EXPECT_TRUE(scenario_of("fire", {"policy=claims", "team=[{agents=5,policy='dsa'}]"})
                  .shared.flag("fire.mixed_team"));
}

TEST(Teams, WalkersFinishOnAMapWithPocketsAndDeadEnds) {
  for (const std::string& policy : kWalkers) {
    Settings settings = read_scenario("fire", {policy, "trials=5"});
    settings.set("fire.map", Settings::Entry{.value = "test.map",
                                             .file = std::make_shared<const std::string>(
                                                 map_text(random_rows(5, 32, 0.35)))});
    EXPECT_TRUE(all_finish(run_all_trials(Scenario(muster::test::registry(), settings), 0, 1)))
        << policy;
  }
}

TEST(Teams, TheDispatcherReplacesADeadFighterAndUsesItWhenItIsBack) {
  const Words two{"policy=dispatcher", "trials=50", "agents=2", "fire.count=4"};
  const std::vector<TrialResult> dead = run(two + Words{"faults=[{kill=0,at=1}]"});
  EXPECT_TRUE(all_finish(dead));
  EXPECT_LT(damage(two + Words{"faults=[{kill=0,at=1,back=4}]"}), 0.8 * mean(dead));
}

TEST(Teams, DamageRisesGentlyAsMessagesShrink) {
  for (const std::string policy : {"policy=claims", "policy=hierarchy", "policy=headquarters"}) {
    const Words team{policy, "trials=30"};
    const double unlimited = damage(team);
    for (const auto& [bytes, most] : {std::pair(16, 1.04), std::pair(8, 1.05), std::pair(4, 1.1)}) {
      const auto results = run(team + Words{"radio.max_bytes=" + std::to_string(bytes)});
      EXPECT_LT(mean(results), most * unlimited) << policy << ' ' << bytes;
      for (const TrialResult& result : results) {
        ASSERT_EQ(result.fates[static_cast<std::size_t>(Fate::kSize)], 0U);
      }
    }
  }
}

TEST(Teams, SilenceAddsDamage) {
  for (const std::string policy : {"claims", "hierarchy", "headquarters"}) {
    EXPECT_GT(damage({"policy=" + policy, "trials=200", "radio.model=none"}),
              1.1 * mean(usual(policy)))
        << policy;
    // These habits lean more on the radio.
    const Words team{"policy=" + policy, "trials=30", "fire.dense_team=false"};
    EXPECT_GT(damage(team + Words{"radio.model=none"}), 1.15 * damage(team)) << policy;
  }
}

TEST(Teams, ClaimsGainsFromRounds) {
  EXPECT_LT(damage({"policy=claims", "trials=60", "radio.rounds=3"}),
            0.98 * damage({"policy=claims", "trials=60"}));
}

TEST(Teams, TheThesisFightersAndOursShareSightings) {
  // The scout sees the fire over the roofs. The fighter sees nothing, and would not find it in
  // time.
  const Words far_fire{"agents=2",
                       "fire.scouts=1",
                       "fire.size=40",
                       "fire.positions=[[36,36]]",
                       "fire.stations=[[37,37],[2,2]]",
                       "radio.model=all",
                       "fire.ceiling=[1,1,1,1]",
                       "fire.falloff=0",
                       "fire.max_steps=45",
                       "trials=3"};
  EXPECT_TRUE(
      all_finish(run(far_fire + Words{"policy=constrained", "team=[{agents=1,policy='claims'}]"})));
  EXPECT_TRUE(
      all_finish(run(far_fire + Words{"policy=claims", "team=[{agents=1,policy='constrained'}]"})));
  EXPECT_FALSE(all_finish(run(far_fire + Words{"policy=claims", "radio.loss=1"})));
}

TEST(Teams, ALargeTeamInFullContactPutsOutTheLastFire) {
  EXPECT_TRUE(all_finish(run({"policy=claims", "agents=40", "fire.size=60", "fire.count=2",
                              "radio.model=all", "fire.max_steps=200", "trials=10"})));
}

TEST(Headquarters, ItsOrdersAreFollowedWhileItLivesAndAfterItsRestart) {
  const std::vector<TickRecord> ticks =
      record(scenario_of("fire", {"policy=headquarters", "agents=30", "fire.size=40",
                                  "fire.count=40", "radio.model=all", "fire.stations=[[22,22]]",
                                  "faults=[{kill='coordinator',at=10,back=20}]"}));
  const auto obeyed = [&](std::size_t from, std::size_t until) {
    std::size_t count = 0;
    for (const TickRecord& tick : std::span(ticks).subspan(from, until - from)) {
      count += std::ranges::count_if(tick.notes, [](const RecordedNote& note) {
        return note.text.ends_with("ordered by the headquarters");
      });
    }
    return count;
  };
  EXPECT_GT(obeyed(0, 10), 10U);
  EXPECT_EQ(obeyed(12, 21), 0U);
  EXPECT_GT(obeyed(21, 35), 0U);
}

TEST(Teams, AnOutageCostsLessThanHavingNoDispatcher) {
  const double outage = mean(run({"trials=100"}, "fire-outage"));
  const auto same_trials = [](const std::string& policy) {
    return mean({usual(policy).begin(), usual(policy).begin() + 100});
  };
  EXPECT_GT(outage, same_trials("dispatcher"));
  EXPECT_LT(outage, same_trials("claims"));
}

TEST(Hierarchy, GroupsMergeSplitAndReplaceADeadLeader) {
  const std::vector<TickRecord> ticks = record(
      scenario_of("fire", {"policy=hierarchy", "agents=4", "radio.model=all", "fire.count=1",
                           "fire.max_steps=50", "fire.ceiling=[0,0,0,0]",
                           "faults=[{cut=[[0,1],[2,3]],at=10,back=20},{kill=0,at=30,back=40}]"}));
  const auto leaders_before = [&](std::size_t end) {
    std::vector<std::uint32_t> leaders(4, 99);
    for (const RecordedNote& note : ticks[end - 1].notes) {
      if (!note.place) {
        leaders[note.slot] = note.text.ends_with("leads") ? note.slot : note.text.back() - '0';
      }
    }
    return leaders;
  };
  EXPECT_THAT(leaders_before(10), testing::ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(leaders_before(20), testing::ElementsAre(0, 0, 2, 2));
  EXPECT_THAT(leaders_before(30), testing::ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(leaders_before(40), testing::ElementsAre(99, 1, 1, 1));
  EXPECT_THAT(leaders_before(50), testing::ElementsAre(0, 0, 0, 0));
}

/// Says what `speeches` hold for the tick, cut short or with a few bytes changed.
class Garbler : public Mind {
 public:
  Garbler(const std::vector<TickRecord>& speeches, const Identity& who)
      : speeches_(speeches), key_(who.key) {}

  void act(const Percept& percept, Reply reply) override {
    Random random(key_, purpose("garble"), percept.tick);
    const std::vector<SentMessage>& sent = speeches_[percept.tick % speeches_.size()].messages;
    if (sent.empty() || percept.tick > 30) {
      return;
    }
    const std::string& speech = sent[0].bytes;
    reply.message.assign(speech.begin(), speech.end());
    for (int change = 0; change < 3; ++change) {
      reply.message[random.below(speech.size())] = static_cast<char>(random.bits());
    }
    reply.message.resize(random.chance(0.2) ? random.below(speech.size()) : speech.size());
  }

 private:
  const std::vector<TickRecord>& speeches_;
  RandomKey key_;
};

TEST(Teams, GarbledAndFalseMessagesDoNotStopATeam) {
  for (const std::string name :
       {"collaborative", "constrained", "claims", "hierarchy", "headquarters", "cbba"}) {
    const std::string policy = "policy=" + name;
    // Of a mixed team, whose messages carry the tag that the listeners look for.
    const std::vector<TickRecord> speeches =
        record(scenario_of("fire", {policy, "seed=2", "team=[{agents=1,policy='" + name + "'}]"}));
    Registry registry = muster::test::registry();
    registry.add(PolicySpec{.domain = "fire", .name = "garbler", .build = [&](const Settings&) {
                              return mind_per_lane([&](const Identity& who) {
                                return std::make_unique<Garbler>(speeches, who);
                              });
                            }});
    const Scenario scenario(registry,
                            read_scenario("fire", {policy, "trials=20", "radio.model=all",
                                                   "team=[{agents=8,policy='garbler'}]"}));
    EXPECT_TRUE(all_finish(run_all_trials(scenario, 0, 1))) << policy;
  }
}

}  // namespace
}  // namespace muster::fire::test
