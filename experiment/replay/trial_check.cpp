#include "experiment/replay/trial_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "experiment/replay/recorded_world.h"

namespace muster {
namespace {

void require(bool holds, const char* otherwise) {
  if (!holds) {
    throw Mismatch(otherwise);
  }
}

template <class Number>
bool same_bits(const std::vector<Number>& a, const std::vector<Number>& b) {
  return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

/// A result's values may be NaN.
bool same_ending(TrialEnd a, const TrialEnd& b) {
  if (!same_bits(a.state, b.state) || !same_bits(a.result.values, b.result.values) ||
      !same_bits(a.result.curve, b.result.curve)) {
    return false;
  }
  TrialResult other = b.result;
  a.result.values = other.values = {};
  a.result.curve = other.curve = {};
  return a.positions == b.positions && a.result == other;
}

std::optional<Scenario> with_stand_in(const Scenario& scenario, const TickRecord& record) {
  if (!scenario.rules.external) {
    return std::nullopt;
  }
  Scenario copy = scenario;
  copy.rules.make_world = [&record](RandomKey) { return std::make_unique<RecordedWorld>(record); };
  return copy;
}

/// Only the world's own code could compute it.
void take_digest(const TickRecord& record, TickRecord& recomputed) {
  recomputed.digest = record.digest;
  if (recomputed.end) {
    recomputed.end->result.digest = record.digest;
  }
}

}  // namespace

TrialCheck::TrialCheck(const Scenario& scenario, std::uint64_t trial)
    : with_stand_in_(with_stand_in(scenario, given_)),
      scenario_(with_stand_in_ ? *with_stand_in_ : scenario),
      rounds_(static_cast<std::uint32_t>(scenario.settings.count("radio.rounds"))),
      simulation_(scenario_, {trial},
                  {.trial = [](const TrialResult&) {},
                   .tick = [this](const TickRecord& record) { recomputed_ = record; }},
                  trial + 1),
      judge_(scenario, trial),
      audit_(scenario, trial),
      ticks_down_(scenario.slots()) {
  std::ranges::fill(simulation_.inputs().talks, 1);
}

const TickRecord& TrialCheck::play(const TickRecord& record) {
  if (with_stand_in_) {
    given_ = record;
  }
  check_shape(record);
  check_absences(record);
  feed_orders(record);
  const std::span<const Percepts> team = simulation_.observe();
  judge_.look(simulation_.world(0), record.tick);
  audit_.check_sent(record, judge_);
  for (std::uint32_t round = 0; round < rounds_; ++round) {
    if (round > 0) {
      simulation_.exchange();
    }
    audit_.check_inboxes(record, round, team);
    feed_round(record, round);
  }
  audit_.check_links(simulation_.links(0), judge_);
  simulation_.step();
  take_annotations(record);
  if (with_stand_in_) {
    take_digest(record, recomputed_);
  }
  compare(record);
  audit_.check_arrivals(recomputed_.arrivals);
  if (recomputed_.end) {
    result_ = recomputed_.end->result;
    audit_.check_counts(*result_);
  }
  return recomputed_;
}

void TrialCheck::check_shape(const TickRecord& record) const {
  require(!simulation_.done(), "the recording goes on after the trial's end");
  require(record.trial == simulation_.trials()[0] && record.tick == tick(),
          "this tick is missing from the recording");
  const auto is_on_the_radio = [&](const SentMessage& message) {
    return message.round < rounds_ && message.sender < scenario_.radio_slots() &&
           (message.to == kEveryone || message.to < scenario_.radio_slots());
  };
  require(record.absences.size() == scenario_.slots() &&
              record.actions.size() == scenario_.agents * scenario_.rules.action_size &&
              std::ranges::all_of(record.messages, is_on_the_radio),
          "the recorded team is not the scenario's");
}

Absence TrialCheck::planned_absence(std::uint32_t slot) {
  const bool killed = scenario_.faults.dead(slot, tick());
  std::uint32_t& left = ticks_down_[slot];
  if (left == 0 && !killed && !scenario_.faults.crashes.empty()) {
    Random draws(scenario_.trial_key(simulation_.trials()[0]), purpose("crash"), tick(), slot);
    for (const FaultPlan::Crash& crash : scenario_.faults.crashes) {
      if (slot >= crash.first && slot < crash.end && crash.window.covers(tick()) &&
          draws.uniform() < crash.rate) {
        left = crash.down;
        break;
      }
    }
  }
  const Absence unless_killed = left > 0 ? Absence::kCrashed : Absence::kNone;
  left -= left > 0 ? 1 : 0;
  return killed ? Absence::kPlanned : unless_killed;
}

void TrialCheck::check_absences(const TickRecord& record) {
  for (std::uint32_t slot = 0; slot < scenario_.slots(); ++slot) {
    const Absence planned = planned_absence(slot);
    const bool missed = record.absences[slot] == Absence::kMissed && planned != Absence::kPlanned;
    if (simulation_.absence(0, slot) != planned || (record.absences[slot] != planned && !missed)) {
      throw Mismatch(fmt::format("the scenario's faults and the recording disagree about {}",
                                 scenario_.slot_name(slot)));
    }
  }
}

void TrialCheck::feed_orders(const TickRecord& record) {
  if (!scenario_.central) {
    return;
  }
  Inputs& inputs = simulation_.inputs();
  inputs.replies.back().reset(record.actions.size());
  if (record.absences.back() == Absence::kMissed) {
    inputs.absences.back() = Absence::kMissed;
  } else if (record.absences.back() == Absence::kNone) {
    inputs.replies.back().actions = record.orders;
    simulation_.check(scenario_.agents);
  }
}

void TrialCheck::feed_round(const TickRecord& record, std::uint32_t round) {
  Inputs& inputs = simulation_.inputs();
  const bool acts = round + 1 == rounds_;
  for (std::size_t slot = 0; slot < scenario_.radio_slots(); ++slot) {
    const std::size_t width = acts ? scenario_.reply_size(slot) : 0;
    inputs.replies[slot].reset(width);
    std::copy_n(record.actions.data() + slot * width, width, inputs.replies[slot].actions.data());
    // One who misses a tick may have talked in its first rounds.
    if (acts && record.absences[slot] == Absence::kMissed) {
      inputs.absences[slot] = Absence::kMissed;
    }
  }
  for (const SentMessage& message : record.messages) {
    Replies& replies = inputs.replies[message.sender];
    if (message.round == round && message.to == kEveryone) {
      replies.messages.push_row(message.bytes);
    } else if (message.round == round) {
      replies.addressed.push_back({0, message.to, message.bytes});
    }
  }
  for (std::size_t slot = 0; slot < scenario_.radio_slots(); ++slot) {
    if (simulation_.asks(slot)) {
      simulation_.check(slot);
    }
  }
}

/// Notes and logs come from the policies, and change nothing but the means in the result.
void TrialCheck::take_annotations(const TickRecord& record) {
  recomputed_.notes = record.notes;
  recomputed_.logs = record.logs;
  for (const RecordedLog& log : record.logs) {
    auto& [sum, count] = logs_[log.name];
    sum += log.value;
    ++count;
  }
  if (recomputed_.end) {
    for (const auto& [name, total] : logs_) {
      recomputed_.end->result.logs.push_back(
          {name, total.first / static_cast<double>(total.second)});
    }
  }
}

void TrialCheck::compare(const TickRecord& record) const {
  const bool format_1 = record.rewards.empty();
  const auto same_message = [&](const SentMessage& a, const SentMessage& b) {
    return a.round == b.round && a.sender == b.sender && a.to == b.to && a.bytes == b.bytes &&
           (format_1 || a.oversized == b.oversized);
  };
  require(same_bits(record.state, recomputed_.state), "the recorded state is not the world's");
  require(record.actions == recomputed_.actions && record.orders == recomputed_.orders &&
              std::ranges::equal(record.messages, recomputed_.messages, same_message),
          "one who is absent acts or speaks");
  require(std::ranges::equal(record.messages, recomputed_.messages, {}, &SentMessage::verdicts,
                             &SentMessage::verdicts),
          "the radio now judges otherwise");
  require(record.digest == recomputed_.digest, "the recorded actions lead to another digest");
  require(record.last == recomputed_.last, "the trial ends at another tick");
  if (format_1) {
    return;
  }
  require(record.positions == recomputed_.positions &&
              same_bits(record.observations.items, recomputed_.observations.items) &&
              record.observations.ends == recomputed_.observations.ends &&
              same_bits(record.rewards, recomputed_.rewards),
          "the recorded positions, observations or rewards are not the world's");
  require(record.arrivals == recomputed_.arrivals && record.links == recomputed_.links &&
              record.cut == recomputed_.cut,
          "the recorded arrivals or links are not the radio's");
  require(record.end.has_value() == recomputed_.end.has_value() &&
              (!record.end || same_ending(*record.end, *recomputed_.end)),
          "the recorded result is not the trial's");
}

}  // namespace muster
