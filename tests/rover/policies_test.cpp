#include <unistd.h>

#include <filesystem>
#include <set>

#include "base/error.h"
#include "base/files.h"
#include "tests/rover/support.h"

namespace muster::rover {
namespace {

SavedPolicy learn(const Words& words) {
  const Scenario scenario = scenario_with(words);
  SavedPolicy saved;
  run_in_process({.scenario = scenario,
                  .trials = TrialSet(0, 1),
                  .sinks = {.trial = [](const TrialResult&) {},
                            .learned = [&](const SavedPolicy& learned) { saved = learned; }}});
  return saved;
}

// The scores of `evolve` are those of prototypes that share no code with Muster.
TEST(Evolve, DLeadsInTheEpisodicVariantByTheKnownMargin) {
  const Words episodic{"rover.episodic=true", "trials=8"};
  EXPECT_NEAR(score_of(episodic), 0.287, 0.012);
  EXPECT_NEAR(score_of(episodic + Words{"rover.reward=G"}), 0.192, 0.015);
  EXPECT_NEAR(score_of(episodic + Words{"rover.reward=P"}), 0.190, 0.015);
  EXPECT_NEAR(score_of(episodic + Words{"rover.reward=random"}), 0.176, 0.015);
  EXPECT_NEAR(
      score_of(episodic + Words{"rover.evolve.keep_parent=true", "rover.evolve.biases=true"}),
      0.250, 0.012);
}

TEST(Evolve, ScoresAsThePrototypeDoes) { EXPECT_NEAR(score_of({"trials=16"}), 0.725, 0.025); }

TEST(Ccea, LearnsMoreFromDThanFromG) {
  const Words ccea{"policy=ccea",   "rover.episodic=true", "rover.ccea.population=10", "agents=15",
                   "rover.size=40", "rover.scoring=final", "rover.steps=7500",         "trials=4"};
  const double global = score_of(ccea + Words{"rover.reward=G"});
  EXPECT_GT(score_of(ccea), 1.2 * global);
  EXPECT_GT(global, score_of(ccea + Words{"rover.reward=random"}));
}

/// A rover that always senses the same, so that its move tells which network drives.
class Tries {
 public:
  explicit Tries(const Words& words) : scenario_(scenario_with(words + Words{"rover.period=1"})) {
    const std::array<RandomKey, 1> keys{7};
    policy_ = scenario_.policy_of(0).build(scenario_.shared)({.keys = keys});
  }

  /// The next network's move forward. The last network gets `reward`.
  float next(float reward) {
    const std::array<std::uint32_t, 1> lanes{0};
    Percepts percepts;
    percepts.restart(tick_++, lanes);
    percepts.observations.push_row(std::vector<float>(kObservationSize, 0.01F));
    percepts.rewards = {reward};
    Replies replies;
    replies.reset(kActionSize);
    policy_->act(percepts, replies);
    return replies.actions[0];
  }

