#include "coordinator/fire/exact/free_evaluation.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "base/machine.h"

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

/// Writes a state's equation, once the states with fewer burning fires have their values.
class EquationWriter {
 public:
  EquationWriter(const FreeModel& model, std::span<const std::uint32_t> crews,
                 std::span<const std::uint32_t> burning)
      : model_(model), crews_(crews), burning_(burning), outcomes_(model) {}

  Equation write(std::uint32_t state, std::span<const double> values) {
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

 private:
  const FreeModel& model_;
  std::span<const std::uint32_t> crews_;
  std::span<const std::uint32_t> burning_;
  Outcomes outcomes_;
  std::vector<std::uint32_t> others_;
  std::vector<double> weights_;
};

}  // namespace

/// A fire that is out stays out. So the states with equally many burning form a layer, which
/// depends only on itself and on the layers below, and just one layer's equations are ever stored.
double evaluate(const Problem& problem, const FreeModel& model,
                std::span<const std::uint32_t> crews, const SolveOptions& options,
                std::span<double> values) {
  std::vector<std::uint32_t> burning(model.states());
  std::vector<std::vector<std::uint32_t>> layers(model.fires + 1);
  for (std::uint32_t state = 0; state < model.states(); ++state) {
    burning[state] = model.fires - model.sets.tally_of(model.fires, state)[0];
    layers[burning[state]].push_back(state);
  }
  std::atomic<std::size_t> written = 0;
  double residual = 0;
  for (const std::vector<std::uint32_t>& layer : std::span(layers).subspan(1)) {
    std::vector<Equation> equations(layer.size());
    const std::size_t parts = options.threads_for(layer.size(), FreeModel::kStatesWorthAThread);
    parallel_for(parts, parts, [&](std::size_t part) {
      EquationWriter writer(model, crews, burning);
      for (std::size_t place = part; place < layer.size(); place += parts) {
        equations[place] = writer.write(layer[place], values);
        options.report(static_cast<double>(++written) / static_cast<double>(model.states()));
      }
    });
    double change = iterate(equations, values);
    while (change > allowance(problem, options) &&
           change > problem.rounding(std::ranges::max(values))) {
      change = iterate(equations, values);
    }
    residual = std::max(residual, change);
  }
  return residual;
}

}  // namespace muster::fire
