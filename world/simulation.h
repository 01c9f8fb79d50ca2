#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/job.h"
#include "model/percepts.h"
#include "model/scenario/scenario.h"
#include "model/trial.h"
#include "world/radio/channel.h"

namespace muster {

class ArrayWorld;
struct Lane;
class WorldBatch;

/// What the outside world contributes to one tick, for each slot.
struct Inputs {
  std::vector<Replies> replies;  ///< Those of absent slots are ignored.
  /// In every lane. Crashes, which differ between lanes, are not among them.
  std::vector<Absence> absences;
  /// Who takes part in the rounds before the last. It lasts, and may change only between ticks.
  std::vector<std::uint8_t> talks;
  /// Each row's actions, agent by agent. `step` gathers them from the replies. After
  /// `begin_without_percepts` the caller fills them in: finite, and `without_negative_zero`.
  std::vector<float> actions_by_row;
};

/// -0 would hash differently from 0.
inline float without_negative_zero(float number) { return number + 0.0F; }

/// A batch of trials in lock step. It never calls a policy: the server, the in-process mode,
/// Python and the verifier all drive it, with the same calls in each tick:
///
///   survey()     only for a central policy; its replies go into inputs()
///   observe()
///   exchange()   while talking(), once the replies of the slots that it `asks` are in inputs()
///   step()       once all the replies are in inputs()
class Simulation {
 public:
  /// Lane k plays `trials[k]`. Only `sinks.trial` and `sinks.tick` are used.
  Simulation(const Scenario& scenario, std::vector<std::uint64_t> trials, Sinks sinks,
             std::uint64_t record = 0);
  ~Simulation();

  /// Says that this many like it run at once, so that it refuses mail for which they lack memory.
  void set_copies(std::size_t copies) { copies_ = copies; }

  std::uint32_t tick() const { return tick_; }
  std::uint32_t round() const { return round_; }
  bool done() const { return live_.empty(); }
  const std::vector<std::uint64_t>& trials() const { return trials_; }
  /// The lanes that are still running, ascending.
  std::span<const std::uint32_t> live_lanes() const { return live_; }
  /// Finished trials, and the running ones by their share of the step limit.
  double progress() const;
  /// A lane's world. It stays readable after its trial has ended.
  World& world(std::size_t lane);
  /// Null if it is of another kind.
  ArrayWorld* array_world(std::size_t lane);
  std::vector<RandomKey> mind_keys(std::size_t slot) const;
  /// Whether the slot is down by a crash: in this tick, or in the last of a trial that has ended.
  bool crashed(std::size_t lane, std::size_t slot) const;
  /// Why the slot gives no reply in this tick of a running lane.
  Absence absence(std::size_t lane, std::size_t slot) const;
  /// For each slot on the radio, the verdicts that a broadcast of this tick would get.
  Rows<FateRun> links(std::size_t lane);

  /// This tick's inputs. Each tick starts with the planned absences filled in.
  Inputs& inputs() { return inputs_; }

  /// The central policy's percepts.
  const Percepts& survey();
  /// The percepts of each slot on the radio, with orders if a central policy is present. They
  /// change in place from round to round.
  std::span<const Percepts> observe();
  /// In place of `observe`, for a caller who plays every slot of array worlds that are not
  /// recorded. It saves copying: the caller reads observations from the worlds, and mail with
  /// `read_mail`.
  void begin_without_percepts();
  /// Hands out a running lane's mail of this round.
  void read_mail(std::size_t lane, const Courier& courier);
  std::span<const Percepts> team() const { return team_; }
  /// Whether this round is one before the last. There are none if nobody talks.
  bool talking() const;
  /// Whether this round takes the replies of a slot on the radio.
  bool asks(std::size_t slot) const;
  /// Throws PolicyError, which names the slot, if its replies in `inputs()` break the rules.
  /// Whoever fills in replies must call it before they are used.
  void check(std::size_t slot);
  /// Sends the round's messages, and hands out those that arrive in the next.
  void exchange();
  /// Sends the last round's messages, applies the actions and reports the trials that end.
  void step();

  /// The slot, the tick and the trial, for an error. Without a lane it names the batch's trials.
  std::string whereabouts(std::size_t slot, std::optional<std::uint32_t> lane) const;
  /// Throws PolicyError that starts with those.
  [[noreturn]] void blame(std::size_t slot, std::string_view offence,
                          std::optional<std::uint32_t> lane = {}) const;

 private:
  void make_batch();
  void begin_tick();
  void choose_first_round();
  void tell_who_is_down(Lane& lane, std::span<const Absence> previous) const;
  void restart(Percepts& percepts, std::size_t slot) const;
  bool has_orders() const;
  void hand_out_orders();
  void hand_out_mail();
  void check_actions(std::size_t slot) const;
  void check_legality(std::size_t slot) const;
  /// Finds the slots whose replies of this round hold more than actions.
  void find_speakers();
  /// Throws InputError if the round's broadcasts in the tuned lane would exhaust the memory.
  void check_mail_fits(const Lane& lane, std::uint32_t row) const;
  void take_replies(Lane& lane, std::uint32_t row);
  void step_together();
  void step_one_by_one(bool anyone_absent);
  /// Settles and sends the mail, and leaves the radio tuned to the lane.
  void before_step(std::uint32_t row);
  void after_step(std::uint32_t row);
  void gather_actions();
  std::span<float> actions_in(std::size_t row) {
    return std::span(inputs_.actions_by_row).subspan(row * team_floats_, team_floats_);
  }
  /// Marks those who give no reply in the row's lane, and makes their actions zeros.
  void apply_absences(std::size_t row);
  void record_inputs(Lane& lane, std::size_t row);
  void record_outcome(Lane& lane);

  const Scenario& scenario_;
  std::vector<std::uint64_t> trials_;
  Sinks sinks_;
  std::uint64_t record_;
  std::unique_ptr<const ChannelRules> channel_rules_;
  std::unique_ptr<Radio> radio_;
  std::vector<Lane> lanes_;
  std::unique_ptr<WorldBatch> batch_;
  bool batched_ = false;  ///< Whether all steps so far were the batch's.
  std::vector<std::uint32_t> live_;
  std::uint32_t tick_ = 0;
  std::uint32_t round_ = 0;
  std::uint32_t watched_ = 0;  ///< Rows up to the last that is recorded.
  std::size_t copies_ = 1;
  bool degraded_ = false;
  bool has_percepts_ = true;
  Inputs inputs_;
  Percepts survey_;
  std::vector<Percepts> team_;
  std::vector<std::uint32_t> speakers_;
  std::size_t team_floats_;           ///< The numbers in one lane's actions.
  std::vector<std::uint8_t> absent_;  ///< For each slot on the radio, in the lane that steps.
};

}  // namespace muster
