#include "tests/solver/plain_mdp.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace muster::test {
namespace {

/// Every list of digits below `base`, with the first digit changing slowest.
std::vector<std::vector<std::uint32_t>> all_lists(std::size_t length, std::size_t base) {
  std::vector<std::vector<std::uint32_t>> lists(1);
  for (std::size_t place = 0; place < length; ++place) {
    for (const auto& list : std::exchange(lists, {})) {
      for (std::uint32_t digit = 0; digit < base; ++digit) {
        lists.emplace_back(list).push_back(digit);
      }
    }
  }
  return lists;
}

std::vector<std::size_t> fire_of_each_fighter(const fire::Allocation& allocation) {
  std::vector<std::size_t> fires;
  for (std::size_t fire = 0; fire < allocation.size(); ++fire) {
    fires.insert(fires.end(), allocation[fire], fire);
  }
  return fires;
}

double fare(const fire::Problem& problem, const fire::Allocation& from,
            const fire::Allocation& to) {
  const std::vector<std::size_t> origins = fire_of_each_fighter(from);
  std::vector<std::size_t> targets = fire_of_each_fighter(to);
  int shortest = std::numeric_limits<int>::max();
  do {
    int cells = 0;
    for (std::size_t fighter = 0; fighter < origins.size(); ++fighter) {
      cells += manhattan(problem.places[origins[fighter]], problem.places[targets[fighter]]);
    }
    shortest = std::min(shortest, cells);
  } while (std::ranges::next_permutation(targets).found);
  return problem.travel_cost * shortest;
}

}  // namespace

PlainMdp::PlainMdp(const fire::Problem& problem) : problem_(problem) {
  for (const auto& list : all_lists(problem.fires, problem.fighters + 1)) {
    if (std::reduce(list.begin(), list.end()) == problem.fighters) {
      actions_.push_back(list);
    }
  }
  placements_ = problem.travels() ? actions_.size() : 1;
  for (std::size_t from = 0; from < placements_; ++from) {
    fares_.emplace_back();
    for (const fire::Allocation& to : actions_) {
      fares_[from].push_back(problem.travels() ? fare(problem, actions_[from], to) : 0);
    }
  }
  for (const auto& list : all_lists(problem.fires, problem.law.levels() + 1)) {
    const std::vector<std::uint8_t> intensities(list.begin(), list.end());
    damages_.push_back(0);
    for (const std::uint8_t intensity : intensities) {
      damages_.back() += problem.law.damage(intensity);
    }
    successors_.emplace_back();
    for (const fire::Allocation& action : actions_) {
      successors_.back().push_back(successors(intensities, action));
    }
    for (std::size_t placement = 0; placement < placements_; ++placement) {
      states_.push_back({intensities});
      for (std::size_t fire = 0; fire < problem.fires; ++fire) {
        states_.back().posts.push_back({problem.places[fire], actions_[placement][fire]});
      }
    }
  }
}

PlainMdp::Successors PlainMdp::successors(const std::vector<std::uint8_t>& intensities,
                                          const fire::Allocation& action) const {
  const fire::Law& law = problem_.law;
  Successors all{{0, 1.0}};
  for (std::size_t fire = 0; fire < intensities.size(); ++fire) {
    const std::size_t now = intensities[fire];
    const double drop = law.drop_chance(now, action[fire]);
    const double grow = (1 - drop) * law.growth_chance(now);
    for (const auto& [number, chance] : std::exchange(all, {})) {
      for (const auto& [next, odds] :
           {std::pair(now - 1, drop), {now, (1 - drop) - grow}, {now + 1, grow}}) {
        if (odds > 0) {
          all.emplace_back(number * (law.levels() + 1) + next, chance * odds);
        }
      }
    }
  }
  return all;
}

std::size_t PlainMdp::number_of(const fire::Allocation& action) const {
  return std::ranges::find(actions_, action) - actions_.begin();
}

double PlainMdp::worth(std::size_t state, std::size_t action, const Values& values) const {
  const std::size_t configuration = state / placements_;
  if (configuration == 0) {
    return 0;  // The trial is over.
  }
  double later = 0;
  for (const auto& [next, chance] : successors_[configuration].at(action)) {
    later += chance * values[next * placements_ + action % placements_];
  }
  return damages_[configuration] + fares_[state % placements_][action] +
         problem_.law.discount() * later;
}

double PlainMdp::worth(std::size_t state, const fire::Allocation& action,
                       const Values& values) const {
  return worth(state, number_of(action), values);
}

PlainMdp::Values PlainMdp::evaluate(const std::vector<std::size_t>& chosen, Values values) const {
  for (double change = 1; change > 5e-11;) {
    change = 0;
    for (std::size_t state = 0; state < values.size(); ++state) {
      const double old = std::exchange(values[state], worth(state, chosen[state], values));
      change = std::max(change, std::abs(values[state] - old));
    }
  }
  return values;
}

/// Ends when no action is better than a state's value by more than 1e-10.
PlainMdp::Values PlainMdp::optimal_values() const {
  std::vector<std::size_t> chosen(states_.size());
  Values values(states_.size());
  for (bool improved = true; std::exchange(improved, false);) {
    values = evaluate(chosen, std::move(values));
    for (std::size_t state = 0; state < values.size(); ++state) {
      double best = values[state] - 1e-10;
      for (std::size_t action = 0; action < actions_.size(); ++action) {
        if (const double value = worth(state, action, values); value < best) {
          best = value;
          chosen[state] = action;
          improved = true;
        }
      }
    }
  }
  return values;
}

PlainMdp::Values PlainMdp::values_of(const fire::Allocator& policy) const {
  std::vector<std::size_t> chosen;
  chosen.reserve(states_.size());
  for (const fire::Situation& state : states_) {
    chosen.push_back(number_of(policy(state)));
  }
  return evaluate(chosen, Values(states_.size()));
}

}  // namespace muster::test
