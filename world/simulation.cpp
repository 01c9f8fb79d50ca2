#include "world/simulation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/limits.h"
#include "base/machine.h"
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
      actions_(scenario.agents * scenario.rules.action_size),
      absent_(scenario.radio_slots()) {
  lanes_.reserve(trials_.size());
  for (const std::uint64_t trial : trials_) {
    live_.push_back(static_cast<std::uint32_t>(lanes_.size()));
    in_trial(trial, 0, [&] { lanes_.emplace_back(scenario, trial, *channel_rules_, *radio_); });
  }
  begin_tick();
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

std::span<const Percepts> Simulation::observe() {
  if (round_ > 0 && std::ranges::count(std::span(inputs_.talks).first(team_.size()), 1) > 0) {
    round_ = 0;
  }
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
    std::fill_n(orders + row * actions_.size(), actions_.size(), 0.0F);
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
  for (const std::uint32_t lane : live_) {
    lanes_[lane].channel.deliver({tick_, round_}, inputs_.talks, team_);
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

std::string Simulation::whereabouts(std::size_t slot, std::optional<std::uint32_t> lane) const {
  const std::string who = fmt::format("{} at tick {}", scenario_.slot_name(slot), tick_);
  if (lane && *lane < trials_.size()) {
    return fmt::format("{} of trial {}", who, trials_[*lane]);
  }
  if (live_.size() > 1) {
    return fmt::format("{} of one of the trials {} to {}", who, trials_[live_.front()],
                       trials_[live_.back()]);
  }
  return done() ? who : fmt::format("{} of trial {}", who, trials_[live_.front()]);
}

void Simulation::blame(std::size_t slot, std::string_view offence,
                       std::optional<std::uint32_t> lane) const {
  throw PolicyError(fmt::format("{}: {}", whereabouts(slot, lane), offence));
}

void Simulation::check(std::size_t slot) {
  Replies& replies = inputs_.replies[slot];
  if (!talking()) {
    check_actions(slot);
  }
  if (holds_only_actions(replies)) {
    return;
  }
  sort_lists(replies);
  const std::string offence = objection(replies, live_.size(), slot, team_.size());
  if (!offence.empty()) {
    blame(slot, offence);
  }
}

void Simulation::check_actions(std::size_t slot) const {
  const std::span<const float> actions = inputs_.replies[slot].actions;
  const std::size_t row_size = scenario_.reply_size(slot);
  if (actions.size() != live_.size() * row_size) {
    blame(slot, fmt::format("it answered with {} numbers where {} lanes need {} each",
                            actions.size(), live_.size(), row_size));
  }
  const auto odd = std::ranges::find_if(actions, [](float x) { return !std::isfinite(x); });
  if (odd != actions.end()) {
    blame(slot, "its action holds NaN or infinity",
          live_[static_cast<std::size_t>(odd - actions.begin()) / row_size]);
  }
  const std::size_t width = scenario_.rules.action_size;
  const std::size_t first = scenario_.is_coordinator(slot) ? 0 : slot;
  for (std::size_t row = 0; row < live_.size(); ++row) {
    const Lane& lane = lanes_[live_[row]];
    for (std::size_t start = 0, agent = first; start < row_size; start += width, ++agent) {
      const std::span<const float> action = actions.subspan(row * row_size + start, width);
      const char* offence = lane.world->objection(agent, action);
      if (offence != nullptr && !lane.crashes.is_down(slot)) {
        blame(slot,
              fmt::format("illegal action [{}] for {}: {}", fmt::join(action, ", "),
                          scenario_.slot_name(agent), offence),
              live_[row]);
      }
    }
  }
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

void Simulation::check_mail_fits(const Lane& lane, std::uint32_t row) const {
  constexpr std::size_t kSamples = 32;
  static const std::size_t memory = available_memory();
  const std::size_t broadcasts = speakers_.size() * live_.size();
  if (broadcasts * lane.channel.most_broadcast_bytes() <= memory) {
    return;
  }
  std::size_t sampled = 0;
  for (std::size_t sample = 0; sample < kSamples; ++sample) {
    const std::uint32_t slot = speakers_[sample * speakers_.size() / kSamples];
    const Rows<char>& own = inputs_.replies[slot].messages;
    if (slot < team_.size() && !own.empty() && !own[row].empty()) {
      sampled += lane.channel.broadcast_bytes(slot);
    }
  }
  if (const std::size_t needed = sampled / kSamples * broadcasts; needed > memory) {
    throw InputError(fmt::format(
        "the messages of tick {} in trial {} need about {} MiB of memory, and there are {} MiB; "
        "use fewer {}agents, or a radio that reaches fewer of them",
        tick_, lane.trial, needed >> 20, memory >> 20, live_.size() > 1 ? "--lanes or " : ""));
  }
}

void Simulation::take_replies(Lane& lane, std::uint32_t row) {
  lane.channel.tune({tick_, round_});
  check_mail_fits(lane, row);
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
  hand_out_mail();
}

void Simulation::step() {
  degraded_ = degraded_ || std::ranges::count(inputs_.absences, Absence::kMissed) > 0;
  for (std::size_t slot = 0; slot < absent_.size(); ++slot) {
    absent_[slot] = inputs_.absences[slot] == Absence::kNone ? 0 : 1;
    if (absent_[slot] != 0) {
      inputs_.replies[slot].reset(live_.size() * scenario_.reply_size(slot));
    }
  }
  find_speakers();
  for (std::uint32_t row = 0; row < live_.size(); ++row) {
    step_lane(row);
  }
  std::erase_if(live_, [&](std::uint32_t lane) { return lanes_[lane].ended; });
  ++tick_;
  begin_tick();
}

void Simulation::step_lane(std::uint32_t row) {
  Lane& lane = lanes_[live_[row]];
  gather_actions(row);
  if (!scenario_.faults.crashes.empty()) {
    apply_crashes(row);
  }
  if (scenario_.has_coordinator() && absence(live_[row], scenario_.agents) != Absence::kNone) {
    ++lane.coordinator_absent;
  }
  lane.channel.settle(tick_, absent_, lane.record.get());
  take_replies(lane, row);
  if (lane.record) {
    record_inputs(lane, row);
  }

  in_trial(lane.trial, tick_, [&] {
    lane.world->step({tick_, actions_, std::span(absent_).first(scenario_.agents)}, *radio_);
  });
  lane.digest.add_all(actions_);
  lane.world->hash(lane.digest);
  lane.ended = lane.world->done();

  if (lane.record) {
    record_outcome(lane);
  }
  if (lane.ended) {
    sinks_.trial(lane.result(tick_ + 1, degraded_));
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

void Simulation::apply_crashes(std::size_t row) {
  const std::size_t width = scenario_.rules.action_size;
  for (std::size_t slot = 0; slot < absent_.size(); ++slot) {
    absent_[slot] = absence(live_[row], slot) == Absence::kNone ? 0 : 1;
    if (absent_[slot] != 0 && slot < scenario_.agents) {
      std::fill_n(&actions_[slot * width], width, 0.0F);
    }
  }
}

void Simulation::record_inputs(Lane& lane, std::size_t row) {
  TickRecord& record = *lane.record;
  lane.world->describe(record.state);
  for (std::size_t slot = 0; slot < scenario_.slots(); ++slot) {
    record.absences.push_back(absence(live_[row], slot));
  }
  if (scenario_.central && record.absences.back() == Absence::kNone) {
    const float* orders = &inputs_.replies[scenario_.agents].actions[row * actions_.size()];
    record.orders.assign(orders, orders + actions_.size());
  }
  record.actions = actions_;
  record.positions = radio_->positions();
  for (std::size_t agent = 0; agent < scenario_.agents; ++agent) {
    record.observations.push_row(team_[agent].observations[row]);
    record.rewards.push_back(team_[agent].rewards[row]);
  }
  record.links = radio_->all_links();
  record.cut = radio_->is_cut();
}

void Simulation::record_outcome(Lane& lane) {
  TickRecord& record = *lane.record;
  record.digest = lane.digest.value();
  record.last = lane.ended;
  if (lane.ended) {
    record.end = {.positions = radio_->positions(), .result = lane.result(tick_ + 1, degraded_)};
    lane.world->describe(record.end->state);
  }
  sinks_.tick(record);
  lane.record.reset();
}

}  // namespace muster
