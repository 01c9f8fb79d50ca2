#pragma once

#include "coordinator/fire/exact/free_model.h"
#include "coordinator/fire/exact/solution.h"

namespace muster::fire {

/// Equation 5.1. Each sweep of value iteration is followed by an evaluation of its policy, which
/// leaves a handful of sweeps.
class FreeSolution : public Solution {
 public:
  explicit FreeSolution(const Problem& problem) : Solution(problem), model_(problem) {}

  static Footprint footprint(const Problem& problem, std::size_t threads);

  Allocation allocate(const Situation& situation) const override;
  double value(const Situation& situation) const override { return values_[number_of(situation)]; }
  Appraisal appraise(const Allocator& policy, const SolveOptions& options) const override;

  std::size_t states() const override { return model_.states(); }
  std::size_t configurations() const override { return states(); }
  Situation state(std::size_t number) const override;

 private:
  void compute(const SolveOptions& options) override;
  void write_tables(std::string& bytes) const override;
  bool read_tables(ByteReader& reader) override;

  std::vector<std::uint32_t> tally(const Situation& situation) const;
  std::uint32_t number_of(const Situation& situation) const;
  /// A row for each state, from a policy that is given `team` fighters.
  std::vector<std::uint32_t> crews_of(const Allocator& policy, std::size_t team) const;

  FreeModel model_;
  std::vector<double> values_;
  std::vector<std::uint32_t> crews_;  ///< A row for each state.
};

}  // namespace muster::fire
