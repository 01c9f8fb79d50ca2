// The teams' known guarantees, on problems that stand still: one tick of many rounds, in which
// every fighter sees every fire.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "agent/fire/team/workspace.h"
#include "tests/fire/support.h"

namespace muster::fire::test {
namespace {

constexpr int kFighters = 5;
constexpr int kFires = 4;
constexpr int kProblems = 30;
using Assignment = std::vector<int>;

/// Fighters in a row along one street, each of whom hears only the next.
class Problem {
 public:
  Problem(int seed, const Words& team)
      : scenario_(scenario_of(
            "fire", team + Words{fmt::format("seed={}", seed), fmt::format("agents={}", kFighters),
                                 fmt::format("fire.count={}", kFires), "fire.max_steps=1",
                                 "fire.stations=[[7,7],[1,7],[13,7],[4,7],[10,7]]",
                                 "fire.vision.unobstructed=15", "fire.vision.obstructed=15",
                                 "fire.rivalry=1", "radio.model=radius", "radio.range=3",
                                 "radio.rounds=32"})),
        model_(scenario_.settings, {}),
        tick_(record(scenario_).front()),
        state_(tick_.state) {}

  /// The fire that each fighter has marked as its target.
  Assignment outcome() const {
    Assignment fires(kFighters, kNoTask);
    for (const RecordedNote& note : tick_.notes) {
      for (int fire = 0; note.place && fire < kFires; ++fire) {
        const Cell cell{static_cast<int>(note.place->x), static_cast<int>(note.place->y)};
        fires[note.slot] = state_.fire(fire).cell == cell ? fire : fires[note.slot];
      }
    }
    return fires;
  }

  int steps(int fighter, int fire) const {
    return model_.workspace().navigator.steps(state_.fighter(fighter).cell,
                                              *model_.physics.city.stand(state_.fire(fire).cell));
  }

  /// What the fighter adds at the fire, beside the others whom the assignment has there.
  double gain(int fighter, int fire, const Assignment& others) const {
    Arrivals crew;
    for (int other = 0; other < kFighters; ++other) {
      if (other != fighter && others[other] == fire) {
        crew.add(Arrivals::period_of(steps(other, fire)));
      }
    }
    const int delay = steps(fighter, fire);
    return model_.discounts(Target::fire({}))[delay] *
           model_.workspace().gains.gains({state_.fire(fire).intensity, 0, 0, 0},
                                          crew)[Arrivals::period_of(delay)];
  }

  /// The sum of what each adds, in the order of their arrival.
  double worth(const Assignment& fires) const {
    std::vector<int> order(kFighters);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {},
                             [&](int fighter) { return steps(fighter, fires[fighter]); });
    Assignment there(kFighters, kNoTask);
    double sum = 0;
    for (const int fighter : order) {
      sum += gain(fighter, fires[fighter], there);
      there[fighter] = fires[fighter];
    }
    return sum;
  }

  double optimum() const {
    double best = 0;
    Assignment fires(kFighters);
    for (int code = 0; code < 1 << 2 * kFighters; ++code) {
      for (int fighter = 0; fighter < kFighters; ++fighter) {
        fires[fighter] = code >> 2 * fighter & (kFires - 1);
      }
      best = std::max(best, worth(fires));
    }
    return best;
  }

  /// The best pair of a free fighter and a fire, again and again. Ties go to the first.
  Assignment sequential_greedy() const {
    Assignment fires(kFighters, kNoTask);
    for (int placed = 0; placed < kFighters; ++placed) {
      std::tuple best(-1.0, 0, 0U, 0);
      for (int fighter = 0; fighter < kFighters; ++fighter) {
        for (int fire = 0; fire < kFires && fires[fighter] == kNoTask; ++fire) {
          best = std::max(best, std::tuple(gain(fighter, fire, fires), -fighter,
                                           ~Target::fire(state_.fire(fire).cell).id, fire));
        }
      }
      fires[-std::get<1>(best)] = std::get<3>(best);
    }
    return fires;
  }

 private:
  Scenario scenario_;
  TeamModel model_;
  TickRecord tick_;
  State state_;
};

TEST(Cbba, AgreesOnTheSequentialGreedyAssignmentWhichIsAtLeastHalfTheBest) {
  for (int seed = 1; seed <= kProblems; ++seed) {
    const Problem single(seed, {"policy=cbba", "fire.bundle=1"});
    const double greedy = single.worth(single.sequential_greedy());
    EXPECT_NEAR(single.worth(single.outcome()), greedy, 1e-6 * greedy) << seed;
    const Problem bundled(seed, {"policy=cbba", "fire.bundle=3"});
    EXPECT_GE(bundled.worth(bundled.outcome()), 0.5 * bundled.optimum()) << seed;
  }
}

TEST(Dsa, SettlesWhereNoFighterGainsByChangingAlone) {
  for (int seed = 1; seed <= kProblems; ++seed) {
    const Problem problem(seed, {"policy=dsa", "fire.activation=0.4"});
    const Assignment fires = problem.outcome();
    for (int fighter = 0; fighter < kFighters; ++fighter) {
      for (int fire = 0; fire < kFires; ++fire) {
        EXPECT_LE(problem.gain(fighter, fire, fires),
                  1.0001 * problem.gain(fighter, fires[fighter], fires))
            << seed;
      }
    }
  }
}

TEST(Nearest, TakesAFireThatNoOtherIsNearerThan) {
  for (int seed = 1; seed <= kProblems; ++seed) {
    const Problem problem(seed, {"policy=nearest"});
    const Assignment fires = problem.outcome();
    for (int fighter = 0; fighter < kFighters; ++fighter) {
      for (int fire = 0; fire < kFires; ++fire) {
        EXPECT_LE(problem.steps(fighter, fires[fighter]), problem.steps(fighter, fire)) << seed;
      }
    }
  }
}

TEST(Claims, ComesNearerToTheBestAssignmentThanTheGreedyOne) {
  double claims = 0;
  double greedy = 0;
  for (int seed = 1; seed <= kProblems; ++seed) {
    const Problem problem(seed, {"policy=claims"});
    const double best = problem.optimum();
    claims += problem.worth(problem.outcome()) / best / kProblems;
    greedy += problem.worth(problem.sequential_greedy()) / best / kProblems;
  }
  EXPECT_GT(claims, 0.98);
  EXPECT_GT(claims, greedy);
}

}  // namespace
}  // namespace muster::fire::test
