#include <numeric>

#include "tests/rover/support.h"
#include "world/rover/judge.h"

namespace muster::rover {
namespace {

using Team = std::vector<Rover>;

/// Each rover hears each other one with some chance, which need not be mutual.
class RandomHearing : public Hearing {
 public:
  RandomHearing(std::size_t rovers, double chance, Random& random) : perfect_(chance == 1) {
    for (std::uint32_t listener = 0; listener < rovers; ++listener) {
      for (std::uint32_t speaker = 0; speaker < rovers; ++speaker) {
        if (speaker != listener && random.chance(chance)) {
          audible_.items.push_back(speaker);
        }
      }
      audible_.close_row();
    }
  }

  bool perfect() const override { return perfect_; }
  const Rows<std::uint32_t>& audible() override { return audible_; }

 private:
  bool perfect_;
  Rows<std::uint32_t> audible_;
};

/// What a POI is worth in one step, by its definition.
double worth_of(const Config& config, const Team& team, const Poi& poi, std::size_t coupling) {
  const double radius = config.observation_radius;
  std::vector<double> distances;
  for (const Rover& rover : team) {
    const double dx = double{poi.x} - rover.x;
    const double dy = double{poi.y} - rover.y;
    if (dx * dx + dy * dy <= radius * radius) {
      distances.push_back(plain::delta(dx, dy));
    }
  }
  if (distances.size() < coupling) {
    return 0;
  }
  const auto end = distances.begin() + static_cast<std::ptrdiff_t>(coupling);
  std::partial_sort(distances.begin(), end, distances.end());
  return poi.value * static_cast<double>(coupling) / std::reduce(distances.begin(), end);
}

/// G by its definition, from the team in each step.
double global_of(const Config& config, const std::vector<Team>& teams, const std::vector<Poi>& pois,
                 std::size_t coupling) {
  double total = 0;
  for (const Poi& poi : pois) {
    double best = 0;
    for (const Team& team : teams) {
      best = std::max(best, worth_of(config, team, poi, coupling));
    }
    total += best;
  }
  return total;
}

struct Episode {
  std::vector<Poi> pois;
  std::vector<Team> teams;  ///< One for each step, as are the hearings.
  std::vector<RandomHearing> hearings;
};

/// In each step, `copies` of the rover and, if asked for, those that it hears.
std::vector<Team> counted_by(Episode& episode, std::size_t id, std::size_t copies, bool heard) {
  std::vector<Team> teams;
  for (std::size_t step = 0; step < episode.teams.size(); ++step) {
    Team& team = teams.emplace_back(copies, episode.teams[step][id]);
    for (const std::uint32_t other : episode.hearings[step].audible()[id]) {
      team.insert(team.end(), heard ? 1 : 0, episode.teams[step][other]);
    }
  }
  return teams;
}

/// A reward by its definition.
double reward_of(const Config& config, Episode& episode, std::size_t id) {
  const auto global_with = [&](std::size_t copies) {
    return global_of(config, counted_by(episode, id, copies, true), episode.pois, config.coupling);
  };
  if (config.reward == Reward::kPrivate) {
    return global_of(config, counted_by(episode, id, 1, false), episode.pois, 1);
  }
  const double global = global_with(1);
  if (config.reward == Reward::kGlobal) {
    return global;
  }
  const double difference = global - global_with(0);
  if (config.reward == Reward::kDifferencePlus) {
    for (std::size_t extra = 1; extra <= config.coupling + 1; ++extra) {
      const double gain = (global_with(1 + extra) - global) / static_cast<double>(extra);
      if (gain > difference + 1e-12) {
        return gain;
      }
    }
  }
  return difference;
}

std::vector<float> rewards_of(const Config& config, Episode& episode) {
  Field field(config);
  Judge judge(config, field);
  for (std::size_t step = 0; step < episode.teams.size(); ++step) {
    set_state(field, {episode.teams[step], episode.pois});
    judge.add_step(episode.hearings[step], step + 1 == episode.teams.size());
  }
  const double global = global_of(config, episode.teams, episode.pois, config.coupling);
  EXPECT_NEAR(judge.global(), global, 1e-6 * global);
  std::vector<float> rewards;
  judge.reward(1, 0, rewards);
  rewards.resize(config.rovers);
  return rewards;
}

std::vector<float> rewards_of(const State& state, const Words& words = {}) {
  const Config config(
      scenario_with(words + Words{"agents=" + std::to_string(state.rovers.size()),
                                  "rover.pois=" + std::to_string(state.pois.size())})
          .settings);
  Random random(0, 0);
  Episode episode{state.pois, {state.rovers}, {RandomHearing(config.rovers, 1, random)}};
  return rewards_of(config, episode);
}

/// Random states, and those with many ties: all on one spot, on the wall, and on a coarse lattice.
State awkward_state(const Config& config, int shape, Random& random) {
  State state = random_state(config, random);
  const Rover first = state.rovers[0];
  for (Rover& rover : state.rovers) {
    const std::array<Rover, 4> shapes{
        {rover,
         first,
         {config.size, rover.y},
         {std::floor(rover.x / 15) * 15, std::floor(rover.y / 15) * 15}}};
    rover = shapes[shape];
  }
  return state;
}

/// The episode has a step for each chance of hearing.
void expect_definitions(const Config& config, const std::vector<double>& chances, int shape) {
  Random random(config.rovers, purpose("rewards"), shape);
  Episode episode;
  for (const double chance : chances) {
    State state = awkward_state(config, shape, random);
    episode.pois = state.pois;
    episode.teams.push_back(state.rovers);
    episode.hearings.emplace_back(config.rovers, chance, random);
  }
  const std::vector<float> rewards = rewards_of(config, episode);
  for (std::size_t id = 0; id < config.rovers; id += 1 + config.rovers / 8) {
    const double expected = reward_of(config, episode, id);
    ASSERT_NEAR(rewards[id], expected, 1e-6 + 2e-6 * expected)
        << "rover " << id << ", shape " << shape << ", hearing " << testing::PrintToString(chances);
  }
}

TEST(Rewards, MatchTheirDefinitions) {
  for (const Words& words : std::vector<Words>{
           {},
           {"agents=1", "rover.pois=5"},
           {"agents=9", "rover.size=6"},
           {"agents=19", "rover.observation_radius=3", "rover.size=20"},
           {"agents=3", "rover.pois=20", "rover.coupling=3"},
           {"agents=20", "rover.coupling=4", "rover.observation_radius=20"},
           {"agents=70", "rover.size=120", "rover.observation_radius=14", "rover.coupling=2"}}) {
    for (const std::string reward : {"D", "G", "P", "D++"}) {
      SCOPED_TRACE(reward + testing::PrintToString(words));
      const Config config(scenario_with(words + Words{"rover.reward=" + reward}).settings);
      for (int shape = 0; shape < 4; ++shape) {
        expect_definitions(config, {1}, shape);
        expect_definitions(config, {0.2}, shape);
        expect_definitions(config, {0.9}, shape);
      }
      expect_definitions(config, {1, 1, 1}, 0);
      expect_definitions(config, {0.9, 0.9, 0.9}, 3);
      expect_definitions(config, {0.2, 1, 0.2}, 0);
    }
  }
}

TEST(Rewards, DifferenceAgreesWithThePlainVersion) {
  const Config config(scenario_with({}).settings);
  Random random(1, purpose("plain"));
  const State state = random_state(config, random);
  std::vector<double> expected(config.rovers);
  plain::judge(to_plain(state.rovers), to_plain(state.pois), expected);
  EXPECT_THAT(rewards_of(state), testing::Pointwise(testing::FloatNear(1e-6), expected));
}

TEST(Rewards, ATieInsideTheMinimumDistanceGivesExactlyNothing) {
  EXPECT_THAT(rewards_of({{{10, 11}, {13, 10}}, {{10, 10, 4}}}), testing::ElementsAre(0, 0));
}

TEST(Rewards, ALoneRoverEarnsAllOfG) {
  EXPECT_FLOAT_EQ(rewards_of({{{0, 0}}, {{10, 0, 4}, {0, 1, 5}}})[0], 0.04 + 0.2);
}

TEST(Rewards, DifferencePlusRewardsTheFirstToArrive) {
  const State state{{{10, 10}, {60, 60}, {70, 70}}, {{10, 12, 5}}};
  const Words coupled{"rover.coupling=3", "rover.observation_radius=6"};
  EXPECT_THAT(rewards_of(state, coupled), testing::ElementsAre(0, 0, 0));
  EXPECT_THAT(rewards_of(state, coupled + Words{"rover.reward=d++"}),
              testing::ElementsAre(testing::FloatEq(0.2 / 2), 0, 0));
}

}  // namespace
}  // namespace muster::rover
