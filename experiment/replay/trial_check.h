#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "experiment/replay/mail_audit.h"
#include "world/simulation.h"

namespace muster {

/// Plays one recorded trial again from its inputs. It holds the record to the world, and the world
/// to judges that share no code with its radio or its crashes.
class TrialCheck {
 public:
  TrialCheck(const Scenario& scenario, std::uint64_t trial);

  /// Takes the next tick, and returns it as the world records it today. Throws Mismatch, or
  /// PolicyError for inputs that break the rules.
  const TickRecord& play(const TickRecord& record);

  std::uint32_t tick() const { return simulation_.tick(); }
  std::uint64_t deliveries() const { return audit_.checked(); }
  /// Nothing before the trial's end.
  const std::optional<TrialResult>& result() const { return result_; }

 private:
  void check_shape(const TickRecord& record) const;
  /// Why the slot is absent in this tick by the scenario's faults.
  Absence planned_absence(std::uint32_t slot);
  void check_absences(const TickRecord& record);
  void feed_orders(const TickRecord& record);
  void feed_round(const TickRecord& record, std::uint32_t round);
  void take_annotations(const TickRecord& record);
  void compare(const TickRecord& record) const;

  TickRecord given_;  ///< The tick in play, for the stand-in of an external world.
  std::optional<Scenario> with_stand_in_;
  const Scenario& scenario_;
  std::uint32_t rounds_;
  Simulation simulation_;
  RadioJudge judge_;
  MailAudit audit_;
  std::vector<std::uint32_t> ticks_down_;  ///< What is left of each slot's crash.
  std::map<std::string, std::pair<double, std::uint64_t>> logs_;  ///< Sum and count.
  TickRecord recomputed_;
  std::optional<TrialResult> result_;
};

}  // namespace muster
