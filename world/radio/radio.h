#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/domain.h"
#include "model/scenario/scenario.h"
#include "model/trial.h"
#include "world/radio/link.h"
#include "world/radio/loss.h"
#include "world/radio/reach_index.h"

namespace muster {

/// By `Fate`.
using FateCounts = std::array<std::uint64_t, kFateNames.size()>;

/// Judges links by reach, sight, cuts and loss. A verdict depends on the trial, the tick and where
/// everyone stands, and on nothing that was sent, so one `Radio` serves the channels of a batch.
class Radio : public Hearing {
 public:
  explicit Radio(const Scenario& scenario);

  /// Turns to one tick of one trial. `memory`, which makes bursts cheap, is the trial's own.
  void tune(const Space& space, RandomKey trial_key, std::uint32_t tick,
            LossMemory* memory = nullptr);

  /// The receivers that a message reaches, ascending: of all, or the addressee alone. Those that it
  /// does not are added to `dropped`. Valid until the next call, as are verdicts.
  Slots receivers(std::uint32_t sender, std::uint32_t to, FateCounts& dropped);
  /// The verdict for each of them that is within reach.
  std::span<const Link> judge(std::uint32_t sender, std::uint32_t to = kEveryone);
  /// The verdicts of every sender.
  Rows<FateRun> all_links();
  /// Where each slot on the radio stands, as x and y.
  std::vector<float> positions() const;

  bool is_cut() const { return !cuts_.empty(); }
  bool perfect() const override;
  const Rows<std::uint32_t>& audible() override;

 private:
  /// A world's agents, and after them the coordinator on the radio.
  struct WithCoordinator : Space {
    Point position(std::size_t slot) const override;
    bool in_sight(std::size_t from, std::size_t to) const override;
    std::int64_t group(std::size_t slot) const override;
    std::size_t walls(Point from, Point to) const override { return world->walls(from, to); }

    const Space* world = nullptr;
    std::size_t agents = 0;
    Point coordinator;
  };

  const Space& space() const { return scenario_.coordinator ? team_ : *team_.world; }
  ReachIndex& index();
  Slots within_reach(std::uint32_t sender, std::uint32_t to);
  /// Whether anything but `radio.loss` can stop a message within reach.
  bool has_obstacles() const { return scenario_.clearance || is_cut() || fading_; }
  /// Those of the others whose link carries.
  Slots keep_clear(Hub hub, Slots others, FateCounts& dropped);
  Fate obstacle(const Link& link) const;

  const Scenario& scenario_;
  Loss loss_;
  Fading fading_;
  ReachIndex index_;
  std::vector<std::uint32_t> unblocked_;

  WithCoordinator team_;
  RandomKey trial_key_ = 0;
  std::uint32_t tick_ = 0;
  bool placed_ = false;
  std::vector<const FaultPlan::Cut*> cuts_;
  std::vector<Link> links_;
  Rows<std::uint32_t> audible_;
};

}  // namespace muster
