#include "planning/transportation.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <numeric>

#include "model/random.h"
#include "tests/solver/lemon_oracle.h"

namespace muster::test {
namespace {

using Amounts = std::vector<std::uint32_t>;

/// Few distinct amounts and costs make ties and degenerate bases the rule.
TransportProblem random_problem(std::uint32_t seed, std::uint32_t most_nodes) {
  Random random(seed, purpose("transportation"));
  const std::uint32_t amounts = std::array{2, 3, 6, 1000}[random.below(4)];
  const std::uint32_t prices = std::array{1, 2, 5, 30, 2'000'000'000}[random.below(5)];
  TransportProblem problem{Amounts(1 + random.below(most_nodes)),
                           Amounts(1 + random.below(most_nodes))};
  std::ranges::generate(problem.supply, [&] { return random.below(amounts); });
  std::ranges::generate(problem.demand, [&] { return random.below(amounts); });
  const bool balanced = random.chance(0.5);
  if (balanced) {
    std::ranges::fill(problem.demand, 0);
    for (int unit = std::reduce(problem.supply.begin(), problem.supply.end()); unit > 0; --unit) {
      ++problem.demand[random.below(problem.demand.size())];
    }
  }
  problem.costs.resize(problem.supply.size() * problem.demand.size());
  // With negative costs and no balance, LEMON would ship more than it has to.
  const std::uint32_t rebate = balanced ? prices / 3 : 0;
  std::ranges::generate(problem.costs, [&] { return random.below(prices) - rebate; });
  return problem;
}

void expect_plan_fits(const TransportPlan& plan, TransportProblem problem) {
  std::int64_t cost = 0;
  for (const auto [source, sink, amount] : plan.shipments) {
    ASSERT_GT(amount, 0U);
    ASSERT_LE(amount, std::min(problem.supply.at(source), problem.demand.at(sink)));
    problem.supply[source] -= amount;
    problem.demand[sink] -= amount;
    cost += std::int64_t{amount} * problem.costs[source * problem.demand.size() + sink];
  }
  EXPECT_EQ(cost, plan.cost);
  EXPECT_TRUE(std::ranges::max(problem.supply) == 0 || std::ranges::max(problem.demand) == 0);
}

TEST(Transportation, AgreesWithLemon) {
  Transportation solver;
  for (std::uint32_t seed = 0; seed < 4000; ++seed) {
    SCOPED_TRACE(seed);
    const TransportProblem problem = random_problem(seed, seed % 40 == 0  ? 130
                                                          : seed % 8 == 0 ? 45
                                                                          : 9);
    const TransportPlan& plan = solver.solve(problem.supply, problem.demand, problem.costs);
    ASSERT_EQ(plan.cost, LemonOracle<std::int64_t>(problem).solve(problem));
    expect_plan_fits(plan, problem);
  }
}

TEST(Transportation, BreaksTiesAlikeOnEveryInstructionSet) {
  const auto plans = [] {
    Amounts numbers;
    Transportation solver;
    for (std::uint32_t seed = 0; seed < 60; ++seed) {
      const auto [supply, demand, costs] = random_problem(seed, 50);
      for (const auto [source, sink, amount] : solver.solve(supply, demand, costs).shipments) {
        numbers.insert(numbers.end(), {source, sink, amount});
      }
    }
    return numbers;
  };
  const Amounts expected = plans();
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(plans(), expected) << target;
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Transportation, ShipsNothingInEmptyProblems) {
  Transportation solver;
  EXPECT_TRUE(solver.solve({}, {}, {}).shipments.empty());
  EXPECT_TRUE(solver.solve(Amounts{3}, {}, {}).shipments.empty());
  EXPECT_TRUE(solver.solve({}, Amounts{3}, {}).shipments.empty());
  EXPECT_EQ(solver.solve(Amounts{0}, Amounts{0, 0}, std::array{4, 5}).cost, 0);
}

// Every basis of an assignment is degenerate, so a method that stops at a cycle without flow fails.
TEST(Transportation, FindsTheBestOfAllAssignments) {
  const Amounts ones(5, 1);
  std::array<std::int32_t, 25> costs{};
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    Random random(seed, purpose("assignment"));
    std::ranges::generate(costs, [&] { return random.below(20); });
    std::array sinks{0, 1, 2, 3, 4};
    int best = 100;
    do {
      int cost = 0;
      for (std::size_t source = 0; source < sinks.size(); ++source) {
        cost += costs[source * sinks.size() + sinks[source]];
      }
      best = std::min(best, cost);
    } while (std::ranges::next_permutation(sinks).found);
    ASSERT_EQ(Transportation().solve(ones, ones, costs).cost, best) << seed;
  }
}

}  // namespace
}  // namespace muster::test
