// Times the stepping-stone method beside LEMON's network simplex, for solver_bench.py.
// LEMON gets 32-bit numbers, a static graph and a solver that are built before the clock starts,
// and whichever of its pivot rules is the fastest on each set of problems.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <functional>
#include <stdexcept>

#include "base/value.h"
#include "model/random.h"
#include "planning/transportation.h"
#include "tests/solver/lemon_oracle.h"

namespace muster {
namespace {

using test::TransportProblem;
using Lemon = test::LemonOracle<int>;
using Solver = std::function<std::int64_t(const TransportProblem&)>;

struct Family {
  const char* name;
  std::uint32_t mean_amount;
  bool on_grid;  ///< Manhattan distances, or else independent costs.
};

TransportProblem draw(const Family& family, std::uint32_t side, Random& random) {
  TransportProblem problem{std::vector(side, 1U), std::vector(side, 1U)};
  for (std::uint32_t unit = side; unit < side * family.mean_amount; ++unit) {
    ++problem.supply[random.below(side)];
    ++problem.demand[random.below(side)];
  }
  std::vector<int> coordinates(4 * side);
  std::ranges::generate(coordinates, [&] { return random.below(std::max(side, 15U)); });
  for (std::size_t source = 0; source < side; ++source) {
    for (std::size_t sink = 0; sink < side; ++sink) {
      const int* from = &coordinates[4 * source];
      const int* to = &coordinates[4 * sink + 2];
      problem.costs.push_back(family.on_grid ? std::abs(from[0] - to[0]) + std::abs(from[1] - to[1])
                                             : random.below(1000));
    }
  }
  return problem;
}

/// Each solver's median of five interleaved rounds, in microseconds of processor time per problem.
std::vector<double> race(const std::vector<Solver>& solvers,
                         const std::vector<TransportProblem>& problems) {
  std::vector<std::array<double, 5>> times(solvers.size());
  std::vector<std::vector<std::int64_t>> costs(solvers.size(),
                                               std::vector<std::int64_t>(problems.size()));
  for (std::size_t round = 0; round < times[0].size(); ++round) {
    for (std::size_t solver = 0; solver < solvers.size(); ++solver) {
      const std::clock_t start = std::clock();
      std::ranges::transform(problems, costs[solver].begin(), solvers[solver]);
      times[solver][round] = 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC /
                             static_cast<double>(problems.size());
      if (costs[solver] != costs[0]) {
        throw std::logic_error("the solvers disagree");
      }
    }
  }
  std::vector<double> medians;
  for (auto& rounds : times) {
    std::ranges::sort(rounds);
    medians.push_back(rounds[rounds.size() / 2]);
  }
  return medians;
}

Value measure(const Family& family, std::uint32_t side) {
  Random random(side, purpose(family.name));
  std::vector<TransportProblem> problems(4 + 100'000 / (side * side + 20));
  std::ranges::generate(problems, [&] { return draw(family, side, random); });
  Transportation ours;
  Lemon lemon(problems[0]);
  std::vector<Solver> solvers{
      [&](const TransportProblem& p) { return ours.solve(p.supply, p.demand, p.costs).cost; }};
  for (const auto rule : {Lemon::Simplex::BLOCK_SEARCH, Lemon::Simplex::FIRST_ELIGIBLE,
                          Lemon::Simplex::CANDIDATE_LIST, Lemon::Simplex::ALTERING_LIST}) {
    solvers.emplace_back([&, rule](const TransportProblem& p) { return lemon.solve(p, rule); });
  }
  const std::vector<double> times = race(solvers, problems);
  return Value::Table{{"family", family.name},
                      {"side", side},
                      {"muster_us", times[0]},
                      {"lemon_us", *std::min_element(times.begin() + 1, times.end())}};
}

}  // namespace
}  // namespace muster

int main() try {
  using namespace muster;
  Value::List rows;
  for (const Family& family :
       {Family{"fighters on a grid", 2, true}, Family{"assignment", 1, false},
        Family{"large amounts", 50, false}}) {
    for (const std::uint32_t side : {4, 10, 20, 30, 300}) {
      rows.push_back(measure(family, side));
    }
  }
  fmt::print("{}\n", to_json(rows));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
