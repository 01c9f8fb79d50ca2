#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "model/job.h"
#include "model/percepts.h"
#include "model/scenario/scenario.h"
#include "model/trial.h"

namespace muster {

class Radio;

/// What the outside world contributes to one tick, for each slot.
struct Inputs {
  std::vector<Replies> replies;  ///< Those of absent slots are ignored.
  std::vector<Absence> absences;
};

/// A batch of trials in lock step. It never calls a policy: the server, the in-process mode,
/// Python and the verifier all drive it, with the same calls in each tick:
///
///   survey()   only if there is a coordinator; its replies go into inputs()
///   observe()  the agents' replies go into inputs()
///   step()
class Simulation {
 public:
  /// Lane k plays `trials[k]`. Only `sinks.trial` and `sinks.tick` are used.
  Simulation(const Scenario& scenario, std::vector<std::uint64_t> trials, Sinks sinks,
             std::uint64_t record = 0);
  ~Simulation();

  std::uint32_t tick() const { return tick_; }
  bool done() const { return live_.empty(); }
  const std::vector<std::uint64_t>& trials() const { return trials_; }
  /// The lanes that are still running, ascending.
  std::span<const std::uint32_t> live_lanes() const { return live_; }
  /// Finished trials, and the running ones by their share of the step limit.
  double progress() const;
  /// A lane's world. It stays readable after its trial has ended.
  World& world(std::size_t lane);
  std::vector<RandomKey> mind_keys(std::size_t slot) const;

  /// This tick's inputs. Each tick starts with the planned absences filled in.
  Inputs& inputs() { return inputs_; }

  /// The coordinator's percepts.
  const Percepts& survey();
  /// Each agent's percepts, with orders if the coordinator is present.
  std::span<const Percepts> observe();
  /// Throws PolicyError, which names the slot, if its replies in `inputs()` break the rules.
  /// Whoever fills in replies must call it before they are used.
  void check(std::size_t slot) const;
  /// Throws PolicyError that names the slot and the tick.
  [[noreturn]] void blame(std::size_t slot, std::string_view offence) const;
  /// Judges the messages, applies the actions and reports the trials that end.
  void step();

 private:
  struct Lane;

  bool has_orders() const;
  void hand_out_orders();
  void hand_out_mail();
  void step_lane(std::size_t row, bool anyone_speaks);
  void gather_actions(std::size_t row);
  void gather_messages(std::size_t row, Rows<char>& messages) const;
  TickRecord start_record(std::size_t row) const;
  void finish(Lane& lane);
  void plan_absences();

  const Scenario& scenario_;
  std::vector<std::uint64_t> trials_;
  Sinks sinks_;
  std::uint64_t record_;
  std::unique_ptr<Radio> radio_;
  std::vector<Lane> lanes_;
  std::vector<std::uint32_t> live_;
  std::uint32_t tick_ = 0;
  bool degraded_ = false;
  Inputs inputs_;
  Percepts survey_;
  std::vector<Percepts> team_;
  std::vector<float> actions_;
  std::vector<std::uint8_t> absent_;
};

}  // namespace muster
