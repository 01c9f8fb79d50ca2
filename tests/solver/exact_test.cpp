#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <numeric>

#include "base/error.h"
#include "coordinator/fire/exact/solution.h"
#include "model/random.h"
#include "planning/fire/approximation.h"
#include "planning/fire/reassignment.h"
#include "tests/solver/plain_mdp.h"
#include "tests/support/scenarios.h"

namespace muster::fire {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const std::vector<Cell> kPlaces{{3, 3}, {13, 11}, {13, 14}, {9, 14}, {0, 8}, {6, 1}};

Law law_of(const std::vector<std::string>& overrides = {}) {
  return Law(test::scenario_of("fire", overrides).settings);
}

/// Nothing about it is orderly: a fiercer fire may do less damage, and chances may be 0 or 1.
Law odd_law(Random& random, std::size_t levels) {
  const auto chance = [&] { return std::clamp(random.uniform(-0.1, 1.1), 0.0, 1.0); };
  Settings settings;
  for (const std::string key : {"fire.ceiling", "fire.falloff", "fire.growth", "fire.damage"}) {
    std::vector<double> list(levels);
    std::ranges::generate(list, [&] { return chance() * (key == "fire.damage" ? 5 : 1); });
    settings.set(key, Value::list_of(list));
  }
  settings.set("fire.discount", std::array{0.0, 0.5, 0.8, 0.9, 0.9, 0.95}[random.below(6)]);
  return Law(settings);
}

Problem problem_with(const Law& law, std::size_t fires, std::size_t fighters, double travel_cost) {
  return {law, fires, fighters, travel_cost, {kPlaces.begin(), kPlaces.begin() + fires}};
}

void expect_agreement_with_plain_iteration(const Problem& problem) {
  SCOPED_TRACE(problem.fingerprint());
  const test::PlainMdp plain(problem);
  const std::vector<double> values = plain.optimal_values();
  const auto solution = solve_exactly(problem, {.threads = 1});
  const double bound = solution->error_bound() + 2e-9;
  ASSERT_LE(solution->error_bound(), 1e-6);
  for (std::size_t state = 0; state < values.size(); ++state) {
    const Situation& situation = plain.states()[state];
    ASSERT_NEAR(solution->value(situation), values[state], bound);
    ASSERT_NEAR(plain.worth(state, solution->allocate(situation), values), values[state],
                2 * bound);
  }
}

TEST(ExactSolver, AgreesWithPlainIterationOnTheBuiltInLaws) {
  for (const char* law : {"fire.law=fitted", "fire.law=stubborn"}) {
    expect_agreement_with_plain_iteration(problem_with(law_of({law}), 4, 5, 0));
    expect_agreement_with_plain_iteration(problem_with(law_of({law}), 3, 4, 0.1));
  }
  expect_agreement_with_plain_iteration(problem_with(law_of(), 4, 2, 0.03));
}

TEST(ExactSolver, AgreesWithPlainIterationOnOddLaws) {
  for (std::uint32_t seed = 0; seed < 150; ++seed) {
    Random random(seed, purpose("odd law"));
    const std::size_t fires = 1 + random.below(5);
    const Law law = odd_law(random, 1 + random.below(std::array{9, 6, 4, 3, 2}[fires - 1]));
    const bool travels = seed % 3 == 0;
    const std::size_t fighters = 1 + random.below(travels ? 6 - fires : 5);
    const double travel_cost = travels ? std::array{0.01, 0.2, 5.0}[random.below(3)] : 0;
    expect_agreement_with_plain_iteration(problem_with(law, fires, fighters, travel_cost));
  }
}

TEST(ExactSolver, SetsAsideFightersWhoCannotChangeAChance) {
  expect_agreement_with_plain_iteration(problem_with(law_of(), 2, 60, 0));
  expect_agreement_with_plain_iteration(problem_with(law_of({"fire.falloff=0"}), 3, 5, 0));
  const auto solution = solve_exactly(problem_with(law_of(), 3, 100'000, 0));
  const Allocation allocation = solution->allocate(solution->state(solution->states() - 1));
  EXPECT_EQ(std::reduce(allocation.begin(), allocation.end()), 100'000U);
}

TEST(ExactSolver, AppraisesAPolicyAsPlainIterationDoes) {
  for (const double travel_cost : {0.0, 0.2}) {
    const Problem problem = problem_with(law_of({"fire.law=stubborn"}), 3, 4, travel_cost);
    const Allocator policy = approximation(problem.law, problem.fighters, travel_cost);
    const test::PlainMdp plain(problem);
    const std::vector<double> values = plain.values_of(policy);
    const std::vector<double> optimal = plain.optimal_values();
    const auto solution = solve_exactly(problem);
    const Appraisal appraisal = solution->appraise(policy, {});
    double largest_loss = 0;
    for (std::size_t state = 0; state < values.size(); ++state) {
      const Situation& situation = plain.states()[state];
      ASSERT_NEAR(appraisal.value(situation), values[state], appraisal.error_bound + 2e-9);
      largest_loss =
          std::max(largest_loss, plain.worth(state, policy(situation), optimal) - optimal[state]);
    }
    EXPECT_GT(largest_loss, 0.1);
    EXPECT_NEAR(std::ranges::max(appraisal.losses), largest_loss, 2e-6);
  }
}

TEST(ExactSolver, KeepsToALooseTolerance) {
  for (const double travel_cost : {0.0, 0.1}) {
    const Problem problem = problem_with(law_of({"fire.law=stubborn"}), 4, 3, travel_cost);
    const auto fine = solve_exactly(problem, {.tolerance = 1e-9});
    const auto coarse = solve_exactly(problem, {.tolerance = 0.5});
    EXPECT_LE(fine->error_bound(), 1e-9);
    EXPECT_LE(coarse->error_bound(), 0.5);
    for (std::size_t number = 0; number < fine->configurations(); ++number) {
      const Situation state = fine->state(number);
      ASSERT_NEAR(coarse->value(state), fine->value(state), coarse->error_bound());
    }
  }
}

TEST(ExactSolver, StopsAndSaysSoWhereRoundingForbidsTheTolerance) {
  for (const double travel_cost : {0.0, 0.1}) {
    const auto solution =
        solve_exactly(problem_with(law_of(), 3, 3, travel_cost), {.tolerance = 1e-300});
    EXPECT_GT(solution->error_bound(), 1e-14);
    EXPECT_LT(solution->error_bound(), 1e-9);
  }
}

TEST(ExactSolver, GivesTheSameBytesOnEveryInstructionSetAndThreadCount) {
  const Law law = law_of({"fire.law=stubborn"});
  for (const Problem& problem : {Problem{law, 8, 9}, problem_with(law, 4, 2, 0.1)}) {
    const std::string expected = solve_exactly(problem, {.threads = 1})->save();
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_TRUE(solve_exactly(problem, {.threads = 3})->save() == expected) << target;
    }
    hwy::SetSupportedTargetsForTest(0);
  }
  const Problem large = problem_with(law, 5, 4, 0.1);
  EXPECT_TRUE(solve_exactly(large, {.tolerance = 10, .threads = 1})->save() ==
              solve_exactly(large, {.tolerance = 10, .threads = 2})->save());
}

TEST(ExactSolver, DirectsFightersWhoAreAtNoFire) {
  const auto solution = solve_exactly(problem_with(law_of(), 3, 3, 0.3));
  Situation situation = solution->state(0);
  situation.intensities = {2, 4, 1};
  situation.posts[0].fighters = 1;
  situation.posts.insert(situation.posts.end(), {{{2, 9}, 1}, {{12, 0}, 1}});
  // Going by way of a placement is never cheaper, and is free by way of the best one.
  double best = 1e9;
  for (std::size_t first = 0; first < solution->states(); first += solution->configurations()) {
    Situation arrived = solution->state(first);
    arrived.intensities = situation.intensities;
    Allocation crews;
    std::ranges::transform(arrived.posts, std::back_inserter(crews), &Post::fighters);
    const auto cells = static_cast<double>(Reassignment().shortest(situation, crews).cost);
    best = std::min(best, 0.3 * cells + solution->value(arrived));
  }
  EXPECT_NEAR(solution->value(situation), best, 1e-9);
}

TEST(ExactSolver, LoadsOnlyItsOwnSolution) {
  for (const double travel_cost : {0.0, 0.1}) {
    const Problem problem = problem_with(law_of(), 3, 4, travel_cost);
    const std::string saved = solve_exactly(problem)->save();
    const auto loaded = load_solution(problem, saved);
    EXPECT_EQ(loaded->sweeps(), 0U);
    EXPECT_TRUE(loaded->save() == saved);
    EXPECT_THAT(
        [&] { load_solution(problem, std::string_view(saved).substr(0, saved.size() - 1)); },
        ThrowsMessage<InputError>(HasSubstr("damaged")));
    for (const Problem& other :
         {problem_with(law_of(), 2, 4, travel_cost), problem_with(law_of(), 3, 5, travel_cost),
          problem_with(law_of(), 3, 4, travel_cost + 1e-9),
          problem_with(law_of({"fire.discount=0.91"}), 3, 4, travel_cost)}) {
      EXPECT_THAT([&] { load_solution(other, saved); },
                  ThrowsMessage<InputError>(HasSubstr("another model")));
    }
  }
}

}  // namespace
}  // namespace muster::fire
