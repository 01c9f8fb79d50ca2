#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "model/fire/law.h"
#include "planning/fire/utility.h"

namespace muster::fire {

/// The chance of each intensity, from 0. Scaling it scales the gains.
using Belief = std::vector<double>;

/// What becomes of one fire whose fighters arrive one after another, and stay until it is out.
class Forecast {
 public:
  Forecast(const Law& law, std::size_t team);

  /// More fighters than this at one fire are of no use to speak of.
  std::size_t full_crew() const { return full_crew_; }
  double discount() const { return law_.discount(); }

  Belief certain(std::size_t intensity) const;
  /// Moves the belief on by one step.
  void advance(Belief& belief, std::size_t crew) const;
  /// Sets `gains[t]` to the discounted damage that one more fighter saves, if it starts fighting t
  /// steps from now. `arrivals` holds those steps for the others, ascending. `patience` is a
  /// further discount on the steps before the fighter starts.
  void gains(const Belief& belief, std::span<const int> arrivals, std::span<double> gains,
             double patience = 1) const;

 private:
  const Change* changes(std::size_t crew) const {
    return &changes_[std::min(crew, team_) * states_];
  }
  void look_back(const double* later, std::size_t crew, double* earlier) const;

  Law law_;
  std::size_t team_;
  std::size_t states_;
  Utility utility_;
  std::vector<Change> changes_;  ///< By crew, then intensity.
  std::size_t full_crew_ = 1;
};

}  // namespace muster::fire
