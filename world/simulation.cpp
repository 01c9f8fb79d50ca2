#include "world/simulation.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "world/lane.h"
#include "world/reply_rules.h"

namespace muster {
namespace {

/// A world that runs a user's code may fail as a policy does.
template <class Work>
void in_trial(std::uint64_t trial, std::uint32_t tick, const Work& work) {
  try {
    work();
  } catch (const PolicyError& error) {
    throw PolicyError(
        fmt::format("the world failed in trial {} at tick {}: {}", trial, tick, error.what()));
  }
}

}  // namespace

Simulation::Simulation(const Scenario& scenario, std::vector<std::uint64_t> trials, Sinks sinks,
                       std::uint64_t record)
    : scenario_(scenario),
      trials_(std::move(trials)),
      sinks_(std::move(sinks)),
      record_(sinks_.tick ? record : 0),
      channel_rules_(std::make_unique<ChannelRules>(scenario)),
      radio_(std::make_unique<Radio>(scenario)),
      inputs_{.replies = std::vector<Replies>(scenario.slots()),
              .absences = std::vector<Absence>(scenario.slots()),
              .talks = std::vector<std::uint8_t>(scenario.slots())},
      team_(scenario.radio_slots()),
      team_floats_(scenario.agents * scenario.rules.action_size),
      absent_(scenario.radio_slots()) {
  lanes_.reserve(trials_.size());
  for (const std::uint64_t trial : trials_) {
    live_.push_back(static_cast<std::uint32_t>(lanes_.size()));
    in_trial(trial, 0, [&] { lanes_.emplace_back(scenario, trial, *channel_rules_, *radio_); });
  }
  make_batch();
  begin_tick();
}

void Simulation::make_batch() {
  const FaultPlan& faults = scenario_.faults;
  if (lanes_.empty() || lanes_.front().array_world == nullptr || !radio_->perfect() ||
      !faults.kills.empty() || !faults.crashes.empty() || !faults.cuts.empty()) {
    return;
  }
  std::vector<ArrayWorld*> worlds(lanes_.size());
  std::ranges::transform(lanes_, worlds.begin(), &Lane::array_world);
  batch_ = worlds.front()->batch(worlds);
  batched_ = batch_ != nullptr;
}

Simulation::~Simulation() = default;

double Simulation::progress() const {
  const double share = static_cast<double>(tick_) / static_cast<double>(scenario_.rules.max_ticks);
  return static_cast<double>(lanes_.size()) - static_cast<double>(live_.size()) * (1 - share);
}

World& Simulation::world(std::size_t lane) { return *lanes_[lane].world; }

ArrayWorld* Simulation::array_world(std::size_t lane) { return lanes_[lane].array_world; }

std::vector<RandomKey> Simulation::mind_keys(std::size_t slot) const {
  std::vector<RandomKey> keys;
  keys.reserve(trials_.size());
  for (const std::uint64_t trial : trials_) {
    keys.push_back(scenario_.mind_key(trial, slot));
  }
  return keys;
}

bool Simulation::crashed(std::size_t lane, std::size_t slot) const {
  return lanes_[lane].crashes.is_down(slot);
}

Absence Simulation::absence(std::size_t lane, std::size_t slot) const {
  const Absence everywhere = inputs_.absences[slot];
  return everywhere == Absence::kNone && crashed(lane, slot) ? Absence::kCrashed : everywhere;
}

Rows<FateRun> Simulation::links(std::size_t lane) {
  return lanes_[lane].channel.tune({tick_, round_}).all_links();
}

void Simulation::begin_tick() {
  const FaultPlan& faults = scenario_.faults;
  const bool faulty = degraded_ || !faults.kills.empty() || !faults.crashes.empty();
  const std::vector<Absence> previous = faulty ? inputs_.absences : std::vector<Absence>();
  std::ranges::fill(inputs_.absences, Absence::kNone);
  for (const FaultPlan::Kill& kill : faults.kills) {
    if (kill.outage.covers(tick_)) {
      inputs_.absences[kill.slot] = Absence::kPlanned;
    }
  }
  round_ = channel_rules_->rounds - 1;
  watched_ = 0;
  for (std::uint32_t row = 0; row < live_.size(); ++row) {
    Lane& lane = lanes_[live_[row]];
    if (faulty) {
      lane.crashes.draw(tick_);
      tell_who_is_down(lane, previous);
    }
    if (lane.trial < record_) {
      lane.record = std::make_unique<TickRecord>(TickRecord{.trial = lane.trial, .tick = tick_});
      watched_ = row + 1;
    }
  }
}

void Simulation::tell_who_is_down(Lane& lane, std::span<const Absence> previous) const {
  lane.down.resize(scenario_.agents);
  bool changed = false;
  for (std::size_t agent = 0; agent < scenario_.agents; ++agent) {
    // Who will miss this tick is not known yet, so the last tick stands in for it.
    const bool down = inputs_.absences[agent] == Absence::kPlanned || lane.crashes.is_down(agent) ||
                      previous[agent] == Absence::kMissed;
    changed = changed || down != (lane.down[agent] != 0);
    lane.down[agent] = down ? 1 : 0;
  }
  if (changed) {
    lane.world->set_down(lane.down);
  }
}

void Simulation::restart(Percepts& percepts, std::size_t slot) const {
  percepts.restart(tick_, live_);
  percepts.round = round_;
  percepts.watched = watched_;
  for (std::uint32_t row = 0; !scenario_.faults.crashes.empty() && row < live_.size(); ++row) {
    if (crashed(live_[row], slot)) {
      percepts.crashed.push_back(row);
    }
  }
}

const Percepts& Simulation::survey() {
  restart(survey_, scenario_.agents);
  survey_.rewards.resize(live_.size());
  for (const std::uint32_t lane : live_) {
    lanes_[lane].world->describe(survey_.observations.items);
    survey_.observations.close_row();
  }
  return survey_;
}

void Simulation::choose_first_round() {
  if (round_ > 0 && std::ranges::count(std::span(inputs_.talks).first(team_.size()), 1) > 0) {
    round_ = 0;
  }
}

void Simulation::begin_without_percepts() {
  choose_first_round();
  has_percepts_ = false;
}

void Simulation::read_mail(std::size_t lane, const Courier& courier) {
  lanes_[lane].channel.deliver({tick_, round_}, inputs_.talks, courier);
}

std::span<const Percepts> Simulation::observe() {
  choose_first_round();
  has_percepts_ = true;
  for (std::size_t slot = 0; slot < team_.size(); ++slot) {
    restart(team_[slot], slot);
  }
  if (has_orders()) {
    hand_out_orders();
  }
  for (const std::uint32_t lane : live_) {
    lanes_[lane].world->observe(std::span(team_).first(scenario_.agents));
  }
  if (scenario_.coordinator) {
    team_.back().observations.pad_to(live_.size());
    team_.back().rewards.resize(live_.size());
  }
  hand_out_mail();
  return team_;
}

bool Simulation::has_orders() const {
  return scenario_.central && inputs_.absences[scenario_.agents] == Absence::kNone;
}

void Simulation::hand_out_orders() {
  std::vector<std::uint32_t> unordered;
  for (std::uint32_t row = 0; row < live_.size(); ++row) {
    if (crashed(live_[row], scenario_.agents)) {
      unordered.push_back(row);
    }
  }
  if (unordered.size() == live_.size()) {
    return;
  }
  const std::size_t width = scenario_.rules.action_size;
  float* orders = inputs_.replies[scenario_.agents].actions.data();
  for (const std::uint32_t row : unordered) {
    std::fill_n(orders + row * team_floats_, team_floats_, 0.0F);
  }
  for (std::size_t agent = 0; agent < scenario_.agents; ++agent) {
    if (!scenario_.squad_of(agent).takes_orders) {
      continue;
    }
    team_[agent].unordered = unordered;
    std::vector<float>& own = team_[agent].orders;
    for (std::size_t row = 0; row < live_.size(); ++row) {
      std::copy_n(orders + (row * scenario_.agents + agent) * width, width,
                  std::back_inserter(own));
    }
  }
}

void Simulation::hand_out_mail() {
  if (std::ranges::all_of(live_, [&](auto lane) { return lanes_[lane].channel.is_empty(); })) {
    return;
  }
  const Courier courier = [&](const Message& message, std::span<const std::uint32_t> receivers) {
    for (const std::uint32_t receiver : receivers) {
      // GCC would leave push_back as a call.
      team_[receiver].inboxes.items.emplace_back() = message;
    }
  };
  for (const std::uint32_t lane : live_) {
    read_mail(lane, courier);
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

bool Simulation::talking() const { return round_ + 1 < channel_rules_->rounds; }

bool Simulation::asks(std::size_t slot) const {
  return inputs_.absences[slot] == Absence::kNone && (!talking() || inputs_.talks[slot] != 0);
}

void Simulation::find_speakers() {
  speakers_.clear();
  for (std::uint32_t slot = 0; slot < inputs_.replies.size(); ++slot) {
    if (!holds_only_actions(inputs_.replies[slot]) &&
        (slot < team_.size() ? asks(slot) : !talking() && has_orders())) {
      speakers_.push_back(slot);
    }
  }
}

void Simulation::take_replies(Lane& lane, std::uint32_t row) {
  lane.channel.tune({tick_, round_});
  if (!speakers_.empty()) {
    check_mail_fits(lane, row);
  }
  for (const std::uint32_t slot : speakers_) {
    if (lane.crashes.is_down(slot)) {
      continue;
    }
    if (slot < team_.size()) {
      lane.send(slot, inputs_.replies[slot], row);
    }
    if (!lane.annotate(slot, inputs_.replies[slot], row)) {
      blame(slot, fmt::format("the team logged under more than {} names", limits::kLogNames),
            live_[row]);
    }
  }
}

void Simulation::exchange() {
  find_speakers();
  for (std::uint32_t row = 0; !speakers_.empty() && row < live_.size(); ++row) {
    take_replies(lanes_[live_[row]], row);
  }
  ++round_;
  for (Percepts& percepts : team_) {
    percepts.round = round_;
    percepts.inboxes.clear();
  }
  if (has_percepts_) {
    hand_out_mail();
  }
}

void Simulation::step() {
  degraded_ = degraded_ || std::ranges::count(inputs_.absences, Absence::kMissed) > 0;
  const bool anyone_absent =
      !scenario_.faults.crashes.empty() ||
      std::ranges::any_of(inputs_.absences, [](Absence why) { return why != Absence::kNone; });
  std::ranges::fill(absent_, 0);
  if (has_percepts_) {
    gather_actions();
  }
  find_speakers();
  batched_ = batched_ && !anyone_absent;
  if (batched_) {
    step_together();
  } else {
    step_one_by_one(anyone_absent);
  }
  std::erase_if(live_, [&](std::uint32_t lane) { return lanes_[lane].ended; });
  ++tick_;
  begin_tick();
}

void Simulation::step_together() {
  for (std::uint32_t row = 0; row < live_.size(); ++row) {
    if (const Lane& lane = lanes_[live_[row]];
        !speakers_.empty() || !lane.channel.is_empty() || lane.record) {
      before_step(row);
    }
  }
  batch_->step(tick_, inputs_.actions_by_row);
  for (std::uint32_t row = 0; row < live_.size(); ++row) {
    after_step(row);
  }
}

void Simulation::step_one_by_one(bool anyone_absent) {
  for (std::uint32_t row = 0; row < live_.size(); ++row) {
    if (anyone_absent) {
      apply_absences(row);
    }
    before_step(row);
    const Lane& lane = lanes_[live_[row]];
    in_trial(lane.trial, tick_, [&] {
      lane.world->step({tick_, actions_in(row), std::span(absent_).first(scenario_.agents)},
                       *radio_);
    });
    after_step(row);
  }
}

void Simulation::before_step(std::uint32_t row) {
  Lane& lane = lanes_[live_[row]];
  if (scenario_.has_coordinator() && absence(live_[row], scenario_.agents) != Absence::kNone) {
    ++lane.coordinator_absent;
  }
  if (scenario_.rules.agents_leave) {
    std::vector<std::uint8_t> deaf = absent_;
    for (std::size_t agent = 0; agent < scenario_.agents; ++agent) {
      deaf[agent] |= is_in_world(team_[agent].observations[row]) ? 0 : 1;
    }
    lane.channel.settle(tick_, deaf, lane.record.get());
  } else {
    lane.channel.settle(tick_, absent_, lane.record.get());
  }
  take_replies(lane, row);
  if (lane.record) {
    record_inputs(lane, row);
  }
}

void Simulation::after_step(std::uint32_t row) {
  Lane& lane = lanes_[live_[row]];
  lane.digest.add_all(actions_in(row));
  lane.world->hash(lane.digest);
  lane.ended = lane.world->done();

  if (lane.record) {
    record_outcome(lane);
  }
  if (lane.ended) {
    sinks_.trial(lane.result(tick_ + 1, degraded_));
  }
}

void Simulation::gather_actions() {
  const std::size_t width = scenario_.rules.action_size;
  inputs_.actions_by_row.resize(live_.size() * team_floats_);
  for (std::size_t agent = 0; agent < scenario_.agents; ++agent) {
    if (inputs_.absences[agent] != Absence::kNone) {
      continue;
    }
    const float* given = inputs_.replies[agent].actions.data();
    float* gathered = inputs_.actions_by_row.data() + agent * width;
    for (std::size_t part = 0; part < width; ++part) {
      for (std::size_t row = 0; row < live_.size(); ++row) {
        gathered[row * team_floats_ + part] = without_negative_zero(given[row * width + part]);
      }
    }
  }
}

void Simulation::apply_absences(std::size_t row) {
  const std::size_t width = scenario_.rules.action_size;
  for (std::size_t slot = 0; slot < absent_.size(); ++slot) {
    absent_[slot] = absence(live_[row], slot) == Absence::kNone ? 0 : 1;
    if (absent_[slot] != 0 && slot < scenario_.agents) {
      std::ranges::fill(actions_in(row).subspan(slot * width, width), 0.0F);
    }
  }
}

}  // namespace muster
