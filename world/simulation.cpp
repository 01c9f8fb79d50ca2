#include "world/simulation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/limits.h"
#include "world/radio/airwaves.h"
#include "world/radio/radio.h"

namespace muster {
namespace {

/// What is wrong with the shape of a slot's messages, or null.
const char* objection(const Rows<char>& messages, std::size_t rows) {
  if (messages.empty()) {
    return nullptr;
  }
  if (messages.size() != rows || !std::ranges::is_sorted(messages.ends) ||
      messages.ends.back() != messages.items.size()) {
    return "its messages do not match the lanes";
  }
  for (std::size_t row = 0; row < rows; ++row) {
    if (messages[row].size() > limits::kMessageBytes) {
      return "it sent a message over the limit of 64 KiB";
    }
  }
  return nullptr;
}

}  // namespace

struct Simulation::Lane {
  std::unique_ptr<World> world;
  RandomKey key;
  Airwaves airwaves;
  Digest digest;
  TrialResult result;
  bool ended = false;
};

Simulation::Simulation(const Scenario& scenario, std::vector<std::uint64_t> trials, Sinks sinks,
                       std::uint64_t record)
    : scenario_(scenario),
      trials_(std::move(trials)),
      sinks_(std::move(sinks)),
      record_(sinks_.tick ? record : 0),
      radio_(std::make_unique<Radio>(scenario)),
      inputs_{std::vector<Replies>(scenario.slots()), {}},
      team_(scenario.agents),
      actions_(scenario.agents * scenario.rules.action_size),
      absent_(scenario.agents) {
  lanes_.reserve(trials_.size());
  for (const std::uint64_t trial : trials_) {
    const RandomKey key = scenario.trial_key(trial);
    live_.push_back(static_cast<std::uint32_t>(lanes_.size()));
    lanes_.push_back({.world = scenario.rules.make_world(key),
                      .key = key,
                      .airwaves = Airwaves(radio_->delay()),
                      .result = {.trial = trial}});
    lanes_.back().world->hash(lanes_.back().digest);
  }
  plan_absences();
}

Simulation::~Simulation() = default;

double Simulation::progress() const {
  const double share = static_cast<double>(tick_) / static_cast<double>(scenario_.rules.max_ticks);
  return static_cast<double>(lanes_.size()) - static_cast<double>(live_.size()) * (1 - share);
}

World& Simulation::world(std::size_t lane) { return *lanes_[lane].world; }

std::vector<RandomKey> Simulation::mind_keys(std::size_t slot) const {
  std::vector<RandomKey> keys;
  keys.reserve(trials_.size());
  for (const std::uint64_t trial : trials_) {
    keys.push_back(scenario_.mind_key(trial, slot));
  }
  return keys;
}

const Percepts& Simulation::survey() {
  survey_.restart(tick_, live_);
  survey_.rewards.resize(live_.size());
  for (const std::uint32_t lane : live_) {
    lanes_[lane].world->describe(survey_.observations.items);
    survey_.observations.close_row();
  }
  return survey_;
}

std::span<const Percepts> Simulation::observe() {
  for (Percepts& percepts : team_) {
    percepts.restart(tick_, live_);
  }
  for (const std::uint32_t lane : live_) {
    lanes_[lane].world->observe(team_);
  }
  if (has_orders()) {
    hand_out_orders();
  }
  if (std::ranges::any_of(live_,
                          [&](auto lane) { return lanes_[lane].airwaves.has_mail(tick_); })) {
    hand_out_mail();
  }
  return team_;
}

bool Simulation::has_orders() const {
  return scenario_.central && inputs_.absences[scenario_.agents] == Absence::kNone;
}

void Simulation::hand_out_orders() {
  const std::size_t width = scenario_.rules.action_size;
  const float* orders = inputs_.replies[scenario_.agents].actions.data();
  for (std::size_t agent = 0; agent < scenario_.agents; ++agent) {
    if (!scenario_.squad_of(agent).takes_orders) {
      continue;
    }
    std::vector<float>& own = team_[agent].orders;
    for (std::size_t row = 0; row < live_.size(); ++row) {
      std::copy_n(orders + (row * scenario_.agents + agent) * width, width,
                  std::back_inserter(own));
    }
  }
}

void Simulation::hand_out_mail() {
  for (const std::uint32_t lane : live_) {
    lanes_[lane].airwaves.deliver(tick_, team_);
    for (Percepts& percepts : team_) {
      percepts.inboxes.close_row();
    }
  }
  for (Percepts& percepts : team_) {
    if (percepts.inboxes.items.empty()) {
      percepts.inboxes.clear();
    }
  }
}

void Simulation::blame(std::size_t slot, std::string_view offence) const {
  throw PolicyError(fmt::format("{} at tick {}: {}", scenario_.slot_name(slot), tick_, offence));
}

void Simulation::check(std::size_t slot) const {
  const Replies& replies = inputs_.replies[slot];
  if (replies.actions.size() != live_.size() * scenario_.reply_size(slot)) {
    blame(slot, fmt::format("it answered with {} numbers where {} lanes need {} each",
                            replies.actions.size(), live_.size(), scenario_.reply_size(slot)));
  }
  if (!std::ranges::all_of(replies.actions, [](float number) { return std::isfinite(number); })) {
    blame(slot, "its action holds NaN or infinity");
  }
  if (const char* offence = objection(replies.messages, live_.size())) {
    blame(slot, offence);
  }
  const std::size_t first = scenario_.is_coordinator(slot) ? 0 : slot;
  const std::size_t end = scenario_.is_coordinator(slot) ? scenario_.agents : slot + 1;
  std::span<const float> action(replies.actions.data(), scenario_.rules.action_size);
  for (const std::uint32_t lane : live_) {
    for (std::size_t agent = first; agent < end; ++agent) {
      if (const char* offence = lanes_[lane].world->objection(agent, action)) {
        blame(slot,
              fmt::format("illegal action [{}] for {} in trial {}: {}", fmt::join(action, ", "),
                          scenario_.slot_name(agent), trials_[lane], offence));
      }
      action = {action.data() + action.size(), action.size()};
    }
  }
}

void Simulation::step() {
  bool anyone_speaks = false;
  for (std::size_t slot = 0; slot < scenario_.slots(); ++slot) {
    const Absence absence = inputs_.absences[slot];
    degraded_ = degraded_ || absence == Absence::kMissed;
    if (scenario_.is_coordinator(slot)) {
      continue;
    }
    absent_[slot] = absence == Absence::kNone ? 0 : 1;
    if (absence != Absence::kNone) {
      inputs_.replies[slot].reset(live_.size() * scenario_.rules.action_size);
    }
    anyone_speaks = anyone_speaks || !inputs_.replies[slot].messages.empty();
  }
  for (std::size_t row = 0; row < live_.size(); ++row) {
    step_lane(row, anyone_speaks);
  }
  std::erase_if(live_, [&](std::uint32_t lane) { return lanes_[lane].ended; });
  ++tick_;
  plan_absences();
}

void Simulation::step_lane(std::size_t row, bool anyone_speaks) {
  Lane& lane = lanes_[live_[row]];
  gather_actions(row);
  radio_->tune(*lane.world, lane.key, tick_);
  Airwaves::Post& post = lane.airwaves.turn_over(tick_, absent_, lane.result);
  if (anyone_speaks) {
    gather_messages(row, post.messages);
    lane.airwaves.send(tick_, *radio_, lane.result);
  }
  std::optional<TickRecord> record;
  if (lane.result.trial < record_) {
    record = start_record(row);
  }

  lane.world->step({tick_, actions_, absent_}, *radio_);
  lane.digest.add_all(actions_);
  lane.world->hash(lane.digest);
  lane.ended = lane.world->done();

  if (record) {
    record->digest = lane.digest.value();
    record->last = lane.ended;
    sinks_.tick(*record);
  }
  if (lane.ended) {
    finish(lane);
  }
}

void Simulation::gather_actions(std::size_t row) {
  const std::size_t width = scenario_.rules.action_size;
  float* next = actions_.data();
  for (std::size_t agent = 0; agent < scenario_.agents; ++agent) {
    const float* action = &inputs_.replies[agent].actions[row * width];
    for (std::size_t part = 0; part < width; ++part) {
      *next++ = action[part] + 0.0F;  // Turns -0 into 0, which would hash differently.
    }
  }
}

void Simulation::gather_messages(std::size_t row, Rows<char>& messages) const {
  for (std::size_t agent = 0; agent < scenario_.agents; ++agent) {
    const Rows<char>& own = inputs_.replies[agent].messages;
    messages.push_row(own.empty() ? std::span<const char>() : own[row]);
  }
}

TickRecord Simulation::start_record(std::size_t row) const {
  const Lane& lane = lanes_[live_[row]];
  TickRecord record{.trial = lane.result.trial,
                    .tick = tick_,
                    .absences = inputs_.absences,
                    .actions = actions_,
                    .deliveries = lane.airwaves.post(tick_).verdicts};
  lane.world->describe(record.state);
  gather_messages(row, record.messages);
  if (has_orders()) {
    const float* orders = &inputs_.replies[scenario_.agents].actions[row * actions_.size()];
    record.orders.assign(orders, orders + actions_.size());
  }
  return record;
}

void Simulation::finish(Lane& lane) {
  Outcome outcome = lane.world->outcome();
  TrialResult result = std::move(lane.result);
  result.finished = outcome.finished;
  result.degraded = degraded_;
  result.digest = lane.digest.value();
  result.steps = tick_ + 1;
  result.values = std::move(outcome.values);
  result.curve = std::move(outcome.curve);
  sinks_.trial(result);
}

void Simulation::plan_absences() {
  inputs_.absences.assign(scenario_.slots(), Absence::kNone);
  for (const FaultPlan::Kill& kill : scenario_.faults.kills) {
    if (kill.outage.covers(tick_)) {
      inputs_.absences[kill.slot] = Absence::kPlanned;
    }
  }
}

}  // namespace muster
