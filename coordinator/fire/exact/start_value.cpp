#include "coordinator/fire/exact/start_value.h"

#include <algorithm>
#include <map>
#include <utility>

namespace muster::fire {
namespace {

using Intensities = std::vector<std::uint8_t>;
using StateValue = std::function<double(const Situation&)>;

/// What one step without fighters makes of the fires, with the chances. Without travel their order
/// does not matter, and sorting keeps the outcomes few.
std::map<Intensities, double> after_unfought_step(const Problem& problem,
                                                  const Intensities& fires) {
  std::map<Intensities, double> outcomes;
  outcomes.emplace(Intensities(), 1);
  for (const std::uint8_t intensity : fires) {
    const double grow = problem.law.change(intensity, 0).grow;
    for (const auto& [earlier, chance] : std::exchange(outcomes, {})) {
      for (const auto& [next, share] :
           {std::pair(intensity + 0, 1 - grow), {intensity + 1, grow}}) {
        if (share > 0) {
          Intensities longer = earlier;
          longer.insert(problem.travels() ? longer.end() : std::ranges::upper_bound(longer, next),
                        static_cast<std::uint8_t>(next));
          outcomes[longer] += chance * share;
        }
      }
    }
  }
  return outcomes;
}

/// The mean over fires whose intensities are independent, each drawn by these weights.
double mean_over_random(const Solution& solution, Situation start,
                        const std::vector<double>& weights, const StateValue& value) {
  double total = 0;
  double total_weight = 0;
  for (std::size_t number = 0; number < solution.configurations(); ++number) {
    const Situation state = solution.state(number);
    double weight = orderings(solution.problem(), state);
    for (const std::uint8_t intensity : state.intensities) {
      weight *= weights[intensity];
    }
    if (weight > 0) {
      start.intensities = state.intensities;
      total += weight * value(start);
      total_weight += weight;
    }
  }
  return total / total_weight;
}

}  // namespace

double orderings(const Problem& problem, const Situation& state) {
  double count = 1;
  for (std::size_t fire = 1, equal = 1; fire < state.fires() && !problem.travels(); ++fire) {
    equal = state.intensities[fire] == state.intensities[fire - 1] ? equal + 1 : 1;
    count = count * static_cast<double>(fire + 1) / static_cast<double>(equal);
  }
  return count;
}

double mean_over_starts(const Solution& solution, Situation start, Opening opening,
                        const StateValue& value) {
  const Law& law = solution.problem().law;
  std::vector<double> weights(law.levels() + 1, 1.0);
  weights[0] = 0;
  if (!opening.fires_first) {
    return opening.listed ? value(start) : mean_over_random(solution, start, weights, value);
  }
  double first_damage = 0;
  double later = 0;
  if (opening.listed) {
    for (const std::uint8_t intensity : start.intensities) {
      first_damage += law.damage(intensity);
    }
    for (const auto& [fires, chance] : after_unfought_step(solution.problem(), start.intensities)) {
      start.intensities = fires;
      later += chance * value(start);
    }
  } else {
    for (std::size_t intensity = 1; intensity <= law.levels(); ++intensity) {
      first_damage += law.damage(intensity) * static_cast<double>(start.fires()) /
                      static_cast<double>(law.levels());
      weights[intensity] += law.growth_chance(intensity - 1) - law.growth_chance(intensity);
    }
    later = mean_over_random(solution, start, weights, value);
  }
  return first_damage + law.discount() * later;
}

}  // namespace muster::fire
