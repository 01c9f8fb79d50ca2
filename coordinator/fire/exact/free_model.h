#pragma once

#include <array>
#include <span>
#include <vector>

#include "coordinator/fire/exact/multisets.h"
#include "coordinator/fire/exact/problem.h"

namespace muster::fire {

/// The MDP without travel cost. Fires are interchangeable, so a state is a multiset of intensities.
/// Its fires are taken in ascending intensity, and an action is a crew for each, in that order.
struct FreeModel {
  static constexpr std::size_t kStatesWorthAThread = 250;

  explicit FreeModel(const Problem& problem);

  /// A larger team can bring about no chances that one of this size cannot.
  static std::size_t useful_team(const Problem& problem);

  std::size_t states() const { return sets.count(fires); }
  std::vector<std::uint8_t> intensities_of(std::uint32_t state) const;
  double damage(std::span<const std::uint8_t> intensities) const;
  /// By crew, up to `team`.
  const double* drop_chances(std::size_t intensity) const { return &drops[intensity * (team + 1)]; }
  /// Where a burning fire may go: down, nowhere, up.
  std::array<std::size_t, 3> fates(std::size_t intensity) const {
    return {intensity - 1, intensity, std::min(intensity + 1, law.levels())};
  }

  Law law;
  std::size_t fires;
  std::size_t team;
  Multisets sets;
  std::vector<double> drops;
};

/// The chances of a state's successors, built up one fire at a time. Stage k holds the multisets
/// that the first k fires may turn into.
class Outcomes {
 public:
  explicit Outcomes(const FreeModel& model);

  /// Returns the first stage, which is the number of fires that are out.
  std::size_t start(std::span<const std::uint8_t> intensities);
  /// Works out the stage after `fire` from the one before it.
  void resolve(std::size_t fire, std::size_t crew);
  /// Works out every stage, from a crew for each fire.
  void resolve_all(std::span<const std::uint32_t> crews);
  /// The expected value of the successor under those crews.
  double expect(std::span<const std::uint32_t> crews, std::span<const double> values);

  /// Numbers among the multisets of size `stage`.
  std::span<const std::uint32_t> members(std::size_t stage) const { return stages_[stage].members; }
  std::span<const double> chances(std::size_t stage) const { return stages_[stage].chances; }

 private:
  struct Stage {
    std::size_t intensity = 0;  ///< Of the fire that is resolved next.
    std::vector<std::uint32_t> members;
    std::vector<double> chances;
    std::vector<std::uint32_t> links;  ///< For each member and fate, a place in the next stage.
  };

  void link(std::size_t fire);

  const FreeModel& model_;
  std::size_t out_ = 0;
  std::vector<Stage> stages_;
  std::vector<std::uint32_t> places_;
};

}  // namespace muster::fire
