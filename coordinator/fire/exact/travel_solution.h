#pragma once

#include "coordinator/fire/exact/solution.h"
#include "coordinator/fire/exact/travel_model.h"

namespace muster::fire {

/// Equation 5.2, by value iteration, collapsed as in section 5.1.1. It keeps what each state is
/// worth once the team has moved, so it can also direct fighters who are at no fire.
class TravelSolution : public Solution {
 public:
  explicit TravelSolution(const Problem& problem)
      : Solution(problem), model_(problem), settled_(model_.blank_table()) {}

  static Footprint footprint(const Problem& problem, std::size_t threads);

  Allocation allocate(const Situation& situation) const override;
  double value(const Situation& situation) const override { return choose(situation).value; }
  Appraisal appraise(const Allocator& policy, const SolveOptions& options) const override;

  std::size_t states() const override { return model_.placements() * configurations(); }
  std::size_t configurations() const override { return model_.configurations(); }
  Situation state(std::size_t number) const override;

 private:
  struct Choice {
    std::size_t placement = 0;
    double value = 0;
  };

  void compute(const SolveOptions& options) override;
  void write_tables(std::string& bytes) const override;
  bool read_tables(ByteReader& reader) override;

  Choice choose(const Situation& situation) const;

  TravelModel model_;
  Numbers settled_;
};

}  // namespace muster::fire
