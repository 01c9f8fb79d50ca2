#include "coordinator/fire/exact/travel_solution.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/machine.h"
#include "planning/fire/reassignment.h"

namespace muster::fire {
namespace {

constexpr std::size_t kStatesWorthAThread = 200'000;

/// Calls `sweep`, which returns its largest change, until the error is within the tolerance or
/// rounding stops it. The sweeps start from zeros. Returns the error's bound.
template <class Sweep>
double converge(const Problem& problem, const SolveOptions& options, const Sweep& sweep) {
  const double discount = problem.law.discount();
  double largest_value = 0;
  for (double first_bound = 0;;) {
    const double change = sweep();
    largest_value += change;
    const double rounding = problem.rounding(largest_value);
    const double bound = (discount * change + rounding) / (1 - discount);
    if (bound <= options.tolerance || change <= rounding) {
      return bound;
    }
    first_bound = std::max(first_bound, bound);
    options.report(std::log(first_bound / bound) / std::log(first_bound / options.tolerance));
  }
}

/// A policy's action in one state.
struct Step {
  std::uint32_t placement = 0;
  std::uint32_t cells = 0;
};

Step step_of(const TravelModel& model, const Allocator& policy, const Situation& situation,
             Reassignment& reassignment) {
  const Allocation allocation = policy(situation);
  return {static_cast<std::uint32_t>(model.placement_of(allocation)),
          static_cast<std::uint32_t>(reassignment.shortest(situation, allocation).cost)};
}

/// For each fire, the distance from the nearest fighter who is not at it.
std::vector<int> shortest_trips(const Situation& situation) {
  std::vector<int> trips(situation.fires(), std::numeric_limits<int>::max());
  for (std::size_t fire = 0; fire < trips.size(); ++fire) {
    for (std::size_t post = 0; post < situation.posts.size(); ++post) {
      if (post != fire && situation.posts[post].fighters > 0) {
        trips[fire] = std::min(trips[fire],
                               manhattan(situation.posts[post].cell, situation.posts[fire].cell));
      }
    }
  }
  return trips;
}

}  // namespace

Footprint TravelSolution::footprint(const Problem& problem, std::size_t threads) {
  const auto fires = static_cast<double>(problem.fires);
  const double configurations = std::pow(static_cast<double>(problem.law.levels() + 1), fires);
  const double placements = Multisets::how_many(problem.fires, problem.fighters);
  const double table = placements * (configurations + kernels::kBlock) * sizeof(double);
  const double moves = fires * fires * Multisets::how_many(problem.fires, problem.fighters - 1) *
                       sizeof(kernels::Move);
  const double kept = table + moves + configurations * sizeof(double) +
                      Multisets::bytes_needed(problem.fires, problem.fighters);
  const double scratch = static_cast<double>(threads) * sizeof(double) *
                         std::max(4 * configurations, placements * kernels::kBlock);
  return {placements * configurations, kept, kept + table + scratch, 3 * table};
}

void TravelSolution::compute(const SolveOptions& options) {
  const std::size_t threads = options.threads_for(states(), kStatesWorthAThread);
  Numbers values = model_.blank_table();
  error_bound_ = converge(problem_, options, [&] {
    ++sweeps_;
    model_.work_in_place(values, threads, settled_);
    return model_.move_first(settled_, threads, values);
  });
}

/// Prices a placement only if a lower bound on its fare leaves it a chance.
TravelSolution::Choice TravelSolution::choose(const Situation& situation) const {
  const double* settled = &settled_[model_.configuration_of(situation.intensities)];
  const std::vector<int> trips = shortest_trips(situation);
  std::vector<double> bounds(model_.placements());
  for (std::size_t placement = 0; placement < bounds.size(); ++placement) {
    std::int64_t cells = 0;
    for (std::size_t fire = 0; fire < trips.size(); ++fire) {
      const std::int64_t lacking =
          std::int64_t{model_.crews(placement)[fire]} - situation.posts[fire].fighters;
      cells += std::max<std::int64_t>(lacking, 0) * trips[fire];
    }
    bounds[placement] =
        settled[placement * model_.stride()] + problem_.travel_cost * static_cast<double>(cells);
  }
  Reassignment reassignment;
  Choice best{.value = std::numeric_limits<double>::infinity()};
  const auto consider = [&](std::size_t placement) {
    const auto cells =
        static_cast<double>(reassignment.shortest(situation, model_.crews(placement)).cost);
    const double value = settled[placement * model_.stride()] + problem_.travel_cost * cells;
    best = value < best.value ? Choice{placement, value} : best;
  };
  consider(std::ranges::min_element(bounds) - bounds.begin());
  for (std::size_t placement = 0; placement < bounds.size(); ++placement) {
    if (bounds[placement] < best.value) {
      consider(placement);
    }
  }
  return best;
}

Allocation TravelSolution::allocate(const Situation& situation) const {
  const std::span<const std::uint32_t> crews = model_.crews(choose(situation).placement);
  return {crews.begin(), crews.end()};
}

Appraisal TravelSolution::appraise(const Allocator& policy, const SolveOptions& options) const {
  const std::size_t threads = options.threads_for(states(), kStatesWorthAThread);
  std::vector<Step> steps(states());
  parallel_for(model_.placements(), threads, [&](std::size_t placement) {
    Reassignment reassignment;
    Situation situation = state(placement * configurations());
    for (std::size_t configuration = 0; configuration < configurations(); ++configuration) {
      situation.intensities = model_.intensities(configuration);
      steps[placement * configurations() + configuration] =
          step_of(model_, policy, situation, reassignment);
    }
  });
  const auto worth = [this](const Numbers& settled, Step step, std::size_t configuration) {
    return settled[step.placement * model_.stride() + configuration] +
           problem_.travel_cost * step.cells;
  };
  // Calls `visit` with each state's entry in `values` and the worth of the policy's step there.
  const auto follow = [&](const Numbers& settled, Numbers& values, const auto& visit) {
    const Step* step = steps.data();
    for (std::size_t placement = 0; placement < model_.placements(); ++placement) {
      for (std::size_t configuration = 0; configuration < configurations(); ++configuration) {
        visit(values[placement * model_.stride() + configuration],
              worth(settled, *step++, configuration));
      }
    }
  };

  Appraisal appraisal;
  Numbers values = model_.blank_table();
  const auto settled = std::make_shared<Numbers>(model_.blank_table());
  appraisal.error_bound = converge(problem_, options, [&] {
    double change = 0;
    model_.work_in_place(values, threads, *settled);
    follow(*settled, values, [&](double& value, double fresh) {
      change = std::max(change, std::abs(fresh - value));
      value = fresh;
    });
    return change;
  });
  model_.move_first(settled_, threads, values);
  appraisal.losses.reserve(states());
  follow(settled_, values,
         [&](double best, double chosen) { appraisal.losses.push_back(chosen - best); });
  appraisal.value = [this, &policy, worth, settled](const Situation& situation) {
    Reassignment reassignment;
    return worth(*settled, step_of(model_, policy, situation, reassignment),
                 model_.configuration_of(situation.intensities));
  };
  return appraisal;
}

Situation TravelSolution::state(std::size_t number) const {
  Situation situation{model_.intensities(number % configurations())};
  for (std::size_t fire = 0; fire < problem_.fires; ++fire) {
    situation.posts.push_back(
        {problem_.places[fire], model_.crews(number / configurations())[fire]});
  }
  return situation;
}

void TravelSolution::write_tables(std::string& bytes) const {
  for (std::size_t placement = 0; placement < model_.placements(); ++placement) {
    put_all(bytes, std::span(&settled_[placement * model_.stride()], configurations()));
  }
}

bool TravelSolution::read_tables(ByteReader& reader) {
  for (std::size_t placement = 0; placement < model_.placements(); ++placement) {
    const std::vector<double> row = reader.get_all<double>();
    if (row.size() != configurations()) {
      return false;
    }
    std::ranges::copy(row, &settled_[placement * model_.stride()]);
  }
  return true;
}

}  // namespace muster::fire
