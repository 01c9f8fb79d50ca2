#include "coordinator/fire/value_fit.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "coordinator/fire/exact/multisets.h"
#include "coordinator/fire/exact/solution.h"
#include "planning/fire/bids.h"
#include "planning/fire/utility.h"
#include "planning/least_squares.h"

namespace muster::fire {
namespace {

constexpr std::size_t kTrainingFires = 6;
constexpr double kMostTrainingStates = 500;
constexpr std::array<std::size_t, 8> kTrainingTeams{1, 2, 3, 4, 6, 9, 12, 24};

/// For each intensity, how many fires have it. It may be an expectation.
using Tally = std::vector<double>;

/// The terms of a cubic in the shares that a few bands of intensities have of all burning fires and
/// fighters. Shares mean the same at any size, which lets small problems stand for large ones.
constexpr std::size_t kBands = 4;
constexpr std::size_t kTerms = 35;
using Terms = std::array<double, kTerms>;

Terms terms_of(const Tally& tally, std::size_t fighters) {
  const std::size_t levels = tally.size() - 1;
  const double everything =
      std::accumulate(tally.begin() + 1, tally.end(), static_cast<double>(fighters));
  std::array<double, kBands + 1> shares{};
  for (std::size_t intensity = 1; intensity <= levels; ++intensity) {
    shares[(intensity - 1) * kBands / levels] += tally[intensity] / everything;
  }
  shares.back() = static_cast<double>(fighters) / everything;
  Terms terms{};
  double* term = terms.data();
  for (std::size_t a = 0; a < shares.size(); ++a) {
    for (std::size_t b = a; b < shares.size(); ++b) {
      for (std::size_t c = b; c < shares.size(); ++c) {
        *term++ = shares[a] * shares[b] * shares[c];
      }
    }
  }
  return terms;
}

/// The optimal value as a sum over the fires: each adds a cubic that belongs to its intensity.
class ValueModel {
 public:
  explicit ValueModel(const Law& law) {
    LeastSquares fit(law.levels() * kTerms);
    std::size_t fires = kTrainingFires;
    while (Multisets::how_many(law.levels() + 1, fires) > kMostTrainingStates) {
      --fires;
    }
    for (const std::size_t team : kTrainingTeams) {
      learn(*solve_exactly({law, fires, team}, {.tolerance = 1e-4, .threads = 1}), fit);
    }
    coefficients_ = fit.solve(1e-7);
  }

  double value(const Tally& tally, std::size_t fighters) const {
    const Terms terms = terms_of(tally, fighters);
    double value = 0;
    for (std::size_t intensity = 1; intensity < tally.size(); ++intensity) {
      value += tally[intensity] * std::inner_product(terms.begin(), terms.end(),
                                                     &coefficients_[(intensity - 1) * kTerms], 0.0);
    }
    return value;
  }

 private:
  static void learn(const Solution& solution, LeastSquares& fit) {
    const Problem& problem = solution.problem();
    for (std::size_t number = 0; number < solution.states(); ++number) {
      const Situation state = solution.state(number);
      Tally tally(problem.law.levels() + 1);
      for (const std::uint8_t intensity : state.intensities) {
        ++tally[intensity];
      }
      const Terms terms = terms_of(tally, problem.fighters);
      std::vector<double> features;
      for (std::size_t intensity = 1; intensity < tally.size(); ++intensity) {
        for (const double term : terms) {
          features.push_back(tally[intensity] * term);
        }
      }
      fit.add(features, solution.value(state));
    }
  }

  std::vector<double> coefficients_;
};

/// Holds the other fires at their expected next intensities, so that the value one step ahead is a
/// sum over the fires, which the greedy rule minimizes. Those expectations need an allocation, and
/// the thesis's approximation supplies the first.
class Lookahead {
 public:
  Lookahead(const Law& law, std::size_t fighters)
      : law_(law), fighters_(fighters), utility_(law, fighters), model_(law) {}

  Allocation operator()(const Situation& situation) const {
    constexpr int kRounds = 2;
    Allocation allocation = allocate_greedily(utility_, situation.intensities, fighters_);
    for (int round = 0; round < kRounds; ++round) {
      const Tally reliefs = reliefs_under(situation, allocation);
      allocation = allocate_by_gain(
          situation.intensities, fighters_, [&](std::size_t intensity, double crew) {
            return reliefs[intensity] *
                   (law_.drop_chance(intensity, crew + 1) - law_.drop_chance(intensity, crew));
          });
    }
    return allocation;
  }

 private:
  /// For each intensity, the value that is saved if one such fire drops.
  Tally reliefs_under(const Situation& situation, const Allocation& allocation) const {
    const std::size_t levels = law_.levels();
    Tally counts(levels + 1);
    std::vector<Change> totals(levels + 1, {0, 0, 0});
    for (std::size_t fire = 0; fire < situation.fires(); ++fire) {
      const std::size_t intensity = situation.intensities[fire];
      const Change change = law_.change(intensity, allocation[fire]);
      ++counts[intensity];
      totals[intensity].drop += change.drop;
      totals[intensity].stay += change.stay;
      totals[intensity].grow += change.grow;
    }
    const auto add = [&](Tally& tally, std::size_t intensity, double share) {
      tally[intensity - 1] += share * totals[intensity].drop;
      tally[intensity] += share * totals[intensity].stay;
      tally[std::min(intensity + 1, levels)] += share * totals[intensity].grow;
    };
    Tally expected(levels + 1);
    for (std::size_t intensity = 1; intensity <= levels; ++intensity) {
      add(expected, intensity, 1);
    }
    Tally reliefs(levels + 1);
    Tally others;
    for (std::size_t intensity = 1; intensity <= levels; ++intensity) {
      if (counts[intensity] > 0) {
        others = expected;
        add(others, intensity, -1 / counts[intensity]);
        reliefs[intensity] = relief(others, intensity);
      }
    }
    return reliefs;
  }

  double relief(Tally& others, std::size_t intensity) const {
    const auto relief_by = [&](const auto& value) {
      const double grow = law_.growth_chance(intensity);
      return (1 - grow) * value(intensity) + grow * value(std::min(intensity + 1, law_.levels())) -
             value(intensity - 1);
    };
    const double fitted = relief_by([&](std::size_t next) {
      ++others[next];
      const double value = model_.value(others, fighters_);
      --others[next];
      return value;
    });
    // Where the fit strays, a drop is still worth what it would be to a fire with the whole team.
    return std::max(fitted,
                    relief_by([&](std::size_t next) { return utility_.damage(next, fighters_); }));
  }

  Law law_;
  std::size_t fighters_;
  Utility utility_;
  ValueModel model_;
};

}  // namespace

Allocator fitted_value(const Law& law, std::size_t fighters) { return Lookahead(law, fighters); }

}  // namespace muster::fire
