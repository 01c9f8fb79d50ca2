#include "launch/fire/facts.h"

#include <algorithm>
#include <cmath>

#include "agent/fire/boltzmann.h"
#include "base/described.h"
#include "launch/fire/solve.h"
#include "model/fire/views.h"
#include "model/scenario/scenario.h"
#include "results/statistics/statistics.h"

namespace muster::fire {
namespace {

/// Each fire's intensity and crew, sorted, so that equal fires may swap their crews.
using Crews = std::vector<std::pair<std::int64_t, std::int64_t>>;

using Counts = std::vector<std::int64_t>;

/// The parts of `muster solve --compare`'s result that the facts need.
struct DifferingState {
  Counts intensities;
  Counts optimal;
  Counts assignment;  ///< The compared policy's.
};
BOOST_DESCRIBE_STRUCT(DifferingState, (), (intensities, optimal, assignment))

struct Compared {
  Value assignment;
  Value differing_ordered;
  std::vector<DifferingState> differences;
};
BOOST_DESCRIBE_STRUCT(Compared, (), (assignment, differing_ordered, differences))

struct Solved {
  Value assignment;
  Compared compare;
};
BOOST_DESCRIBE_STRUCT(Solved, (), (assignment, compare))

Crews crews_in(const DifferingState& state, const Counts& assignment) {
  Crews crews;
  for (const std::int64_t crew : assignment) {
    crews.emplace_back(state.intensities[crews.size()], crew);
  }
  std::ranges::sort(crews);
  return crews;
}

std::int64_t fires_fought(const Crews& crews) {
  return std::ranges::count_if(crews, [](const auto& fire) { return fire.second > 0; });
}

void describe_differences(const std::vector<DifferingState>& states, Value& facts) {
  std::int64_t most_moved = 0;
  Moments intensity;
  Moments more_fires;
  for (const DifferingState& state : states) {
    const Crews optimal = crews_in(state, state.optimal);
    const Crews approx = crews_in(state, state.assignment);
    std::int64_t moved = 0;
    for (std::size_t fire = 0; fire < optimal.size(); ++fire) {
      moved += std::max<std::int64_t>(optimal[fire].second - approx[fire].second, 0);
      intensity.add(static_cast<double>(optimal[fire].first));
    }
    most_moved = std::max(most_moved, moved);
    more_fires.add(static_cast<double>(fires_fought(approx) - fires_fought(optimal)));
  }
  facts["most_fighters_moved"] = most_moved;
  facts["differing_intensity"] = intensity.mean();
  facts["more_fires_fought"] = more_fires.mean();
}

Value allocations(const Registry& registry, const Settings& written) {
  const auto solved =
      from_value<Solved>(solve({registry, written}, {.compare = "approx", .listed = SIZE_MAX}));
  Value facts = Value::Table{{"optimal", solved.assignment},
                             {"approx", solved.compare.assignment},
                             {"differing_states", solved.compare.differing_ordered}};
  describe_differences(solved.compare.differences, facts);
  return facts;
}

/// Counts the policy's own draws, which gives three digits.
Value chances(const Registry& registry, const Settings& written) {
  constexpr int kDraws = 1'000'000;
  const Scenario scenario(registry, written);
  if (!scenario.settings.has("fire.intensities") || !scenario.settings.has("fire.c1")) {
    scenario.settings.reject("policy", "chances need fire.intensities, and a policy with fire.c1");
  }
  std::vector<float> row;
  scenario.rules.make_world(scenario.trial_key(0))->describe(row);
  const State state(row);
  const Boltzmann boltzmann(scenario.settings, Physics(scenario.settings));
  const auto fire = [&](std::size_t number) { return state.fire(number); };
  Random random(scenario.trial_key(0), purpose("chances"));
  std::vector<double> shares(state.fires());
  for (int draw = 0; draw < kDraws; ++draw) {
    const std::optional<Cell> drawn = boltzmann.draw(state.origin(0), state.fires(), fire, random);
    for (std::size_t number = 0; number < shares.size(); ++number) {
      shares[number] += drawn == fire(number).cell ? 1 : 0;
    }
  }
  for (double& share : shares) {
    share = std::round(1000 * share / kDraws) / 1000;
  }
  return Value::Table{{"chances", Value::list_of(shares)}};
}

}  // namespace

std::map<std::string, FactFinder> fact_finders() {
  return {{"allocations", allocations}, {"chances", chances}};
}

}  // namespace muster::fire