 private:
  Scenario scenario_;
  std::unique_ptr<Policy> policy_;
  std::uint32_t tick_ = 0;
};

TEST(Evolve, ALuckyParentRulesOnlyIfItIsKept) {
  const auto tries_after_luck = [](const std::string& keep) {
    Tries tries({"rover.evolve.mutation=0", "rover.evolve.epsilon=0", keep});
    const float lucky = tries.next(0);
    tries.next(100);
    int count = 0;
    for (int more = 0; more < 20; ++more) {
      count += tries.next(-1) == lucky ? 1 : 0;
    }
    return count;
  };
  EXPECT_EQ(tries_after_luck("rover.evolve.keep_parent=true"), 20);
  // It held its parent's place and the worst's, so it is tried once more.
  EXPECT_EQ(tries_after_luck("rover.evolve.keep_parent=false"), 1);
}

TEST(Ccea, EachMemberPlaysOnceAGenerationAndTheWinnerSurvivesUnchanged) {
  Tries tries({"policy=ccea", "rover.ccea.population=8", "rover.ccea.mutation_rate=1"});
  std::set<float> first;
  float move = 0;
  for (int episode = 0; episode < 8; ++episode) {
    first.insert(move = tries.next(move));
  }
  ASSERT_EQ(first.size(), 8);
  std::set<float> survivors;
  for (int episode = 0; episode < 8; ++episode) {
    move = tries.next(move);
    if (first.contains(move)) {
      survivors.insert(move);
    }
  }
  EXPECT_EQ(survivors.size(), 4);
  EXPECT_TRUE(survivors.contains(*first.rbegin()));
  EXPECT_FALSE(survivors.contains(*first.begin()));
}

TEST(Gradient, ReachesItsTargets) {
  const Words gradient{"policy=gradient", "trials=8"};
  EXPECT_GT(score_of(gradient), 0.93);
  EXPECT_GT(score_of(gradient + Words{"radio.model=radius", "radio.range=4", "rover.noise=0.1"}),
            0.90);
}

TEST(Gradient, BeatsEvolveElsewhereWithoutNewSettings) {
  for (const std::string change :
       {"agents=10", "agents=70", "rover.episodic=true", "rover.size=150"}) {
    EXPECT_GT(score_of({change, "trials=2", "policy=gradient"}),
              1.1 * score_of({change, "trials=2"}))
        << change;
  }
}

TEST(Gradient, KnowsNothingWithoutItsReward) {
  EXPECT_LT(score_of({"policy=gradient", "trials=8", "rover.reward=random"}), 0.6);
  // Its first weights do not even move it.
  const Words still{"policy=gradient", "trials=1", "rover.frozen=true", "rover.churn=0"};
  const std::vector<float> curve = results_of(still)[0].curve;
  EXPECT_EQ(curve.front(), curve.back());
}

TEST(Gradient, ALargeTeamTakesTurnsToSpeak) {
  const Words words{"policy=gradient", "trials=1", "rover.steps=60"};
  EXPECT_EQ(results_of(words)[0].messages_sent, 4 * 30);
  EXPECT_EQ(results_of(words + Words{"agents=320"})[0].messages_sent, 4 * 32);
  EXPECT_EQ(results_of(words + Words{"rover.gradient.gossip=0"})[0].messages_sent, 0);
}

TEST(FixedRules, ScoreWhatTheyShould) {
  EXPECT_NEAR(score_of({"policy=reactive", "trials=4"}), 0.96, 0.02);
  EXPECT_GT(score_of({"policy=assign", "trials=2"}), 0.99);
}

TEST(Assign, SendsWholeCrewsWhenRoversAreScarce) {
  // Seven rovers make two crews for ten POIs of one value.
  EXPECT_NEAR(score_of({"policy=assign", "trials=2", "agents=7", "rover.pois=10", "rover.churn=0",
                        "rover.coupling=3", "rover.observation_radius=0.5", "rover.min_value=5",
                        "rover.steps=200"}),
              0.2, 1e-6);
}

TEST(Assign, PlansWithoutRoversThatIgnoreOrdersUntilTheyObeyAgain) {
  const Words words{"policy=assign", "trials=4", "agents=6", "rover.churn=0", "rover.steps=200"};
  const std::string dead = "faults=[{kill=0, at=0}, {kill=1, at=2}, {kill=2, at=4}]";
  EXPECT_NEAR(score_of(words + Words{"rover.pois=3", dead}), 1, 1e-6);
  EXPECT_NEAR(score_of(words + Words{"rover.pois=1", "rover.coupling=3", dead}), 1, 1e-6);
  EXPECT_NEAR(score_of(words + Words{"rover.pois=3", "team=[{agents=3, policy='evolve'}]"}), 1,
              1e-6);
  EXPECT_NEAR(score_of(words + Words{"faults=[{kill=0, at=0, back=50}]"}), 1, 1e-6);
  EXPECT_NEAR(score_of(words + Words{"agents=1", "faults=[{kill=0, at=0, back=50}]"}), 1, 1e-6);
}

TEST(Assign, ReplacesARoverThatDiesOnItsPoi) {
  EXPECT_NEAR(score_of({"policy=assign", "trials=4", "agents=6", "rover.pois=3", "rover.churn=0",
                        "rover.steps=250",
                        "faults=[{kill=0, at=100}, {kill=1, at=100}, {kill=2, at=100}]"}),
              1, 1e-6);
}

TEST(Assign, WithoutItsCoordinatorTheTeamIsReactive) {
  const Words words{"trials=2", "rover.steps=100"};
  EXPECT_EQ(score_of(words + Words{"policy=assign", "faults=[{kill='coordinator', at=0}]"}),
            score_of(words + Words{"policy=reactive"}));
}

class Saving : public testing::TestWithParam<std::string> {
 protected:
  static Words policy() {
    return {"policy=" + GetParam(), "rover.episodic=true", "rover.ccea.population=4"};
  }

  static Words loading(const SavedPolicy& saved) {
    const std::string path = testing::TempDir() + "rover-" + std::to_string(getpid()) + ".policy";
    write_file(path, encode(saved));
    files_.push_back(path);
    return {"load=" + path};
  }

  void TearDown() override {
    for (const std::string& path : std::exchange(files_, {})) {
      std::filesystem::remove(path);
    }
  }

 private:
  static inline Words files_;
};

TEST_P(Saving, WhatWasLearnedServesAnotherTeamInOtherTrials) {
  const Words exam{"rover.frozen=true", "agents=40", "seed=9", "trials=2", "rover.steps=300"};
  EXPECT_GT(score_of(policy() + loading(learn(policy())) + exam), 1.2 * score_of(policy() + exam));
}

TEST_P(Saving, AFrozenTeamStaysAsItWasAndAnotherLearnsOn) {
  const SavedPolicy saved = learn(policy() + Words{"rover.steps=100"});
  ASSERT_EQ(saved.minds.size(), 30);
  const Words more = policy() + loading(saved) + Words{"rover.steps=100"};
  EXPECT_EQ(learn(more + Words{"rover.frozen=true"}).minds, saved.minds);
  EXPECT_NE(learn(more).minds, saved.minds);
}

TEST_F(Saving, FitnessUnderALargerRewardDoesNotStopEvolution) {
  const Words episodic{"rover.episodic=true", "trials=2"};
  const SavedPolicy saved = learn(episodic + Words{"rover.reward=G", "rover.steps=300"});
  EXPECT_GT(score_of(episodic + loading(saved)), 0.23);
}

TEST_P(Saving, AMindOfTheWrongSizeIsAnError) {
  SavedPolicy saved = learn(policy() + Words{"rover.steps=1"});
  saved.minds[0].pop_back();
  EXPECT_THROW(learn(policy() + loading(saved)), PolicyError);
}

INSTANTIATE_TEST_SUITE_P(Learners, Saving, testing::Values("evolve", "ccea", "gradient"));

}  // namespace
}  // namespace muster::rover
