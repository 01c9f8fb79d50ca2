#include "planning/fire/exact/free_evaluation.h"

#include <algorithm>
#include <cmath>

namespace muster::fire {
namespace {

/// value = constant + the weighted values of some other states.
struct Equation {
  std::uint32_t state = 0;
  double constant = 0;
  std::vector<std::uint32_t> others;
  std::vector<double> weights;
};

/// One Gauss-Seidel pass, in place. Returns the largest change.
double iterate(const std::vector<Equation>& equations, std::span<double> values) {
  double change = 0;
  for (const Equation& equation : equations) {
    double value = equation.constant;
    for (std::size_t term = 0; term < equation.others.size(); ++term) {
      value += equation.weights[term] * values[equation.others[term]];
    }
    change = std::max(change, std::abs(value - values[equation.state]));
    values[equation.state] = value;
  }
  return change;
}

/// A fire that is out stays out. So the states with equally many burning form a layer, which
/// depends only on itself and on the layers below, and just one layer's equations are ever stored.
class Layers {
 public:
  Layers(const FreeModel& model, std::span<const std::uint32_t> crews)
      : model_(model), crews_(crews), outcomes_(model) {
    for (std::uint32_t state = 0; state < model.states(); ++state) {
      burning_.push_back(model.fires - model.sets.tally_of(model.fires, state)[0]);
    }
  }

  /// The layers below have their values.
  std::vector<Equation> equations(std::size_t burning, std::span<const double> values) {
    std::vector<Equation> equations;
    for (std::uint32_t state = 0; state < model_.states(); ++state) {
      if (burning_[state] == burning) {
        equations.push_back(equation(state, values));
      }
    }
    return equations;
  }

 private:
  Equation equation(std::uint32_t state, std::span<const double> values) {
    const std::vector<std::uint8_t> intensities = model_.intensities_of(state);
    outcomes_.start(intensities);
    outcomes_.resolve_all(crews_.subspan(state * model_.fires));
    const std::span<const std::uint32_t> successors = outcomes_.members(model_.fires);
    double constant = model_.damage(intensities);
    double leaves = 1;
    others_.clear();
    weights_.clear();
    for (std::size_t place = 0; place < successors.size(); ++place) {
      const std::uint32_t successor = successors[place];
      const double weight = model_.law.discount() * outcomes_.chances(model_.fires)[place];
      if (successor == state) {
        leaves -= weight;
      } else if (burning_[successor] < burning_[state]) {
        constant += weight * values[successor];
      } else if (weight > 0) {
        others_.push_back(successor);
        weights_.push_back(weight);
      }
    }
    for (double& weight : weights_) {
      weight /= leaves;
    }
    return {state, constant / leaves, others_, weights_};
  }

  const FreeModel& model_;
  std::span<const std::uint32_t> crews_;
  Outcomes outcomes_;
  std::vector<std::uint32_t> burning_;
  std::vector<std::uint32_t> others_;
  std::vector<double> weights_;
};

}  // namespace

double evaluate(const Problem& problem, const FreeModel& model,
                std::span<const std::uint32_t> crews, double residual, std::span<double> values) {
  Layers layers(model, crews);
  double reached = 0;
  for (std::size_t burning = 1; burning <= model.fires; ++burning) {
    const std::vector<Equation> equations = layers.equations(burning, values);
    double change = iterate(equations, values);
    while (change > residual && change > problem.rounding(std::ranges::max(values))) {
      change = iterate(equations, values);
    }
    reached = std::max(reached, change);
  }
  return reached;
}

}  // namespace muster::fire
